//! A broken rule, at one place in one tool.

use super::{Effect, Evidence, Harm, Severity};
use crate::clients::Client;
use crate::table::{Edit, Mend, Rule, StartUp};
use serde_json::{Value, json};
use std::borrow::Cow;
use std::fmt;

/// A broken rule, at one place in one tool. Its texts quote the tool, so escape them before they reach a terminal.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The tool's name. A tool without one is called by its place in the list: `#1` is the first.
    pub tool: String,
    /// The tool's place in the list, from 0.
    pub index: usize,
    /// The JSON pointer of the fault, inside the tool.
    pub pointer: String,
    /// The rule.
    pub rule: &'static Rule,
    /// What is wrong here.
    pub message: String,
    /// What to do about it.
    pub fix: Cow<'static, str>,
    /// The harm to each chosen client that is hurt, in the order of [`Client::KNOWN`]. It is never empty.
    pub harms: Vec<Harm>,
}

impl Finding {
    /// The weight of the worst harm.
    pub fn severity(&self) -> Severity {
        let severities = self.harms.iter().map(Harm::severity);
        severities.max().unwrap_or(Severity::Warning)
    }

    /// The chosen clients that are hurt.
    pub fn clients(&self) -> impl Iterator<Item = Client> {
        self.harms.iter().map(|harm| harm.client)
    }

    /// Whether this is a breach of `rule`.
    pub fn is_of(&self, rule: &Rule) -> bool {
        self.rule.name == rule.name
    }

    /// Whether a client loses a call or more. That holds even where `lint` only warns, as the evidence is old.
    pub fn is_refusal(&self) -> bool {
        self.harms.iter().any(|harm| harm.effect >= Effect::Call)
    }

    /// Whether the current builds of all the chosen clients take it.
    pub fn hurts_only_old_builds(&self) -> bool {
        self.harms
            .iter()
            .all(|harm| harm.effect == Effect::OldBuilds)
    }

    /// Whether the proxy sets out to mend it, when it is given the clients that are hurt.
    pub fn is_mended(&self) -> bool {
        match self.rule.mend {
            // A tool without arguments has nothing to describe.
            Mend::Always(Edit::DescribeObject) if self.pointer == "/inputSchema" => false,
            Mend::Always(_) | Mend::InMessage(_) => true,
            Mend::IfRefused(_) => self.is_refusal(),
            Mend::Never(_) => false,
        }
    }

    /// Whether it keeps a derived tool from being served, if it was found for the default clients.
    pub fn stops_a_server(&self) -> bool {
        match self.rule.start_up {
            StartUp::Continues => false,
            StartUp::StopsIfRefused => self.is_refusal(),
            StartUp::Stops => true,
        }
    }

    /// The finding as `lint --format json` gives it. Fields may be added, but none is ever renamed or removed.
    pub fn to_json(&self) -> Value {
        let strongest = self.harms.iter().map(|harm| harm.evidence).min();
        json!({
            "tool": self.tool,
            "pointer": self.pointer,
            "rule": self.rule.name,
            "severity": self.severity().name(),
            "clients": self.clients().map(Client::name).collect::<Vec<_>>(),
            "message": self.message,
            "fix": self.fix,
            "evidence": strongest.map(Evidence::name),
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tool, pointer, rule) = (&self.tool, &self.pointer, self.rule.name);
        let clients: Vec<_> = self.clients().map(Client::name).collect();
        let at = if pointer.is_empty() { "" } else { " at " };
        writeln!(f, "tool `{tool}`{at}{pointer}: {} [{rule}]", self.message)?;
        write!(f, "  hurts: {}\n  fix: {}", clients.join(", "), self.fix)
    }
}
