//! Parses JSON as JavaScript's clients do, and says where and why it is not valid.

use super::{conflict, text};
use crate::error::Error;
use crate::limits;
use serde::de::IgnoredAny;
use serde_json::Value;
use std::borrow::Cow;
use std::sync::{Mutex, MutexGuard, PoisonError};
use tooldef_core::json::Digits;

/// The integers beyond 64 bits in all that the program has read. With one table, values from any two sources compare
/// as their numbers do.
static DIGITS: Mutex<Digits> = Mutex::new(Digits::new());

/// The table behind the wide numbers in what [`parse`] has returned.
pub(crate) fn digits() -> MutexGuard<'static, Digits> {
    DIGITS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Reads one JSON document. An integer beyond 64 bits becomes a stand-in, so write the value through [`exact`].
pub(crate) fn parse(text: &str) -> Result<Value, Error> {
    check_size(text)?;
    let text = replace_half_pairs(text);
    let parsed = digits().parse(&text);
    parsed.map_err(|error| match error.is_data() {
        true => Error::new(error.to_string()),
        false => explain(text.as_bytes(), 0, &error),
    })
}

/// The value of a message that is only looked into, or null.
pub(crate) fn or_null(text: &str) -> Value {
    serde_json::from_str(&replace_half_pairs(text)).unwrap_or_default()
}

/// The JSON `text` of parsed values, with the digits of each integer beyond 64 bits.
pub(crate) fn exact(text: &str) -> Cow<'_, str> {
    digits().restore(text)
}

/// [`exact`], for a message that quotes parsed values.
pub(crate) fn exact_prose(text: &str) -> Cow<'_, str> {
    digits().restore_in_prose(text)
}

/// Refuses a text with so many values that they would not fit in memory. It reads none of them.
pub(crate) fn check_size(text: &str) -> Result<(), Error> {
    // A value and its comma take two bytes.
    if text.len() < 2 * limits::JSON_VALUES {
        return Ok(());
    }
    let (mut bytes, mut values, mut is_in_string) = (text.bytes(), 0, false);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' if is_in_string => drop(bytes.next()),
            b'"' => is_in_string = !is_in_string,
            // In a log, a quote need not be closed.
            b'\n' => is_in_string = false,
            b',' | b'[' | b'{' if !is_in_string => values += 1,
            _ => {}
        }
    }
    if values > limits::JSON_VALUES {
        return Err(Error::new(format!(
            "the JSON has {values} values, over the limit of {}; look for bulk data, as in `examples` or `enum`, and \
             take it out",
            limits::JSON_VALUES
        )));
    }
    Ok(())
}

/// Reads JSON that may have comments and trailing commas, as editors' settings do.
pub(crate) fn parse_with_comments(text: &str) -> Result<Value, Error> {
    text::require_unicode(text)?;
    check_size(text)?;
    let options = jsonc_parser::ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    jsonc_parser::parse_to_serde_value(text, &options).map_err(|error| {
        let (line, column) = (error.line_display(), error.column_display());
        Error::new(format!(
            "not valid JSON at line {line}, column {column}: {}",
            error.kind()
        ))
    })
}

/// Turns each escape of half a surrogate pair into U+FFFD.
///
/// JavaScript writes one when it cuts a description inside an emoji. Clients accept it; a Rust string cannot hold it.
pub(crate) fn replace_half_pairs(text: &str) -> Cow<'_, str> {
    const ESCAPE_LENGTH: usize = r"\ud83d".len();
    let unit = |at: usize| {
        let digits = text.get(at..at + ESCAPE_LENGTH)?.strip_prefix(r"\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let (bytes, mut whole) = (text.as_bytes(), Cow::from(text));
    let mut at = 0;
    while let Some(skipped) = bytes.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += skipped;
        let next = at + ESCAPE_LENGTH;
        match (unit(at), unit(next)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => at = next,
            (Some(0xd800..=0xdfff), _) => whole.to_mut().replace_range(at..next, r"\ufffd"),
            _ => {}
        }
        at += r"\u".len();
    }
    whole
}

