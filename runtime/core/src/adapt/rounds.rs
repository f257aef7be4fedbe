//! Lints one schema and applies remedies, round after round, until the clients take it.

use super::plan::{Planner, Tasks};
use super::references::{self, Definitions};
use super::remedy::{self, Remedy};
use super::{encode, marks, salvage};
use crate::convert::{Note, limits};
use crate::json::Digits;
use crate::rules::{self, Client, Finding};
use crate::schema::Side;
use crate::schema::document::{Document, byte_size};
use serde_json::{Value, json};
use std::collections::HashSet;

/// A round edits one level of a schema, and a level takes a few. More mean that two remedies undo each other.
const MAX_ROUNDS: usize = 256;

/// A round reads the whole schema, so the bytes of all rounds together are limited too.
const MAX_WORK_MIB: usize = 256;

/// Hosts are built on the SDKs, so no remedy may give these an error, whichever clients are chosen.
const BENEATH_ALL: &[Client] = &[Client::Spec, Client::Sdk];

/// The findings in `tool` that must not stay.
pub(super) fn due(tool: &Value, clients: &[Client]) -> Vec<Finding> {
    let mut findings = rules::check_tool(tool, clients);
    findings.retain(|finding| finding.is_refusal() || finding.is_mended());
    findings
}

/// `original` as `clients` take it, with its marks, and what was changed; or why it has no such form.
pub(super) fn adapt(
    original: &Value,
    side: Side,
    clients: &[Client],
    digits: &Digits,
) -> Result<(Value, Vec<Note>), String> {
    limits::check(original).map_err(|note| note.message)?;
    // A server's own keywords must not pass for marks.
    let mut schema = marks::published(original);
    let mut changes = Vec::new();
    salvage::salvage(&mut schema, side, &mut changes);
    let definitions = salvage::gather(&mut schema, side);
    let mut rounds = Rounds {
        side,
        clients,
        original,
        schema,
        definitions,
        is_inlined: false,
        changes,
        passed_over: HashSet::new(),
    };
    let mut work = 0;
    for _ in 0..MAX_ROUNDS {
        limits::check(&rounds.schema).map_err(|note| note.message)?;
        work += byte_size(&rounds.schema);
        if work > MAX_WORK_MIB << 20 {
            return Err(format!(
                "adapting it would mean reading over {MAX_WORK_MIB} MiB of schemas"
            ));
        }
        let document = Document::new(&rounds.schema, side);
        let planner = Planner::new(document, &rounds.definitions, rounds.is_inlined);
        let round = planner.round(rounds.findings());
        if round.is_empty() {
            let at = format!("/{}", side.field());
            // Gathering the definitions was the remedy, unless all that was found are warnings that stay.
            let was_remedy = rounds.passed_over.is_empty() && rounds.schema != *original;
            let had_unused = references::drop_unused(&mut rounds.schema, side);
            if rounds.changes.is_empty() && (was_remedy || had_unused) {
                let message = "gathered the definitions that are used in `$defs`";
                rounds.changes.push(Note::new(at, message));
            }
            encode::restore_digits(&mut rounds.schema, digits);
            return Ok((rounds.schema, rounds.changes));
        }
        for (pointer, tasks) in round {
            rounds.carry_out(&pointer, &tasks)?;
        }
    }
    let reason = rounds.findings().first().map(unremedied);
    Err(reason.unwrap_or("the clients' demands undo each other".to_owned()))
}

struct Rounds<'a> {
    side: Side,
    clients: &'a [Client],
    original: &'a Value,
    schema: Value,
    definitions: Definitions,
    is_inlined: bool,
    changes: Vec<Note>,
    /// The rule and the pointer of each warning that no remedy has ended.
    passed_over: HashSet<(&'static str, String)>,
}

impl Rounds<'_> {
    /// What the clients refuse, and after that, what the remedies so far have broken for the SDKs beneath them.
    fn findings(&self) -> Vec<Finding> {
        let mut published = marks::published(&self.schema);
        references::drop_unused(&mut published, self.side);
        let mut findings = self.findings_in(&published, self.clients);
        if findings.is_empty() && self.schema != *self.original {
            findings = self.findings_in(&published, BENEATH_ALL);
            findings.retain(Finding::is_refusal);
            if !findings.is_empty() {
                let inherited = self.findings_in(self.original, BENEATH_ALL);
                let inherited: HashSet<_> = inherited.iter().map(|old| old.rule.name).collect();
                findings.retain(|finding| !inherited.contains(finding.rule.name));
            }
        }
        findings
    }

    fn findings_in(&self, schema: &Value, clients: &[Client]) -> Vec<Finding> {
        let mut tool = json!({"name": "tool"});
        tool[self.side.field()] = schema.clone();
        let inside = format!("/{}", self.side.field());
        let mut findings = due(&tool, clients);
        findings.retain(|finding| {
            let key = (finding.rule.name, finding.pointer.clone());
            finding.pointer.starts_with(&inside) && !self.passed_over.contains(&key)
        });
        findings
    }

    fn carry_out(&mut self, pointer: &str, tasks: &Tasks) -> Result<(), String> {
        let mut has_changed = false;
        for (remedy, cause) in tasks {
            has_changed |= self.apply(pointer, remedy, cause.as_ref())?;
        }
        // Where the remedies change nothing, a warning may stay, but a refusal is an end.
        if !has_changed && let Some(Some(finding)) = tasks.values().next() {
            if finding.is_refusal() {
                return Err(unremedied(finding));
            }
            let key = (finding.rule.name, finding.pointer.clone());
            self.passed_over.insert(key);
        }
        Ok(())
    }

    /// It says whether the remedy changed anything.
    fn apply(
        &mut self,
        pointer: &str,
        remedy: &Remedy,
        cause: Option<&Finding>,
    ) -> Result<bool, String> {
        let (is_root, is_input) = (pointer.is_empty(), self.side == Side::Input);
        let Some(schema) = self.schema.pointer_mut(pointer) else {
            return Ok(false);
        };
        let is_possible = match remedy {
            Remedy::AsText => is_input && !is_root && schema.get(marks::TEXT).is_none(),
            Remedy::AddType if is_root => {
                remedy::can_be_object(schema, is_input, &self.definitions)
            }
            _ => is_input || !remedy.changes_the_wire(),
        };
        if !is_possible {
            return match cause {
                Some(finding) if !finding.is_refusal() => Ok(false),
                Some(finding) => Err(unremedied(finding)),
                None => Err(format!(
                    "the schema at `{pointer}` has no form that the clients take"
                )),
            };
        }
        let before = schema.clone();
        let message = remedy.apply(schema, is_root, &self.definitions);
        self.is_inlined |= *remedy == Remedy::Inline;
        let has_changed = *schema != before;
        if has_changed && let Some(message) = message {
            let at = format!("/{}{pointer}", self.side.field());
            self.changes.push(Note::new(at, message));
        }
        Ok(has_changed)
    }
}

fn unremedied(finding: &Finding) -> String {
    let (pointer, message, rule) = (&finding.pointer, &finding.message, finding.rule.name);
    let clients: Vec<_> = finding.clients().map(Client::name).collect();
    format!("{pointer}: {message} [{rule}, for {}]", clients.join(", "))
}
