//! Finds the values that a server must not be quoted with: those of its headers, its environment and its command.

mod guess;
mod inside;

use crate::output::{self, Redactions};
use guess::{is_ambient, looks_like_a_token, names_a_credential};
use percent_encoding::percent_decode_str;
use serde_json::Value;
use std::ffi::OsString;
use std::path::Path;

/// Characters of a server's text that a message quotes.
const QUOTE_LENGTH: usize = 300;

/// Bytes from which a value that was given to the server is hidden in its logs, and one that it only inherits.
const SHORTEST_GIVEN: usize = 4;
const SHORTEST_INHERITED: usize = 8;

/// The values that one server may know. Each set holds the next.
#[derive(Default)]
pub(super) struct Secrets {
    /// Hidden in the server's logs and errors.
    all: Redactions,
    /// Those that do not occur by accident, as `node` or `8080` would. Hidden in its command and URL too.
    pub(super) distinctive: Redactions,
    /// Hidden in its tools and results too.
    credentials: Redactions,
}

impl Secrets {
    /// The variables of this process, which a stdio server inherits.
    pub(super) fn of_environment() -> Self {
        let mut secrets = Self::default();
        for (name, value) in std::env::vars_os() {
            let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
            secrets.add_those_inside(&name, &value);
            let path = Path::new(&*value);
            if path.is_absolute() && path.exists() {
                continue;
            }
            if names_a_credential(&name) {
                secrets.add(&name, &value);
            } else if value.len() >= SHORTEST_INHERITED && !is_ambient(&name) {
                secrets.all.add(&name, &value);
            }
        }
        secrets
    }

    /// Adds a value that the user gave to the server.
    pub(super) fn add(&mut self, name: &str, value: &str) {
        self.add_as(
            name,
            value,
            names_a_credential(name) || looks_like_a_token(name, value),
        );
        self.add_those_inside(name, value);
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

    /// Adds the password, the tokens in the path, and the query's values.
    pub(super) fn add_url(&mut self, url: &str) {
        self.add_those_inside("token", url);
        let query = url.split_once('?').map_or("", |(_, query)| query);
        for pair in query.split(['&', '#']) {
            let (name, value) = pair.split_once('=').unwrap_or(("query", pair));
            self.add(name, value);
            self.add(name, &percent_decode_str(value).decode_utf8_lossy());
        }
    }

    /// Adds what a command line holds: `--api-key VALUE`, `NAME=VALUE`, `--header HEADER`, JSON, URLs and connection strings.
    pub(super) fn add_arguments(&mut self, words: &[OsString]) {
        let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
        for (at, word) in words.iter().enumerate() {
            self.add_those_inside("password", word);
            inside::json_members(word).for_each(|(name, value)| self.add(name, value));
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
            } else if is_variable_name(name) || is_flag && names_a_credential(name) {
                self.add(name, value);
            }
        }
    }

    /// Adds the credentials that are parts of the value called `name`.
    fn add_those_inside(&mut self, name: &str, value: &str) {
        let mut add = |name: &str, part: &str| {
            self.add_as(name, part, true);
            self.add_as(name, &percent_decode_str(part).decode_utf8_lossy(), true);
        };
        for part in [inside::named_values(value), inside::path_tokens(value)].concat() {
            add(name, part);
        }
        for password in inside::passwords(value) {
            add("password", password);
        }
    }

    fn add_as(&mut self, name: &str, value: &str, is_credential: bool) {
        // A log may show one line of a key.
        for form in value.lines().chain([value]).map(str::trim) {
            if form.len() >= SHORTEST_GIVEN {
                self.all.add(name, form);
            }
            if is_distinctive(form, is_credential) {
                self.distinctive.add(name, form);
                if is_credential {
                    self.credentials.add(name, form);
                }
            }
        }
    }

    /// A server's `text` without any of the values.
    pub(super) fn hide(&self, text: &str) -> String {
        self.all.apply(text).into_owned()
    }

    /// The start of a server's `text`, as one line for a message. Hiding comes first, as a cut may split a value.
    pub(super) fn quote(&self, text: &str) -> String {
        output::safe(&output::clip(self.hide(text).trim(), QUOTE_LENGTH)).into_owned()
    }

    /// Keeps the credentials that `json` holds out of all output from now on. Returns their names.
    pub(super) fn withhold_those_in(&self, json: &Value) -> Vec<&str> {
        self.credentials.withhold_those_in(json)
    }
}

pub(super) fn is_variable_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Whether a match with `value` is no accident. A word or a number needs more characters for that than a mix does.
fn is_distinctive(value: &str, is_credential: bool) -> bool {
    let (shortest_mix, shortest_word) = if is_credential { (6, 8) } else { (8, 16) };
    let is_word = value.chars().all(char::is_alphabetic) || value.chars().all(char::is_numeric);
    value.len() >= if is_word { shortest_word } else { shortest_mix }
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
        assert!(secrets.withhold_those_in(&tool).is_empty());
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
            let hidden = secrets.distinctive.apply(text);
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
