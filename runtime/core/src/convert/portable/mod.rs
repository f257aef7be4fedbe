//! The client rules' remedies that keep a schema's meaning: every value keeps its 2020-12 verdict.

mod inline;
mod merge;
mod remedies;

pub(crate) use inline::{Leftovers, rewrite_references};
pub(crate) use merge::{add_exactly, merge};

use crate::schema::{Dialect, Side, dialect};
use serde_json::Value;

/// One remedy can clear the way for another, as merging the root's `allOf` does for its `$ref`.
const MAX_PASSES: usize = 8;

/// Applies the remedies to one of a tool's schemas, and says whether that changed it.
///
/// It comes after conversion: a schema that is not 2020-12 is left as it is, and so is the label.
pub fn make_portable(schema: &mut Value, side: Side) -> bool {
    if !schema.is_object() || dialect::of(schema) != Some(Dialect::Draft2020_12) {
        return false;
    }
    for pass in 0..MAX_PASSES {
        let inlined = inline::inline(schema, side);
        let remedied = remedies::apply_all(inlined.as_ref().unwrap_or(schema), side);
        if remedied == *schema {
            return pass > 0;
        }
        *schema = remedied;
    }
    true
}
