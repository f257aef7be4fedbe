//! Takes credentials out of what the program prints and stores, so that everything before sees the real values.

use memchr::memmem;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What a message has where it has cut a value short.
const CUTS: [&str; 2] = ["...", "…"];
/// From this many bytes, the start or the end of a value is hidden beside a cut.
const TELLING_PART: usize = 3;

/// The credentials that servers have sent back in this run.
fn credentials() -> MutexGuard<'static, Redactions> {
    static CREDENTIALS: Mutex<Redactions> = Mutex::new(Redactions(BTreeMap::new()));
    CREDENTIALS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The values to hide.
#[derive(Clone, Debug, Default)]
pub(crate) struct Redactions(BTreeMap<String, Redaction>);

#[derive(Clone, Debug)]
struct Redaction {
    name: String,
    /// The value, and what escaping makes of it.
    spellings: BTreeSet<String>,
}

impl Redactions {
    pub(crate) fn add(&mut self, name: &str, value: &str) {
        // A text may be redacted twice, and its marks must survive that.
        if !mark(name).contains(value) {
            let (name, spellings) = (name.to_owned(), spellings(value));
            self.0
                .insert(value.to_owned(), Redaction { name, spellings });
        }
    }

    /// `text` without any of the values, whole or cut short.
    pub(crate) fn apply<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.0.is_empty() {
            return text.into();
        }
        let has_cut = CUTS.iter().any(|cut| text.contains(cut));
        let mut found = Vec::new();
        for Redaction { name, spellings } in self.0.values() {
            for spelling in spellings {
                let whole = text.match_indices(spelling);
                found.extend(whole.map(|(at, _)| (at..at + spelling.len(), name)));
                if has_cut {
                    let parts =
                        starts_before_cuts(text, spelling).chain(ends_after_cuts(text, spelling));
                    found.extend(parts.map(|place| (place, name)));
                }
            }
        }
        if found.is_empty() {
            return text.into();
        }
        // One value may hold another, or overlap it.
        found.sort_by_key(|(place, _)| (place.start, Reverse(place.end)));
        let (mut redacted, mut done) = (String::new(), 0);
        for (place, name) in found {
            if place.start >= done {
                redacted += &text[done..place.start];
                redacted += &mark(name);
            }
            done = done.max(place.end);
        }
        (redacted + &text[done..]).into()
    }

    /// From now on, no output shows those of the values that `json` holds. Returns their names.
    pub(crate) fn withhold_those_in(&self, json: &Value) -> Vec<&str> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let text = json.to_string();
        let is_held = |spelling: &String| text.contains(&escaped(spelling));
        let mut names = Vec::new();
        for (value, redaction) in &self.0 {
            if redaction.spellings.iter().any(is_held) {
                credentials().0.insert(value.clone(), redaction.clone());
                names.push(redaction.name.as_str());
            }
        }
        names
    }
}

/// `value` as it stands in plain text, in JSON, in a URL and in a JSON pointer.
fn spellings(value: &str) -> BTreeSet<String> {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'.')
        .remove(b'_')
        .remove(b'~');
    let in_json = escaped(value);
    let mut in_ascii_json = String::new();
    for unit in in_json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => in_ascii_json.push(byte.into()),
            _ => in_ascii_json += &format!("\\u{unit:04x}"),
        }
    }
    let sent = [
        value.to_owned(),
        in_json,
        in_ascii_json,
        // Python's `repr` leaves a double quote alone.
        value.replace('\\', r"\\"),
        utf8_percent_encode(value, RESERVED).to_string(),
    ];
    // A report may quote any of those as JSON once more.
    let quoted = sent.each_ref().map(|spelling| escaped(spelling));
    let in_pointer = value.replace('~', "~0").replace('/', "~1");
    sent.into_iter().chain(quoted).chain([in_pointer]).collect()
}

/// `text` as it stands between the quotes of a JSON string.
fn escaped(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

/// The places in `text` where `value` starts, and is cut short.
fn starts_before_cuts(text: &str, value: &str) -> impl Iterator<Item = Range<usize>> {
    let telling = value
        .as_bytes()
        .get(..TELLING_PART)
        .unwrap_or(value.as_bytes());
    memmem::find_iter(text.as_bytes(), telling).filter_map(move |start| {
        let pairs = text.as_bytes()[start..].iter().zip(value.as_bytes());
        let length = pairs.take_while(|(a, b)| a == b).count();
        let is_cut = |end: &usize| {
            text.get(*end..)
                .is_some_and(|rest| CUTS.iter().any(|cut| rest.starts_with(cut)))
        };
        Some(start..(start + TELLING_PART..=start + length).rfind(is_cut)?)
    })
}

/// The places in `text` where the end of `value` follows a cut. A cut reads the same in both directions.
fn ends_after_cuts(text: &str, value: &str) -> Vec<Range<usize>> {
    let [text, value] = [text, value].map(|it| String::from_iter(it.chars().rev()));
    let mirrored = |place: Range<usize>| text.len() - place.end..text.len() - place.start;
    starts_before_cuts(&text, &value).map(mirrored).collect()
}

fn mark(name: &str) -> String {
    format!("[redacted {name}]")
}

/// `text` without the credentials that servers have sent back.
pub(crate) fn redact(text: &str) -> Cow<'_, str> {
    credentials().apply(text)
}

/// [`redact`] for each key, string and number in `json`.
pub(crate) fn redact_value(json: &mut Value) {
    if has_credentials() {
        redact_members(json);
    }
}

pub(super) fn has_credentials() -> bool {
    !credentials().0.is_empty()
}

fn redact_members(json: &mut Value) {
    match json {
        Value::String(text) => *text = redact(text).into_owned(),
        Value::Number(number) => {
            if let Cow::Owned(redacted) = redact(&number.to_string()) {
                *json = redacted.into();
            }
        }
        Value::Array(members) => members.iter_mut().for_each(redact_members),
        Value::Object(members) => {
            for (key, mut member) in std::mem::take(members) {
                redact_members(&mut member);
                members.insert(redact(&key).into_owned(), member);
            }
        }
        Value::Null | Value::Bool(_) => {}
    }
}

/// Whether `text` only says where its secret is, as `Bearer ${env:TOKEN}` and `--key=${KEY}` do.
pub(crate) fn is_reference(text: &str) -> bool {
    let Some((lead, rest)) = text.split_once("${") else {
        return false;
    };
    let is_one_variable =
        rest.find('}').is_some_and(|end| end + 1 == rest.len()) && !rest.contains(":-");
    // More than a scheme or a name before the variable may be a secret of its own.
    let is_word = |word: &str| {
        word.chars()
            .all(|c| c.is_ascii_alphabetic() || matches!(c, '-' | '_'))
    };
    is_one_variable && (lead.is_empty() || lead.strip_suffix([' ', '=']).is_some_and(is_word))
}
