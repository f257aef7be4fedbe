//! A type as serde, schemars and tooldef's own attributes describe it together.

use crate::attr::{self, AttachedTo, PortableAttrs, SchemarsAttrs, TextAttrs};
use crate::errors::Errors;
use crate::types;
use quote::{ToTokens, format_ident};
use serde_derive_internals::{Ctxt, Derive, ast, attr as serde};
use syn::ext::IdentExt;
use syn::{DeriveInput, ExprPath, Member, Type, TypePath, parse_quote};

pub(crate) use ast::Style;

pub(crate) struct Model<'a> {
    pub(crate) input: &'a DeriveInput,
    /// Whether a type or a constant among its parameters varies from use to use.
    pub(crate) generic: bool,
    pub(crate) serde: serde::Container,
    pub(crate) schemars: SchemarsAttrs,
    pub(crate) portable: PortableAttrs,
    pub(crate) text: TextAttrs,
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
    pub(crate) schemars: SchemarsAttrs,
    pub(crate) text: TextAttrs,
    pub(crate) fields: Fields<'a>,
}

pub(crate) struct Fields<'a> {
    pub(crate) original: &'a syn::Fields,
    pub(crate) style: Style,
    /// Those that at least one direction does not skip.
    pub(crate) list: Vec<Field<'a>>,
    /// The `template` module fills this in.
    pub(crate) template: Option<Vec<Piece>>,
}

/// A part of a `#[text]` template.
pub(crate) enum Piece {
    Text(String),
    /// An index into [`Fields::list`].
    Field(usize),
}

pub(crate) struct Field<'a> {
    pub(crate) original: &'a syn::Field,
    pub(crate) member: Member,
    /// The name in Rust, or the index.
    pub(crate) name: String,
    /// What messages call it.
    pub(crate) label: String,
    pub(crate) serde: serde::Field,
    pub(crate) schemars: SchemarsAttrs,
    /// Whether it has `#[portable(unchecked)]` itself.
    pub(crate) unchecked: bool,
    /// The type whose schema describes the field. `None` if the schema is hand-written, skipped or unchecked.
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

        let schemars = SchemarsAttrs::parse(&input.attrs);
        let mut text = TextAttrs::parse(&input.attrs, AttachedTo::Type, errors);
        let (from, into) = if schemars.replaces_schema() {
            (schemars.with.clone(), schemars.with.clone())
        } else {
            let from = serde.type_from().or(serde.type_try_from());
            (from.cloned(), serde.type_into().cloned())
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
        let portable = PortableAttrs::parse(&input.attrs, AttachedTo::Type, errors);
        let generics = &input.generics;
        Some(Self {
            input,
            generic: generics.lifetimes().count() < generics.params.len(),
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
    pub(crate) fn field_lists(&self) -> impl Iterator<Item = &Fields<'a>> {
        let own = match &self.body {
            Body::Struct(fields) => Some(fields),
            _ => None,
        };
        own.into_iter()
            .chain(self.variants().iter().map(|variant| &variant.fields))
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.field_lists().flat_map(|fields| &fields.list)
    }

    /// Whether it has `from` without `into`, or the reverse. Its own fields then matter only in the other direction.
    pub(crate) fn converts_one_way(&self) -> bool {
        self.from.is_some() != self.into.is_some()
    }

    /// Whether the types of its fields need not be `Portable`. The shapes of those that are, are still used.
    pub(crate) fn admits_any_field(&self) -> bool {
        self.portable.unchecked || self.converts_one_way()
    }

    /// The paths in `ty` that start with one of this type's parameters.
    pub(crate) fn parameters_in<'t>(&self, ty: &'t Type) -> Vec<&'t TypePath> {
        let parameters = || self.input.generics.type_params();
        types::paths_from(ty, &|name| parameters().any(|one| one.ident == *name))
    }

    /// Whether `ty` spells this type's own name.
    pub(crate) fn is_named_in(&self, ty: &Type) -> bool {
        let paths = types::paths_from(ty, &|name| *name == self.input.ident);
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
        PortableAttrs::parse(&original.attrs, AttachedTo::Variant, errors);
        let schemars = SchemarsAttrs::parse(&original.attrs);
        let mut text = TextAttrs::parse(&original.attrs, AttachedTo::Variant, errors);
        let label = format!("{owner}::{}", ident.unraw());
        let mut fields = Fields::parse(&label, &original.fields, style, fields, errors);
        if schemars.skip || (serde.skip_serializing() && serde.skip_deserializing()) {
            return None;
        }
        if schemars.replaces_schema() {
            if let Some(template) = text.template.take() {
                let what = "a template shows serialised fields, and this variant is written as another type";
                errors.refuse(template, what, "remove the template");
            }
            fields.list.clear();
            fields.style = Style::Newtype;
        }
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
        if self.list.iter().any(|field| field.serde.transparent()) {
            self.list.retain(|field| field.serde.transparent());
        }
        self.list.truncate(1);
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
        let unchecked = PortableAttrs::parse(&original.attrs, AttachedTo::Field, errors).unchecked;
        let schemars = SchemarsAttrs::parse(&original.attrs);
        let is_opaque = unchecked || schemars.schema_with || schemars.skip;
        let stand_in = schemars.with.clone().or_else(|| remote_definition(&serde));
        let wire = (!is_opaque).then(|| stand_in.unwrap_or_else(|| ty.clone()));
        let name = member_name(&member);
        Self {
            original,
            member,
            label: format!("{owner}.{name}"),
            name,
            serde,
            schemars,
            unchecked,
            wire,
        }
    }

    /// The user's `serialize_with` or `deserialize_with` function, if no attribute says what its JSON is.
    pub(crate) fn function_without_schema(&self) -> Option<&ExprPath> {
        let has_schema = self.schemars.replaces_schema()
            || self.schemars.skip
            || self.unchecked
            || remote_definition(&self.serde).is_some();
        let serde = &self.serde;
        let writer = serde.serialize_with().filter(|_| !serde.skip_serializing());
        let reader = serde
            .deserialize_with()
            .filter(|_| !serde.skip_deserializing());
        writer.or(reader).filter(|_| !has_schema)
    }
}

pub(crate) fn member_name(member: &Member) -> String {
    match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

/// The type in `serde(with = "Definition")`, whose schema schemars uses. A type is told from a module by its capital letter.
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
