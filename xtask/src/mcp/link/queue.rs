//! Keeps account of what the client has sent and the link has not finished with.

use super::lock;
use super::request::Request;
use crate::mcp::message::Message;
use std::collections::VecDeque;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;
use tooldef_core::rpc::Id;

/// Requests that are with the server at one time. Each holds a socket, of which a process on macOS gets 256.
const CONCURRENT_REQUESTS: usize = 200;

#[derive(Default)]
pub(super) struct Queue {
    state: Mutex<State>,
    has_shrunk: Condvar,
}

#[derive(Default)]
struct State {
    /// The notifications and answers that are still to be sent.
    handed_over: usize,
    /// The first [`CONCURRENT_REQUESTS`] run, and the others wait.
    requests: VecDeque<Arc<Request>>,
}

impl Queue {
    /// Gives `message` to a worker, which calls [`Queue::note_done`] after it.
    pub(super) fn hand_over(&self, worker: &Sender<Message>, message: Message) {
        let mut state = lock(&self.state);
        state.handed_over += usize::from(worker.send(message).is_ok());
    }

    pub(super) fn note_done(&self) {
        lock(&self.state).handed_over -= 1;
        self.has_shrunk.notify_all();
    }

    /// Whether `request` may run now. If not, it waits for one that runs to end.
    pub(super) fn admit(&self, request: &Arc<Request>) -> bool {
        let requests = &mut lock(&self.state).requests;
        requests.push_back(request.clone());
        requests.len() <= CONCURRENT_REQUESTS
    }

    /// Takes out a request that has run, and returns the one that may now run in its place.
    pub(super) fn remove(&self, ended: &Arc<Request>) -> Option<Arc<Request>> {
        let requests = &mut lock(&self.state).requests;
        requests.remove(requests.iter().position(|it| Arc::ptr_eq(it, ended))?);
        self.has_shrunk.notify_all();
        requests.get(CONCURRENT_REQUESTS - 1).cloned()
    }

    pub(super) fn cancel(&self, id: &Id) {
        let requests = &lock(&self.state).requests;
        for request in requests.iter().filter(|request| request.has_id(id)) {
            request.cancel();
        }
    }

    /// Waits until no reply is owed. Returns the requests that still lack theirs after `patience`.
    pub(super) fn drain(&self, patience: Duration) -> Vec<Arc<Request>> {
        let is_owed = |request: &&Arc<Request>| request.is_owed();
        let is_busy = |state: &mut State| {
            state.handed_over > 0 || state.requests.iter().any(|request| request.is_owed())
        };
        let state = lock(&self.state);
        let waited = self.has_shrunk.wait_timeout_while(state, patience, is_busy);
        let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        state.requests.iter().filter(is_owed).cloned().collect()
    }
}
