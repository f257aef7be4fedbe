//! One server's entry in a host's file: what it names, and how the host would start or reach that.

use super::variables::{self, HostVariables, Part};
use super::{HostKind, Skip, environment};
use crate::error::Error;
use crate::input::text;
use crate::limits;
use crate::settings::server::split_command;
use crate::settings::{Launch, Program, Transport};
use serde_json::Value;
use std::path::Path;
use tooldef_core::schema::read::strings;

#[derive(Debug)]
pub(crate) struct HostEntry {
    pub(crate) name: String,
    /// Whether it says `type`, which an entry for the proxy must then replace.
    pub(crate) has_type: bool,
    /// There is none in a faulty entry.
    pub(crate) target: Option<WrittenTarget>,
    pub(crate) skip: Option<Skip>,
}

/// What an entry starts or reaches, with its variables as they are written. It may hold secrets.
#[derive(Debug)]
pub(crate) enum WrittenTarget {
    /// The program, then its arguments.
    Local(Vec<String>),
    Remote {
        url: String,
        headers: Vec<(String, String)>,
        /// The headers that Codex takes from the environment, in the spelling of tooldef's settings.
        from_environment: Vec<(String, String)>,
        /// The variables that those name.
        variables: Vec<String>,
    },
}

/// The tools of a server that its host offers.
#[derive(Clone, Debug, Default)]
pub(crate) struct ToolFilter {
    only: Option<Vec<String>>,
    without: Vec<String>,
}

impl ToolFilter {
    pub(super) fn of(kind: HostKind, entry: &Value) -> Self {
        let (only, without) = match kind {
            HostKind::Codex => (&entry["enabled_tools"], &entry["disabled_tools"]),
            HostKind::GeminiCli => (&entry["includeTools"], &entry["excludeTools"]),
            HostKind::Windsurf => (&Value::Null, &entry["disabledTools"]),
            _ => return Self::default(),
        };
        // gemini-cli takes `name(anything)` for the name.
        let name = |word: &str| word.split('(').next().unwrap_or(word).to_owned();
        Self {
            only: only.is_array().then(|| strings(only).map(name).collect()),
            without: strings(without).map(str::to_owned).collect(),
        }
    }

    pub(crate) fn offers(&self, tool: &Value) -> bool {
        let is_in = |names: &Vec<String>| names.iter().any(|name| tool["name"] == *name);
        self.only.as_ref().is_none_or(is_in) && !is_in(&self.without)
    }
}

impl WrittenTarget {
    pub(super) fn of(entry: &Value, variables: &HostVariables<'_>) -> Result<Self, Error> {
        let kind = variables.kind;
        let url_keys: &[&str] = match kind {
            HostKind::GeminiCli => &["httpUrl", "url"],
            HostKind::Windsurf => &["serverUrl", "url"],
            HostKind::Unknown => &["url", "httpUrl", "serverUrl"],
            _ => &["url"],
        };
        let Some(url) = url_keys.iter().find_map(|key| entry[key].as_str()) else {
            return command_words(entry, variables).map(Self::Local);
        };
        if kind == HostKind::ClaudeCode && entry["type"].is_null() {
            return Err(Error::new(
                r#"Claude Code does not read a `url` without `"type": "http"`; add that"#,
            ));
        }
        let is_codex = kind == HostKind::Codex;
        let mut headers = pairs(entry, if is_codex { "http_headers" } else { "headers" })?;
        for (_, value) in &mut headers {
            *value = variables.without_withheld(value);
        }
        let codex_entry = if is_codex { entry } else { &Value::Null };
        let (mut from_environment, mut named) = (Vec::new(), Vec::new());
        for (name, variable) in pairs(codex_entry, "env_http_headers")? {
            if variables::is_set(&variable) {
                from_environment.push((name, format!("${{{variable}}}")));
                named.push(variable);
            }
        }
        if let Some(variable) = word(&codex_entry["bearer_token_env_var"]) {
            let value = format!("Bearer ${{{variable}}}");
            from_environment.push(("Authorization".to_owned(), value));
            named.push(variable);
        }
        Ok(Self::Remote {
            url: variables.without_withheld(url),
            headers,
            from_environment,
            variables: named,
        })
    }

    pub(super) fn transport(
        &self,
        entry: &Value,
        variables: &HostVariables<'_>,
    ) -> Result<Transport, Error> {
        match self {
            Self::Local(words) => launch(words, entry, variables).map(Transport::Stdio),
            Self::Remote {
                url,
                headers,
                from_environment,
                ..
            } => {
                let mut filled = Vec::new();
                for (name, value) in headers {
                    filled.push((name.clone(), variables.translate(value, Part::Header)?));
                }
                filled.extend_from_slice(from_environment);
                Ok(Transport::Http {
                    url: variables.translate(url, Part::Url)?,
                    headers: filled,
                })
            }
        }
    }
}

