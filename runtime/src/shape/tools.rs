//! Refuses, while compiling, a tool whose name or top-level arguments clients would not take.

use super::fields::{MAX_GENERIC_DEPTH, check_all_fields, check_flatten};
use super::wire::{MAX_DEPTH, Wire, flattened, wire};
use super::{Field, Link, Named, Refusal, Shape};
use tooldef_core::schema::Side;
use tooldef_core::{advice, names};

/// Checks the top-level arguments that one field of a tool declares. `index` is as `Named::field` takes it.
pub const fn check_arguments(handler: Link, index: usize) -> Option<Refusal> {
    let Shape::Named(named) = handler.shape() else {
        return None;
    };
    let Some(field) = named.field(index) else {
        return None;
    };
    // The fields are counted as `from`, `into`, the body. Input is read as `from`, or else as the body.
    let first_read = (named.from.is_none() && named.into.is_some()) as usize;
    match named.stand_in(Side::Input) {
        Some(_) if index == first_read => {
            check_at_root(field, wire(field.link, Side::Input), MAX_DEPTH)
        }
        Some(_) => None,
        None if index < first_read => None,
        // A flattened enum under `deny_unknown_fields` has an error already.
        None if field.flatten && check_flatten(named, field).is_some() => None,
        None => check_argument(field, MAX_DEPTH),
    }
}

const fn check_argument(field: &Field, depth_left: usize) -> Option<Refusal> {
    match field.names.read {
        Some(_) if field.flatten => check_at_root(field, flattened(field, Side::Input), depth_left),
        Some(name) if !names::is_argument_name(name) => Some(Refusal::new(&[
            "clients refuse the argument name `",
            name,
            "` of `",
            field.label,
            "`\n",
            advice::ARGUMENT_NAME,
        ])),
        _ => None,
    }
}

const fn check_at_root(field: &Field, wire: Wire, depth_left: usize) -> Option<Refusal> {
    match wire {
        Wire::Enum => Some(Refusal::new(&[
            "`",
            field.label,
            "` puts an enum at the root of a tool's arguments\n",
            advice::ROOT_ENUM,
        ])),
        Wire::Scalar | Wire::List | Wire::Optional(_) => Some(Refusal::new(&[
            "a tool's arguments are an object, and `",
            field.label,
            "` is not one\n",
            "use a struct with named fields: each field is one argument",
        ])),
        Wire::Struct(fields) if depth_left > 0 => {
            let mut list = fields.list;
            while let [field, rest @ ..] = list {
                if let Some(refusal) = check_argument(field, depth_left - 1) {
                    return Some(refusal);
                }
                list = rest;
            }
            None
        }
        _ => None,
    }
}

/// Runs every check of a generic handler, now that its parameters are known.
pub const fn check_root(handler: Link) -> Option<Refusal> {
    let Shape::Named(named @ Named { generic: true, .. }) = handler.shape() else {
        return None;
    };
    let mut index = 0;
    while named.field(index).is_some() {
        if let Some(refusal) = check_arguments(handler, index) {
            return Some(refusal);
        }
        index += 1;
    }
    check_all_fields(named, MAX_GENERIC_DEPTH)
}

/// Checks one parameter of a tool method. `link` is the type in its `Parameters`, if it is one.
///
/// `take_arguments` tells which of the parameters, up to this one, take the arguments.
pub const fn check_parameter(
    link: Link,
    take_arguments: &[bool],
    is_named_parameters: bool,
) -> Option<Refusal> {
    let mut earlier = match take_arguments {
        [earlier @ .., true] => earlier,
        _ if !is_named_parameters => return None,
        _ => {
            return Some(Refusal::new(&[
                "this is not rmcp's `Parameters`, so the tool would be listed without its arguments\n",
                "use rmcp's, or give the schema with `#[tool(input_schema = ...)]`",
            ]));
        }
    };
    while let [takes_them, rest @ ..] = earlier {
        if *takes_them {
            return Some(Refusal::new(&[
                "an earlier parameter takes all the arguments, so this one would get none\n",
                "put both in one struct, with `#[serde(flatten)]`",
            ]));
        }
        earlier = rest;
    }
    let (label, inner) = match link.shape() {
        Shape::Named(named) if named.generic => {
            (named.name, check_all_fields(named, MAX_GENERIC_DEPTH))
        }
        Shape::Named(named) => (named.name, None),
        _ => ("this type", None),
    };
    let whole = Field::plain(label, "", link);
    match check_at_root(&whole, wire(link, Side::Input), MAX_DEPTH) {
        None => inner,
        refusal => refusal,
    }
}

/// Checks the name of the tool at `index`, and that no earlier tool has it.
pub const fn check_names(tools: &[&str], index: usize) -> Option<Refusal> {
    let name = tools[index];
    if !names::is_tool_name(name) {
        return Some(Refusal::new(&[
            "clients refuse the tool name `",
            name,
            "`\n",
            advice::TOOL_NAME,
        ]));
    }
    let mut earlier = 0;
    while earlier < index {
        if are_equal(tools[earlier].as_bytes(), name.as_bytes()) {
            return Some(Refusal::new(&[
                "two tools are named `",
                name,
                "`\n",
                advice::NAME_CLASH,
            ]));
        }
        earlier += 1;
    }
    None
}

const fn are_equal(left: &[u8], right: &[u8]) -> bool {
    // From the end, because tools often share a prefix.
    let mut at = left.len();
    if at != right.len() {
        return false;
    }
    while at > 0 && left[at - 1] == right[at - 1] {
        at -= 1;
    }
    at == 0
}
