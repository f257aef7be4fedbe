//! Converts draft-04, -06 and -07 schemas to 2020-12, so that every value keeps its verdict.

mod covers;
mod decide;
mod differences;
mod keywords;
mod label;
pub mod limits;
mod looser;
pub mod naming;
mod outcome;
pub(crate) mod portable;
mod rewrite;
pub(crate) mod tuple;

pub use differences::dialect_differences;
pub use label::{Label, label_named, set_label};
pub use limits::MAX_DEPTH;
pub use outcome::{Note, Outcome, Status};
pub use portable::make_portable;
pub use tuple::is_portable_tuple;

use crate::schema::{Dialect, Side, edit};
use serde_json::Value;

/// The choices that a conversion leaves to its caller.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The labels of every schema. Without it, converted schemas get the default and the others keep theirs.
    pub label: Option<Label>,
    /// The dialect of schemas that claim 2020-12, or nothing.
    pub from: Option<Dialect>,
    /// Whether to apply the remedies that keep a schema's meaning. Only [`convert_tool`] does.
    pub portable: bool,
}

/// Converts one of a tool's schemas in place. One that cannot be converted is left as it was.
///
/// The outcome's pointers start at the schema.
pub fn convert_schema(schema: &mut Value, side: Side, options: &Options) -> Outcome {
    let (converted, mut outcome) = decide::decide(schema, options.from);
    if outcome.status == Status::Failed {
        return outcome;
    }
    let mut label = options.label;
    if let Some(converted) = converted {
        outcome.warnings = looser::risks(&converted);
        outcome.changed = true;
        label.get_or_insert_default();
        *schema = converted;
    }
    if let (Some(label), Some(schema)) = (label, schema.as_object_mut()) {
        outcome.changed |= set_label(label, schema, side);
    }
    outcome
}

/// Converts a tool's two schemas in place, each on its own.
///
/// The outcome's pointers start at the tool, and its status is the graver of the two.
pub fn convert_tool(tool: &mut Value, options: &Options) -> Outcome {
    let mut whole = Outcome::default();
    for side in Side::BOTH {
        let Some(schema) = tool.get_mut(side.field()).filter(|it| !it.is_null()) else {
            continue;
        };
        let mut outcome = convert_schema(schema, side, options);
        if options.portable && outcome.status != Status::Failed {
            outcome.changed |= make_portable(schema, side);
            // Inlining moves the places that warnings point at.
            if !outcome.warnings.is_empty() {
                outcome.warnings = looser::risks(schema);
            }
        }
        whole.absorb(side, outcome);
    }
    if options.portable && tool["description"] == "" {
        edit::take(tool, "description");
        whole.changed = true;
    }
    whole
}
