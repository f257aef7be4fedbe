//! Finds the tool list in a file, however it was saved.

mod api;
mod lookalikes;
mod registry;
#[cfg(test)]
mod tests;

pub(super) use api::SCHEMA_KEYS;
pub(super) use lookalikes::{host_file, registry_file};

use crate::error::Error;
use crate::input::{json, text};
use crate::output;
use memchr::{memchr, memmem, memrchr};
use serde_json::Value;
use tooldef_core::json::wide_integers;

/// The characters of an error reply that a message quotes.
const REASON_LENGTH: usize = 300;

/// The fields of a tool in the protocol.
const TOOL_FIELDS: &[&str] = &[
    "name",
    "title",
    "description",
    "inputSchema",
    "outputSchema",
    "annotations",
    "icons",
    "execution",
    "_meta",
];

/// The tools of one page, or of several in a row.
#[derive(Debug, Default, PartialEq)]
pub(super) struct SavedList {
    pub(super) tools: Vec<Value>,
    /// Whether the last page has a cursor.
    pub(super) has_more: bool,
    /// The first `nextCursor` that the server sent and that is not a string.
    pub(super) odd_cursor: Option<Value>,
    /// Whether the file is one tool, with no list around it.
    pub(super) is_one_tool: bool,
    /// What the user should know of how the file was read.
    pub(super) remark: Option<String>,
}

/// How sure it is that a value is the list, from least to most. Only a file's surest values are read,
/// so that a log's copy of a reply does not count beside the reply itself.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Certainty {
    LoggedList,
    Tool,
    List,
    LoggedReply,
    Reply,
}

/// Where in a file a value stands.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    WholeFile,
    OwnLine,
    /// After other text on its line.
    InLog,
}

#[derive(Default)]
struct Candidates {
    certainty: Option<Certainty>,
    /// With the offset of each.
    pages: Vec<(usize, SavedList)>,
    /// Why there may be no list.
    fault: Option<Error>,
}

pub(super) fn parse(text: &str) -> Result<SavedList, Error> {
    if text.trim_ascii().is_empty() {
        return Err(Error::new("it is empty; expected a tool list"));
    }
    json::check_size(text)?;
    let mut candidates = Candidates::default();
    let Ok(value) = json::parse(text) else {
        let mut bytes = json::replace_half_pairs(text).into_owned().into_bytes();
        flatten(&mut bytes);
        candidates.scan(&bytes)?;
        return candidates.join(&bytes);
    };
    if let Some(error) = lookalikes::manifest(&value).or(lookalikes::registry_entry(&value)) {
        return Err(error);
    }
    candidates.consider(value, 0, Position::WholeFile);
    candidates.join(text.as_bytes())
}

/// Makes each line end a line feed, and blanks the `data:` of an event stream, which leaves its JSON where it is.
fn flatten(bytes: &mut [u8]) {
    for at in 0..bytes.len() {
        if bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n') {
            bytes[at] = b'\n';
        }
    }
    for line in bytes.split_mut(|byte| *byte == b'\n') {
        let indent = line.len() - line.trim_ascii_start().len();
        if line[indent..].starts_with(b"data:") {
            line[indent..][.."data:".len()].fill(b' ');
        }
    }
}

fn has_schema(value: &Value) -> bool {
    let mut keys = ["inputSchema", "outputSchema", "input_schema"].into_iter();
    keys.any(|key| value.get(key).is_some()) || api::is_function(value)
}

/// A name alone does not make a tool: a `package.json` has one too.
fn is_tool(value: &Value) -> bool {
    let has_only_tool_fields = || {
        value
            .as_object()
            .is_some_and(|fields| fields.keys().all(|key| TOOL_FIELDS.contains(&key.as_str())))
    };
    has_schema(value) || value.get("name").is_some() && has_only_tool_fields()
}

