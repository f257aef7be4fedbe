//! Refuses, while compiling, a type that the form of a question cannot hold.

use super::wire::{MAX_DEPTH, Wire, behind_wrappers, flattened, wire};
use super::{Body, Fields, Link, Named, Refusal, Shape, Style, Tagging};
use tooldef_core::schema::Side;

pub(crate) const fn check_form(form: Link) -> Option<Refusal> {
    match wire(form, Side::Input) {
        Wire::Unknown | Wire::Unit => None,
        Wire::Struct(fields) => check_fields(fields, MAX_DEPTH),
        _ => Some(Refusal::new(&[
            "the type of an answer must be a struct with named fields\n",
            "each field is one entry of the form, as in `struct Consent { delete: bool }`",
        ])),
    }
}

const fn check_fields(fields: &Fields, depth_left: usize) -> Option<Refusal> {
    let mut list = fields.list;
    while let [field, rest @ ..] = list {
        list = rest;
        let fits = match flattened(field, Side::Input) {
            _ if field.names.read.is_none() => true,
            Wire::Unknown => true,
            Wire::Struct(inner) if field.flatten && depth_left > 0 => {
                if let Some(refusal) = check_fields(inner, depth_left - 1) {
                    return Some(refusal);
                }
                true
            }
            _ => !field.flatten && is_entry(field.link, depth_left),
        };
        if !fits {
            return Some(Refusal::new(&[
                "a form cannot hold `",
                field.label,
                "`\n",
                "clients show only strings, numbers, booleans, enums of unit variants and lists of such enums; ",
                "`flatten` a nested struct, or ask several questions",
            ]));
        }
    }
    None
}

const fn is_entry(link: Link, depth_left: usize) -> bool {
    match behind_wrappers(link, Side::Input) {
        Shape::Bool
        | Shape::Integer { .. }
        | Shape::Float
        | Shape::String
        | Shape::Parsed { .. } => true,
        Shape::Option(inner) => depth_left > 0 && is_entry(*inner, depth_left - 1),
        Shape::List(element) => is_choice(*element),
        _ => is_choice(link),
    }
}

/// Whether it is an enum that is read from a string, or may be one for all that a constant can see.
const fn is_choice(link: Link) -> bool {
    let Shape::Named(Named {
        body: Body::Enum(tagging, variants),
        ..
    }) = behind_wrappers(link, Side::Input)
    else {
        return matches!(wire(link, Side::Input), Wire::Unknown);
    };
    let mut variants = *variants;
    while let [variant, rest @ ..] = variants {
        let is_name = matches!(variant.tagging(*tagging), Tagging::External)
            && matches!(variant.fields.style, Style::Unit);
        if variant.names.read.is_some() && !is_name {
            return false;
        }
        variants = rest;
    }
    true
}
