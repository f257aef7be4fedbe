//! The program's one MCP client: sessions, pages, and the stdio and HTTP transports.

mod cargo;
mod connection;
mod events;
mod greeting;
mod http;
pub(crate) mod lines;
mod link;
mod live;
mod message;
mod pages;
mod remote;
mod secrets;
mod session;
mod stdio;
mod variables;

pub(crate) use connection::Cause;
#[cfg(any(test, fuzzing))]
pub(crate) use events::Events;
pub(crate) use link::{Link, say};
pub(crate) use live::Live;
pub(crate) use remote::{Remote, split_headers};
pub(crate) use session::{Listing, Session};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// No update leaves the client's or the proxy's state unsound, so a poisoned lock is as good as any.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
