//! The program's one MCP client: sessions, pages, and the stdio and HTTP transports.

mod cargo;
mod connection;
mod framing;
mod greeting;
mod http;
mod link;
mod live;
mod message;
mod pages;
mod remote;
mod secrets;
mod session;
mod stdio;
mod variables;

pub(crate) use connection::Failure;
#[cfg(any(test, fuzzing))]
pub(crate) use framing::Events;
pub(crate) use link::{Link, lock, say};
pub(crate) use live::Live;
pub(crate) use remote::{Remote, split_headers};
pub(crate) use session::{Listing, Session};
