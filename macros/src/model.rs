//! A type as serde, schemars and tooldef's own attributes describe it together.

use crate::attr::{self, Place, Portable, Schemars, Text};
use crate::errors::Errors;
use crate::template::Piece;
use quote::{ToTokens, format_ident};
use serde_derive_internals::{Ctxt, Derive, ast, attr as serde};
use syn::ext::IdentExt;
use syn::{DeriveInput, ExprPath, Member, Type, parse_quote};

pub(crate) use ast::Style;

pub(crate) struct Model<'a> {
    pub(crate) input: &'a DeriveInput,
    pub(crate) serde: serde::Container,
    pub(crate) schemars: Schemars,
    pub(crate) portable: Portable,
    pub(crate) text: Text,
    /// The type that is read in its place.
    pub(crate) from: Option<Type>,
    /// The type that is written in its place.
    pub(crate) into: Option<Type>,
    pub(crate) body: Body<'a>,
}

pub(crate) enum Body<'a> {
    /// The fields are never on the wire, or a function of the user's makes the schema.
    Hidden,
    Struct(Fields<'a>),
    Enum(Vec<Variant<'a>>),
}

pub(crate) struct Variant<'a> {
    pub(crate) original: &'a syn::Variant,
    pub(crate) serde: serde::Variant,
    pub(crate) schemars: Schemars,
    pub(crate) text: Text,
    pub(crate) fields: Fields<'a>,
}

pub(crate) struct Fields<'a> {
    pub(crate) original: &'a syn::Fields,
    pub(crate) style: Style,
    /// Those that at least one direction does not skip.
    pub(crate) list: Vec<Field<'a>>,
    pub(crate) template: Option<Vec<Piece>>,
}

pub(crate) struct Field<'a> {
    pub(crate) original: &'a syn::Field,
    pub(crate) member: Member,
    /// The name in Rust, or the index.
    pub(crate) name: String,
    /// What messages call it.
    pub(crate) label: String,
    pub(crate) serde: serde::Field,
    pub(crate) schemars: Schemars,
    /// The type whose schema stands for the field, where the compiler can check one.
    pub(crate) wire: Option<Type>,
}

impl<'a> Model<'a> {
    pub(crate) fn parse(input: &'a DeriveInput, errors: &Errors) -> Option<Self> {
        if let syn::Data::Union(data) = &input.data {
            errors.refuse(
                data.union_token,
                "serde cannot read or write a union",
                "use a struct or an enum",
            );
            return None;
        }
        let context = Ctxt::new();
        let container = ast::Container::from_ast(
            &context,
            input,
            Derive::Deserialize,
            &format_ident!("__private"),
        );
        // serde's own derive reports the mistakes in its attributes.
        let _ = context.check();
        let ast::Container {
            attrs: serde, data, ..
        } = container?;

        let schemars = Schemars::parse(&input.attrs);
        let mut text = Text::parse(&input.attrs, Place::Type, errors);
        let (from, into) = match schemars.is_replaced() {
            true => (schemars.with.clone(), schemars.with.clone()),
            false => (
                serde.type_from().or(serde.type_try_from()).cloned(),
                serde.type_into().cloned(),
            ),
        };
        let writes_other = into.is_some() || schemars.schema_with;
        if let Some(template) = text.template.take_if(|_| writes_other) {
            errors.refuse(
                template,
                "a template shows serialised fields, and this type is written as another",
                "put the template on the type that is written",
            );
        }

        let name = input.ident.unraw().to_string();
        let body = match (data, &input.data) {
            _ if schemars.schema_with || (from.is_some() && into.is_some()) => Body::Hidden,
            (ast::Data::Struct(style, fields), syn::Data::Struct(data)) => {
                let mut fields = Fields::parse(&name, &data.fields, style, fields, errors);
                if serde.transparent() {
                    fields.keep_transparent();
                }
                fields.template = crate::template::parse(&text, &fields, errors);
                Body::Struct(fields)
            }
            (ast::Data::Enum(variants), _) => {
                if let Some(template) = &text.template {
                    errors.refuse(
                        template,
                        "an enum has a template per variant",
                        "put `#[text(\"...\")]` on each variant",
                    );
                }
                let variants: Vec<_> = variants
                    .into_iter()
                    .filter_map(|variant| Variant::parse(&name, variant, errors))
                    .collect();
                let mut templates = variants.iter().flat_map(|variant| &variant.text.template);
                if let Some(template) = templates.next().filter(|_| text.markdown) {
                    errors.refuse(
                        template,
                        "the text is either a template or `markdown`",
                        "remove the templates, or the enum's `#[text(markdown)]`",
                    );
                }
                Body::Enum(variants)
            }
            _ => return None,
        };
        let portable = Portable::parse(&input.attrs, Place::Type, errors);
        Some(Self {
            input,
            serde,
            schemars,
            portable,
            text,
            from,
            into,
            body,
        })
    }

    pub(crate) fn variants(&self) -> &[Variant<'a>] {
        match &self.body {
            Body::Enum(variants) => variants,
            _ => &[],
        }
    }

