//! Walks a type's shape and its schemars schema side by side, and marks the schema with what only the shape knows.
//!
//! Where the two do not correspond, as under a hand-written `JsonSchema`, it leaves the schema alone.

mod fields;
mod readers;

use super::marks::{self, or_set, push, set};
use super::{Problem, clashes, scalars, untagged, variants};
use crate::shape::{Body, Field, Fields, Link, Named, Probe, Shape, Style, Tagging, Variant};
use serde_json::{Value, json};
use std::collections::HashSet;
use tooldef_core::schema::Side;
use tooldef_core::schema::walk::{self, Slot};
use tooldef_core::schema::{pointer, read};

/// Marks `schema` and its `$defs`, and gives the probes that the marks index.
pub(super) fn annotate(
    link: Link,
    schema: &mut Value,
    side: Side,
    problems: &mut Vec<Problem>,
) -> Vec<Probe> {
    let mut annotator = Annotator {
        side,
        probes: Vec::new(),
        referenced: Vec::new(),
        problems,
    };
    let root = Surroundings::default();
    annotator.value(link, schema, &root);
    let mut done = HashSet::new();
    while let Some((pointer, link)) = annotator.referenced.pop() {
        if let Some(definition) = schema
            .pointer_mut(&pointer)
            .filter(|_| done.insert(pointer.clone()))
        {
            annotator.value(
                link,
                definition,
                &Surroundings {
                    pointer,
                    // Any use of the definition may be.
                    untagged: true,
                    ..Surroundings::default()
                },
            );
        }
    }
    annotator.probes
}

/// What stands around the type that the walk has reached.
#[derive(Clone, Default)]
struct Surroundings {
    /// The pointer of the nearest property.
    pointer: String,
    /// Whether a function of the user's stands between the type here and the wire.
    custom: bool,
    /// Whether the schema here is shared with the struct that the type is flattened into.
    flattened: bool,
    /// Whether serde holds the JSON here in a buffer of its own before it reads the type.
    buffered: bool,
    /// Whether serde goes on to another variant if it cannot read the type here.
    untagged: bool,
    /// The probes of the flattened `Option`s around the type, at this level of the JSON.
    groups: Vec<usize>,
    /// What those `Option`s need as soon as any of their members is given.
    needs: Vec<&'static str>,
    /// Whether the type here may be absent as a whole.
    optional: bool,
}

impl Surroundings {
    fn below(&self, tokens: &[&str]) -> Self {
        let mut below = Self {
            pointer: self.pointer.clone(),
            custom: self.custom,
            buffered: self.buffered,
            untagged: self.untagged,
            ..Self::default()
        };
        pointer::extend(&mut below.pointer, tokens);
        below
    }

    /// Marks a property as a member of the flattened `Option`s here.
    fn mark_member(&self, name: &str, property: &mut Value) {
        for group in &self.groups {
            push(property, marks::GROUPS, *group);
        }
        for needed in self.needs.iter().filter(|needed| **needed != name) {
            push(property, marks::NEEDS, *needed);
        }
    }
}

struct Annotator<'a> {
    side: Side,
    probes: Vec<Probe>,
    /// The definitions that are still to be marked.
    referenced: Vec<(String, Link)>,
    problems: &'a mut Vec<Problem>,
}

