//! Pairs each tool list with the folder of its snapshot, for `snapshot` and `check`.

use crate::error::Error;
use crate::output;
use crate::settings::Settings;
use crate::snapshot::{self, FolderRole, Store, Subject};
use crate::source::{Eras, Origin, SourceArgs, ToolList, Unread};
use std::path::PathBuf;

/// Which tools, and where their snapshots are.
#[derive(clap::Args)]
pub(super) struct SubjectArgs {
    /// The snapshot folder [default: the settings' `dir`, or tool-snapshots]
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,

    #[command(flatten)]
    pub(super) source: SourceArgs,
}

impl SubjectArgs {
    pub(super) fn root(&self, settings: &Settings) -> PathBuf {
        self.dir.clone().unwrap_or_else(|| settings.dir())
    }

    /// Where the snapshot of the list or server called `name` is.
    fn folder(&self, settings: &Settings, name: &str) -> (PathBuf, FolderRole) {
        let root = self.root(settings);
        if !self.source.is_from_settings() {
            (root, FolderRole::Given)
        } else if settings.host.is_some() {
            // A project's own `snapshot` must not take this folder for that of a server it has dropped.
            (root.join(snapshot::folder_name(name)), FolderRole::Given)
        } else {
            (root.join(name), FolderRole::Server)
        }
    }

    /// The folders of all the snapshots that the source can have.
    pub(super) fn folders(&self, settings: &Settings) -> Vec<PathBuf> {
        if !self.source.is_from_settings() {
            return vec![self.root(settings)];
        }
        let servers = settings.servers.iter();
        servers
            .map(|server| self.folder(settings, &server.name).0)
            .collect()
    }

    /// Reads the lists. A server that has left the settings, but has a folder in `store`, has an empty one.
    pub(super) fn read(
        &self,
        settings: &Settings,
        store: &mut dyn Store,
        eras: Eras,
    ) -> Result<(Vec<Subject>, Vec<Unread>), Error> {
        let root = self.root(settings);
        let mut subjects = Vec::new();
        let readings = self.source.read_all(settings, eras)?;
        for mut list in readings.lists {
            if list.is_partial {
                let cause = "this is only one page of the server's tools, as it has a `nextCursor`; \
                    save all the pages as one list, or give the server itself as the source";
                return Err(Error::new(cause).within(&list.name));
            }
            let (folder, role) = self.folder(settings, &list.name);
            if self.source.is_from_settings() || list.origin.is_unknown() {
                list.origin = Origin::snapshot(&folder);
            }
            subjects.push(Subject { list, folder, role });
        }
        if !self.source.is_every_server() || settings.host.is_some() {
            return Ok((subjects, readings.unread));
        }
        for name in snapshot::servers(store, &root)? {
            // Where case does not count, the two names are one folder.
            let mut servers = settings.servers.iter();
            if !servers.any(|server| server.name.eq_ignore_ascii_case(&name)) {
                let folder = root.join(&name);
                let list = ToolList {
                    name,
                    origin: Origin::snapshot(&folder),
                    ..ToolList::default()
                };
                let role = FolderRole::Gone;
                subjects.push(Subject { list, folder, role });
            }
        }
        Ok((subjects, readings.unread))
    }

    /// The command that writes these snapshots.
    pub(super) fn snapshot_command(&self) -> String {
        let mut words = vec!["snapshot".to_owned()];
        if let Some(dir) = &self.dir {
            words.extend(["--dir".to_owned(), dir.display().to_string()]);
        }
        words.extend(self.source.words());
        output::command_line(&words)
    }
}
