//! The edits between two schemas, each with its place and the values that it could harm, before any is judged.

use crate::diff::Change;
use crate::output::clip;
use crate::solver::logic::{Term, ValueStep};
use std::rc::Rc;

/// The characters of a path that a message shows.
const PATH_SHOWN: usize = 200;

/// A place in a value, as one pair of variants sees it. The default is the root.
#[derive(Clone, Default)]
pub(super) struct Scope {
    /// The index of the place.
    pub(super) site: usize,
    /// The value there fits the source's variant, and not the target.
    pub(super) context: Term,
    /// The target has another variant, here or above, that could take a value which this one refuses.
    pub(super) has_other_way: bool,
    /// It is a member that the new version allows to be left out.
    pub(super) is_optional: bool,
    /// Such as `edits[].text`.
    pub(super) path: Rc<str>,
}

impl Scope {
    /// The same scope under the name of one of its parts: a member's, or `[]` and the like.
    pub(super) fn named(&self, part: &str) -> Self {
        let dot = if self.path.is_empty() || part.starts_with('[') {
            ""
        } else {
            "."
        };
        let part = if part.is_empty() { "\"\"" } else { part };
        Self {
            path: clip(&format!("{}{dot}{part}", self.path), PATH_SHOWN).into(),
            is_optional: false,
            ..self.clone()
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EditKind {
    /// It breaks if it harms a value.
    Plain,
    /// A declared name is gone, which breaks even if no value is harmed.
    Gone,
    /// Nothing was written differently here, so it is shown only if it may harm.
    Indirect,
}

pub(super) struct SchemaEdit {
    pub(super) scope: Scope,
    /// The change if it harms no value. Its message is what follows the subject, and its `untold` a hash of the values
    /// that this quotes, and may have cut short.
    pub(super) change: Change,
    /// The values at the place that the edit could harm.
    pub(super) harm: Term,
    pub(super) kind: EditKind,
}

/// What a walk found.
#[derive(Default)]
pub(super) struct Outline {
    pub(super) edits: Vec<SchemaEdit>,
    /// For each place, the ways to it. The first is the root, which needs none.
    pub(super) routes: Vec<Vec<(Scope, ValueStep)>>,
    /// The whole values that fit the source and not the target, but for those that use a new optional argument.
    pub(super) harm: Term,
    /// Whether the walk stopped at its limit.
    pub(super) is_cut_short: bool,
}
