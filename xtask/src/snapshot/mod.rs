//! Snapshot folders: one JSON file for each tool, and an index that says which files those are.

mod git;
mod index;
mod layout;
mod store;
mod transaction;
mod update;

pub(crate) use git::Revision;
pub(crate) use layout::as_stored;
pub(crate) use store::{Disk, Store, files, read, read_source, servers};
pub(crate) use update::{Update, write};

use crate::error::Error;
use crate::settings::Settings;
use crate::source::{Origin, SourceArgs, ToolList};
use std::path::{Path, PathBuf};

/// A tool list, and the folder of its snapshot.
pub(crate) struct Subject {
    pub(crate) list: ToolList,
    pub(crate) folder: PathBuf,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// A source on the command line. Its snapshot is the folder itself.
    Given,
    /// A server in the settings. Its snapshot is a subfolder.
    Server,
    /// A server that has a snapshot and is no longer in the settings. Its list is empty.
    Gone,
}

/// Reads the lists that `source` names, and pairs each with its folder under `root`.
///
/// The servers that are gone, but have a folder in `store`, come last.
pub(crate) fn subjects(
    source: &SourceArgs,
    settings: &Settings,
    root: &Path,
    store: &mut dyn Store,
) -> Result<Vec<Subject>, Error> {
    let mut subjects = Vec::new();
    for mut list in source.read_all(settings)? {
        let (folder, role) = match source.is_from_settings() {
            true => (root.join(&list.name), Role::Server),
            false => (root.to_owned(), Role::Given),
        };
        if role == Role::Server || list.origin.is_unknown() {
            list.origin = Origin::folder(&folder);
        }
        subjects.push(Subject { list, folder, role });
    }
    if source.is_every_server() {
        for name in servers(store, root)? {
            // Where case does not count, the two names are one folder.
            if !settings
                .servers
                .iter()
                .any(|server| server.name.eq_ignore_ascii_case(&name))
            {
                let folder = root.join(&name);
                let list = ToolList {
                    name,
                    tools: Vec::new(),
                    origin: Origin::folder(&folder),
                };
                subjects.push(Subject {
                    list,
                    folder,
                    role: Role::Gone,
                });
            }
        }
    }
    Ok(subjects)
}
