//! The parts of a report. They hold raw text, and know nothing of any format.

use crate::output::Tone;
use std::path::PathBuf;
use tooldef_core::rules::Severity;

/// Blocks, in the order in which a terminal shows them.
#[derive(Default)]
pub(crate) struct Report<'a> {
    pub(super) sections: Vec<Section<'a>>,
}

pub(super) struct Section<'a> {
    /// What the blocks are, if they are details that a format may hide behind this line.
    pub(super) fold: Option<Line>,
    pub(super) blocks: Vec<Block<'a>>,
}

/// A title, and what belongs under it.
pub(crate) struct Block<'a> {
    pub(super) role: Role,
    pub(super) title: Line,
    pub(super) parts: Vec<Part>,
    pub(super) is_compact: bool,
    /// Called only by the formats that show them, as finding a place in a file means reading the file again.
    pub(super) occurrences: Option<Box<dyn Fn() -> Vec<Occurrence> + 'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Heading,
    Paragraph,
    Entry(Level),
    Summary,
    Verdict { has_passed: bool },
}

pub(super) enum Part {
    Row(Line),
    Table {
        header: Vec<String>,
        rows: Vec<Vec<Line>>,
    },
    Command(String),
    Code {
        language: &'static str,
        text: String,
    },
}

/// How grave an entry is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Error,
    Warning,
    Notice,
}

/// One of the faults or changes that an entry stands for, told whole.
pub(crate) struct Occurrence {
    pub(crate) title: String,
    /// May have several lines.
    pub(crate) message: String,
    pub(crate) location: Option<Location>,
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Location {
    pub(crate) file: PathBuf,
    /// Counted from 1.
    pub(crate) line: Option<usize>,
}

/// One line of text. A string converts into one as [`Line::text`] does.
#[derive(Clone, Default)]
pub(crate) struct Line {
    pub(super) spans: Vec<Span>,
}

#[derive(Clone)]
pub(super) struct Span {
    pub(super) text: String,
    pub(super) is_name: bool,
    pub(super) tone: Tone,
}

impl Level {
    pub(crate) fn tone(self) -> Tone {
        match self {
            Self::Error => Tone::Bad,
            Self::Warning => Tone::Warning,
            Self::Notice => Tone::Good,
        }
    }
}

impl<'a> Report<'a> {
    pub(crate) fn of(blocks: impl IntoIterator<Item = Block<'a>>) -> Self {
        let mut report = Self::default();
        report.extend(blocks);
        report
    }

    pub(crate) fn push(&mut self, block: Block<'a>) {
        self.extend([block]);
    }

    pub(crate) fn extend(&mut self, blocks: impl IntoIterator<Item = Block<'a>>) {
        let blocks = blocks.into_iter().collect();
        self.sections.push(Section { fold: None, blocks });
    }

    /// Adds details. A format that can hide them shows `summary` in their place, and the others leave `summary` out.
    pub(crate) fn fold(
        &mut self,
        summary: impl Into<Line>,
        blocks: impl IntoIterator<Item = Block<'a>>,
    ) {
        let blocks: Vec<_> = blocks.into_iter().collect();
        let fold = (!blocks.is_empty()).then(|| summary.into());
        self.sections.push(Section { fold, blocks });
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = &Block<'a>> {
        self.sections.iter().flat_map(|section| &section.blocks)
    }
}

impl<'a> Block<'a> {
    fn new(role: Role, title: impl Into<Line>) -> Self {
        Self {
            role,
            title: title.into(),
            parts: Vec::new(),
            is_compact: false,
            occurrences: None,
        }
    }

    /// What the blocks after it are about.
    pub(crate) fn heading(title: impl Into<Line>) -> Self {
        Self::new(Role::Heading, title)
    }

    /// A sentence. With an empty one, the block is only its parts.
    pub(crate) fn paragraph(title: impl Into<Line>) -> Self {
        Self::new(Role::Paragraph, title)
    }

    /// A finding or a change. Its title is `label`, in the tone of `level`, and then `rest`.
    pub(crate) fn entry(level: Level, label: &str, rest: impl Into<Line>) -> Self {
        Self::new(
            Role::Entry(level),
            Line::toned(level.tone(), label).then(rest),
        )
    }

