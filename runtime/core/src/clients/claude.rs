//! The worst of Claude Desktop, Claude Code, the Anthropic API and Claude on Bedrock.

use super::claude_code::{self, VERSION};
use super::facts::{Facts, Line};
use super::sdk;
use crate::names;

pub(super) static FACTS: Facts = Facts {
    name: "claude",
    speaks_stateless: true,
    // Claude Desktop's errors about output schemas are that SDK's.
    built_on: Some(&sdk::TYPESCRIPT_2),
    harms: &[
        API,
        claude_code::AS_A_HOST,
        harms! {
            [TOOL_NAME_CHARACTERS] Anywhere List Reported("2026-08") if |it| names::has_other_than(it.text, "");
            [TOOL_NAME_LENGTH] Anywhere List Reported("2026-08") over 64;
            [NAME_WITH_PREFIX] Anywhere Degraded Reported("2026-09");
            [EMPTY_DESCRIPTION] Anywhere Request Reported("2026-05");
            [OUTPUT_DIALECT] Output Call Reported("2026-09");
            [INPUT_ROOT_TYPE] Input List Reported("2026-08");
            [BOOLEAN_PROPERTY] Anywhere OldBuilds Measured(VERSION);
            [UNRESOLVED_REF] Output OldBuilds Measured(VERSION);
            [INPUT_REF] Input OldBuilds Reported("2026-01");
            [OPTIONAL_DEFAULT] Input OldBuilds Reported("2026-09");
            [STRAY_OUTPUT] Anywhere Call Reported("2026-01");
        },
    ],
    ..Facts::UNKNOWN
};

/// What the Anthropic API refuses, with strict mode or without.
pub(super) static API: &[Line] = harms! {
    [ITEMS_ARRAY BOOLEAN_BOUND REQUIRED_NOT_LIST UNKNOWN_TYPE INVALID_SCHEMA] Input Request Reported("2026-08");
    [ROOT_COMBINATOR] Input Request Reported("2026-08") if |it| it.keyword.ends_with("Of");
    [ARGUMENT_NAME] Input Request Documented("2026-12") if |it| !names::is_argument_name(it.text);
};
