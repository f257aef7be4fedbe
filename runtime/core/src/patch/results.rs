//! Mends the result of a call, by the findings of the checks that `tooldef test` makes. It invents no value.

use super::Tool;
use crate::json::{Digits, Verbatim};
use crate::rules::{Client, Effect, Finding, REVISIONS, Received, table, texts};
use crate::schema::pointer;
use crate::text::{clip, clip_middle};
use serde_json::{Value, json};

const STRUCTURED: &str = "structuredContent";

/// The member of `structuredContent` that takes an answer which is only in the text.
const TEXT_MEMBER: &str = "text_content";

/// One mend can show the next fault: data that is filled in may then be missing from the text.
const ROUNDS: usize = 4;

/// The largest result that the error in its place keeps whole. Escaping makes JSON text at most twice as long, and the
/// TypeScript SDKs take 10 MiB.
const WHOLE_BYTES: usize = 4 << 20;

/// How much that error keeps of a larger one. Hosts still show a model that much.
const KEPT_BYTES: usize = 40_000;

/// How many of the faults that error names, and how much of each.
const NAMED_FAULTS: usize = 5;
const FAULT_CHARACTERS: usize = 300;

/// What [`Tool::mend_result`] did.
#[derive(Clone, Debug, Default)]
pub struct Mended {
    /// The result to send, unless that is the server's own.
    pub result: Option<String>,
    /// A line for each kind of mend. It quotes nothing of the result, so it is the same for each call of the tool.
    pub log: Vec<String>,
    /// The id of the task that stands for the result, which is then still to come.
    pub task: Option<String>,
}

impl Tool {
    /// Mends the JSON `result` of a call at this protocol `revision`, so that the chosen clients take all of it.
    pub fn mend_result(&self, result: &str, revision: &str) -> Mended {
        let mut mended = Mended::default();
        let mut digits = self.digits.clone();
        let Ok(value) = digits.parse(result) else {
            return mended;
        };
        if !is_final(&value) {
            let task = value.get("task").unwrap_or(&value);
            mended.task = task["taskId"].as_str().map(str::to_owned);
            return mended;
        }
        let before = self.findings(&value, result, revision);
        if before.is_empty() {
            return mended;
        }
        let mut mender = Mender {
            tool: self,
            original: Verbatim::new(result, digits),
            result: value,
            revision,
            has_copied_text: false,
        };
        let (mut findings, mut text) = (before.clone(), None);
        for _ in 0..ROUNDS {
            let logged = mended.log.len();
            // The text is copied into the data before the data is added to it.
            findings.sort_by_key(|finding| !finding.is_of(&table::DATA_INCOMPLETE));
            for finding in &findings {
                let Some(what) = mender.mend(finding) else {
                    continue;
                };
                let (name, rule) = (self.true_name(), finding.rule.name);
                mended.log.push(format!("`{name}`: {what} [{rule}]"));
                // The findings of other rules may be gone with this one.
                if !finding.is_of(&table::MALFORMED_RESULT)
                    && !finding.is_of(&table::BLOCK_REVISION)
                {
                    break;
                }
            }
            if mended.log.len() == logged {
                break;
            }
            let written = text.insert(mender.original.write(&mender.result));
            findings = self.findings(&mender.result, written, revision);
        }
        if findings
            .iter()
            .any(|finding| finding.is_of(&table::DATA_INCOMPLETE))
        {
            let (name, rule) = (self.true_name(), table::DATA_INCOMPLETE.name);
            let option = self.host.drop_output_schema(name);
            mended.log.push(format!("`{name}`: its output schema has no room for an answer that is only in the text [{rule}]; {option} makes room"));
        }
        findings.retain(|finding| self.is_refused(finding));
        if findings.is_empty() {
            mended.result = text;
            return mended;
        }
        // A result that the clients take as it is must not fail for having been mended.
        if !before.iter().any(|finding| self.is_refused(finding)) {
            let (name, rule) = (self.true_name(), findings[0].rule.name);
            let log = vec![format!(
                "`{name}`: a result was left as it is, since mending it would break [{rule}]"
            )];
            return Mended {
                log,
                ..Mended::default()
            };
        }
        Mended {
            log: vec![self.refusal_line(&findings[0])],
            result: Some(mender.into_error(&findings, result)),
            task: None,
        }
    }

    fn findings(&self, result: &Value, message: &str, revision: &str) -> Vec<Finding> {
        let found = self.result_checker().check(Received {
            result,
            message,
            revision,
            is_from_stdio: self.host.is_stdio(),
        });
        found.into_iter().map(|found| found.finding).collect()
    }

