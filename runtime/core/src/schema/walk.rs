//! The one walker: it enters the keywords that hold schemas, in any draft, and not those that hold names or data.
//!
//! It follows no reference, so it visits each place once. Its depth is that of the document, which every reader of
//! outside JSON limits.

use super::keywords::{self, Takes};
use super::pointer;
use serde_json::Value;

pub use super::keywords::{Holds, Judges};
pub use super::read::is_schema;

/// How `keyword` holds schemas and what they judge; `None` for a keyword that holds data.
pub fn keyword(keyword: &str) -> Option<(Holds, Judges)> {
    match keywords::find(keyword).takes {
        Takes::Schemas(holds, judges) => Some((holds, judges)),
        _ => None,
    }
}

/// Where a schema sits under its keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot<'a> {
    /// It is the keyword's value.
    Only,
    /// It is an element of the keyword's array.
    Index(usize),
    /// It is a member of the keyword's object.
    Name(&'a str),
}

/// The step from a schema to one directly inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step<'a> {
    /// The parent's keyword.
    pub keyword: &'a str,
    /// The place under that keyword.
    pub slot: Slot<'a>,
    /// What the inner schema judges.
    pub judges: Judges,
}

impl Step<'_> {
    /// Appends this step to a JSON pointer.
    pub fn push_to(&self, to: &mut String) {
        pointer::push(to, self.keyword);
        match self.slot {
            Slot::Only => {}
            Slot::Index(index) => pointer::push(to, &index.to_string()),
            Slot::Name(name) => pointer::push(to, name),
        }
    }

    /// The pointer that this step leads to from `parent`.
    pub(crate) fn pointer_from(&self, parent: &str) -> String {
        let mut pointer = parent.to_owned();
        self.push_to(&mut pointer);
        pointer
    }
}

/// One body for the shared and the mutable borrow, which Rust cannot abstract over.
macro_rules! children {
    ($members:expr) => {{
        let mut found = Vec::new();
        for (name, value) in $members.into_iter().flatten() {
            let Some((holds, judges)) = keyword(name) else {
                continue;
            };
            let step = |slot| Step {
                keyword: name,
                slot,
                judges,
            };
            match (holds, value) {
                (Holds::List | Holds::OneOrList, Value::Array(list)) => {
                    let list = IntoIterator::into_iter(list).enumerate();
                    found.extend(list.map(|(index, child)| (step(Slot::Index(index)), child)));
                }
                (Holds::Map, Value::Object(map)) => {
                    let map = IntoIterator::into_iter(map);
                    found.extend(map.map(|(name, child)| (step(Slot::Name(name)), child)));
                }
                (Holds::One | Holds::OneOrList, child) => found.push((step(Slot::Only), child)),
                _ => {}
            }
        }
        found.retain(|(_, child)| is_schema(child));
        found
    }};
}

/// The schemas directly inside `schema`, in document order. Malformed members are passed over.
pub fn children(schema: &Value) -> Vec<(Step<'_>, &Value)> {
    children!(schema.as_object())
}

/// `children`, to change them.
pub fn children_mut(schema: &mut Value) -> Vec<(Step<'_>, &mut Value)> {
    children!(schema.as_object_mut())
}

/// A schema that [`visit`] has reached.
#[derive(Clone, Copy, Debug)]
pub struct Visited<'a, 'walk> {
    /// The schema.
    pub schema: &'a Value,
    /// Its JSON pointer, from the root.
    pub pointer: &'walk str,
    /// The steps from the root; empty at the root.
    pub path: &'walk [Step<'a>],
}

/// Calls `each` on `root` and on every schema inside it, parents first.
pub fn visit<'a>(root: &'a Value, mut each: impl FnMut(Visited<'a, '_>)) {
    fn descend<'a>(
        schema: &'a Value,
        pointer: &mut String,
        path: &mut Vec<Step<'a>>,
        each: &mut dyn FnMut(Visited<'a, '_>),
    ) {
        each(Visited {
            schema,
            pointer,
            path,
        });
        let length = pointer.len();
        for (step, child) in children(schema) {
            step.push_to(pointer);
            path.push(step);
            descend(child, pointer, path, each);
            path.pop();
            pointer.truncate(length);
        }
    }
    descend(root, &mut String::new(), &mut Vec::new(), &mut each);
}

/// The names of the properties that `root` declares, at any depth.
pub fn property_names(root: &Value) -> Vec<&str> {
    let mut names = Vec::new();
    visit(root, |visited| {
        names.extend(super::read::properties(visited.schema).map(|(name, _)| name));
    });
    names
}

/// Calls `each` on every schema inside `root` and then on `root`: children first.
pub fn rewrite(root: &mut Value, each: &mut dyn FnMut(&mut Value)) {
    for (_, child) in children_mut(root) {
        rewrite(child, each);
    }
    each(root);
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn names_and_data_that_look_like_keywords_are_not_visited() {
        let schema = json!({
            "properties": {"items": {"const": {"not": {}}}, "a/b": true},
            "default": {"properties": {"x": {}}},
            "dependencies": {"a": ["b"], "c": {"items": [{}]}},
        });
        let mut seen = Vec::new();
        visit(&schema, |node| seen.push(node.pointer.to_owned()));
        let expected = [
            "",
            "/properties/items",
            "/properties/a~1b",
            "/dependencies/c",
            "/dependencies/c/items/0",
        ];
        assert_eq!(seen, expected);
    }
}
