//! The stdio transport: a child process, with one message on each line.

use super::connection::{Cause, Connection, Failure, too_large};
use super::lines::{Line, Lines};
use super::lock;
use super::secrets::Secrets;
use crate::error::Error;
use crate::input::{json, text};
use crate::process::Tree;
use crate::{limits, output};
use serde_json::Value;
use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::process::{self, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

/// How long a server has to exit once its stdin is closed, and again after SIGTERM.
const GRACE: Duration = Duration::from_millis(500);
/// How long to wait for an exit status or the last of stderr, which normally come at once.
const LAST_WORDS: Duration = Duration::from_secs(2);
/// How often a wait for a line looks whether the server has exited.
const POLL: Duration = Duration::from_millis(50);

/// Bytes of stderr that are kept. Far fewer are shown, so the cut cannot expose half of a secret.
const KEPT_BYTES: usize = 256 * 1024;
const SHOWN_CHARACTERS: usize = 4000;
const SHOWN_LINES: usize = 20;
const CHUNK_BYTES: usize = 8 * 1024;
/// Messages that may wait for a server that does not read.
const QUEUED_MESSAGES: usize = 256;

pub(super) struct Stdio<'a> {
    server: Tree,
    secrets: &'a Secrets,
    outgoing: SyncSender<String>,
    incoming: Receiver<io::Result<String>>,
    stderr: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnects at the end of stderr.
    stderr_open: Receiver<()>,
    /// The first line of stdout that was not a message, quoted.
    stray: Option<String>,
}

impl<'a> Stdio<'a> {
    /// Each pipe gets a thread, so that a server that neither reads nor writes cannot block the deadline.
    pub(super) fn start(mut command: Command, secrets: &'a Secrets) -> Result<Self, Error> {
        let piped = process::Stdio::piped;
        let mut server = Tree::spawn(command.stdin(piped()).stdout(piped()).stderr(piped()))?;
        let child = &mut server.child;
        let (Some(mut stdin), Some(stdout), Some(pipe)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(Error::new("cannot open its pipes"));
        };

        let (outgoing, lines) = mpsc::sync_channel::<String>(QUEUED_MESSAGES);
        thread::spawn(move || {
            lines
                .iter()
                .try_for_each(|line| stdin.write_all(line.as_bytes()))
        });

        let (sender, incoming) = mpsc::sync_channel(0);
        thread::spawn(move || {
            let mut lines = Lines::new(stdout, limits::MESSAGE_BYTES);
            while let Some(line) = lines.next() {
                let Line::Whole(line) = line else {
                    return drop(sender.send(Err(too_large())));
                };
                // Reading goes on after the receiver has left, so that the server can finish its writes and exit.
                let _ = sender.send(Ok(text::decode(line.trim_ascii_end())));
            }
        });

        let stderr = Arc::new(Mutex::new(VecDeque::new()));
        let (open, stderr_open) = mpsc::channel();
        let tail = Arc::clone(&stderr);
        thread::spawn(move || {
            keep_tail(pipe, &tail);
            drop(open);
        });
        Ok(Self {
            server,
            secrets,
            outgoing,
            incoming,
            stderr,
            stderr_open,
            stray: None,
        })
    }

    /// The message on `line`, or `None` for a line of a log.
    fn read(&mut self, line: &str) -> Result<Option<Value>, Failure> {
        let is_message = |value: &Value| {
            let has = |key| value.get(key).is_some();
            has("jsonrpc") || has("id") && (has("result") || has("error"))
        };
        let looks_like_a_reply =
            || line.starts_with('{') && line.contains("\"jsonrpc\"") && line.contains("\"result\"");
        match json::parse(line) {
            Ok(Value::Array(batch)) if batch.iter().any(is_message) => {
                return Ok(Some(batch.into()));
            }
            Ok(message) if is_message(&message) => return Ok(Some(message)),
            Err(error) if looks_like_a_reply() => {
                return Err(Failure::broken(format!("in its reply, {error}")));
            }
            _ if self.stray.is_some() || line.trim_ascii().is_empty() => {}
            _ => self.stray = Some(self.secrets.quote(line)),
        }
        Ok(None)
    }

