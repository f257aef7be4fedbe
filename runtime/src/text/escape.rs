//! Writes one value as Markdown text that no content can turn into markup.
//!
//! A code span holds JSON: `null`, `[]`, `{}`, and the strings that plain text cannot carry or would take for something
//! else, such as `""` and `"5"`. Anything else is a number, a boolean, or a string as it reads.

use super::json;
use serde_json::Value;
use std::fmt::Write;

/// At the start of a line, more characters are markup.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Position {
    LineStart,
    Inline,
}

pub(super) fn leaf(text: &mut String, value: &Value, position: Position) {
    match value {
        Value::String(string) if !needs_code(string) && !reads_as_other_type(string) => {
            plain(text, string, position)
        }
        Value::Number(_) | Value::Bool(_) => _ = write!(text, "{value}"),
        _ => code(text, value),
    }
}

pub(super) fn key(text: &mut String, key: &str) {
    if needs_code(key) {
        code(text, &key.into())
    } else {
        plain(text, key, Position::Inline)
    }
}

/// Markdown has no way to write NUL, and parsers differ on the entities of the other rare control characters.
fn needs_code(string: &str) -> bool {
    string.is_empty()
        || string.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\r' | '\t'))
}

fn reads_as_other_type(string: &str) -> bool {
    matches!(string, "true" | "false" | "null")
        || string.starts_with(|c: char| c == '-' || c.is_ascii_digit())
            && string.parse::<serde_json::Number>().is_ok()
}

fn code(text: &mut String, value: &Value) {
    text.push('`');
    for c in json(value).chars() {
        match c {
            '`' | '|' | '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' => {
                _ = write!(text, "\\u{:04x}", u32::from(c))
            }
            _ => text.push(c),
        }
    }
    text.push('`');
}

fn plain(text: &mut String, string: &str, position: Position) {
    let at_line_start = position == Position::LineStart;
    let digits = string.bytes().take_while(u8::is_ascii_digit).count();
    let mut previous = None;
    let mut chars = string.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let next = chars.peek().map(|(_, next)| *next);
        // A line break would end the row or the item, and parsers trim white space at the edges.
        if c.is_whitespace()
            && (previous.is_none()
                || next.is_none()
                || matches!(c, '\n' | '\r' | '\u{2028}' | '\u{2029}'))
            || c == '\u{feff}'
        {
            let _ = write!(text, "&#{};", u32::from(c));
            previous = Some(';');
            continue;
        }
        let is_word = |side: Option<char>| side.is_some_and(char::is_alphanumeric);
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '<' | '|' | '~' | '$' => true,
            '_' => !(is_word(previous) && is_word(next)),
            '&' => is_word(next) || next == Some('#'),
            '#' | '>' | '-' | '+' | '=' | ':' => at_line_start && at == 0,
            '.' | ')' => at_line_start && at == digits && at > 0 && !is_word(next),
            _ => false,
        };
        if is_markup {
            text.push('\\');
        }
        text.push(c);
        previous = Some(c);
    }
}
