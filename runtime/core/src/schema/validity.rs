//! Finds the values that the 2020-12 metaschema refuses, from the table of keywords.
//!
//! A validator of the metaschema gives the same verdicts, but building one costs more than converting a whole list.

use super::document::{Document, elements, members};
use super::keywords::{self, Holds, Takes};
use super::{Side, pointer, read};
use jsonschema::Draft;
use serde_json::Value;
use std::collections::HashSet;

/// A part of a keyword's value that the metaschema refuses.
pub(crate) struct Invalid<'a> {
    /// The pointer from the keyword's value; empty for the value itself.
    pub(crate) below: String,
    pub(crate) value: &'a Value,
    pub(crate) flaw: Flaw,
}

/// What is wrong with an [`Invalid`] value.
pub(crate) enum Flaw {
    /// The keyword's whole value must be this.
    MustBe(&'static str),
    /// A member of it must be this.
    MemberMustBe(&'static str),
    NameIsNoString,
    NameIsRepeated,
    UnknownType,
}

impl<'a> Invalid<'a> {
    fn new(value: &'a Value, flaw: Flaw) -> Self {
        let below = String::new();
        Self { below, value, flaw }
    }

    fn under(mut self, token: impl ToString) -> Self {
        self.below = pointer::join("", &token.to_string()) + &self.below;
        self
    }
}

/// The pointer of the first value in `root` that is invalid, but for the keywords that `is_excused` picks.
pub(crate) fn first_invalid(root: &Value, is_excused: fn(&str, &Value) -> bool) -> Option<String> {
    if !read::is_schema(root) {
        return Some(String::new());
    }
    let document = Document::new(root, Side::Input);
    let mut is_unread = Vec::new();
    for node in &document.nodes {
        let is_skipped = (node.parent)
            .is_some_and(|(parent, step)| is_unread[parent] || step.keyword == "additionalItems");
        is_unread.push(is_skipped);
        for (keyword, value) in node.keywords() {
            if !is_skipped
                && !is_excused(keyword, value)
                && let Some(invalid) = invalid_within(keyword, value).first()
            {
                return Some(
                    pointer::join(&document.local_pointer(node), keyword) + &invalid.below,
                );
            }
        }
    }
    None
}

/// What `keyword` may not hold, in its `value`. The schemas inside it are not looked into.
pub(crate) fn invalid_within<'a>(keyword: &str, value: &'a Value) -> Vec<Invalid<'a>> {
    let takes = keywords::find(keyword).takes;
    let invalid_member = |member: &'a Value| match keyword {
        "dependentRequired" => invalid_names(member),
        _ if read::is_schema(member) => Vec::new(),
        "dependencies" => invalid_names(member),
        _ => vec![Invalid::new(member, Flaw::MemberMustBe("a schema"))],
    };
    match (keyword, takes.demand(value), takes) {
        // 2020-12 does not know this keyword, so it allows any value.
        ("additionalItems", ..) => Vec::new(),
        (_, Some(wanted), _) => vec![Invalid::new(value, Flaw::MustBe(wanted))],
        ("required", ..) => invalid_names(value),
        ("type", ..) => invalid_types(value),
        ("dependentRequired", ..) | (.., Takes::Schemas(Holds::Map, _)) => members(value)
            .flat_map(|(name, member)| {
                invalid_member(member)
                    .into_iter()
                    .map(move |it| it.under(name))
            })
            .collect(),
        (.., Takes::Schemas(Holds::List, _)) => (elements(value).iter().enumerate())
            .flat_map(|(index, member)| {
                invalid_member(member)
                    .into_iter()
                    .map(move |it| it.under(index))
            })
            .collect(),
        _ => Vec::new(),
    }
}

fn invalid_names(list: &Value) -> Vec<Invalid<'_>> {
    if !list.is_array() {
        return vec![Invalid::new(list, Flaw::MemberMustBe("an array of names"))];
    }
    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    for (index, name) in elements(list).iter().enumerate() {
        let flaw = match name.as_str() {
            None => Flaw::NameIsNoString,
            Some(name) if seen.insert(name) => continue,
            Some(_) => Flaw::NameIsRepeated,
        };
        found.push(Invalid::new(name, flaw).under(index));
    }
    found
}

fn invalid_types(value: &Value) -> Vec<Invalid<'_>> {
    let names = match value {
        Value::Array(names) if !names.is_empty() => names,
        _ => std::slice::from_ref(value),
    };
    match names
        .iter()
        .find(|name| !read::TYPES.iter().any(|known| *name == known))
    {
        Some(unknown) => vec![Invalid::new(unknown, Flaw::UnknownType)],
        None if value.is_array() => invalid_names(value),
        None => Vec::new(),
    }
}

/// Whether an old draft gives `keyword` this `value`, where 2020-12 has another syntax.
pub(crate) fn is_old_syntax(keyword: &str, value: &Value) -> bool {
    match keyword {
        "exclusiveMinimum" | "exclusiveMaximum" => value.is_boolean(),
        "items" => value.is_array(),
        "$id" => value.is_string(),
        _ => false,
    }
}

/// Whether the old drafts allow `value`, as their own syntax or under a keyword that they do not know.
pub(crate) fn is_valid_in_old_drafts(keyword: &str, value: &Value) -> bool {
    is_old_syntax(keyword, value) || keywords::find(keyword).since > Draft::Draft7
}
