//! `$ref`, and where it leads.

use super::sources::{
    CLAUDE_STRICT, GEMINI_TYPES, JSON_SCHEMA, LLAMA_CONVERTER, MOONSHOT_VALIDATOR,
};

table! {
    INPUT_REF "input-ref" {
        summary: "the input schema has a `$ref`",
        reason: "Gemini's `parameters` has no references. Claude Code sent such an argument as a string; that is not \
            seen on 2.1.233.",
        fix: "inline the definition",
        mend: IfRefused(ReplaceKeyword),
        sources: [
            "https://github.com/google-gemini/gemini-cli/issues/13326",
            "https://github.com/anthropics/claude-code/issues/20732",
            "https://github.com/anthropics/claude-code/issues/82652",
        ],
    }
    REF_SIBLING "ref-sibling" {
        summary: "a `$ref` in the input has a keyword beside it",
        reason: "Gemini allows only `description` and `default` there, and the strict modes only annotations. \
            Moonshot's API refused `type`, though the manual of its validator says that a newer version takes it.",
        fix: "inline the definition and merge the keyword into it",
        mend: Always(SeparateReference),
        sources: [
            "https://github.com/anomalyco/opencode/issues/12295",
            "https://github.com/su-kaka/gcli2api/pull/374",
            "https://github.com/router-for-me/CLIProxyAPI/issues/5316",
            MOONSHOT_VALIDATOR,
        ],
    }
    UNRESOLVED_REF "unresolved-ref" {
        summary: "a `$ref` points at nothing, or outside the schema",
        reason: "Clients fetch no other document, so they cannot compile the schema. The TypeScript SDK 1.x compiles \
            each output schema while it reads the list, as Claude Code and gemini-cli once did.",
        fix: "include the definition under `$defs` in the same schema, and point at it",
        mend: IfRefused(MakeValid),
        start_up: StopsIfRefused,
        sources: [
            "https://github.com/google-labs-code/stitch-sdk/issues/367",
            "https://github.com/davideast/stitch-mcp/issues/184",
            "https://github.com/anthropics/claude-code/issues/76040",
            "https://github.com/google-gemini/gemini-cli/issues/13326",
            CLAUDE_STRICT,
        ],
    }
    REF_CYCLE "ref-cycle" {
        summary: "references in the input form a cycle of required values",
        reason: "Gemini accepts a cycle only if it passes an optional or nullable property, or an array that may be empty.",
        fix: "make a property on the cycle optional, or unroll the type to a fixed depth",
        mend: Always(ReplaceKeyword),
        sources: ["https://github.com/juspay/juspay-mcp/pull/132"],
    }
    ENDLESS_REF "endless-ref" {
        summary: "a `$ref` leads back to itself without entering the value",
        reason: "A validator follows such a loop until its stack overflows.",
        fix: "point the reference at the intended definition; recursion must pass through a property or an element",
        mend: Always(MakeValid),
        start_up: StopsIfRefused,
        sources: [JSON_SCHEMA],
    }
    REF_FORM "ref-form" {
        summary: "a `$ref` in the input is in a form that a client cannot follow",
        reason: "Google's Python SDK follows a reference only through `$defs`, `properties` and `items`, and \
            llama.cpp only one that starts with `#/`. Neither follows `#`. Moonshot takes only `#` and what \
            starts with `#/$defs/`, where zod-to-json-schema points into `properties`.",
        fix: "move the definition into `$defs`, and point at it there",
        mend: Always(ReplaceKeyword),
        sources: [
            GEMINI_TYPES,
            LLAMA_CONVERTER,
            "https://github.com/CommandCodeAI/command-code/issues/594",
            MOONSHOT_VALIDATOR,
        ],
    }
    STRICT_RECURSION "strict-recursion" {
        summary: "the input schema is recursive",
        reason: "Anthropic's strict mode takes references, but no cycle of them.",
        fix: "unroll the type to a fixed depth, or take the value as JSON text",
        mend: Always(ReplaceKeyword),
        sources: [CLAUDE_STRICT],
    }
}
