//! One of a tool's schemas as a graph: every schema in it, with its parent and where its `$ref` leads.

pub(crate) use crate::json::byte_size;

use crate::schema::walk::{self, Judges, Step};
use crate::schema::{Dialect, Side, dialect};
use crate::schema::{References, Unresolved};
use crate::schema::{pointer, read};
use serde_json::Value;
use std::collections::HashMap;

/// A schema in a [`Document`]. Others are named by their index in [`Document::nodes`].
pub(crate) struct Node<'a> {
    pub(crate) schema: &'a Value,
    /// The root has none, and nor has a reference's target under an unknown keyword, such as OpenAPI's `components`.
    pub(crate) parent: Option<(usize, Step<'a>)>,
    pub(crate) target: Option<Result<usize, Unresolved>>,
    /// The pointer of a node without a parent, from the schema's root.
    origin: String,
}

impl<'a> Node<'a> {
    /// The parent's keyword that holds this schema.
    pub(crate) fn under(&self) -> Option<&'a str> {
        self.parent.map(|(_, step)| step.keyword)
    }

    /// Whether this is the schema of a top-level property.
    pub(crate) fn is_top_property(&self) -> bool {
        matches!(self.parent, Some((ROOT, step)) if step.keyword == "properties")
    }

    /// Whether it stands under an unknown keyword, so that only a reference makes it a schema.
    pub(crate) fn is_outlying(&self) -> bool {
        !self.origin.is_empty()
    }

    pub(crate) fn keywords(&self) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
        members(self.schema)
    }

    /// The text of its `$ref`.
    pub(crate) fn reference(&self) -> &'a str {
        self.schema["$ref"].as_str().unwrap_or_default()
    }

    pub(crate) fn has(&self, keyword: &str) -> bool {
        self.schema.get(keyword).is_some()
    }
}

/// The index of the root.
pub(crate) const ROOT: usize = 0;

pub(crate) struct Document<'a> {
    pub(crate) side: Side,
    /// `None` if the label names a dialect that cannot be converted.
    pub(crate) dialect: Option<Dialect>,
    /// In document order, so a parent comes before its children.
    pub(crate) nodes: Vec<Node<'a>>,
    by_address: HashMap<*const Value, usize>,
}

impl<'a> Document<'a> {
    pub(crate) fn new(root: &'a Value, side: Side) -> Self {
        let dialect = dialect::of(root);
        let mut document = Self {
            side,
            dialect,
            nodes: Vec::new(),
            by_address: HashMap::new(),
        };
        document.enter(root, "");
        if document.nodes.iter().any(|node| node.has("$ref")) {
            let references = References::new(root, dialect.unwrap_or(Dialect::Draft2020_12));
            let mut at = 0;
            while let Some(node) = document.nodes.get(at) {
                let target = references.lookup(node.schema);
                document.nodes[at].target = target.map(|target| {
                    target.map(|target| document.enter(target.schema, &target.pointer))
                });
                at += 1;
            }
        }
        document
    }

    /// The index of `schema`. If it is new, it is added with all inside it.
    fn enter(&mut self, schema: &'a Value, origin: &str) -> usize {
        let mut pending = vec![(schema, None)];
        while let Some((schema, parent)) = pending.pop() {
            let index = self.nodes.len();
            if *self.by_address.entry(schema).or_insert(index) == index {
                let origin = if parent.is_none() { origin } else { "" }.to_owned();
                self.nodes.push(Node {
                    schema,
                    parent,
                    target: None,
                    origin,
                });
                let children = walk::children(schema).into_iter().rev();
                pending.extend(children.map(|(step, child)| (child, Some((index, step)))));
            }
        }
        self.index_of(schema)
    }

    /// The index of a schema of this document.
    pub(crate) fn index_of(&self, schema: &Value) -> usize {
        self.by_address[&std::ptr::from_ref(schema)]
    }

