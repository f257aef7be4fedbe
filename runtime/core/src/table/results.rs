//! Rules about calls and their results, which `tooldef test` and `tooldef call` apply.

use super::sources::{CLAUDE_CODE, MCP_MESSAGES, MCP_TOOLS};

const MCP_STDIO: &str =
    "https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/stdio";
const HOSTS_DIFFER: &str =
    "https://github.com/modelcontextprotocol/modelcontextprotocol/issues/1411";
const TYPESCRIPT_SDK: &str = "https://github.com/modelcontextprotocol/typescript-sdk";

table! {
    MALFORMED_RESULT "malformed-result" {
        summary: "a field of a call's result is missing or has the wrong type",
        reason: "The SDKs parse the result against the protocol's types, and the TypeScript ones do not read `null` \
            as absent.",
        fix: "give the field the type that MCP defines, or leave an optional one out",
        mend: InMessage("it removes a null field and adds a missing one, and otherwise answers with an error that keeps \
            the data as text"),
        sources: [MCP_TOOLS],
    }
    BLOCK_REVISION "block-revision" {
        summary: "a result has a content block that the negotiated revision does not have",
        reason: "`audio` came with revision 2025-03-26, and `resource_link` with 2025-06-18. A client that asks for \
            an earlier revision need not know them.",
        fix: "look at the negotiated revision, and send text to an older client",
        mend: InMessage("it sends a link as text; audio stays, unless `spec` is chosen"),
        sources: [
            "https://modelcontextprotocol.io/specification/2025-03-26/changelog",
            "https://modelcontextprotocol.io/specification/2025-06-18/changelog",
        ],
    }
    MISSING_STRUCTURED_CONTENT "missing-structured-content" {
        summary: "a tool has an output schema, and a successful result has no `structuredContent`",
        reason: "Every SDK fails such a call, even if the text holds the data.",
        fix: "return `structuredContent` on every path that is no error, or set `isError`",
        mend: InMessage("it fills `structuredContent` in from JSON text that fits, and otherwise answers with an \
            error that keeps the text"),
        sources: [MCP_TOOLS],
    }
    RESULT_SCHEMA "result-schema" {
        summary: "`structuredContent` breaks the output schema",
        reason: "The SDKs check each result against the schema, and fail the call. The tool has run by then.",
        fix: "return what the schema says, or widen the schema; a value that can be null needs that in its type",
        mend: InMessage("it advertises the output schema as open, and turns any other mismatch into an error that \
            keeps the data"),
        sources: [MCP_TOOLS],
    }
    RESULT_DIALECT "result-dialect" {
        summary: "`structuredContent` fits the output schema only in the schema's own dialect",
        reason: "The TypeScript SDK 1.x reads every schema as draft-07, so it ignores `prefixItems`, but it does \
            apply the keywords beside a `$ref`. A result that fails only as 2020-12 under an older label is a \
            warning: it fails once that label is removed.",
        fix: "use keywords that both dialects read alike; `tooldef lint` points at the others",
        mend: InMessage("it answers with an error that says that the tool ran, and keeps the data as text"),
        sources: [TYPESCRIPT_SDK],
    }
    RESULT_FORMAT "result-format" {
        summary: "a value in `structuredContent` is not in its `format`",
        reason: "JSON Schema does not ask validators to enforce `format`, but the TypeScript SDKs do. A `date-time` \
            without a time zone is a common case.",
        fix: "write the value in its format, or remove `format` from the schema",
        mend: InMessage("it answers with an error that says that the tool ran, and keeps the data as text"),
        sources: ["https://github.com/ajv-validator/ajv-formats"],
    }
    ERROR_STRUCTURED_CONTENT "error-structured-content" {
        summary: "an error result has `structuredContent` that breaks the output schema",
        reason: "The TypeScript SDK 1.x checks it against the schema of a success, and reports that mismatch in place \
            of the error.",
        fix: "leave `structuredContent` out of an error, and put the details in its text",
        mend: InMessage("it moves `structuredContent` into the text"),
        sources: ["https://github.com/modelcontextprotocol/typescript-sdk/issues/1943"],
    }
    RESULT_WITHHELD "result-withheld" {
        summary: "the server's own SDK replaced a result with an error, as it broke the output schema or the protocol",
        reason: "A server on the TypeScript or Python SDK checks a handler's result before it sends it. The model \
            then reads an error such as \"Output validation error\", and can do nothing about it.",
        fix: "make the handler return what the schema and the protocol say, or widen the schema",
        mend: Never("the result never leaves the server"),
        sources: [MCP_TOOLS, TYPESCRIPT_SDK],
    }
    UNREADABLE_OUTPUT_SCHEMA "unreadable-output-schema" {
        summary: "the output schema does not compile, so no result can be checked against it",
        reason: "The protocol demands a valid schema, and a client that checks results cannot use this one.",
        fix: "correct the schema, or remove it",
        mend: Never("it cannot know what the schema was meant to say"),
        sources: [MCP_TOOLS],
    }
    TEXT_DIFFERS "text-differs" {
        summary: "the text of a result is JSON, and differs from `structuredContent`",
        reason: "Some hosts show the model only the text, and others only `structuredContent`, so the tool gives \
            two answers.",
        fix: "make the text from the same value as `structuredContent`",
        mend: Never("it cannot know which of the two answers is right"),
        sources: [MCP_TOOLS, HOSTS_DIFFER],
    }
    TEXT_MISSING "text-missing" {
        summary: "a result has `structuredContent` and no text",
        reason: "A host that shows the model only the text shows it nothing.",
        fix: "add a text block with the same value as JSON",
        mend: InMessage("it adds the JSON as text"),
        sources: [MCP_TOOLS, HOSTS_DIFFER],
    }
    TEXT_INCOMPLETE "text-incomplete" {
        summary: "the text of a result leaves out the values of `structuredContent`",
        reason: "A host that shows the model only the text loses them. This rule fires when at least half of the \
            strings and numbers are not in the text.",
        fix: "put the values in the text too, or add a text block with the JSON",
        mend: InMessage("it adds the JSON as text"),
        sources: [MCP_TOOLS, HOSTS_DIFFER],
    }
    DATA_INCOMPLETE "data-incomplete" {
        summary: "the answer is only in the text of a result, and not in its `structuredContent`",
        reason: "Where a result has `structuredContent`, Claude Code and Codex show the model only that. This rule \
            fires when the text has 15 words more than it takes to restate the data, or is a figure beside mere flags.",
        fix: "put the answer in `structuredContent` too, or send no `structuredContent`",
        mend: InMessage("it gives the model the text as well as the data"),
        sources: ["https://github.com/anthropics/claude-code/issues/54450", HOSTS_DIFFER],
    }
    WIDE_INTEGER "wide-integer" {
        summary: "`structuredContent` has an integer beyond ±9007199254740991",
        reason: "A JavaScript client rounds it without a word, so the model gets another number. An id then names \
            nothing, or something else.",
        fix: "send it as a string",
        mend: Never("a string in its place would break the output schema"),
        sources: ["https://github.com/anthropics/claude-code/issues/78762", "https://www.rfc-editor.org/rfc/rfc8259#section-6"],
    }
    OVERSIZED_RESULT "oversized-result" {
        summary: "a result is too large for a client",
        reason: "On stdio, the TypeScript SDKs close the connection at a message of more than 10 MiB. Claude Code \
            saves text of more than 50,000 characters to a file, in place of showing it. A tool can raise that to \
            500,000 with `anthropic/maxResultSizeChars` in its `_meta`.",
        fix: "cap the result, and offer paging or a filter",
        mend: Never("only the server knows what the result can do without; one that would close the connection \
            becomes an error that keeps its two ends"),
        sources: [TYPESCRIPT_SDK, CLAUDE_CODE],
    }
    NO_REPLY "no-reply" {
        summary: "a call gets no reply in time, or one that cannot be read",
        reason: "The client waits until its own timeout, which is 60 seconds in the TypeScript SDKs.",
        fix: "answer every call, with `isError` if it fails; if the tool is only slow, raise `--timeout`",
        mend: Never("there is no result to pass on"),
        sources: [MCP_MESSAGES, TYPESCRIPT_SDK],
    }
    SERVER_CRASH "server-crash" {
        summary: "a call makes the server exit",
        reason: "The call fails, and so does every later one until the host starts the server again.",
        fix: "catch the failure in the handler, and answer with `isError`",
        mend: Never("there is no result to pass on"),
        sources: [MCP_STDIO, MCP_TOOLS],
    }
    STRAY_OUTPUT "stray-output" {
        summary: "the server writes other text than its messages on stdout",
        reason: "The protocol forbids it, and Claude Desktop is reported to fail on it. The SDKs skip a whole line \
            and go on, as Claude Code, Codex and gemini-cli do. They lose a reply only to text without a line end.",
        fix: "log to stderr",
        mend: InMessage("it sends the lines to stderr"),
        sources: [MCP_STDIO, "https://github.com/leonardsellem/n8n-mcp-server/issues/65"],
    }
    UNDECLARED_ARGUMENT "undeclared-argument" {
        summary: "the server demands an argument that the tool's input schema does not declare",
        reason: "A model writes its calls from the schema, so they fail. rmcp's `#[tool]` lists no arguments when \
            `Parameters` stands behind a type alias.",
        fix: "declare the argument in the input schema",
        mend: Never("it cannot know the argument's schema"),
        sources: [MCP_TOOLS],
    }
    RESULT_CHANGED "result-changed" {
        summary: "a call gives another result than on the server that `--compare` names, or fails",
        reason: "Callers rely on what the old server has answered, and an unchanged schema does not show that it \
            still holds.",
        fix: "restore the old result, or record a change that is meant with `--write-baseline`",
        mend: Never("it knows only one server"),
        sources: [MCP_TOOLS],
    }
    UNTESTED_TOOL "untested-tool" {
        summary: "no call of a chosen tool has succeeded, so none of its results was judged",
        reason: "Its results may have any fault. Most such tools need a real id or path, or data that is not there.",
        fix: "give it real `values` or a `setup` in the `test` settings, or skip it",
        mend: Never("there is no result to pass on"),
        sources: [MCP_TOOLS],
    }
}

/// The rules that only a call can show.
pub static RESULT_RULES: &[&Rule] = ROWS;
