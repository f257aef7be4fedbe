//! Why serving ended badly.

use crate::DefinitionError;
use std::{error, fmt, io};

/// Why a server did not start, or stopped before its client did.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum ServeError {
    /// Clients could not use one of the tools.
    #[error(transparent)]
    Definition(#[from] DefinitionError),
    /// The HTTP address is malformed, or in use.
    #[error("cannot listen on `{address}`; give a free port, such as `8080`, or `HOST:PORT`")]
    #[non_exhaustive]
    Listen {
        /// The address, as it was given.
        address: String,
        /// What the system said.
        source: io::Error,
    },
    /// The connection failed.
    #[error("the connection failed")]
    Connection(#[source] Box<dyn error::Error + Send + Sync>),
}

/// The message and its cause, because this is what a `main` that returns the error prints.
impl fmt::Debug for ServeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")?;
        error::Error::source(self).map_or(Ok(()), |cause| write!(f, " ({cause})"))
    }
}
