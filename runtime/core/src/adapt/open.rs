//! Widens an output schema, so that a client takes the results that servers commonly send beside it.

use super::references::Definitions;
use super::{loosen, salvage};
use crate::convert::limits;
use crate::schema::document::{Document, ROOT};
use crate::schema::edit::take;
use crate::schema::{Dialect, Side, dialect};
use serde_json::Value;

/// The keywords that close an object when they are `false`.
const CLOSERS: [&str; 2] = ["additionalProperties", "unevaluatedProperties"];

/// Lets every object have undeclared members, and a `nullable` value be null. It says whether that changed `schema`.
///
/// Every result that fitted before still does.
pub(super) fn open_output(schema: &mut Value) -> bool {
    let is_current = dialect::of(schema) == Some(Dialect::Draft2020_12);
    if !is_current || limits::check(schema).is_err() {
        return false;
    }
    let mut places = find_places(schema);
    if places.is_empty() {
        return false;
    }
    let mut definitions = Definitions::default();
    if places.iter().any(|place| place.moves_schemas) {
        definitions = Definitions::gather(schema, Side::Output);
        places = find_places(schema);
    }
    // Children come first, while their pointers still hold.
    for place in places.iter().rev() {
        let Some(schema) = schema.pointer_mut(&place.pointer) else {
            continue;
        };
        for keyword in CLOSERS {
            if schema[keyword] == false {
                take(schema, keyword);
            }
        }
        if place.has_wider_branch {
            loosen::relax_one_of(schema, &definitions);
        }
        if !place.pointer.is_empty() {
            salvage::spell_out_nullable(schema);
        }
    }
    true
}

/// A schema to widen.
struct Place {
    pointer: String,
    /// A value may come to fit two branches of its `oneOf`.
    has_wider_branch: bool,
    /// Widening it may break a reference to a schema inside it.
    moves_schemas: bool,
}

fn find_places(schema: &Value) -> Vec<Place> {
    let document = Document::new(schema, Side::Output);
    let nodes = || document.nodes.iter().enumerate();
    let applied = document.applied();
    // Under these keywords, a wider schema can refuse more.
    let conditions = document.find(|node| matches!(node.under(), Some("not" | "if" | "contains")));
    let is_condition = applied.reached_from(conditions);
    let is_nullable =
        |index: usize| index != ROOT && document.nodes[index].schema["nullable"] == true;
    let is_widened = |index: usize| {
        let node = &document.nodes[index];
        let is_closed = CLOSERS.iter().any(|keyword| node.schema[keyword] == false);
        !is_condition[index] && (is_closed || is_nullable(index))
    };
    let widened = (0..document.nodes.len()).filter(|index| is_widened(*index));
    let holds_widened = applied.reversed().reached_from(widened);
    let mut has_wider_branch = vec![false; document.nodes.len()];
    for (index, node) in nodes() {
        if let Some((parent, step)) = node.parent {
            has_wider_branch[parent] |= step.keyword == "oneOf" && holds_widened[index];
        }
    }
    let has_references = nodes().any(|(_, node)| node.target.is_some());
    nodes()
        .filter(|(index, _)| is_widened(*index) || has_wider_branch[*index])
        .map(|(index, node)| Place {
            pointer: document.local_pointer(node),
            has_wider_branch: has_wider_branch[index],
            moves_schemas: has_references && (has_wider_branch[index] || is_nullable(index)),
        })
        .collect()
}
