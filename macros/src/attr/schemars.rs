//! The parts of `#[schemars]`, `#[validate]` and `#[garde]` that shape a schema. schemars reports their syntax errors.

use super::{json_members, key, literal, named};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::{Attribute, Expr, LitStr, Meta, MetaList, Token, Type};

#[derive(Default)]
pub(crate) struct SchemarsAttrs {
    /// `with = "Type"`.
    pub(crate) with: Option<Type>,
    pub(crate) schema_with: bool,
    pub(crate) skip: bool,
    pub(crate) inline: bool,
    /// Each `rename`, `rename_all` or `rename_all_fields` that serde's attributes do not repeat.
    pub(crate) renames: Vec<Meta>,
    /// The first line of the doc comment, as schemars trims it.
    pub(crate) summary: Option<String>,
    pub(crate) extensions: Vec<(LitStr, TokenStream)>,
    /// The patterns that are spelt out.
    pub(crate) patterns: Vec<LitStr>,
    pub(crate) ranges: Vec<Bounds>,
}

/// A `range(...)` or a `length(...)`.
pub(crate) struct Bounds {
    pub(crate) item: MetaList,
    pub(crate) min: Option<Expr>,
    pub(crate) max: Option<Expr>,
    /// How many `inner(...)` are around it.
    pub(crate) depth: usize,
}

impl SchemarsAttrs {
    pub(crate) fn parse(attrs: &[Attribute]) -> Self {
        let mut parsed = Self {
            summary: named(attrs, "doc").find_map(first_line),
            ..Self::default()
        };
        for name in ["schemars", "validate", "garde"] {
            for item in items(attrs, name) {
                if name == "schemars" {
                    parsed.read_own(&item, attrs);
                }
                parsed.read_validation(&item, 0);
            }
        }
        parsed
    }

    /// Whether the schema is given in place of the type's own.
    pub(crate) fn replaces_schema(&self) -> bool {
        self.with.is_some() || self.schema_with
    }

    fn read_own(&mut self, item: &Meta, attrs: &[Attribute]) {
        match (key(item).as_str(), item) {
            ("with", Meta::NameValue(pair)) => {
                self.with = literal(&pair.value).and_then(|ty| ty.parse().ok())
            }
            ("schema_with", _) => self.schema_with = true,
            ("skip", _) => self.skip = true,
            ("inline", _) => self.inline = true,
            ("rename" | "rename_all" | "rename_all_fields", _) => {
                let spelling = |item: &Meta| item.to_token_stream().to_string();
                if !items(attrs, "serde").any(|other| spelling(&other) == spelling(item)) {
                    self.renames.push(item.clone());
                }
            }
            ("extend", Meta::List(list)) => {
                for (keyword, value) in list.parse_args_with(json_members).unwrap_or_default() {
                    if keyword.value() == "pattern" {
                        self.patterns.extend(literal(&value));
                    }
                    self.extensions.push((keyword, value));
                }
            }
            _ => {}
        }
    }

    fn read_validation(&mut self, item: &Meta, depth: usize) {
        let Meta::List(list) = item else {
            return;
        };
        let parts = nested(list);
        let part = |wanted: &str| {
            let part = parts.iter().find(|part| key(part) == wanted)?;
            Some(part.require_name_value().ok()?.value.clone())
        };
        match key(item).as_str() {
            "pattern" => self.patterns.extend(literal(&list.tokens)),
            "regex" => self
                .patterns
                .extend(part("pattern").and_then(|pattern| literal(&pattern))),
            "range" | "length" => {
                let bound = |name| part(name).or_else(|| part("equal"));
                self.ranges.push(Bounds {
                    item: list.clone(),
                    min: bound("min"),
                    max: bound("max"),
                    depth,
                });
            }
            "inner" => {
                for part in &parts {
                    self.read_validation(part, depth + 1);
                }
            }
            _ => {}
        }
    }
}

fn first_line(doc: &Attribute) -> Option<String> {
    let text = literal(&doc.meta.require_name_value().ok()?.value)?.value();
    let line = text.trim().trim_start_matches('#').lines().next()?;
    Some(line.trim().to_owned())
}

fn items<'a>(attrs: &'a [Attribute], name: &'a str) -> impl Iterator<Item = Meta> + 'a {
    named(attrs, name)
        .filter_map(|attr| attr.meta.require_list().ok())
        .flat_map(nested)
}

/// The items in a list. Those like `!with`, which only tell schemars to ignore a serde attribute, are left out.
fn nested(list: &MetaList) -> Vec<Meta> {
    let parser = |input: ParseStream<'_>| {
        let mut items = Vec::new();
        while !input.is_empty() {
            let negated = input.parse::<Option<Token![!]>>()?.is_some();
            let item = input.parse()?;
            if !negated {
                items.push(item);
            }
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(items)
    };
    list.parse_args_with(parser).unwrap_or_default()
}
