//! Decides when the server is to end, and when the proxy is.

use super::relay::Notice::{self, Exited, InputEnded, MustEnd, OutputEnded, Signalled};
use super::relay::Relay;
use crate::process::Tree;
use std::collections::HashSet;
use std::io;
use std::process::ExitStatus;
use std::sync::mpsc::Receiver;
use std::time::Duration;

/// How long a server may outlive the session while it still owes a reply.
const FOR_REPLIES: Duration = Duration::from_secs(60);

/// How long it may after that, before it is ended.
const LINGER: Duration = Duration::from_secs(2);

/// How long it has to obey a SIGTERM that the client sent.
const OBEY_CLIENT: Duration = Duration::from_secs(5);

/// How long each step of ending it takes, and how long its children may hold its output open after it.
const GRACE: Duration = Duration::from_secs(1);

/// How often the server is looked at while the session runs. Its exit mostly shows at once, as the end of its output.
const SLOW_TICK: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(5);

struct Supervisor<'a> {
    server: Tree,
    notices: &'a Receiver<Notice>,
    relay: &'a Relay,
    /// What has happened so far.
    seen: HashSet<Notice>,
}

/// Returns once the server has ended, with all that it started, and its output has been delivered.
pub(super) fn supervise(
    server: Tree,
    notices: &Receiver<Notice>,
    relay: &Relay,
) -> io::Result<ExitStatus> {
    let mut this = Supervisor {
        server,
        notices,
        relay,
        seen: HashSet::new(),
    };
    while !this.has_seen(&[Exited, MustEnd, InputEnded, OutputEnded]) {
        this.tick(SLOW_TICK);
    }
    this.wait(FOR_REPLIES, |this| {
        this.has_seen(&[Exited, MustEnd, OutputEnded]) || !relay.awaits_replies()
    });
    this.wait(LINGER, |this| this.has_seen(&[Exited, MustEnd]));
    if this.has_seen(&[MustEnd]) {
        this.wait(OBEY_CLIENT, |this| this.has_seen(&[Exited]));
    }
    if this.has_seen(&[Exited]) {
        this.wait(GRACE, |this| this.has_seen(&[OutputEnded]));
    }
    let must_end = this.has_seen(&[MustEnd]);
    let grace = if must_end { Duration::ZERO } else { GRACE };
    let status = this.server.end(grace);
    // A process that has left the group may hold the pipe for ever.
    this.wait(LINGER, |this| this.has_seen(&[OutputEnded]));
    status
}

impl Supervisor<'_> {
    fn has_seen(&self, any_of: &[Notice]) -> bool {
        any_of.iter().any(|notice| self.seen.contains(notice))
    }

    /// Waits until `is_done`, for at most `patience`. Time that the client takes to read is not the server's.
    fn wait(&mut self, mut patience: Duration, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) && !patience.is_zero() {
            self.tick(TICK);
            if self.has_seen(&[Signalled]) || !self.relay.is_delivering() {
                patience = patience.saturating_sub(TICK);
            }
        }
    }

    fn tick(&mut self, length: Duration) {
        // The caller keeps a sender, so the channel never closes.
        self.seen.extend(self.notices.recv_timeout(length));
        let status = self.server.wait_for(Duration::ZERO);
        self.seen.extend(status.map(|_| Exited));
    }
}