    fn is_refused(&self, finding: &Finding) -> bool {
        let fails_for = |client| {
            let mut harms = finding.harms.iter();
            harms.any(|harm| harm.effect == Effect::Call && harm.client == client)
        };
        // The SDKs stand for the host, which is seldom known.
        self.clients.iter().copied().any(fails_for) || fails_for(Client::Sdk)
    }

    fn refusal_line(&self, finding: &Finding) -> String {
        let (name, rule) = (self.true_name(), finding.rule.name);
        let line = format!(
            "`{name}`: a result that a client would refuse became an error that keeps its data [{rule}]"
        );
        if finding.rule.is_about_the_output_schema() {
            let option = self.host.drop_output_schema(name);
            return format!("{line}; with {option}, such results pass as they are");
        }
        line
    }
}

/// Whether `result` is the call's outcome, and no question or task that stands for it.
fn is_final(result: &Value) -> bool {
    let kind = result["resultType"].as_str();
    result.is_object() && kind.is_none_or(|kind| kind == "complete") && !result["task"].is_object()
}

struct Mender<'a> {
    tool: &'a Tool,
    original: Verbatim<'a>,
    result: Value,
    revision: &'a str,
    /// Whether `structuredContent` has been given the text.
    has_copied_text: bool,
}

impl Mender<'_> {
    /// Mends `finding` if it can, and says how.
    fn mend(&mut self, finding: &Finding) -> Option<&'static str> {
        if finding.is_of(&table::MALFORMED_RESULT) {
            self.mend_field(&finding.pointer)
        } else if finding.is_of(&table::BLOCK_REVISION) {
            let block = self.result.pointer_mut(&finding.pointer);
            let link = block.filter(|block| block["type"] == "resource_link")?;
            *link = text_block(self.original.write_part(link));
            Some("a link, which this revision has no block for, is sent as text")
        } else if finding.is_of(&table::MISSING_STRUCTURED_CONTENT) {
            self.fill_in_data()
        } else if finding.is_of(&table::ERROR_STRUCTURED_CONTENT) {
            self.move_data();
            Some("the `structuredContent` of an error was moved into its text")
        } else if finding.is_of(&table::TEXT_MISSING) || finding.is_of(&table::TEXT_INCOMPLETE) {
            self.add_data_to_text()
        } else if finding.is_of(&table::DATA_INCOMPLETE) && !self.has_copied_text {
            self.copy_text_into_data()
        } else {
            None
        }
    }

    /// Puts right the field at `place`, if what was meant is plain.
    fn mend_field(&mut self, place: &str) -> Option<&'static str> {
        let (parent, name) = place.rsplit_once('/')?;
        let is_decoration =
            pointer::tokens(place).any(|token| token == "annotations" || token == "_meta");
        let holder = self.result.pointer_mut(parent)?.as_object_mut()?;
        let value = holder.get(name).unwrap_or(&Value::Null);
        let data_url = value
            .as_str()
            .and_then(|text| text.strip_prefix("data:")?.split_once(";base64,"));
        let (meant, what) = match (place, data_url) {
            ("/content", _) if value.is_null() => (json!([]), "a missing `content` was added"),
            ("/resultType", _) => (json!("complete"), "a missing `resultType` was added"),
            (_, Some((_, base64))) if matches!(name, "data" | "blob") => {
                (json!(base64), "a `data:` URL was cut to its base64")
            }
            _ if value.is_null() || is_decoration => {
                holder.shift_remove(name)?;
                return Some("a field that was null, or a malformed annotation, was removed");
            }
            ("/structuredContent", _) => {
                self.move_data();
                return Some("a `structuredContent` that is no object was moved into the text");
            }
            _ => return None,
        };
        holder.insert(name.to_owned(), meant);
        Some(what)
    }

    /// Takes `structuredContent` from the one text that is JSON and fits the schema.
    fn fill_in_data(&mut self) -> Option<&'static str> {
        let mut digits: Digits = self.original.digits.clone();
        let parsed = texts(&self.result).filter_map(|text| digits.parse(text).ok());
        let fitting: Vec<_> = parsed.filter(|data| self.fits(data)).take(2).collect();
        let [data] = <[Value; 1]>::try_from(fitting).ok()?;
        self.result[STRUCTURED] = data;
        self.original.digits = digits;
        Some("a missing `structuredContent` was filled in from the JSON text")
    }

    fn add_data_to_text(&mut self) -> Option<&'static str> {
        let mut data = self.result.get(STRUCTURED)?.clone();
        let mut lead = "";
        if self.has_copied_text {
            // The model need not read the answer twice. What is left is no longer the whole, and says so.
            data.as_object_mut()?.shift_remove(TEXT_MEMBER);
            lead = "Further data: ";
        }
        let text = lead.to_owned() + &self.original.write_part(&data);
        add_text(&mut self.result, text).then_some("`structuredContent` was added to the text")
    }

    /// Some hosts show the model only `structuredContent`. That stays, as a program or a widget may read it.
    fn copy_text_into_data(&mut self) -> Option<&'static str> {
        let text = texts(&self.result).collect::<Vec<_>>().join("\n\n");
        let mut data = self.result[STRUCTURED].clone();
        let is_added = data.as_object_mut().is_some_and(|members| {
            members
                .insert(TEXT_MEMBER.to_owned(), text.into())
                .is_none()
        });
        if is_added && self.fits(&data) {
            self.result[STRUCTURED] = data;
            self.has_copied_text = true;
            return Some("an answer that was only in the text was added to `structuredContent`");
        }
        self.tool.output_checker().is_none().then(|| {
            self.move_data();
            "`structuredContent`, which lacked the answer, was moved into the text"
        })
    }

    /// Whether the clients take `data` as `structuredContent`.
    fn fits(&self, data: &Value) -> bool {
        let trial = json!({"resultType": "complete", "content": [], STRUCTURED: data});
        let findings = self.tool.findings(&trial, "", self.revision);
        !findings.iter().any(Finding::is_refusal)
    }

    fn move_data(&mut self) {
        move_data_into_text(&mut self.result, |data| self.original.write_part(data));
    }

    /// The error that stands for the `whole` result, which has these `faults`.
    fn into_error(mut self, faults: &[Finding], whole: &str) -> String {
        let mut text = format!(
            "The tool `{}` ran, so any effects have happened, but the client would refuse its result. \
             This is a bug in the server:",
            self.tool.name()
        );
        for fault in faults.iter().take(NAMED_FAULTS) {
            let at = if fault.pointer.is_empty() { "" } else { ": " };
            let line = format!("{}{at}{}", fault.pointer, fault.message);
            let line = self.original.digits.restore_in_prose(&line);
            text += &format!("\n- {}", clip(&line, FAULT_CHARACTERS));
        }
        let mut content = vec![text_block(text + "\nWhat it returned follows.")];
        self.move_data();
        match self.result["content"].take() {
            Value::Array(blocks)
                if faults
                    .iter()
                    .all(|fault| fault.rule.is_about_the_output_schema())
                    && whole.len() <= WHOLE_BYTES =>
            {
                content.extend(blocks)
            }
            _ if whole.len() <= WHOLE_BYTES => content.push(text_block(whole.to_owned())),
            _ => content.push(text_block(clip_middle(whole, KEPT_BYTES).into_owned())),
        }
        let mut error = error_result(content, self.revision);
        if self.result["_meta"].is_object() {
            error["_meta"] = self.result["_meta"].take();
        }
        self.original.write_part(&error)
    }
}

/// An error result. It has no `structuredContent`, which TypeScript SDK 1.x would check against the output schema.
pub(super) fn error_result(content: Vec<Value>, revision: &str) -> Value {
    let mut result = json!({"content": content, "isError": true});
    if revision >= REVISIONS[0] {
        result["resultType"] = "complete".into();
    }
    result
}

pub(super) fn text_block(text: String) -> Value {
    json!({"type": "text", "text": text})
}

/// Removes the `structuredContent` of `result`, and adds it to the text, as `write` spells it, unless it is there.
pub fn move_data_into_text(result: &mut Value, write: impl FnOnce(&Value) -> String) {
    let fields = result.as_object_mut();
    if let Some(data) = fields.and_then(|fields| fields.shift_remove(STRUCTURED)) {
        add_text(result, write(&data));
    }
}

/// Adds a block with the JSON `text`, unless one has it already.
fn add_text(result: &mut Value, text: String) -> bool {
    let mut digits = Digits::new();
    let data = digits.parse(&text).ok();
    if texts(result).any(|old| old == text || (data.is_some() && digits.parse(old).ok() == data)) {
        return false;
    }
    let blocks = result["content"].as_array_mut();
    blocks.map(|blocks| blocks.push(text_block(text))).is_some()
}