impl Candidates {
    /// Considers every JSON value that starts on a line, and skips the text around them.
    fn scan(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let mut first_fault = None;
        let (mut at, mut line_end, mut is_line_start) = (0, 0, true);
        while at < bytes.len() {
            if at >= line_end {
                line_end = memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |end| at + end + 1);
            }
            let rest = &bytes[at..line_end];
            let (start, position) = match (rest.trim_ascii_start(), memchr(b'{', rest)) {
                (own @ [b'{' | b'[', ..], _) if is_line_start => {
                    (line_end - own.len(), Position::OwnLine)
                }
                (_, Some(brace)) => (at + brace, Position::InLog),
                _ => {
                    (at, is_line_start) = (line_end, true);
                    continue;
                }
            };
            let mut values =
                serde_json::Deserializer::from_slice(&bytes[start..]).into_iter::<Value>();
            match values.next() {
                Some(Ok(mut value)) => {
                    at = start + values.byte_offset();
                    let own_text = String::from_utf8_lossy(&bytes[start..at]);
                    if wide_integers(&own_text).next().is_some() {
                        value = json::parse(&own_text)?;
                    }
                    is_line_start = position == Position::OwnLine;
                    // A tool that is a member of something broken must not pass for the whole list.
                    let is_member =
                        matches!(bytes[at..].trim_ascii_start(), [b',' | b']' | b'}', ..]);
                    if is_member && is_line_start && has_schema(&value) {
                        let unopened = || {
                            Error::new(format!(
                                "the tool at line {} is in a list that has no start",
                                text::line_of(bytes, start)
                            ))
                        };
                        return Err(first_fault.map_or_else(unopened, |(start, error)| {
                            json::explain(bytes, start, &error)
                        }));
                    }
                    self.consider(value, start, position);
                }
                Some(Err(error)) => {
                    let stop = json::offset_of(bytes, start, &error);
                    let has =
                        |key: &str| memmem::find(&bytes[start..stop], key.as_bytes()).is_some();
                    // With a tool on each line, a broken line is a lost tool.
                    let is_lost_tool = self.certainty == Some(Certainty::Tool)
                        && (error.is_eof() || has("\"name\""));
                    if position == Position::OwnLine
                        && (has("\"tools\"")
                            || has("\"inputSchema\"")
                            || is_lost_tool
                            || json::is_too_deep(bytes, start, &error))
                    {
                        return Err(json::explain(bytes, start, &error));
                    }
                    // No byte is parsed more than twice, so the scan stays linear.
                    (at, is_line_start) = match memrchr(b'\n', &bytes[start..stop]) {
                        Some(end) => (start + end + 1, true),
                        None => (stop.max(start + 1), false),
                    };
                    // `[INFO]` starts a log line, and no JSON.
                    let is_log_level = bytes[start] == b'[' && !is_line_start && !has("{");
                    if position == Position::OwnLine && !is_log_level {
                        first_fault.get_or_insert((start, error));
                    }
                }
                None => break,
            }
        }
        if let (None, Some((start, error))) = (&self.fault, first_fault) {
            self.fault = Some(json::explain(bytes, start, &error));
        }
        Ok(())
    }

    fn consider(&mut self, mut value: Value, offset: usize, position: Position) {
        let is_message = |value: &Value| {
            value.get("jsonrpc").is_some() || value.pointer("/result/tools").is_some()
        };
        if let Some(batch) = value
            .as_array_mut()
            .filter(|members| members.iter().any(is_message))
        {
            for message in batch.drain(..) {
                self.consider(message, offset, position);
            }
            return;
        }
        if is_tool(&value) {
            if position != Position::InLog {
                let mut page = SavedList::default();
                page.tools.push(value);
                self.keep(Certainty::Tool, offset, page);
            }
            return;
        }
        if let Some(reason) = value.pointer("/error/message").and_then(Value::as_str) {
            let reason = output::clip(reason, REASON_LENGTH);
            self.fault = Some(Error::new(format!(
                "it holds an error reply, and no tool list: {}",
                output::safe(&reason)
            )));
        }
        let is_reply =
            value.get("result").is_some_and(Value::is_object) && value.get("tools").is_none();
        let page = if is_reply {
            &mut value["result"]
        } else {
            &mut value
        };
        let cursor = page.get("nextCursor");
        let has_more = cursor.is_some_and(|cursor| !cursor.is_null());
        // Outside a reply, a null may be the work of the client that saved the list.
        let odd_cursor = cursor
            .filter(|cursor| !cursor.is_string() && (is_reply || has_more))
            .cloned();
        let is_wrapped = page.get("tools").is_some();
        let tools = if is_wrapped { &mut page["tools"] } else { page };
        let Value::Array(tools) = tools.take() else {
            if is_wrapped {
                self.fault = Some(Error::new("its `tools` is not an array"));
            }
            return;
        };
        let is_list = match position {
            _ if is_reply => true,
            Position::WholeFile => is_wrapped || tools.is_empty() || tools.iter().any(is_tool),
            _ => tools.iter().any(has_schema),
        };
        let certainty = match (is_reply, position) {
            (true, Position::InLog) => Certainty::LoggedReply,
            (true, _) => Certainty::Reply,
            (false, Position::InLog) => Certainty::LoggedList,
            (false, _) => Certainty::List,
        };
        if is_list {
            let page = SavedList {
                tools,
                has_more,
                odd_cursor,
                ..SavedList::default()
            };
            self.keep(certainty, offset, page);
        }
    }

    fn keep(&mut self, certainty: Certainty, offset: usize, page: SavedList) {
        if Some(certainty) > self.certainty {
            self.certainty = Some(certainty);
            self.pages.clear();
        }
        if Some(certainty) == self.certainty {
            self.pages.push((offset, page));
        }
    }

    /// Joins pages into lists, which must all be the same.
    fn join(self, bytes: &[u8]) -> Result<SavedList, Error> {
        let mut lists: Vec<(usize, SavedList)> = Vec::new();
        for (offset, page) in self.pages {
            match lists.last_mut() {
                Some((_, list)) if list.has_more || self.certainty == Some(Certainty::Tool) => {
                    // A client that asks for the first page twice gets it twice.
                    if *list != page || !page.has_more {
                        list.tools.extend(page.tools);
                        list.has_more = page.has_more;
                        list.odd_cursor = list.odd_cursor.take().or(page.odd_cursor);
                    }
                }
                _ => lists.push((offset, page)),
            }
        }
        let mut lists = lists.into_iter();
        let Some((first_offset, mut first)) = lists.next() else {
            let forms = r#"no tool list found; expected {"tools": [...]}, an array of tools, one tool, or a `tools/list` reply"#;
            return Err(self.fault.unwrap_or_else(|| Error::new(forms)));
        };
        if let Some((offset, _)) = lists.find(|(_, other)| *other != first) {
            return Err(Error::new(format!(
                "it holds two different tool lists, at lines {} and {}; keep one",
                text::line_of(bytes, first_offset),
                text::line_of(bytes, offset)
            )));
        }
        first.is_one_tool = self.certainty == Some(Certainty::Tool) && first.tools.len() == 1;
        // In a server's reply, `input_schema` is a mistake that lint must see.
        if !matches!(
            self.certainty,
            Some(Certainty::Reply | Certainty::LoggedReply)
        ) {
            first.remark = api::convert(&mut first.tools);
        }
        Ok(first)
    }
}
