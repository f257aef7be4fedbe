//! Tells what a new server has changed in an answer from what differs each time.

use crate::output::{self, clip};
use crate::solver::logic::{ValueKind, canonical};
use crate::trial::wording;
use jsonschema::json::cmp::equal;
use serde_json::Value;
use std::collections::HashSet;
use tooldef_core::schema::pointer;

/// How many changed places of one answer are reported, and how many characters of a value.
const MOST_CHANGES: usize = 20;
const VALUE_SHOWN: usize = 100;

/// The [answers](crate::trial::caller::CallOutcome::answer) to one call, or a part of each: the old server's before and
/// after the new one's, and the new one's.
type Answers<'a> = [&'a Value; 3];

/// The changes in one answer, each with its pointer and its message.
#[derive(Default)]
struct Changes {
    found: Vec<(String, String)>,
    places: HashSet<String>,
}

impl Changes {
    /// Keeps only the first change of a `place`, so that the elements of one list leave room for other changes.
    fn add(&mut self, at: &str, place: &str, message: String) {
        if self.places.insert(place.to_owned()) {
            self.found.push((at.to_owned(), message));
        }
    }
}

/// Compares the answers of one tool.
#[derive(Default)]
pub(super) struct Comparison {
    /// The places at which a number has varied in some call. A duration can be equal twice by chance.
    varying: HashSet<String>,
}

impl Comparison {
    /// Takes note of the old server's two answers to one call, or of their parts at `place`.
    pub(super) fn note_what_varies(&mut self, before: &Value, after: &Value, place: &str) {
        match (before, after) {
            _ if before == after => {}
            (Value::Object(members), _) => {
                for (name, member) in members {
                    self.note_what_varies(member, &after[name], &pointer::join(place, name));
                }
            }
            (Value::Array(before), Value::Array(after)) => {
                for (before, after) in before.iter().zip(after) {
                    self.note_what_varies(before, after, &pointer::join(place, "*"));
                }
            }
            (Value::Number(_), Value::Number(_)) => drop(self.varying.insert(place.to_owned())),
            _ => {}
        }
    }

    /// The pointer and the message of each change.
    pub(super) fn changes(&self, answers: Answers<'_>) -> Vec<(String, String)> {
        let whole = |lead, error| vec![(String::new(), format!("{lead} {}", shown(error)))];
        match answers.map(failure) {
            [None, None, None] => {}
            [None, None, Some(error)] => {
                return whole("the call fails, and did not on the old server:", error);
            }
            [Some(error), Some(_), None] => {
                return whole("the call succeeds, where the old server said", error);
            }
            [Some(_), Some(_), Some(_)] if is_of_sdk(answers[0]) || is_of_sdk(answers[2]) => {
                return Vec::new();
            }
            [Some(_), Some(_), Some(_)] => {}
            // The old server has both failed and succeeded, so either is its behaviour.
            _ => return Vec::new(),
        }
        let mut changes = Changes::default();
        self.compare(answers, "", "", &mut changes);
        let mut changes = changes.found;
        // The text mostly repeats the data.
        let is_in_data = |(at, _): &(String, String)| at.starts_with("/structuredContent");
        if changes.iter().any(is_in_data) {
            changes.retain(is_in_data);
        }
        changes
    }

