//! Gathers every target of a reference in the root's `$defs`, so that no edit breaks one, and inlines them all.

use crate::convert::limits;
use crate::convert::portable::{Leftovers, rewrite_references};
use crate::schema::document::{Document, Node, ROOT, byte_size, members};
use crate::schema::edit::{set, take, take_all};
use crate::schema::{Side, pointer, read, walk};
use serde_json::{Map, Value};
use std::collections::{HashMap, HashSet};

/// Inlining may make a schema this many times larger, or this large. Past that, fewer levels are written out.
const MAX_GROWTH: usize = 8;
const ALWAYS_ALLOWED_BYTES: usize = 32 * 1024;

/// How far to inline, from the most to the least: the copies of one definition on a path, and of all.
const REACHES: [(usize, usize); 5] = [(2, 16), (1, 16), (1, 4), (1, 2), (1, 1)];

/// The definitions of a schema as they were before any remedy, by the reference that points at each.
#[derive(Default)]
pub(super) struct Definitions {
    by_reference: HashMap<String, Value>,
    recursive: HashSet<String>,
    /// The [`needed_names`] of all its parts.
    needed: HashSet<String>,
}

impl Definitions {
    /// Rewrites `schema` so that each reference is `#/$defs/NAME`.
    pub(super) fn gather(schema: &mut Value, side: Side) -> Self {
        hoist(schema, side);
        let document = Document::new(schema, side);
        let reference = |index: usize| document.nodes[index].reference().to_owned();
        let mut by_reference = HashMap::new();
        for (index, node) in document.nodes.iter().enumerate() {
            if let Some(Ok(target)) = node.target {
                let entry = by_reference.entry(reference(index));
                entry.or_insert_with(|| document.nodes[target].schema.clone());
            }
        }
        let recursive = document.on_cycles(&document.applied());
        let needed = document.nodes.iter().flat_map(needed_names);
        Self {
            by_reference,
            recursive: recursive.map(reference).collect(),
            needed: needed.map(str::to_owned).collect(),
        }
    }

    /// What the `$ref` of `schema` points at.
    pub(super) fn target(&self, schema: &Value) -> Option<&Value> {
        self.by_reference.get(schema["$ref"].as_str()?)
    }

    /// Whether the `$ref` of `schema` points at a definition that contains itself.
    pub(super) fn is_recursive(&self, schema: &Value) -> bool {
        (schema["$ref"].as_str()).is_some_and(|reference| self.recursive.contains(reference))
    }

    /// Whether a call may have to give a property `name` that its own object leaves optional.
    pub(super) fn may_be_needed(&self, name: &str) -> bool {
        self.needed.contains(name)
    }

    /// Adds to `schema` the definitions that it needs to be read alone.
    pub(super) fn attach(&self, schema: &mut Value) {
        let (mut needed, mut pending) = (Map::new(), vec![&*schema]);
        while let Some(next) = pending.pop() {
            walk::visit(next, |node| {
                let Some(target) = self.target(node.schema) else {
                    return;
                };
                let place = node.schema["$ref"]
                    .as_str()
                    .and_then(pointer::from_reference);
                let name = place.and_then(|place| pointer::tokens(&place).last());
                if let Some(name) = name.filter(|name| !needed.contains_key(name)) {
                    needed.insert(name, target.clone());
                    pending.push(target);
                }
            });
        }
        if !needed.is_empty() {
            set(schema, "$defs", needed);
        }
    }

    /// `schema` without `$defs`. A reference stays only where recursion or size ends the copying.
    pub(super) fn inline(&self, schema: &Value) -> Value {
        let size = byte_size(schema);
        let budget = size + ALWAYS_ALLOWED_BYTES.max(size * MAX_GROWTH);
        let mut bare = schema.clone();
        take(&mut bare, "$defs");
        // The copies are made of the definitions as they were before any remedy.
        let mut whole = bare.clone();
        self.attach(&mut whole);
        let document = Document::new(&whole, Side::Input);
        let within_reach = |(repeats, levels): (usize, usize)| {
            let stays = |target: usize, open: &[usize]| {
                open.len() >= levels
                    || open.iter().filter(|other| **other == target).count() >= repeats
            };
            let inlined = rewrite_references(&document, &stays, Leftovers::Dangle, budget);
            inlined.filter(|inlined| limits::check(inlined).is_ok())
        };
        REACHES.into_iter().find_map(within_reach).unwrap_or(bare)
    }
}

/// The properties whose presence can make a value fit `node`, or keep it from fitting a rival branch too.
fn needed_names<'a>(node: &Node<'a>) -> impl Iterator<Item = &'a str> {
    let schema = node.schema;
    let is_untagged_branch = node.under() == Some("oneOf") && read::tags(schema).next().is_none();
    let any_counts = is_untagged_branch || node.has("minProperties");
    let counted = read::properties(schema).filter(move |_| any_counts);
    let dependent =
        members(&schema["dependentRequired"]).flat_map(|(_, names)| read::strings(names));
    read::required(schema)
        .chain(dependent)
        .chain(counted.map(|(name, _)| name))
}

/// Drops the definitions that nothing refers to, and says whether there were any. A value that is sent as JSON text has
/// its own copies.
pub(super) fn drop_unused(schema: &mut Value, side: Side) -> bool {
    if schema.get("$defs").is_none() {
        return false;
    }
    let document = Document::new(schema, side);
    let is_used = document.applied().reached_from([ROOT]);
    let unused = members(&schema["$defs"]).filter(|(_, it)| !is_used[document.index_of(it)]);
    let unused: HashSet<_> = unused.map(|(name, _)| name.to_owned()).collect();
    if let Some(Value::Object(definitions)) = schema.get_mut("$defs") {
        definitions.retain(|name, _| !unused.contains(name));
        if definitions.is_empty() {
            take(schema, "$defs");
        }
    }
    !unused.is_empty()
}

/// Copies the targets into the root's `$defs`, unless all are there, and drops the other ways to name a schema.
fn hoist(schema: &mut Value, side: Side) {
    const ADDRESSING: [&str; 6] = [
        "definitions",
        "$id",
        "$anchor",
        "$dynamicAnchor",
        "$dynamicRef",
        "$recursiveRef",
    ];
    let document = Document::new(schema, side);
    let is_gathered = document.nodes.iter().enumerate().all(|(index, node)| {
        let is_stray = |(keyword, _)| match keyword {
            "$defs" | "$id" => index != ROOT,
            _ => ADDRESSING.contains(&keyword),
        };
        let is_plain = |target: usize| {
            let target = &document.nodes[target];
            target.under() == Some("$defs")
                && node.reference() == pointer::to_reference(&document.local_pointer(target))
        };
        !node.keywords().any(is_stray) && node.target.and_then(Result::ok).is_none_or(is_plain)
    });
    let gather = || rewrite_references(&document, &|_, _| true, Leftovers::Gathered, usize::MAX);
    if !is_gathered && let Some(gathered) = gather() {
        *schema = gathered;
        walk::rewrite(schema, &mut |schema| drop(take_all(schema, &ADDRESSING)));
    }
}
