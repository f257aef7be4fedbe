//! The commands. Each has a module with its flags, its help and a `run` function.

pub(crate) mod call;
pub(crate) mod check;
pub(crate) mod diff;
pub(crate) mod explain;
mod kit;
pub(crate) mod lint;
pub(crate) mod migrate;
pub(crate) mod proxy;
mod remarks;
pub(crate) mod snapshot;
mod subjects;
pub(crate) mod test;
