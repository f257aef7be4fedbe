//! The session of the revisions with `initialize`: starting it, listening to it, and replacing it when it is lost.
//!
//! A stdio client cannot learn that a session has expired, so the link repeats the client's handshake for it.

use super::request::{Request, ask, next_text};
use super::{Link, lock, say};
use crate::input::json::or_null;
use crate::mcp::connection::{Cause, Connection, Failure};
use crate::mcp::http::{Http, SessionHeaders};
use crate::mcp::message::Message;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;
use tooldef_core::rpc;
use ureq::Agent;

/// The first and the longest pause before the stream of the server's own messages is opened again.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

const TOOLS_CHANGED: &str = r#"{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}"#;

#[derive(Default)]
pub(super) struct RemoteSession {
    headers: SessionHeaders,
    /// Counts the sessions, so that the requests which find one expired replace it only once.
    number: u64,
    initialize: Option<Message>,
    initialized: Option<Message>,
    /// The requests that a session remembers: each subscription by its URI, and the log level under no URI.
    settings: BTreeMap<Option<String>, Message>,
    listener: Option<Agent>,
    /// It grows across sessions, so that a server which loses each at once is not flooded with new ones.
    pause: Duration,
    /// Whether a tool was called in this session, so that it may keep something on which later calls rely.
    has_calls: bool,
    /// Whether such a session was lost, and no call has yet been answered with that news.
    pub(super) has_untold_loss: bool,
}

impl RemoteSession {
    /// Takes the session that the server's `reply` to `initialize` has opened on `http`.
    fn adopt(&mut self, http: &mut Http, reply: &str) {
        if let Some(revision) = or_null(reply)["result"]["protocolVersion"].as_str() {
            http.agree(revision);
        }
        self.leave();
        self.headers = http.session.clone();
    }

    /// Stops listening, and makes way for another session.
    pub(super) fn leave(&mut self) {
        self.number += 1;
        self.has_calls = false;
        if let Some(listener) = self.listener.take() {
            listener.shutdown();
        }
    }

    /// Notes what an answered request has set, to set it in the next session too.
    pub(super) fn remember_setting(&mut self, message: &Message) {
        let uri = || message.params.uri.as_str().map(str::to_owned);
        match message.method.as_str() {
            "logging/setLevel" | "resources/subscribe" => {
                self.settings.insert(uri(), message.clone())
            }
            "resources/unsubscribe" => self.settings.remove(&uri()),
            _ => None,
        };
    }
}

impl Link {
    /// A new connection in the current session, if there is one.
    pub(super) fn join_session(&self) -> Http {
        Http::new(&self.remote, lock(&self.session).headers.clone())
    }

    /// Makes `http` part of the current session, and returns that session's number.
    ///
    /// It refuses a call that was meant for a lost session: in a fresh one, the same call may act on something else.
    pub(super) fn enter_session(&self, http: &mut Http, request: &Request) -> Result<u64, Failure> {
        let mut session = lock(&self.session);
        if request.message.is_call() {
            if session.has_untold_loss || request.losses != self.losses.load(Ordering::SeqCst) {
                return Err(Failure::new(Cause::SessionExpired, "it was not sent"));
            }
            session.has_calls = true;
        }
        http.session = session.headers.clone();
        Ok(session.number)
    }

    pub(super) fn initialize(&self, message: Message) {
        let (mut http, mut session) = (self.connect(), lock(&self.session));
        match ask(&mut http, &message) {
            Ok(reply) => {
                session.adopt(&mut http, &reply);
                session.initialize = Some(message);
                self.deliver(&reply);
            }
            Err(failure) => self.fail(&message, &message.ids, &failure, false),
        }
    }

    pub(super) fn confirm_session(self: &Arc<Self>, message: Message) {
        let mut session = lock(&self.session);
        session.initialized = Some(message);
        self.send_initialized(&mut session);
    }

    fn send_initialized(self: &Arc<Self>, session: &mut RemoteSession) {
        let Some(message) = &session.initialized else {
            return;
        };
        self.send_one_way(Http::new(&self.remote, session.headers.clone()), message);
        let http = Http::new(&self.remote, session.headers.clone());
        if let Some(earlier) = session.listener.replace(http.agent.clone()) {
            earlier.shutdown();
        }
        let (this, number) = (self.clone(), session.number);
        if let Err(error) = std::thread::Builder::new().spawn(move || this.listen(http, number)) {
            say(&format!(
                "cannot listen for the server's own messages: {error}"
            ));
        }
    }

    /// Replaces the session with the number `expired`, unless that has been done, and tells the client.
    pub(super) fn renew_session(self: &Arc<Self>, expired: u64) {
        let mut session = lock(&self.session);
        let (Some(initialize), true) = (&session.initialize, session.number == expired) else {
            return;
        };
        let mut http = self.connect();
        let reply = match ask(&mut http, initialize) {
            Ok(reply) => reply,
            Err(failure) => return say(&self.describe(&initialize.method, &failure)),
        };
        if session.has_calls {
            session.has_untold_loss = true;
            self.losses.fetch_add(1, Ordering::SeqCst);
        }
        session.adopt(&mut http, &reply);
        self.send_initialized(&mut session);
        say("the session had expired, so a new one was started");
        for setting in session.settings.values() {
            if let Err(failure) = ask(&mut http, setting) {
                say(&self.describe(&setting.method, &failure));
            }
        }
        // A session is often lost to a new release of the server. The lock keeps this ahead of the errors of calls.
        lock(&self.tools_with_headers).clear();
        self.deliver(TOOLS_CHANGED);
    }

    /// Delivers the requests and notifications that belong to no call, while the session with this `number` lasts.
    fn listen(self: &Arc<Self>, mut http: Http, number: u64) {
        while lock(&self.session).number == number {
            let failure = match http.listen() {
                Ok(true) => self.pass_on_own_messages(&mut http),
                Ok(false) => return,
                Err(failure) => failure,
            };
            let has_expired = failure.has_session_expired();
            // After any other failure, the network or the server may recover.
            if failure.is_refusal() && !has_expired {
                return say(&self.describe("GET", &failure));
            }
            let pause = {
                let mut session = lock(&self.session);
                session.pause = (session.pause * 2).clamp(FIRST_PAUSE, LONGEST_PAUSE);
                session.pause
            };
            let asked_for = http.retry.filter(|_| !has_expired);
            std::thread::sleep(asked_for.map_or(pause, |retry| retry.max(FIRST_PAUSE)));
            if has_expired {
                self.renew_session(number);
            }
        }
    }

    /// Returns what ended the stream.
    fn pass_on_own_messages(&self, http: &mut Http) -> Failure {
        lock(&self.session).pause = Duration::ZERO;
        loop {
            let text = match next_text(http) {
                Ok(text) => text,
                Err(failure) => return failure,
            };
            let messages = rpc::read(&text).unwrap_or_default();
            if messages.iter().any(|(_, message)| message.method.is_some()) {
                self.deliver(&text);
            }
        }
    }
}
