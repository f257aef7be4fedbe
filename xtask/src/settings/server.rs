//! One entry of the `servers` table.

use super::table::Table;
use super::{Budget, SessionSettings, TestSettings, ToolFilter};
use crate::error::Error;
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// A named server. Its strings may still hold `${VARIABLE}`, which is filled in when it is used.
#[derive(Debug)]
pub(crate) struct Server {
    pub(crate) name: String,
    pub(crate) session: SessionSettings,
    pub(super) budget: Budget,
    pub(super) test: Option<TestSettings>,
    pub(crate) transport: Transport,
    pub(crate) tools: ToolFilter,
}

/// How a server is reached.
#[derive(Debug)]
pub(crate) enum Transport {
    Stdio(Launch),
    Http {
        url: String,
        headers: Vec<(String, String)>,
    },
    /// An entry of a host's file that cannot be used, and why.
    Invalid(String),
}

/// How a stdio server is started.
#[derive(Debug)]
pub(crate) struct Launch {
    pub(crate) program: Program,
    pub(crate) args: Vec<String>,
    pub(crate) env: Vec<(String, String)>,
    /// The variables of this process that the server does not inherit.
    pub(crate) withheld: Vec<OsString>,
    pub(crate) cwd: PathBuf,
}

/// What a stdio server runs.
#[derive(Debug)]
pub(crate) enum Program {
    Command(String),
    Cargo(CargoTarget),
}

/// A binary that Cargo builds.
#[derive(Debug)]
pub(crate) struct CargoTarget {
    /// Where Cargo runs: the folder of the settings file.
    pub(crate) root: PathBuf,
    pub(crate) name: String,
    pub(crate) is_example: bool,
    pub(crate) package: Option<String>,
    pub(crate) features: Vec<String>,
    pub(crate) default_features: bool,
}

const KINDS: [&str; 4] = ["bin", "example", "command", "url"];
const CARGO_KEYS: &[&str] = &["package", "features", "default-features"];
const STDIO_KEYS: &[&str] = &["args", "env", "cwd"];
const HTTP_KEYS: &[&str] = &["headers"];

impl Server {
    /// A server of a host's file, which has none of tooldef's own settings.
    pub(super) fn of_host(name: &str, transport: Transport, tools: ToolFilter) -> Self {
        Self {
            name: name.to_owned(),
            session: SessionSettings::default(),
            budget: Budget::default(),
            test: None,
            transport,
            tools,
        }
    }

    pub(super) fn parse_all(all: &Table<'_>, root: &Path) -> Result<Vec<Self>, Error> {
        let (mut servers, mut folders) = (Vec::new(), HashSet::new());
        for name in all.keys() {
            let table = all.table(name)?;
            if !folders.insert(name.to_ascii_lowercase()) {
                return Err(table.fault(
                    "another server's name differs only in case, so they would share a folder",
                ));
            }
            servers.push(Self::parse(name, &table, root)?);
        }
        Ok(servers)
    }

    fn parse(name: &str, table: &Table<'_>, root: &Path) -> Result<Self, Error> {
        // The name becomes the name of a folder.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.');
        if !name.starts_with(|c: char| c.is_ascii_alphanumeric()) || !name.chars().all(is_plain) {
            return Err(table.fault("a server's name starts with a letter or digit, and has only those, `-`, `_` and `.`"));
        }
        let general = [&["budget", "test"], SessionSettings::KEYS].concat();
        table.only(&[&KINDS, CARGO_KEYS, STDIO_KEYS, HTTP_KEYS, &general].concat())?;
        let Some(kind) = KINDS.into_iter().find(|kind| table.get(kind).is_some()) else {
            return Err(
                table.fault("say what the server is, with `bin`, `example`, `command` or `url`")
            );
        };
        let own_keys = match kind {
            "url" => HTTP_KEYS.to_vec(),
            "command" => STDIO_KEYS.to_vec(),
            _ => [CARGO_KEYS, STDIO_KEYS].concat(),
        };
        let belongs = |key: &&str| *key == kind || own_keys.contains(key) || general.contains(key);
        if let Some(key) = table.keys().find(|key| !belongs(key)) {
            return Err(table.fault(format!(
                "`{key}` does not go with `{kind}`; remove one of them"
            )));
        }
        let transport = match kind {
            "url" => Transport::Http {
                url: table.string("url")?.unwrap_or_default(),
                headers: table.pairs("headers")?,
            },
            _ => Transport::Stdio(Launch::parse(kind, table, root)?),
        };
        let test = TestSettings::parse(&table.table("test")?)?;
        Ok(Self {
            name: name.to_owned(),
            session: SessionSettings::parse(table)?,
            budget: Budget::parse(table)?,
            test: table.get("test").and(Some(test)),
            transport,
            tools: ToolFilter::default(),
        })
    }
}

impl Launch {
    fn parse(kind: &str, table: &Table<'_>, root: &Path) -> Result<Self, Error> {
        let mut args = table.strings("args")?;
        let program = if kind == "command" {
            let mut words = table.strings("command")?;
            if let Some(line) = table.get("command").and_then(toml::Value::as_str) {
                words = split_command(line, root).unwrap_or(words);
            }
            let Some((program, first_args)) = words.split_first() else {
                let what = "a program, or a list of a program and its arguments";
                return Err(table.expected("command", what));
            };
            args.splice(0..0, first_args.iter().cloned());
            Program::Command(program.clone())
        } else {
            Program::Cargo(CargoTarget {
                root: root.to_owned(),
                name: table.string(kind)?.unwrap_or_default(),
                is_example: kind == "example",
                package: table.string("package")?,
                features: table.strings("features")?,
                default_features: table.boolean("default-features")?.unwrap_or(true),
            })
        };
        let cwd = root.join(table.string("cwd")?.unwrap_or_else(|| ".".to_owned()));
        Ok(Self {
            program,
            args,
            env: table.pairs("env")?,
            withheld: Vec::new(),
            cwd,
        })
    }
}

/// The words of `command = "node server.js"`. The path of a program stays whole, even with a space in it.
pub(crate) fn split_command(line: &str, root: &Path) -> Option<Vec<String>> {
    let starts_with_folder = line.split(' ').next()?.contains('\\');
    let is_windows_program = starts_with_folder
        && [".exe", ".cmd", ".bat"]
            .iter()
            .any(|end| line.ends_with(end));
    let path = root.join(line);
    if path.is_file() || which::which(path).is_ok() || is_windows_program {
        return None;
    }
    // A backslash separates folders, so it is kept from the splitter, which would take it for an escape.
    let words = shlex::split(&line.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}
