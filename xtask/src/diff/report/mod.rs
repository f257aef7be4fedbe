//! Puts changes into a report.

mod entries;

use super::Change;
use crate::output::count;
use crate::report::{Block, Level, Line, Occurrence, Report, Tone, group_by};
use crate::source::ToolList;
use entries::{Mark, ReportEntry, entries};
use std::collections::HashSet;

/// "3 changes in 2 tools: 1 breaking, 2 compatible (1 to review)", without a line end.
pub(crate) fn summary(changes: &[Change]) -> String {
    if changes.is_empty() {
        return "no changes".to_owned();
    }
    let marks: Vec<_> = changes.iter().map(Mark::of).collect();
    let marked = |wanted| marks.iter().filter(|mark| **mark == wanted).count();
    let mut tally = Vec::new();
    for mark in [Mark::Breaking, Mark::Unknown, Mark::Accepted] {
        if marked(mark) > 0 {
            tally.push(format!("{} {}", marked(mark), mark.name()));
        }
    }
    match (marked(Mark::Compatible), marked(Mark::Review)) {
        (0, 0) => {}
        (plain, 0) => tally.push(format!("{plain} compatible")),
        (plain, review) => tally.push(format!(
            "{} compatible ({review} to review)",
            plain + review
        )),
    }
    let tools: HashSet<_> = changes.iter().map(|change| &change.tool).collect();
    format!(
        "{} in {}: {}",
        count(changes.len(), "change"),
        count(tools.len(), "tool"),
        tally.join(", ")
    )
}

/// Adds the entries, the gravest first. `list` is where their places are looked up.
pub(crate) fn write<'r>(
    changes: &'r [Change],
    list: &'r ToolList,
    verbose: bool,
    report: &mut Report<'r>,
) {
    let entries = entries(changes, verbose);
    let has_repeats = entries.len() < changes.len();
    for section in group_by(entries, |entry| entry.mark) {
        let mark = section[0].mark;
        let total = section.iter().map(|entry| entry.changes.len()).sum();
        let blocks = section.into_iter().map(|entry| block(entry, list, verbose));
        match mark {
            Mark::Breaking | Mark::Unknown | Mark::Accepted => report.extend(blocks),
            Mark::Review => report.fold(format!("{} to review", count(total, "change")), blocks),
            Mark::Compatible => report.fold(count(total, "compatible change"), blocks),
        }
    }
    if has_repeats {
        let hint = "Repeats are folded; --verbose shows each change.";
        report.push(Block::paragraph(Line::toned(Tone::Quiet, hint)));
    }
}

fn block<'r>(entry: ReportEntry<'r>, list: &'r ToolList, verbose: bool) -> Block<'r> {
    let level = match entry.mark {
        Mark::Breaking | Mark::Unknown => Level::Error,
        Mark::Review => Level::Warning,
        Mark::Accepted | Mark::Compatible => Level::Notice,
    };
    let tools = match entry.tools() {
        (name, true) => Line::subject(&name),
        (count, false) => count.into(),
    };
    let (message, details) = (entry.message(), entry.details(verbose));
    let title = Line::from(" in ").then(tools).text(": ").text(&message);
    let row = |(label, value): &(String, String)| Line::from(label).name(value);
    let block = Block::entry(level, entry.mark.name(), title).rows(details.iter().map(row));
    block.compact().occurrences(move || {
        let mut message = message.clone();
        for (label, value) in entry.details(true) {
            message += &format!("\n{label}{value}");
        }
        vec![Occurrence {
            title: format!("{}: {}", entry.tools().0, entry.mark.name()),
            message,
            location: list.locate(&entry.first.tool, &entry.first.pointer),
        }]
    })
}
