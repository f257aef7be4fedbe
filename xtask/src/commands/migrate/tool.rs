//! What `migrate` did to one tool.

use crate::report::{Block, Level, Line, Tone, group_by, some_of};
use serde_json::{Value, json};
use tooldef_core::convert::{self, Note, Options, Outcome, Status};
use tooldef_core::patch::{Listing, Prepared};

/// How many places of one change are named.
const PLACES_SHOWN: usize = 3;

#[derive(Default)]
pub(super) struct Migrated {
    /// Its place in the list, from 0.
    pub(super) index: usize,
    name: Option<String>,
    pub(super) fate: Fate,
    pub(super) outcome: Outcome,
    changes: Vec<Note>,
    /// Whether the server would not understand its calls as they are sent.
    pub(super) is_mapped: bool,
    pub(super) is_opened: bool,
}

#[derive(Default, PartialEq, Eq)]
pub(super) enum Fate {
    #[default]
    Listed,
    /// It is listed with a schema that is not 2020-12.
    Unconverted,
    Hidden,
    /// With the reason.
    LeftOut(String),
}

impl Migrated {
    /// What was done to the tool `name`. If it is listed, its new definition is added to `served`.
    pub(super) fn new(
        index: usize,
        name: Option<String>,
        prepared: Prepared,
        served: &mut Vec<Value>,
    ) -> Self {
        let mut migrated = Self {
            index,
            name,
            ..Self::default()
        };
        match prepared.listing {
            Listing::Hidden => migrated.fate = Fate::Hidden,
            Listing::LeftOut(reason) => migrated.fate = Fate::LeftOut(reason),
            Listing::Listed {
                definition,
                changes,
                is_opened,
                tool,
            } => {
                // Adapting salvages much that the converter must leave alone.
                let again = || convert::convert_tool(&mut definition.clone(), &Options::default());
                if prepared.outcome.status == Status::Failed
                    && (changes.is_empty() || again().status == Status::Failed)
                {
                    migrated.fate = Fate::Unconverted;
                }
                (migrated.outcome, migrated.changes) = (prepared.outcome, changes);
                (migrated.is_mapped, migrated.is_opened) = (tool.is_mapped(), is_opened);
                served.push(definition);
            }
        }
        migrated
    }

    pub(super) fn is_changed(&self) -> bool {
        self.outcome.changed || !self.changes.is_empty()
    }

    /// Its level, its word in JSON, and its words for people.
    fn verdict(&self) -> (Level, &'static str, &'static str) {
        match (&self.fate, self.outcome.status) {
            (Fate::Hidden, _) => (Level::Notice, "hidden", "hidden"),
            (Fate::LeftOut(_), _) => (Level::Error, "left-out", "left out"),
            (Fate::Unconverted, _) => (Level::Error, "failed", "cannot be converted"),
            (_, Status::Failed) => (
                Level::Warning,
                "salvaged",
                "could not be converted as it was",
            ),
            (_, Status::Current) if self.outcome.changed => (
                Level::Notice,
                "current",
                "already 2020-12; changed only as the flags ask",
            ),
            (_, Status::Current) => (Level::Notice, "current", "already 2020-12"),
            (_, Status::Ambiguous) => (
                Level::Warning,
                "ambiguous",
                "ambiguous: valid as 2020-12 and as draft-07, which read it differently",
            ),
            (_, Status::Relabelled) => (Level::Notice, "relabelled", "relabelling is enough"),
            (_, Status::Converted) => (Level::Warning, "converted", "relabelling would be wrong"),
            (_, Status::Mislabelled) => {
                (Level::Warning, "mislabelled", "already relabelled wrongly")
            }
        }
    }

    pub(super) fn block(&self) -> Block<'static> {
        let unnamed = || format!("(tool {}, unnamed)", self.index + 1);
        let name = self.name.clone().unwrap_or_else(unnamed);
        let (level, _, verdict) = self.verdict();
        let mut title = Line::subject(&name)
            .text(": ")
            .then(Line::toned(level.tone(), verdict));
        if !self.changes.is_empty() {
            title = title.text("; adapted");
        }
        let mut block = Block::entry(level, "", title).compact();
        if let Fate::LeftOut(reason) = &self.fate {
            block = block.row(reason);
        }
        let outcome = &self.outcome;
        for notes in [
            &outcome.failures,
            &outcome.differences,
            &outcome.ambiguities,
        ] {
            block = block.rows(notes.iter().map(Note::to_string));
        }
        for note in &outcome.warnings {
            block = block.row(Line::toned(Tone::Warning, "warning").text(&format!(": {note}")));
        }
        for alike in group_by(&self.changes, |change| &change.message) {
            let places = alike.iter().map(|change| change.pointer.as_str());
            let places = some_of(places, Some(PLACES_SHOWN));
            block = block.row(format!("{places}: {}", alike[0].message));
        }
        block
    }

    pub(super) fn json(&self) -> Value {
        let notes = |notes: &[Note]| -> Value {
            let note = |note: &Note| json!({"pointer": note.pointer, "message": note.message});
            notes.iter().map(note).collect()
        };
        json!({
            "name": self.name,
            "status": self.verdict().1,
            "reason": match &self.fate {
                Fate::LeftOut(reason) => Some(reason),
                _ => None,
            },
            "changed": self.is_changed(),
            "mapped": self.is_mapped,
            "opened": self.is_opened,
            "failures": notes(&self.outcome.failures),
            "differences": notes(&self.outcome.differences),
            "ambiguities": notes(&self.outcome.ambiguities),
            "warnings": notes(&self.outcome.warnings),
            "changes": notes(&self.changes),
        })
    }
}
