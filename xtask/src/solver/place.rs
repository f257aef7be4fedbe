//! All that one schema says about one place in a value, with references followed and unions taken apart.

use crate::solver::logic::{CompiledDocument, Term, Terms, ValueKind};
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::slice;
use tooldef_core::convert::is_portable_tuple;
use tooldef_core::schema::pointer;

/// How many unions are taken apart at one place. Any others are compared whole.
const MAX_UNIONS: usize = 64;

/// A schema in a document.
#[derive(Clone)]
pub(crate) struct SchemaAt<'a> {
    pub(crate) schema: &'a Value,
    pub(crate) pointer: Rc<str>,
}

impl<'a> SchemaAt<'a> {
    pub(crate) fn new(schema: &'a Value, pointer: &str) -> Self {
        let pointer = pointer.into();
        Self { schema, pointer }
    }

    /// The schema `schema`, which is `tokens` below this one.
    pub(crate) fn child(&self, tokens: &[&str], schema: &'a Value) -> Self {
        let mut at = self.pointer.to_string();
        pointer::extend(&mut at, tokens);
        Self::new(schema, &at)
    }

    /// Where the `$ref` of this schema leads.
    pub(crate) fn target(&self, document: &CompiledDocument<'a>) -> Option<Self> {
        let target = document.target(self.schema)?;
        Some(Self::new(target.schema, &target.pointer))
    }

    /// The schema under `keyword`, if the dialect reads it.
    pub(crate) fn under(&self, document: &CompiledDocument<'a>, keyword: &str) -> Option<Self> {
        Some(self.child(&[keyword], document.get(self.schema, keyword)?))
    }

    /// The schemas in the list under `keyword`.
    pub(crate) fn listed(&self, document: &CompiledDocument<'a>, keyword: &str) -> Vec<Self> {
        let list = document.list(self.schema, keyword).iter().enumerate();
        list.map(|(index, schema)| self.child(&[keyword, &index.to_string()], schema))
            .collect()
    }

    pub(crate) fn address(&self) -> *const Value {
        self.schema
    }
}

/// What applies at a place once one branch of each `anyOf` and `oneOf` there is chosen.
#[derive(Clone, Default)]
pub(crate) struct SchemaVariant<'a> {
    /// The schemas that all apply, outermost first.
    pub(crate) parts: Vec<SchemaAt<'a>>,
    /// The unions in them that the choice has settled.
    pub(crate) settled: Vec<(*const Value, &'static str)>,
    /// The innermost branch, or else the place.
    pub(crate) pointer: Rc<str>,
    pub(crate) term: Term,
}

/// One place in a value, such as an argument, as one version of the schema describes it.
#[derive(Default)]
pub(crate) struct PlaceView<'a> {
    /// What applies in every variant.
    pub(crate) whole: SchemaVariant<'a>,
    pub(crate) variants: Vec<SchemaVariant<'a>>,
    /// The schemas whose `oneOf` was taken apart.
    pub(crate) exclusive: Vec<SchemaAt<'a>>,
    unions: usize,
}

impl<'a> PlaceView<'a> {
    /// The place that `nodes` all judge. Without any, it takes every value and is said to be at `otherwise`.
    pub(crate) fn new(
        document: &mut CompiledDocument<'a>,
        terms: &mut Terms,
        nodes: &[SchemaAt<'a>],
        otherwise: &Rc<str>,
    ) -> Self {
        let pointer = nodes.first().map_or(otherwise, |node| &node.pointer);
        let mut place = Self::default();
        place.whole = place.whole.and(document, terms, nodes, pointer);
        place.split(document, terms, place.whole.clone(), 0);
        place
    }

    /// Takes apart the first union in the parts of `variant` from `start` on.
    fn split(
        &mut self,
        document: &mut CompiledDocument<'a>,
        terms: &mut Terms,
        mut variant: SchemaVariant<'a>,
        start: usize,
    ) {
        let union_of = |part: &SchemaAt<'a>| {
            let has = |keyword: &&str| !document.list(part.schema, keyword).is_empty();
            Some((part.clone(), ["anyOf", "oneOf"].into_iter().find(has)?))
        };
        let union = variant.parts[start..].iter().find_map(union_of);
        let Some((part, keyword)) = union.filter(|_| self.unions < MAX_UNIONS) else {
            return self.variants.push(variant);
        };
        self.unions += 1;
        variant.settled.push((part.address(), keyword));
        for branch in part.listed(document, keyword) {
            let chosen = variant.and(document, terms, slice::from_ref(&branch), &branch.pointer);
            self.split(document, terms, chosen, variant.parts.len());
        }
        if keyword == "oneOf" {
            self.exclusive.push(part);
        }
    }
}

