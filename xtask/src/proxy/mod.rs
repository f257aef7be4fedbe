//! Stands between a stdio client and its server. The core's engine decides on each message.

#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod relay;
pub(crate) mod remote;
mod supervise;
#[cfg(unix)]
mod unix;

use crate::error::Error;
use crate::process::Tree;
use relay::Relay;
use std::io::{self, Write};
use std::process::{Command, ExitCode, ExitStatus, Stdio};
use std::sync::mpsc;
use supervise::supervise;
use tooldef_core::patch::Kit;

/// Runs `server` behind this process's stdin and stdout, and ends as it ends.
pub(crate) fn run(mut server: Command, kit: Kit) -> Result<ExitCode, Error> {
    #[cfg(unix)]
    let signals = unix::catch().map_err(failure)?;
    let mut tree = Tree::spawn_supervised(server.stdin(Stdio::piped()).stdout(Stdio::piped()))?;
    #[cfg(unix)]
    let guard = unix::guard(&tree);
    let (Some(mut input), Some(output)) = (tree.child.stdin.take(), tree.child.stdout.take())
    else {
        return Err(failure(io::ErrorKind::BrokenPipe.into()));
    };
    let (sender, notices) = mpsc::channel();
    #[cfg(unix)]
    {
        let (group, sender) = (tree.group(), sender.clone());
        let forward = move || unix::forward(signals, group, &sender);
        std::thread::Builder::new()
            .spawn(forward)
            .map_err(failure)?;
    }
    let to_server = Box::new(move |bytes: &[u8]| input.write_all(bytes));
    let relay =
        Relay::start(kit, to_server, |relay| relay.read_lines(output), &sender).map_err(failure)?;
    let status = supervise(tree, &notices, &relay).map_err(failure)?;
    #[cfg(unix)]
    drop(guard);
    Ok(pass_on(status))
}

fn failure(error: io::Error) -> Error {
    Error::new(format!("cannot relay the server: {error}"))
}

fn pass_on(status: ExitStatus) -> ExitCode {
    let code = status.code();
    #[cfg(unix)]
    let code = code.or_else(|| unix::pass_on_signal(status));
    let code = code.unwrap_or(1);
    // Windows has wider codes than `ExitCode` can be made of.
    u8::try_from(code).map_or_else(|_| std::process::exit(code), ExitCode::from)
}
