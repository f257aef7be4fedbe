//! vLLM, where it holds a model to an input schema with llguidance, which compiles the schema into a grammar.

use super::facts::Facts;
use super::harm::{Fault, Findings, Reach};
use crate::pattern::pieces;
use crate::schema::document::{Document, elements, has_type, members};
use crate::schema::keywords::{self, Role};
use crate::schema::walk::{Slot, Step};
use crate::schema::{Dialect, read};
use crate::table;
use jsonschema::Draft;
use regex_syntax::hir::{Hir, HirKind};
use serde_json::Value;
use std::collections::HashSet;
use std::ptr;

pub(super) static FACTS: Facts = Facts {
    name: "vllm",
    measured_on: "llguidance 1.9.1",
    sources: &[
        "https://github.com/vllm-project/vllm/blob/03d300776651f224645d8da4fcf4d39271d0232b/vllm/v1/structured_output/backend_guidance.py",
    ],
    harms: &[harms! {
        [UNSUPPORTED_KEYWORD] Input Request Measured if is_unsupported;
        // It gives up on some of these and takes others, by the order of its search.
        [UNSUPPORTED_KEYWORD] Input Degraded Inferred("the patterns of host names, on which llguidance gives up")
            if |it| it.keyword == "maxLength" && has_a_repeated_group(it.schema["pattern"].as_str().unwrap_or_default());
        [REQUIRED_NOT_LIST UNKNOWN_TYPE INVALID_SCHEMA] Input Request Measured
            if |it| is_read(it) && keywords::find(it.keyword).may_judge() && !it.is_mild;
        [ENUM_NOT_A_SET] Input Request Measured if |it| elements(it.value()).is_empty();
        [REQUIRED_UNDECLARED] Input Request Measured
            if |it| it.schema["additionalProperties"] == false && !it.has("patternProperties");
        [INPUT_FORMAT] Input Request Measured if |it| may_be_a_string(it.schema) && !FORMATS.contains(&it.text);
        [PATTERN_LOOKAROUND STRICT_PATTERN] Input Request Measured if is_read;
        [PATTERN_NOT_RUST] Input Request Measured if |it| is_read(it) && regex_syntax::parse(it.text).is_err();
        [UNRESOLVED_REF] Input Request Measured;
    }],
    check: Some(spare_what_is_not_compiled),
    ..Facts::UNKNOWN
};

#[rustfmt::skip]
const UNIMPLEMENTED: [&str; 18] = [
    "not", "if", "then", "else", "dependencies", "dependentRequired", "dependentSchemas", "propertyNames",
    "unevaluatedProperties", "unevaluatedItems", "uniqueItems", "contains", "minContains", "maxContains",
    "$dynamicRef", "$dynamicAnchor", "$recursiveRef", "$recursiveAnchor",
];

#[rustfmt::skip]
const FORMATS: [&str; 10] = [
    "date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid",
];

/// A union of more branches is taken for one that it cannot tell apart, as each pair has to be compared.
const MOST_BRANCHES: usize = 256;

fn spare_what_is_not_compiled(document: &Document<'_>, found: &mut Findings<'_>) {
    let reach = Reach::new(document, |node, Step { keyword, .. }| {
        let row = keywords::find(keyword);
        UNIMPLEMENTED.contains(&keyword)
            || row.role == Role::Applicator && !row.is_idle_in(node.schema)
    });
    reach.spare(found, |_, _| true);

    // It refuses a schema that no value fits only where a value is required.
    let mut required = HashSet::new();
    for node in &document.nodes {
        required.extend(read::required(node.schema).map(|name| (ptr::from_ref(node.schema), name)));
    }
    let reach = Reach::new(document, |node, step| match (step.keyword, step.slot) {
        ("properties", Slot::Name(name)) => required.contains(&(ptr::from_ref(node.schema), name)),
        _ => false,
    });
    reach.spare(found, |finding, _| {
        finding.is_of(&table::ENUM_NOT_A_SET) || finding.is_of(&table::REQUIRED_UNDECLARED)
    });
}

fn is_read(fault: &Fault<'_>) -> bool {
    !keywords::find(fault.keyword).is_idle_in(fault.schema)
}

fn may_be_a_string(schema: &Value) -> bool {
    schema.get("type").is_none() || has_type(schema, "string")
}

