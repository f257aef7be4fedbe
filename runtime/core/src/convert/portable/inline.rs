//! Replaces references by what they point at, and drops the definitions that nothing uses.
//!
//! The schema is written anew from its graph. A reference that stays becomes a pointer from the root, so that no inner
//! id or anchor is needed, and none is copied twice.

use super::merge::{add_exactly, merge};
use crate::convert::naming::hoisted_name;
use crate::schema::document::{Document, Node, ROOT, byte_size};
use crate::schema::walk::{self, Holds, Judges};
use crate::schema::{Dialect, Side, dialect, pointer, read};
use serde_json::{Map, Value};
use std::collections::{HashMap, HashSet};

/// Inlining may make a schema this many times larger, within the two sizes below. Past that, references stay.
const MAX_GROWTH: usize = 32;
const ALWAYS_ALLOWED_BYTES: usize = 64 * 1024;
const MAX_ADDED_BYTES: usize = 16 * 1024 * 1024;
/// Schemas and references, one within the other. Each is up to two levels of JSON, of which parsers read 128.
const MAX_LEVELS: usize = 56;

/// `schema` without the references and definitions that it can do without; `None` if it is best left alone.
pub(super) fn inline(schema: &Value, side: Side) -> Option<Value> {
    let document = Document::new(schema, side);
    let graph = document.applied();
    let is_used = graph.reached_from([ROOT]);
    let is_in_use = |kind: fn(&Node<'_>) -> bool| document.find(kind).any(|index| is_used[index]);
    let has_work = |node: &Node<'_>| read::has_any(node.schema, &["$ref", "$defs", "definitions"]);
    let is_foreign = |node: &Node<'_>| dialect::of(node.schema) != Some(Dialect::Draft2020_12);
    if !is_in_use(has_work) || is_in_use(depends_on_place) || document.nodes.iter().any(is_foreign)
    {
        return None;
    }

    let target = |index: usize| document.nodes[index].target?.ok();
    let recursive: HashSet<_> = document.on_cycles(&graph).filter_map(target).collect();
    let size = byte_size(schema);
    let budget = size
        .saturating_mul(MAX_GROWTH)
        .clamp(ALWAYS_ALLOWED_BYTES, size.saturating_add(MAX_ADDED_BYTES));
    let write = |stays: Stays<'_>| rewrite_references(&document, stays, Leftovers::InPlace, budget);
    write(&|target, _| recursive.contains(&target)).or_else(|| write(&|_, _| true))
}

/// Whether a reference to a target stays one, given the targets whose copies it stands in.
type Stays<'a> = &'a dyn Fn(usize, &[usize]) -> bool;

/// Where the references that stay point.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Leftovers {
    /// At the target's own place if it judges something there, and otherwise into `$defs`.
    InPlace,
    /// Into `$defs`, which gets a copy of every target.
    Gathered,
    /// Into a `$defs` that is not written, as the caller replaces them.
    Dangle,
}

/// The schema of `document`, with a copy of its target for each reference but those that stay. It is `None` past about
/// `budget` bytes, or the limit on levels.
pub(crate) fn rewrite_references(
    document: &Document<'_>,
    stays: Stays<'_>,
    leftovers: Leftovers,
    budget: usize,
) -> Option<Value> {
    let inliner = Inliner {
        document,
        stays,
        leftovers,
        budget,
        open: Vec::new(),
        hoisted: Hoisted::default(),
    };
    inliner.document()
}

/// Whether `node` could mean something else once schemas have moved.
fn depends_on_place(node: &Node<'_>) -> bool {
    node.has("$dynamicRef")
        || node.has("$recursiveRef")
        || node.has("$ref") && !matches!(node.target, Some(Ok(_)))
}

/// The targets that go into the root's `$defs`.
#[derive(Default)]
struct Hoisted {
    order: Vec<usize>,
    names: HashMap<usize, String>,
    taken: HashSet<String>,
}

/// Its methods give `None` past a limit, or for a schema that is malformed.
struct Inliner<'d, 'a> {
    document: &'d Document<'a>,
    stays: Stays<'d>,
    leftovers: Leftovers,
    budget: usize,
    /// The targets that are being copied, one within the other.
    open: Vec<usize>,
    hoisted: Hoisted,
}

