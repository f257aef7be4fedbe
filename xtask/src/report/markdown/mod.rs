//! A page of Markdown that fits in a pull request's comment.

mod line;
#[cfg(test)]
mod tests;

use super::model::{Block, Line, Part, Report, Role};
use crate::output::{count, safe_lines};
use line::Escaped;

/// The bytes of a page. GitHub refuses a comment of more than 65,536 characters.
const PAGE_BYTES: usize = 65_000;

/// The room that is kept for the note that the page was cut, and for the end of the last fold.
const NOTE_BYTES: usize = 200;

/// The verdict, the summaries, and then the other blocks in their order.
pub(super) fn write(report: &Report<'_>) -> String {
    let mut page = Page::default();
    let is_verdict = |block: &&Block<'_>| matches!(block.role, Role::Verdict { .. });
    let is_summary = |block: &&Block<'_>| block.role == Role::Summary;
    for block in report
        .blocks()
        .filter(is_verdict)
        .chain(report.blocks().filter(is_summary))
    {
        page.block(block);
    }
    for section in &report.sections {
        if let Some(summary) = &section.fold {
            let summary = Escaped::of(summary).html();
            page.start("<details>", &format!("<summary>{summary}</summary>"));
            page.is_in_fold = true;
        }
        for block in &section.blocks {
            if !is_verdict(&block) && !is_summary(&block) {
                page.block(block);
            }
        }
        if page.is_in_fold {
            (page.is_in_fold, page.is_in_list) = (false, false);
            page.push(Kind::FoldEnd, "\n</details>\n".to_owned());
        }
    }
    page.finish()
}

#[derive(Default)]
struct Page {
    chunks: Vec<Chunk>,
    is_in_fold: bool,
    is_in_list: bool,
}

/// Whole lines, which are kept or left out together.
struct Chunk {
    text: String,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Open,
    Subitem,
    Folded,
    /// It is kept whenever the start of its fold is.
    FoldEnd,
}

impl Page {
    fn block(&mut self, block: &Block<'_>) {
        let title = Escaped::of(&block.title);
        match block.role {
            _ if block.title.spans.is_empty() => self.is_in_list = false,
            Role::Heading | Role::Summary => self.start("### ", &title.without_bold().markdown()),
            Role::Verdict { .. } => {
                self.start("### ", &title.without_bold().capitalised().markdown())
            }
            Role::Paragraph => self.start("", &title.markdown()),
            Role::Entry(_) => self.item(&title.markdown()),
        }
        for part in &block.parts {
            match part {
                Part::Row(line) => self.row(block, line),
                Part::Table { header, rows } if header.is_empty() => {
                    for cells in rows {
                        let join = |row: Line, cell: &Line| row.text(" ").then(cell.clone());
                        self.row(block, &cells.iter().fold(Line::default(), join));
                    }
                }
                Part::Table { header, rows } => self.table(header, rows),
                Part::Command(command) => self.code("sh", command),
                Part::Code { language, text } => self.code(language, text),
            }
        }
    }

    fn row(&mut self, block: &Block<'_>, line: &Line) {
        let line = Escaped::of(line).markdown();
        match block.role {
            Role::Entry(_) if self.is_in_list => self.push(Kind::Subitem, format!("  - {line}\n")),
            Role::Paragraph if block.title.spans.is_empty() => self.start("", &line),
            _ => self.item(&line),
        }
    }

    fn item(&mut self, line: &str) {
        let gap = if self.is_in_list { "" } else { "\n" };
        self.push(Kind::Open, format!("{gap}- {line}\n"));
        self.is_in_list = true;
    }

    fn table(&mut self, header: &[String], rows: &[Vec<Line>]) {
        let row = |cells: &[Line]| {
            let escaped = |cell: &Line| Escaped::of(cell).markdown().replace('|', "\\|");
            let cells: Vec<_> = cells.iter().map(escaped).collect();
            format!("| {} |\n", cells.join(" | "))
        };
        let names: Vec<_> = header.iter().map(Line::from).collect();
        self.start(&row(&names), &format!("{}|", "|---".repeat(header.len())));
        for cells in rows {
            self.push(Kind::Open, row(cells));
        }
    }

    fn code(&mut self, language: &str, text: &str) {
        let text = safe_lines(text.trim_end());
        let fence = line::fence(&text, 3);
        self.start(&format!("{fence}{language}\n"), &format!("{text}\n{fence}"));
    }

    /// Adds `opening` and `text` after an empty line.
    fn start(&mut self, opening: &str, text: &str) {
        self.push(Kind::Open, format!("\n{opening}{text}\n"));
        self.is_in_list = false;
    }

    fn push(&mut self, kind: Kind, text: String) {
        let kind = if self.is_in_fold { Kind::Folded } else { kind };
        self.chunks.push(Chunk { text, kind });
    }

    /// The page. Where it is too long, it loses the end of what is folded first, then the last subitems, and
    /// then its own end.
    fn finish(self) -> String {
        let mut room = PAGE_BYTES - NOTE_BYTES;
        let mut is_kept = vec![false; self.chunks.len()];
        let mut end = self.chunks.len();
        let by_worth = [
            &[Kind::Open, Kind::FoldEnd][..],
            &[Kind::Subitem],
            &[Kind::Folded],
        ];
        for kinds in by_worth {
            for (index, chunk) in self.chunks[..end].iter().enumerate() {
                if !kinds.contains(&chunk.kind) {
                    continue;
                }
                if chunk.text.len() > room && chunk.kind != Kind::FoldEnd {
                    end = index;
                    break;
                }
                (room, is_kept[index]) = (room.saturating_sub(chunk.text.len()), true);
            }
        }

        let (mut page, mut lines_lost) = (String::new(), 0);
        for (chunk, is_kept) in self.chunks.iter().zip(is_kept) {
            if is_kept {
                page += &chunk.text;
            } else if chunk.kind != Kind::FoldEnd {
                lines_lost += chunk.text.trim().lines().count();
            }
        }
        if lines_lost > 0 {
            let lost = count(lines_lost, "more line");
            page += &format!(
                "\nThis report is cut to fit in a comment. `--format text` also has the {lost}.\n"
            );
        }
        page.trim_start().to_owned()
    }
}
