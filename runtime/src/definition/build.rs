//! From a Rust type to its two schemas: the one that clients see, and the stricter one that the server enforces.

use super::marks::{self, or_set, set, take};
use super::{Problem, annotate, compact, objects, samples, scalars, startup, survey, unions};
use crate::shape::{Link, Portable, Probe};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};
use tooldef_core::schema::Side;
use tooldef_core::schema::{read, walk};

/// The property that holds an output which is not always an object.
pub(crate) const RESULT: &str = "result";

/// A type, as the passes need it.
#[derive(Clone, Copy)]
pub struct Source {
    pub(crate) link: Link,
    generate: fn(&mut SchemaGenerator) -> schemars::Schema,
    /// Whether the output is served under `wide_integers_as_strings`.
    pub(super) quotes_wide_integers: bool,
}

impl Source {
    pub(crate) fn of<T: Portable + JsonSchema>() -> Self {
        Self::new(T::__LINK, SchemaGenerator::subschema_for::<T>)
    }

    pub(crate) fn new(link: Link, generate: fn(&mut SchemaGenerator) -> schemars::Schema) -> Self {
        Self {
            link,
            generate,
            quotes_wide_integers: false,
        }
    }
}

pub(super) struct Built {
    pub(super) advertised: Value,
    /// It keeps the marks, and adds the checks that no portable keyword can advertise.
    pub(super) enforced: Value,
    pub(super) probes: Vec<Probe>,
    /// Whether the root stands in for the type: as `{}` for a unit input, or as `{"result": ...}` for an output.
    pub(super) wrapped: bool,
}

/// With `is_compact`, the advertised schema is the small one of [`compact`].
pub(super) fn build(source: Source, side: Side, is_compact: bool) -> Result<Built, Vec<Problem>> {
    let may_recurse = survey::survey(source.link, side).map_err(|problem| vec![problem])?;
    let settings =
        SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let mut generator = if side == Side::Input {
        settings.for_deserialize()
    } else {
        settings.for_serialize()
    }
    .into_generator();
    let mut schema = (source.generate)(&mut generator).to_value();
    let mut problems = Vec::new();
    let definitions = generator.take_definitions(false);
    if !definitions.is_empty() {
        set(&mut schema, "$defs", definitions);
    }

    walk::rewrite(&mut schema, &mut |schema| {
        if *schema == true {
            *schema = json!({});
        }
        unions::separate(schema);
    });
    let probes = annotate::annotate(source.link, &mut schema, side, &mut problems);
    walk::rewrite(&mut schema, &mut |schema| {
        scalars::normalise(schema, side);
        scalars::admit_quoted(schema, source.quotes_wide_integers);
        unions::normalise(schema);
    });
    objects::normalise(&mut schema, side);
    let wrapped = root(&mut schema, side);
    if schema.get("type").is_none() && read::branches(&schema).is_none() {
        problems.push(Problem::new(
            "",
            "a tool's arguments are an object, and this type may be any value",
            "use a struct with named fields, or `serde_json::Map` for free-form arguments",
        ));
    }
    let references = json!({ "$defs": schema["$defs"] });
    walk::rewrite(&mut schema, &mut |schema| {
        samples::normalise(&references, schema);
        append_notes(schema);
        objects::isolate_reference(schema);
    });

    let mut advertised = schema.clone();
    if is_compact {
        walk::rewrite(&mut advertised, &mut |schema| {
            compact::drop_type_bounds(schema, side)
        });
    }
    walk::rewrite(&mut advertised, &mut publish);
    walk::rewrite(&mut schema, &mut enforce);
    if schema.get("$defs").is_some() {
        walk::rewrite(&mut schema, &mut test_tags_first);
    }
    startup::check_derive_refusals(&advertised, side, may_recurse, &mut problems);
    if is_compact {
        compact::shrink(&mut advertised, side);
        walk::rewrite(&mut advertised, &mut publish);
    }
    if problems.is_empty() {
        Ok(Built {
            advertised,
            enforced: schema,
            probes,
            wrapped,
        })
    } else {
        Err(problems)
    }
}

/// Makes the root an object, and tells whether that changed what is on the wire.
fn root(schema: &mut Value, side: Side) -> bool {
    let is_object = |schema: &Value| schema["type"] == "object";
    if side == Side::Input {
        let is_unit = schema["type"] == "null";
        if is_unit {
            set(schema, "type", "object");
            set(schema, "additionalProperties", false);
        }
        if is_object(schema) {
            or_set(schema, "properties", json!({}));
        }
        return is_unit;
    }
    let always_object = |branches: &[Value]| {
        branches
            .iter()
            .all(|branch| is_object(read::resolve(schema, branch)))
    };
    if is_object(schema) || read::branches(schema).is_some_and(always_object) {
        set(schema, "type", "object");
        return false;
    }
    let definitions = take(schema, "$defs");
    *schema =
        json!({"type": "object", "properties": {RESULT: schema.take()}, "required": [RESULT]});
    if let Some(definitions) = definitions {
        set(schema, "$defs", definitions);
    }
    true
}

