//! llama.cpp, which turns each input schema into a grammar, and then parses that grammar.

use super::facts::Facts;
use super::harm::{Fault, Findings, Reach};
use crate::pattern::{Piece, counts, pieces};
use crate::schema::document::{Document, has_type};
use crate::schema::read;
use crate::schema::walk::Step;
use crate::table;
use crate::text::quote;
use serde_json::Value;

pub(super) static FACTS: Facts = Facts {
    name: "llama-cpp",
    measured_on: "llama.cpp 9222",
    harms: &[harms! {
        [UNKNOWN_TYPE INVALID_SCHEMA] Input Request Measured
            if |it| it.stops_a_typed_reader() && it.keyword != "enum" && converts(it.schema, it.keyword);
        [MISSING_TYPE] Input Request Measured if |it| it.schema.is_boolean();
        [HUGE_BOUND] Input Request Measured if is_left_without_a_bound;
        [UNRESOLVED_REF] Input Request Measured;
        [REF_FORM] Input Request Measured if |it| !it.text.starts_with("#/");
        // Builds after the one that was run are reported to take these, but for some repetitions.
        [PATTERN_UNANCHORED GRAMMAR_ESCAPE LONG_REPETITION] Input OldBuilds Measured;
        [LONG_REPETITION] Input Request Measured if |it| !it.is_mild;
    }],
    check: Some(check),
    ..Facts::UNKNOWN
};

/// The most rules that the grammar's parser writes for one repetition. Old builds stop one short of it.
const MOST_RULES: usize = 2000;
/// The converter's own value for "no limit".
const UNLIMITED: usize = i32::MAX as usize;
/// The formats that have a rule of their own, which takes the place of the lengths.
const FORMATS: [&str; 4] = ["uuid", "date", "time", "date-time"];
/// What may follow a backslash in a grammar.
const ESCAPES: &str = r#"xuUtrn\"[]"#;
/// Outside a class, the converter takes the backslash off these.
const UNESCAPED: &str = "^$.()|{}*+?";

/// It writes "no bound" as the ends of a 64-bit integer, and fails when it is left with none.
fn is_left_without_a_bound(fault: &Fault<'_>) -> bool {
    let is_no_bound = |keyword: &&str| match fault.schema[keyword].as_i64() {
        Some(i64::MAX) => *keyword == "maximum",
        Some(i64::MIN) => *keyword == "minimum",
        _ => !fault.has(keyword),
    };
    let bounds = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];
    converts(fault.schema, fault.keyword) && bounds.iter().all(is_no_bound)
}

fn check(document: &Document<'_>, found: &mut Findings<'_>) {
    let reach = Reach::new(document, |node, Step { keyword, .. }| {
        converts(node.schema, keyword)
    });
    // References are resolved before the conversion, wherever they stand.
    reach.spare(found, |finding, _| {
        !finding.is_of(&table::UNRESOLVED_REF) && !finding.is_of(&table::REF_FORM)
    });
    for node in reach.nodes() {
        if node.schema["pattern"].is_string() && converts(node.schema, "pattern") {
            check_pattern(node.fault_in("pattern"), found);
        }
        for keyword in ["minLength", "maxLength", "minItems", "maxItems"] {
            let count = read::count(&node.schema[keyword]).unwrap_or_default();
            let count = usize::try_from(count).unwrap_or(usize::MAX);
            // The elements of an array after the first are what is repeated, and each takes two rules.
            let (repeats, rules_for_each) = match keyword {
                "minItems" | "maxItems" => (count.saturating_sub(1), 2),
                _ => (count, 1),
            };
            let rules = repeats.saturating_mul(rules_for_each);
            if rules >= MOST_RULES && count != UNLIMITED && converts(node.schema, keyword) {
                let is_ignored = keyword.starts_with("max") && repeats > MOST_RULES;
                let is_mild = is_ignored || rules == MOST_RULES;
                let fault = node.fault_in(keyword).mild_if(is_mild);
                let message = format!("`{keyword}` is {count}");
                found.report(&table::LONG_REPETITION, fault, message);
            }
        }
    }
}

/// Whether the converter reads `keyword` in `schema`. It takes the first form that fits, and ignores all else.
fn converts(schema: &Value, keyword: &str) -> bool {
    let has = |keyword: &str| schema.get(keyword).is_some();
    let overriding = ["$ref", "oneOf", "anyOf", "const", "enum"];
    if let Some(first) = overriding.into_iter().find(|keyword| has(keyword)) {
        return keyword == first;
    }
    let may_be = |name| !has("type") || has_type(schema, name);
    let has_format = FORMATS.iter().any(|format| schema["format"] == *format);
    match keyword {
        "type" | "format" => true,
        "properties" | "additionalProperties" => may_be("object"),
        "allOf" => may_be("object") && !has("properties"),
        "items" => may_be("array"),
        "prefixItems" => may_be("array") && !has("items"),
        "minItems" | "maxItems" => may_be("array") && schema["items"].is_object(),
        "pattern" => may_be("string"),
        "minLength" | "maxLength" => has_type(schema, "string") && !has("pattern") && !has_format,
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => {
            has_type(schema, "integer")
        }
        _ => false,
    }
}

fn check_pattern(fault: Fault<'_>, found: &mut Findings<'_>) {
    let pattern = fault.text;
    if !pattern.starts_with('^') || !pattern.ends_with('$') {
        let message = format!("{} is not anchored at both ends", quote(pattern));
        found.report(&table::PATTERN_UNANCHORED, fault, message);
    }
    let pieces = without_special_groups(pieces(pattern));
    let is_unknown = |piece: &&Piece| {
        let is_known = ESCAPES.contains(piece.character)
            || !piece.is_in_class && UNESCAPED.contains(piece.character);
        piece.is_escaped && !is_known
    };
    if let Some(piece) = pieces.iter().find(is_unknown) {
        let message = format!("llama.cpp's grammars have no `\\{}`", piece.character);
        found.report(&table::GRAMMAR_ESCAPE, fault, message);
    }
    let largest = counts(&pieces).map(|(_, most)| most).max().unwrap_or(0);
    if largest >= MOST_RULES {
        let is_mild = counts(&pieces).all(|(least, _)| least <= MOST_RULES);
        let message = format!("the pattern counts to {largest}");
        found.report(&table::LONG_REPETITION, fault.mild_if(is_mild), message);
    }
}

/// The converter skips each group that starts with `(?`, other than `(?:`.
fn without_special_groups(pieces: Vec<Piece>) -> Vec<Piece> {
    let mut kept = Vec::new();
    let mut skipped_depth = 0;
    let is_at = |index: usize, syntax| pieces.get(index).is_some_and(|it| it.is_syntax(syntax));
    for (index, piece) in pieces.iter().enumerate() {
        let is_special = is_at(index + 1, '?') && !is_at(index + 2, ':');
        if piece.is_syntax('(') && (skipped_depth > 0 || is_special) {
            skipped_depth += 1;
        } else if skipped_depth == 0 {
            kept.push(*piece);
        } else if piece.is_syntax(')') {
            skipped_depth -= 1;
        }
    }
    kept
}
