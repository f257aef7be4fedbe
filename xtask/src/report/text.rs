//! The format for a terminal.

use super::model::{Block, Line, Part, Report};
use crate::output::{paint, safe, safe_lines};
use std::sync::LazyLock;

/// The fewest and the most columns of a wrapped line.
const NARROWEST: usize = 40;
const WIDEST: usize = 120;

static WIDTH: LazyLock<usize> = LazyLock::new(|| {
    let terminal = terminal_size::terminal_size_of(std::io::stdout());
    terminal.map_or(WIDEST, |(width, _)| {
        usize::from(width.0).clamp(NARROWEST, WIDEST)
    })
});

/// The margin of what stands under a title.
const MARGIN: &str = "  ";

/// The margin of the further lines of a wrapped one.
const HANGING_MARGIN: &str = "    ";

/// The blocks, with an empty line between them.
pub(super) fn write(report: &Report<'_>) -> String {
    let (mut text, mut last_role) = (String::new(), None);
    for block in report.blocks() {
        let goes_on = block.is_compact && last_role == Some(block.role);
        if !text.is_empty() && !goes_on {
            text.push('\n');
        }
        text += &block_text(block);
        last_role = Some(block.role);
    }
    text
}

/// The lines of one block, each with its line end.
pub(super) fn block_text(block: &Block<'_>) -> String {
    let write_line = |margin: &str, line: &Line| {
        if block.is_compact {
            wrapped(margin, line)
        } else {
            format!("{margin}{}\n", painted(line))
        }
    };
    let (mut text, margin) = if block.title.spans.is_empty() {
        (String::new(), "")
    } else {
        (write_line("", &block.title), MARGIN)
    };
    for part in &block.parts {
        match part {
            Part::Row(line) => text += &write_line(margin, line),
            Part::Table { header, rows } => text += &table(margin, header, rows),
            Part::Command(command) => text += &format!("{MARGIN}{}\n", safe(command)),
            Part::Code { text: code, .. } => {
                let gap = if text.is_empty() { "" } else { "\n" };
                text += &format!("{gap}{}\n", safe_lines(code.trim_end()));
            }
        }
    }
    text
}

fn painted(line: &Line) -> String {
    let spans = line.spans.iter();
    spans
        .map(|span| paint(span.tone, &safe(&span.text)))
        .collect()
}

/// `line`, broken at spaces. Only a word that is longer than a whole line is broken inside.
fn wrapped(margin: &str, line: &Line) -> String {
    let mut characters = Vec::new();
    for span in &line.spans {
        characters.extend(safe(&span.text).chars().map(|c| (c, span.tone)));
    }
    let (mut text, mut rest, mut margin) = (String::new(), characters.as_slice(), margin);
    while !rest.is_empty() {
        let room = *WIDTH - margin.len();
        let end = match rest.get(..=room) {
            Some(head) => head.iter().rposition(|(c, _)| *c == ' ').unwrap_or(room),
            None => rest.len(),
        };
        text += margin;
        for run in rest[..end].chunk_by(|a, b| a.1 == b.1) {
            // What was harmless inside a line can be a runner's command at the start of one.
            let words: String = run.iter().map(|(c, _)| c).collect();
            text += &paint(run[0].1, &safe(&words));
        }
        text.push('\n');
        rest = match &rest[end..] {
            [(' ', _), after @ ..] | after => after,
        };
        margin = HANGING_MARGIN;
    }
    text
}

fn table(margin: &str, header: &[String], rows: &[Vec<Line>]) -> String {
    let header: Vec<_> = header.iter().map(|name| Line::subject(name)).collect();
    let rows: Vec<_> = [&header]
        .into_iter()
        .chain(rows)
        .filter(|row| !row.is_empty())
        .collect();
    let width = |cell: &Line| -> usize {
        let spans = cell.spans.iter();
        spans.map(|span| safe(&span.text).chars().count()).sum()
    };
    let mut widths = vec![0; rows.iter().map(|row| row.len()).max().unwrap_or(0)];
    for row in &rows {
        for (widest, cell) in widths.iter_mut().zip(*row) {
            *widest = width(cell).max(*widest);
        }
    }
    let mut text = String::new();
    for row in rows {
        let padded =
            |(cell, widest): (&Line, &usize)| painted(cell) + &" ".repeat(widest - width(cell));
        let cells: Vec<_> = row.iter().zip(&widths).map(padded).collect();
        text += &format!("{margin}{}\n", cells.join("  ").trim_end());
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_keeps_every_word_and_starts_no_line_with_a_command() {
        let sentence = format!(
            "{} ::error::x {}",
            "a".repeat(*WIDTH - 2),
            "b".repeat(2 * *WIDTH)
        );
        let text = block_text(&Block::paragraph(&sentence).compact());
        for line in text.lines() {
            assert!(
                line.len() <= *WIDTH && !line.trim_start().starts_with("::"),
                "{text}"
            );
        }
        let letters = |text: &str| text.replace(r"\u003a", ":").replace([' ', '\n'], "");
        assert_eq!(letters(&text), letters(&sentence));
    }
}
