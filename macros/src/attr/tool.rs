//! `#[tool(...)]`.

use super::{Keys, items, json_members, key, literal, nested};
use crate::errors::Errors;
use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::ToTokens;
use std::hash::{DefaultHasher, Hash, Hasher};
use syn::ext::IdentExt;
use syn::{DeriveInput, Expr, LitBool, LitStr, Meta, parse_quote};
use tooldef_core::text::choices;
use tooldef_core::{advice, names};

const KEYS: [&str; 10] = [
    "name",
    "title",
    "description",
    "read_only",
    "destructive",
    "idempotent",
    "open_world",
    "task",
    "icon",
    "meta",
];

pub(crate) struct ToolAttrs {
    pub(crate) name: Expr,
    /// `title` and `description`, where they are given.
    pub(crate) texts: Vec<(&'static str, Expr)>,
    /// The key of each hint that is given, or `task`, and its value.
    pub(crate) flags: Vec<(&'static str, bool)>,
    pub(crate) icons: Vec<Icon>,
    pub(crate) meta: Vec<(LitStr, TokenStream)>,
}

#[derive(Default)]
pub(crate) struct Icon {
    pub(crate) src: Option<Expr>,
    pub(crate) mime_type: Option<Expr>,
    pub(crate) sizes: Option<Expr>,
    pub(crate) dark: Option<bool>,
}

impl ToolAttrs {
    pub(crate) fn parse(input: &DeriveInput, errors: &Errors) -> Self {
        let default_name = input.ident.unraw().to_string().to_snake_case();
        let mut name = None;
        let mut tool = Self {
            name: parse_quote!(#default_name),
            texts: Vec::new(),
            flags: Vec::new(),
            icons: Vec::new(),
            meta: Vec::new(),
        };
        let mut keys = Keys::new("tool", &KEYS, &["icon", "meta"]);
        for item in items(&input.attrs, "tool", errors) {
            match keys.accept(&item, errors) {
                Some("name") => name = string_value(&item, errors),
                Some(key @ ("title" | "description")) => tool
                    .texts
                    .extend(string_value(&item, errors).map(|text| (key, text))),
                Some("icon") => tool.icons.extend(icon(&item, errors)),
                Some("meta") => tool.add_meta(&item, errors),
                Some(flag) => tool.add_flag(flag, &item, errors),
                None => {}
            }
        }

        let (spelt, at) = match &name {
            Some(name) => (
                literal(name).map(|name| name.value()),
                name.to_token_stream(),
            ),
            None => (Some(default_name), input.ident.to_token_stream()),
        };
        match spelt.filter(|spelt| !names::is_tool_name(spelt)) {
            Some(spelt) => {
                errors.refuse(
                    at,
                    format_args!("clients refuse the tool name `{spelt}`"),
                    advice::TOOL_NAME,
                );
                // A valid and distinct name keeps `tools![]` from reporting this mistake again.
                let mut hasher = DefaultHasher::new();
                spelt.hash(&mut hasher);
                let stand_in = format!("refused_{:x}", hasher.finish());
                tool.name = parse_quote!(#stand_in);
            }
            None => tool.name = name.unwrap_or(tool.name),
        }
        tool
    }

    fn add_flag(&mut self, key: &'static str, item: &Meta, errors: &Errors) {
        let given = match item {
            Meta::Path(_) => Some(true),
            Meta::NameValue(pair) => syn::parse2::<LitBool>(pair.value.to_token_stream())
                .ok()
                .map(|given| given.value),
            Meta::List(_) => None,
        };
        let Some(given) = given else {
            return errors.refuse(
                item,
                format_args!("`{key}` is true or false"),
                format_args!("write `{key}` or `{key} = false`"),
            );
        };
        self.flags.push((key, given));
        let is_set = |hint| self.flags.contains(&(hint, true));
        if matches!(key, "read_only" | "destructive")
            && is_set("read_only")
            && is_set("destructive")
        {
            refuse_read_only_and_destructive(item, errors);
        }
    }

    fn add_meta(&mut self, item: &Meta, errors: &Errors) {
        let members = item
            .require_list()
            .and_then(|list| list.parse_args_with(json_members));
        for (key, value) in errors.ok(members).unwrap_or_default() {
            if self
                .meta
                .iter()
                .any(|(earlier, _)| earlier.value() == key.value())
            {
                errors.refuse(
                    &key,
                    format_args!("the `meta` key `{}` is repeated", key.value()),
                    "keep one of them",
                );
            }
            self.meta.push((key, value));
        }
    }
}

pub(super) fn refuse_read_only_and_destructive(at: &Meta, errors: &Errors) {
    errors.refuse(
        at,
        "a tool cannot be both `read_only` and `destructive`",
        "clients may run a read-only tool without asking; keep the true one",
    );
}

/// The value of `key = ...`: a string literal, or an expression such as a constant.
pub(super) fn string_value(item: &Meta, errors: &Errors) -> Option<Expr> {
    if let Meta::NameValue(pair) = item
        && (!matches!(pair.value, Expr::Lit(_)) || literal(&pair.value).is_some())
    {
        return Some(pair.value.clone());
    }
    let key = key(item);
    errors.refuse(
        item,
        format_args!("`{key}` takes a string"),
        format_args!("write `{key} = \"...\"`"),
    );
    None
}

fn icon(item: &Meta, errors: &Errors) -> Option<Icon> {
    let mut icon = Icon::default();
    if !matches!(item, Meta::List(_)) {
        icon.src = Some(string_value(item, errors)?);
        return Some(icon);
    }
    let mut keys = Keys::new("icon", &["src", "mime_type", "sizes", "theme"], &[]);
    for part in nested(item, errors)? {
        let (key, value) = (keys.accept(&part, errors)?, string_value(&part, errors)?);
        match (key, literal(&value).map(|text| text.value()).as_deref()) {
            ("src", _) => icon.src = Some(value),
            ("mime_type", _) => icon.mime_type = Some(value),
            ("sizes", Some(_)) => icon.sizes = Some(parse_quote!([#value])),
            ("sizes", None) => icon.sizes = Some(value),
            (_, Some(theme @ ("light" | "dark"))) => icon.dark = Some(theme == "dark"),
            (_, other) => {
                let advice = choices(other.unwrap_or_default(), &["light", "dark"]);
                errors.refuse(&part, "unknown icon theme", advice);
            }
        }
    }
    if icon.src.is_none() {
        errors.refuse(
            item,
            "an icon needs a `src`",
            "add `src = \"...\"`, an `https:` or `data:` URL",
        );
        return None;
    }
    Some(icon)
}
