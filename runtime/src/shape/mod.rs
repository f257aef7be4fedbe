//! What the derives know about a type and its schema does not say: aliases, options, flattening and templates.
//!
//! Shapes are constants, so the same graph serves the checks at compile time and the schema passes at start-up.
#![allow(missing_docs, reason = "only generated code sees these items")]

mod cycle;
mod fields;
mod foreign;
#[cfg(feature = "ask")]
mod form;
mod link;
mod maybe;
mod members;
mod portable;
mod refusal;
mod tools;
mod wire;

pub use cycle::Cycle;
pub use fields::{check_field, check_range, check_written};
#[cfg(feature = "ask")]
pub(crate) use form::check_form;
pub use link::Link;
pub use maybe::{Maybe, Otherwise, complaint};
pub use portable::Portable;
pub(crate) use portable::parsed;
pub use refusal::Refusal;
pub use tools::{check_arguments, check_names, check_parameter, check_root};

use serde_json::Value;
use tooldef_core::schema::Side;

/// Tries to deserialise a value as one type, and gives serde's complaint.
pub type Probe = fn(&Value) -> Result<(), String>;

/// The outline of a type on the wire.
#[allow(
    clippy::large_enum_variant,
    reason = "shapes are constants, and are never moved"
)]
pub enum Shape {
    /// Nothing is known of it beyond its schema.
    Opaque,
    Null,
    Bool,
    Integer {
        min: i128,
        max: i128,
    },
    Float,
    String,
    /// A string that is parsed. `format_holds` if every value that the type writes passes its `format` in ajv-formats.
    Parsed {
        probe: Probe,
        format_holds: bool,
    },
    Option(Link),
    List(Link),
    Map {
        key: Link,
        value: Link,
    },
    /// A link that cannot be a constant, because a generic type contains itself.
    Lazy(fn() -> Link),
    Named(Named),
}

/// A struct or an enum.
pub struct Named {
    pub name: &'static str,
    /// The compile-time checks of a generic type run where it is used, as only there are its parameters known.
    pub generic: bool,
    pub recursive: bool,
    /// The first line of its doc comment.
    pub summary: Option<&'static str>,
    pub deny_unknown_fields: bool,
    /// The member in which a struct with `serde(tag)` writes its name.
    pub tag: Option<&'static str>,
    pub body: Body,
    /// The type that serde reads in its place.
    pub from: Option<Field>,
    /// The type that serde writes in its place.
    pub into: Option<Field>,
    /// Set where deserialising may fail on a value that fits the schema.
    pub probe: Option<Probe>,
    pub markdown: bool,
    /// Whether the JSON follows the text as a second block.
    pub json: bool,
}

/// What a type or a variant holds.
#[derive(Clone, Copy)]
pub enum Body {
    Opaque,
    Fields(&'static Fields),
    Enum(Tagging, &'static [Variant]),
}

/// The fields of a struct or a variant.
pub struct Fields {
    pub style: Style,
    pub list: &'static [Field],
    pub template: Option<&'static [Piece]>,
}

/// How fields appear on the wire.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// As null.
    Unit,
    /// As the only field's value.
    Newtype,
    /// As an object.
    Struct,
}

/// serde's representation of an enum.
#[derive(Clone, Copy)]
pub enum Tagging {
    External,
    Internal {
        tag: &'static str,
    },
    Adjacent {
        tag: &'static str,
        content: &'static str,
    },
    Untagged,
}

/// The names of a field or a variant on the wire. A side that skips it has none.
pub struct Names {
    pub read: Option<&'static str>,
    pub written: Option<&'static str>,
    pub aliases: &'static [&'static str],
}

pub struct Variant {
    pub names: Names,
    pub untagged: bool,
    pub fields: Fields,
}

pub struct Field {
    /// What messages call it: `Type.field`.
    pub label: &'static str,
    pub names: Names,
    pub link: Link,
    pub flatten: bool,
    pub fallback: Fallback,
    pub omitted: Omitted,
    /// Whether a function of the user's reads it.
    pub custom_read: bool,
    /// Whether a function of the user's writes it.
    pub custom_write: bool,
    /// Whether the field's own type is written as `Option<Option<T>>`, whatever its schema says.
    pub double_option: bool,
    /// For a flattened `Option`, it reads the type inside. For a field with its own deserializer, it calls that.
    pub probe: Option<Probe>,
}

