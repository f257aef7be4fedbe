//! Finds the changed descriptions and defaults that the walk does not reach, such as those under `not` or `then`.

use crate::diff::Change;
use crate::diff::words::{self, whole};
use serde_json::Value;
use std::collections::HashSet;
use tooldef_core::schema::{Side, walk};

const DESCRIPTION: &str = "description";

/// The changes that are not in `shown`: each text that is new to the schema and stands in a part that was there before,
/// and each argument's `default` under a condition that is no longer what it was.
pub(super) fn overlooked(side: Side, old: &Value, new: &Value, shown: &[Change]) -> Vec<Change> {
    let mut known: HashSet<_> = shown
        .iter()
        .filter(|change| change.pointer.ends_with(DESCRIPTION))
        .filter_map(|change| change.new.as_ref()?.as_str())
        .collect();
    walk::visit(old, |node| known.extend(node.schema[DESCRIPTION].as_str()));
    // Where a whole part is reported, the old schema may have another one at its pointer.
    let reported: HashSet<_> = shown.iter().map(|change| change.pointer.as_str()).collect();
    let is_in_new_branch = |pointer: &str| {
        let ends = pointer.match_indices('/').map(|(at, _)| at);
        let mut prefixes = ends.map(|end| &pointer[..end]).chain([pointer]);
        prefixes.any(|prefix| is_list_member(prefix) && reported.contains(prefix))
    };

    let lead = format!("{}: ", whole(side));
    let mut changes = Vec::new();
    walk::visit(new, |node| {
        if let Some(text) = node.schema[DESCRIPTION].as_str()
            && !known.contains(text)
            && let Some(earlier) = old.pointer(node.pointer)
            && earlier["const"] == node.schema["const"]
            && !is_in_new_branch(node.pointer)
        {
            let values = [earlier, node.schema].map(|schema| schema.get(DESCRIPTION));
            let pointer = format!("{}/{DESCRIPTION}", node.pointer);
            changes.push(Change::of_annotation(&pointer, &lead, DESCRIPTION, values));
        }
    });
    walk::visit(old, |node| {
        let is_condition =
            |token: &str| matches!(token, "then" | "else" | "dependentSchemas" | "dependencies");
        if side == Side::Input
            && node.schema.get("default").is_some()
            && node.pointer.split('/').any(is_condition)
            && let Some(now) = new.pointer(node.pointer)
        {
            let values = [node.schema, now].map(|schema| schema.get("default"));
            let pointer = format!("{}/default", node.pointer);
            if !words::are_same(values) && !reported.contains(pointer.as_str()) {
                let change = Change::of_annotation(&pointer, &lead, "default", values);
                changes.push(change.of_default_in_use());
            }
        }
    });
    changes
}

fn is_list_member(pointer: &str) -> bool {
    let last = pointer.rsplit('/').next().unwrap_or_default();
    last.parse::<usize>().is_ok()
}
