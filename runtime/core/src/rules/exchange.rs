//! Checks what a server says around its tools.

use super::fields::Field::{self, Optional, Required};
use super::fields::{BOOLEAN, Demand, Misfit, OBJECT, STRING, describe, misfits};
use crate::clients::Client;
use crate::clients::harm::{Fault, Finding, Findings};
use crate::schema::document::elements;
use crate::schema::read;
use crate::table::{self, Rule};
use serde_json::Value;
use std::collections::HashSet;

/// The protocol's revisions, newest first. The first has no `initialize`.
pub const REVISIONS: [&str; 5] = [
    "2026-07-28",
    "2025-11-25",
    "2025-06-18",
    "2025-03-26",
    "2024-11-05",
];

/// The results that a client has to accept before it can use any tool. Each part may be unknown, as in a saved list.
#[derive(Clone, Debug, Default)]
pub struct Exchange {
    /// The revision that was spoken, or nothing.
    pub revision: String,
    /// The result of `initialize` or of `server/discover`.
    pub handshake: Option<Value>,
    /// The results of `tools/list`. Their `tools` are not read.
    pub pages: Vec<Value>,
    /// Why the next request got no result: that of the handshake if there is none, and else that of the list.
    pub failure: Option<String>,
}

/// What stands for the tool in these findings. No client takes it as a tool's name.
const SERVER: &str = "(server)";
const STATELESS: &str = REVISIONS[0];

const SERVER_INFO: Demand = ("an object with a name and a version", Value::is_object);
const OLD_REVISION: Demand = ("a revision that has `initialize`", |value| {
    value != STATELESS && REVISIONS.iter().any(|revision| value == revision)
});
const WITH_STATELESS: Demand = ("a list with 2026-07-28 in it", |value| {
    elements(value).iter().any(|revision| revision == STATELESS)
});
const CURSOR: Demand = ("a string, or absent", Value::is_string);
const COMPLETE: Demand = ("`\"complete\"`", |value| value == "complete");
const COUNT: Demand = ("a whole number from 0", |it| read::count(it).is_some());
const SCOPE: Demand = ("`\"public\"` or `\"private\"`", |value| {
    value == "public" || value == "private"
});

const OF_EVERY_HANDSHAKE: &[Field] = &[
    Required("/capabilities", OBJECT),
    Optional("/capabilities/tools", OBJECT),
    Optional("/capabilities/tools/listChanged", BOOLEAN),
    Optional("/instructions", STRING),
];
const OF_INITIALIZE: &[Field] = &[
    Required("/serverInfo", SERVER_INFO),
    Required("/serverInfo/name", STRING),
    Required("/serverInfo/version", STRING),
];
const OF_STATELESS_RESULTS: &[Field] = &[
    Required("/resultType", COMPLETE),
    Required("/ttlMs", COUNT),
    Required("/cacheScope", SCOPE),
];

/// What `clients` refuse around a server's tools. A pointer is into the result that the message names.
pub fn check_exchange(exchange: &Exchange, clients: &[Client]) -> Vec<Finding> {
    let mut found = Findings::new(Some(SERVER), 0, clients);
    let is_stateless = exchange.revision == STATELESS;
    if let Some(handshake) = &exchange.handshake {
        check_handshake(handshake, is_stateless, &mut found);
    }
    for page in &exchange.pages {
        let mut check = |rule, fields| report(rule, fields, "tools/list", page, &mut found);
        check(&table::MALFORMED_CURSOR, &[Optional("/nextCursor", CURSOR)]);
        check(&table::MALFORMED_LIST_RESULT, &[Optional("/_meta", OBJECT)]);
        if is_stateless {
            check(&table::MALFORMED_LIST_RESULT, OF_STATELESS_RESULTS);
        }
    }
    match (&exchange.failure, &exchange.handshake) {
        (Some(cause), None) => {
            let message = format!("a first `server/discover` gets no reply: {cause}");
            found.report(&table::PROBE_UNANSWERED, Fault::at(""), message);
        }
        (Some(cause), Some(_)) => {
            let message = format!(
                "the server says that it speaks the revision, but `tools/list` fails: {cause}"
            );
            found.report(&table::STATELESS_LIST_FAILS, Fault::at(""), message);
        }
        (None, _) => {}
    }
    // A fault of one page is mostly that of every page.
    let (mut findings, mut seen) = (found.finish(), HashSet::new());
    findings.retain(|finding| seen.insert((finding.rule.name, finding.pointer.clone())));
    findings
}

fn check_handshake(result: &Value, is_stateless: bool, found: &mut Findings<'_>) {
    let method = match is_stateless {
        true => "server/discover",
        false => "initialize",
    };
    let mut check = |rule, fields: &[Field]| report(rule, fields, method, result, found);
    check(&table::MALFORMED_HANDSHAKE, OF_EVERY_HANDSHAKE);
    if is_stateless {
        let revisions = Required("/supportedVersions", WITH_STATELESS);
        check(&table::UNKNOWN_PROTOCOL_VERSION, &[revisions]);
        // The specification demands these here too, but the SDKs do without.
        for misfit in misfits(result, OF_STATELESS_RESULTS) {
            let fault = Fault::at(misfit.pointer).mild_if(true);
            found.report(&table::MALFORMED_HANDSHAKE, fault, message(&misfit, method));
        }
    } else {
        check(&table::MALFORMED_HANDSHAKE, OF_INITIALIZE);
        let revision = Required("/protocolVersion", OLD_REVISION);
        check(&table::UNKNOWN_PROTOCOL_VERSION, &[revision]);
    }
    let capabilities = &result["capabilities"];
    if capabilities.is_object() && capabilities.get("tools").is_none() {
        let fault = Fault::at("/capabilities");
        let message = format!("the result of `{method}` declares no `tools` capability");
        found.report(&table::NO_TOOLS_CAPABILITY, fault, message);
    }
}

fn report(
    rule: &'static Rule,
    fields: &[Field],
    method: &str,
    result: &Value,
    found: &mut Findings<'_>,
) {
    for misfit in misfits(result, fields) {
        let mut fault = Fault::at(misfit.pointer);
        fault.value = misfit.value;
        found.report(rule, fault, message(&misfit, method));
    }
}

fn message(misfit: &Misfit<'_>, method: &str) -> String {
    let Misfit { name, wanted, .. } = misfit;
    let is = misfit.value.map_or("missing".to_owned(), describe);
    format!("`{name}` in the result of `{method}` is {is}, and must be {wanted}")
}

impl Finding {
    /// Whether [`check_exchange`] found it, so that no change to a tool mends it.
    pub fn is_around_tools(&self) -> bool {
        self.tool == SERVER
    }
}
