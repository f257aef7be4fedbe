//! The proxy's end towards an HTTP server. It takes and gives whole messages, as a stdio server does.

mod queue;
mod request;
mod session;

use super::connection::{Connection, Failure};
use super::http::{Http, Route, SessionHeaders};
use super::lock;
use super::message::Message;
use super::remote::Remote;
use crate::error::Error;
use crate::{limits, output};
use queue::Queue;
use request::Request;
use serde_json::Value;
use session::RemoteSession;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::Builder;
use std::time::Instant;
use tooldef_core::rpc::{self, Id};

/// A client's way to an HTTP server, for many requests at once.
pub(crate) struct Link {
    remote: Arc<Remote>,
    /// It holds no line, so a slow client slows the server.
    to_client: SyncSender<Option<String>>,
    /// Notifications and answers keep their order, and never wait behind requests, which may be waiting for them.
    one_way: Sender<Message>,
    /// Held while a session is started, so that requests wait for it.
    session: Mutex<RemoteSession>,
    /// How many sessions the server has lost.
    losses: AtomicU64,
    /// The tools that want arguments repeated in headers, by name.
    tools_with_headers: Mutex<HashMap<String, Value>>,
    queue: Queue,
}

impl Link {
    /// The link, and its lines for the client, which end with `None`.
    pub(crate) fn open(remote: Remote) -> Result<(Arc<Self>, Receiver<Option<String>>), Error> {
        Route::to(&remote.url)?;
        let (to_client, lines) = mpsc::sync_channel(0);
        let (one_way, messages) = mpsc::channel();
        let link = Arc::new(Self {
            remote: remote.into(),
            to_client,
            one_way,
            session: Mutex::default(),
            losses: AtomicU64::new(0),
            tools_with_headers: Mutex::default(),
            queue: Queue::default(),
        });
        let this = link.clone();
        let thread = Builder::new().spawn(move || {
            for message in messages {
                this.send_one_way(this.join_session(), &message);
                this.queue.note_done();
            }
        });
        thread.map_err(|error| Error::new(format!("cannot start a thread: {error}")))?;
        Ok((link, lines))
    }

    /// Takes one message or batch. It waits only for the handshake, since what follows belongs to its session.
    pub(crate) fn send(self: &Arc<Self>, line: &[u8]) {
        if line.trim_ascii().is_empty() {
            return;
        }
        let text = String::from_utf8(line.trim_ascii_end().to_vec()).map_err(Failure::broken);
        let message = match text.and_then(Message::read) {
            Ok(message) => message,
            Err(failure) => {
                let cause = format!("the line is no JSON-RPC message: {}", failure.reason);
                return self.deliver(&own_error("null", rpc::PARSE_ERROR, &cause));
            }
        };
        match message.method.as_str() {
            "initialize" => self.initialize(message),
            "notifications/initialized" => self.confirm_session(message),
            _ if !message.ids.is_empty() => self.start(message),
            method => {
                if let ("notifications/cancelled", Some(id)) = (method, &message.params.request_id)
                {
                    self.queue.cancel(&Id::read(id.get()));
                }
                self.queue.hand_over(&self.one_way, message);
            }
        }
    }

    /// Waits for the replies that are owed, and ends the session and the lines for the client.
    pub(crate) fn close(&self) {
        let patience = limits::TIMEOUT;
        let cause = format!(
            "no reply came within {patience:?} of the end of the input; the request may have run"
        );
        let unanswered = self.queue.drain(patience);
        unanswered.iter().for_each(|request| request.cancel());
        for id in unanswered.iter().flat_map(|request| &request.message.ids) {
            self.deliver(&own_error(id, rpc::INTERNAL_ERROR, &cause));
        }
        lock(&self.session).leave();
        self.join_session().close(false);
        let _ = self.to_client.send(None);
    }

    /// Gives a request a thread to travel on, or else a place among those that wait for one.
    fn start(self: &Arc<Self>, message: Message) {
        let request = Arc::new(Request::new(message, self.losses.load(Ordering::SeqCst)));
        if !self.queue.admit(&request) {
            return;
        }
        let (this, mut next) = (self.clone(), Some(request.clone()));
        let thread = Builder::new().spawn(move || {
            while let Some(request) = next {
                this.make(&request);
                next = this.queue.remove(&request);
            }
        });
        if let Err(error) = thread {
            let failure = Failure::broken(format!("cannot start a thread: {error}"));
            self.fail(&request.message, &request.message.ids, &failure, false);
            // None waits behind the newest request.
            self.queue.remove(&request);
        }
    }

    fn send_one_way(&self, mut http: Http, message: &Message) {
        // Without `initialize` there is no such message: closing its connection has cancelled the request.
        if message.method == "notifications/cancelled" && !http.is_initialized() {
            return;
        }
        http.deadline = Some(Instant::now() + limits::CONNECT);
        if let Err(failure) = http.post(message, None) {
            say(&self.describe(&message.method, &failure));
        }
    }

    /// A new connection, in no session.
    fn connect(&self) -> Http {
        Http::new(&self.remote, SessionHeaders::default())
    }

    /// Gives the client a message, which is valid JSON.
    fn deliver(&self, text: &str) {
        let line = text.trim().replace(['\r', '\n'], " ") + "\n";
        let _ = self.to_client.send(Some(line));
    }

    /// One line on why a message with this `method` failed.
    fn describe(&self, method: &str, failure: &Failure) -> String {
        let what = match method {
            "" => "a message".to_owned(),
            method => format!("`{method}`"),
        };
        let cause = failure.reason.replace(".\n", "\n").replace('\n', ". ");
        format!("{what} to {} failed: {cause}", self.remote.name())
    }
}

/// The reply with an error of the proxy's own.
fn own_error(id: impl std::fmt::Display, code: i64, cause: &str) -> String {
    rpc::error_reply(id, code, &format!("tooldef proxy: {cause}"))
}

/// Tells the proxy's user something. Most clients keep stderr in their log.
pub(crate) fn say(message: &str) {
    output::eprint(&format!("tooldef proxy: {}\n", output::safe(message)));
}
