//! Keeps the values of headers and environment variables out of messages and snapshots.

use super::variables::{self, is_ambient, names_a_credential};
use crate::output;
use percent_encoding::percent_decode_str;
use serde_json::Value;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

/// Characters of a server's text that a message quotes.
const QUOTE_LENGTH: usize = 300;

/// The values that one server may know.
#[derive(Default)]
pub(super) struct Secrets {
    /// Longest first, so that no value is broken up by a shorter one inside it.
    values: Vec<Secret>,
}

struct Secret {
    name: String,
    value: String,
    /// Whether a match is no accident. Only then may it change a tool: `MODE=string` must not.
    is_distinctive: bool,
}

impl Secrets {
    /// The variables of this process, which a stdio server inherits.
    pub(super) fn of_environment() -> Self {
        let mut secrets = Self::default();
        for (name, value) in std::env::vars_os() {
            let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
            secrets.add_url_user(&value);
            let path = Path::new(&*value);
            if path.is_absolute() && path.exists() {
                continue;
            }
            if names_a_credential(&name) {
                secrets.add(&name, &value);
            } else if value.len() >= 8 && !is_ambient(&name) {
                secrets.insert(&name, &value, false);
            }
        }
        secrets
    }

    /// Adds a value that the user gave to the server.
    pub(super) fn add(&mut self, name: &str, value: &str) {
        self.add_as(name, value, names_a_credential(name));
        self.add_url_user(value);
    }

    /// Adds a header's value, and its parts: a server may quote a token without its `Bearer`.
    pub(super) fn add_header(&mut self, name: &str, value: &str) {
        let is_public = [
            "accept",
            "content-type",
            "user-agent",
            "mcp-protocol-version",
        ];
        if is_public
            .iter()
            .any(|public| name.eq_ignore_ascii_case(public))
        {
            return;
        }
        self.add(name, value);
        for part in value.split(';') {
            if let Some((_, token)) = part.trim().split_once([' ', '=']) {
                self.add(name, token);
            }
        }
    }

    /// Adds the user, the password and the query's values.
    pub(super) fn add_url(&mut self, url: &str) {
        self.add_url_user(url);
        let query = url.split_once('?').map_or("", |(_, query)| query);
        for pair in query.split(['&', '#']) {
            let (name, value) = pair.split_once('=').unwrap_or(("query", pair));
            self.add(name, value);
            self.add(name, &percent_decode_str(value).decode_utf8_lossy());
        }
    }

    /// Adds what a command line holds: `--api-key VALUE`, `NAME=VALUE`, `--header HEADER` and URLs.
    pub(super) fn add_arguments(&mut self, words: &[OsString]) {
        let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
        for (at, word) in words.iter().enumerate() {
            if word.contains("://") {
                self.add_url(word);
            }
            let (name, value) = match (word.split_once('='), words.get(at + 1)) {
                (Some(pair), _) => pair,
                (None, Some(next)) if word.starts_with('-') && !next.starts_with('-') => {
                    (&**word, &**next)
                }
                _ => continue,
            };
            let is_flag =
                name.starts_with('-') && !name.contains(' ') && !name.starts_with("--no-");
            if let ("--header" | "-H", Some((name, value))) = (name, value.split_once(':')) {
                self.add_header(name, value.trim());
            } else if variables::is_name(name) || is_flag && names_a_credential(name) {
                self.add(name, value);
            }
        }
    }

    fn add_url_user(&mut self, url: &str) {
        let authority = url
            .split_once("://")
            .and_then(|(_, rest)| rest.split(['/', '?']).next());
        let Some((user, _)) = authority.and_then(|authority| authority.rsplit_once('@')) else {
            return;
        };
        // Without a password, the user is the token.
        let password = user.split_once(':').map_or(user, |(_, password)| password);
        for value in [
            user,
            password,
            &percent_decode_str(password).decode_utf8_lossy(),
        ] {
            self.add_as("password", value, true);
        }
    }

    fn add_as(&mut self, name: &str, value: &str, is_credential: bool) {
        // A log may show one line of a key, or the value as a JSON string.
        let quoted = Value::from(value).to_string();
        for form in value
            .lines()
            .chain([value, &quoted[1..quoted.len() - 1]])
            .map(str::trim)
        {
            let is_word =
                form.chars().all(char::is_alphabetic) || form.chars().all(char::is_numeric);
            let enough = match (is_credential, is_word) {
                (true, false) => 6,
                (true, true) | (false, false) => 8,
                (false, true) => 16,
            };
            if form.len() >= 4 {
                self.insert(name, form, form.len() >= enough);
            }
        }
    }