/// What serde does when a field is absent.
#[derive(Clone, Copy)]
pub enum Fallback {
    /// It fails, unless the field is an `Option`.
    None,
    /// It takes the type's `Default`.
    Default,
    /// It calls a function, or takes the field of the container's default.
    Custom,
    /// The same for an `Option`, with a function that tells whether that gives `None`.
    Option(fn() -> bool),
}

/// When serde leaves a field out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Omitted {
    Never,
    WhenNone,
    Sometimes,
}

/// A part of a `#[text]` template.
pub enum Piece {
    Text(&'static str),
    /// An index into [`Fields::list`].
    Field(usize),
}

impl Names {
    pub(crate) const fn on(&self, side: Side) -> Option<&'static str> {
        match side {
            Side::Input => self.read,
            Side::Output => self.written,
        }
    }
}

impl Field {
    /// A field without attributes.
    pub const fn plain(label: &'static str, name: &'static str, link: Link) -> Self {
        Self {
            label,
            names: Names {
                read: Some(name),
                written: Some(name),
                aliases: &[],
            },
            link,
            flatten: false,
            fallback: Fallback::None,
            omitted: Omitted::Never,
            custom_read: false,
            custom_write: false,
            double_option: false,
            probe: None,
        }
    }

    /// Whether serde fails without it.
    pub(crate) fn is_needed(&self) -> bool {
        matches!(self.fallback, Fallback::None) && (self.custom_read || !self.may_be_option())
    }

    pub(crate) fn may_be_option(&self) -> bool {
        matches!(
            self.link.behind_wrappers(Side::Input),
            Shape::Option(_) | Shape::Opaque
        )
    }
}

impl Named {
    /// A type without attributes.
    pub const fn plain(name: &'static str, body: Body) -> Self {
        Self {
            name,
            generic: false,
            recursive: false,
            summary: None,
            deny_unknown_fields: false,
            tag: None,
            body,
            from: None,
            into: None,
            probe: None,
            markdown: false,
            json: false,
        }
    }

    /// The type that `from`, `try_from` or `into` puts on the wire.
    pub(crate) const fn converted(&self, side: Side) -> Option<&Field> {
        match side {
            Side::Input => self.from.as_ref(),
            Side::Output => self.into.as_ref(),
        }
    }

    /// What is on the wire in this type's place: the type it converts to, or its only field.
    pub(crate) const fn stand_in(&self, side: Side) -> Option<&Field> {
        if let (None, Body::Fields(fields)) = (self.converted(side), self.body)
            && let (Style::Newtype, [only]) = (fields.style, fields.list)
        {
            return Some(only);
        }
        self.converted(side)
    }

    const fn conversions(&self) -> usize {
        self.from.is_some() as usize + self.into.is_some() as usize
    }

    /// The field at `index`, counting `from`, `into` and then the body's fields, variant by variant.
    pub(crate) const fn field(&self, mut index: usize) -> Option<&Field> {
        match (index, &self.from, &self.into) {
            (0, Some(from), _) => return Some(from),
            (0, None, Some(into)) | (1, Some(_), Some(into)) => return Some(into),
            _ => index -= self.conversions(),
        }
        match self.body {
            Body::Fields(fields) if index < fields.list.len() => Some(&fields.list[index]),
            Body::Enum(_, mut variants) => {
                while let [variant, rest @ ..] = variants {
                    if index < variant.fields.list.len() {
                        return Some(&variant.fields.list[index]);
                    }
                    index -= variant.fields.list.len();
                    variants = rest;
                }
                None
            }
            _ => None,
        }
    }
}

impl Variant {
    pub(crate) const fn tagging(&self, of_enum: Tagging) -> Tagging {
        if self.untagged {
            Tagging::Untagged
        } else {
            of_enum
        }
    }
}

impl Fields {
    /// The fields that `side` does not skip, with their names there.
    pub(crate) fn on(
        &self,
        side: Side,
    ) -> impl Iterator<Item = (&'static str, &'static Field)> + use<> {
        self.list
            .iter()
            .filter_map(move |field| Some((field.names.on(side)?, field)))
    }
}
