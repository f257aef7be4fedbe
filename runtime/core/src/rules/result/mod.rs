//! Applies the table to the result of a call.

mod ajv;
mod breach;
mod data;
mod integers;
mod outline;
mod structured;
mod text;
mod words;

pub(crate) use words::texts;

use crate::clients::harm::{Fault, Finding, Findings};
use crate::clients::{Client, facts};
use crate::schema::walk;
use crate::table::{self, Rule};
use crate::text::clip;
use breach::{Breach, STRUCTURED, fields, general_place};
use serde_json::Value;
use std::collections::HashSet;
use structured::SchemaReadings;

/// The bytes of one message that the TypeScript SDKs take on stdio.
const STDIO_MESSAGE_BYTES: usize = 10 << 20;

/// The characters of text that Claude Code shows the model.
const CLAUDE_CHARACTERS: u64 = 50_000;

/// The key of a tool's `_meta` that raises that limit, and how far it can.
const CLAUDE_LIMIT_KEY: &str = "anthropic/maxResultSizeChars";
const MOST_CLAUDE_CHARACTERS: u64 = 500_000;

/// What server SDKs say in place of a handler's result. The first is about the output schema. The others, of the
/// TypeScript and the Python SDK, are about the protocol's own types.
const WITHHELD: [&str; 3] = [
    "Output validation error",
    "Invalid tools/call result",
    "Handler returned an invalid result",
];

/// The characters of such an answer that are quoted. Its cause comes last.
const WITHHELD_SHOWN: usize = 300;

/// A result, and how it came.
#[derive(Clone, Copy, Debug)]
pub struct Received<'a> {
    /// The `result` of the reply.
    pub result: &'a Value,
    /// The whole message, in which a number has all its digits.
    pub message: &'a str,
    /// The negotiated protocol revision.
    pub revision: &'a str,
    /// Whether it came over stdio.
    pub is_from_stdio: bool,
}

/// A broken rule, whose pointer leads into the result.
#[derive(Clone, Debug)]
pub struct ResultFinding {
    /// The rule, the place and the message.
    pub finding: Finding,
    /// Equal for findings of one rule that repeat one mistake, in a list or in several calls.
    pub cause: String,
}

/// Judges the results of one tool.
#[derive(Debug)]
pub struct ResultChecker {
    tool: Value,
    clients: Vec<Client>,
    /// Those of `clients` that the user has named.
    chosen: Vec<Client>,
    /// `None` for a tool without an output schema.
    readings: Option<SchemaReadings>,
    /// The names of the properties in that schema, at any depth.
    declared: HashSet<String>,
}

impl ResultChecker {
    /// Reads the output schema of `tool`. Only harm to `clients` is reported.
    pub fn new(tool: &Value, clients: &[Client]) -> Self {
        let schema = tool.get("outputSchema").filter(|schema| schema.is_object());
        let declared = walk::property_names(&tool["outputSchema"]);
        Self {
            tool: tool.clone(),
            clients: clients.to_vec(),
            chosen: clients.to_vec(),
            readings: schema.map(SchemaReadings::new),
            declared: declared.into_iter().map(str::to_owned).collect(),
        }
    }

    /// The judge for the `chosen` clients, and for the [readers](readers_of_results) that stand for them.
    pub fn for_chosen(tool: &Value, chosen: &[Client]) -> Self {
        Self::new(tool, &readers_of_results(chosen)).sparing(chosen)
    }

    /// Passes over what the `chosen` clients are known to take, although `spec` or `sdk` would not.
    pub(crate) fn sparing(mut self, chosen: &[Client]) -> Self {
        self.chosen = chosen.to_vec();
        self
    }

    fn spares(&self, breach: &Breach) -> bool {
        let is_unchecked = breach.rule.is_about_the_output_schema()
            && self.chosen.iter().all(|it| facts(*it).checks_no_results);
        // The SDKs take audio at every revision.
        let is_audio = breach.rule.name == table::BLOCK_REVISION.name
            && breach.cause.as_deref() == Some("audio");
        is_unchecked || (is_audio && !self.chosen.contains(&Client::Spec))
    }

    /// Why results cannot be checked against the output schema, if they cannot.
    pub fn unreadable_schema(&self) -> Option<String> {
        self.readings.as_ref()?.failure()
    }

