//! gemini-cli, which sends the Gemini API `parametersJsonSchema` and so is free of the rules of `parameters`.

use super::facts::Facts;
use super::{gemini, sdk};
use crate::table;

pub(super) static FACTS: Facts = Facts {
    name: "gemini-cli",
    measured_on: "gemini-cli 0.72.0",
    built_on: Some(&sdk::TYPESCRIPT_1),
    // It does without an output schema that it cannot compile.
    differs_in: &[
        &table::BOOLEAN_BOUND,
        &table::REQUIRED_NOT_LIST,
        &table::UNKNOWN_TYPE,
        &table::INVALID_SCHEMA,
        &table::NULLABLE_WITHOUT_TYPE,
        &table::AJV_REFUSAL,
        &table::PATTERN_NOT_ECMA,
        &table::UNRESOLVED_REF,
        &table::ENDLESS_REF,
        &table::OUTPUT_FORMAT,
        &table::UNREADABLE_OUTPUT_SCHEMA,
    ],
    harms: &[
        gemini::API,
        harms! {
            [MALFORMED_HANDSHAKE UNKNOWN_PROTOCOL_VERSION NO_TOOLS_CAPABILITY] Anywhere List Measured
                if |it| !it.is_mild;
            [MALFORMED_CURSOR MALFORMED_TOOL BOOLEAN_PROPERTY] Anywhere List Measured;
            [MALFORMED_LIST_RESULT] Anywhere List Measured if |it| it.path == "/_meta";
            [DUPLICATE_NAME] Anywhere Tool Measured;
            [TOOL_NAME_LENGTH] Anywhere Tool Measured if |it| it.text.is_empty();
            [REQUIRED_NOT_LIST INVALID_SCHEMA] InputOutline List Measured if |it| !it.is_mild;
            [REQUIRED_NOT_LIST INVALID_SCHEMA] OutputOutline List Measured if |it| !it.is_mild;
            [INPUT_ROOT_TYPE] Input List Measured;
            [OUTPUT_ROOT_TYPE] Output List Measured;
            [TUPLE_TAIL] Anywhere Call Measured;
            [UNRESOLVED_REF] Input Request Reported("2025-11");
            [REF_SIBLING] Input Request Reported("2026-05") if gemini::minds_beside_reference;
            [REF_CYCLE] Input Request Reported("2026-05");
            [MALFORMED_RESULT MISSING_STRUCTURED_CONTENT RESULT_SCHEMA RESULT_FORMAT ERROR_STRUCTURED_CONTENT]
                Anywhere Call Measured;
        },
    ],
    ..Facts::UNKNOWN
};
