//! Converts draft-04, -06 and -07 schemas to 2020-12, so that every value keeps its verdict.

mod decide;
mod dialect;
mod differences;
mod keywords;
mod label;
mod looser;
mod outcome;
pub(crate) mod references;
mod rewrite;
mod tuple;

pub use dialect::Dialect;
pub use label::Label;

#[doc(hidden)]
pub use {
    decide::MAX_DEPTH,
    differences::dialect_differences,
    label::Side,
    outcome::{Note, Outcome, Status},
    tuple::is_portable_tuple,
};

use serde_json::Value;

/// The choices that a conversion leaves to its caller.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The labels of every schema. Without it, converted schemas get the default and the others keep theirs.
    pub label: Option<Label>,
    /// The dialect of schemas that claim 2020-12, or nothing.
    pub from: Option<Dialect>,
    /// Whether to apply the client rules' rewrites that keep a schema's meaning. Only [`convert_tool`] does.
    pub portable: bool,
}

/// Converts one of a tool's schemas in place. One that cannot be converted is left as it was.
///
/// The outcome's pointers start at the schema.
#[doc(hidden)]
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
        outcome.changed |= label.apply(schema, side);
    }
    outcome
}

/// Converts a tool's two schemas in place, each on its own, and touches no other field.
///
/// The outcome's pointers start at the tool, and its status is the graver of the two.
#[doc(hidden)]
pub fn convert_tool(tool: &mut Value, options: &Options) -> Outcome {
    let mut outcome = Outcome::default();
    for side in Side::BOTH {
        if let Some(schema) = tool
            .get_mut(side.field())
            .filter(|schema| !schema.is_null())
        {
            outcome.absorb(side, convert_schema(schema, side, options));
        }
    }
    outcome
}