    pub(crate) fn root(&self) -> &Node<'a> {
        &self.nodes[ROOT]
    }

    /// The pointer of `node` from the schema's root.
    pub(crate) fn local_pointer(&self, node: &Node<'a>) -> String {
        let (mut steps, mut node) = (Vec::new(), node);
        while let Some((parent, step)) = node.parent {
            steps.push(step);
            node = &self.nodes[parent];
        }
        let mut pointer = node.origin.clone();
        for step in steps.iter().rev() {
            step.push_to(&mut pointer);
        }
        pointer
    }

    /// The pointer of `node` inside the tool.
    pub(crate) fn pointer(&self, node: &Node<'a>) -> String {
        format!("/{}{}", self.side.field(), self.local_pointer(node))
    }

    /// The innermost node around `pointer`, which starts at the schema's root, and the tokens that lead on from it.
    pub(crate) fn around(&self, pointer: &str) -> (usize, Vec<String>) {
        let (mut value, mut node, mut below) = (self.root().schema, ROOT, Vec::new());
        for token in pointer::tokens(pointer) {
            value = match token.parse::<usize>() {
                Ok(index) if value.is_array() => &value[index],
                _ => &value[&token],
            };
            match self.by_address.get(&std::ptr::from_ref(value)) {
                Some(inner) => (node, below) = (*inner, Vec::new()),
                None => below.push(token),
            }
        }
        (node, below)
    }

    /// The indices of the nodes that are `wanted`.
    pub(crate) fn find(&self, wanted: impl Fn(&Node<'a>) -> bool) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(move |index| wanted(&self.nodes[*index]))
    }

    /// The nodes whose `$ref` lies on a cycle of `graph`.
    pub(crate) fn on_cycles(&self, graph: &Graph) -> impl Iterator<Item = usize> + use<'_, 'a> {
        let components = graph.components();
        (0..self.nodes.len()).filter(move |index| {
            let target = self.nodes[*index].target.and_then(Result::ok);
            target.is_some_and(|target| components[target] == components[*index])
        })
    }

    /// The edges from each schema to those that it applies, to the same value or to a part of it.
    pub(crate) fn applied(&self) -> Graph {
        self.edges(|_, step, _| step.judges != Judges::Nothing)
    }

    /// The edges from each schema to those that it applies to the same value.
    pub(crate) fn applied_in_place(&self) -> Graph {
        self.edges(|_, step, _| step.judges == Judges::Same)
    }

    /// For each node, the target of its `$ref` and the children that `follows` picks, given parent, step and child.
    pub(crate) fn edges(
        &self,
        mut follows: impl FnMut(usize, Step<'a>, &Node<'a>) -> bool,
    ) -> Graph {
        let mut edges = vec![Vec::new(); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            edges[index].extend(node.target.and_then(Result::ok));
            for (step, child) in walk::children(node.schema) {
                let child = self.index_of(child);
                if follows(index, step, &self.nodes[child]) {
                    edges[index].push(child);
                }
            }
        }
        Graph(edges)
    }
}

/// The edges that leave each node. Nothing here recurses, as a chain of references can be as long as the document.
pub(crate) struct Graph(Vec<Vec<usize>>);

impl Graph {
    /// The same edges, each in the other direction.
    pub(crate) fn reversed(&self) -> Self {
        let mut reversed = vec![Vec::new(); self.0.len()];
        for (from, targets) in self.0.iter().enumerate() {
            for &to in targets {
                reversed[to].push(from);
            }
        }
        Self(reversed)
    }

    /// For each node, whether it is one of `starts` or lies on a path from one.
    pub(crate) fn reached_from(&self, starts: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut reached = vec![false; self.0.len()];
        let mut pending: Vec<_> = starts.into_iter().collect();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reached[node], true) {
                pending.extend(&self.0[node]);
            }
        }
        reached
    }

    /// For each node, a number that it shares with exactly the nodes on a cycle with it (Kosaraju's algorithm).
    fn components(&self) -> Vec<usize> {
        let count = self.0.len();
        let (mut seen, mut finished) = (vec![false; count], Vec::new());
        let Self(reversed) = self.reversed();
        let mut pending: Vec<_> = (0..count).map(|node| (node, false)).collect();
        while let Some((node, is_done)) = pending.pop() {
            if is_done {
                finished.push(node);
            } else if !std::mem::replace(&mut seen[node], true) {
                pending.push((node, true));
                for &next in &self.0[node] {
                    pending.push((next, false));
                }
            }
        }
        let mut components = vec![usize::MAX; count];
        let mut pending: Vec<_> = finished.into_iter().map(|node| (node, node)).collect();
        while let Some((node, component)) = pending.pop() {
            if components[node] == usize::MAX {
                components[node] = component;
                pending.extend(reversed[node].iter().map(|&earlier| (earlier, component)));
            }
        }
        components
    }
}

/// The pointers of the schemas in `root` whose `$ref` leads back to them.
pub fn recursive_references(root: &Value, side: Side) -> Vec<String> {
    let document = Document::new(root, side);
    let holders = document.on_cycles(&document.applied());
    Vec::from_iter(holders.map(|index| document.local_pointer(&document.nodes[index])))
}

/// The members of an object; none for any other value.
pub fn members(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let members = value.as_object().into_iter().flatten();
    members.map(|(name, value)| (name.as_str(), value))
}

/// The elements of an array; none for any other value.
pub fn elements(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Whether the `type` of `schema` is `name`, or lists it.
pub(crate) fn has_type(schema: &Value, name: &str) -> bool {
    read::types(schema).any(|listed| listed == name)
}
