//! `tooldef proxy`.

use super::migrate::ConversionArgs;
use crate::error::Error;
use crate::{process, proxy};
use std::ffi::OsString;
use std::process::ExitCode;

const AFTER_HELP: &str = "\
Put it in a client's settings, in front of the server's own command. It exits as the server does.

Examples:
  tooldef proxy -- npx -y @modelcontextprotocol/server-filesystem .
  tooldef proxy --portable -- python server.py";

/// Run a stdio server, and convert its tool schemas to 2020-12 on their way to the client
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    #[command(flatten)]
    conversion: ConversionArgs,
    /// The server's program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub(crate) fn run(args: Args) -> Result<ExitCode, Error> {
    let mut words = args.command.into_iter();
    let mut server = process::command(words.next().unwrap_or_default())?;
    server.args(words);
    proxy::run(server, args.conversion.options())
}