/// The program and its arguments. There is at least the program.
fn command_words(entry: &Value, variables: &HostVariables<'_>) -> Result<Vec<String>, Error> {
    let kind = variables.kind;
    if kind == HostKind::Opencode {
        let words = word_list(&entry["command"]).filter(|words| !words.is_empty());
        return words.ok_or_else(|| Error::new("its `command` must be a list of strings"));
    }
    let Some(command) = entry["command"].as_str() else {
        return Err(Error::new(
            "its entry needs a `command` or a `url`, as a string",
        ));
    };
    let args = word_list(&entry["args"]);
    let args = args.ok_or_else(|| Error::new("its `args` must be a list of strings"))?;
    let split = split_command(command, &variables.working_folder);
    // A path with a space in it may only be whole once its variables are filled in.
    let has_variable = command.contains('$') || command.starts_with('~');
    match split.filter(|words| args.is_empty() && words.len() > 1) {
        Some(words) if matches!(kind, HostKind::Cursor | HostKind::Unknown) => Ok(words),
        Some(_) if !has_variable => Err(Error::new(format!(
            "{} takes the whole of `command` for the program's name; put the arguments in `args`",
            kind.name()
        ))),
        _ => Ok([vec![command.to_owned()], args].concat()),
    }
}

fn launch(words: &[String], entry: &Value, variables: &HostVariables<'_>) -> Result<Launch, Error> {
    use HostKind::{ClaudeCode, ClaudeDesktop, Cursor, Opencode, Unknown, VsCode, Windsurf, Zed};
    let kind = variables.kind;
    let mut args = Vec::new();
    for word in words {
        args.push(variables.translate(word, Part::Command)?);
    }
    let cwd = match entry["cwd"].as_str() {
        Some(cwd) if !matches!(kind, ClaudeCode | ClaudeDesktop | Windsurf | Zed) => cwd,
        _ => "",
    };
    let mut env = match entry["envFile"].as_str() {
        Some(file) if matches!(kind, VsCode | Cursor | Unknown) => {
            read_env_file(&variables.path(file)?)?
        }
        _ => Vec::new(),
    };
    if kind == ClaudeCode {
        let project = variables::literal(&variables.project.to_string_lossy());
        env.push(("CLAUDE_PROJECT_DIR".to_owned(), project));
    }
    let env_key = if kind == Opencode {
        "environment"
    } else {
        "env"
    };
    for (name, value) in pairs(entry, env_key)? {
        let mut value = variables.translate(&value, Part::Env)?;
        // VS Code adds to the user's `PATH`.
        if kind == VsCode && name.eq_ignore_ascii_case("PATH") && variables::is_set(&name) {
            let separator = if cfg!(windows) { ';' } else { ':' };
            value = format!("${{{name}}}{separator}{value}");
        }
        if environment::may_be_set(kind, &name) {
            env.push((name, value));
        }
    }
    Ok(Launch {
        program: Program::Command(args.remove(0)),
        args,
        env,
        withheld: environment::withheld(kind, entry),
        cwd: variables.path(cwd)?,
    })
}

/// The members of an object such as `env`. One that is null is left out.
fn pairs(entry: &Value, key: &str) -> Result<Vec<(String, String)>, Error> {
    let expected = || Error::new(format!("its `{key}` must be an object of strings"));
    let mut pairs = Vec::new();
    if entry[key].is_null() {
        return Ok(pairs);
    }
    for (name, value) in entry[key].as_object().ok_or_else(expected)? {
        if !value.is_null() {
            pairs.push((name.clone(), word(value).ok_or_else(expected)?));
        }
    }
    Ok(pairs)
}

fn word_list(list: &Value) -> Option<Vec<String>> {
    match list {
        Value::Null => Some(Vec::new()),
        Value::Array(words) => words.iter().map(word).collect(),
        _ => None,
    }
}

fn word(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn read_env_file(path: &Path) -> Result<Vec<(String, String)>, Error> {
    let within = |error: Error| error.within(format_args!("its `envFile`, {}", path.display()));
    let text = text::read_file(path, limits::SETTINGS_BYTES).map_err(within)?;
    let mut pairs = Vec::new();
    for pair in dotenvy::from_read_iter(text.as_bytes()) {
        // The parser's own message quotes the line, which may hold a secret.
        let fault = "a line is not `NAME=VALUE`; put a value with spaces in quotes";
        let (name, value) = pair.map_err(|_| within(Error::new(fault)))?;
        pairs.push((name, variables::literal(&value)));
    }
    Ok(pairs)
}
