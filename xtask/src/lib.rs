//! The `tooldef` program as a library: snapshot, diff, lint and migrate the tools of any MCP server.
//!
//! A workspace's own `xtask` is one call:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     tooldef_xtask::run()
//! }
//! ```

mod cli;
mod commands;
mod diff;
mod error;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod input;
mod limits;
mod lint;
mod mcp;
mod output;
mod process;
mod proxy;
mod report;
mod settings;
mod size;
mod snapshot;
mod solver;
mod source;
mod trial;
mod unused;

pub use cli::run;
