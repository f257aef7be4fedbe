//! Makes one call at a time to a server, judges what comes back, and starts the server again when it must.

use super::{learn, wording};
use crate::error::Error;
use crate::mcp::{Cause, Live, Session};
use crate::source::ToolList;
use serde_json::{Value, json};
use std::time::Duration;
use tooldef_core::rules::{REVISIONS, Received, ResultChecker, ResultFinding, Rule, quote, table};

/// How long a stdio server is watched after a reply. Node needs a few milliseconds to die of an exception that nothing
/// caught.
pub(crate) const AFTERMATH: Duration = Duration::from_millis(30);

/// The `resultType` of a result that is neither a question nor a task.
const COMPLETE: &str = "complete";

/// What became of one call.
#[derive(Default)]
pub(crate) struct CallOutcome {
    pub(crate) result: Option<Value>,
    /// What the server or the transport said, if the call did not succeed.
    pub(crate) error: Option<String>,
    /// Whether the answer was a JSON-RPC error.
    pub(crate) is_refused: bool,
    pub(crate) findings: Vec<ResultFinding>,
}

pub(crate) struct Caller<'a> {
    pub(super) live: &'a Live,
    /// `None` after a call that left the server in doubt.
    session: Option<Session<'a>>,
    /// The tools, as the server has last listed them.
    pub(crate) list: ToolList,
    /// Whether the list may have changed without a notice that this client would get.
    is_list_in_doubt: bool,
    /// What the server wrote on stdout before any call.
    pub(super) stray_at_start: Option<String>,
}

impl CallOutcome {
    fn failed(error: &str) -> Self {
        Self {
            error: Some(error.to_owned()),
            ..Self::default()
        }
    }

    pub(super) fn no_such_tool() -> Self {
        Self::failed("the server has no such tool")
    }

    /// The result, unless the call has failed.
    pub(super) fn success(&self) -> Option<&Value> {
        self.result.as_ref().filter(|_| self.error.is_none())
    }

    /// The result, unless the call has failed or says so in words.
    pub(super) fn real_result(&self) -> Option<&Value> {
        let result = self.success();
        result.filter(|result| !wording::reads_as_failure(result))
    }

    /// What a caller gets, in a form that two servers share if they mean the same: the result's own parts with JSON text
    /// parsed, or else `{"error": ...}`.
    pub(crate) fn answer(&self) -> Value {
        let Some(result) = &self.result else {
            return json!({"error": self.error});
        };
        let mut answer = json!({"content": result["content"], "isError": self.error.is_some()});
        for block in answer["content"].as_array_mut().into_iter().flatten() {
            if let Some(document) = learn::as_document(&block["text"]) {
                block["text"] = document;
            }
        }
        if let Some(data) = result.get("structuredContent") {
            answer["structuredContent"] = data.clone();
        }
        answer
    }
}

impl<'a> Caller<'a> {
    pub(crate) fn open(live: &'a Live) -> Result<Self, Error> {
        let mut session = Session::open(live)?;
        Ok(Self {
            live,
            list: session.list()?.into(),
            is_list_in_doubt: false,
            stray_at_start: session.take_stray_output(),
            session: Some(session),
        })
    }

    /// Ends the session, so that the next call is made in a new one.
    pub(crate) fn close(&mut self) {
        self.session = None;
    }

    pub(super) fn is_open(&self) -> bool {
        self.session.is_some()
    }

    /// Has the list read again if it can change unnoticed. Over HTTP and without a session, the notice goes only to a
    /// client that listens for it.
    pub(crate) fn doubt_list(&mut self) {
        let exchange = &self.list.exchange;
        let can_change = exchange
            .handshake
            .iter()
            .any(|handshake| handshake["capabilities"]["tools"]["listChanged"] == true);
        self.is_list_in_doubt =
            can_change && (!self.live.is_stdio() || exchange.revision == REVISIONS[0]);
    }

    /// Starts the server if it is not running, and reads its list again if that may have changed. Says whether it has.
    pub(crate) fn refresh(&mut self) -> Result<bool, Error> {
        let list = match &mut self.session {
            Some(session) => {
                if !(session.take_list_changed() | std::mem::take(&mut self.is_list_in_doubt)) {
                    return Ok(false);
                }
                session.list()?.into()
            }
            None => {
                let started = Self::open(self.live)?;
                self.session = started.session;
                started.list
            }
        };
        let has_changed = list.tools != self.list.tools;
        self.list = list;
        Ok(has_changed)
    }

