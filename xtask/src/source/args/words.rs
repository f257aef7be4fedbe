//! Spells the arguments again, for a command that a report suggests.

use super::SourceArgs;
use crate::mcp::{Live, Remote};
use crate::output;
use crate::settings::SessionSettings;
use std::ffi::OsStr;

impl SourceArgs {
    /// These arguments again, for a command that a message suggests. Secrets are left out.
    pub(crate) fn words(&self) -> Vec<String> {
        self.words_with(&self.server)
    }

    /// [`SourceArgs::words`] for only the server `name`, where they are from the settings.
    pub(crate) fn words_for(&self, name: &str) -> Vec<String> {
        if self.is_from_settings() {
            self.words_with(&[name.to_owned()])
        } else {
            self.words()
        }
    }

    fn words_with(&self, servers: &[String]) -> Vec<String> {
        let mut words = Vec::new();
        let mut flag =
            |name: &str, value: &str| words.extend([format!("--{name}"), value.to_owned()]);
        if let Some(file) = &self.config {
            flag("config", &file.to_string_lossy());
        }
        for name in servers {
            flag("server", name);
        }
        if let Some(time) = self.session.timeout {
            flag("timeout", &time.as_secs_f64().to_string());
        }
        if let Some(revision) = &self.session.protocol {
            flag("protocol", revision);
        }
        for capability in self.session.capabilities.iter().flatten() {
            flag("capability", capability);
        }
        for (name, value) in self.headers().unwrap_or_default() {
            let shown = if output::is_reference(&value) {
                &value
            } else {
                "..."
            };
            flag("header", &format!("{name}: {shown}"));
        }
        if let Some(url) = self.url() {
            let shown = Remote::new(url, &[]).map(|remote| remote.name());
            flag("url", &shown.unwrap_or_default());
        } else if let Some(path) = self.source.first() {
            words.push(path.to_string_lossy().into_owned());
        } else if !self.command.is_empty() {
            words.push("--".to_owned());
            words.extend(without_secrets(&self.command));
        }
        words
    }
}

/// The `words` of a command, without the secrets among them. A word that only names a variable is none.
pub(crate) fn without_secrets(words: &[impl AsRef<OsStr>]) -> Vec<String> {
    let mut shown = Live::command(words, SessionSettings::default()).words();
    for (shown, word) in shown.iter_mut().zip(words) {
        let word = word.as_ref().to_string_lossy();
        *shown = if output::is_reference(&word) {
            word.into_owned()
        } else {
            output::redact(shown).into_owned()
        };
    }
    shown
}
