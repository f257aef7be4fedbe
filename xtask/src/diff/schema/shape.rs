//! Gathers what one object variant declares, from all the schemas that make it up.

use super::walk::Walk;
use crate::solver::place::{SchemaAt, SchemaVariant};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use tooldef_core::schema::read;
use tooldef_core::schema::walk::{self as schemas, Judges, Slot};

/// What one version says about members.
#[derive(Default)]
pub(super) struct ObjectShape<'a> {
    /// The declared names, in order.
    pub(super) names: Vec<&'a str>,
    pub(super) declared: HashMap<&'a str, Vec<SchemaAt<'a>>>,
    pub(super) required: BTreeSet<&'a str>,
    /// The names that are declared only under a condition, such as `then`.
    pub(super) conditional: BTreeMap<&'a str, SchemaAt<'a>>,
    pub(super) patterns: BTreeMap<&'a str, Vec<SchemaAt<'a>>>,
    pub(super) others: Vec<SchemaAt<'a>>,
    pub(super) required_at: Option<SchemaAt<'a>>,
}

impl ObjectShape<'_> {
    /// Whether `name` is declared, at least for some values.
    pub(super) fn knows(&self, name: &str) -> bool {
        self.declared.contains_key(name) || self.conditional.contains_key(name)
    }
}

impl<'a> Walk<'a> {
    pub(super) fn shape(&mut self, version: usize, variant: &SchemaVariant<'a>) -> ObjectShape<'a> {
        let document = &self.documents[version];
        let declared = variant.named(document, "properties");
        let mut shape = ObjectShape {
            names: declared.iter().map(|(name, _)| *name).collect(),
            declared: HashMap::from_iter(declared),
            patterns: BTreeMap::from_iter(variant.named(document, "patternProperties")),
            ..ObjectShape::default()
        };
        for part in &variant.parts {
            if let Some(list) = part.under(document, "required") {
                shape.required.extend(read::strings(list.schema));
                shape.required_at.get_or_insert(list);
            }
            let others = part.under(document, "additionalProperties");
            let others = others.or_else(|| part.under(document, "unevaluatedProperties"));
            shape.others.extend(others);
        }

        // The names that are declared only under a condition are found by following each one.
        let mut pending = variant.parts.clone();
        let mut seen: HashSet<_> = pending.iter().map(SchemaAt::address).collect();
        while let Some(node) = pending.pop() {
            let mut inner = Vec::from_iter(node.target(document));
            for (step, schema) in schemas::children(node.schema) {
                let is_condition = step.judges == Judges::Same
                    && !matches!(step.keyword, "not" | "if")
                    && !variant.settled.contains(&(node.address(), step.keyword));
                let child = || {
                    let mut pointer = node.pointer.to_string();
                    step.push_to(&mut pointer);
                    SchemaAt::new(schema, &pointer)
                };
                match (step.keyword, step.slot) {
                    _ if document.get(node.schema, step.keyword).is_none() => {}
                    _ if is_condition => inner.push(child()),
                    ("properties", Slot::Name(name))
                        if !shape.declared.contains_key(name) && *schema != false =>
                    {
                        shape.conditional.insert(name, child());
                    }
                    _ => {}
                }
            }
            pending.extend(inner.into_iter().filter(|node| seen.insert(node.address())));
        }
        self.spend(shape.names.len() + shape.required.len() + seen.len());
        shape
    }
}
