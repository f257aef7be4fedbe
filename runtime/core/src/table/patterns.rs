//! Regular expressions.

use super::sources::{CLAUDE_STRICT, JSON_SCHEMA};

const OPENAI_PATTERNS: &str = "https://github.com/BerriAI/litellm/pull/40485";

table! {
    PATTERN_LOOKAROUND "pattern-lookaround" {
        summary: "an input pattern has a lookahead or lookbehind",
        reason: "OpenAI, Anthropic's strict mode and vLLM refuse `(?=`, `(?!`, `(?<=` and `(?<!`. zod's email pattern \
            is a common source.",
        fix: "leave it out of the pattern, and check that in the handler",
        mend: Always(ReplaceKeyword),
        start_up: StopsIfRefused,
        sources: [
            "https://github.com/cline/cline/pull/14019",
            "https://github.com/Dokploy/mcp/issues/45",
            CLAUDE_STRICT,
        ],
    }
    PATTERN_NOT_ECMA "pattern-not-ecma" {
        summary: "a pattern is not valid ECMA-262 under the `u` flag",
        reason: "JSON Schema recommends that syntax, and the TypeScript SDKs compile each output pattern with it. \
            It has no `(?i)`, no `[[:alpha:]]`, and no `\\-` outside a class.",
        fix: "rewrite the pattern with plain classes and groups",
        mend: IfRefused(ReplaceKeyword),
        start_up: StopsIfRefused,
        sources: ["https://github.com/n8n-io/n8n/pull/35320", JSON_SCHEMA],
    }
    PATTERN_UNICODE_CLASS "pattern-unicode-class" {
        summary: "a pattern has a Unicode class, `\\p{...}`",
        reason: "OpenAI refuses it in the input, and the Python SDK cannot compile it in the output.",
        fix: "list the characters or their ranges",
        mend: Always(ReplaceKeyword),
        start_up: StopsIfRefused,
        sources: ["https://github.com/agigante80/actual-mcp-server/issues/293", OPENAI_PATTERNS],
    }
    PATTERN_NOT_PYTHON "pattern-not-python" {
        summary: "an output pattern has syntax that Python lacks",
        reason: "The Python SDK compiles each output pattern with `re`, which has no `(?<name>`, `\\u{...}`, `\\cA` or `[^]`, \
            and no lookbehind of varying length.",
        fix: "rewrite the pattern with plain classes and groups",
        mend: Always(ReplaceKeyword),
        start_up: StopsIfRefused,
        sources: ["https://docs.python.org/3/library/re.html"],
    }
    INPUT_PATTERN_NOT_PYTHON "input-pattern-not-python" {
        summary: "an input pattern has syntax that Python lacks",
        reason: "OpenAI is reported to compile each pattern with Python's `re`, which has no `(?<name>`, `\\u{...}`, \
            `\\cA` or `[^]`, and no range that starts or ends with a class, as in `[\\w-.]`.",
        fix: "rewrite the pattern with plain classes and groups",
        mend: Always(ReplaceKeyword),
        sources: [OPENAI_PATTERNS],
    }
    PATTERN_NOT_RUST "pattern-not-rust" {
        summary: "an input pattern has syntax that Rust lacks, or reads otherwise",
        reason: "DeepSeek and vLLM read each pattern as Rust does: `[` opens a class inside a class, and `\\0` is no \
            escape.",
        fix: "write `\\[` and `\\x00`",
        mend: Always(RespellPattern),
        sources: [
            "https://github.com/NangoHQ/nango/issues/7547",
            "https://github.com/Dokploy/mcp/issues/43",
            "https://github.com/router-for-me/CLIProxyAPI/issues/6025",
        ],
    }
    STRICT_PATTERN "strict-pattern" {
        summary: "an input pattern has a backreference or a word boundary",
        reason: "Anthropic's strict mode and vLLM have no `\\1`, `\\b` or `\\B`.",
        fix: "leave it out of the pattern, and check that in the handler",
        mend: Always(ReplaceKeyword),
        sources: [CLAUDE_STRICT],
    }
}
