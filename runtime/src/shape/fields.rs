//! The refusals of a field that need more than one type's source. Constants run them, and start-up runs them again.

use super::wire::{MAX_DEPTH, Wire, behind_wrappers, flattened, wire};
use super::{Body, Field, Link, Named, Refusal, Shape, Style, Tagging};
use tooldef_core::schema::Side;
use tooldef_core::schema::read::MAX_SAFE_INTEGER;

/// How many generic types, one inside another, a check looks into. The start-up check finds what lies deeper.
pub(super) const MAX_GENERIC_DEPTH: usize = 6;

/// The side on which a field is checked: the output if its type has `serde(into)` alone, and otherwise the input.
const fn side_of(field: &Field) -> Side {
    match field.link.innermost().shape() {
        Shape::Named(Named {
            from: None,
            into: Some(_),
            ..
        }) => Side::Output,
        _ => Side::Input,
    }
}

/// Checks one field of a type, by the index that `Named::field` takes, and the generic types inside it.
pub const fn check_field(holder: Link, index: usize) -> Option<Refusal> {
    match holder.shape() {
        Shape::Named(named) => check_field_of(named, index, MAX_GENERIC_DEPTH),
        _ => None,
    }
}

const fn check_field_of(named: &Named, index: usize, depth_left: usize) -> Option<Refusal> {
    let Some(field) = named.field(index) else {
        return None;
    };
    if field.flatten
        && let Some(refusal) = check_flatten(named, field)
    {
        return Some(refusal);
    }
    if is_tagged_content(named, index)
        && let Wire::Scalar | Wire::List | Wire::Optional(_) = wire(field.link, side_of(field))
    {
        return Some(Refusal::new(&[
            "`",
            field.label,
            "` is not an object, so serde cannot put the enum's tag in it\n",
            "name the field, as in `Variant { value: T }`, or add `content = \"value\"` beside `tag`",
        ]));
    }
    let mut link = field.link;
    loop {
        link = match link.shape() {
            Shape::Option(inner) | Shape::List(inner) => *inner,
            Shape::Map { key, value }
                if is_key(*key, Side::Input) || is_key(*key, Side::Output) =>
            {
                *value
            }
            Shape::Map { .. } => {
                return Some(Refusal::new(&[
                    "`",
                    field.label,
                    "` holds a map whose keys JSON cannot write\n",
                    "use strings, integers or unit variants as keys, or a list of structs in place of the map",
                ]));
            }
            Shape::Named(inner) if inner.generic && depth_left > 0 => {
                return check_all_fields(inner, depth_left - 1);
            }
            _ => return None,
        };
    }
}

pub(super) const fn check_all_fields(named: &Named, depth_left: usize) -> Option<Refusal> {
    let mut index = 0;
    while named.field(index).is_some() {
        if let Some(refusal) = check_field_of(named, index, depth_left) {
            return Some(refusal);
        }
        index += 1;
    }
    None
}

const fn is_key(key: Link, side: Side) -> bool {
    matches!(wire(key, side), Wire::Unknown | Wire::Scalar | Wire::Enum)
}

/// Whether the field is the content of a newtype variant of an internally tagged enum.
const fn is_tagged_content(named: &Named, index: usize) -> bool {
    let Body::Enum(Tagging::Internal { .. }, mut variants) = named.body else {
        return false;
    };
    let mut at = named.conversions();
    while let [variant, rest @ ..] = variants {
        if at == index && matches!(variant.fields.style, Style::Newtype) && !variant.untagged {
            return true;
        }
        at += variant.fields.list.len();
        variants = rest;
    }
    false
}

pub(super) const fn check_flatten(holder: &Named, field: &Field) -> Option<Refusal> {
    let what = match flattened(field, side_of(field)) {
        Wire::Scalar | Wire::List => {
            return Some(Refusal::new(&[
                "`",
                field.label,
                "` has no fields to flatten, so serde would fail on every value\n",
                "remove `flatten`",
            ]));
        }
        Wire::Enum => "an enum",
        Wire::Map => "a map",
        Wire::Struct(fields) if has_flattened(fields.list) => "a struct that flattens another",
        _ => return None,
    };
    if !holder.deny_unknown_fields {
        return None;
    }
    Some(Refusal::new(&[
        "`",
        field.label,
        "` flattens ",
        what,
        " under `deny_unknown_fields`\n",
        "serde cannot read that reliably, and its schema needs `unevaluatedProperties`, which draft-07 clients ignore; ",
        "remove `deny_unknown_fields`, as tooldef refuses unknown arguments anyway",
    ]))
}

const fn has_flattened(mut fields: &[Field]) -> bool {
    while let [field, rest @ ..] = fields {
        if field.flatten {
            return true;
        }
        fields = rest;
    }
    false
}

/// Checks that some value fits `attribute`, a range or a length. `depth` counts the `inner(...)` around it.
pub const fn check_range(
    mut link: Link,
    mut depth: usize,
    mut min: f64,
    mut max: f64,
    attribute: &str,
) -> Option<Refusal> {
    let mut advice = "the minimum is above the maximum; swap or correct them";
    let mut depth_left = MAX_DEPTH;
    while min <= max && depth_left > 0 {
        depth_left -= 1;
        match behind_wrappers(link, Side::Input) {
            Shape::Option(inner) => link = *inner,
            Shape::List(inner) if depth > 0 => (link, depth) = (*inner, depth - 1),
            Shape::Integer {
                min: low,
                max: high,
            } if depth == 0 => {
                advice = "it lies outside the field's integer type, or beyond ±(2^53-1); correct the range or the type";
                min = min.max(*low as f64).max(-MAX_SAFE_INTEGER as f64);
                max = max.min(*high as f64).min(MAX_SAFE_INTEGER as f64);
                let rounded = min as i64 as f64;
                min = if rounded < min {
                    rounded + 1.0
                } else {
                    min.max(rounded)
                };
                break;
            }
            _ => break,
        }
    }
    if min > max {
        Some(Refusal::new(&["no value fits `", attribute, "`\n", advice]))
    } else {
        None
    }
}

/// Checks a field of a type with only `from` or only `into`. It is on the wire if the type is used the other way too.
pub const fn check_written(on_the_wire: bool, portable: bool, message: &str) -> Option<Refusal> {
    if on_the_wire && !portable {
        Some(Refusal::new(&[message]))
    } else {
        None
    }
}
