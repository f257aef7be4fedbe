//! The stable releases of the official SDKs, each by itself, as hosts are built on one of them.

use super::facts::{Facts, Line, Sdk};
use super::harm::Fault;
use super::spec::MCP;
use crate::schema::keywords::{self, Holds, Takes};
use jsonschema::Draft;

const TYPESCRIPT: &str = "TypeScript 1.32.3 and 2.6.0";
const FIRST: &str = "TypeScript 1.32.3";
const SECOND: &str = "TypeScript 2.6.0";
const BETA: &str = "TypeScript 2.0.0-beta.5";
const PYTHON: &str = "Python 2.4.1";

pub(super) static FACTS: Facts = Facts {
    name: "sdk",
    speaks_stateless: true,
    measured_on: "TypeScript 1.32.3 and 2.6.0, Python 2.4.1",
    harms: &[
        OF_ALL,
        OF_TYPESCRIPT,
        OF_FIRST,
        OF_SECOND,
        OF_PYTHON,
        OF_BETA,
    ],
    ..Facts::UNKNOWN
};

pub(super) static TYPESCRIPT_1: Sdk = Sdk {
    basis: "the TypeScript SDK 1.x",
    harms: &[OF_ALL, OF_TYPESCRIPT, OF_FIRST],
};

pub(super) static TYPESCRIPT_2: Sdk = Sdk {
    basis: "the TypeScript SDK 2.x",
    harms: &[OF_ALL, OF_TYPESCRIPT, OF_SECOND],
};

static OF_ALL: &[Line] = harms! {
    [MALFORMED_HANDSHAKE UNKNOWN_PROTOCOL_VERSION MALFORMED_CURSOR MALFORMED_TOOL] Anywhere List Measured
        if |it| !it.is_mild;
    [INPUT_ROOT_TYPE] Input List Measured;
    [OUTPUT_ROOT_TYPE] Output List Measured;

    [MALFORMED_RESULT MISSING_STRUCTURED_CONTENT RESULT_SCHEMA NO_REPLY SERVER_CRASH] Anywhere Call Measured;
    [STRAY_OUTPUT] Anywhere Call Measured if |it| !it.is_mild;
    [STRAY_OUTPUT] Anywhere Degraded Measured;
    [RESULT_WITHHELD UNREADABLE_OUTPUT_SCHEMA UNDECLARED_ARGUMENT] Anywhere Call Documented(MCP);
    [RESULT_CHANGED] Anywhere WrongResult Documented(MCP);
    [UNTESTED_TOOL] Anywhere Degraded Unchecked;
};

static OF_TYPESCRIPT: &[Line] = harms! {
    [REQUIRED_NOT_LIST INVALID_SCHEMA] InputOutline List Measured(TYPESCRIPT) if breaks_the_outline;
    [REQUIRED_NOT_LIST INVALID_SCHEMA] OutputOutline List Measured(TYPESCRIPT) if breaks_the_outline;
    [OUTPUT_FORMAT] UsedOutput Degraded Measured(TYPESCRIPT);
    [RESULT_FORMAT OVERSIZED_RESULT] Anywhere Call Measured(TYPESCRIPT) if |it| !it.is_mild;
};

/// 1.x compiles each output schema, as draft-07, while it reads the list.
static OF_FIRST: &[Line] = harms! {
    [MALFORMED_LIST_RESULT] Anywhere List Measured(FIRST) if |it| it.path == "/_meta";
    [BOOLEAN_PROPERTY] Anywhere List Measured(FIRST);
    [INVALID_SCHEMA] InputOutline List Measured(FIRST) if is_a_scalar_property;
    [INVALID_SCHEMA] OutputOutline List Measured(FIRST) if is_a_scalar_property;
    [BOOLEAN_BOUND REQUIRED_NOT_LIST UNKNOWN_TYPE INVALID_SCHEMA] UsedOutput List Measured(FIRST)
        if |it| stops_ajv(it) && (keywords::find(it.keyword).since <= Draft::Draft7 || it.keyword == "$anchor");
    [NULLABLE_WITHOUT_TYPE AJV_REFUSAL PATTERN_NOT_ECMA UNRESOLVED_REF ENDLESS_REF] UsedOutput List Measured(FIRST);
    [TUPLE_TAIL] UsedOutput Call Measured(FIRST);
    [RESULT_DIALECT ERROR_STRUCTURED_CONTENT] Anywhere Call Measured(FIRST) if |it| !it.is_mild;
    [RESULT_DIALECT] Anywhere Degraded Measured(FIRST);
};