    fn ending(&mut self) -> Failure {
        let reason = match self.server.wait_for(LAST_WORDS) {
            Some(status) => match status.code() {
                Some(code) => format!("it exited with code {code}"),
                None => format!("it exited ({status})"),
            },
            None => "it closed its stdout".to_owned(),
        };
        Failure::new(Cause::Ended, reason)
    }
}

impl Connection for Stdio<'_> {
    fn send(&mut self, text: String, _: Option<&Value>, _: Instant) -> Result<(), Failure> {
        // A server that has stopped reading shows as an exit or a timeout, which says more than a failed write.
        let _ = self.outgoing.try_send(text + "\n");
        Ok(())
    }

    fn receive(&mut self, deadline: Instant) -> Result<(Value, String), Failure> {
        let mut has_exited = false;
        while Instant::now() < deadline {
            let wait = POLL.min(deadline.saturating_duration_since(Instant::now()));
            match self.incoming.recv_timeout(wait) {
                Ok(line) => {
                    let line = line.map_err(Failure::broken)?;
                    if let Some(message) = self.read(&line)? {
                        return Ok((message, line));
                    }
                }
                Err(RecvTimeoutError::Disconnected) => return Err(self.ending()),
                Err(RecvTimeoutError::Timeout) => {}
            }
            if !has_exited && self.server.wait_for(Duration::ZERO).is_some() {
                // What it left behind holds stdout open. The lines that it wrote still arrive.
                self.server.kill();
                has_exited = true;
            }
        }
        Err(if has_exited {
            self.ending()
        } else {
            Failure::timed_out()
        })
    }

    fn take_stray_output(&mut self) -> Option<String> {
        self.stray.take()
    }

    fn close(&mut self, has_failed: bool) -> Option<String> {
        // Its descendants can be found only while it runs, and the end of its input may end it.
        self.server.note_descendants();
        // Leaving these channels closes its stdin, and lets its stdout drain.
        (self.outgoing, self.incoming) = (mpsc::sync_channel(0).0, mpsc::sync_channel(0).1);
        let _ = self.server.end(GRACE);
        let stray = self.stray.take();
        if !has_failed && stray.is_none() {
            return None;
        }
        let _ = self.stderr_open.recv_timeout(LAST_WORDS);
        let stderr = Vec::from(lock(&self.stderr).clone());
        let tail = describe_tail(&self.secrets.hide(&String::from_utf8_lossy(&stderr)));
        Some(match stray {
            Some(line) => format!(
                "Its stdout has lines that are not JSON-RPC, which can break clients; logs belong on stderr. The first:\n  | {line}\n{tail}"
            ),
            None => tail,
        })
    }
}

fn keep_tail(mut pipe: impl Read, tail: &Mutex<VecDeque<u8>>) {
    let mut chunk = [0; CHUNK_BYTES];
    while let Ok(length @ 1..) = pipe.read(&mut chunk) {
        let mut tail = lock(tail);
        tail.extend(&chunk[..length]);
        let excess = tail.len().saturating_sub(KEPT_BYTES);
        tail.drain(..excess);
    }
}

fn describe_tail(stderr: &str) -> String {
    let stderr = stderr.trim_end();
    if stderr.is_empty() {
        return "Its stderr is empty.".to_owned();
    }
    let start = stderr
        .char_indices()
        .nth_back(SHOWN_CHARACTERS)
        .map_or(0, |(at, _)| at);
    let lines: Vec<&str> = stderr[start..].lines().collect();
    let mut text = "The end of its stderr:".to_owned();
    for line in &lines[lines.len().saturating_sub(SHOWN_LINES)..] {
        text += &format!("\n  | {}", output::safe(&line.replace('\t', "    ")));
    }
    text
}
