//! `tooldef proxy`.

use super::kit::KitArgs;
use crate::error::Error;
use crate::mcp::{Remote, split_headers};
use crate::{process, proxy};
use std::ffi::OsString;
use std::process::ExitCode;
use tooldef_core::patch::Host;
use tooldef_core::rules::REVISIONS;

const AFTER_HELP: &str = "\
Put it in a client's settings, in front of the server's own command. It exits as the server does.
With --url, it is a stdio server that stands for a remote one.

Examples:
  tooldef proxy -- npx -y @modelcontextprotocol/server-filesystem .
  tooldef proxy --client gemini --hide delete_file -- node server.js
  tooldef proxy --portable -- python server.py
  tooldef proxy --url https://example.com/mcp --header 'Authorization: Bearer ${TOKEN}'";

/// Stand between a stdio client and its server, and convert, adapt and mend what passes
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    #[command(flatten)]
    kit: KitArgs,
    /// The newest revision that the server speaks; before 2026-07-28, the proxy answers `server/discover` for it
    #[arg(long, value_name = "REVISION", value_parser = REVISIONS)]
    protocol: Option<String>,
    /// A Streamable HTTP server, in place of a command
    #[arg(long, conflicts_with = "command")]
    url: Option<String>,
    /// A header for the URL; ${VARIABLE} is read from the environment (repeatable)
    #[arg(
        long,
        short = 'H',
        value_name = "NAME: VALUE",
        conflicts_with = "command"
    )]
    header: Vec<String>,
    /// The server's program and its arguments
    #[arg(
        required_unless_present = "url",
        trailing_var_arg = true,
        value_name = "COMMAND"
    )]
    command: Vec<OsString>,
}

pub(crate) fn run(args: Args) -> Result<ExitCode, Error> {
    let host = if args.url.is_some() {
        Host::RemoteProxy
    } else {
        Host::Proxy
    };
    let answers_discover = args
        .protocol
        .is_some_and(|revision| revision != REVISIONS[0]);
    let kit = args.kit.kit(host, answers_discover)?;
    if let Some(url) = &args.url {
        return proxy::remote::run(Remote::new(url, &split_headers(&args.header)?)?, kit);
    }
    let mut words = args.command.into_iter();
    let mut server = process::command(words.next().unwrap_or_default())?;
    server.args(words);
    proxy::run(server, kit)
}
