//! One schema document, read in its own dialect.

use super::{Doubt, MAX_DEPTH, Term, Terms};
use jsonschema::Draft;
use serde_json::Value;
use std::collections::HashMap;
use tooldef_core::schema::{Dialect, References, Target, dialect, elements, keywords, members};

/// A schema with its dialect, its references, and the terms of the parts read so far.
pub(crate) struct CompiledDocument<'a> {
    pub(crate) root: &'a Value,
    pub(crate) draft: Draft,
    /// False if the label names a dialect that is not known, and `draft` is a guess.
    pub(crate) is_understood: bool,
    /// Whether its references lead deeper than they are followed.
    pub(crate) is_too_deep: bool,
    references: References<'a>,
    read: HashMap<*const Value, Term>,
    /// The schemas being read, each with the link that a reference back to it has been given.
    reading: HashMap<*const Value, Option<Term>>,
}

impl<'a> CompiledDocument<'a> {
    pub(crate) fn new(root: &'a Value) -> Self {
        let dialect = dialect::of(root);
        let label = root["$schema"].as_str().unwrap_or_default();
        let draft = match dialect {
            Some(Dialect::Draft04) => Some(Draft::Draft4),
            Some(Dialect::Draft06) => Some(Draft::Draft6),
            Some(Dialect::Draft07) => Some(Draft::Draft7),
            Some(_) => Some(Draft::Draft202012),
            None => label
                .contains("json-schema.org/draft/2019-09/schema")
                .then_some(Draft::Draft201909),
        };
        Self {
            root,
            draft: draft.unwrap_or(Draft::Draft202012),
            is_understood: draft.is_some(),
            is_too_deep: false,
            references: References::new(root, dialect.unwrap_or(Dialect::Draft2020_12)),
            read: HashMap::new(),
            reading: HashMap::new(),
        }
    }

    /// How many of its schemas have been read.
    pub(crate) fn size(&self) -> usize {
        self.read.len()
    }

    /// The value of `keyword` in `schema`, unless the dialect ignores it there.
    pub(crate) fn get(&self, schema: &'a Value, keyword: &str) -> Option<&'a Value> {
        let value = schema.get(keyword)?;
        // Up to draft-07, a reference hides the keywords beside it.
        let is_hidden =
            self.draft <= Draft::Draft7 && keyword != "$ref" && schema["$ref"].is_string();
        (!is_hidden && keywords::find(keyword).judges_in(self.draft)).then_some(value)
    }

    /// Where the `$ref` of `schema` leads.
    pub(crate) fn target(&self, schema: &Value) -> Option<&Target<'a>> {
        self.references.target(schema)
    }

    /// The keywords for the leading items of an array, if `schema` has one, and for the other items.
    pub(crate) fn item_keywords(&self, schema: &Value) -> (&'static str, &'static str) {
        if self.draft < Draft::Draft202012 && schema["items"].is_array() {
            ("items", "additionalItems")
        } else {
            ("prefixItems", "items")
        }
    }

    /// The elements of a keyword that holds a list.
    pub(crate) fn list(&self, schema: &'a Value, keyword: &str) -> &'a [Value] {
        self.get(schema, keyword).map_or(&[], elements)
    }

    /// The members of a keyword that holds a map.
    pub(crate) fn map(
        &self,
        schema: &'a Value,
        keyword: &str,
    ) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
        self.get(schema, keyword).into_iter().flat_map(members)
    }

    /// What `schema`, a part of this document, says.
    pub(crate) fn term(&mut self, terms: &mut Terms, schema: &'a Value) -> Term {
        let members = match schema {
            Value::Bool(verdict) => return Term::TRUE.signed(*verdict),
            Value::Object(members) => members,
            _ => return terms.add(super::Form::Opaque(schema.to_string(), Doubt::Invalid)),
        };
        let address = std::ptr::from_ref(schema);
        if let Some(term) = self.read.get(&address) {
            return *term;
        }
        if let Some(link) = self.reading.get_mut(&address) {
            return *link.get_or_insert_with(|| terms.link());
        }
        if self.reading.len() > MAX_DEPTH {
            self.is_too_deep = true;
            return terms.unknown(Doubt::Limit);
        }
        self.reading.insert(address, None);
        let parts: Vec<_> = members
            .keys()
            .map(|keyword| self.keyword(terms, schema, keyword))
            .collect();
        let term = terms.all(parts);
        if let Some(link) = self.reading.remove(&address).flatten() {
            terms.define(link, term);
        }
        self.read.insert(address, term);
        term
    }
}
