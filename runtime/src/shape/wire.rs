//! What a constant can tell of a type on the wire. It cannot follow a `Shape::Lazy`, as `members` does at start-up.

use super::{Body, Field, Fields, Link, Shape, Style};
use tooldef_core::schema::Side;

/// How many wrappers and flattened types a check looks through. More would be a cycle, which has its own error.
pub(super) const MAX_DEPTH: usize = 24;

/// What a type is on the wire, behind newtypes and conversions.
#[derive(Clone, Copy)]
pub(super) enum Wire {
    Unknown,
    Unit,
    Scalar,
    List,
    Optional(Link),
    Map,
    Struct(&'static Fields),
    Enum,
}

pub(super) const fn behind_wrappers(mut link: Link, side: Side) -> &'static Shape {
    let mut depth_left = MAX_DEPTH;
    while let Shape::Named(named) = link.shape()
        && let Some(inner) = named.stand_in(side)
        && depth_left > 0
    {
        link = inner.link;
        depth_left -= 1;
    }
    link.shape()
}

pub(super) const fn wire(link: Link, side: Side) -> Wire {
    match behind_wrappers(link, side) {
        Shape::Opaque | Shape::Lazy(_) => Wire::Unknown,
        Shape::Null => Wire::Unit,
        Shape::Bool
        | Shape::Integer { .. }
        | Shape::Float
        | Shape::String
        | Shape::Parsed { .. } => Wire::Scalar,
        Shape::Option(inner) => Wire::Optional(*inner),
        Shape::List(_) => Wire::List,
        Shape::Map { .. } => Wire::Map,
        Shape::Named(named) => match named.body {
            Body::Fields(fields) => match fields.style {
                Style::Unit => Wire::Unit,
                Style::Struct => Wire::Struct(fields),
                Style::Newtype => Wire::Unknown,
            },
            Body::Enum(..) => Wire::Enum,
            Body::Opaque => Wire::Unknown,
        },
    }
}

/// What serde flattens for this field, which may be optional.
pub(super) const fn flattened(field: &Field, side: Side) -> Wire {
    match wire(field.link, side) {
        Wire::Optional(inner) => wire(inner, side),
        other => other,
    }
}
