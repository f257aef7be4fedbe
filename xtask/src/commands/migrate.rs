//! `tooldef migrate`.

use crate::error::Error;
use std::process::ExitCode;

#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_: Args) -> Result<ExitCode, Error> {
    Err(Error::new("`migrate` is not built yet"))
}
