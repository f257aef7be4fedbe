//! What happens between a request's arguments and its result.
#![allow(dead_code, unused_imports)]

mod expected;
mod explain;
pub(crate) mod faults;
pub(crate) mod loopback;
pub(crate) mod panic;
