//! Why a server must not start.

use std::fmt;
use tooldef_core::adapt::Conflict;

/// One or more tools that clients could not use, found before serving.
///
/// Its message names each tool, the JSON pointer of the fault inside its definition, and the fix.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct DefinitionError {
    message: String,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Problem {
    pub(crate) pointer: String,
    what: String,
    fix: String,
}

impl Problem {
    pub(crate) fn new(
        pointer: impl Into<String>,
        what: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self {
            pointer: pointer.into(),
            what: what.into(),
            fix: fix.into(),
        }
    }
}

impl DefinitionError {
    /// `Ok` if there are no problems.
    pub(crate) fn check(problems: Vec<(&'static str, Problem)>) -> Result<(), Self> {
        if problems.is_empty() {
            Ok(())
        } else {
            Err(Self::of(problems))
        }
    }

    /// Each problem comes with the name of its tool.
    pub(crate) fn of(problems: impl IntoIterator<Item = (&'static str, Problem)>) -> Self {
        let mut message = "clients could not use these tools".to_owned();
        for (tool, Problem { pointer, what, fix }) in problems {
            message += &format!("\n  `{tool}` at {pointer}: {what}\n    fix: {fix}");
        }
        Self { message }
    }

    /// No tool can be defined for both of two clients to adapt to.
    pub(crate) fn of_conflict(conflict: Conflict) -> Self {
        let message = conflict.to_string();
        Self { message }
    }
}

/// The same as `Display`, because this is what `unwrap` and a `main` that returns the error print.
impl fmt::Debug for DefinitionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
