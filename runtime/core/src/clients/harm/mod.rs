//! What a client loses to a broken rule, and the way from a check's [`Fault`] to the [`Finding`] that says so.

mod fault;
mod finding;
mod findings;
mod reach;

pub(crate) use fault::{Fault, Subschema};
pub use finding::Finding;
pub(crate) use findings::Findings;
pub(crate) use reach::Reach;

use super::Client;

/// A report from before this month is over a year old. Each release moves it; the clock does not, so that one version
/// of tooldef always gives one verdict.
const OLDEST_RECENT_MONTH: &str = "2025-12";

/// What one client loses when a rule is broken in one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Harm {
    /// Where the fault has to be.
    pub place: ToolPart,
    /// Who is hurt.
    pub client: Client,
    /// What is lost.
    pub effect: Effect,
    /// How that is known.
    pub evidence: Evidence,
    /// The version that was run or read, or the month of the document or of the latest report.
    pub as_of: &'static str,
    /// The most that the client takes, for a rule about a length or a number.
    pub limit: Option<usize>,
}

/// A part of a tool's definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolPart {
    /// Any part.
    Anywhere,
    /// The input schema, at any depth.
    Input,
    /// The input schema's own `properties` and `required`, which is as far as the SDKs read it.
    InputOutline,
    /// The output schema, at any depth.
    Output,
    /// The output schema, but for the definitions that nothing refers to.
    UsedOutput,
    /// The output schema's own `properties` and `required`.
    OutputOutline,
}

/// What a client loses, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// Current builds accept it; older ones do not.
    OldBuilds,
    /// It is accepted, with meaning lost or warnings logged.
    Degraded,
    /// A call succeeds, but the model is not given what the tool meant.
    WrongResult,
    /// The tool is listed, but its calls fail.
    Call,
    /// The tool is dropped.
    Tool,
    /// Every tool of the server is lost.
    List,
    /// The model API refuses the request, and with it every tool of every server.
    Request,
}

/// How a harm is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// The client, or its vendor's own code, was run.
    Measured,
    /// A specification or the vendor's manual says so.
    Documented,
    /// It rests on bug reports or on the client's source, and the client may have changed since.
    Reported,
    /// It follows from something else that is known, such as the SDK that the client is built on.
    Inferred,
    /// Nothing is known, because tooldef could not check the tool.
    Unchecked,
}

/// Whether a finding fails a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// It only degrades, hurts only old builds, or rests only on old reports.
    Warning,
    /// It loses a call, a tool or the list.
    Error,
}

impl Harm {
    /// How much the harm weighs.
    pub fn severity(&self) -> Severity {
        if self.effect >= Effect::WrongResult && !self.is_stale() {
            Severity::Error
        } else {
            Severity::Warning
        }
    }

    /// Whether it rests only on reports that are over a year old. It is then a warning, whatever its effect.
    pub fn is_stale(&self) -> bool {
        let is_month = self.as_of.starts_with(|c: char| c.is_ascii_digit());
        self.evidence == Evidence::Reported && is_month && self.as_of < OLDEST_RECENT_MONTH
    }
}

impl Effect {
    /// The effect in a few words.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::OldBuilds => "old builds only",
            Self::Degraded => "degraded",
            Self::WrongResult => "wrong result",
            Self::Call => "calls fail",
            Self::Tool => "tool dropped",
            Self::List => "all tools lost",
            Self::Request => "request refused",
        }
    }
}

impl Evidence {
    /// The word for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Measured => "measured",
            Self::Documented => "documented",
            Self::Reported => "reported",
            Self::Inferred => "inferred",
            Self::Unchecked => "unchecked",
        }
    }
}

impl Severity {
    /// `error` or `warning`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}
