//! The subsets that the model APIs take with `strict: true`.

use super::sources::{CLAUDE_STRICT, OPENAI_STRICT};

table! {
    STRICT_OPTIONAL "strict-optional" {
        summary: "a property in the input is optional",
        reason: "OpenAI's strict mode demands every property in `required`.",
        fix: "make it required and nullable, and read null as absent",
        mend: Always(RequireAll),
        sources: [OPENAI_STRICT],
    }
    STRICT_OPEN_OBJECT "strict-open-object" {
        summary: "an object in the input is not closed",
        reason: "Both strict modes demand `\"additionalProperties\": false` on every object, so they have no maps.",
        fix: "set `\"additionalProperties\": false`; take a map as a list of key and value pairs",
        mend: Always(CloseObject),
        sources: [OPENAI_STRICT, CLAUDE_STRICT],
    }
    STRICT_KEYWORD "strict-keyword" {
        summary: "the input has a keyword that a strict mode lacks",
        reason: "OpenAI's strict mode combines schemas only by `anyOf`. It has no tuples, no `uniqueItems` or \
            `contains`, no limits on an object's names or size, and no `\"default\": null`. Anthropic's has `allOf`, \
            but also lacks bounds, lengths, and array sizes other than a `minItems` of 0 or 1.",
        fix: "write `anyOf` for `oneOf`; otherwise remove the keyword, say it in the description, and check it in \
            the handler",
        mend: Always(ReplaceKeyword),
        sources: [OPENAI_STRICT, CLAUDE_STRICT],
    }
    STRICT_ALL_OF "strict-all-of" {
        summary: "an `allOf` in the input has parts that Anthropic's strict mode cannot join",
        reason: "It refuses parts that conflict, and two or more parts if one of them has `$ref`, `anyOf` or `allOf`.",
        fix: "merge the parts into one schema",
        mend: Always(ReplaceKeyword),
        sources: [CLAUDE_STRICT],
    }
    STRICT_LIMIT "strict-limit" {
        summary: "the input schema is past a size limit of OpenAI's strict mode",
        reason: "The limits are 5,000 properties, 10 levels of objects, 1,000 enum values, 120,000 characters of names \
            and values, and 15,000 characters in one enum of more than 250 values.",
        fix: "split the tool, flatten its input, or take a plain string in place of a long `enum`",
        mend: Always(Shrink),
        sources: [OPENAI_STRICT],
    }
    STRICT_REQUEST_LIMIT "strict-request-limit" {
        summary: "there are more optional or union parameters than Anthropic's strict mode takes",
        reason: "A request may have 24 optional parameters, and 16 with a union type, over all its strict tools. A \
            tool that passes a limit by itself can never be strict. When only the tools together pass it, some must \
            be sent without `strict`.",
        fix: "make parameters required, split the tool, or send it without `strict`",
        mend: IfRefused(Shrink),
        sources: [
            CLAUDE_STRICT,
            "https://github.com/camel-ai/camel/pull/4171",
            "https://github.com/elie222/inbox-zero/issues/2323",
        ],
    }
}
