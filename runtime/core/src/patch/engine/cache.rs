//! What the engines of one kit share: the tools that have been prepared, what has been said about them, and their tasks.
//!
//! A tool is found by its text, so a changed one, or another caller's of the same name, never gets a stale entry.

use super::Call;
use crate::convert::MAX_DEPTH;
use crate::json::{Digits, Verbatim};
use crate::patch::{Host, Kit, Listing, Prepared, TaskCalls, Tool};
use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The bytes of definitions that are kept. A server that makes up tools for ever starts afresh each time it gets here.
const CAPACITY: usize = 8 << 20;

/// How many different things are said, so that such a server fills neither the memory nor the log.
const MAX_SAID: usize = 1_000;

#[derive(Debug, Default)]
pub(in crate::patch) struct Cache {
    state: Mutex<State>,
    pub(super) tasks: TaskCalls<Call>,
}

#[derive(Debug, Default)]
struct State {
    entries: HashMap<String, Arc<Entry>>,
    bytes: usize,
    said: HashSet<u64>,
    /// Whether any tool has needed more than passing on. `None` until one is seen.
    is_needed: Option<bool>,
}

/// What becomes of one definition.
#[derive(Debug)]
pub(super) struct Entry {
    pub(super) true_name: String,
    pub(super) fate: Fate,
}

#[derive(Debug)]
pub(super) enum Fate {
    /// With the text that stands for it in the list, if that is another.
    Listed(Box<Tool>, Option<String>),
    Hidden,
    /// With the reason.
    LeftOut(String),
}

impl Cache {
    /// No update leaves the state unsound, so a poisoned lock is as good as any.
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Kit {
    /// Adds `line` to the `log`, unless it has been said before.
    pub(super) fn say(&self, log: &mut Vec<String>, line: String) {
        let said = &mut self.cache.lock().said;
        if said.len() < MAX_SAID && said.insert(said.hasher().hash_one(&line)) {
            log.push(line);
        }
    }

    /// [`say`](Self::say), for a line which shows that the patch has work to do.
    pub(super) fn warn(&self, log: &mut Vec<String>, line: String) {
        self.cache.lock().is_needed = Some(true);
        self.say(log, line);
    }

    /// Says so if no tool has needed anything. Only a whole list shows that.
    pub(super) fn say_if_needless(&self, log: &mut Vec<String>) {
        if self.cache.lock().is_needed != Some(false) {
            return;
        }
        let converted = "nothing to convert: this server's tools are already 2020-12, so";
        let line = match self.options.host {
            _ if self.adapts() => {
                "nothing to adapt: the clients take this server's tools as they are, \
                so only calls and results are checked"
                    .to_owned()
            }
            Host::Proxy => format!("{converted} the proxy can be removed"),
            Host::RemoteProxy => {
                format!("{converted} a client that speaks HTTP can use its URL directly")
            }
            Host::Library | Host::Package => format!("{converted} the patch can be removed"),
        };
        self.say(log, line);
    }

    /// What becomes of the definition with this JSON `text`.
    pub(super) fn entry(&self, text: &str, log: &mut Vec<String>) -> Arc<Entry> {
        if let Some(entry) = self.cache.lock().entries.get(text) {
            return entry.clone();
        }
        let entry = Arc::new(self.new_entry(text, log));
        let mut state = self.cache.lock();
        *state.is_needed.get_or_insert(false) |= !matches!(entry.fate, Fate::Listed(_, None));
        if state.bytes + text.len() > CAPACITY {
            state.entries.clear();
            state.bytes = 0;
        }
        state.bytes += text.len() + size_of::<Tool>();
        state.entries.insert(text.to_owned(), entry.clone());
        entry
    }

    fn new_entry(&self, text: &str, log: &mut Vec<String>) -> Entry {
        let original = Verbatim::new(text, Digits::new());
        let name = original.value["name"].as_str().unwrap_or_default();
        let Prepared { outcome, listing } = self.prepare(original.value.clone(), &original.digits);
        let fate = match listing {
            Listing::Hidden => Fate::Hidden,
            Listing::LeftOut(reason) => {
                self.warn(log, format!("`{name}` was left out: {reason}"));
                Fate::LeftOut(reason)
            }
            Listing::Listed {
                definition,
                changes,
                is_opened,
                tool,
            } => {
                if !original.is_whole {
                    self.warn(log, format!(
                        "`{name}`: a field was left as it is: it nests deeper than the limit of {MAX_DEPTH} levels, \
                         or has a name that is not Unicode"
                    ));
                }
                let relabelled = match self.options.host {
                    Host::Proxy | Host::RemoteProxy => "`--from draft-07`",
                    Host::Library | Host::Package => "`from: \"draft-07\"`",
                };
                let ambiguous =
                    format!("was read as 2020-12 (if it is relabelled draft-07, add {relabelled})");
                for (notes, what) in [
                    (&outcome.failures, "was not converted"),
                    (&outcome.warnings, "was converted, with a risk"),
                    (&outcome.ambiguities, &ambiguous),
                ] {
                    for note in notes {
                        self.warn(log, format!("`{name}` {what}: {note}"));
                    }
                }
                let is_changed = outcome.changed || is_opened || !changes.is_empty();
                Fate::Listed(tool, is_changed.then(|| original.write(&definition)))
            }
        };
        let true_name = name.to_owned();
        Entry { true_name, fate }
    }
}