    fn insert(&mut self, name: &str, value: &str, is_distinctive: bool) {
        let secret = Secret {
            name: name.to_owned(),
            value: value.to_owned(),
            is_distinctive,
        };
        match self.values.iter_mut().find(|known| known.value == value) {
            // What was given last names the value, as it is the same on every machine.
            Some(known) if is_distinctive => *known = secret,
            Some(_) => {}
            None => {
                let at = self
                    .values
                    .partition_point(|known| known.value.len() >= value.len());
                self.values.insert(at, secret);
            }
        }
    }

    /// A server's `text` without any of the values.
    pub(super) fn hide(&self, text: &str) -> String {
        self.values.iter().fold(text.to_owned(), |text, secret| {
            secret.hide(&text).unwrap_or(text)
        })
    }

    /// The start of a server's `text`, as one line for a message. Hiding comes first, as a cut may split a value.
    pub(super) fn quote(&self, text: &str) -> String {
        output::safe(&output::clip(self.hide(text).trim(), QUOTE_LENGTH)).into_owned()
    }

    /// `text`, which must otherwise stay exact, without the distinctive values.
    pub(super) fn hide_in_data(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.hide_distinctive(&mut text, &mut BTreeSet::new());
        text
    }

    /// Takes the distinctive values out of `tools`, and names those that were there.
    pub(super) fn hide_in_tools(&self, tools: &mut [Value]) -> BTreeSet<&str> {
        let mut found = BTreeSet::new();
        if self.values.iter().any(|secret| secret.is_distinctive) {
            tools
                .iter_mut()
                .for_each(|tool| self.hide_in_value(tool, &mut found));
        }
        found
    }

    fn hide_in_value<'a>(&'a self, value: &mut Value, found: &mut BTreeSet<&'a str>) {
        match value {
            Value::String(text) => self.hide_distinctive(text, found),
            Value::Array(members) => members
                .iter_mut()
                .for_each(|member| self.hide_in_value(member, found)),
            Value::Object(members) => {
                for (mut key, mut member) in std::mem::take(members) {
                    self.hide_distinctive(&mut key, found);
                    self.hide_in_value(&mut member, found);
                    members.insert(key, member);
                }
            }
            _ => {}
        }
    }

    fn hide_distinctive<'a>(&'a self, text: &mut String, found: &mut BTreeSet<&'a str>) {
        for secret in self.values.iter().filter(|secret| secret.is_distinctive) {
            if let Some(hidden) = secret.hide(text) {
                *text = hidden;
                found.insert(&secret.name);
            }
        }
    }
}

impl Secret {
    fn hide(&self, text: &str) -> Option<String> {
        text.contains(&self.value)
            .then(|| text.replace(&self.value, &format!("[redacted {}]", self.name)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn everyday_values_and_dummies_do_not_change_a_tool() {
        let mut secrets = Secrets::default();
        for (name, value) in [
            ("MODE", "string"),
            ("NODE_ENV", "production"),
            ("API_KEY", "test"),
            ("N", "1"),
        ] {
            secrets.add(name, value);
        }
        secrets.add_header("Accept", "application/json");
        let tool =
            json!({"type": "string", "enum": ["production", "latest", "1", "application/json"]});
        let mut tools = [tool.clone()];
        assert!(secrets.hide_in_tools(&mut tools).is_empty());
        assert_eq!(tools, [tool]);
        assert_eq!(
            secrets.hide("in production, exit 1"),
            "in [redacted NODE_ENV], exit 1"
        );
    }

    #[test]
    fn a_value_is_hidden_in_each_form_that_a_server_may_show() {
        let mut secrets = Secrets::default();
        secrets.add("KEY", "first-line\nsecond\"line");
        secrets.add_header("Cookie", "a=crumb-1; b=crumb-2");
        secrets.add_url("https://me:p%40ss-word@host/?k=in%2Fquery");
        let words = [
            "srv",
            "--api-key",
            "from-flag",
            "--token=joined-1",
            "-H",
            "X-Id: Bearer in-header",
        ];
        secrets.add_arguments(&words.map(OsString::from));
        let shown = [
            "second\"line",
            r#"first-line\nsecond\"line"#,
            "crumb-2",
            "p@ss-word",
            "p%40ss-word",
            "in/query",
            "from-flag",
            "joined-1",
            "in-header",
        ];
        for text in shown {
            let hidden = secrets.hide_in_data(text);
            assert!(
                hidden.starts_with("[redacted ") && hidden.ends_with(']'),
                "{text}: {hidden}"
            );
        }
    }

    #[test]
    fn a_quote_is_not_cut_inside_a_secret() {
        let mut secrets = Secrets::default();
        secrets.add("TOKEN", "zzzzzzzzzz-0123456789");
        let text = format!("{}zzzzzzzzzz-0123456789", "a".repeat(QUOTE_LENGTH - 10));
        assert!(!secrets.quote(&text).contains('z'));
    }
}
