//! Reads and shapes JSON Schemas.

pub mod pointer;
pub mod walk;