    /// The entry "warning: WHAT".
    pub(crate) fn warning(what: impl Into<Line>) -> Self {
        Self::entry(Level::Warning, "warning", Line::from(": ").then(what))
    }

    /// The entry "error[RULE]: MESSAGE".
    pub(crate) fn finding(severity: Severity, rule: &str, message: &str) -> Self {
        let level = match severity {
            Severity::Error => Level::Error,
            Severity::Warning => Level::Warning,
        };
        let rest = Line::from(": ").then(Line::toned(Tone::Strong, message));
        Self::entry(level, &format!("{}[{rule}]", severity.name()), rest)
    }

    /// The counts of a run. A terminal is read from its end and a page from its start, so a page has it first.
    pub(crate) fn summary(title: impl Into<Line>) -> Self {
        Self::new(Role::Summary, title)
    }

    /// Whether the whole run has passed. No format ever leaves it out.
    pub(crate) fn verdict(has_passed: bool, title: impl Into<Line>) -> Self {
        Self::new(Role::Verdict { has_passed }, title)
    }

    fn with(mut self, part: Part) -> Self {
        self.parts.push(part);
        self
    }

    pub(crate) fn row(self, line: impl Into<Line>) -> Self {
        self.with(Part::Row(line.into()))
    }

    pub(crate) fn rows(self, lines: impl IntoIterator<Item = impl Into<Line>>) -> Self {
        lines.into_iter().fold(self, Self::row)
    }

    /// Adds the row "LABEL: VALUE".
    pub(crate) fn field(self, label: &str, value: impl Into<Line>) -> Self {
        self.row(
            Line::toned(Tone::Strong, &format!("{label}:"))
                .text(" ")
                .then(value),
        )
    }

    /// Adds rows whose cells line up. `header` may be empty.
    pub(crate) fn table(self, header: Vec<String>, rows: Vec<Vec<Line>>) -> Self {
        self.with(Part::Table { header, rows })
    }

    /// Adds a command for a shell.
    pub(crate) fn command(self, command: impl Into<String>) -> Self {
        self.with(Part::Command(command.into()))
    }

    /// Adds lines to copy as they are.
    pub(crate) fn code(self, language: &'static str, text: impl Into<String>) -> Self {
        let text = text.into();
        self.with(Part::Code { language, text })
    }

    /// On a terminal, wraps its lines, and lets it follow a block of its own kind without an empty line.
    pub(crate) fn compact(mut self) -> Self {
        self.is_compact = true;
        self
    }

    /// Says what an entry stands for, and where. Without this, an entry is one occurrence at no place.
    pub(crate) fn occurrences(mut self, list: impl Fn() -> Vec<Occurrence> + 'a) -> Self {
        self.occurrences = Some(Box::new(list));
        self
    }
}

impl Line {
    fn of(text: &str, is_name: bool, tone: Tone) -> Self {
        let span = (!text.is_empty()).then(|| Span {
            text: text.to_owned(),
            is_name,
            tone,
        });
        Self {
            spans: Vec::from_iter(span),
        }
    }

    /// Words that stand out.
    pub(crate) fn toned(tone: Tone, text: &str) -> Self {
        Self::of(text, false, tone)
    }

    /// The name of the server, the folder or the tool that a line is about.
    pub(crate) fn subject(name: &str) -> Self {
        Self::of(name, true, Tone::Strong)
    }

    /// Adds a sentence, in which what stands between backticks is code.
    pub(crate) fn text(self, text: &str) -> Self {
        self.then(text)
    }

    /// Adds a name, a pointer or a value, which is code in the formats that have code.
    pub(crate) fn name(self, name: &str) -> Self {
        self.then(Self::of(name, true, Tone::Plain))
    }

    pub(crate) fn then(mut self, more: impl Into<Self>) -> Self {
        self.spans.extend(more.into().spans);
        self
    }
}

impl<T: AsRef<str>> From<T> for Line {
    fn from(text: T) -> Self {
        Self::toned(Tone::Plain, text.as_ref())
    }
}
