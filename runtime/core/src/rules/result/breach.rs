//! One broken rule in a result, before the clients' facts have said whom it hurts.

use crate::schema::pointer;
use crate::table::Rule;
use std::collections::{BTreeSet, HashSet};

pub(super) const STRUCTURED: &str = "/structuredContent";

/// A key with more digits than `ipv4` or `sha256` has is an id or a date.
const MOST_DIGITS_OF_A_NAME: usize = 3;

pub(super) struct Breach {
    pub(super) rule: &'static Rule,
    pub(super) pointer: String,
    pub(super) message: String,
    /// What its repeats share, if that is not their [`general_place`].
    pub(super) cause: Option<String>,
    /// It is of the lesser kind that its rule knows.
    pub(super) is_mild: bool,
}

impl Breach {
    pub(super) fn new(
        rule: &'static Rule,
        pointer: impl Into<String>,
        message: impl Into<String>,
    ) -> Self {
        Self {
            rule,
            cause: None,
            pointer: pointer.into(),
            message: message.into(),
            is_mild: false,
        }
    }
}

/// `pointer` with `*` for each index and each key that is data, as the elements of a list or a map repeat one another's
/// mistakes. A name that the output schema has `declared` is no data.
pub(super) fn general_place(pointer: &str, declared: &HashSet<String>) -> String {
    let mut place = String::new();
    for token in pointer::tokens(pointer) {
        let digits = token.bytes().filter(u8::is_ascii_digit).count();
        let looks_like_data = digits == token.len() || digits > MOST_DIGITS_OF_A_NAME;
        let is_data = looks_like_data && !declared.contains(&token);
        pointer::push(&mut place, if is_data { "*" } else { &token });
    }
    place
}

/// The `declared` names on the way to `pointer`. Each counts once, so that the levels of a tree share them.
pub(super) fn fields(pointer: &str, declared: &HashSet<String>) -> BTreeSet<String> {
    let tokens = pointer::tokens(pointer);
    tokens.filter(|token| declared.contains(token)).collect()
}
