//! Chooses the live servers that the arguments name, and how each is greeted.

use super::{KINDS_OF_SOURCE, SourceArgs};
use crate::error::Error;
use crate::mcp::{self, Live, Remote};
use crate::output;
use crate::settings::{self, Host, Server, SessionSettings, Settings};
use crate::source::Unread;
use std::path::Path;

impl SourceArgs {
    /// The servers that the arguments name, or else those in the settings: built, but not started.
    ///
    /// It fails if the only server does. Of several, those that fail are returned beside the others.
    pub(crate) fn live(&self, settings: &Settings) -> Result<(Vec<Live>, Vec<Unread>), Error> {
        self.refuse_idle_headers()?;
        if !self.is_from_settings() {
            return Ok((vec![self.given_server(settings)?], Vec::new()));
        }
        let servers = self.servers(settings)?;
        let (mut ready, mut unread) = (Vec::new(), Vec::new());
        for server in &servers {
            match self.named_server(server, settings) {
                Ok(live) => ready.push(live),
                Err(error) if servers.len() == 1 => return Err(error),
                Err(error) => unread.push(Unread::new(server.name.clone(), &error)),
            }
        }
        Ok((ready, unread))
    }

    /// One server of the settings. A flag goes before its own settings, and those go before the general ones.
    pub(super) fn named_server(&self, server: &Server, settings: &Settings) -> Result<Live, Error> {
        let session = self.session.clone().or(&server.session);
        Live::server(server, &self.headers()?, session.or(&settings.session))
    }

    /// The server that the command line itself gives.
    pub(super) fn given_server(&self, settings: &Settings) -> Result<Live, Error> {
        if let Some(url) = self.url() {
            return self.remote_server(url, &self.header, settings);
        }
        if let Some(path) = self.source.first() {
            let cause = "a saved list has no tools to call; give `--url URL`, `-- COMMAND ARGS...` or `--server NAME`";
            return Err(Error::new(cause).within(path.display()));
        }
        Ok(Live::command(&self.command, self.session(settings)))
    }

    /// A server beside the source, from its URL or its command as one text. It gets only its own `headers`.
    pub(crate) fn other_server(
        &self,
        text: &str,
        headers: &[String],
        settings: &Settings,
    ) -> Result<Live, Error> {
        if text.starts_with("http://") || text.starts_with("https://") {
            return self.remote_server(text, headers, settings);
        }
        let words =
            settings::split_command(text, Path::new("")).unwrap_or_else(|| vec![text.to_owned()]);
        if words.is_empty() || !headers.is_empty() {
            return Err(Error::new(
                "give a command, such as 'node old/server.js', or a URL with its headers",
            ));
        }
        Ok(Live::command(&words, self.session(settings)))
    }

    pub(super) fn remote_server(
        &self,
        url: &str,
        headers: &[String],
        settings: &Settings,
    ) -> Result<Live, Error> {
        let remote = Remote::new(url, &mcp::split_headers(headers)?)?;
        Ok(Live::remote(remote, self.session(settings)))
    }

    fn session(&self, settings: &Settings) -> SessionSettings {
        self.session.clone().or(&settings.session)
    }

    /// Whether `--server` names this server, or none.
    pub(crate) fn is_chosen(&self, name: &String) -> bool {
        self.server.is_empty() || self.server.contains(name)
    }

    pub(super) fn servers<'a>(&self, settings: &'a Settings) -> Result<Vec<&'a Server>, Error> {
        if settings.servers.is_empty() {
            let place = match &settings.file {
                Some(file) => format!("in the `servers` table of {}", file.display()),
                None => "in tooldef.toml, or under `[workspace.metadata.tooldef]` in Cargo.toml"
                    .to_owned(),
            };
            return Err(Error::new(format!(
                "no tool list to read: {KINDS_OF_SOURCE}, or name servers {place}"
            )));
        }
        let names = Vec::from_iter(settings.servers.iter().map(|server| &*server.name));
        let mut skipped = settings.host.iter().flat_map(Host::skipped);
        if let Some(name) = self.server.iter().find(|it| !names.contains(&it.as_str())) {
            return Err(settings.blame(match skipped.find(|(it, _)| it == name) {
                Some((_, sentence)) => Error::new(sentence),
                None => Error::unknown("server", name, &names),
            }));
        }
        if self.server.is_empty() {
            skipped.for_each(|(_, sentence)| output::warn(&sentence));
        }
        let mut servers = Vec::from_iter(&settings.servers);
        servers.retain(|server| self.is_chosen(&server.name));
        if !self.header.is_empty() && servers.len() > 1 {
            return Err(Error::new(
                "`--header` would go to every server; choose one with `--server NAME`, or put `headers` in the settings",
            ));
        }
        Ok(servers)
    }
}
