//! The arguments that say where a tool list comes from.

mod lists;
mod servers;
mod words;

pub(crate) use words::without_secrets;

use super::saved;
use crate::error::Error;
use crate::mcp;
use crate::settings::{HEADING, SessionSettings, Settings};
use clap::{Arg, ArgAction};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Debug, clap::Args)]
pub(crate) struct SourceArgs {
    /// A saved tool list, a folder, a URL, or - for stdin
    #[arg(group = "one_source", num_args = 1, action = ArgAction::Set)]
    source: Vec<PathBuf>,

    /// A stdio server to start, and its arguments
    #[arg(last = true, group = "one_source")]
    command: Vec<OsString>,

    /// A Streamable HTTP server
    #[arg(long, group = "one_source", help_heading = HEADING)]
    url: Option<String>,

    /// A header for the URL; ${VARIABLE} is read from the environment (repeatable)
    #[arg(long, short = 'H', value_name = "NAME: VALUE", help_heading = HEADING)]
    header: Vec<String>,

    /// A server from the settings (repeatable)
    #[arg(long, value_name = "NAME", group = "one_source", help_heading = HEADING)]
    server: Vec<String>,

    #[command(flatten)]
    session: SessionSettings,

    /// The settings, or a host's own file of servers [default: the nearest tooldef.toml, or Cargo.toml with tooldef metadata]
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    config: Option<PathBuf>,
}

const KINDS_OF_SOURCE: &str =
    "give a file, a snapshot folder, `-`, `--url URL` or `-- COMMAND ARGS...`";

impl SourceArgs {
    /// Lets a command take several files, as `#[command(mut_args(SourceArgs::several_files))]`.
    pub(crate) fn several_files(arg: Arg) -> Arg {
        if arg.get_id() != "source" {
            return arg;
        }
        let help = "Saved tool lists or folders, a URL, or - for stdin";
        arg.num_args(1..).action(ArgAction::Append).help(help)
    }

    /// Words the help for a command that calls tools, as `#[command(mut_args(SourceArgs::only_live))]`.
    pub(crate) fn only_live(arg: Arg) -> Arg {
        match arg.get_id().as_str() {
            "source" => arg.value_name("URL").help("A Streamable HTTP server"),
            "timeout" => {
                arg.help("How long a server has for its list, and for each call [default: 60]")
            }
            _ => arg,
        }
    }

    /// The settings from `--config`, or the nearest ones.
    pub(crate) fn settings(&self) -> Result<Settings, Error> {
        let config = self.config.as_deref();
        Settings::load(config)
            .map_err(|error| config.and_then(saved::registry_file).unwrap_or(error))
    }

    /// Whether the lists are those of servers in the settings.
    pub(crate) fn is_from_settings(&self) -> bool {
        self.source.is_empty() && self.command.is_empty() && self.url.is_none()
    }

    /// Whether the source is `folder` itself.
    pub(crate) fn is_folder(&self, folder: &Path) -> bool {
        let source = self.source.first().and_then(|it| it.canonicalize().ok());
        source.is_some() && source == folder.canonicalize().ok()
    }

    /// Whether the lists are those of all the servers in the settings.
    pub(crate) fn is_every_server(&self) -> bool {
        self.is_from_settings() && self.server.is_empty()
    }

    fn refuse_idle_headers(&self) -> Result<(), Error> {
        let has_url = self.url().is_some() || self.is_from_settings();
        if !self.headers()?.is_empty() && !has_url {
            return Err(Error::new(
                "`--header` is for an HTTP server; add `--url URL`",
            ));
        }
        Ok(())
    }

    fn url(&self) -> Option<&str> {
        match self.source.as_slice() {
            [path] => as_url(path),
            _ => self.url.as_deref(),
        }
    }

    fn headers(&self) -> Result<Vec<(String, String)>, Error> {
        mcp::split_headers(&self.header)
    }
}

fn as_url(path: &Path) -> Option<&str> {
    path.to_str().filter(|text| text.contains("://"))
}
