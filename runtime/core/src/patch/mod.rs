//! The patch kit: what becomes of a server's tools, calls and results on their way to a client and back.
//!
//! It has no I/O, clock or thread. A host that relays messages gives each to an `Engine`, and sends on what that
//! returns. A host that has the tools at hand, such as `migrate` or a Rust server, asks the [`Kit`] about each.
//!
//! | Module | Job |
//! |---|---|
//! | `kit` | One tool's definition: convert it, and adapt it or hide it |
//! | `tool`, `results`, `tasks` | One call: map its arguments back, repair and check them, and mend its result |
//! | `engine` | One connection: which message is what, which tools it has seen, and what surrounds them |

#[cfg(feature = "engine")]
mod engine;
mod kit;
mod results;
mod tasks;
mod tool;

#[cfg(feature = "engine")]
pub use engine::{Engine, IdleHide, MESSAGE_BYTES, Step};
pub use kit::{Kit, Listing, Prepared};
pub use results::{Mended, move_data_into_text};
pub use tasks::TaskCalls;
pub use tool::Tool;

use crate::convert;
use crate::rules::Client;

/// What the patch kit is to do. By default it only converts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// How schemas are converted.
    pub convert: convert::Options,
    /// The clients to adapt to. With any, calls are checked, and results and pages are mended.
    pub clients: Vec<Client>,
    /// The tools that are neither listed nor called, by their true or their advertised names.
    pub hide: Vec<String>,
    /// The tools that are listed without an output schema. `*` stands for all.
    pub drop_output_schema: Vec<String>,
    /// Whether the server knows no `server/discover`, so that the engine answers for it.
    pub answers_discover: bool,
    /// Who runs the kit.
    pub host: Host,
}

/// Who runs the kit. Messages name the options as its users write them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Host {
    /// A Rust server.
    #[default]
    Library,
    /// The program, before a stdio server.
    Proxy,
    /// The program, as the stdio end of an HTTP server.
    RemoteProxy,
    /// The npm package.
    Package,
}

impl Host {
    /// The option `drop_output_schema` for `tool`, as a message quotes it.
    fn drop_output_schema(self, tool: &str) -> String {
        match self {
            Self::Proxy | Self::RemoteProxy => format!("`--drop-output-schema {tool}`"),
            Self::Library => format!("`Patched::drop_output_schema({tool:?})`"),
            Self::Package => format!("`dropOutputSchema: [{tool:?}]`"),
        }
    }

    /// Whether the client is known to read stdio, where the SDKs limit a message's size.
    fn is_stdio(self) -> bool {
        matches!(self, Self::Proxy | Self::RemoteProxy)
    }
}