    /// What is wrong with a result.
    pub fn check(&self, received: Received<'_>) -> Vec<ResultFinding> {
        let result = received.result;
        let mut breaches = outline::check(result, received.revision);
        let is_error = result["isError"] == true;
        match (result.get("structuredContent"), &self.readings) {
            (Some(value), Some(readings)) if is_error => {
                breaches.extend(readings.check_error(value));
            }
            (Some(value), Some(readings)) => breaches.extend(readings.check(value)),
            (None, Some(_)) if !is_error => {
                let message =
                    "the tool has an output schema, and the result has no `structuredContent`";
                let rule = &table::MISSING_STRUCTURED_CONTENT;
                breaches.push(Breach::new(rule, STRUCTURED, message));
            }
            _ => {}
        }
        let structured = &result["structuredContent"];
        if is_error {
            breaches.extend(texts(result).find_map(|text| withheld(text, "/content")));
        } else if !structured.is_null() {
            breaches.extend(text::check(result, structured));
        }
        let schema = &self.tool["outputSchema"];
        breaches.extend(integers::check(
            structured,
            schema,
            &self.declared,
            received.message,
        ));
        breaches.extend(size(&self.tool, received));
        breaches.retain(|breach| !self.spares(breach));
        let findings = breaches.into_iter().map(|breach| self.finding(breach));
        findings.flatten().collect()
    }

    /// The finding for a JSON-RPC error with this `message`, if it stands in place of the handler's result.
    pub fn check_refusal(&self, message: &str) -> Option<ResultFinding> {
        self.finding(withheld(message, "")?)
    }

    /// The finding for a `rule` that only the caller can see broken, if that hurts a chosen client.
    pub fn finding_at(
        &self,
        rule: &'static Rule,
        pointer: &str,
        message: String,
    ) -> Option<ResultFinding> {
        self.finding(Breach::new(rule, pointer, message))
    }

    /// The finding for `text` on stdout. The SDKs skip a whole line, and lose only a reply that the text `has_spoilt`.
    pub fn stray_output(&self, text: &str, has_spoilt: bool) -> Option<ResultFinding> {
        let message = format!("the server wrote this on stdout: {text}");
        let mut breach = Breach::new(&table::STRAY_OUTPUT, "", message);
        breach.is_mild = !has_spoilt;
        self.finding(breach)
    }

    fn finding(&self, breach: Breach) -> Option<ResultFinding> {
        let mut found = Findings::new(self.tool["name"].as_str(), 0, &self.clients);
        let fault = Fault::at(&breach.pointer).mild_if(breach.is_mild);
        found.report(breach.rule, fault, breach.message);
        let cause = match breach.cause {
            // Two fields may break one keyword, as `required` or one behind a reference, and are two mistakes.
            Some(cause) => format!("{cause} {:?}", fields(&breach.pointer, &self.declared)),
            None => general_place(&breach.pointer, &self.declared),
        };
        Some(ResultFinding {
            finding: found.finish().pop()?,
            cause,
        })
    }
}

/// The clients for which results are judged. Nearly all rules about results name only `spec` and `sdk`, through which
/// every other client gets its results, so choosing another client must not turn them off.
pub fn readers_of_results(chosen: &[Client]) -> Vec<Client> {
    const PROTOCOL: [Client; 2] = [Client::Spec, Client::Sdk];
    let mut hosts = chosen.to_vec();
    hosts.retain(|client| !PROTOCOL.contains(client));
    match hosts.is_empty() {
        true => chosen.to_vec(),
        false => [&PROTOCOL[..], &hosts].concat(),
    }
}

impl Rule {
    /// Whether it holds a successful result to the tool's output schema.
    pub(crate) fn is_about_the_output_schema(&self) -> bool {
        let rules = [
            &table::MISSING_STRUCTURED_CONTENT,
            &table::RESULT_SCHEMA,
            &table::RESULT_DIALECT,
            &table::RESULT_FORMAT,
        ];
        rules.iter().any(|rule| rule.name == self.name)
    }
}

fn withheld(answer: &str, pointer: &str) -> Option<Breach> {
    if !WITHHELD.iter().any(|words| answer.contains(words)) {
        return None;
    }
    let message = format!("the server answered: {}", clip(answer, WITHHELD_SHOWN));
    Some(Breach::new(&table::RESULT_WITHHELD, pointer, message))
}

fn size(tool: &Value, received: Received<'_>) -> Option<Breach> {
    let bytes = received.message.len();
    if received.is_from_stdio && bytes > STDIO_MESSAGE_BYTES {
        let message = format!("the reply has {bytes} bytes");
        return Some(Breach::new(&table::OVERSIZED_RESULT, "", message));
    }
    if bytes as u64 <= CLAUDE_CHARACTERS {
        return None;
    }
    let characters: usize = texts(received.result)
        .map(|text| text.chars().count())
        .sum();
    let declared = tool["_meta"][CLAUDE_LIMIT_KEY].as_u64().unwrap_or(0);
    let limit = declared.clamp(CLAUDE_CHARACTERS, MOST_CLAUDE_CHARACTERS);
    let message = format!("the text has {characters} characters");
    let mut breach = Breach::new(&table::OVERSIZED_RESULT, "/content", message);
    breach.is_mild = true;
    (characters as u64 > limit).then_some(breach)
}
