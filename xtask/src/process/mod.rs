//! Starts other programs, and ends them with everything that they started.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod family;
mod interrupt;

#[cfg(unix)]
pub(crate) use family::Group;
pub(crate) use interrupt::uninterrupted;

use crate::error::Error;
use family::{Child, Family};
use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

/// How often a wait looks whether the child has exited.
const POLL: Duration = Duration::from_millis(2);

/// A command for `program`, looked up as a shell would: on Windows `npx` is `npx.cmd`.
pub(crate) fn command(program: impl AsRef<OsStr>) -> Result<Command, Error> {
    command_in(program.as_ref(), Path::new("."), None)
}

/// [`command`] for a program that runs in `folder`, perhaps with a `PATH` of its own.
pub(crate) fn command_in(
    program: &OsStr,
    folder: &Path,
    path: Option<&OsStr>,
) -> Result<Command, Error> {
    let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    let path = path
        .map(OsStr::to_owned)
        .or_else(|| std::env::var_os("PATH"));
    let found = which::which_in(program, path, &folder).map_err(|_| {
        let name = program.to_string_lossy();
        let cause = if folder.join(program).is_file() {
            "it is a file here, but not a program; make it executable and give its path (`./server`), or put its interpreter first"
        } else if name.contains(' ') {
            "no such program; give the program and each argument as words of their own"
        } else if name.contains(std::path::is_separator) {
            "no such file"
        } else {
            "not found on PATH; install it, or give its path"
        };
        Error::new(format!("cannot start `{name}`: {cause}"))
    })?;
    Ok(Command::new(found))
}

/// A child process and its descendants. Dropping it kills them all.
pub(crate) struct Tree {
    /// The process that was started. Take its pipes from here.
    pub(crate) child: Child,
    family: Family,
    has_ended: bool,
}

impl Tree {
    /// Starts a tree that is also ended when a signal ends this program.
    pub(crate) fn spawn(command: &mut Command) -> Result<Self, Error> {
        interrupt::catch_signals();
        Self::spawn_supervised(command)
    }

    /// For a caller that handles the signals itself.
    pub(crate) fn spawn_supervised(command: &mut Command) -> Result<Self, Error> {
        let mut running = interrupt::running();
        let (child, family) = Family::spawn(command).map_err(|error| {
            let program = command.get_program().to_string_lossy();
            Error::new(format!("cannot start `{program}`: {error}"))
        })?;
        running.push(child.id());
        Ok(Self {
            child,
            family,
            has_ended: false,
        })
    }

    /// A handle by which another thread can signal or kill the tree.
    #[cfg(unix)]
    pub(crate) fn group(&self) -> Group {
        self.family.group
    }

    /// Kills the child and what it has started.
    pub(crate) fn kill(&mut self) {
        self.family.kill();
        // The child may have left its group. On Windows, this ends the whole job.
        let _ = self.child.kill();
    }

    /// The child's exit status, if it exits within `patience`.
    pub(crate) fn wait_for(&mut self, patience: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if start.elapsed() < patience => std::thread::sleep(POLL),
                outcome => return outcome.ok().flatten(),
            }
        }
    }

    /// Remembers the descendants in other groups, which cannot be traced once the child has exited.
    pub(crate) fn note_descendants(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            self.family.note_descendants();
        }
    }

    /// Gives the child `grace` to exit by itself and `grace` again after SIGTERM, then kills what is left.
    pub(crate) fn end(&mut self, grace: Duration) -> io::Result<ExitStatus> {
        if !std::mem::replace(&mut self.has_ended, true) {
            self.note_descendants();
            drop(self.child.stdin.take());
            if self.wait_for(grace).is_none() {
                self.family.terminate(&mut self.child);
                self.wait_for(grace);
            }
            self.kill();
        }
        self.child.wait()
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        let mut running = interrupt::running();
        let _ = self.end(Duration::ZERO);
        running.retain(|id| *id != self.child.id());
    }
}
