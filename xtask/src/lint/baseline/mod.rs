//! A baseline: the findings that a project already knows of, so that only new ones fail.

mod entry;
mod file;

pub(crate) use entry::BaselineEntry;
pub(crate) use file::{BaselineArgs, NewBaseline, RecordingArgs};

use crate::source::Coverage;
use crate::unused::Unused;
use std::collections::BTreeMap;
use tooldef_core::rules::Severity;

#[derive(Default)]
pub(crate) struct Baseline {
    /// How many findings each entry can still excuse.
    entries: BTreeMap<BaselineEntry, usize>,
    /// Set when entries have lost their server, so that what is left may be another server's.
    has_forgotten_servers: bool,
}

impl Baseline {
    /// Lets the entries of any server excuse the findings of a list that is given without a name.
    pub(crate) fn fit_to(&mut self, coverage: &Coverage) {
        if coverage.has_names() {
            return;
        }
        for (mut entry, times) in std::mem::take(&mut self.entries) {
            self.has_forgotten_servers |= entry.server.take().is_some();
            *self.entries.entry(entry).or_default() += times;
        }
    }

    /// Whether `found` is known. Each entry matches one finding, and excuses none that is graver than it was.
    pub(crate) fn excuses(&mut self, found: &BaselineEntry) -> bool {
        let [error, warning] = [Severity::Error, Severity::Warning].map(Severity::name);
        for severity in [found.severity.as_str(), error, warning] {
            for server in [found.server.clone(), None] {
                let entry = BaselineEntry {
                    server,
                    severity: severity.to_owned(),
                    ..found.clone()
                };
                if let Some(times) = self.entries.get_mut(&entry).filter(|times| **times > 0) {
                    *times -= 1;
                    return severity == found.severity || severity == error;
                }
            }
        }
        false
    }

    /// The entries that have matched nothing.
    pub(crate) fn unused(&self) -> impl Iterator<Item = Unused> {
        let entries = self.entries.iter();
        let left = entries.filter(|(_, times)| **times > 0 && !self.has_forgotten_servers);
        left.map(|(entry, _)| entry.as_unused())
    }
}
