//! What the SDKs' validators refuse in a valid output schema.

use super::sources::MCP_TOOLS;

table! {
    OUTPUT_ROOT_TYPE "output-root-type" {
        summary: "the output schema's root does not have the type `object`",
        reason: "That is legal from protocol revision 2026-07-28. At earlier revisions every SDK refuses the list.",
        fix: "add the type if every result is an object; otherwise wrap the schema and the results as `{\"result\": ...}`",
        mend: Always(SetRootType),
        start_up: StopsIfRefused,
        sources: ["https://github.com/opentokenz/mcpx/issues/28", MCP_TOOLS],
    }
    TUPLE_TAIL "tuple-tail" {
        summary: "`items` beside `prefixItems` does not accept the tuple's own members",
        reason: "Clients that read everything as draft-07 ignore `prefixItems` and apply `items` to every element, \
            so they refuse valid results. gemini-cli also reads an input schema so, unless it is labelled 2020-12.",
        fix: "make `items` the `anyOf` of all the members, and close the tuple with `maxItems`",
        mend: Always(AddItems),
        start_up: StopsIfRefused,
        sources: ["https://github.com/ScriptedAlchemy/agent-bundle/pull/580"],
    }
    OUTPUT_FORMAT "output-format" {
        summary: "the output has a `format` that the TypeScript SDKs do not know",
        reason: "They log a warning for it each time that they compile the schema, and a strict Ajv throws. \
            schemars writes `uint32` and the like for Rust's integers.",
        fix: "remove `format` and keep the bounds",
        mend: Always(ReplaceKeyword),
        sources: ["https://github.com/ajv-validator/ajv/blob/master/lib/vocabularies/format/format.ts"],
    }
    NULLABLE_WITHOUT_TYPE "nullable-without-type" {
        summary: "OpenAPI's `nullable` in the output has no `type` beside it, or contradicts it",
        reason: "JSON Schema has no such keyword, but Ajv, which the TypeScript SDKs use, refuses to compile it so.",
        fix: "remove `nullable`, and allow null by `anyOf` with `{\"type\": \"null\"}`",
        mend: Always(ReplaceKeyword),
        start_up: StopsIfRefused,
        sources: ["https://github.com/ajv-validator/ajv/blob/master/lib/compile/validate/dataType.ts"],
    }
    AJV_REFUSAL "ajv-refusal" {
        summary: "the output has an `id` keyword or an empty `enum`",
        reason: "Both are valid 2020-12, but Ajv, which the TypeScript SDKs use, refuses to compile them.",
        fix: "remove the keyword",
        mend: Always(ReplaceKeyword),
        start_up: StopsIfRefused,
        sources: [
            "https://github.com/ajv-validator/ajv/blob/master/lib/vocabularies/core/id.ts",
            "https://github.com/ajv-validator/ajv/blob/master/lib/vocabularies/validation/enum.ts",
        ],
    }
}
