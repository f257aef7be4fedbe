//! rmcp's `#[tool(...)]` on a method, and `#[tool_router(...)]`, with the values that rmcp's parser takes.

use super::tool::{refuse_read_only_and_destructive, string_value};
use super::{Items, Keys, literal, named, nested};
use crate::errors::Errors;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, Parser};
use syn::{Attribute, Expr, Ident, ImplItemFn, LitBool, LitStr, Meta, Visibility, parse_quote};

const KEYS: [&str; 10] = [
    "name",
    "title",
    "description",
    "input_schema",
    "output_schema",
    "annotations",
    "icons",
    "meta",
    "local",
    "task",
];
const ANNOTATIONS: [&str; 5] = [
    "title",
    "read_only_hint",
    "destructive_hint",
    "idempotent_hint",
    "open_world_hint",
];

pub(crate) struct RouterAttrs {
    pub(crate) router: Ident,
    /// The name of the function that gives the `Tools`, if it is not the default.
    pub(crate) tools: Option<Ident>,
    pub(crate) vis: Visibility,
    pub(crate) server_handler: bool,
    pub(crate) allow_empty: bool,
}

impl RouterAttrs {
    pub(crate) fn parse(tokens: TokenStream, errors: &Errors) -> Self {
        let mut parsed = Self {
            router: format_ident!("tool_router"),
            tools: None,
            vis: Visibility::Inherited,
            server_handler: false,
            allow_empty: false,
        };
        let known = ["router", "tools", "vis", "server_handler", "allow_empty"];
        let mut keys = Keys::new("tool_router", &known, &[]);
        for item in errors
            .ok(Items::parse_terminated.parse2(tokens))
            .unwrap_or_default()
        {
            match keys.accept(&item, errors) {
                Some("router") => parsed.router = code(&item, errors).unwrap_or(parsed.router),
                Some("tools") => parsed.tools = code(&item, errors),
                Some("vis") => parsed.vis = code(&item, errors).unwrap_or(parsed.vis),
                Some("server_handler") => parsed.server_handler = boolean(&item, errors),
                Some(_) => parsed.allow_empty = boolean(&item, errors),
                None => {}
            }
        }
        parsed
    }
}

pub(crate) struct MethodAttrs {
    pub(crate) name: LitStr,
    /// The fields of rmcp's `Tool` that are given, but for its schemas and annotations.
    pub(crate) fields: Vec<(&'static str, Expr)>,
    /// The fields of rmcp's `ToolAnnotations`, if there is an `annotations(...)`.
    pub(crate) annotations: Option<Vec<(&'static str, Expr)>>,
    pub(crate) input_schema: Option<Expr>,
    pub(crate) output_schema: Option<Expr>,
    pub(crate) task: bool,
}

impl MethodAttrs {
    pub(crate) fn parse(attr: &Attribute, method: &ImplItemFn, errors: &Errors) -> Self {
        let ident = &method.sig.ident;
        let mut parsed = Self {
            name: LitStr::new(&ident.unraw().to_string(), ident.span()),
            fields: Vec::new(),
            annotations: None,
            input_schema: None,
            output_schema: None,
            task: false,
        };
        let mut description = documentation(&method.attrs);
        let mut keys = Keys::new("tool", &KEYS, &[]);
        let items = match attr.meta {
            Meta::Path(_) => None,
            _ => nested(&attr.meta, errors),
        };
        for item in items.unwrap_or_default() {
            match keys.accept(&item, errors) {
                Some("name") => {
                    let name = errors.ok(value(&item).and_then(syn::parse2));
                    parsed.name = name.unwrap_or(parsed.name);
                }
                Some("title") => parsed.fields.extend(string_value(&item, errors).map(|title| ("title", title))),
                Some("description") => description = string_value(&item, errors),
                Some("input_schema") => parsed.input_schema = code(&item, errors),
                Some("output_schema") => parsed.output_schema = code(&item, errors),
                Some("annotations") => parsed.annotations = Some(annotations(&item, errors)),
                Some("task") => parsed.task = boolean(&item, errors),
                Some("local") if boolean(&item, errors) => errors.refuse(
                    &item,
                    "a tool's future must be `Send`, as tooldef runs calls on any thread",
                    "remove `local`, and keep what is not `Send` on a thread of its own, behind a channel",
                ),
                Some("local") | None => {}
                Some(key) => parsed.fields.extend(code(&item, errors).map(|given| (key, given))),
            }
        }
        parsed
            .fields
            .extend(description.map(|text| ("description", text)));
        parsed
    }
}

fn annotations(item: &Meta, errors: &Errors) -> Vec<(&'static str, Expr)> {
    let mut keys = Keys::new("annotations", &ANNOTATIONS, &[]);
    let (mut fields, mut set) = (Vec::new(), Vec::new());
    for part in nested(item, errors).unwrap_or_default() {
        match keys.accept(&part, errors) {
            Some("title") => {
                fields.extend(string_value(&part, errors).map(|title| ("title", title)))
            }
            Some(hint) => {
                let is_set = boolean(&part, errors);
                set.extend(is_set.then_some(hint));
                fields.push((hint, parse_quote!(#is_set)));
            }
            None => {}
        }
    }
    if set.contains(&"read_only_hint") && set.contains(&"destructive_hint") {
        refuse_read_only_and_destructive(item, errors);
    }
    fields
}

/// The doc comment as rmcp reads it: each line trimmed, and the empty ones left out.
fn documentation(attrs: &[Attribute]) -> Option<Expr> {
    let mut pieces = Vec::new();
    for attr in named(attrs, "doc") {
        let Meta::NameValue(pair) = &attr.meta else {
            continue;
        };
        let line = match literal(&pair.value).map(|line| line.value()) {
            Some(line) if line.trim().is_empty() => continue,
            Some(line) => line.trim().to_token_stream(),
            None => pair.value.to_token_stream(),
        };
        pieces.extend(["\n".to_token_stream(), line]);
    }
    Some(Expr::Verbatim(match pieces.get(1..)? {
        [only] => only.clone(),
        pieces => quote!(::core::concat!(#(#pieces),*)),
    }))
}

fn value(item: &Meta) -> syn::Result<TokenStream> {
    Ok(item.require_name_value()?.value.to_token_stream())
}

/// The value of `key = code`, or of `key = "code"`.
fn code<T: Parse>(item: &Meta, errors: &Errors) -> Option<T> {
    let tokens = errors.ok(value(item))?;
    errors.ok(match literal(&tokens) {
        Some(quoted) => quoted.parse(),
        None => syn::parse2(tokens),
    })
}

/// The value of `key = true`. A bare `key` is true.
fn boolean(item: &Meta, errors: &Errors) -> bool {
    matches!(item, Meta::Path(_)) || code::<LitBool>(item, errors).is_some_and(|given| given.value)
}
