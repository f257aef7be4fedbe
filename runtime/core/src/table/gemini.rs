//! The subset of OpenAPI that Gemini's `parameters` takes.

use super::sources::{GEMINI_TYPES, GENAI_MCP};

table! {
    ENUM_MEMBER "enum-member" {
        summary: "an `enum` in the input has a member that is not a string, or is empty",
        reason: "Gemini's `enum` is a list of non-empty strings.",
        fix: "use strings and map them in the handler, or list the values in the description",
        mend: Always(ReplaceKeyword),
        sources: ["https://github.com/router-for-me/CLIProxyAPI/pull/1076", "https://github.com/sbroenne/mcp-server-excel/issues/607"],
    }
    GEMINI_KEYWORD "gemini-keyword" {
        summary: "the input has a keyword outside Gemini's subset",
        reason: "Gemini's `parameters` is a subset of OpenAPI, without `const`, `exclusiveMinimum`, `propertyNames`, `oneOf` \
            and others. Clients remove `$schema` and a boolean `additionalProperties`, so those pass.",
        fix: "remove the keyword, and check that in the handler",
        mend: Always(ReplaceKeyword),
        sources: ["https://github.com/rikkahub/rikkahub/issues/1935", GEMINI_TYPES],
    }
    EMPTY_OBJECT "empty-object" {
        summary: "an object in the input declares no properties",
        reason: "Gemini refused such an object in 2025. No later report is known.",
        fix: "declare its properties, or take the value as JSON text",
        mend: Always(DescribeObject),
        sources: ["https://github.com/MarkusPfundstein/mcp-obsidian/issues/21"],
    }
    GENAI_CRASH "genai-crash" {
        summary: "the input has a boolean `additionalProperties`",
        reason: "Google's Python SDK expects a schema there, and raises an exception before it sends the request. \
            Every derived tool has `\"additionalProperties\": false`.",
        fix: "remove the keyword; a derived server does that with `Server::adapt`",
        mend: Always(ReplaceKeyword),
        sources: [GENAI_MCP],
    }
}
