//! Folds repeated changes into entries, and sorts those with the gravest first.

use crate::diff::{Change, Verdict};
use crate::input::json::exact;
use crate::output::{clip, count};
use crate::report::group_by;

/// Changes whose messages differ are folded only from this many, as two are clearer apart.
const FEWEST_UNLIKE: usize = 3;

/// The characters of a witness that these reports show. The JSON report has all of it.
const WITNESS_SHOWN: usize = 400;

/// The characters of names that one entry shows. Whoever calls a broken tool must be able to find its name.
const NAMES_SHOWN_FOR_BREAKS: usize = 2_500;
const NAMES_SHOWN: usize = 300;

/// How a report marks a change, in the order of the report.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Mark {
    Breaking,
    Unknown,
    Accepted,
    Review,
    Compatible,
}

impl Mark {
    pub(super) fn of(change: &Change) -> Self {
        match change.verdict {
            _ if change.accepted.is_some() => Self::Accepted,
            Verdict::Breaking => Self::Breaking,
            Verdict::Unknown => Self::Unknown,
            Verdict::Compatible if change.review => Self::Review,
            Verdict::Compatible => Self::Compatible,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Breaking => "breaking",
            Self::Unknown => "unknown",
            Self::Accepted => "accepted",
            Self::Review => "review",
            Self::Compatible => "compatible",
        }
    }
}

/// One change, or the repeats of one.
pub(super) struct ReportEntry<'a> {
    pub(super) mark: Mark,
    pub(super) first: &'a Change,
    pub(super) changes: Vec<&'a Change>,
}

/// The entries of a report, by their marks and then in the order of `changes`. With `verbose`, each change has its own.
pub(super) fn entries(changes: &[Change], verbose: bool) -> Vec<ReportEntry<'_>> {
    let repeats = group_by(changes, |change| {
        let noun = change.subject.as_ref().map(|subject| subject.noun);
        (Mark::of(change), noun, &change.gist, &change.accepted)
    });
    let mut entries = Vec::new();
    for repeats in repeats {
        if !verbose && (repeats.len() >= FEWEST_UNLIKE || have_one_message(&repeats)) {
            entries.push(ReportEntry::new(repeats));
        } else {
            entries.extend(repeats.iter().map(|change| ReportEntry::new(vec![change])));
        }
    }
    entries.sort_by_key(|entry| (entry.mark, std::ptr::from_ref(entry.first)));
    entries
}

fn have_one_message(changes: &[&Change]) -> bool {
    changes
        .iter()
        .all(|change| change.message == changes[0].message)
}

impl<'a> ReportEntry<'a> {
    fn new(changes: Vec<&'a Change>) -> Self {
        Self {
            mark: Mark::of(changes[0]),
            first: changes[0],
            changes,
        }
    }

    /// The tool's name, or "3 tools", and whether there is only one.
    pub(super) fn tools(&self) -> (String, bool) {
        match group_by(&self.changes, |change| &change.tool).len() {
            1 => (tool_name(self.first).to_owned(), true),
            tools => (count(tools, "tool"), false),
        }
    }

    pub(super) fn message(&self) -> String {
        let (first, repeats) = (self.first, self.changes.len());
        match &first.subject {
            _ if have_one_message(&self.changes) => first.message.clone(),
            Some(subject) => format!("each of {}{}", count(repeats, subject.noun), first.gist),
            None => first.gist.clone(),
        }
    }

    /// The tools and the arguments or fields that [`ReportEntry::tools`] and [`ReportEntry::message`] only count.
    fn names(&self, has_one_tool: bool) -> Option<String> {
        let names_subjects = self.first.subject.is_some() && !have_one_message(&self.changes);
        let mut names = Vec::new();
        for changes in group_by(&self.changes, |change| &change.tool) {
            let subjects = changes.iter().filter_map(|change| change.subject.as_ref());
            let paths: Vec<_> = subjects.map(|subject| subject.path.clone()).collect();
            let tool = tool_name(changes[0]);
            match (has_one_tool, names_subjects) {
                (true, true) => names = paths,
                (true, false) => return None,
                (false, true) => names.push(format!("{tool} ({})", paths.join(", "))),
                (false, false) => names.push(tool.to_owned()),
            }
        }
        let mut room = match self.mark {
            Mark::Breaking | Mark::Unknown => NAMES_SHOWN_FOR_BREAKS,
            _ => NAMES_SHOWN,
        };
        let mut shown = Vec::new();
        for name in &names {
            if room == 0 {
                break;
            }
            shown.push(clip(name, NAMES_SHOWN));
            room = room.saturating_sub(name.chars().count() + ", ".len());
        }
        match names.len() - shown.len() {
            0 => Some(shown.join(", ")),
            more => Some(format!("{} and {more} more", shown.join(", "))),
        }
    }

    /// The place of changes that are not compatible, if they share one. Without `verbose`, a place is left out if the
    /// name of the argument or field leads to it.
    fn pointer(&self, verbose: bool) -> Option<&'a str> {
        let (first, mut changes) = (self.first, self.changes.iter());
        let is_one_place = changes.all(|change| change.pointer == first.pointer);
        let is_shown =
            first.verdict != Verdict::Compatible && is_one_place && !first.pointer.is_empty();
        let is_evident =
            first.subject.is_some() && first.pointer.split('/').nth(2) == Some("properties");
        (is_shown && (verbose || !is_evident)).then_some(&first.pointer)
    }

    /// The names, the place, the witness and the reason for accepting, each as the words before a value and that value.
    pub(super) fn details(&self, verbose: bool) -> Vec<(String, String)> {
        let (_, has_one_tool) = self.tools();
        let mut details = Vec::new();
        details.extend(self.names(has_one_tool).map(|names| (String::new(), names)));
        if let Some(pointer) = self.pointer(verbose) {
            details.push(("at ".to_owned(), pointer.to_owned()));
        }
        let mut changes = self.changes.iter();
        let witness = changes.find_map(|change| Some((change, change.witness.as_ref()?)));
        if let Some((change, witness)) = witness {
            let of_tool = match has_one_tool {
                true => String::new(),
                false => format!(" of `{}`", tool_name(change)),
            };
            let label = if change.pointer.starts_with("/outputSchema") {
                format!("a result{of_tool} that was not in the old schema: ")
            } else {
                format!("arguments{of_tool} that are no longer in the schema: ")
            };
            details.push((label, clip(&exact(&witness.to_string()), WITNESS_SHOWN)));
        }
        if let Some(reason) = &self.first.accepted {
            details.push(("reason: ".to_owned(), reason.clone()));
        }
        details
    }
}

fn tool_name(change: &Change) -> &str {
    if change.tool.is_empty() {
        "(no name)"
    } else {
        &change.tool
    }
}
