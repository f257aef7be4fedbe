//! The `test` table: which tools `tooldef test` calls, and with what.

use super::table::Table;
use crate::error::Error;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

const ARGUMENTS: &str =
    r#"arguments, as a table such as { id = 7 } or as JSON text such as '{"id": null}'"#;

const CALLS: &str = r#"a list of calls, such as [{ tool = "open", arguments = { id = 7 } }]"#;

#[derive(Clone, Debug, Default)]
pub(crate) struct TestSettings {
    pub(crate) calls: Option<u32>,
    pub(crate) seed: Option<u32>,
    pub(crate) open_world: Option<bool>,
    /// The tools to call whatever their hints say.
    pub(crate) include: Vec<String>,
    pub(crate) skip: Vec<String>,
    /// For every tool that takes such an argument.
    pub(crate) values: Map<String, Value>,
    /// The calls that are made first, each time that the server has started.
    pub(crate) setup: Vec<ToolCall>,
    /// By the tool's name.
    pub(crate) tools: BTreeMap<String, GivenArguments>,
}

/// One call of a set-up.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub(crate) struct ToolCall {
    pub(crate) tool: String,
    pub(crate) arguments: Value,
}

/// Real arguments for one tool.
#[derive(Clone, Debug, Default)]
pub(crate) struct GivenArguments {
    /// Arguments that every call has, while the others vary.
    pub(crate) values: Map<String, Value>,
    /// Whole calls.
    pub(crate) cases: Vec<Map<String, Value>>,
}

impl TestSettings {
    pub(super) fn parse(table: &Table<'_>) -> Result<Self, Error> {
        table.only(&[
            "calls",
            "seed",
            "open-world",
            "include",
            "skip",
            "values",
            "setup",
            "tools",
        ])?;
        let (all, mut tools) = (table.table("tools")?, BTreeMap::new());
        for name in all.keys() {
            let tool = all.table(name)?;
            tool.only(&["values", "cases"])?;
            let values = arguments_at(&tool, "values")?;
            let cases = tool.each("cases", ARGUMENTS, arguments)?;
            tools.insert(name.to_owned(), GivenArguments { values, cases });
        }
        let mut setup = Vec::new();
        for call in table.tables("setup", CALLS)? {
            call.only(&["tool", "arguments"])?;
            let tool = call.string("tool")?;
            setup.push(ToolCall {
                tool: tool.ok_or_else(|| table.expected("setup", CALLS))?,
                arguments: arguments_at(&call, "arguments")?.into(),
            });
        }
        Ok(Self {
            calls: table.number("calls", 1)?,
            seed: table.number("seed", 0)?,
            open_world: table.boolean("open-world")?,
            values: arguments_at(table, "values")?,
            setup,
            include: table.strings("include")?,
            skip: table.strings("skip")?,
            tools,
        })
    }

    /// A server's own settings, with the `general` ones added where they say nothing.
    pub(crate) fn over(self, general: &Self) -> Self {
        let mut all = general.clone();
        all.calls = self.calls.or(all.calls);
        all.seed = self.seed.or(all.seed);
        all.open_world = self.open_world.or(all.open_world);
        all.include.extend(self.include);
        all.skip.extend(self.skip);
        all.values.extend(self.values);
        all.tools.extend(self.tools);
        if !self.setup.is_empty() {
            all.setup = self.setup;
        }
        all
    }
}

fn arguments_at(table: &Table<'_>, key: &str) -> Result<Map<String, Value>, Error> {
    Ok(table.one(key, ARGUMENTS, arguments)?.unwrap_or_default())
}

/// TOML has no null, so JSON text is read too.
fn arguments(value: &toml::Value) -> Option<Map<String, Value>> {
    match value {
        toml::Value::String(text) => serde_json::from_str(text).ok(),
        _ => json(value)?.as_object().cloned(),
    }
}

/// `None` if `value` holds a number that JSON lacks. A date becomes its text.
fn json(value: &toml::Value) -> Option<Value> {
    Some(match value {
        toml::Value::String(text) => text.as_str().into(),
        toml::Value::Integer(number) => (*number).into(),
        toml::Value::Float(number) => serde_json::Number::from_f64(*number)?.into(),
        toml::Value::Boolean(flag) => (*flag).into(),
        toml::Value::Datetime(date) => date.to_string().into(),
        toml::Value::Array(items) => items.iter().map(json).collect::<Option<_>>()?,
        toml::Value::Table(members) => {
            let members = members
                .iter()
                .map(|(name, member)| Some((name.clone(), json(member)?)));
            Value::Object(members.collect::<Option<_>>()?)
        }
    })
}