impl Inliner<'_, '_> {
    fn document(mut self) -> Option<Value> {
        let mut root = self.keywords(ROOT, 0)?;
        if let Some(Ok(target)) = self.document.root().target {
            // Clients look for `type` and `properties` at the root, so even a recursive target is copied there once.
            let is_endless = self.stays(target) && self.document.nodes[target].has("$ref");
            let is_input = self.document.side == Side::Input;
            let hurts = |copy: &Value| {
                is_input && read::has_any(copy, &["allOf", "anyOf", "oneOf", "enum", "not"])
            };
            let is_merged = !is_endless && {
                let copy = self.copy(target, 1)?;
                !hurts(&copy) && merge(&mut root, copy).is_ok()
            };
            if !is_merged {
                root.insert("$ref".to_owned(), self.reference(target));
            }
        }
        if self.leftovers == Leftovers::Dangle {
            return Some(root.into());
        }
        let mut definitions = Map::new();
        while let Some(&target) = self.hoisted.order.get(definitions.len()) {
            let schema = self.schema(target, 1)?;
            definitions.insert(self.hoisted.names[&target].clone(), schema);
        }
        if !definitions.is_empty() {
            root.insert("$defs".to_owned(), definitions.into());
        }
        Some(root.into())
    }

    fn stays(&self, target: usize) -> bool {
        (self.stays)(target, &self.open)
    }

    fn copy(&mut self, target: usize, level: usize) -> Option<Value> {
        self.open.push(target);
        let copy = self.schema(target, level);
        self.open.pop();
        copy
    }

    fn schema(&mut self, index: usize, level: usize) -> Option<Value> {
        let node = &self.document.nodes[index];
        if !node.schema.is_object() {
            return self.data(node.schema);
        }
        let mut keywords = self.keywords(index, level)?;
        match node.target {
            Some(Ok(target)) if self.stays(target) => {
                keywords.shift_insert(0, "$ref".to_owned(), self.reference(target));
            }
            Some(Ok(target)) => {
                let copy = self.copy(target, level + 1)?;
                if keywords.is_empty() {
                    return Some(copy);
                }
                let mut schema = keywords.into();
                add_exactly(&mut schema, copy);
                return Some(schema);
            }
            _ => {}
        }
        Some(keywords.into())
    }

    /// The keywords of a node, but for its `$ref` and what serves only references.
    fn keywords(&mut self, index: usize, level: usize) -> Option<Map<String, Value>> {
        if level > MAX_LEVELS && !self.open.is_empty() {
            return None;
        }
        let mut keywords = Map::new();
        for (keyword, value) in self.document.nodes[index].keywords() {
            self.spend(keyword.len() + 4)?;
            let value = match (keyword, walk::keyword(keyword), value) {
                ("$ref", ..) | (_, Some((_, Judges::Nothing)), _) => continue,
                ("$id" | "$anchor" | "$dynamicAnchor" | "$schema", ..) if level > 0 => continue,
                (_, Some((Holds::List | Holds::OneOrList, _)), Value::Array(list)) => {
                    let children = list.iter().map(|child| self.child(child, level));
                    children.collect::<Option<_>>()?
                }
                (_, Some((Holds::Map, _)), Value::Object(map)) => {
                    self.spend(map.keys().map(|name| name.len() + 4).sum())?;
                    let member = |(name, child)| Some((name, self.child(child, level)?));
                    map.iter().map(member).collect::<Option<_>>()?
                }
                (_, Some((Holds::One | Holds::OneOrList, _)), child) => self.child(child, level)?,
                (.., data) => self.data(data)?,
            };
            keywords.insert(keyword.to_owned(), value);
        }
        Some(keywords)
    }

    fn child(&mut self, child: &Value, level: usize) -> Option<Value> {
        self.spend(2)?;
        match child {
            Value::Object(_) => self.schema(self.document.index_of(child), level + 1),
            data => self.data(data),
        }
    }

    fn data(&mut self, value: &Value) -> Option<Value> {
        self.spend(byte_size(value))?;
        Some(value.clone())
    }

    fn spend(&mut self, bytes: usize) -> Option<()> {
        self.budget = self.budget.checked_sub(bytes)?;
        Some(())
    }

    /// The reference to `target` in the schema being written.
    fn reference(&mut self, target: usize) -> Value {
        let mut pointer = self.document.local_pointer(&self.document.nodes[target]);
        if self.leftovers == Leftovers::Gathered || !self.keeps_its_place(target) {
            let (order, taken) = (&mut self.hoisted.order, &mut self.hoisted.taken);
            let name = self.hoisted.names.entry(target).or_insert_with(|| {
                let place = if target == ROOT { "/root" } else { &pointer };
                let name = hoisted_name(place, order.len(), |name| taken.contains(name));
                taken.insert(name.clone());
                order.push(target);
                name
            });
            pointer = pointer::join("/$defs", name);
        }
        pointer::to_reference(&pointer).into()
    }

    fn keeps_its_place(&self, index: usize) -> bool {
        match self.document.nodes[index].parent {
            Some((parent, step)) => step.judges != Judges::Nothing && self.keeps_its_place(parent),
            None => index == ROOT,
        }
    }
}
