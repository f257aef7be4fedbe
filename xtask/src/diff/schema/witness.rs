//! Has a validator confirm a witness, against each schema as it is written and under its own draft.

use super::{has_keyword, source_and_target};
use crate::solver::logic::{CompiledDocument, Doubt, MAX_DEPTH};
use crate::solver::solve::{pattern_doubt, pattern_options};
use jsonschema::Validator;
use jsonschema::error::ValidationErrorKind::{BacktrackLimitExceeded, Format};
use serde_json::Value;
use std::cell::{Cell, OnceCell};
use tooldef_core::schema::Side;
use tooldef_core::schema::walk::{self, Judges, Slot};

/// The validator cannot be interrupted, so it gets no value that may take it more steps than these, and a share for
/// each schema in the document.
const BASE_STEPS: usize = 1_000_000;
const STEPS_PER_SCHEMA: usize = 100;

pub(super) struct Validators<'v, 'a> {
    documents: &'v [CompiledDocument<'a>; 2],
    side: Side,
    /// For each version: one that ignores `format` and then, if the schema has one, one that enforces it.
    built: [OnceCell<Result<Vec<Validator>, Doubt>>; 2],
    /// Whether a value has met the limit. The next would most likely too, and counting its steps is slow.
    has_given_up: Cell<bool>,
}

impl<'v, 'a> Validators<'v, 'a> {
    pub(super) fn new(documents: &'v [CompiledDocument<'a>; 2], side: Side) -> Self {
        Self {
            documents,
            side,
            built: Default::default(),
            has_given_up: Cell::new(false),
        }
    }

    /// Succeeds if the source accepts `value` and the target refuses it, whether or not formats are enforced.
    pub(super) fn confirm(&self, value: &Value) -> Result<(), Doubt> {
        let (mut breaks_if_ignored, mut breaks_if_enforced) = (true, true);
        for (version, wanted) in source_and_target(self.side).into_iter().zip([true, false]) {
            let document = &self.documents[version];
            if !document.is_understood {
                return Err(Doubt::Dialect);
            }
            let mut steps = BASE_STEPS + STEPS_PER_SCHEMA * document.size();
            if self.has_given_up.get()
                || document.is_too_deep
                || count_steps(document, document.root, value, 0, &mut steps).is_none()
            {
                self.has_given_up.set(true);
                return Err(Doubt::Limit);
            }
            let built = self.built[version].get_or_init(|| build(document));
            let validators = built.as_ref().map_err(|doubt| *doubt)?;
            let verdicts = validators.iter().map(|validator| accepts(validator, value));
            let verdicts = verdicts.collect::<Result<Vec<_>, _>>()?;
            breaks_if_ignored &= verdicts.first() == Some(&wanted);
            breaks_if_enforced &= verdicts.last() == Some(&wanted);
        }
        match (breaks_if_ignored, breaks_if_enforced) {
            (true, true) => Ok(()),
            (true, false) => Err(Doubt::FormatIgnored),
            (false, true) => Err(Doubt::Format),
            (false, false) => Err(Doubt::Search),
        }
    }
}

fn accepts(validator: &Validator, value: &Value) -> Result<bool, Doubt> {
    match validator.validate(value) {
        Err(error) if matches!(error.kind(), BacktrackLimitExceeded { .. }) => {
            Err(Doubt::PatternLimit)
        }
        verdict => Ok(verdict.is_ok()),
    }
}

fn build(document: &CompiledDocument<'_>) -> Result<Vec<Validator>, Doubt> {
    let mut schema = document.root.clone();
    // The validator knows a label only in its official spelling.
    schema
        .as_object_mut()
        .and_then(|members| members.shift_remove("$schema"));
    let has_format = has_keyword(&schema, "format");
    let validator = |enforces_formats| {
        jsonschema::options()
            .offline()
            .with_draft(document.draft)
            .with_pattern_options(pattern_options())
            .without_content_encoding_support("base64")
            .without_content_media_type_support("application/json")
            .should_validate_formats(enforces_formats)
            .build(&schema)
            .map_err(|error| match (error.kind(), error.instance().as_str()) {
                (Format { format }, Some(pattern))
                    if format == "regex" && pattern_doubt(pattern) == Doubt::PatternLimit =>
                {
                    Doubt::PatternLimit
                }
                _ => Doubt::Invalid,
            })
    };
    [false, true]
        .into_iter()
        .filter(|enforces| has_format || !enforces)
        .map(validator)
        .collect()
}

/// Takes from `steps` at least as many as validating `value` needs; `None` if they run out.
fn count_steps<'a>(
    document: &CompiledDocument<'a>,
    schema: &'a Value,
    value: &Value,
    depth: usize,
    steps: &mut usize,
) -> Option<()> {
    let children = walk::children(schema);
    *steps = steps
        .checked_sub(1 + children.len())
        .filter(|_| depth < MAX_DEPTH)?;
    let mut judge = |schema, value| count_steps(document, schema, value, depth + 1, steps);
    if let Some(target) = document.target(schema) {
        judge(target.schema, value)?;
    }
    for (step, child) in children {
        let judged: Vec<_> = match (step.judges, step.keyword, step.slot, value) {
            (Judges::Same, ..) => vec![value],
            (Judges::Nothing, ..) => Vec::new(),
            (_, "properties", Slot::Name(name), _) => value.get(name).into_iter().collect(),
            (_, _, Slot::Index(index), _) => value.get(index).into_iter().collect(),
            (_, _, _, Value::Array(items)) => items.iter().collect(),
            (_, _, _, Value::Object(members)) => members.values().collect(),
            _ => Vec::new(),
        };
        for part in judged {
            judge(child, part)?;
        }
    }
    Some(())
}
