//! What every reader of JSON-RPC shares: messages, and the rule for cursors.

#[cfg(feature = "engine")]
mod message;
mod pager;

#[cfg(feature = "engine")]
pub use message::*;
pub use pager::{Endless, Pager, Turn};
