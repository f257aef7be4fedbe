//! What model APIs and editors refuse in a valid input schema.

use super::sources::{
    CLAUDE_CODE, CLAUDE_STRICT, CODEX_COMPACTION, CODEX_SCHEMA, GEMINI_TYPES, GENAI_MCP, MCP_TOOLS,
    OPENAI_STRICT, VSCODE_NORMALIZER,
};

table! {
    INPUT_ROOT_TYPE "input-root-type" {
        summary: "the input schema's root does not have the type `object`",
        reason: "MCP demands it, and every SDK checks it while it reads the list. VS Code replaces the schema with an empty one.",
        fix: "set `\"type\": \"object\"` at the root",
        mend: Always(SetRootType),
        start_up: StopsIfRefused,
        sources: [
            "https://github.com/anthropics/claude-code/issues/28620",
            "https://github.com/kirodotdev/Kiro/issues/11027",
            "https://github.com/cline/cline/issues/10501",
            "https://github.com/imagekit-developer/imagekit-nodejs/issues/150",
            VSCODE_NORMALIZER,
            MCP_TOOLS,
        ],
    }
    ROOT_COMBINATOR "root-combinator" {
        summary: "the input schema has a combinator at its root",
        reason: "The Anthropic API and OpenAI refuse `oneOf`, `anyOf` and `allOf` there, and OpenAI also `enum` and \
            `not`. Moonshot refuses a union beside the root's `type`. Gemini on Vertex AI refuses a root \
            `anyOf`, with `type` or without. Claude Code flattens the schema, and VS Code deletes the keyword.",
        fix: "move the choice into one argument, or make a tool of each alternative; merge an `allOf`",
        mend: Always(ReplaceKeyword),
        start_up: StopsIfRefused,
        sources: [
            "https://github.com/makenotion/notion-mcp-server/issues/340",
            "https://github.com/langchain-ai/langchainjs/issues/9804",
            "https://github.com/MoonshotAI/kimi-code/issues/2661",
            "https://github.com/BerriAI/litellm/pull/41717",
            VSCODE_NORMALIZER,
        ],
    }
    ROOT_WITHOUT_PROPERTIES "root-without-properties" {
        summary: "the input schema's root has no `properties`",
        reason: "MCP recommends this form for a tool without arguments, but OpenAI demands the keyword. Codex, \
            OpenAI's Agents SDK and VS Code add it, so only a host that has not caught up has its request refused.",
        fix: "add `\"properties\": {}`",
        mend: Always(AddProperties),
        sources: [
            "https://github.com/openai/openai-agents-python/issues/449",
            "https://github.com/github/copilot-cli/issues/2223",
            MCP_TOOLS,
        ],
    }
    BOOLEAN_PROPERTY "boolean-property" {
        summary: "the schema of a top-level property is `true` or `false`",
        reason: "The TypeScript SDK 1.x and gemini-cli demand an object there, in input and output alike, as Claude \
            Code once did. schemars writes `true` for `serde_json::Value`.",
        fix: "give the property a type, or write `{}` for `true`",
        mend: Always(SpellOut),
        start_up: StopsIfRefused,
        sources: ["https://github.com/7xuanlu/wenlan/pull/360"],
    }
    ARGUMENT_NAME "argument-name" {
        summary: "a top-level argument has a name that clients refuse",
        reason: "The Anthropic API allows 1 to 64 letters, digits, `_`, `.` and `-`. Gemini allows neither `.` nor `-`, nor a digit at the start.",
        fix: "rename the argument: start with a letter, and use at most 64 letters, digits and `_`",
        mend: Always(RenameArgument),
        start_up: StopsIfRefused,
        sources: ["https://github.com/erikmaday/unusual-whales-mcp/pull/57", CLAUDE_CODE, GEMINI_TYPES],
    }
    ARRAY_WITHOUT_ITEMS "array-without-items" {
        summary: "an array in the input has no `items`",
        reason: "OpenAI, Gemini and VS Code demand `items` on every array, at any depth, also beside `prefixItems`. \
            Codex tells the model that it is an array of strings.",
        fix: "add `items` with the elements' schema",
        mend: Always(AddItems),
        start_up: StopsIfRefused,
        sources: [
            "https://github.com/anomalyco/opencode/issues/20273",
            "https://github.com/pixelsock/directus-mcp/issues/12",
            VSCODE_NORMALIZER,
        ],
    }
    INPUT_FORMAT "input-format" {
        summary: "the input has a `format` outside the provider's list",
        reason: "For strings, OpenAI's strict mode knows `date-time`, `time`, `date`, `duration`, `email`, \
            `hostname`, `ipv4`, `ipv6` and `uuid`, and Anthropic's and vLLM also `uri`. Gemini knew only `date-time` and \
            `enum`. None of them knows `uint32`.",
        fix: "remove `format`, and say it in the description",
        mend: Always(ReplaceKeyword),
        sources: [
            "https://github.com/enechange/collmbo/pull/195",
            "https://github.com/punkpeye/mcp-remote/issues/118",
            OPENAI_STRICT,
            CLAUDE_STRICT,
        ],
    }
    TYPE_LIST "type-list" {
        summary: "`type` in the input is a list",
        reason: "Gemini's `parameters` takes one type name. Cursor failed on a list in a top-level argument, and did \
            not look deeper.",
        fix: "use one type, and make the property optional instead of nullable; for a real union, use `anyOf`",
        mend: Always(ReplaceKeyword),
        start_up: StopsIfRefused,
        sources: [
            "https://github.com/zed-industries/zed/issues/44875",
            "https://github.com/cursor/cursor/issues/3778",
            "https://github.com/cursor/cursor/issues/3540",
        ],
    }
    MISSING_TYPE "missing-type" {
        summary: "a value in the input has no `type`",
        reason: "The strict modes and Moonshot demand a type at every depth, as Gemini did. Claude Code sends an \
            argument as a string when nothing says what it is, and Codex drops its description or calls it a string. \
            Gemini and llama.cpp cannot read `true` or `false` as a schema at all.",
        fix: "add `type`, or an `anyOf` of the types that are meant",
        mend: Always(AddType),
        sources: [
            "https://github.com/anthropics/claude-code/issues/82652",
            "https://github.com/google-gemini/gemini-cli/pull/5694",
            "https://github.com/apexive/odoo-llm/issues/212",
            "https://github.com/router-for-me/CLIProxyAPI/issues/5571",
            OPENAI_STRICT,
        ],
    }
    REQUIRED_UNDECLARED "required-undeclared" {
        summary: "`required` in the input names a property that is not declared beside it",
        reason: "Gemini and OpenAI's strict mode refuse that. VS Code drops the name, if the object has `properties` \
            at all.",
        fix: "declare it in the same schema's `properties`, or remove the name",
        mend: Always(DeclareRequired),
        sources: [
            "https://github.com/anomalyco/opencode/issues/3140",
            "https://github.com/camel-ai/camel/issues/2629",
            VSCODE_NORMALIZER,
        ],
    }
    HUGE_BOUND "huge-bound" {
        summary: "a bound in the input is at or beyond the ends of a signed 64-bit integer",
        reason: "JavaScript rounds such a bound out of that range, and the Anthropic API cannot read it. llama.cpp \
            fails on an integer whose only bound is one of the two ends.",
        fix: "remove the bound, or keep it within ±9007199254740991; take a 64-bit id as a string",
        mend: Always(ReplaceKeyword),
        start_up: StopsIfRefused,
        sources: ["https://github.com/RevenueCat/ai-toolkit/issues/26"],
    }
    LARGE_INPUT "large-input" {
        summary: "the input schema has more than 5,000 bytes, as Codex counts them",
        reason: "Codex counts what is left once it has stripped the keywords that it does not keep. Past the limit \
            it drops the descriptions, then the definitions, then the deep structure.",
        fix: "shorten the descriptions, remove unused definitions, or split the tool",
        mend: Never("only the author knows what the schema can do without"),
        sources: [CODEX_COMPACTION],
    }
    HEADER_ANNOTATION "header-annotation" {
        summary: "an `x-mcp-header` annotation breaks the protocol's constraints",
        reason: "It must be an HTTP token that is unique whatever its case, on a string, integer or boolean that is reached \
            through `properties` alone. A Streamable HTTP client must drop the tool otherwise.",
        fix: "correct the annotation, or remove it",
        mend: Always(ReplaceKeyword),
        start_up: StopsIfRefused,
        sources: [MCP_TOOLS],
    }
    ROOT_KEYWORD "root-keyword" {
        summary: "the input schema has `const` or a condition at its root",
        reason: "OpenAI's error message names `const` among the keywords that it refuses there. VS Code deletes a \
            root `if`, `then` or `else`, so the model is not told of the condition.",
        fix: "remove the keyword, say it in the description, and check it in the handler",
        mend: Always(ReplaceKeyword),
        sources: ["https://github.com/BigPizzaV3/CodexPlusPlus/issues/2235", VSCODE_NORMALIZER],
    }
    ITEMS_FALSE "items-false" {
        summary: "an array in the input has `\"items\": false`",
        reason: "VS Code takes that for no `items`, and fails the request. Zod 4 writes it for every tuple.",
        fix: "make `items` the `anyOf` of the tuple's members, and close it with `maxItems`",
        mend: Always(ReplaceKeyword),
        sources: [VSCODE_NORMALIZER],
    }
    KEYWORD_FOR_OTHER_TYPE "keyword-for-other-type" {
        summary: "the input has a keyword that says nothing about its value's type",
        reason: "`properties` on a string has no effect, but Gemini and Anthropic's strict mode refuse it.",
        fix: "remove the keyword, or correct `type`",
        mend: Always(ReplaceKeyword),
        sources: ["https://github.com/anomalyco/opencode/issues/11889"],
    }
    TYPE_BESIDE_ANY_OF "type-beside-any-of" {
        summary: "the input has `type` beside `anyOf`",
        reason: "Moonshot, Anthropic's strict mode and Gemini on Vertex AI want the type in each branch instead. So \
            does OpenAI's strict mode, for objects and arrays.",
        fix: "move `type` into the branches",
        mend: Always(SeparateUnion),
        sources: [
            "https://github.com/MoonshotAI/kimi-code/issues/2661",
            "https://github.com/anomalyco/opencode/pull/14659",
            CLAUDE_STRICT,
        ],
    }
    ANY_OF_SIBLING "any-of-sibling" {
        summary: "the input has another keyword beside `anyOf`",
        reason: "Gemini on Vertex AI refuses any field there. `description` and `title` are only a warning, as the \
            Developer API takes them; Google's Python SDK loses the description of an optional value. The strict \
            modes refuse keywords there that judge the value, such as `properties`.",
        fix: "move the keyword into the branches, or remove it",
        mend: Always(SeparateUnion),
        sources: [
            "https://github.com/anomalyco/opencode/pull/14659",
            "https://github.com/akitaonrails/ai-memory/pull/450",
            CLAUDE_STRICT,
        ],
    }
    OPTIONAL_DEFAULT "optional-default" {
        summary: "an optional property in the input has a `default`",
        reason: "Claude Desktop 2.110 took such a property for required, and refused each call without it. That is \
            reported to be mended in 2.2553.",
        fix: "remove `default`, and say it in the description",
        mend: Always(ReplaceKeyword),
        sources: [
            "https://github.com/anthropics/claude-code/issues/94718",
            "https://github.com/homeassistant-ai/ha-mcp/issues/2472",
        ],
    }
    UNSUPPORTED_KEYWORD "unsupported-keyword" {
        summary: "the input has a keyword that a client cannot read, at all or with that value",
        reason: "vLLM has no `not`, conditions, `propertyNames`, `uniqueItems` or `contains`, and takes a `oneOf` only \
            if it can tell the branches apart. It refuses some patterns with a repeated group beside `maxLength`; \
            tooldef cannot tell which, and warns of all. Copilot Studio loses the list to a number in `exclusiveMinimum`.",
        fix: "write `anyOf` for `oneOf`; otherwise remove the keyword, say it in the description, and check it in \
            the handler",
        mend: Always(ReplaceKeyword),
        sources: [],
    }
    DROPPED_KEYWORD "dropped-keyword" {
        summary: "a keyword of the input never reaches the model",
        reason: "Codex keeps only types, descriptions, `enum`, `minItems` and the structure. It strips bounds, \
            lengths, `pattern`, `format` and `default` without a word. Google's Python SDK strips lengths, `const`, \
            `oneOf`, the values of a map and more, and cuts recursion short. The model then makes calls that the \
            server refuses.",
        fix: "say it in the description, where the model does read it",
        mend: Always(ReplaceKeyword),
        sources: [CODEX_SCHEMA, GENAI_MCP],
    }
}
