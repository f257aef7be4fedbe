//! Typed access to a TOML table. A fault names the key and never the value, which may be a secret.

use crate::error::Error;
use std::sync::LazyLock;
use toml::Value;

/// A table, with the dotted key that leads to it.
pub(super) struct Table<'a> {
    pub(super) key: String,
    entries: &'a toml::Table,
}

impl<'a> Table<'a> {
    pub(super) fn new(key: String, entries: &'a toml::Table) -> Self {
        Self { key, entries }
    }

    /// The dotted key of one entry.
    pub(super) fn path(&self, key: &str) -> String {
        join_keys(&self.key, key)
    }

    pub(super) fn fault(&self, message: impl ToString) -> Error {
        let error = Error::new(message.to_string());
        match self.key.as_str() {
            "" => error,
            key => error.within(format_args!("`{key}`")),
        }
    }

    pub(super) fn lacks(&self, what: &str) -> Error {
        self.fault(format!("each entry needs {what}"))
    }

    pub(super) fn expected(&self, key: &str, what: &str) -> Error {
        Error::new(format!("`{}` must be {what}", self.path(key)))
    }

    pub(super) fn get(&self, key: &str) -> Option<&'a Value> {
        self.entries.get(key)
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.entries.keys().map(String::as_str)
    }

    /// Refuses any key but the `known` ones.
    pub(super) fn only(&self, known: &[&str]) -> Result<(), Error> {
        match self.keys().find(|key| !known.contains(key)) {
            Some(key) => Err(self.fault(Error::unknown("key", key, known))),
            None => Ok(()),
        }
    }

    /// The entry, if it is there. `what` says what it must be for `read` to take it.
    pub(super) fn one<T>(
        &self,
        key: &str,
        what: &str,
        read: impl Fn(&'a Value) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let read = |value| read(value).ok_or_else(|| self.expected(key, what));
        self.get(key).map(read).transpose()
    }

    /// [`Table::one`] for the members of a list.
    pub(super) fn each<T>(
        &self,
        key: &str,
        what: &str,
        read: impl Fn(&'a Value) -> Option<T>,
    ) -> Result<Vec<T>, Error> {
        let members: Option<_> = self.list(key).iter().map(read).collect();
        members.ok_or_else(|| self.expected(key, what))
    }

    pub(super) fn string(&self, key: &str) -> Result<Option<String>, Error> {
        self.one(key, "a string", |value| value.as_str().map(str::to_owned))
    }

    pub(super) fn boolean(&self, key: &str) -> Result<Option<bool>, Error> {
        self.one(key, "true or false, without quotes", Value::as_bool)
    }

    pub(super) fn number<T: TryFrom<i64>>(
        &self,
        key: &str,
        least: i64,
    ) -> Result<Option<T>, Error> {
        let what = format!("a whole number from {least}, without quotes");
        self.one(key, &what, |value| {
            value
                .as_integer()
                .filter(|it| *it >= least)?
                .try_into()
                .ok()
        })
    }

    pub(super) fn pointer(&self, key: &str) -> Result<Option<String>, Error> {
        let what = r#"a JSON pointer inside the tool, such as "/inputSchema/properties/id""#;
        self.one(key, what, |value| {
            let pointer = value.as_str()?;
            (pointer.is_empty() || pointer.starts_with('/')).then(|| pointer.to_owned())
        })
    }

    /// The table inside this one, which is empty if it is not there.
    pub(super) fn table(&self, key: &str) -> Result<Self, Error> {
        static EMPTY: LazyLock<toml::Table> = LazyLock::new(toml::Table::new);
        let what = format!("a table, written `[{}]`", self.path(key));
        let entries = self.one(key, &what, Value::as_table)?;
        Ok(Self::new(self.path(key), entries.unwrap_or(&EMPTY)))
    }

    /// The members of a list of tables.
    pub(super) fn tables(&self, key: &str, what: &str) -> Result<Vec<Self>, Error> {
        let table = |member: &'a Value| Some(Self::new(self.path(key), member.as_table()?));
        self.each(key, what, table)
    }

    /// The members of a list. A lone value is a list of one.
    pub(super) fn list(&self, key: &str) -> &'a [Value] {
        match self.get(key) {
            Some(Value::Array(members)) => members,
            Some(lone) => std::slice::from_ref(lone),
            None => &[],
        }
    }

    pub(super) fn strings(&self, key: &str) -> Result<Vec<String>, Error> {
        self.each(key, "a list of strings", word)
    }

    /// The entries of a table of strings, such as `env`.
    pub(super) fn pairs(&self, key: &str) -> Result<Vec<(String, String)>, Error> {
        let table = self.table(key)?;
        let pair = |(name, value): (&String, _)| match word(value) {
            Some(value) => Ok((name.clone(), value)),
            None => Err(table.expected(name, "a string")),
        };
        table.entries.iter().map(pair).collect()
    }
}

pub(super) fn join_keys(parent: &str, key: &str) -> String {
    match parent {
        "" => key.to_owned(),
        parent => format!("{parent}.{key}"),
    }
}

/// A scalar as text, so that `PORT = 8080` needs no quotes.
pub(super) fn word(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Integer(_) | Value::Float(_) | Value::Boolean(_) => Some(value.to_string()),
        _ => None,
    }
}
