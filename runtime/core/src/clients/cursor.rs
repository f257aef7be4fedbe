//! Cursor.

use super::facts::Facts;
use super::sdk;

pub(super) static FACTS: Facts = Facts {
    name: "cursor",
    // Its errors about output schemas are that SDK's.
    built_on: Some(&sdk::TYPESCRIPT_1),
    harms: &[harms! {
        [TOOL_NAME_WITH_SERVER] Anywhere Tool Reported("2026-02") over 59;
        [TYPE_LIST] Input Call Reported("2025-11") if |it| it.is_in_top_property();
        [TUPLE_TAIL] UsedOutput Call Reported("2026-09");
        [UNRESOLVED_REF] UsedOutput List Reported("2026-05");
    }],
    ..Facts::UNKNOWN
};
