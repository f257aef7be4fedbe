//! Why a command could not do its job.

/// A failure that ends the program with exit code 2.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Error {
    message: String,
}

impl Error {
    /// A failure whose message names the cause and the fix.
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
        }
    }
}
