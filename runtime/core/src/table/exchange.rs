//! What a server says around its tools: its handshake, and the other fields of each page.

use super::sources::{MCP_MESSAGES, MCP_TOOLS};

const MCP_LIFECYCLE: &str =
    "https://modelcontextprotocol.io/specification/2025-11-25/basic/lifecycle";
const MCP_DISCOVER: &str =
    "https://modelcontextprotocol.io/specification/2026-07-28/server/discover";

table! {
    MALFORMED_HANDSHAKE "malformed-handshake" {
        summary: "a field of the result of `initialize` or `server/discover` is missing or has the wrong type",
        reason: "The SDKs parse that result against the protocol's types, and do not connect if it fails. \
            `initialize` needs `capabilities`, and a `serverInfo` with a name and a version. \
            The TypeScript SDKs do not read `null` as absent.",
        fix: "give the field the type that MCP defines, or leave an optional one out",
        mend: InMessage("it removes a malformed optional field, and leaves a missing name or version empty"),
        sources: [MCP_LIFECYCLE, MCP_DISCOVER],
    }
    UNKNOWN_PROTOCOL_VERSION "unknown-protocol-version" {
        summary: "the server names a revision that clients do not speak",
        reason: "A client disconnects when it does not know the revision that the server answers with. \
            2026-07-28 has no `initialize`, so it is no answer to one.",
        fix: "answer with the revision that the client asked for if the server speaks it, and else with the newest one \
            that it does speak",
        mend: Never("it does not translate between revisions"),
        sources: [MCP_LIFECYCLE],
    }
    PROBE_UNANSWERED "probe-unanswered" {
        summary: "the server dies, hangs or fails when its first message is `server/discover`",
        reason: "Clients that speak 2026-07-28 send that first, and go on with `initialize` after an error. \
            Without a reply, some wait for their timeout, and others fail to connect.",
        fix: "answer an unknown method with error -32601, also before `initialize`",
        mend: InMessage("with `--protocol`, it answers the probe for the server"),
        sources: [MCP_DISCOVER, "https://github.com/github/copilot-cli/issues/4809"],
    }
    STATELESS_LIST_FAILS "stateless-list-fails" {
        summary: "the server offers revision 2026-07-28, and gives no tool list at it",
        reason: "A client that has discovered the revision stays with it, and does not try `initialize`.",
        fix: "serve `tools/list` without `initialize`, or leave 2026-07-28 out of `supportedVersions`",
        mend: InMessage("with `--protocol`, it answers the probe for the server"),
        sources: [MCP_DISCOVER],
    }
    NO_TOOLS_CAPABILITY "no-tools-capability" {
        summary: "the server has tools, and does not declare the `tools` capability",
        reason: "The TypeScript SDKs from 2.0 then report an empty list, without asking the server.",
        fix: "put `\"tools\": {}` in the server's `capabilities`",
        mend: InMessage("it declares the capability"),
        sources: [MCP_TOOLS],
    }
    MALFORMED_CURSOR "malformed-cursor" {
        summary: "`nextCursor` is not a string",
        reason: "The TypeScript SDKs refuse a whole page whose cursor is `null`, and all SDKs one whose cursor is a number.",
        fix: "send the cursor as a string, and leave `nextCursor` out of the last page",
        mend: InMessage("it removes a null cursor"),
        sources: ["https://modelcontextprotocol.io/specification/2026-07-28/server/utilities/pagination"],
    }
    MALFORMED_LIST_RESULT "malformed-list-result" {
        summary: "a field beside `tools` is missing or has the wrong type",
        reason: "At revision 2026-07-28 each page needs `resultType`, `ttlMs` and `cacheScope`, and the SDKs refuse a \
            page without one of them. At any revision, `_meta` must be an object or absent.",
        fix: "give the field the type that MCP defines; `\"resultType\": \"complete\", \"ttlMs\": 0, \"cacheScope\": \
            \"private\"` asks for no caching",
        mend: InMessage("it fills in the most cautious values"),
        sources: [
            MCP_MESSAGES,
            "https://modelcontextprotocol.io/specification/2026-07-28/server/utilities/caching",
            "https://github.com/merkr-software/CadencR/issues/208",
        ],
    }
}
