//! Dialects, and schemas that are not valid 2020-12.

use super::sources::{
    CLAUDE_CODE, JSON_SCHEMA, MCP_SCHEMAS, MOONSHOT_VALIDATOR, VSCODE_NORMALIZER, VSCODE_REPORT,
    VSCODE_SERVER,
};

table! {
    OUTPUT_DIALECT "output-dialect" {
        summary: "the output schema is labelled with a dialect other than 2020-12",
        reason: "Claude Desktop fails every call of such a tool, as the beta of the TypeScript client 2 did. The stable \
            SDKs, Claude Code, Codex and gemini-cli accept draft-07, and SDK 1.x servers send it. The TypeScript SDK 2 \
            refuses draft-04, and any label that it does not know.",
        fix: "write the schema in 2020-12, and label it so or not at all",
        mend: Always(Convert),
        start_up: StopsIfRefused,
        sources: [
            "https://github.com/anthropics/claude-code/issues/86142",
            "https://github.com/anthropics/claude-code/issues/90245",
        ],
    }
    INPUT_DIALECT "input-dialect" {
        summary: "the input schema is labelled 2020-12",
        reason: "A draft-07 validator, such as a default Ajv, does not know that label. Older builds of gemini-cli \
            and VS Code refused the tool. Without a label the schema means the same.",
        fix: "remove `$schema` from the input schema",
        mend: Always(ReplaceKeyword),
        sources: ["https://github.com/google-gemini/gemini-cli/issues/17235", "https://github.com/firecrawl/firecrawl-mcp-server/issues/112", MCP_SCHEMAS],
    }
    DIALECT_AMBIGUOUS "dialect-ambiguous" {
        summary: "draft-07 and 2020-12 give some value different verdicts",
        reason: "Some clients read every schema as draft-07 and others as 2020-12, so they disagree about this \
            one. Changing only its `$schema` label changes what it accepts.",
        fix: "use keywords that both dialects read alike",
        mend: Never("it converts a schema that has an old label, but cannot know which reading any other one means"),
        start_up: Stops,
        sources: [MCP_SCHEMAS, JSON_SCHEMA, "https://json-schema.org/draft-07/json-schema-validation"],
    }
    ITEMS_ARRAY "items-array" {
        summary: "`items` is an array, as in a draft-07 tuple",
        reason: "In 2020-12 `items` is one schema. The model APIs ignore the label and refuse the array; Codex drops \
            the tool, and VS Code loosens it to `anyOf`. The SDKs accept it in an output schema only under an old \
            draft's label.",
        fix: "use an object with named fields, or write the tuple with `prefixItems`",
        mend: Always(Convert),
        start_up: StopsIfRefused,
        sources: [
            "https://github.com/hyperdxio/hyperdx/pull/2925",
            VSCODE_REPORT,
            VSCODE_NORMALIZER,
        ],
    }
    BOOLEAN_BOUND "boolean-bound" {
        summary: "an exclusive bound is a boolean, as in draft-04",
        reason: "Since draft-06 `exclusiveMinimum` and `exclusiveMaximum` hold the bound itself. The model APIs \
            and the TypeScript SDKs refuse a boolean even under a draft-04 label.",
        fix: "put the number in the exclusive keyword, as in `\"exclusiveMinimum\": 0`",
        mend: Always(Convert),
        start_up: StopsIfRefused,
        sources: [
            "https://github.com/Dokploy/mcp/issues/74",
            VSCODE_REPORT,
            CLAUDE_CODE,
            VSCODE_SERVER,
        ],
    }
    REQUIRED_NOT_LIST "required-not-list" {
        summary: "`required` is not a list",
        reason: "Only draft-03 has `\"required\": true` on a property. Every later draft lists the names on the object.",
        fix: "list the property's name in the `required` array of the object that holds it",
        mend: Always(MakeValid),
        start_up: StopsIfRefused,
        sources: [CLAUDE_CODE, VSCODE_REPORT, VSCODE_SERVER],
    }
    UNKNOWN_TYPE "unknown-type" {
        summary: "`type` is not one of the seven type names",
        reason: "A validator cannot compile a schema with a type that it does not know. Codex leaves the type out.",
        fix: "use `string`, `integer`, `number`, `boolean`, `array`, `object` or `null`",
        mend: Always(MakeValid),
        start_up: StopsIfRefused,
        sources: [
            CLAUDE_CODE,
            VSCODE_REPORT,
            VSCODE_SERVER,
            MOONSHOT_VALIDATOR,
        ],
    }
    INVALID_SCHEMA "invalid-schema" {
        summary: "a keyword has a value that the metaschema refuses",
        reason: "The Anthropic API, OpenAI and VS Code check the input schema against the metaschema, as the Python SDK \
            does the output schema. The TypeScript SDKs fail only on a value of the wrong JSON type that they need. \
            Claude Code checks the input itself and drops the tool, unless the schema is labelled with an old draft: \
            then it sends it on.",
        fix: "correct the value, or remove the keyword",
        mend: Always(MakeValid),
        start_up: StopsIfRefused,
        sources: [
            CLAUDE_CODE,
            VSCODE_REPORT,
            VSCODE_SERVER,
            MCP_SCHEMAS,
        ],
    }
    ENUM_NOT_A_SET "enum-not-a-set" {
        summary: "an `enum` in the input is empty, or repeats a member",
        reason: "2020-12 only advises against it, but the draft-07 metaschema that VS Code applies forbids it.",
        fix: "list each member once, and at least one",
        mend: Always(ReplaceKeyword),
        sources: [VSCODE_NORMALIZER],
    }
    OBJECT_MUST_BE_EMPTY "object-must-be-empty" {
        summary: "an object is described as a map, but only `{}` fits it",
        reason: "`propertyNames` says which keys a map may have, and `\"additionalProperties\": false` then forbids \
            every key. It happens when a library closes all the objects of a schema.",
        fix: "give `additionalProperties` the schema of the map's values",
        mend: Never("the schema of the map's values is lost, and cannot be made up"),
        sources: [JSON_SCHEMA],
    }
}
