//! Reads the tool lists that the arguments name.

use super::{KINDS_OF_SOURCE, SourceArgs, as_url};
use crate::error::Error;
use crate::settings::{Server, Settings};
use crate::source::{Coverage, Eras, Origin, Readings, ToolList, Unread, files, side_by_side};
use std::path::Path;

impl SourceArgs {
    /// The list that the arguments name, or else that of each server in the settings.
    ///
    /// It fails if the only source does. Of several, those that fail are returned beside the others.
    pub(crate) fn read_all(&self, settings: &Settings, eras: Eras) -> Result<Readings, Error> {
        self.refuse_idle_headers()?;
        self.read_with(settings, eras)
    }

    /// The one list that the arguments name.
    pub(crate) fn read_one(&self) -> Result<ToolList, Error> {
        if self.is_from_settings() && self.server.len() != 1 {
            return Err(Error::new(format!(
                "one tool list is needed: {KINDS_OF_SOURCE}, or one `--server NAME`"
            )));
        }
        // A file does not depend on the settings, so a fault in them must not stop it.
        let settings = match self.source.first() {
            Some(path) if as_url(path).is_none() => Settings::default(),
            _ => self.settings()?,
        };
        Ok(self.read_with(&settings, Eras::One)?.lists.swap_remove(0))
    }

    /// The list at another operand: a file, a snapshot folder, `-` or a URL.
    pub(crate) fn read_operand(&self, path: &Path) -> Result<ToolList, Error> {
        self.headers()?;
        if path == Path::new("-") && self.source == [path] {
            return Err(Error::new("only one of the lists can be read from stdin"));
        }
        match as_url(path) {
            Some(url) => {
                let live = self.remote_server(url, &self.header, &self.settings()?)?;
                ToolList::of_server(&live, Eras::One)
            }
            None => files::read(path),
        }
    }

    /// What a run has seen that read the lists called `read`, and failed to read `unread`.
    pub(crate) fn coverage<'a>(
        &self,
        settings: &Settings,
        read: impl IntoIterator<Item = &'a String>,
        unread: &[Unread],
    ) -> Coverage {
        let read = Vec::from_iter(read);
        let servers = settings.servers.iter().map(|server| server.name.clone());
        let mut absent: Vec<_> = servers.collect();
        absent.retain(|name| !read.contains(&name));
        absent.extend(unread.iter().map(|one| one.name.clone()));
        Coverage {
            is_from_settings: self.is_from_settings(),
            has_several: read.len() + unread.len() > 1,
            is_partial: !unread.is_empty() || self.is_from_settings() && !absent.is_empty(),
            absent,
        }
    }

    fn read_with(&self, settings: &Settings, eras: Eras) -> Result<Readings, Error> {
        let list = match self.source.as_slice() {
            [path] if as_url(path).is_none() => files::read(path)?,
            paths @ [first, _, ..] => {
                if paths.iter().any(|path| as_url(path).is_some()) {
                    return Err(Error::new(
                        "a URL must be the only source; name several servers in the settings",
                    ));
                }
                if !first.exists() && which::which(first).is_ok() {
                    let cause = "it is a program; to start a server, put `--` before its command";
                    return Err(Error::new(cause).within(first.display()));
                }
                return Ok(files::read_several(paths));
            }
            [] if self.is_from_settings() => return self.read_servers(settings, eras),
            _ => ToolList::of_server(&self.given_server(settings)?, eras)?,
        };
        let (lists, unread) = (vec![list], Vec::new());
        Ok(Readings { lists, unread })
    }

    fn read_servers(&self, settings: &Settings, eras: Eras) -> Result<Readings, Error> {
        let servers = self.servers(settings)?;
        let read = |server: &Server| {
            let mut list = ToolList::of_server(&self.named_server(server, settings)?, eras)?;
            if settings.host.is_none() {
                list.origin = Origin::snapshot(&settings.dir().join(&list.name));
            }
            Ok(list)
        };
        let mut readings = Readings::default();
        if settings.host.is_some() {
            readings = side_by_side::read(&servers, read);
            readings.pass_over_logins();
        } else {
            // A project's servers may share a port or a database, so they run in turn.
            for server in &servers {
                readings.add(server.name.clone(), read(server));
            }
        }
        if servers.len() == 1 {
            Unread::refuse(&readings.unread)?;
        }
        Ok(readings)
    }
}
