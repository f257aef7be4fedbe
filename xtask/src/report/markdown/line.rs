//! One line of Markdown, in which no text can become markup, a link or a mention.
//!
//! A backslash does not stop GitHub from linking `@name`, `#12` or a commit's hash, as it finds those in the rendered
//! text. Only code is left alone, so every word that is not plain becomes code.

use crate::output::{clip, safe};
use crate::report::{Line, Tone};

/// The characters that are kept of one text, so that no single line fills the page.
const TEXT_LENGTH: usize = 12_000;

/// GitHub links a word of this many hexadecimal digits to the commit that it starts.
const SHORTEST_HASH: usize = 7;

#[derive(Default)]
pub(super) struct Escaped {
    pieces: Vec<Inline>,
}

enum Inline {
    Plain(String),
    Strong(String),
    Code(String),
}

impl Escaped {
    pub(super) fn of(line: &Line) -> Self {
        let mut escaped = Self::default();
        for span in &line.spans {
            let text = clip(&safe(&span.text), TEXT_LENGTH);
            let stands_out = !matches!(span.tone, Tone::Plain | Tone::Quiet);
            let is_plain_word = |word: &str| !word.is_empty() && is_plain(word);
            if span.is_name {
                escaped.push_code(&text);
            } else if stands_out && text.trim_end_matches(':').split(' ').all(is_plain_word) {
                escaped.pieces.push(Inline::Strong(text));
            } else {
                escaped.push_sentence(&text);
            }
        }
        escaped
    }

    /// The line for a heading, which is bold as a whole.
    pub(super) fn without_bold(mut self) -> Self {
        for piece in &mut self.pieces {
            if let Inline::Strong(words) = piece {
                *piece = Inline::Plain(std::mem::take(words));
            }
        }
        self
    }

    pub(super) fn capitalised(mut self) -> Self {
        if let Some(Inline::Plain(words)) = self.pieces.first_mut()
            && let Some(first) = words.get_mut(..1)
        {
            first.make_ascii_uppercase();
        }
        self
    }

    /// What stands between backticks is code, and so is any word that is not plain.
    fn push_sentence(&mut self, mut rest: &str) {
        while let Some((before, after)) = rest.split_once('`')
            && let Some((code, after)) = after.split_once('`')
        {
            self.push_words(before);
            self.push_code(if code.is_empty() { "``" } else { code });
            rest = after;
        }
        self.push_words(rest);
    }

    fn push_words(&mut self, text: &str) {
        for (index, word) in text.split(' ').enumerate() {
            if index > 0 {
                self.push_plain(" ");
            }
            let (opening, rest) = word.split_at(word.len() - word.trim_start_matches('(').len());
            let (core, closing) =
                rest.split_at(rest.trim_end_matches(['.', ',', ';', ':', ')']).len());
            // `1.` and `1)` start a list.
            let is_list_marker = self.pieces.is_empty()
                && closing.starts_with(['.', ')'])
                && core.chars().all(|c| c.is_ascii_digit());
            self.push_plain(opening);
            if is_plain(core) && !is_list_marker {
                self.push_plain(core);
            } else {
                self.push_code(core);
            }
            self.push_plain(closing);
        }
    }

    fn push_plain(&mut self, text: &str) {
        // Spaces at the start of a line would make it a code block.
        let text = if self.pieces.is_empty() {
            text.trim_start()
        } else {
            text
        };
        if !text.is_empty() {
            self.pieces.push(Inline::Plain(text.to_owned()));
        }
    }

    fn push_code(&mut self, text: &str) {
        match self.pieces.last_mut() {
            _ if text.is_empty() => {}
            // The backticks of two spans that touch would run together.
            Some(Inline::Code(code)) => code.push_str(text),
            _ => self.pieces.push(Inline::Code(text.to_owned())),
        }
    }

    pub(super) fn markdown(&self) -> String {
        let mut line = String::new();
        for piece in &self.pieces {
            match piece {
                Inline::Plain(text) => line += text,
                Inline::Strong(words) => line += &format!("**{words}**"),
                Inline::Code(code) => {
                    let fence = fence(code, 1);
                    // A reader strips one space from each end.
                    let needs_padding = code.starts_with(['`', ' ']) || code.ends_with(['`', ' ']);
                    let padding = if needs_padding { " " } else { "" };
                    line += &format!("{fence}{padding}{code}{padding}{fence}");
                }
            }
        }
        line
    }

    /// The line for the inside of an HTML element, where Markdown is not read.
    pub(super) fn html(&self) -> String {
        let mut line = String::new();
        for piece in &self.pieces {
            match piece {
                Inline::Plain(text) => line += text,
                Inline::Strong(words) => line += &format!("<b>{words}</b>"),
                Inline::Code(code) => {
                    let code = code.replace('&', "&amp;").replace('<', "&lt;");
                    line += &format!("<code>{code}</code>");
                }
            }
        }
        line
    }
}

/// At least `least` backticks, and more than any run of them in `code`.
pub(super) fn fence(code: &str, least: usize) -> String {
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest_run + 1))
}

/// Whether `word` is a word or a number that neither Markdown nor GitHub gives a meaning.
fn is_plain(word: &str) -> bool {
    let is_hash = word.len() >= SHORTEST_HASH && word.chars().all(|c| c.is_ascii_hexdigit());
    let is_number = word
        .chars()
        .all(|c| c.is_ascii_digit() || matches!(c, ',' | '.' | '%'));
    // A digit after a hyphen is left out, as `GH-12` links to an issue.
    let is_letters = |part: &str| !part.is_empty() && part.chars().all(char::is_alphabetic);
    let is_word =
        word.chars().all(char::is_alphanumeric) || word.split(['-', '\'']).all(is_letters);
    !is_hash && (is_number || is_word)
}
