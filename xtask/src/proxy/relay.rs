//! Moves messages between this process's stdin and stdout and a server, through the core's engine.
//!
//! One thread reads each peer, and writes to the other before it reads on. So a slow peer slows the other, and fills
//! no buffer. The thread that reads the server never writes to it, as both could then wait for each other. A third
//! thread, the courier, does that for it, and keeps the time.

use crate::limits;
use crate::mcp::lines::{Blocking, Line, Lines};
use crate::mcp::{lock, say};
use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex};
use std::thread::Builder;
use std::time::Instant;
use tooldef_core::patch::{Engine, Host, Kit, MESSAGE_BYTES, Step};

/// Room for converting the deepest schema that is allowed. Only what is used takes memory.
const STACK_BYTES: usize = 16 << 20;

/// What the threads of the proxy tell the one that waits for its end.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Notice {
    /// The client's input has ended, and all of it has gone to the server.
    InputEnded,
    /// The server's output has ended, or the client no longer reads it.
    OutputEnded,
    /// A signal that asks for an end was passed on.
    Signalled,
    /// That signal was SIGTERM, which must be obeyed.
    MustEnd,
    Exited,
}

/// Takes the server's input, one line at a time. Dropping it ends that input.
type ToServer = Box<dyn FnMut(&[u8]) -> io::Result<()> + Send>;

pub(super) struct Relay {
    state: Mutex<State>,
    /// Wakes the courier.
    has_errand: Condvar,
    /// `None` once the server no longer reads. Whoever holds this lock first sends the queue, which keeps the order.
    server: Mutex<Option<ToServer>>,
    is_delivering: AtomicBool,
}

struct State {
    engine: Engine,
    /// The engine's messages for the server.
    queue: Vec<String>,
    /// When the engine's own listing has taken too long.
    deadline: Option<Instant>,
    has_input_ended: bool,
    has_output_ended: bool,
}

impl Relay {
    /// Starts to relay. `read_server` gives the server's output to the relay, until that ends.
    ///
    /// No thread is joined: each may be blocked on a peer when the server has gone.
    pub(super) fn start(
        kit: Kit,
        server: ToServer,
        read_server: impl FnOnce(&Self) -> io::Result<()> + Send + 'static,
        notices: &Sender<Notice>,
    ) -> io::Result<Arc<Self>> {
        // Only a pipe takes a line in pieces.
        let passes_oversized = kit.options().host == Host::Proxy && kit.only_converts();
        // The process's id keeps the requests of two proxies in a row apart.
        let name = format!("tooldef-proxy-{}", std::process::id());
        let relay = Arc::new(Self {
            state: Mutex::new(State {
                engine: Engine::new(Arc::new(kit), name),
                queue: Vec::new(),
                deadline: None,
                has_input_ended: false,
                has_output_ended: false,
            }),
            has_errand: Condvar::new(),
            server: Mutex::new(Some(server)),
            is_delivering: AtomicBool::new(false),
        });
        let thread = || Builder::new().stack_size(STACK_BYTES);
        let this = relay.clone();
        thread().spawn(move || this.read_client(passes_oversized))?;
        let (this, sender) = (relay.clone(), notices.clone());
        thread().spawn(move || {
            this.run_errands();
            sender.send(Notice::InputEnded)
        })?;
        let (this, sender) = (relay.clone(), notices.clone());
        thread().spawn(move || {
            let _ = read_server(&this);
            lock(&this.state).has_output_ended = true;
            let _ = this.deliver(|_| Step::default(), &[]);
            sender.send(Notice::OutputEnded)
        })?;
        Ok(relay)
    }

    /// Whether the server owes a reply.
    pub(super) fn awaits_replies(&self) -> bool {
        lock(&self.state).engine.awaits_replies()
    }

    /// Whether some of the server's output is on its way to the client.
    pub(super) fn is_delivering(&self) -> bool {
        self.is_delivering.load(Ordering::Relaxed)
    }

    /// Relays a stream of the server's lines. It fails once the client no longer reads.
    pub(super) fn read_lines(&self, server: impl Read) -> io::Result<()> {
        let mut lines = Lines::new(server, MESSAGE_BYTES);
        while let Some(line) = lines.next() {
            if let Line::Whole(line) = line {
                self.take_from_server(line)?;
                continue;
            }
            let mut client = Blocking(io::stdout().lock());
            let [head, tail] =
                lines.drain(|piece| self.while_delivering(|| client.write_all(piece)))?;
            client.flush()?;
            drop(client);
            self.deliver(|engine| engine.passed_oversized(&head, &tail), &[])?;
        }
        Ok(())
    }

