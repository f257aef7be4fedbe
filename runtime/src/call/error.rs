//! A handler's failure.

use std::error::Error;
use std::fmt;

/// Why a call failed. The model gets its text in an `isError` result.
///
/// `?` converts anything that is `Into<Box<dyn Error + Send + Sync>>`: standard errors, anyhow's, and strings. **The
/// text includes every cause of the error**, so replace one that holds a secret:
///
/// ```
/// use tooldef::ToolError;
///
/// fn port(text: &str) -> Result<u16, ToolError> {
///     Ok(text.parse()?)
/// }
///
/// assert_eq!(port("x").unwrap_err().to_string(), "invalid digit found in string");
/// let replaced = port("x").map_err(|_| ToolError::new("the port must be a number"));
/// assert_eq!(replaced.unwrap_err().to_string(), "the port must be a number");
/// ```
// It cannot implement `Error`: the conversion from every error would then overlap with the one from itself.
#[derive(Debug)]
pub struct ToolError(Box<dyn Error + Send + Sync>);

impl ToolError {
    /// A failure with this message. Say what went wrong and what the model can do about it.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string().into())
    }
}

impl<E: Into<Box<dyn Error + Send + Sync>>> From<E> for ToolError {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

/// The error and then its causes, as `error: cause: cause`.
impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = self.0.to_string();
        // The limit ends a chain of causes that is a cycle.
        for cause in std::iter::successors(self.0.source(), |cause| (*cause).source()).take(32) {
            let cause = cause.to_string();
            // Many errors print their cause themselves.
            if !text.ends_with(&cause) {
                text = format!("{text}: {cause}");
            }
        }
        f.write_str(if text.is_empty() {
            "The tool failed without a message."
        } else {
            &text
        })
    }
}