impl Annotator<'_> {
    fn register(&mut self, probe: Option<Probe>, around: &Surroundings) -> Option<usize> {
        self.probes
            .push(probe.filter(|_| self.side == Side::Input && !around.custom)?);
        Some(self.probes.len() - 1)
    }

    fn probe(&mut self, probe: Option<Probe>, schema: &mut Value, around: &Surroundings) {
        if !around.flattened
            && schema.get(marks::PROBE).is_none()
            && let Some(index) = self.register(probe, around)
        {
            set(schema, marks::PROBE, index);
        }
    }

    fn value(&mut self, link: Link, schema: &mut Value, around: &Surroundings) {
        match link.forced() {
            Shape::Integer { min, max } => scalars::narrow(schema, *min, *max),
            Shape::Parsed {
                probe,
                format_holds,
            } => {
                self.probe(Some(*probe), schema, around);
                if *format_holds && !around.custom {
                    set(schema, marks::FORMAT_HOLDS, true);
                }
            }
            Shape::Option(inner) => match marks::elements_mut(schema, "anyOf") {
                [some, none] if *none == json!({"type": "null"}) && !around.flattened => {
                    self.value(*inner, some, around)
                }
                _ => self.value(*inner, schema, around),
            },
            Shape::List(element) => {
                if let Some(items) = schema.get_mut("items") {
                    self.value(*element, items, &around.below(&["items"]));
                }
            }
            Shape::Map { key, value } => self.map(*key, *value, schema, around),
            Shape::Named(named) => {
                match schema["$ref"].as_str().and_then(pointer::from_reference) {
                    Some(target) => self.referenced.push((target, link)),
                    None => self.named(named, schema, around),
                }
            }
            Shape::Opaque => self.foreign(schema, around),
            _ => {}
        }
    }

    fn map(&mut self, key: Link, value: Link, schema: &mut Value, around: &Surroundings) {
        let key_probe = self.key(key, around);
        let keys =
            variants::unit_names(key, self.side).filter(|_| !around.flattened && !around.custom);
        // schemars lists the keys only of an enum that has no doc comments on its variants.
        if let Some(keys) = &keys
            && let Some(each) = schema
                .get_mut("additionalProperties")
                .filter(|each| **each != false)
        {
            let each = std::mem::replace(each, false.into());
            set(
                schema,
                "properties",
                keys.iter()
                    .map(|(name, _)| (*name, each.clone()))
                    .collect::<Value>(),
            );
        }
        for (name, aliases) in keys.into_iter().flatten() {
            if let Some(property) = property(schema, name) {
                self.value(value, property, &around.below(&["properties", name]));
                self.aliases(property, aliases);
                around.mark_member(name, property);
            }
        }
        for (step, each) in walk::children_mut(schema) {
            let below = match (step.keyword, step.slot) {
                _ if !each.is_object() => continue,
                ("additionalProperties" | "unevaluatedProperties", _) => {
                    around.below(&["additionalProperties"])
                }
                ("patternProperties", Slot::Name(pattern)) => {
                    around.below(&[step.keyword, pattern])
                }
                _ => continue,
            };
            self.value(value, each, &below);
            around.mark_member("", each);
            if let Some(index) = key_probe {
                set(each, marks::KEY_PROBE, index);
            }
        }
    }

    /// Checks the key of a map, and gives its probe if it is a string that is parsed.
    fn key(&mut self, key: Link, around: &Surroundings) -> Option<usize> {
        match (key.behind_wrappers(self.side), key.forced()) {
            (Shape::Integer { .. } | Shape::Float | Shape::Bool, _)
                if self.side == Side::Input && around.buffered && !around.custom =>
            {
                self.problems.push(Problem::new(
                    &around.pointer,
                    "serde reads no number or boolean as a map's key under `flatten`, `tag` or `untagged`",
                    "make the key a string, such as `tooldef::AsString<u32>`",
                ));
                None
            }
            (_, Shape::Parsed { probe, .. }) => self.register(Some(*probe), around),
            (Shape::String | Shape::Parsed { .. }, Shape::Named(named)) => {
                self.register(named.probe, around)
            }
            _ => None,
        }
    }

    fn named(&mut self, named: &'static Named, schema: &mut Value, around: &Surroundings) {
        self.probe(named.probe, schema, around);
        match (named.converted(self.side), named.body) {
            (Some(wire), _) => self.value(wire.link, schema, around),
            (None, Body::Opaque) => {}
            (None, Body::Fields(fields)) => {
                if named.summary.is_none() {
                    drop_inherited_docs(fields, schema);
                }
                self.fields(fields, schema, around);
            }
            (None, Body::Enum(tagging, list)) => {
                let Some(branches) = variants::claim(schema, tagging, list, self.side) else {
                    return;
                };
                let mut inner = around.clone();
                inner.optional = false;
                let mut in_order = Vec::new();
                for (variant, index) in variants::locate(branches, tagging, list, self.side) {
                    let tagging = variant.tagging(tagging);
                    inner.buffered = around.buffered
                        || matches!(tagging, Tagging::Internal { .. } | Tagging::Untagged);
                    inner.untagged = around.untagged || matches!(tagging, Tagging::Untagged);
                    self.variant(variant, tagging, &mut branches[index], &inner);
                    if let (Tagging::Untagged, Side::Input) = (tagging, self.side) {
                        in_order.extend(variant.names.read.zip(Some(index)));
                        mark_untagged(&mut branches[index]);
                    }
                }
                let in_order = in_order.iter().map(|(name, at)| (*name, &branches[*at]));
                untagged::check_order(named.name, in_order, &around.pointer, self.problems);
            }
        }
    }

    fn variant(
        &mut self,
        variant: &'static Variant,
        tagging: Tagging,
        branch: &mut Value,
        around: &Surroundings,
    ) {
        let name = variant.names.on(self.side).unwrap_or_default();
        let (key, content) = match tagging {
            Tagging::Untagged => return self.fields(&variant.fields, branch, around),
            Tagging::External => (name, Some(name)),
            Tagging::Internal { tag } => (tag, None),
            Tagging::Adjacent { tag, content } => (tag, Some(content)),
        };
        let is_object = branch["properties"].get(key).is_some();
        if let Some(tag) = property(branch, key) {
            around.mark_member(key, tag);
        }
        let named = match is_object {
            true => &mut branch["properties"][key],
            false => &mut *branch,
        };
        if is_object && matches!(tagging, Tagging::External) {
            self.aliases(named, variant.names.aliases);
        } else if self.side == Side::Input {
            for alias in variant.names.aliases {
                or_set(named, marks::SYNONYMS, json!({}))[alias] = name.into();
            }
        }
        match content {
            Some(content) => {
                if let Some(property) = property(branch, content) {
                    around.mark_member(content, property);
                    self.fields(
                        &variant.fields,
                        property,
                        &around.below(&["properties", content]),
                    );
                }
            }
            None => {
                if let (Style::Newtype, [only]) = (variant.fields.style, variant.fields.list) {
                    let (fields, at) = (&variant.fields, &around.pointer);
                    clashes::check(fields, Some(key), self.side, at, self.problems);
                    open_if_free_form(only, branch);
                }
                let shared = Surroundings {
                    flattened: true,
                    ..around.clone()
                };
                self.fields(&variant.fields, branch, &shared);
            }
        }
    }

    fn aliases(&self, property: &mut Value, aliases: &[&str]) {
        if self.side == Side::Input && !aliases.is_empty() {
            set(property, marks::ALIASES, aliases);
        }
    }
}

