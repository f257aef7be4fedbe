//! The tools that one connection has seen listed.

use super::cache::{Entry, Fate};
use crate::names::closest;
use crate::patch::Kit;
use std::collections::HashMap;
use std::sync::Arc;

/// How many names are kept. A server that makes up tools for ever starts afresh each time it gets here.
const CAPACITY: usize = 100_000;

#[derive(Debug)]
pub(super) struct Catalog {
    /// Each tool under its true and its advertised name, with the generation at which it was asked for.
    ///
    /// A tool that has left the list stays here: the server may still run it, and its calls must still be mapped.
    tools: HashMap<String, (u64, Arc<Entry>)>,
    /// How often the server has said that its tools have changed.
    pub(super) generation: u64,
    /// The last generation whose whole list has been seen.
    whole: Option<u64>,
    /// The names in `hide` that no tool has had yet.
    unmatched_hides: Vec<String>,
    /// The true names of the tools that those may misspell, each with the message that says so.
    suspects: HashMap<String, String>,
}

impl Catalog {
    pub(super) fn new(kit: &Kit) -> Self {
        Self {
            tools: HashMap::new(),
            generation: 0,
            whole: None,
            unmatched_hides: kit.options.hide.clone(),
            suspects: HashMap::new(),
        }
    }

    pub(super) fn insert(&mut self, kit: &Kit, entry: &Arc<Entry>, generation: u64) {
        if self.tools.len() >= CAPACITY {
            self.tools.clear();
            self.generation += 1;
        }
        let advertised = match &entry.fate {
            Fate::Listed(tool, _) => tool.name().to_owned(),
            Fate::Hidden | Fate::LeftOut(_) => kit.advertised(&entry.true_name),
        };
        for name in [entry.true_name.clone(), advertised] {
            self.unmatched_hides.retain(|hidden| *hidden != name);
            // A slow reply must not replace what a later request has brought.
            if self
                .tools
                .get(&name)
                .is_none_or(|(known, _)| *known <= generation)
            {
                self.tools.insert(name, (generation, entry.clone()));
            }
        }
    }

    /// The tool of this name, and whether it has been listed since the last change.
    pub(super) fn get(&self, name: &str) -> Option<(&Arc<Entry>, bool)> {
        let (generation, entry) = self.tools.get(name)?;
        Some((entry, *generation == self.generation))
    }

    /// Takes note of a list's last page. `whole` is its generation, if every page before it is known to have been seen.
    pub(super) fn conclude(&mut self, kit: &Kit, whole: Option<u64>, log: &mut Vec<String>) {
        self.whole = whole.max(self.whole);
        self.suspects.clear();
        if self.unmatched_hides.is_empty() {
            return;
        }
        let mut names: Vec<_> = self
            .tools
            .values()
            .map(|(_, entry)| entry.true_name.as_str())
            .collect();
        names.sort_unstable();
        names.dedup();
        for idle in kit.idle_among(&self.unmatched_hides, &names) {
            let mut line = idle.message.clone();
            if !idle.suspects.is_empty() {
                line += &format!(
                    " Until that is corrected, `{}` stays hidden.",
                    idle.suspects.join("`, `")
                );
            }
            kit.warn(log, line);
            let suspects = idle.suspects.into_iter();
            self.suspects
                .extend(suspects.map(|name| (name, idle.message.clone())));
        }
    }

    /// Why the tool with this true name is hidden although `hide` does not name it, if it is.
    pub(super) fn suspicion(&self, true_name: &str) -> Option<&str> {
        self.suspects.get(true_name).map(String::as_str)
    }

    pub(super) fn has_unmatched_hides(&self) -> bool {
        !self.unmatched_hides.is_empty()
    }

    /// Whether only a whole list can tell if a name in `hide` misspells one of these `names`.
    pub(super) fn may_be_suspect(&self, names: [&str; 2]) -> bool {
        let is_listed = self.get(names[0]).is_some_and(|(_, is_current)| is_current);
        let mut unmatched = self.unmatched_hides.iter();
        !(is_listed && self.whole == Some(self.generation))
            && unmatched.any(|hidden| closest(hidden, names).is_some())
    }
}
