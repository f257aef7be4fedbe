//! One broken rule in a result, before the clients' facts have said whom it hurts.

use crate::table::Rule;

pub(super) const STRUCTURED: &str = "/structuredContent";

pub(super) struct Breach {
    pub(super) rule: &'static Rule,
    pub(super) pointer: String,
    pub(super) message: String,
    pub(super) cause: String,
    /// It is of the lesser kind that its rule knows.
    pub(super) is_mild: bool,
}

impl Breach {
    pub(super) fn new(
        rule: &'static Rule,
        pointer: impl Into<String>,
        message: impl Into<String>,
    ) -> Self {
        let pointer = pointer.into();
        Self {
            rule,
            // The elements of a list repeat one another's mistakes.
            cause: pointer.replace(|c: char| c.is_ascii_digit(), ""),
            pointer,
            message: message.into(),
            is_mild: false,
        }
    }
}
