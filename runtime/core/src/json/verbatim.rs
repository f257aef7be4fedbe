//! Edits JSON text through a `Value`, so that what did not change keeps its bytes: spacing, escapes, and numbers
//! that no `f64` holds.

use super::{Digits, items, members, splice};
use crate::convert::MAX_DEPTH;
use serde_json::Value;
use std::collections::HashMap;

/// A JSON text, and the value that stands for it.
pub(crate) struct Verbatim<'a> {
    text: &'a str,
    pub(crate) value: Value,
    /// It has the wide numbers of the text, and of whatever else goes into the edited value.
    pub(crate) digits: Digits,
    /// False if a part is too deep or has a name that is no string, and null stands in for it.
    pub(crate) is_whole: bool,
    /// For the scalars that serde_json would write otherwise, how they were written. `None` if in two ways, as
    /// one of them must not turn into the other.
    spellings: HashMap<String, Option<&'a str>>,
}

impl<'a> Verbatim<'a> {
    pub(crate) fn new(text: &'a str, mut digits: Digits) -> Self {
        // All at once, which keeps the most room between them. A number that finds none fails again below.
        let _ = digits.stand_in(text);
        let mut verbatim = Self {
            text,
            value: Value::Null,
            digits,
            is_whole: true,
            spellings: HashMap::new(),
        };
        let member = |(name, text)| {
            let value = verbatim.read(text, 1);
            verbatim.is_whole &= value.is_some();
            (name, value.unwrap_or_default())
        };
        let value = members(text).map(|members| members.into_iter().map(member).collect());
        verbatim.value = value.unwrap_or_default();
        verbatim
    }

    fn read(&mut self, text: &'a str, depth: usize) -> Option<Value> {
        match text.as_bytes().first()? {
            b'{' | b'[' if depth > MAX_DEPTH => None,
            b'{' => members(text)?
                .into_iter()
                .map(|(name, text)| Some((name, self.read(text, depth + 1)?)))
                .collect(),
            b'[' => items(text)?
                .into_iter()
                .map(|text| self.read(text, depth + 1))
                .collect(),
            first => {
                // Half a surrogate pair and `1e999` are JSON too. A stand-in of their type is enough to carry them.
                let exact = self.digits.stand_in(text).ok()?;
                let value = serde_json::from_str(&exact).unwrap_or_else(|_| match first {
                    b'"' => Value::from(text),
                    b'-' => Value::from(f64::MIN),
                    _ => Value::from(f64::MAX),
                });
                let written = value.to_string();
                if written != text || value.is_f64() {
                    let spelling = self.spellings.entry(written).or_insert(Some(text));
                    spelling.take_if(|spelling| *spelling != text && value.is_f64());
                }
                Some(value)
            }
        }
    }

    /// The text of `edited`, a changed copy of the value.
    pub(crate) fn write(&self, edited: &Value) -> String {
        self.write_over(edited, Some((&self.value, self.text)))
    }

    /// The text of a value that is made of parts of this one.
    pub(crate) fn write_part(&self, part: &Value) -> String {
        self.write_over(part, None)
    }

    fn write_over(&self, new: &Value, old: Option<(&Value, &str)>) -> String {
        if let Some((_, text)) = old.filter(|(old, _)| *old == new) {
            return text.to_owned();
        }
        let (old, text) = old.unwrap_or((&Value::Null, ""));
        match new {
            Value::Object(new) => {
                let before = members(text).unwrap_or_default();
                let before: Vec<_> = before
                    .iter()
                    .filter_map(|(name, text)| Some((name, (old.get(name)?, *text))))
                    .collect();
                if !before.is_empty() && new.keys().eq(before.iter().map(|(name, _)| *name)) {
                    let edits = new
                        .values()
                        .zip(before)
                        .map(|(new, (_, old))| (old.1, self.write_over(new, Some(old))));
                    return splice(text, edits);
                }
                let mut gone: Vec<_> = before
                    .iter()
                    .filter(|(name, _)| !new.contains_key(*name))
                    .map(|(_, old)| *old)
                    .collect();
                let kept: HashMap<_, _> = before.into_iter().collect();
                let written = new.iter().map(|(name, new)| {
                    let is_alike =
                        |old: &Value| std::mem::discriminant(old) == std::mem::discriminant(new);
                    // A member that is new is most often one that is gone, under another name. Only what is equal
                    // is copied, so a wrong guess costs no more than spacing.
                    let old = kept.get(name).copied().filter(|(old, _)| is_alike(old));
                    let old = old.or_else(|| {
                        Some(gone.remove(gone.iter().position(|(old, _)| is_alike(old))?))
                    });
                    format!(
                        "{}:{}",
                        Value::from(name.as_str()),
                        self.write_over(new, old)
                    )
                });
                format!("{{{}}}", written.collect::<Vec<_>>().join(","))
            }
            Value::Array(new) => {
                let mut before = old
                    .as_array()
                    .into_iter()
                    .flatten()
                    .zip(items(text).unwrap_or_default());
                let written: Vec<_> = new
                    .iter()
                    .map(|new| self.write_over(new, before.next()))
                    .collect();
                format!("[{}]", written.join(","))
            }
            _ => {
                let written = new.to_string();
                match self.spellings.get(&written) {
                    Some(Some(spelling)) => (*spelling).to_owned(),
                    _ => self.digits.restore(&written).into_owned(),
                }
            }
        }
    }
}
