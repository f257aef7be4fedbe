//! Annotations for GitHub Actions.

use super::model::{Level, Location, Occurrence, Report, Role};
use super::text::block_text;
use crate::output::{clip, count, safe_lines};
use anstream::adapter::strip_str;
use std::fs::canonicalize;
use std::path::Path;

/// The annotations of each level that GitHub shows for one step. It drops the others without a word.
const SHOWN_OF_A_LEVEL: usize = 10;

/// The characters of a message. GitHub's runner cuts one at 4,096.
const MESSAGE_LENGTH: usize = 4000;

/// The characters of a title. GitHub's API takes 255.
const TITLE_LENGTH: usize = 250;

/// An annotation for each occurrence of an entry, as far as GitHub shows them. All else is plain lines of the log.
pub(super) fn write(report: &Report<'_>) -> String {
    let (mut items, mut verdicts) = (Vec::new(), Vec::new());
    for block in report.blocks() {
        let whole = || general(strip_str(block_text(block).trim_end()).to_string());
        match (block.role, &block.occurrences) {
            (Role::Entry(level), Some(list)) => {
                items.extend(list().into_iter().map(|one| Item::Marked(level, one)))
            }
            (Role::Entry(level), None) => items.push(Item::Marked(level, whole())),
            (Role::Verdict { has_passed: false }, _) => {
                verdicts.push(annotation(Level::Error, &whole()))
            }
            _ => items.push(Item::Plain(block_text(block))),
        }
    }
    let overflows = [
        keep_within(SHOWN_OF_A_LEVEL - verdicts.len(), Level::Error, &mut items),
        keep_within(SHOWN_OF_A_LEVEL, Level::Warning, &mut items),
        keep_within(SHOWN_OF_A_LEVEL, Level::Notice, &mut items),
    ];
    let lines = items.into_iter().map(|item| match item {
        Item::Marked(level, occurrence) => annotation(level, &occurrence),
        Item::Plain(text) => text,
    });
    let ending = overflows.into_iter().flatten().chain(verdicts);
    lines.chain(ending).collect()
}

enum Item {
    Marked(Level, Occurrence),
    /// Whole lines, already escaped.
    Plain(String),
}

/// Makes plain lines of the annotations of `level` that do not fit in `room`, and returns one that counts them.
fn keep_within(room: usize, level: Level, items: &mut [Item]) -> Option<String> {
    let has_level = |item: &&mut Item| matches!(item, Item::Marked(other, _) if *other == level);
    let mut marked: Vec<_> = items.iter_mut().filter(has_level).collect();
    if marked.len() <= room {
        return None;
    }
    let rest = marked.split_off(room - 1);
    let more = count(rest.len(), &format!("more {}", name(level)));
    for item in rest {
        if let Item::Marked(_, Occurrence { title, message, .. }) = item {
            let text = format!("{}: {title}: {message}", name(level)).replace('\n', "\n  ");
            *item = Item::Plain(safe_lines(&text) + "\n");
        }
    }
    let note = general(format!("{more} are in this step's log"));
    Some(annotation(level, &note))
}

/// Something about the run, and not about a place in a file.
fn general(message: String) -> Occurrence {
    Occurrence {
        title: "tooldef".to_owned(),
        message,
        location: None,
    }
}

fn name(level: Level) -> &'static str {
    match level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Notice => "notice",
    }
}

/// One workflow command, with its line end.
fn annotation(level: Level, occurrence: &Occurrence) -> String {
    let mut command = format!("::{} ", name(level));
    if let Some(Location { file, line }) = &occurrence.location {
        command += &format!("file={},", property(&repository_path(file)));
        command.extend(line.map(|line| format!("line={line},")));
    }
    let title = property(&clip(&occurrence.title, TITLE_LENGTH));
    let message = data(&clip(&occurrence.message, MESSAGE_LENGTH));
    format!("{command}title={title}::{message}\n")
}

/// GitHub reads a path from the repository's root, whichever folder the step runs in.
fn repository_path(file: &Path) -> String {
    let inside = || {
        let root = canonicalize(std::env::var_os("GITHUB_WORKSPACE")?).ok()?;
        Some(canonicalize(file).ok()?.strip_prefix(root).ok()?.to_owned())
    };
    let path = inside().unwrap_or_else(|| file.to_owned());
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

fn data(text: &str) -> String {
    safe_lines(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_end_the_annotation_or_add_a_property() {
        let occurrence = Occurrence {
            title: "a,file=x::b".into(),
            message: "100%0A\nnext\r".into(),
            location: Some(Location {
                file: "a,b.json".into(),
                line: Some(3),
            }),
        };
        assert_eq!(
            annotation(Level::Warning, &occurrence).trim_end(),
            r"::warning file=a%2Cb.json,line=3,title=a%2Cfile=x%3A%3Ab::100%250A%0Anext\r"
        );
    }
}
