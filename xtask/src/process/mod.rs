//! Starts other programs, and ends them with everything that they started.

mod interrupt;

pub(crate) use interrupt::{Guarded, uninterrupted};

use crate::error::Error;
use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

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
    /// Descendants that have left the child's group.
    detached: Vec<Group>,
    ended: bool,
}

impl Tree {
    /// Starts `command` in a process group of its own, so Ctrl-C reaches it only if it is passed on.
    pub(crate) fn spawn(command: &mut Command) -> Result<Self, Error> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let child = command.spawn().map_err(|error| {
            let program = command.get_program().to_string_lossy();
            Error::new(format!("cannot start `{program}`: {error}"))
        })?;
        Ok(Self {
            child,
            detached: Vec::new(),
            ended: false,
        })
    }

    /// A handle by which another thread can signal or kill the tree.
    pub(crate) fn group(&self) -> Group {
        Group(self.child.id())
    }

    /// The child's exit status, if it exits within `patience`.
    pub(crate) fn wait_for(&mut self, patience: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if start.elapsed() < patience => {
                    std::thread::sleep(Duration::from_millis(2))
                }
                outcome => return outcome.ok().flatten(),
            }
        }
    }

    /// Remembers the descendants in other groups, which cannot be traced once the child has exited.
    pub(crate) fn note_descendants(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            self.detached.extend(self.group().descendants());
        }
    }

    /// Gives the child `grace` to exit by itself and `grace` again after SIGTERM, then kills what is left.
    pub(crate) fn end(&mut self, grace: Duration) -> io::Result<ExitStatus> {
        if !std::mem::replace(&mut self.ended, true) {
            self.note_descendants();
            drop(self.child.stdin.take());
            if self.wait_for(grace).is_none() {
                self.group().terminate();
                self.wait_for(grace);
            }
            self.group().kill();
            self.detached.iter().for_each(|group| group.kill());
            // The child may have left its group.
            let _ = self.child.kill();
        }
        self.child.wait()
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        let _ = self.end(Duration::ZERO);
    }
}

/// Names the processes of a [`Tree`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Group(u32);

#[cfg(unix)]
impl Group {
    /// Sends the signal with this number to every process of the group.
    pub(crate) fn signal(self, number: i32) {
        use rustix::process::{Pid, Signal, kill_process_group};
        let leader = i32::try_from(self.0).ok().and_then(Pid::from_raw);
        if let (Some(leader), Some(signal)) = (leader, Signal::from_named_raw(number)) {
            // The only failure is that the group is gone already.
            let _ = kill_process_group(leader, signal);
        }
    }

    /// The groups that the leader's descendants lead. Only Linux lists children; elsewhere there are none.
    fn descendants(self) -> Vec<Self> {
        let (mut found, mut parents) = (Vec::new(), vec![self.0]);
        while let Some(parent) = parents.pop() {
            for thread in std::fs::read_dir(format!("/proc/{parent}/task"))
                .into_iter()
                .flatten()
                .flatten()
            {
                let children =
                    std::fs::read_to_string(thread.path().join("children")).unwrap_or_default();
                for child in children.split_whitespace().filter_map(|id| id.parse().ok()) {
                    parents.push(child);
                    let id = i32::try_from(child)
                        .ok()
                        .and_then(rustix::process::Pid::from_raw);
                    if id.is_some() && rustix::process::getpgid(id).ok() == id {
                        found.push(Self(child));
                    }
                }
            }
        }
        found
    }

    fn terminate(self) {
        self.signal(signal_hook::consts::SIGTERM);
    }

    /// Kills every process of the group.
    pub(crate) fn kill(self) {
        self.signal(signal_hook::consts::SIGKILL);
    }
}

#[cfg(not(unix))]
impl Group {
    /// `taskkill` finds them by itself.
    fn descendants(self) -> Vec<Self> {
        Vec::new()
    }

    /// Windows has no gentler way to end a console program.
    fn terminate(self) {
        use std::process::Stdio;
        let _ = Command::new("taskkill")
            .args(["/T", "/F", "/PID", &self.0.to_string()])
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status();
    }

    /// Kills the child and its descendants.
    pub(crate) fn kill(self) {
        self.terminate();
    }
}