    pub(crate) fn call(
        &mut self,
        tool: &Value,
        checker: &ResultChecker,
        arguments: &Value,
    ) -> CallOutcome {
        let Some(session) = &mut self.session else {
            return CallOutcome::failed("the server has ended");
        };
        let timeout = self.live.timeout();
        let (mut outcome, mut findings) = (CallOutcome::default(), Vec::new());
        // The whole text of an error, which `outcome.error` may have cut or joined into one line.
        let mut said = String::new();
        // The rule that is broken if there is no reply.
        let mut lost = None;
        // With an expired session went what the set-up has made.
        let mut has_expired = false;
        match session.call(tool, arguments, timeout) {
            Ok(reply) => {
                let kind = reply.result["resultType"].as_str().unwrap_or(COMPLETE);
                if kind == COMPLETE {
                    findings = checker.check(Received {
                        result: &reply.result,
                        message: &reply.text,
                        revision: session.revision(),
                        is_from_stdio: self.live.is_stdio(),
                    });
                    outcome.error = error_text(&reply.result);
                    said = outcome.error.clone().unwrap_or_default();
                } else {
                    outcome.error =
                        Some(format!("the result is `{kind}`, which is not followed up"));
                }
                outcome.result = Some(reply.result);
            }
            Err(refusal) if refusal.is_refusal() => {
                has_expired = refusal.has_session_expired();
                findings.extend(checker.check_refusal(&refusal.reason));
                let text = |part| refusal.error[part].as_str().unwrap_or_default();
                said = ["message", "data"].map(text).join("\n");
                (outcome.error, outcome.is_refused) = (Some(refusal.reason), true);
            }
            Err(failure) => {
                let reason = failure.reason;
                let (rule, error) = match failure.cause {
                    Cause::TimedOut => (
                        &table::NO_REPLY,
                        format!("no reply came within {timeout:?}"),
                    ),
                    Cause::Ended => (&table::SERVER_CRASH, format!("the server ended: {reason}")),
                    _ => (&table::NO_REPLY, format!("no reply can be read: {reason}")),
                };
                (lost, outcome.error) = (Some(rule), Some(error));
            }
        }
        if let Some(text) = session.take_stray_output() {
            findings.extend(checker.stray_output(&text, lost == Some(&table::NO_REPLY)));
        }
        if let (Some(cause), Some(_)) = (checker.unreadable_schema(), outcome.success()) {
            let message = format!(
                "the result cannot be checked, as its output schema does not compile: {cause}"
            );
            findings.extend(checker.finding_at(&table::UNREADABLE_OUTPUT_SCHEMA, "", message));
        }
        let undeclared = wording::undeclared_arguments(tool, arguments, &said);
        if !undeclared.is_empty() && !breaks(&findings, &table::RESULT_WITHHELD) {
            let names = Vec::from_iter(undeclared.iter().map(quote)).join(", ");
            let message =
                format!("the server demands {names}, which the input schema does not declare");
            findings.extend(checker.finding_at(&table::UNDECLARED_ARGUMENT, "", message));
        }
        if let Some((rule, message)) = lost.zip(outcome.error.clone()) {
            findings.extend(checker.finding_at(rule, "", message));
        }
        // A server that hangs in one call would otherwise get the next tool blamed.
        if lost.is_some() || has_expired {
            self.close();
        }
        outcome.findings = findings;
        outcome
    }

    /// What a stdio server does in the next `time`, with no call open.
    pub(crate) fn aftermath(
        &mut self,
        checker: &ResultChecker,
        time: Duration,
    ) -> Vec<ResultFinding> {
        let mut findings = Vec::new();
        let Some(session) = self.session.as_mut().filter(|_| self.live.is_stdio()) else {
            return findings;
        };
        let ending = session.linger(time);
        if let Some(text) = session.take_stray_output() {
            findings.extend(checker.stray_output(&text, false));
        }
        if let Some(cause) = ending {
            let message = format!("after its reply, the server ended: {cause}");
            findings.extend(checker.finding_at(&table::SERVER_CRASH, "", message));
            self.close();
        }
        findings
    }
}

/// Whether one of `findings` is of `rule`.
pub(super) fn breaks(findings: &[ResultFinding], rule: &Rule) -> bool {
    findings.iter().any(|found| found.finding.is_of(rule))
}

fn error_text(result: &Value) -> Option<String> {
    let text = result["content"][0]["text"].as_str();
    (result["isError"] == true).then(|| text.unwrap_or("`isError` is set").to_owned())
}