fn property<'a>(object: &'a mut Value, name: &str) -> Option<&'a mut Value> {
    object.get_mut("properties")?.get_mut(name)
}

/// Only a variant that holds other values can take serde long to try. A reference must stay alone in its schema.
fn mark_untagged(branch: &mut Value) {
    if matches!(branch["type"].as_str(), Some("object" | "array")) && branch.get("$ref").is_none() {
        let skips_unknown = branch.get("additionalProperties").is_none();
        set(branch, marks::UNTAGGED, skips_unknown);
    }
}

/// schemars gives a `Value` in an internally tagged variant only the tag, which closing would leave alone in it.
fn open_if_free_form(content: &Field, branch: &mut Value) {
    if matches!(content.link.forced(), Shape::Opaque)
        && read::properties(branch).count() == 1
        && read::branches(branch).is_none()
        && branch.get("patternProperties").is_none()
    {
        or_set(branch, "additionalProperties", json!({}));
    }
}

/// schemars hands a struct without docs those of a type flattened into it, which describe something else.
fn drop_inherited_docs(fields: &Fields, schema: &mut Value) {
    for field in fields.list.iter().filter(|field| field.flatten) {
        if let Shape::Named(Named {
            summary: Some(summary),
            ..
        }) = field.link.force().innermost().forced()
            && ["title", "description"].iter().any(|keyword| {
                schema[keyword]
                    .as_str()
                    .is_some_and(|text| text.starts_with(summary))
            })
        {
            marks::take(schema, "title");
            marks::take(schema, "description");
        }
    }
}
