//! The client rules' fixes that keep a schema's meaning: every value keeps its 2020-12 verdict.

mod inline;
mod merge;
mod repair;

use crate::convert::{Dialect, Side};
use serde_json::Value;

/// Applies the fixes to `tool`, and says whether that changed it.
///
/// It comes after conversion: a schema that is not 2020-12 is left as it is, and so are the labels.
pub fn make_portable(tool: &mut Value) -> bool {
    let mut changed = false;
    for side in Side::BOTH {
        let is_current = |schema: &&mut Value| {
            schema.is_object() && Dialect::of(schema) == Some(Dialect::Draft2020_12)
        };
        let Some(schema) = tool.get_mut(side.field()).filter(is_current) else {
            continue;
        };
        if let Some(inlined) = inline::inline(schema, side).filter(|inlined| inlined != schema) {
            *schema = inlined;
            changed = true;
        }
        changed |= repair::repair(schema, side);
    }
    if let Some(fields) = tool.as_object_mut()
        && fields.get("description").is_some_and(|text| text == "")
    {
        changed |= fields.shift_remove("description").is_some();
    }
    changed
}