fn append_notes(schema: &mut Value) {
    let notes = take(schema, marks::NOTES).unwrap_or_default();
    let mut notes: Vec<_> = read::strings(&notes).map(str::to_owned).collect();
    let needs: Vec<_> = read::strings(&schema[marks::NEEDS]).collect();
    if !needs.is_empty() {
        notes.push(format!("Give it together with `{}`.", needs.join("`, `")));
    }
    if !notes.is_empty() {
        let own = schema["description"]
            .as_str()
            .map(|own| format!("{own}\n\n"))
            .unwrap_or_default();
        set(schema, "description", own + &notes.join("\n"));
    }
}

/// Drops the marks, and puts the keywords in one order whichever pass wrote them.
fn publish(schema: &mut Value) {
    const FIRST: [&str; 8] = [
        "type",
        "title",
        "description",
        "enum",
        "format",
        "minimum",
        "maximum",
        "properties",
    ];
    let Value::Object(keywords) = schema else {
        return;
    };
    let mut kept: Vec<_> = std::mem::take(keywords)
        .into_iter()
        .filter(|(keyword, _)| !marks::is_mark(keyword))
        .collect();
    kept.sort_by_key(|(keyword, _)| match keyword.as_str() {
        "additionalProperties" => FIRST.len() + 1,
        "$defs" => FIRST.len() + 2,
        keyword => FIRST
            .iter()
            .position(|first| *first == keyword)
            .unwrap_or(FIRST.len()),
    });
    keywords.extend(kept);
}

fn enforce(schema: &mut Value) {
    if schema.get(marks::F32).is_some() {
        let limit = scalars::widen(f32::MAX);
        for (keyword, limit) in [("minimum", -limit), ("maximum", limit)] {
            if schema[keyword]
                .as_f64()
                .is_none_or(|given| given / limit > 1.0)
            {
                set(schema, keyword, limit);
            }
        }
    }
    let needs = read::properties(schema).filter_map(|(name, property)| {
        Some((name.to_owned(), property.get(marks::NEEDS)?.clone()))
    });
    let needs: serde_json::Map<_, _> = needs.collect();
    if !needs.is_empty() {
        set(schema, "dependentRequired", needs);
    }
}

/// `enforced`, widened by the JSON types that go to serde as they come. `None` if there are no such places.
pub(super) fn lenient(enforced: &Value) -> Option<Value> {
    let mut lenient = enforced.clone();
    walk::rewrite(&mut lenient, &mut |schema| {
        let Some(also_taken) = take(schema, marks::ALSO_TAKES) else {
            return;
        };
        let options = read::options(enforced, schema);
        let is_advertised = |kind: &str| {
            let is_same = |own| {
                own == kind
                    || (own, kind) == ("integer", "number")
                    || (own, kind) == ("number", "integer")
            };
            options
                .iter()
                .any(|option| option.get("type").is_none() || read::types(option).any(is_same))
        };
        let mut others: Vec<_> = read::strings(&also_taken)
            .filter(|kind| !is_advertised(kind))
            .collect();
        others.sort_unstable();
        others.dedup();
        if !others.is_empty() {
            let mut wider = json!({});
            marks::inherit(&mut wider, schema, true);
            if let Some(definitions) = take(schema, "$defs") {
                set(&mut wider, "$defs", definitions);
            }
            set(
                &mut wider,
                "anyOf",
                json!([schema.take(), { "type": others }]),
            );
            *schema = wider;
        }
    });
    (lenient != *enforced).then_some(lenient)
}

/// Keeps the validator out of a variant whose tag is wrong. In a recursive enum, two variants with a field in common
/// would otherwise double its work at each level.
fn test_tags_first(schema: &mut Value) {
    for branch in marks::elements_mut(schema, "anyOf") {
        let tags: serde_json::Map<_, _> = read::tags(branch)
            .map(|(name, tag)| (name.to_owned(), json!({ "const": tag })))
            .collect();
        if !tags.is_empty() {
            let names: Vec<_> = tags.keys().collect();
            *branch = json!({"if": {"type": "object", "required": names, "properties": tags}, "then": branch.take(), "else": false});
        }
    }
}
