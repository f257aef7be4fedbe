//! What a row of the rule table holds.

use super::Mend;

/// One thing that clients refuse.
#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    /// The stable name, in kebab case.
    pub name: &'static str,
    /// What sets it off, as one clause.
    pub summary: &'static str,
    /// Why that hurts.
    pub reason: &'static str,
    /// What to do about it.
    pub fix: &'static str,
    /// What the proxy does about it.
    pub mend: Mend,
    /// What it does to a server of derived tools.
    pub start_up: StartUp,
    /// The addresses of the reports and documents behind it.
    pub sources: &'static [&'static str],
}

/// What a finding for the default clients does to the start of a server of derived tools.
///
/// An upgrade must not take a server down. So a new rule always `Continues`, and a rule that stops a server never
/// comes to find more: what is learnt later gets a rule of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartUp {
    /// The server starts. An error is logged, and `lint` reports it.
    Continues,
    /// The server does not start if a client would lose a call or more.
    StopsIfRefused,
    /// The server does not start.
    Stops,
}
