//! Reads tool lists from files, snapshot folders and live servers.

mod args;
mod files;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod locate;
mod readings;
mod saved;
mod side_by_side;

pub(crate) use args::{SourceArgs, without_secrets};
pub(crate) use locate::Origin;
pub(crate) use readings::{Coverage, Readings, Unread};

use crate::error::Error;
use crate::mcp::{Listing, Live, Session};
use crate::report::Location;
use serde_json::Value;
use tooldef_core::rules::Exchange;

/// The tools of one file or server, as their JSON gave them.
#[derive(Debug, Default)]
pub(crate) struct ToolList {
    /// What messages call the source: a path, a command, a URL or a server's name. It holds no secret.
    pub(crate) name: String,
    /// Any JSON values, in the source's order: they may lack a name, or share one.
    pub(crate) tools: Vec<Value>,
    pub(crate) origin: Origin,
    /// What the server said around the tools.
    pub(crate) exchange: Exchange,
    /// What the server gave at revision 2026-07-28, if it was asked in both eras and is no old one.
    pub(crate) stateless: Option<Listing>,
    /// Whether it was saved with a `nextCursor`, so that the server has more tools than these.
    pub(crate) is_partial: bool,
    /// Whether it was saved as one tool, with no list around it.
    pub(crate) is_one_tool: bool,
}

/// In how many of the protocol's eras a live server is asked for its tools.
#[derive(Clone, Copy)]
pub(crate) enum Eras {
    /// The first that it speaks.
    One,
    /// With `initialize` and without, unless a revision was chosen.
    Both,
}

impl From<Listing> for ToolList {
    fn from(listing: Listing) -> Self {
        Self {
            name: listing.name,
            tools: listing.tools,
            exchange: listing.exchange,
            ..Self::default()
        }
    }
}

impl ToolList {
    fn of_server(live: &Live, eras: Eras) -> Result<Self, Error> {
        let mut session = Session::open(live)?;
        let mut list = Self::from(session.list()?);
        match eras {
            Eras::One => session.close(),
            Eras::Both => list.stateless = session.close_and_probe()?,
        }
        Ok(list)
    }

    /// Where the value at `pointer` in the tool named `tool` is written down, for an annotation.
    pub(crate) fn locate(&self, tool: &str, pointer: &str) -> Option<Location> {
        self.origin.locate(tool, pointer)
    }
}
