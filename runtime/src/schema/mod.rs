//! Reads and shapes JSON Schemas.

pub mod pointer;
pub(crate) mod read;
pub mod walk;
