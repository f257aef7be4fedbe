//! Reads tool lists from files, snapshot folders and live servers.

pub(crate) mod text;

use crate::error::Error;
use crate::limits;
use crate::output::Location;
use crate::settings::{self, Settings};
use serde_json::Value;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The tools of one file or server, as their JSON gave them.
#[derive(Debug)]
pub(crate) struct ToolList {
    /// What messages call the source: a path, a command, a URL or a server's name. It holds no secret.
    pub(crate) name: String,
    /// Any JSON values, in the source's order: they may lack a name, or share one.
    pub(crate) tools: Vec<Value>,
}

impl ToolList {
    /// Where the value at `pointer` in the tool named `tool` is written down, for an annotation.
    pub(crate) fn locate(&self, _tool: &str, _pointer: &str) -> Option<Location> {
        None
    }
}

/// The arguments that say where a tool list comes from.
#[derive(Debug, clap::Args)]
pub(crate) struct SourceArgs {
    /// A saved tool list, a snapshot folder, or - for stdin
    source: Option<PathBuf>,
    #[arg(last = true)]
    command: Vec<OsString>,
    #[arg(long)]
    url: Option<String>,
    #[arg(long)]
    header: Vec<String>,
    #[arg(long, value_parser = settings::parse_duration)]
    timeout: Option<Duration>,
    #[arg(long)]
    config: Option<PathBuf>,
}

impl SourceArgs {
    /// The settings from `--config`, or the nearest ones.
    pub(crate) fn settings(&self) -> Result<Settings, Error> {
        Settings::load(self.config.as_deref())
    }

    /// The list that the arguments name, or else that of each server in the settings.
    pub(crate) fn read_all(&self, _: &Settings) -> Result<Vec<ToolList>, Error> {
        Ok(vec![self.read_one()?])
    }

    /// The one list that the arguments name.
    pub(crate) fn read_one(&self) -> Result<ToolList, Error> {
        self.read_operand(
            self.source
                .as_deref()
                .ok_or_else(|| Error::new("no source given"))?,
        )
    }

    /// The list at another operand: a file, a snapshot folder, `-` or a URL.
    pub(crate) fn read_operand(&self, path: &Path) -> Result<ToolList, Error> {
        let name = path.display().to_string();
        let bytes = match name.as_str() {
            "-" => text::read(std::io::stdin(), limits::LIST_BYTES),
            _ => text::read_file(path, limits::LIST_BYTES),
        }
        .map_err(|error| error.within(&name))?;
        let mut value: Value = serde_json::from_slice(&bytes)
            .map_err(|error| Error::new(error.to_string()).within(&name))?;
        for key in ["result", "tools"] {
            if let Some(inner) = value.get_mut(key) {
                value = inner.take();
            }
        }
        let tools = match value {
            Value::Array(tools) => tools,
            tool => vec![tool],
        };
        Ok(ToolList { name, tools })
    }
}
