//! A tool's own fields, and the list that it stands in.

use super::sources::{
    CLAUDE_CODE, GEMINI_TYPES, MCP_TOOLS, OPENAI_FUNCTION, VSCODE_NORMALIZER, VSCODE_SERVER,
};

table! {
    MALFORMED_TOOL "malformed-tool" {
        summary: "a field of the definition is missing or has the wrong type",
        reason: "The SDKs, Codex and gemini-cli parse the whole list against the protocol's types, so one bad field \
            fails all of it. The TypeScript SDKs and gemini-cli do not read `null` as absent.",
        fix: "give the field the type that MCP defines, or leave an optional one out",
        mend: Always(RemoveField),
        start_up: StopsIfRefused,
        sources: [MCP_TOOLS],
    }
    OVERSIZED_SCHEMA "oversized-schema" {
        summary: "a schema is too deep or too large to check",
        reason: "No other rule is applied to a schema of more than 128 levels, or to one whose parts times its \
            longest path come to more than 256 MiB. Both limits are tooldef's own, as RFC 8259 permits: no client is \
            known to have them. It is an error because nothing can be said for the tool.",
        fix: "shorten its names, or split the tool",
        mend: Never("the limit is tooldef's own, so it cannot read the schema either"),
        start_up: StopsIfRefused,
        sources: ["https://www.rfc-editor.org/rfc/rfc8259#section-9"],
    }
    DUPLICATE_NAME "duplicate-name" {
        summary: "two tools have one name",
        reason: "A call carries only the name, so no client can reach both tools.",
        fix: "rename or remove one of them",
        mend: Always(LeaveOutTool),
        sources: [MCP_TOOLS],
    }
    TOO_MANY_TOOLS "too-many-tools" {
        summary: "there are more tools than fit in a request",
        reason: "VS Code sends at most 128 tools, so its user has to switch some off. OpenAI refuses more than 128, \
            and Gemini takes 512. Anthropic takes 20 strict tools, and the rest have to be sent without `strict`. The \
            tools of all of a user's servers count together.",
        fix: "split the server, or leave tools out with `tooldef proxy --hide TOOL -- COMMAND`",
        mend: Never("only you can choose the tools to leave out, with `--hide`"),
        sources: [
            "https://code.visualstudio.com/docs/copilot/agents/agent-tools",
            "https://github.com/zed-industries/zed/issues/32946",
            "https://github.com/0x4m4/hexstrike-ai/issues/119",
            "https://github.com/camel-ai/camel/pull/4171",
            GEMINI_TYPES,
        ],
    }
    TOOL_NAME_CHARACTERS "tool-name-characters" {
        summary: "a tool's name has a character that clients refuse",
        reason: "MCP allows a dot, but Claude Desktop, OpenAI, Bedrock and DeepSeek allow only letters, digits, `_` \
            and `-`. Gemini also allows `.` and `:`, but the first character must be a letter or `_`. Moonshot \
            refuses a digit there. Claude Code, Codex and gemini-cli replace what their API would refuse.",
        fix: "rename the tool: start with a letter, and use only letters, digits, `_` and `-`",
        mend: IfRefused(RenameTool),
        start_up: StopsIfRefused,
        sources: [
            "https://github.com/evoila/meho/issues/2745",
            "https://github.com/OpenCoworkAI/open-cowork/issues/159",
            "https://github.com/MoonshotAI/kimi-cli/issues/2531",
            OPENAI_FUNCTION,
            GEMINI_TYPES,
            MCP_TOOLS,
        ],
    }
    TOOL_NAME_LENGTH "tool-name-length" {
        summary: "a tool's name is empty or too long",
        reason: "Claude Desktop, OpenAI and Bedrock allow 64 characters; MCP, Gemini and the Anthropic API allow \
            128. Claude Code counts `mcp__SERVER__` among its 128. Codex, gemini-cli and today's VS Code shorten a \
            long name.",
        fix: "use a short name, which leaves room for the server's in front of it",
        mend: IfRefused(RenameTool),
        start_up: StopsIfRefused,
        sources: [
            "https://github.com/evoila/meho/issues/2745",
            OPENAI_FUNCTION,
            GEMINI_TYPES,
            CLAUDE_CODE,
            VSCODE_SERVER,
            MCP_TOOLS,
        ],
    }
    TOOL_NAME_WITH_SERVER "tool-name-with-server" {
        summary: "a tool's name leaves no room for the server's",
        reason: "Cursor drops a tool when the two names together have 60 characters or more. The user chooses the \
            server's name, so it counts only when a host's own file is linted.",
        fix: "shorten the name until it and the server's usual name have fewer than 60 characters",
        mend: Always(RenameTool),
        sources: ["https://github.com/ComposioHQ/composio/issues/2788"],
    }
    EMPTY_DESCRIPTION "empty-description" {
        summary: "a tool's description is the empty string",
        reason: "Bedrock's Converse API, one way to reach Claude, demands at least one character.",
        fix: "describe the tool, or leave `description` out",
        mend: Always(RemoveField),
        start_up: StopsIfRefused,
        sources: ["https://github.com/danny-avila/LibreChat/issues/13209"],
    }
    LONG_DESCRIPTION "long-description" {
        summary: "a description is cut before the model reads it",
        reason: "Claude Code cuts a tool's description at 4,096 characters. For GPT-4 models, VS Code cuts each \
            description inside the input schema at 1,024.",
        fix: "shorten it, and put what matters most first",
        mend: Never("only the author knows what the description can do without"),
        sources: [CLAUDE_CODE, VSCODE_NORMALIZER],
    }
    NAME_WITH_PREFIX "name-with-prefix" {
        summary: "a tool's name passes 64 characters once a host puts its prefix in front",
        reason: "Many hosts call a tool `mcp__SERVER__NAME`. OpenAI and Bedrock allow 64 characters, and a host that \
            does not shorten the name has its request refused.",
        fix: "shorten the name to 56 characters, less one for each further character of the server's name",
        mend: Always(RenameTool),
        sources: ["https://github.com/openai/codex/issues/1289", "https://github.com/cloudflare/skills/issues/11"],
    }
}