    /// Relays one line of the server's. It fails once the client no longer reads.
    pub(super) fn take_from_server(&self, line: &[u8]) -> io::Result<()> {
        let take = |engine: &mut Engine| {
            let unread = engine.pass_unread(line);
            unread.unwrap_or_else(|| engine.from_server(&text_of(line)))
        };
        self.deliver(take, line)
    }

    /// Takes a step for the server's `line`, and leaves what that has for the server to the courier.
    fn deliver(&self, take: impl FnOnce(&mut Engine) -> Step, line: &[u8]) -> io::Result<()> {
        self.while_delivering(|| {
            let step = self.step(take, true);
            write_to_client(if step.passes { line } else { &[] }, step.to_client)
        })
    }

    fn while_delivering<T>(&self, work: impl FnOnce() -> T) -> T {
        self.is_delivering.store(true, Ordering::Relaxed);
        let outcome = work();
        self.is_delivering.store(false, Ordering::Relaxed);
        outcome
    }

    fn read_client(&self, passes_oversized: bool) {
        let mut lines = Lines::new(io::stdin().lock(), MESSAGE_BYTES);
        while let Some(line) = lines.next() {
            let step = if let Line::Whole(line) = line {
                let step = self.step(|engine| engine.from_client(&text_of(line)), false);
                self.write_to_server(if step.passes { line } else { &[] });
                step
            } else {
                let drained = lines.drain(|piece| {
                    self.write_to_server(if passes_oversized { piece } else { &[] });
                    Ok(())
                });
                let (Ok([head, tail]), false) = (drained, passes_oversized) else {
                    continue;
                };
                self.step(|engine| engine.refuse_oversized(&head, &tail), false)
            };
            // The thread that reads the server finds out that the client has gone.
            let _ = write_to_client(&[], step.to_client);
        }
        lock(&self.state).has_input_ended = true;
        self.has_errand.notify_one();
    }

    /// Lets the engine `take` a step, logs it, and queues its messages for the server.
    fn step(&self, take: impl FnOnce(&mut Engine) -> Step, needs_courier: bool) -> Step {
        let mut state = lock(&self.state);
        let mut step = take(&mut state.engine);
        if state.has_output_ended && state.engine.is_listing() {
            step.to_client
                .extend(state.engine.give_up("the server has ended").to_client);
        }
        state.queue.append(&mut step.to_server);
        let is_listing = state.engine.is_listing();
        if is_listing != state.deadline.is_some() {
            state.deadline = is_listing.then(|| Instant::now() + limits::TIMEOUT);
            self.has_errand.notify_one();
        } else if needs_courier && !state.queue.is_empty() {
            self.has_errand.notify_one();
        }
        drop(state);
        step.log.iter().for_each(|line| say(line));
        step
    }

    /// Sends the queue, and then `bytes`.
    fn write_to_server(&self, bytes: &[u8]) {
        let mut server = lock(&self.server);
        let queue = std::mem::take(&mut lock(&self.state).queue);
        // A server that no longer reads may still write, and the end of the client's input must still be seen.
        let mut send = |bytes: &[u8]| server.take_if(|server| server(bytes).is_err());
        for message in queue {
            send(as_line(message).as_bytes());
        }
        if !bytes.is_empty() {
            send(bytes);
        }
    }

    /// Sends the queue and ends a listing that takes too long, until the client has no more to send.
    fn run_errands(&self) {
        loop {
            let state = lock(&self.state);
            let patience = state
                .deadline
                .map(|deadline| deadline.saturating_duration_since(Instant::now()));
            match patience {
                _ if !state.queue.is_empty() => {
                    drop(state);
                    self.write_to_server(&[]);
                }
                Some(patience) if patience.is_zero() => {
                    drop(state);
                    let step =
                        self.step(|engine| engine.give_up("the server gave no answer"), false);
                    let _ = write_to_client(&[], step.to_client);
                }
                Some(patience) => drop(self.has_errand.wait_timeout(state, patience)),
                None if state.has_input_ended => break,
                None => drop(self.has_errand.wait(state)),
            }
        }
        lock(&self.server).take();
    }
}

/// As in the SDKs, bytes that are not UTF-8 do not spoil a message.
fn text_of(line: &[u8]) -> Cow<'_, str> {
    // The strict check is several times as fast.
    str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Cow::from)
}

fn as_line(mut message: String) -> String {
    if !message.ends_with('\n') {
        message.push('\n');
    }
    message
}

fn write_to_client(bytes: &[u8], messages: Vec<String>) -> io::Result<()> {
    if bytes.is_empty() && messages.is_empty() {
        return Ok(());
    }
    let mut client = Blocking(io::stdout().lock());
    client.write_all(bytes)?;
    for message in messages {
        client.write_all(as_line(message).as_bytes())?;
    }
    client.flush()
}
