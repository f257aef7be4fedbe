//! What cannot be turned into the grammar that holds a model to a schema.

use super::sources::{CLAUDE_STRICT, LLAMA_CONVERTER};

const LLAMA_FALLBACK: &str = "https://github.com/ggml-org/llama.cpp/pull/26939";

table! {
    PATTERN_UNANCHORED "pattern-unanchored" {
        summary: "an input pattern does not start with `^` and end with `$`",
        reason: "llama.cpp converts only a pattern that matches the whole string. Builds from before August 2026 \
            refuse the request, and later ones let the model write any string.",
        fix: "anchor it; `^.*` and `.*$` keep the meaning on one line of text",
        mend: Always(ReplaceKeyword),
        sources: ["https://github.com/containers/kubernetes-mcp-server/pull/277", LLAMA_FALLBACK, LLAMA_CONVERTER],
    }
    GRAMMAR_ESCAPE "grammar-escape" {
        summary: "an input pattern has an escape that llama.cpp's grammars lack",
        reason: "They have no `\\d`, `\\w`, `\\s` or `\\/` and, inside a class, no `\\.`; `\\-` came in September 2026. \
            Builds from before August 2026 refuse the request, and later ones let the model write any string.",
        fix: "spell the class out, as in `[0-9]`, and drop a backslash that is not needed",
        mend: Always(ReplaceKeyword),
        sources: [LLAMA_FALLBACK, "https://github.com/ggml-org/llama.cpp/pull/29127", LLAMA_CONVERTER],
    }
    LONG_REPETITION "long-repetition" {
        summary: "a length or a count in the input is too large for a grammar",
        reason: "llama.cpp writes a rule for each repetition, two for an element of an array, and refuses more than \
            2,000 rules. Since September 2026 it takes a maximum above 2,000 for none, but still refuses such a \
            minimum. Anthropic's strict mode refuses a `{n,m}` with a large range. Its manual gives no number, so \
            tooldef draws the line at 1,000.",
        fix: "remove the limit, say it in the description, and check it in the handler",
        mend: Always(ReplaceKeyword),
        sources: [
            "https://github.com/ggml-org/llama.cpp/pull/26613",
            "https://github.com/ggml-org/llama.cpp/pull/28469",
            LLAMA_CONVERTER,
            CLAUDE_STRICT,
        ],
    }
}
