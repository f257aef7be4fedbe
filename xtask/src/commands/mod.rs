//! One module per command: its flags, and what it prints.

pub(crate) mod check;
pub(crate) mod diff;
pub(crate) mod explain;
pub(crate) mod lint;
pub(crate) mod migrate;
pub(crate) mod proxy;
pub(crate) mod snapshot;
