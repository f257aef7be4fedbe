//! The remedies that add, drop or respell keywords where they stand.

use super::merge::merge;
use crate::convert::covers::type_covers;
use crate::convert::tuple::{self, is_portable_tuple};
use crate::pattern;
use crate::schema::document::{Document, Node, ROOT, elements, has_type, members};
use crate::schema::walk::Step;
use crate::schema::{Side, edit, keywords, read, walk};
use serde_json::{Value, json};

/// Each merge reads all that was merged before it, so a longer `allOf` would take quadratic time.
const MAX_MERGED_PARTS: usize = 64;

/// The keywords that some client refuses on a type which they are not about.
const REFUSED_WHEN_IDLE: [&str; 6] = [
    "properties",
    "required",
    "additionalProperties",
    "items",
    "minItems",
    "pattern",
];

/// A 2020-12 schema, after the remedies that are due in it.
pub(super) fn apply_all(schema: &Value, side: Side) -> Value {
    let merged = merged_root(schema, side);
    let before = merged.as_ref().unwrap_or(schema);
    let document = Document::new(before, side);
    let ties = Ties::new(&document);
    let mut after = before.clone();
    // Children come first, so that a remedy which copies or moves them takes them as changed.
    for (index, node) in document.nodes.iter().enumerate().rev() {
        if let Some(schema) = after.pointer_mut(&document.local_pointer(node)) {
            if index == ROOT {
                complete_root(schema, &ties);
            }
            if side == Side::Input {
                apply_to_input(schema, index, &ties);
            }
            apply_to_either(schema, index, &ties);
        }
    }
    after
}

/// What ties the schemas of a document to each other, so that an edit of one would change the meaning of another.
struct Ties<'a> {
    document: &'a Document<'a>,
    /// A dynamic reference may point at any schema.
    is_dynamic: bool,
    /// For each node, whether it or a schema inside it has a name or is pointed at, so that it must not move or be copied.
    is_pinned: Vec<bool>,
    /// For each node, whether an `unevaluatedItems` sees which elements it evaluates.
    is_watched: Vec<bool>,
}

impl<'a> Ties<'a> {
    fn new(document: &'a Document<'a>) -> Self {
        let nodes = &document.nodes;
        let is_dynamic = |node: &Node<'_>| node.has("$dynamicRef") || node.has("$recursiveRef");
        let is_dynamic = nodes.iter().any(is_dynamic);
        let is_named =
            |node: &Node<'_>| read::has_any(node.schema, &["$id", "$anchor", "$dynamicAnchor"]);
        let mut is_pinned: Vec<_> = nodes.iter().map(is_named).collect();
        for target in nodes.iter().filter_map(|node| node.target?.ok()) {
            is_pinned[target] = true;
        }
        for (index, node) in nodes.iter().enumerate().rev() {
            if let Some((parent, _)) = node.parent {
                is_pinned[parent] |= is_pinned[index];
            }
        }
        let watchers = document.find(|node| node.has("unevaluatedItems"));
        let mut is_watched = document.applied_in_place().reached_from(watchers);
        if is_dynamic && is_watched.contains(&true) {
            is_watched.fill(true);
        }
        Self {
            document,
            is_dynamic,
            is_pinned,
            is_watched,
        }
    }

    /// Whether `part` of the document is a schema that may move or be copied.
    fn can_move(&self, part: &Value) -> bool {
        walk::is_schema(part) && !self.is_pinned[self.document.index_of(part)]
    }
}

fn complete_root(schema: &mut Value, ties: &Ties<'_>) {
    let (document, root) = (ties.document, ties.document.root());
    let is_input = document.side == Side::Input;
    // Arguments are always an object, but a reference to the root may judge any value.
    let is_target = ties.is_dynamic || document.nodes.iter().any(|it| it.target == Some(Ok(ROOT)));
    if !root.has("type") && (is_input && !is_target || implies_object(root.schema)) {
        edit::set(schema, "type", "object");
    }
    if is_input && !root.has("properties") && schema["type"] == "object" {
        edit::set(schema, "properties", json!({}));
    }
}

