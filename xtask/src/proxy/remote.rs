//! Stands in for a stdio server, and relays its lines to a Streamable HTTP server.

use super::failure;
use super::relay::{Notice, Relay};
use crate::error::Error;
use crate::mcp::{Link, Remote};
use std::process::ExitCode;
use std::sync::mpsc;
use tooldef_core::patch::Kit;

/// Serves `remote` on this process's stdin and stdout, until the client leaves.
pub(crate) fn run(remote: Remote, kit: Kit) -> Result<ExitCode, Error> {
    let (link, lines) = Link::open(remote)?;
    let way = link.clone();
    let to_server = Box::new(move |line: &[u8]| {
        way.send(line);
        Ok(())
    });
    let read_server = move |relay: &Relay| {
        let mut lines = lines.into_iter().map_while(|line| line);
        lines.try_for_each(|line| relay.take_from_server(line.as_bytes()))
    };
    let (sender, notices) = mpsc::channel();
    Relay::start(kit, to_server, read_server, &sender).map_err(failure)?;
    let first = notices.recv();
    link.close();
    if first == Ok(Notice::InputEnded) {
        // The client gets the last replies, however slowly it reads.
        let _ = notices.recv();
    }
    Ok(ExitCode::SUCCESS)
}
