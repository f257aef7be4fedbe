//! Checks `structuredContent` against the output schema, in each of the ways in which clients read that.

use super::ajv;
use super::breach::{Breach, STRUCTURED};
use crate::convert::limits;
use crate::rules::fields::describe;
use crate::schema::check::{Checker, Fault, Options};
use crate::schema::{Dialect, dialect};
use crate::table::{self, Rule};
use serde_json::Value;

/// One output schema, as each kind of client reads it. A reading in which it is no schema is left out, as `lint`
/// reports that.
#[derive(Debug)]
pub(super) struct SchemaReadings {
    /// In the dialect of its label.
    own: Result<Checker, String>,
    /// The other readings are also left out where they cannot differ from that one, which is usual.
    is_read_alike: bool,
    as_draft_07: Option<Checker>,
    with_formats: Option<Checker>,
    /// Only for a schema with an older label.
    as_2020_12: Option<Checker>,
}

impl SchemaReadings {
    pub(super) fn new(schema: &Value) -> Self {
        let own = match limits::check(schema) {
            Ok(()) => Checker::new(schema.clone()).map_err(|failure| failure.to_string()),
            Err(note) => Err(note.message),
        };
        let read = |mut schema: Value, dialect, formats| {
            own.as_ref().ok()?;
            schema.as_object_mut()?.shift_remove("$schema");
            let options = Options {
                dialect,
                formats,
                ..Options::default()
            };
            Checker::with(schema, options).ok()
        };
        let draft_07 = ajv::as_draft_07(schema);
        let own_dialect = dialect::of(schema);
        let is_read_alike = ajv::is_read_alike(schema)
            && match own_dialect {
                Some(Dialect::Draft2020_12) => true,
                Some(Dialect::Draft07) => draft_07 == *schema,
                _ => false,
            };
        let formatted = ajv::with_its_formats(&draft_07);
        let mut with_formats = None;
        if !is_read_alike || formatted != draft_07 {
            with_formats = read(formatted, Some(Dialect::Draft07), true)
                .or_else(|| read(ajv::with_its_formats(schema), own_dialect, true));
        }
        let (mut as_draft_07, mut as_2020_12) = (None, None);
        if !is_read_alike {
            as_draft_07 = read(draft_07, Some(Dialect::Draft07), false);
            if own_dialect != Some(Dialect::Draft2020_12) {
                as_2020_12 = read(schema.clone(), Some(Dialect::Draft2020_12), false);
            }
        }
        Self {
            own,
            is_read_alike,
            as_draft_07,
            with_formats,
            as_2020_12,
        }
    }

    pub(super) fn failure(&self) -> Option<String> {
        self.own.as_ref().err().cloned()
    }

    /// Each place is blamed once, for the first reading that refuses it.
    pub(super) fn check(&self, value: &Value) -> Vec<Breach> {
        let mut breaches = Vec::new();
        for fault in faults(self.own.as_ref().ok(), value) {
            breaches.push(breach(&table::RESULT_SCHEMA, &fault, fault.problem.clone()));
        }
        if breaches.is_empty() {
            for fault in faults(self.as_draft_07.as_ref(), value) {
                let message = format!("read as draft-07, {}", fault.problem);
                breaches.push(breach(&table::RESULT_DIALECT, &fault, message));
            }
        }
        let is_otherwise_valid = breaches.is_empty();
        for fault in faults(self.with_formats.as_ref(), value) {
            let found = describe(value.pointer(&fault.path).unwrap_or(&Value::Null));
            let message = match self.format_at(&fault.kind) {
                Some(format) => format!("{found} is not in the format `{format}`"),
                None if is_otherwise_valid => {
                    format!("{found} does not fit once formats are enforced")
                }
                None => continue,
            };
            breaches.push(breach(&table::RESULT_FORMAT, &fault, message));
        }
        if breaches.is_empty() {
            for fault in faults(self.as_2020_12.as_ref(), value) {
                let message = format!("read as 2020-12, {}", fault.problem);
                let mut breach = breach(&table::RESULT_DIALECT, &fault, message);
                breach.is_mild = true;
                breaches.push(breach);
            }
        }
        breaches
    }

    /// Only the TypeScript SDK 1.x looks at the `structuredContent` of an error.
    pub(super) fn check_error(&self, value: &Value) -> Option<Breach> {
        let own = self.own.as_ref().ok().filter(|_| self.is_read_alike);
        let is_refused = !self.with_formats.as_ref().or(own)?.is_valid(value);
        let message =
            "the error has `structuredContent` that breaks the output schema, which hides its text";
        is_refused.then(|| Breach::new(&table::ERROR_STRUCTURED_CONTENT, STRUCTURED, message))
    }

    /// The format for which the keyword at this pointer stands.
    fn format_at(&self, keyword: &str) -> Option<&str> {
        let (parent, _) = keyword.rsplit_once('/')?;
        let (list, _) = parent.rsplit_once('/')?;
        let schema = self.with_formats.as_ref()?.schema().pointer(parent)?;
        schema[ajv::STANDS_FOR]
            .as_str()
            .filter(|_| list.ends_with("/allOf"))
    }
}

fn faults(reading: Option<&Checker>, value: &Value) -> Vec<Fault> {
    match reading.filter(|checker| !checker.is_valid(value)) {
        Some(checker) => checker.faults(value).iter().cloned().collect(),
        None => Vec::new(),
    }
}

fn breach(rule: &'static Rule, fault: &Fault, message: String) -> Breach {
    let mut breach = Breach::new(rule, format!("{STRUCTURED}{}", fault.path), message);
    // The keys of a map differ from call to call, but the keyword that they break does not.
    breach.cause = Some(fault.kind.clone()).filter(|kind| !kind.is_empty());
    breach
}
