//! The documents that several rules cite.

pub(super) const MCP_TOOLS: &str =
    "https://modelcontextprotocol.io/specification/2026-07-28/server/tools";
pub(super) const MCP_MESSAGES: &str =
    "https://modelcontextprotocol.io/specification/2026-07-28/basic#messages";
pub(super) const MCP_SCHEMAS: &str =
    "https://modelcontextprotocol.io/specification/2026-07-28/basic#json-schema-usage";
pub(super) const JSON_SCHEMA: &str = "https://json-schema.org/draft/2020-12/json-schema-core";
pub(super) const CLAUDE_CODE: &str = "https://code.claude.com/docs/en/mcp";
pub(super) const OPENAI_STRICT: &str =
    "https://developers.openai.com/api/docs/guides/structured-outputs";
pub(super) const GEMINI_TYPES: &str =
    "https://github.com/googleapis/python-genai/blob/main/google/genai/types.py";
pub(super) const VSCODE_NORMALIZER: &str = "https://github.com/microsoft/vscode-copilot-chat/blob/1700547f76f4a154cb27130be5b522fb27906648/src/extension/tools/common/toolSchemaNormalizer.ts";
pub(super) const CLAUDE_STRICT: &str =
    "https://platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules";
pub(super) const OPENAI_FUNCTION: &str = "https://github.com/openai/openai-python/blob/main/src/openai/types/shared/function_definition.py";
pub(super) const GENAI_MCP: &str =
    "https://github.com/googleapis/python-genai/blob/main/google/genai/_mcp_utils.py";
pub(super) const VSCODE_SERVER: &str = "https://github.com/microsoft/vscode/blob/main/src/vs/workbench/contrib/mcp/common/mcpServer.ts";
pub(super) const CODEX_SCHEMA: &str = "https://github.com/openai/codex/blob/339e981ba71b131eae3e2086a22b143f455a8cb8/codex-rs/tools/src/json_schema.rs";
pub(super) const CODEX_COMPACTION: &str = "https://github.com/openai/codex/blob/339e981ba71b131eae3e2086a22b143f455a8cb8/codex-rs/tools/src/json_schema/compaction.rs";
pub(super) const LLAMA_CONVERTER: &str =
    "https://github.com/ggml-org/llama.cpp/blob/master/common/json-schema-to-grammar.cpp";
pub(super) const MOONSHOT_VALIDATOR: &str = "https://github.com/MoonshotAI/walle/blob/d2dbe4a3c7cb717a261afb44d045c8d14ef70173/docs/validation-principles.md";
pub(super) const VSCODE_REPORT: &str =
    "https://github.com/smallmain/vscode-unify-chat-provider/issues/162";