fn apply_to_input(schema: &mut Value, index: usize, ties: &Ties<'_>) {
    let before = ties.document.nodes[index].schema;
    for keyword in REFUSED_WHEN_IDLE {
        let is_pinned =
            |(step, child): (Step<'_>, _)| step.keyword == keyword && !ties.can_move(child);
        if schema.get(keyword).is_some()
            && keywords::find(keyword).is_idle_in(before)
            && !walk::children(before).into_iter().any(is_pinned)
        {
            edit::take(schema, keyword);
        }
    }
    if index != ROOT && can_move_type(before, ties) {
        let name = edit::take(schema, "type").unwrap_or_default();
        for branch in schema["anyOf"].as_array_mut().into_iter().flatten() {
            if branch.get("type").is_none() {
                edit::keywords(branch).shift_insert(0, "type".to_owned(), name.clone());
            }
        }
    }
    if let Some(respelt) = schema["pattern"].as_str().and_then(pattern::respelt) {
        edit::set(schema, "pattern", respelt);
    }
    // `items` marks every element as evaluated.
    if has_type(before, "array") && before.get("items").is_none() && !ties.is_watched[index] {
        edit::set(schema, "items", json!({}));
    }
}

fn apply_to_either(schema: &mut Value, index: usize, ties: &Ties<'_>) {
    let node = &ties.document.nodes[index];
    let hurts = ties.document.side == Side::Output || schema["items"] == false;
    if hurts && !ties.is_dynamic && is_narrow_tuple(node.schema, ties) {
        tuple::widen(edit::keywords(schema));
    }
    if has_integer_format(node.schema) {
        edit::take(schema, "format");
    }
    let is_value = matches!(
        node.under(),
        Some("properties" | "items" | "prefixItems" | "anyOf" | "oneOf" | "$defs")
    );
    if node.schema == true && is_value || node.schema == false && node.is_top_property() {
        // It writes `{}` for `true`, and `{"not": {}}` for `false`.
        edit::keywords(schema);
    }
}

/// Whether each branch of the `anyOf` in `schema` can take the `type` beside it, or already has one within it.
fn can_move_type(schema: &Value, ties: &Ties<'_>) -> bool {
    let (Some(name), branches) = (schema.get("type"), elements(&schema["anyOf"])) else {
        return false;
    };
    let takes_it = |branch: &Value| match branch.get("type") {
        Some(own) => type_covers(name, own),
        None => branch.is_object() && ties.can_move(branch) && branch.get("$ref").is_none(),
    };
    // `nullable` and a header's annotation are read together with the `type` beside them.
    let reads_type = |schema: &Value| read::has_any(schema, &["nullable", "x-mcp-header"]);
    !branches.is_empty()
        && branches.iter().all(takes_it)
        && !branches.iter().chain([schema]).any(reads_type)
}

fn has_integer_format(schema: &Value) -> bool {
    let format = schema["format"].as_str().unwrap_or_default();
    let signed = format.strip_prefix('u').unwrap_or(format);
    let is_rust_width = matches!(
        signed.strip_prefix("int"),
        Some("" | "8" | "16" | "32" | "64" | "128")
    );
    // On a string, such a format is all that tells the model to send digits.
    is_rust_width && !has_type(schema, "string")
}

fn implies_object(schema: &Value) -> bool {
    let all_branches = |keyword| {
        let branches = elements(&schema[keyword]);
        !branches.is_empty() && branches.iter().all(implies_object)
    };
    schema["type"] == "object"
        || all_branches("anyOf")
        || all_branches("oneOf")
        || elements(&schema["allOf"]).iter().any(implies_object)
}

fn is_narrow_tuple(schema: &Value, ties: &Ties<'_>) -> bool {
    let members = elements(&schema["prefixItems"]);
    !members.is_empty()
        && members.iter().all(|member| ties.can_move(member))
        && ties.can_move(&schema["items"])
        && schema.get("allOf").is_none_or(Value::is_array)
        && !is_portable_tuple(schema)
}

/// An input schema with the `allOf` at its root merged into the root, if all of it fits.
fn merged_root(schema: &Value, side: Side) -> Option<Value> {
    let parts = schema["allOf"].as_array().filter(|_| side == Side::Input)?;
    let document = Document::new(schema, side);
    let ties = Ties::new(&document);
    let can_move = |part: &Value| ties.can_move(part) && part.get("$ref").is_none();
    if !parts.iter().all(can_move) {
        return None;
    }
    // An `unevaluated*` keyword of one part would come to see what the later parts evaluate.
    let watches =
        |part: &Value| members(part).any(|(keyword, _)| keyword.starts_with("unevaluated"));
    let mut merged = schema.clone();
    while merged["allOf"].is_array() {
        let parts = edit::take_list(&mut merged, "allOf");
        if parts.len() > MAX_MERGED_PARTS || parts.iter().any(watches) {
            return None;
        }
        for part in parts {
            merge(edit::keywords(&mut merged), part).ok()?;
        }
    }
    Some(merged)
}
