//! Claude Code, with the Anthropic API behind it. It reads lists and results in its own way, so it has none of an
//! SDK's harms but those that were measured.

use super::facts::{Facts, Line};
use super::harm::Fault;
use super::spec;
use crate::names;
use crate::schema::Dialect;
use crate::schema::document::has_type;

pub(super) const VERSION: &str = "Claude Code 2.1.358";

pub(super) static FACTS: Facts = Facts {
    name: "claude-code",
    speaks_stateless: true,
    measured_on: VERSION,
    harms: &[
        AS_A_HOST,
        harms! {
            [MALFORMED_HANDSHAKE UNKNOWN_PROTOCOL_VERSION NO_TOOLS_CAPABILITY] Anywhere List Measured
                if |it| !it.is_mild;
            [MALFORMED_LIST_RESULT] Anywhere List Measured if |it| it.value.is_some();
            // 2.1.237 lost the list to a page without `ttlMs`.
            [MALFORMED_LIST_RESULT] Anywhere OldBuilds Reported("2026-08");
            [MALFORMED_CURSOR] Anywhere List Measured if |it| !it.is_null();
            [MALFORMED_TOOL] Anywhere Tool Measured if |it| spec::is_vital(it.path) || !it.is_null();
            [DUPLICATE_NAME] Anywhere Tool Measured;
            [TOOL_NAME_LENGTH] Anywhere Tool Measured if |it| it.prefix + it.count.unwrap_or(0) > 128;
            [ITEMS_ARRAY BOOLEAN_BOUND REQUIRED_NOT_LIST UNKNOWN_TYPE INVALID_SCHEMA] Input Tool Measured
                if |it| checks_it_itself(it) && !removes(it);
            [ITEMS_ARRAY BOOLEAN_BOUND REQUIRED_NOT_LIST UNKNOWN_TYPE INVALID_SCHEMA] Input Request Reported("2026-08")
                if |it| !checks_it_itself(it) && !removes(it);
            [INPUT_ROOT_TYPE] Input Tool Measured;
            [ARGUMENT_NAME] Input Tool Measured if |it| !names::is_argument_name(it.text);
            [ROOT_COMBINATOR] Input Degraded Measured if |it| it.keyword.ends_with("Of");
            [MALFORMED_RESULT] Anywhere Call Measured;
        },
    ],
    ..Facts::UNKNOWN
};

/// The harms that it adds to those of the API.
pub(super) static AS_A_HOST: &[Line] = harms! {
    [LONG_DESCRIPTION] Anywhere Degraded Measured(VERSION) over 4096 if |it| it.path == "/description";
    [MISSING_TYPE] Input Degraded Reported("2026-08") if is_sent_as_a_string;
    [HUGE_BOUND] Input Request Reported("2026-06") if is_read_as_an_integer;
    [DATA_INCOMPLETE] Anywhere WrongResult Measured(VERSION);
    [WIDE_INTEGER] Anywhere WrongResult Reported("2026-08");
    [OVERSIZED_RESULT] Anywhere Degraded Documented("2026-12");
};

/// It leaves a schema of any other dialect to the API.
fn checks_it_itself(fault: &Fault<'_>) -> bool {
    fault.dialect() == Some(Dialect::Draft2020_12)
}

fn removes(fault: &Fault<'_>) -> bool {
    fault.is_at_root() && fault.keyword == "required" && fault.schema["required"].is_null()
}

/// Whether nothing says what an argument is. A boolean schema there has a rule of its own.
fn is_sent_as_a_string(fault: &Fault<'_>) -> bool {
    fault.is_in_top_property() && !fault.is_mild && !fault.schema.is_boolean()
}

fn is_read_as_an_integer(bound: &Fault<'_>) -> bool {
    /// From here JavaScript writes an exponent, so that the API reads a float.
    const WRITTEN_AS_FLOAT: f64 = 1e21;
    let size = bound.value().as_f64().unwrap_or_default().abs();
    size < WRITTEN_AS_FLOAT || has_type(bound.schema, "integer")
}
