//! Signals, which pass to the server and back, and the guard against the one that cannot be caught.

use super::relay::Notice;
use crate::process::{Group, Tree};
use signal_hook::consts::{SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::Signals;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::Sender;

/// A shell reports death by a signal as this plus the signal's number.
const SHELL_SIGNAL_BASE: i32 = 128;

/// From here on, signals wait for [`forward`] and no longer end the proxy.
pub(super) fn catch() -> io::Result<Signals> {
    Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2])
}

pub(super) fn forward(mut signals: Signals, group: Group, notices: &Sender<Notice>) {
    for signal in &mut signals {
        group.signal(signal);
        if !matches!(signal, SIGUSR1 | SIGUSR2) {
            let _ = notices.send(Notice::Signalled);
        }
        if signal == SIGTERM {
            let _ = notices.send(Notice::MustEnd);
        }
    }
}

/// A shell that ends the server's group if the proxy is killed outright, which closes the pipe that it waits on.
/// It is dismissed when dropped. Where there is no shell, the server still sees its input end.
pub(super) fn guard(server: &Tree) -> Option<Guard> {
    let script = r#"read -r _; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1""#;
    let mut shell = Command::new("/bin/sh");
    shell.args([
        "-c",
        script,
        "tooldef-proxy-guard",
        &server.child.id().to_string(),
    ]);
    shell
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    Tree::spawn_supervised(&mut shell).ok().map(Guard)
}

pub(super) struct Guard(Tree);

impl Drop for Guard {
    fn drop(&mut self) {
        // Before its pipe closes.
        self.0.group().kill();
    }
}

/// Dies of the signal that ended the server, unless that would pass for a crash of the proxy. Returns a shell's code.
pub(super) fn pass_on_signal(status: ExitStatus) -> Option<i32> {
    let signal = status.signal()?;
    if matches!(
        signal,
        SIGHUP | SIGINT | SIGKILL | SIGTERM | SIGUSR1 | SIGUSR2
    ) {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    Some(SHELL_SIGNAL_BASE + signal)
}