/// The offset in `bytes` of the last byte that the parser looked at, when it began at `start`.
pub(crate) fn offset_of(bytes: &[u8], start: usize, error: &serde_json::Error) -> usize {
    let line_start = match error.line() {
        0 | 1 => 0,
        line => memchr::memchr_iter(b'\n', &bytes[start..])
            .nth(line - 2)
            .map_or(0, |end| end + 1),
    };
    (start + line_start + error.column())
        .saturating_sub(1)
        .clamp(start, bytes.len())
}

/// Whether the parser stopped at a bracket that is in its right place, which only its nesting limit makes it do.
pub(crate) fn is_too_deep(bytes: &[u8], start: usize, error: &serde_json::Error) -> bool {
    let offset = offset_of(bytes, start, error);
    // Skipping over JSON has no nesting limit.
    let skip = || serde_json::from_slice::<IgnoredAny>(&bytes[start..=offset]);
    error.is_syntax()
        && matches!(bytes.get(offset), Some(b'[' | b'{'))
        && skip().is_err_and(|error| error.is_eof())
}

/// The failure for an `error` in the document that starts at `start` in `bytes`.
pub(crate) fn explain(bytes: &[u8], start: usize, error: &serde_json::Error) -> Error {
    let offset = offset_of(bytes, start, error);
    let line = text::line_of(bytes, offset);
    let column = offset - memchr::memrchr(b'\n', &bytes[..offset]).map_or(0, |end| end + 1) + 1;
    let place = format!("line {line}, column {column}");
    if is_too_deep(bytes, start, error) {
        return Error::new(format!(
            "the JSON passes the nesting limit of {} levels at {place}",
            limits::NESTING
        ));
    }
    let parser_says = error.to_string();
    let parser_place = format!(" at line {} column {}", error.line(), error.column());
    let cause = match &bytes[offset..] {
        _ if error.is_eof() => "it ends too early, so it was probably cut off",
        rest if rest.starts_with(text::UNDECODABLE.as_bytes()) => {
            "the text is not UTF-8; save it as UTF-8"
        }
        rest if rest.starts_with(b"NaN") || rest.starts_with(b"Infinity") => {
            "JSON has no NaN or Infinity"
        }
        rest if conflict::starts_at(rest) => "Git left a merge conflict here",
        [b'/', b'/' | b'*', ..] => "JSON has no comments",
        [b'\'', ..] => "JSON strings take double quotes",
        _ => parser_says.trim_end_matches(&parser_place),
    };
    Error::new(format!("not valid JSON at {place}: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Value, String> {
        parse(text).map_err(|error| error.to_string())
    }

    #[test]
    fn only_half_pairs_are_replaced() {
        let text = r#""\ud83d\ude00 \ud83d \ude00 \\ud83d \ud83d\ud83d\ude00""#;
        assert_eq!(
            read(text).unwrap(),
            "😀 \u{fffd} \u{fffd} \\ud83d \u{fffd}😀"
        );
    }

    #[test]
    fn the_nesting_limit_is_the_stated_one() {
        let nested = |levels| read(&("[".repeat(levels) + &"]".repeat(levels)));
        assert!(nested(limits::NESTING).is_ok());
        assert!(
            nested(limits::NESTING + 1)
                .unwrap_err()
                .contains("nesting limit of 127")
        );
    }

    #[test]
    fn too_many_values_are_refused_but_commas_in_a_string_are_none() {
        let numbers = "0,".repeat(limits::JSON_VALUES);
        let refusal = read(&format!("[{numbers}0]")).unwrap_err();
        assert!(refusal.contains("over the limit of 2000000"), "{refusal}");
        assert!(parse_with_comments(&format!("[{numbers}0]")).is_err());
        assert!(check_size(&format!(r#"["\"{numbers}"]"#)).is_ok());
    }

    #[test]
    fn a_fault_has_its_place_and_cause() {
        let message = read("{\n  \"a\": NaN}").unwrap_err();
        assert_eq!(
            message,
            "not valid JSON at line 2, column 8: JSON has no NaN or Infinity"
        );
    }
}