impl<'a> SchemaVariant<'a> {
    /// This variant with `nodes`, which are at `pointer`, and with all that they bring in by `$ref` and `allOf`.
    fn and(
        &self,
        document: &mut CompiledDocument<'a>,
        terms: &mut Terms,
        nodes: &[SchemaAt<'a>],
        pointer: &Rc<str>,
    ) -> Self {
        let (mut parts, mut all) = (self.parts.clone(), vec![self.term]);
        let mut seen: HashSet<_> = parts.iter().map(SchemaAt::address).collect();
        let mut pending: Vec<_> = nodes.iter().rev().cloned().collect();
        while let Some(node) = pending.pop() {
            if seen.insert(node.address()) {
                pending.extend(node.listed(document, "allOf").into_iter().rev());
                pending.extend(node.target(document));
                all.push(document.term(terms, node.schema));
                parts.push(node);
            }
        }
        Self {
            parts,
            settled: self.settled.clone(),
            pointer: pointer.clone(),
            term: terms.all(all),
        }
    }

    /// Each name in a `keyword` such as `properties`, in order, with the schemas that the parts give it.
    pub(crate) fn named(
        &self,
        document: &CompiledDocument<'a>,
        keyword: &str,
    ) -> Vec<(&'a str, Vec<SchemaAt<'a>>)> {
        let (mut named, mut places) = (Vec::new(), HashMap::new());
        for part in &self.parts {
            for (name, schema) in document.map(part.schema, keyword) {
                let place = *places.entry(name).or_insert_with(|| {
                    named.push((name, Vec::new()));
                    named.len() - 1
                });
                named[place].1.push(part.child(&[keyword, name], schema));
            }
        }
        named
    }

    /// Each part that has `keyword`, with its value.
    pub(crate) fn with(
        &self,
        document: &CompiledDocument<'a>,
        keyword: &str,
    ) -> Vec<(&SchemaAt<'a>, &'a Value)> {
        let is_open = |part: &&SchemaAt<'a>| !self.settled.contains(&(part.address(), keyword));
        let parts = self.parts.iter().filter(is_open);
        let found = parts.filter_map(|part| Some((part, document.get(part.schema, keyword)?)));
        found.collect()
    }

    pub(crate) fn admits(&self, terms: &mut Terms, kind: ValueKind) -> bool {
        terms.narrow(self.term, kind) != Term::FALSE
    }
}

/// What one variant says about items.
pub(crate) struct ItemSchemas<'a> {
    /// For each part, the schemas of the leading items, and that of the others.
    parts: Vec<(Vec<SchemaAt<'a>>, Option<SchemaAt<'a>>)>,
    pub(crate) leading: usize,
    pub(crate) longest: u64,
}

impl<'a> ItemSchemas<'a> {
    pub(crate) fn new(document: &CompiledDocument<'a>, variant: &SchemaVariant<'a>) -> Self {
        let has_exact_tail = !variant.with(document, "unevaluatedItems").is_empty();
        let own =
            |part: &SchemaAt<'a>| part.listed(document, document.item_keywords(part.schema).0);
        let mut parts: Vec<_> = variant.parts.iter().map(|part| (own(part), None)).collect();
        let leading = parts.iter().map(|(own, _)| own.len()).max().unwrap_or(0);
        for (part, (own, others)) in variant.parts.iter().zip(&mut parts) {
            let unevaluated = part.under(document, "unevaluatedItems");
            // Beside the exact tail, a portable tuple's `items` is only a looser copy for draft-07 readers.
            *others = part
                .under(document, document.item_keywords(part.schema).1)
                .filter(|_| !(has_exact_tail && is_portable_tuple(part.schema)))
                .or(unevaluated.filter(|_| own.len() == leading));
        }
        let limits = variant.with(document, "maxItems");
        let longest = limits.iter().filter_map(|(_, size)| size.as_u64()).min();
        Self {
            parts,
            leading,
            longest: longest.unwrap_or(u64::MAX),
        }
    }

    pub(crate) fn at(&self, index: usize) -> Vec<SchemaAt<'a>> {
        self.parts
            .iter()
            .filter_map(|(leading, others)| leading.get(index).or(others.as_ref()))
            .cloned()
            .collect()
    }
}
