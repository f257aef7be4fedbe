//! The `lint` table. The linter knows the names of clients and rules, so it checks them.

use super::table::Table;
use crate::error::Error;
use std::path::{Path, PathBuf};

#[derive(Debug, Default)]
pub(crate) struct LintSettings {
    /// Empty when the settings name none.
    pub(crate) clients: Vec<String>,
    pub(crate) deny_warnings: bool,
    pub(crate) allow: Vec<Allow>,
    pub(crate) baseline: Option<PathBuf>,
}

/// One entry of `allow`: a rule, wherever the other fields do not narrow it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Allow {
    pub(crate) rule: String,
    pub(crate) server: Option<String>,
    pub(crate) tool: Option<String>,
    /// It also allows what is inside the value at this pointer.
    pub(crate) pointer: Option<String>,
}

impl LintSettings {
    pub(super) fn parse(table: &Table<'_>, root: &Path) -> Result<Self, Error> {
        table.only(&["clients", "deny-warnings", "allow", "baseline"])?;
        let allow = |entry| Allow::parse(entry, table);
        let allow: Result<_, _> = table.list("allow").iter().map(allow).collect();
        Ok(Self {
            allow: allow?,
            clients: table.strings("clients")?,
            deny_warnings: table.boolean("deny-warnings")?.unwrap_or(false),
            baseline: table.string("baseline")?.map(|file| root.join(file)),
        })
    }
}

impl Allow {
    pub(crate) fn everywhere(rule: &str) -> Self {
        Self {
            rule: rule.to_owned(),
            ..Self::default()
        }
    }

    fn parse(entry: &toml::Value, lint: &Table<'_>) -> Result<Self, Error> {
        if let Some(rule) = entry.as_str() {
            return Ok(Self::everywhere(rule));
        }
        let form = r#"a list of "RULE" and { rule = "RULE", tool = "TOOL" }"#;
        let Some(entry) = entry.as_table() else {
            return Err(lint.expected("allow", form));
        };
        let entry = Table::new(lint.path("allow"), entry);
        entry.only(&["rule", "server", "tool", "pointer"])?;
        let rule = entry.string("rule")?;
        Ok(Self {
            rule: rule.ok_or_else(|| entry.lacks("a `rule`"))?,
            server: entry.string("server")?,
            tool: entry.string("tool")?,
            pointer: entry.pointer("pointer")?,
        })
    }
}
