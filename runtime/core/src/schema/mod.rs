//! Reads and shapes JSON Schemas.

pub mod check;
pub mod dialect;
pub(crate) mod document;
pub mod edit;
pub mod formats;
pub mod keywords;
pub mod pointer;
pub mod read;
pub(crate) mod references;
mod side;
pub(crate) mod validity;
pub mod walk;

pub use dialect::Dialect;
pub use document::{elements, members, recursive_references};
pub use references::{References, Target, Unresolved};
pub use side::Side;
