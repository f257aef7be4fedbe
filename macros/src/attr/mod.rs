//! Parses attributes: ours strictly, and of schemars' only what the checks need.

mod method;
mod portable;
mod schemars;
mod text;
mod tool;

pub(crate) use method::{MethodAttrs, RouterAttrs};
pub(crate) use portable::PortableAttrs;
pub(crate) use schemars::SchemarsAttrs;
pub(crate) use text::TextAttrs;
pub(crate) use tool::ToolAttrs;

use crate::errors::Errors;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, LitStr, Meta, Token};
use tooldef_core::text::choices;

/// What an attribute is on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AttachedTo {
    Type,
    Variant,
    Field,
}

fn named<'a>(attrs: &'a [Attribute], name: &'a str) -> impl Iterator<Item = &'a Attribute> {
    attrs.iter().filter(move |attr| attr.path().is_ident(name))
}

/// Refuses every `#[name]`, which belongs `elsewhere`.
pub(crate) fn forbid(attrs: &[Attribute], name: &str, elsewhere: &str, errors: &Errors) {
    for attr in named(attrs, name) {
        errors.refuse(
            attr,
            format_args!("`#[{name}]` has no meaning here"),
            format_args!("put it on {elsewhere}"),
        );
    }
}

type Items = Punctuated<Meta, Token![,]>;

/// The items of every `#[name(...)]`.
fn items(attrs: &[Attribute], name: &str, errors: &Errors) -> Vec<Meta> {
    let lists = named(attrs, name).flat_map(|attr| nested(&attr.meta, errors));
    lists.flatten().collect()
}

/// The items in `key(...)`, or `None` after an error.
fn nested(item: &Meta, errors: &Errors) -> Option<Items> {
    let list = errors.ok(item.require_list())?;
    errors.ok(list.parse_args_with(Items::parse_terminated))
}

fn key(item: &Meta) -> String {
    item.path().to_token_stream().to_string()
}

/// The string literal that `tokens` are, if they are one.
fn literal(tokens: &impl ToTokens) -> Option<LitStr> {
    syn::parse2(tokens.to_token_stream()).ok()
}

/// Tells known keys from unknown and repeated ones.
struct Keys<'a> {
    attribute: &'a str,
    known: &'a [&'static str],
    repeatable: &'a [&'static str],
    seen: Vec<&'static str>,
}

impl<'a> Keys<'a> {
    fn new(attribute: &'a str, known: &'a [&'static str], repeatable: &'a [&'static str]) -> Self {
        Self {
            attribute,
            known,
            repeatable,
            seen: Vec::new(),
        }
    }

    fn accept(&mut self, item: &Meta, errors: &Errors) -> Option<&'static str> {
        let (path, word, attribute) = (item.path(), key(item), self.attribute);
        let Some(&key) = self.known.iter().find(|key| **key == word) else {
            errors.refuse(
                path,
                format_args!("unknown `{attribute}` attribute `{word}`"),
                choices(&word, self.known),
            );
            return None;
        };
        if self.seen.contains(&key) && !self.repeatable.contains(&key) {
            errors.refuse(
                path,
                format_args!("the `{attribute}` attribute `{key}` is repeated"),
                "keep one of them",
            );
            return None;
        }
        self.seen.push(key);
        Some(key)
    }
}

/// Whether `item` is a bare word, as a flag must be.
fn flag(item: &Meta, errors: &Errors) -> bool {
    let is_bare = matches!(item, Meta::Path(_));
    if !is_bare {
        let word = key(item);
        errors.refuse(
            item,
            format_args!("`{word}` takes no value"),
            format_args!("write `{word}` alone"),
        );
    }
    is_bare
}

/// Parses `"key" = json, ...`, where each value is in the syntax of `serde_json::json!`.
fn json_members(input: ParseStream<'_>) -> syn::Result<Vec<(LitStr, TokenStream)>> {
    let mut members = Vec::new();
    while !input.is_empty() {
        let key: LitStr = input.parse()?;
        input.parse::<Token![=]>()?;
        let mut value = TokenStream::new();
        while value.is_empty() || !(input.is_empty() || input.peek(Token![,])) {
            value.extend([input.parse::<TokenTree>()?]);
        }
        input.parse::<Option<Token![,]>>()?;
        members.push((key, value));
    }
    Ok(members)
}
