//! The settings of a project: its servers, its snapshot folder and its lint levels.

mod accept;
mod budget;
mod file;
mod host;
mod lint;
mod server;
mod session;
mod table;
mod test;

pub(crate) use accept::Accept;
pub(crate) use budget::Budget;
pub(crate) use host::{Host, HostEntry, HostKind, ToolFilter, WrittenTarget, is_host_file};
pub(crate) use lint::{Allow, LintSettings};
pub(crate) use server::{CargoTarget, Launch, Program, Server, Transport, split_command};
pub(crate) use session::{HEADING, SessionSettings};
pub(crate) use test::{GivenArguments, TestSettings, ToolCall};

use crate::error::Error;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use table::Table;

/// The snapshot folder when neither `--dir` nor the settings name one.
const DEFAULT_DIR: &str = "tool-snapshots";

/// What a settings file says. Without a file, everything has its default.
#[derive(Debug, Default)]
pub(crate) struct Settings {
    /// The file that was read.
    pub(crate) file: Option<PathBuf>,
    /// The dotted key of the settings in that file, which is empty in a file of their own.
    key: String,
    /// Set if the file is a host's own.
    pub(crate) host: Option<Host>,
    dir: Option<PathBuf>,
    budget: Budget,
    pub(crate) accept: Vec<Accept>,
    pub(crate) session: SessionSettings,
    pub(crate) servers: Vec<Server>,
    pub(crate) lint: LintSettings,
    pub(crate) test: TestSettings,
}

impl Settings {
    /// Reads `file`, or else the nearest settings at or above the current folder.
    pub(crate) fn load(file: Option<&Path>) -> Result<Self, Error> {
        if let Some(file) = file.filter(|file| file::is_json(file)) {
            let settings = file::read_host_file(file).and_then(|json| Self::of_host(&json, file));
            return settings.map_err(|error| error.within(file.display()));
        }
        let Some(found) = file::find(file)? else {
            return Ok(Self::default());
        };
        // Codex keeps its servers in TOML.
        let settings = if file.is_some() && found.table.contains_key("mcp_servers") {
            Self::of_host(&json!(found.table), &found.path)
        } else {
            Self::parse(Table::new(found.key, &found.table), &found.path)
        };
        settings.map_err(|error| error.within(found.path.display()))
    }

    fn of_host(document: &Value, file: &Path) -> Result<Self, Error> {
        let (host, servers) = host::parse(document, file)?;
        Ok(Self {
            file: Some(file.to_owned()),
            host: Some(host),
            servers,
            ..Self::default()
        })
    }

    /// How the settings file spells the key `name`.
    pub(crate) fn full_key(&self, name: &str) -> String {
        table::join_keys(&self.key, name)
    }

    pub(crate) fn server(&self, name: &str) -> Option<&Server> {
        self.servers.iter().find(|server| server.name == name)
    }

    /// The budget of the list or server called `name`.
    pub(crate) fn budget(&self, name: &str) -> Budget {
        let server = self.server(name);
        server.map_or(self.budget, |server| server.budget.or(self.budget))
    }

    /// The `test` table of the server `name`, if it has one of its own.
    pub(crate) fn test_of(&self, name: &str) -> Option<&TestSettings> {
        self.server(name)?.test.as_ref()
    }

    /// Names the settings file in front of `error`, which is about one of its values.
    pub(crate) fn blame(&self, error: Error) -> Error {
        match &self.file {
            Some(file) => error.within(file.display()),
            None => error,
        }
    }

    /// The folder that holds the snapshots.
    pub(crate) fn dir(&self) -> PathBuf {
        // Nothing is written beside a host's file.
        let own_file = self.file.as_deref().filter(|_| self.host.is_none());
        let root = own_file.and_then(Path::parent);
        let dir = self.dir.as_deref().unwrap_or(Path::new(DEFAULT_DIR));
        root.unwrap_or(Path::new("")).join(dir)
    }

    fn parse(table: Table<'_>, file: &Path) -> Result<Self, Error> {
        let root = file.parent().unwrap_or(Path::new(""));
        let keys = ["dir", "servers", "lint", "test", "accept", "budget"];
        table.only(&[&keys, SessionSettings::KEYS].concat())?;
        Ok(Self {
            servers: Server::parse_all(&table.table("servers")?, root)?,
            test: TestSettings::parse(&table.table("test")?)?,
            lint: LintSettings::parse(&table.table("lint")?, root)?,
            budget: Budget::parse(&table)?,
            accept: Accept::parse_all(&table)?,
            dir: table.string("dir")?.map(PathBuf::from),
            session: SessionSettings::parse(&table)?,
            file: Some(file.to_owned()),
            key: table.key,
            host: None,
        })
    }
}
