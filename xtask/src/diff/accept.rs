//! Applies the settings' `[[accept]]` entries to changes, and writes the entries that would accept the rest.

use super::Change;
use crate::output;
use crate::report::{Block, Report, group_by};
use crate::settings::{Accept, Settings};
use crate::source::Coverage;
use crate::unused::Unused;
use serde_json::Value;
use std::collections::{HashMap, HashSet};

/// Up to this many entries to paste are all printed without `--verbose`. Of more, only the shortest is.
const MOST_SUGGESTED: usize = 6;

/// The reason of a printed entry. It is there to be replaced.
const PLACEHOLDER: &str = "TODO: why this is meant";

pub(crate) struct Acceptances<'a> {
    settings: &'a Settings,
    deny_review: bool,
    verbose: bool,
    /// One for each entry of the settings.
    fates: Vec<Fate>,
    /// The changes that still fail, each as the entry that would accept it.
    suggestions: Vec<Accept>,
}

/// What became of an entry. If it meets several changes, the last of these that applies counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Unmatched,
    /// It has the place of a change, and does not say what happened there.
    NamesNoChange,
    HasNoReason,
    Accepts,
}

impl<'a> Acceptances<'a> {
    pub(crate) fn new(settings: &'a Settings, deny_review: bool, verbose: bool) -> Self {
        Self {
            settings,
            deny_review,
            verbose,
            fates: vec![Fate::Unmatched; settings.accept.len()],
            suggestions: Vec::new(),
        }
    }

    /// Marks the accepted ones among the `changes` of one list. `server` is its name, if the settings have one.
    pub(crate) fn apply(&mut self, server: Option<&str>, changes: &mut [Change]) {
        let mut entries = HashMap::<_, Vec<_>>::new();
        for (index, entry) in self.settings.accept.iter().enumerate() {
            // A printed entry has a mark in place of a name that is also a password, as `postgres` often is.
            let names = [entry.server.as_deref(), server].map(|name| name.map(output::redact));
            if names[0].is_none() || names[0] == names[1] {
                let place = (entry.tool.clone(), entry.pointer.clone());
                entries.entry(place).or_default().push((index, entry));
            }
        }
        let mut suggested = HashSet::new();
        // A change to review can be accepted whether or not this run denies it.
        for change in changes.iter_mut().filter(|change| change.fails(true)) {
            let (place, identity) = (
                (change.tool.clone(), change.pointer.clone()),
                change.identity(),
            );
            let mut reason = PLACEHOLDER;
            for &(index, entry) in entries.get(&place).into_iter().flatten() {
                let fate = match &entry.change {
                    Some(named) if *named != identity => Fate::Unmatched,
                    _ if !is_real(&entry.reason) => Fate::HasNoReason,
                    // The place alone tells that a tool is gone, and nothing else.
                    None if !change.removes_the_tool() => Fate::NamesNoChange,
                    _ => Fate::Accepts,
                };
                self.fates[index] = fate.max(self.fates[index]);
                match fate {
                    Fate::Accepts => change.accepted = Some(entry.reason.clone()),
                    Fate::NamesNoChange => reason = &entry.reason,
                    Fate::Unmatched | Fate::HasNoReason => {}
                }
            }
            // A host's file cannot hold the entry.
            if change.fails(self.deny_review)
                && self.settings.host.is_none()
                && suggested.insert((place.clone(), identity.clone()))
            {
                self.suggestions.push(Accept {
                    server: server.map(str::to_owned),
                    tool: place.0,
                    pointer: place.1,
                    change: Some(identity),
                    reason: reason.to_owned(),
                });
            }
        }
    }

    /// The entries that accept nothing. `if_unmatched` is the fix for one whose change is not there.
    pub(crate) fn unused(&self, coverage: &Coverage, if_unmatched: &'static str) -> Vec<Unused> {
        let mut unused = Vec::new();
        for (entry, fate) in self.settings.accept.iter().zip(&self.fates) {
            let fix = match fate {
                Fate::Unmatched if coverage.includes(entry.server.as_deref()) => if_unmatched,
                Fate::NamesNoChange => {
                    "it has no `change`, so replace it with the printed entry, if its reason holds for that change"
                }
                Fate::HasNoReason => {
                    "it accepts its change once its `reason` says why that is meant"
                }
                Fate::Unmatched | Fate::Accepts => continue,
            };
            unused.push(Unused {
                kind: "accept",
                server: entry.server.clone(),
                tool: Some(entry.tool.clone()),
                pointer: Some(entry.pointer.clone()),
                rule: None,
                fix,
            });
        }
        unused
    }

    /// Adds the entries to paste: one for each group of like changes.
    pub(crate) fn write(&self, report: &mut Report<'_>) {
        let groups = group_by(&self.suggestions, |entry| {
            (&entry.server, &entry.change, &entry.reason)
        });
        let Some(shortest) = groups.iter().min_by_key(|alike| alike.len()) else {
            return;
        };
        let (shown, rest) = match groups.len() {
            all if self.verbose || all <= MOST_SUGGESTED => (groups.as_slice(), String::new()),
            all => (
                std::slice::from_ref(shortest),
                format!(" (--verbose prints all {all})"),
            ),
        };
        let file = self
            .settings
            .file
            .as_deref()
            .unwrap_or("tooldef.toml".as_ref());
        let mut block = Block::paragraph(format!(
            "To accept a break that is meant, add its entry to `{}`{rest}:",
            file.display()
        ));
        for alike in shown {
            block = block.code("toml", self.toml(alike));
        }
        report.fold("The entries that accept these changes", [block]);
    }

    fn toml(&self, alike: &[&Accept]) -> String {
        let pair = |key: &str, value: &str| format!("{key} = {}", toml_string(value));
        let place = |entry: &Accept| [pair("tool", &entry.tool), pair("pointer", &entry.pointer)];
        let first = alike[0];
        let mut lines = vec![format!("[[{}]]", self.settings.full_key("accept"))];
        lines.extend(first.server.as_ref().map(|server| pair("server", server)));
        if alike.len() == 1 {
            lines.extend(place(first));
        } else {
            lines.push("places = [".to_owned());
            lines.extend(
                alike
                    .iter()
                    .map(|entry| format!("  {{ {} }},", place(entry).join(", "))),
            );
            lines.push("]".to_owned());
        }
        lines.extend(first.change.as_ref().map(|change| pair("change", change)));
        lines.push(pair("reason", &first.reason));
        lines.join("\n")
    }
}

/// `text` as a TOML string on one line, without credentials or hidden characters.
fn toml_string(text: &str) -> String {
    // TOML has all of JSON's escapes but the surrogate pairs, which `safe` would write for these hidden characters.
    let spell = |c| match c {
        '\u{e0000}'.. => format!("\\U{:08x}", u32::from(c)),
        _ => c.to_string(),
    };
    let json = Value::from(output::redact(text)).to_string();
    output::safe(&String::from_iter(json.chars().map(spell))).into_owned()
}

/// Whether `reason` has words, and is more than a note to write one.
fn is_real(reason: &str) -> bool {
    let reason = reason.to_lowercase();
    let mut words = reason
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let starts_well = words
        .next()
        .is_some_and(|first| !["todo", "tbd", "fixme", "xxx"].contains(&first));
    starts_well && !PLACEHOLDER.ends_with(&reason)
}
