//! What is known of each client, in a file of its own: its limits, what it refuses, how that is known, and the SDK that
//! it is built on.
//!
//! To add a client, write its `FACTS` in a new file, and name it twice below. `facts` says how.

#[macro_use]
mod facts;
pub(crate) mod harm;

mod claude;
mod claude_code;
pub(crate) mod claude_strict;
mod codex;
mod copilot_studio;
mod cursor;
mod deepseek;
mod gemini;
mod gemini_cli;
mod google_genai;
mod llama_cpp;
mod moonshot;
mod openai;
pub(crate) mod openai_strict;
mod sdk;
mod spec;
mod vllm;
mod vscode;

pub use facts::Facts;

use crate::schema::document::Document;
use crate::table;
use harm::Findings;
use std::fmt;

/// Declares [`Client`], with a variant for each file of facts.
macro_rules! clients {
    ($($(#[doc = $about:literal])+ $variant:ident $file:ident,)+) => {
        /// A family of MCP clients, with the model API behind it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Client {
            $($(#[doc = $about])+ $variant,)+
        }

        impl Client {
            /// Every client, as `--client all` chooses. No schema suits all of them, and the list may grow.
            pub const KNOWN: &[Self] = &[$(Self::$variant),+];
        }

        /// What is known of `client`.
        pub const fn facts(client: Client) -> &'static Facts {
            match client {
                $(Client::$variant => &$file::FACTS,)+
            }
        }
    };
}

clients! {
    /// What the MCP and JSON Schema specifications demand.
    Spec spec,
    /// The stable releases of the official TypeScript and Python SDKs.
    Sdk sdk,
    /// Claude Code, Claude Desktop, the Anthropic API and Claude on Bedrock.
    Claude claude,
    /// The OpenAI API and Codex.
    OpenAi openai,
    /// The OpenAI API with `strict: true`.
    OpenAiStrict openai_strict,
    /// The Gemini API's `parameters`, which is a subset of OpenAPI.
    Gemini gemini,
    /// Visual Studio Code with Copilot.
    VsCode vscode,
    /// Cursor.
    Cursor cursor,
    /// Claude Code, with the Anthropic API behind it.
    ClaudeCode claude_code,
    /// Codex, with the OpenAI API behind it.
    Codex codex,
    /// gemini-cli, which sends the Gemini API `parametersJsonSchema`.
    GeminiCli gemini_cli,
    /// The Gemini API's `parameters`, as Google's Python SDK fills it from an MCP tool.
    GoogleGenai google_genai,
    /// The Anthropic API with `strict: true`.
    ClaudeStrict claude_strict,
    /// llama.cpp, which turns each input schema into a grammar.
    LlamaCpp llama_cpp,
    /// Moonshot's API, for the Kimi models.
    Moonshot moonshot,
    /// DeepSeek's API.
    DeepSeek deepseek,
    /// vLLM, where it holds a model to an input schema with llguidance.
    Vllm vllm,
    /// Microsoft Copilot Studio.
    CopilotStudio copilot_studio,
}

impl Client {
    /// The clients that `lint` checks for unless it is told otherwise. The others refuse many ordinary schemas, or are
    /// special cases of these.
    pub const DEFAULT: &[Self] = &[
        Self::Spec,
        Self::Sdk,
        Self::Claude,
        Self::OpenAi,
        Self::VsCode,
        Self::Cursor,
    ];

    /// The name that `--client` takes, such as `openai-strict`.
    pub const fn name(self) -> &'static str {
        facts(self).name
    }

    /// The client with this [`name`](Client::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::KNOWN.iter().copied().find(|it| it.name() == name)
    }
}

/// Makes the checks of an input schema that are in the clients' own files.
///
/// They come after all others, as a client that reads only part of a schema takes back what was found in the rest.
pub(crate) fn check_input(document: &Document<'_>, found: &mut Findings<'_>) {
    // Several clients have this harm, and share one finding.
    codex::check_size(document, found);
    found.for_each_client(|client, found| {
        if let Some(check) = facts(client).check {
            check(document, found);
        }
    });
}

/// The name that stands for every client.
const ALL: &str = "all";

/// The names that choose clients.
pub fn names() -> Vec<&'static str> {
    let own = Client::KNOWN.iter().map(|client| client.name());
    own.chain([ALL]).collect()
}

/// The clients that `chosen` names, each once; or the first name that is not among the [`names`].
pub fn named(chosen: &[String]) -> Result<Vec<Client>, &str> {
    if let Some(unknown) = chosen.iter().find(|name| !names().contains(&name.as_str())) {
        return Err(unknown);
    }
    let is_named = |name| chosen.iter().any(|it| it == name);
    let is_chosen = |client: &Client| is_named(ALL) || is_named(client.name());
    Ok(Client::KNOWN.iter().copied().filter(is_chosen).collect())
}

/// [`named`], for adapting. There `all` leaves out the clients that fail on the closed objects which others demand.
pub fn named_to_adapt_for(chosen: &[String]) -> Result<Vec<Client>, &str> {
    let is_named = |client: &Client| chosen.iter().any(|name| name == client.name());
    let mut clients = named(chosen)?;
    clients.retain(|client| is_named(client) || !table::GENAI_CRASH.can_hurt(*client));
    Ok(clients)
}

impl fmt::Display for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
