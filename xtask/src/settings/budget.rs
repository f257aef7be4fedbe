//! The `budget` table: how large a server's tools may grow before `check` fails.

use super::table::Table;
use crate::error::Error;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget {
    pub(crate) list_bytes: Option<usize>,
    pub(crate) tool_bytes: Option<usize>,
}

impl Budget {
    /// The `budget` inside `parent`, which is the settings or one server.
    pub(super) fn parse(parent: &Table<'_>) -> Result<Self, Error> {
        let table = parent.table("budget")?;
        table.only(&["list-bytes", "tool-bytes"])?;
        Ok(Self {
            list_bytes: table.number("list-bytes", 0)?,
            tool_bytes: table.number("tool-bytes", 0)?,
        })
    }

    /// This budget, with `general`'s limits where it has none.
    pub(super) fn or(self, general: Self) -> Self {
        Self {
            list_bytes: self.list_bytes.or(general.list_bytes),
            tool_bytes: self.tool_bytes.or(general.tool_bytes),
        }
    }
}
