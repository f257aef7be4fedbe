//! What came of reading several sources, of which one that fails must not hide the others.

use super::ToolList;
use crate::error::Error;
use crate::output;

#[derive(Default)]
pub(crate) struct Readings {
    pub(crate) lists: Vec<ToolList>,
    pub(crate) unread: Vec<Unread>,
}

/// A server or file that gave no list.
#[derive(serde::Serialize)]
pub(crate) struct Unread {
    #[serde(rename = "server")]
    pub(crate) name: String,
    /// It names the source too.
    pub(crate) message: String,
    #[serde(skip)]
    needs_login: bool,
}

/// What a run has seen. An entry of the settings or of a baseline is unused only if the run could have used it.
pub(crate) struct Coverage {
    pub(crate) is_from_settings: bool,
    /// Whether there were several sources, read or not.
    pub(crate) has_several: bool,
    /// The servers of the settings, and the files, whose tools the run has not seen.
    pub(super) absent: Vec<String>,
    /// Whether a source failed, or only some of the settings' servers were chosen.
    pub(super) is_partial: bool,
}

impl Readings {
    pub(super) fn add(&mut self, name: String, outcome: Result<ToolList, Error>) {
        match outcome {
            Ok(list) => self.lists.push(list),
            Err(error) => self.unread.push(Unread::new(name, &error)),
        }
    }

    /// Takes out the servers that need a login, which a host would have. If no other was read, they stay failures.
    pub(super) fn pass_over_logins(&mut self) {
        if self.lists.is_empty() {
            return;
        }
        for server in self.unread.extract_if(.., |server| server.needs_login) {
            let Unread { name, message, .. } = server;
            output::warn(&format!(
                "`{name}` is not checked, as it needs a login; {message}"
            ));
        }
    }
}

impl Unread {
    pub(crate) fn new(name: String, error: &Error) -> Self {
        Self {
            name,
            message: error.to_string(),
            needs_login: error.needs_login,
        }
    }

    /// One failure that has every cause, if there is any.
    pub(crate) fn refuse(unread: &[Self]) -> Result<(), Error> {
        if unread.is_empty() {
            return Ok(());
        }
        let messages: Vec<_> = unread.iter().map(|one| one.message.as_str()).collect();
        Err(Error::new(messages.join("\n\n")))
    }
}

impl Coverage {
    /// Whether entries can tell the sources apart by their names.
    pub(crate) fn has_names(&self) -> bool {
        self.is_from_settings || self.has_several
    }

    /// Whether the run has seen all that an entry for `server`, or for any server, can match.
    pub(crate) fn includes(&self, server: Option<&str>) -> bool {
        match server {
            Some(server) => !self.absent.iter().any(|name| name == server),
            None => !self.is_partial,
        }
    }
}