    /// `at` is the pointer, and `place` the same with `*` for each index.
    fn compare(&self, answers: Answers<'_>, at: &str, place: &str, changes: &mut Changes) {
        let [before, after, new] = answers;
        if changes.found.len() >= MOST_CHANGES || equal(new, before) || equal(new, after) {
            return;
        }
        let is_change = match (before, after, new) {
            (Value::Object(first), Value::Object(second), Value::Object(members)) => {
                // Names that differ each time are ids.
                let has_fixed_names = first.len() == second.len()
                    && first.keys().all(|name| second.contains_key(name));
                let added = members.keys().filter(|name| !first.contains_key(*name));
                for name in first.keys().chain(added) {
                    let (at, place) = (pointer::join(at, name), pointer::join(place, name));
                    match [first, second, members].map(|members| members.get(name)) {
                        [Some(before), Some(after), Some(new)] => {
                            self.compare([before, after, new], &at, &place, changes)
                        }
                        [Some(old), Some(_), None] => {
                            changes.add(&at, &place, gave(&shown(old), "nothing"))
                        }
                        [None, None, Some(new)] if has_fixed_names => {
                            changes.add(&at, &place, gave("nothing", &shown(new)))
                        }
                        _ => {}
                    }
                }
                false
            }
            (Value::Array(first), Value::Array(second), Value::Array(elements)) => {
                if first.len() == second.len() && first.len() == elements.len() {
                    let mut lists = [first, second, elements].map(Vec::from_iter);
                    if is_reordered(first, second) {
                        for list in &mut lists {
                            list.sort_by_cached_key(|element| canonical(element));
                        }
                    }
                    let place = pointer::join(place, "*");
                    for index in 0..first.len() {
                        let answers = lists.each_ref().map(|list| list[index]);
                        self.compare(answers, &format!("{at}/{index}"), &place, changes);
                    }
                }
                first.len() == second.len() && first.len() != elements.len()
            }
            (Value::String(before), Value::String(after), Value::String(new)) => {
                !has_fixed_words(before, after, new)
            }
            (Value::Number(_), Value::Number(_), Value::Number(_)) => !self.varying.contains(place),
            _ => {
                let [first, second, kind] = answers.map(ValueKind::of);
                first == second && (kind != first || equal(before, after))
            }
        };
        if is_change {
            changes.add(at, place, describe(before, new));
        }
    }
}

/// What the server said, if the call failed.
fn failure(answer: &Value) -> Option<&Value> {
    let text = &answer["content"][0]["text"];
    answer
        .get("error")
        .or((answer["isError"] == true).then_some(text))
}

/// Whether a failed call's `answer` is an SDK's, and not the tool's own.
fn is_of_sdk(answer: &Value) -> bool {
    let text = answer["content"][0]["text"].as_str();
    answer.get("error").is_some() || text.is_some_and(wording::is_of_sdk)
}

/// Whether the lists have the same elements in another order.
fn is_reordered(first: &[Value], second: &[Value]) -> bool {
    first != second && HashSet::<&Value>::from_iter(first) == HashSet::from_iter(second)
}

/// Whether `new` has the words that the old server's two texts share. A time, an id or a path counts as one word.
fn has_fixed_words(before: &str, after: &str, new: &str) -> bool {
    if before == after {
        return false;
    }
    let [before, after, new] = [before, after, new].map(|text| {
        let words = text.split(|c: char| !c.is_alphanumeric() && !"-+:._/\\".contains(c));
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>()
    });
    let is_fixed = |index: &usize| after.get(*index) == Some(&before[*index]);
    let is_kept = |index: usize| new.get(index) == Some(&before[index]);
    if before.len() == after.len() {
        new.len() == before.len() && (0..before.len()).filter(is_fixed).all(is_kept)
    } else {
        (0..before.len()).take_while(is_fixed).all(is_kept)
    }
}

fn describe(old: &Value, new: &Value) -> String {
    let [old, new] = match (old, new) {
        (Value::Array(old), Value::Array(new)) => {
            [old, new].map(|list| format!("a list of {}", list.len()))
        }
        (Value::String(old), Value::String(new)) => {
            // Long texts are shown from a little before their first difference.
            let [old, new] = [old, new].map(|text| output::redact(text));
            let same = old.chars().zip(new.chars()).take_while(|(a, b)| a == b);
            let skipped = same.count().saturating_sub(VALUE_SHOWN / 2);
            let dots = if skipped > 0 { "..." } else { "" };
            let rest =
                |text: &str| String::from_iter(dots.chars().chain(text.chars().skip(skipped)));
            [old, new].map(|text| shown(&rest(&text).into()))
        }
        _ => [old, new].map(shown),
    };
    gave(&old, &new)
}

fn gave(old: &str, new: &str) -> String {
    format!("the old server gave {old}, and this one {new}")
}

fn shown(value: &Value) -> String {
    clip(&output::redact(&value.to_string()), VALUE_SHOWN)
}