/// 2.x compiles an output schema, by its label, when the tool is called.
static OF_SECOND: &[Line] = harms! {
    [NO_TOOLS_CAPABILITY MALFORMED_LIST_RESULT STATELESS_LIST_FAILS] Anywhere List Measured(SECOND);
    // Where it negotiates, it waits out its timeout for a silent server, and over HTTP it then fails.
    [PROBE_UNANSWERED] Anywhere Degraded Reported(SECOND);
    [OUTPUT_DIALECT] Output Call Measured(SECOND)
        if |it| !["/draft-06/", "/draft-07/", "/2019-09/"].iter().any(|draft| it.text.contains(draft));
    [ITEMS_ARRAY] UsedOutput Call Measured(SECOND) if |it| !it.is_valid_as_labelled();
    [BOOLEAN_BOUND] UsedOutput Call Measured(SECOND);
    [REQUIRED_NOT_LIST UNKNOWN_TYPE INVALID_SCHEMA] UsedOutput Call Measured(SECOND)
        if |it| stops_ajv(it) && !it.is_valid_as_labelled();
    [NULLABLE_WITHOUT_TYPE AJV_REFUSAL PATTERN_NOT_ECMA UNRESOLVED_REF ENDLESS_REF] UsedOutput Call Measured(SECOND);
};

/// Python checks the whole output schema against its label's metaschema when the tool is called.
static OF_PYTHON: &[Line] = harms! {
    [INVALID_SCHEMA] Anywhere List Measured(PYTHON)
        if |it| it.is_at_root() && it.keyword == "$schema" && !it.is_null();
    [INVALID_SCHEMA] InputOutline List Measured(PYTHON) if |it| it.stops_a_typed_reader();
    [INVALID_SCHEMA] OutputOutline List Measured(PYTHON) if |it| it.stops_a_typed_reader();
    [ITEMS_ARRAY BOOLEAN_BOUND REQUIRED_NOT_LIST UNKNOWN_TYPE INVALID_SCHEMA] Output Call Measured(PYTHON)
        if |it| !it.is_valid_as_labelled();
    [PATTERN_UNICODE_CLASS PATTERN_NOT_PYTHON] Output Call Measured(PYTHON);
};

static OF_BETA: &[Line] = harms! {
    [OUTPUT_DIALECT] Output OldBuilds Measured(BETA);
};

/// Whether the root's `properties` is no object, or its `required` no list of strings.
fn breaks_the_outline(fault: &Fault<'_>) -> bool {
    !fault.is_mild && (fault.keyword == "required" || fault.path.is_empty())
}

fn is_a_scalar_property(fault: &Fault<'_>) -> bool {
    fault.keyword == "properties" && !fault.value().is_array()
}

/// Whether Ajv cannot compile an invalid keyword. It looks at the JSON type of a value that it needs, and no further.
fn stops_ajv(fault: &Fault<'_>) -> bool {
    let (keyword, value) = (keywords::find(fault.keyword), fault.value());
    let is_member = !fault.path.is_empty();
    match (fault.keyword, keyword.takes) {
        ("$anchor", _) => true,
        _ if !keyword.may_judge() || fault.is_mild => false,
        ("type", _) => value.as_array().is_none_or(|names| !names.is_empty()),
        ("dependentRequired", _) => true,
        (_, Takes::Schemas(..)) if is_member => value.is_null(),
        (_, Takes::Schemas(Holds::List, _)) => !value.is_array(),
        (_, Takes::Count | Takes::PositiveNumber) => !value.is_number(),
        _ => !is_member,
    }
}