    /// The fields of the struct, or of each variant.
    pub(crate) fn groups(&self) -> impl Iterator<Item = &Fields<'a>> {
        let own = match &self.body {
            Body::Struct(fields) => Some(fields),
            _ => None,
        };
        own.into_iter()
            .chain(self.variants().iter().map(|variant| &variant.fields))
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.groups().flat_map(|fields| &fields.list)
    }

    /// Whether it converts in one direction only, so that its fields matter only if it is used in the other.
    pub(crate) fn converts_one_way(&self) -> bool {
        self.from.is_some() != self.into.is_some()
    }

    /// Whether `ty` spells this type's own name.
    pub(crate) fn is_named_in(&self, ty: &Type) -> bool {
        let paths = crate::types::paths_from(ty, &|name| *name == self.input.ident);
        paths
            .iter()
            .any(|path| path.qself.is_none() && path.path.segments.len() == 1)
    }
}

impl<'a> Variant<'a> {
    /// `None` for one that is never on the wire.
    fn parse(owner: &str, variant: ast::Variant<'a>, errors: &Errors) -> Option<Self> {
        let ast::Variant {
            original,
            attrs: serde,
            style,
            fields,
            ident,
        } = variant;
        attr::forbid(&original.attrs, "tool", "the struct", errors);
        Portable::parse(&original.attrs, Place::Variant, errors);
        let schemars = Schemars::parse(&original.attrs);
        let mut text = Text::parse(&original.attrs, Place::Variant, errors);
        let mut fields = Fields::parse(
            &format!("{owner}::{}", ident.unraw()),
            &original.fields,
            style,
            fields,
            errors,
        );
        if schemars.skip || (serde.skip_serializing() && serde.skip_deserializing()) {
            return None;
        }
        if schemars.is_replaced() {
            if let Some(template) = text.template.take() {
                errors.refuse(template, "a template shows serialised fields, and this variant is written as another type", "remove the template");
            }
            fields.list.clear();
            fields.style = Style::Newtype;
        }
        fields.template = crate::template::parse(&text, &fields, errors);
        Some(Self {
            original,
            serde,
            schemars,
            text,
            fields,
        })
    }
}

impl<'a> Fields<'a> {
    fn parse(
        owner: &str,
        original: &'a syn::Fields,
        style: Style,
        fields: Vec<ast::Field<'a>>,
        errors: &Errors,
    ) -> Self {
        let mut list: Vec<_> = fields
            .into_iter()
            .map(|field| Field::parse(owner, field, errors))
            .collect();
        list.retain(|field| !(field.serde.skip_serializing() && field.serde.skip_deserializing()));
        Self {
            original,
            style,
            list,
            template: None,
        }
    }

    /// Whether it is written as an array of members that each have a schema of their own.
    pub(crate) fn is_tuple(&self) -> bool {
        matches!(self.style, Style::Tuple) && !self.original.is_empty()
    }

    /// Keeps the one field that `serde(transparent)` puts on the wire.
    fn keep_transparent(&mut self) {
        let index = self
            .list
            .iter()
            .position(|field| field.serde.transparent())
            .unwrap_or(0);
        self.list = std::mem::take(&mut self.list)
            .into_iter()
            .nth(index)
            .into_iter()
            .collect();
        self.style = Style::Newtype;
    }
}

impl<'a> Field<'a> {
    fn parse(owner: &str, field: ast::Field<'a>, errors: &Errors) -> Self {
        let ast::Field {
            original,
            attrs: serde,
            member,
            ty,
        } = field;
        attr::forbid(
            &original.attrs,
            "tool",
            "the struct; a field's doc comment describes its argument",
            errors,
        );
        attr::forbid(
            &original.attrs,
            "text",
            "the struct, or on a variant",
            errors,
        );
        let unchecked = Portable::parse(&original.attrs, Place::Field, errors).unchecked;
        let schemars = Schemars::parse(&original.attrs);
        let wire = match unchecked || schemars.schema_with || schemars.skip {
            true => None,
            false => Some(
                schemars
                    .with
                    .clone()
                    .or_else(|| remote_definition(&serde))
                    .unwrap_or_else(|| ty.clone()),
            ),
        };
        let name = member_name(&member);
        Self {
            original,
            member,
            label: format!("{owner}.{name}"),
            name,
            serde,
            schemars,
            wire,
        }
    }

    /// The user's function that reads or writes it, if no schema says what that puts on the wire.
    pub(crate) fn unexplained_function(&self) -> Option<&ExprPath> {
        let explained = self.schemars.is_replaced()
            || self.schemars.skip
            || remote_definition(&self.serde).is_some();
        let writer = self
            .serde
            .serialize_with()
            .filter(|_| !self.serde.skip_serializing());
        let reader = self
            .serde
            .deserialize_with()
            .filter(|_| !self.serde.skip_deserializing());
        writer.or(reader).filter(|_| !explained)
    }
}

pub(crate) fn member_name(member: &Member) -> String {
    match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

/// The type in `serde(with = "Definition")`, whose schema schemars uses. Only its capital tells it from a module.
fn remote_definition(serde: &serde::Field) -> Option<Type> {
    let owner = |function: &ExprPath, name: &str| {
        let mut segments: Vec<_> = function.path.segments.iter().collect();
        segments.pop().filter(|last| last.ident == name)?;
        let is_type = segments
            .last()?
            .ident
            .to_string()
            .starts_with(char::is_uppercase);
        let colon = function.path.leading_colon;
        is_type.then(|| -> Type { parse_quote!(#colon #(#segments)::*) })
    };
    let (writer, reader) = (
        owner(serde.serialize_with()?, "serialize")?,
        owner(serde.deserialize_with()?, "deserialize")?,
    );
    (writer.to_token_stream().to_string() == reader.to_token_stream().to_string()).then_some(writer)
}
