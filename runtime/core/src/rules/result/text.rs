//! Checks that the text of a result says what its `structuredContent` does.

use super::breach::{Breach, STRUCTURED};
use super::data::answer_is_only_in_text;
use super::words::{scalars, texts, words};
use crate::rules::fields::describe;
use crate::schema::document::{elements, members};
use crate::schema::pointer;
use crate::table;
use crate::text::quote;
use jsonschema::json::cmp::equal;
use serde_json::Value;
use std::collections::HashSet;
use std::io;

/// What the text and `structured` say differently, and what each leaves out.
pub(super) fn check(result: &Value, structured: &Value) -> Vec<Breach> {
    if is_plainly_the_data(result, structured) {
        return Vec::new();
    }
    let read = |text| Some((text, serde_json::from_str(text).ok().filter(is_document)?));
    let documents: Vec<_> = texts(result).filter_map(read).collect();
    let is_the_data = |(_, document): &(&str, Value)| {
        document == structured || difference(document, structured).is_none()
    };
    let has_the_data = documents.iter().any(is_the_data);
    if has_the_data && texts(result).count() == 1 {
        return Vec::new();
    }
    let mut breaches = Vec::new();
    if !has_the_data {
        breaches.extend(check_text(result, structured, documents));
    }
    let differs = |breach: &Breach| breach.rule.name == table::TEXT_DIFFERS.name;
    if !breaches.iter().any(differs) && answer_is_only_in_text(result) {
        let message = "the text has an answer that `structuredContent` lacks";
        breaches.push(Breach::new(&table::DATA_INCOMPLETE, STRUCTURED, message));
    }
    breaches
}

/// Whether the one text is `structured` as SDKs write it: its compact JSON, or its one member. The patch kit asks about
/// every result, and this needs no parser and no look at the words.
fn is_plainly_the_data(result: &Value, structured: &Value) -> bool {
    /// Takes only the bytes that it holds, in their order.
    struct Expecting<'a>(&'a [u8]);
    impl io::Write for Expecting<'_> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 = self.0.strip_prefix(bytes).ok_or(io::ErrorKind::Other)?;
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut texts = texts(result);
    let (Some(text), None) = (texts.next(), texts.next()) else {
        return false;
    };
    let members = structured.as_object();
    let mut rest = Expecting(text.as_bytes());
    members.is_some_and(|members| members.values().map(Value::as_str).eq([Some(text)]))
        || (serde_json::to_writer(&mut rest, structured).is_ok() && rest.0.is_empty())
}

/// `documents` are the texts that are JSON, none of which is `structured` itself.
fn check_text(result: &Value, structured: &Value, documents: Vec<(&str, Value)>) -> Option<Breach> {
    let values = scalars(structured);
    // A text that is itself one of the values, such as a file's content, may happen to be JSON.
    let is_a_value: HashSet<_> = values.iter().map(String::as_str).collect();
    let documents: Vec<Value> = documents
        .into_iter()
        .filter(|(text, _)| !is_a_value.contains(text))
        .map(|(_, document)| document)
        .collect();
    if let Some(document) = documents.first()
        && !are_members(&documents, structured)
    {
        let (at, [in_text, in_structured]) = difference(document, wrapped(document, structured))?;
        let place = match at.as_str() {
            "" => String::new(),
            at => format!(" at {}", quote(at)),
        };
        let message =
            format!("the text has {in_text}{place}, where `structuredContent` has {in_structured}");
        return Some(Breach::new(&table::TEXT_DIFFERS, "/content", message));
    }

    // Other blocks count too, as `structuredContent` may only repeat an image or a link.
    let mut shown = scalars(&result["content"]);
    shown.extend(documents.iter().flat_map(scalars));
    let shown: HashSet<_> = shown.iter().flat_map(|text| words(text)).collect();
    let mut judged = 0;
    let mut left_out = Vec::new();
    for value in &values {
        let (found, lacking): (Vec<_>, Vec<_>) =
            words(value).partition(|word| shown.contains(word));
        judged += usize::from(!found.is_empty() || !lacking.is_empty());
        if lacking.len() > found.len() {
            left_out.push(value);
        }
    }
    let has_text = texts(result).any(|text| !text.trim().is_empty());
    let has_flag = members(structured).any(|(_, member)| member.is_boolean());
    // An empty list needs no text, and the Python SDK sends none for it.
    if !has_text && (!left_out.is_empty() || has_flag) {
        let message = "the result has `structuredContent` and no text";
        return Some(Breach::new(&table::TEXT_MISSING, "/content", message));
    }
    let example = left_out.first().filter(|_| 2 * left_out.len() >= judged)?;
    let message = format!(
        "the text leaves out values of `structuredContent` ({} of {judged}), such as {}",
        left_out.len(),
        quote(example)
    );
    Some(Breach::new(&table::TEXT_INCOMPLETE, "/content", message))
}

/// Whether the texts are members of `structured`. SDKs wrap a list as `{"result": [...]}`, and write the bare list or
/// one block for each of its elements. The Python SDK flattens the lists inside it too.
fn are_members(documents: &[Value], structured: &Value) -> bool {
    let are_the_documents = |parts: &[&Value]| {
        let mut pairs = documents.iter().zip(parts);
        documents.len() == parts.len()
            && pairs.all(|(document, part)| difference(document, part).is_none())
    };
    let members = members(structured).map(|(_, member)| member);
    members.chain([structured]).any(|member| {
        let elements = Vec::from_iter(elements(member).iter().filter(|it| is_document(it)));
        difference(&documents[0], member).is_none()
            || are_the_documents(&elements)
            || are_the_documents(&flattened_objects(member))
    })
}

fn is_document(value: &Value) -> bool {
    value.is_object() || value.is_array()
}

/// The objects in a list, and in the lists inside it.
fn flattened_objects(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(elements) => elements.iter().flat_map(flattened_objects).collect(),
        Value::Object(_) => vec![value],
        _ => Vec::new(),
    }
}

/// The only member of `structured`, if `document` is a version of that and not of the whole.
fn wrapped<'a>(document: &Value, structured: &'a Value) -> &'a Value {
    let mut members = members(structured);
    match (members.next(), members.next()) {
        (Some((name, only)), None) if document.get(name).is_none() && is_document(only) => only,
        _ => structured,
    }
}

/// The first place at which two values differ, and what each has there. A missing member counts as null.
fn difference(first: &Value, second: &Value) -> Option<(String, [String; 2])> {
    let under = |token: &str, first, second| {
        let (at, found) = difference(first, second)?;
        Some((pointer::join("", token) + &at, found))
    };
    match (first, second) {
        (Value::Object(a), Value::Object(b)) => {
            let mut names = b
                .keys()
                .chain(a.keys().filter(|name| !b.contains_key(*name)));
            names.find_map(|name| under(name, &first[name], &second[name]))
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            (0..a.len()).find_map(|index| under(&index.to_string(), &a[index], &b[index]))
        }
        _ if equal(first, second) => None,
        _ => {
            let found = [first, second].map(|value| match value {
                Value::Null => "nothing".to_owned(),
                Value::Array(items) => format!("a list of {}", items.len()),
                _ => describe(value),
            });
            Some((String::new(), found))
        }
    }
}