fn is_unsupported(fault: &Fault<'_>) -> bool {
    let (schema, value) = (fault.schema, fault.value());
    match fault.keyword {
        // It skips the keywords that the label's draft does not have.
        keyword if UNIMPLEMENTED.contains(&keyword) => {
            keywords::find(keyword).since <= Draft::Draft7
                || matches!(fault.dialect(), None | Some(Dialect::Draft2020_12))
        }
        _ if !is_read(fault) => false,
        "oneOf" => !each_two(elements(value), are_told_apart),
        "patternProperties" => {
            let patterns: Vec<_> = members(value).map(|(pattern, _)| pattern).collect();
            !each_two(&patterns, |one, other| start_differently(one, other))
        }
        "minProperties" | "maxProperties" => {
            let optional = read::properties(schema).count() > read::required(schema).count();
            let is_one_of_closed = *value == 1 && schema["additionalProperties"] == false;
            optional && *value != 0 && !is_one_of_closed
        }
        // It writes the digits of a bound into a pattern, by way of a signed 64-bit integer.
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => {
            let bound = value.as_f64().unwrap_or_default();
            bound <= i64::MIN as f64 || bound > i64::MAX as f64 && !has_type(schema, "integer")
        }
        "pattern" => regex_syntax::parse(fault.text)
            .is_ok_and(|pattern| has_inner_anchor(&pattern, true, true)),
        _ => false,
    }
}

/// Whether `pattern` repeats a group without a limit, and goes on after it.
fn has_a_repeated_group(pattern: &str) -> bool {
    pieces(pattern).windows(3).any(|three| {
        let repeats = three[1].is_syntax('+') || three[1].is_syntax('*');
        three[0].is_syntax(')') && repeats && !three[2].is_syntax('$')
    })
}

/// Whether each two of `all` are `distinct`.
fn each_two<T>(all: &[T], distinct: impl Fn(&T, &T) -> bool) -> bool {
    let differs_from_later = |(at, one)| all[at + 1..].iter().all(|other| distinct(one, other));
    all.len() <= MOST_BRANCHES && all.iter().enumerate().all(differs_from_later)
}

/// Whether llguidance sees that no value fits both: by type, by listed strings, or by a required property. It does not
/// look through a reference.
fn are_told_apart(one: &Value, other: &Value) -> bool {
    let shared = &kinds(one) & &kinds(other);
    let differs_in_a_property = |holder: &Value, rest: &Value| {
        read::required(holder).any(|name| match rest["properties"].get(name) {
            Some(property) => are_told_apart(&holder["properties"][name], property),
            None => rest["additionalProperties"] == false,
        })
    };
    shared.iter().all(
        |kind| match (*kind, read::listed(one), read::listed(other)) {
            ("string" | "boolean", Some(these), Some(those)) => {
                HashSet::<_>::from_iter(these).is_disjoint(&HashSet::from_iter(those))
            }
            ("object", ..) => {
                differs_in_a_property(one, other) || differs_in_a_property(other, one)
            }
            _ => false,
        },
    )
}

/// The JSON types that `schema` plainly allows.
fn kinds(schema: &Value) -> HashSet<&str> {
    let mut kinds: HashSet<_> = match read::listed(schema) {
        _ if schema.get("type").is_some() => read::types(schema).collect(),
        Some(listed) => listed.iter().map(read::type_of).collect(),
        None => read::TYPES.into(),
    };
    if kinds.remove("integer") {
        kinds.insert("number");
    }
    kinds
}

/// Whether two patterns start with different letters, so that no name matches both.
fn start_differently(one: &str, other: &str) -> bool {
    let start = |pattern: &str| -> Vec<char> {
        let anchored = pattern.strip_prefix('^').unwrap_or_default().chars();
        anchored
            .take_while(|c| c.is_alphanumeric() || "_-".contains(*c))
            .collect()
    };
    start(one)
        .iter()
        .zip(start(other))
        .any(|(this, that)| *this != that)
}

/// Whether a `^` or a `$` stands elsewhere than at its end of the pattern. `part` may be at the start, and at the end.
fn has_inner_anchor(part: &Hir, is_first: bool, is_last: bool) -> bool {
    use regex_syntax::hir::Look::{End, Start};
    match part.kind() {
        HirKind::Look(look) => *look == Start && !is_first || *look == End && !is_last,
        HirKind::Repetition(repeated) => has_inner_anchor(&repeated.sub, false, false),
        HirKind::Capture(group) => has_inner_anchor(&group.sub, is_first, is_last),
        HirKind::Alternation(parts) => parts
            .iter()
            .any(|part| has_inner_anchor(part, is_first, is_last)),
        HirKind::Concat(parts) => parts.iter().enumerate().any(|(at, part)| {
            has_inner_anchor(part, is_first && at == 0, is_last && at + 1 == parts.len())
        }),
        _ => false,
    }
}
