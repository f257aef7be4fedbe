//! The variables of hosts' files, each host's in its own syntax, turned into those of tooldef's settings.
//!
//! A value from the environment is not filled in here, as the code that does so also keeps it secret.

use super::{HostKind, environment};
use crate::error::Error;
use crate::input::text;
use crate::limits;
use serde_json::Value;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

/// The part of an entry that a text stands in. Hosts treat them differently.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Command,
    Env,
    Url,
    Header,
}

pub(super) struct HostVariables<'a> {
    pub(super) kind: HostKind,
    file: &'a Path,
    pub(super) project: PathBuf,
    pub(super) working_folder: PathBuf,
    /// What VS Code asks its user for.
    inputs: &'a Value,
}

/// A text, cut at its variables.
enum Piece {
    Text(String),
    /// The name of a variable of the environment that is set, and not empty.
    Variable(String),
}

/// `text` as tooldef's settings spell it when it holds no variable, whatever follows it.
pub(super) fn literal(text: &str) -> String {
    // A last `$` would escape a variable after it, or make one of a `{`. So it is the default of one that nobody sets.
    let (start, signs) = text.split_at(text.trim_end_matches('$').len());
    let start = start.replace("${", "$${");
    match signs {
        "" => start,
        _ => format!("{start}${{TOOLDEF_UNSET:-{signs}}}"),
    }
}

impl<'a> HostVariables<'a> {
    pub(super) fn new(kind: HostKind, document: &'a Value, file: &'a Path) -> Self {
        Self {
            kind,
            file,
            project: kind.project(file),
            working_folder: kind.working_folder(file),
            inputs: &document.get("mcp").unwrap_or(document)["inputs"],
        }
    }

    /// `text` in the spelling of tooldef's settings.
    pub(super) fn translate(&self, text: &str, part: Part) -> Result<String, Error> {
        let spell = |piece| match piece {
            Piece::Text(text) => literal(&text),
            Piece::Variable(name) => format!("${{{name}}}"),
        };
        Ok(self.pieces(text, part)?.into_iter().map(spell).collect())
    }

    /// A folder or file, which may be relative to the working folder.
    pub(super) fn path(&self, text: &str) -> Result<PathBuf, Error> {
        let fill = |piece| match piece {
            Piece::Text(text) => text,
            Piece::Variable(name) => std::env::var(name).unwrap_or_default(),
        };
        let pieces = self.pieces(text, Part::Command)?;
        let path: String = pieces.into_iter().map(fill).collect();
        Ok(self.working_folder.join(path))
    }

    /// A URL or a header as it is written, but without the variables that the host would not send.
    pub(super) fn without_withheld(&self, text: &str) -> String {
        let (mut kept, mut rest) = (String::new(), text);
        while let Some((before, inside, after)) = self.next_variable(rest) {
            let name = inside.split(":-").next().unwrap_or(inside);
            kept += if environment::may_be_sent(self.kind, name) {
                &rest[..rest.len() - after.len()]
            } else {
                before
            };
            rest = after;
        }
        kept + rest
    }

    fn pieces(&self, text: &str, part: Part) -> Result<Vec<Piece>, Error> {
        let (mut pieces, mut rest) = (Vec::new(), text);
        if self.kind == HostKind::VsCode
            && part == Part::Command
            && let Some(after) = below_home(text)
        {
            pieces.extend(self.predefined("userHome").map(Piece::Text));
            rest = after;
        }
        while let Some((before, inside, after)) = self.next_variable(rest) {
            // What the host does not know is left to the server, or to a shell that it starts.
            let written = Piece::Text(rest[before.len()..rest.len() - after.len()].to_owned());
            pieces.push(Piece::Text(before.to_owned()));
            pieces.push(self.resolve(inside, part)?.unwrap_or(written));
            rest = after;
        }
        pieces.push(Piece::Text(rest.to_owned()));
        Ok(pieces)
    }

    /// The text before the first variable, what is inside it, and the text after it.
    fn next_variable<'t>(&self, text: &'t str) -> Option<(&'t str, &'t str, &'t str)> {
        let opener = match self.kind {
            // Users count on this: `mcp-remote` reads `${NAME}` itself.
            HostKind::ClaudeDesktop | HostKind::Codex | HostKind::Zed => return None,
            HostKind::Opencode => "",
            _ => "$",
        };
        let marks = text.match_indices(if opener.is_empty() { '{' } else { '$' });
        for (start, _) in marks {
            let rest = &text[start + opener.len()..];
            if let Some(braced) = rest.strip_prefix('{') {
                let (inside, after) = braced.split_once('}')?;
                // Without a `$`, any JSON text would look like a variable.
                if !opener.is_empty() || inside.starts_with("env:") || inside.starts_with("file:") {
                    return Some((&text[..start], inside, after));
                }
            } else if self.kind == HostKind::GeminiCli && rest.starts_with(is_name_character) {
                let after = rest.trim_start_matches(is_name_character);
                return Some((&text[..start], &rest[..rest.len() - after.len()], after));
            }
        }
        None
    }

    /// What the host puts in the place of a variable, if it knows it.
    fn resolve(&self, inside: &str, part: Part) -> Result<Option<Piece>, Error> {
        use HostKind::{ClaudeCode, Cursor, GeminiCli, Opencode, Unknown, VsCode, Windsurf};
        let nothing = || Piece::Text(String::new());
        let is_editor = matches!(self.kind, VsCode | Cursor | Unknown);
        if let Some(value) = self.predefined(inside).filter(|_| is_editor) {
            return Ok(Some(Piece::Text(value)));
        }
        Ok(match (self.kind, inside.split_once(':')) {
            (ClaudeCode, _) => self.shell_variable(inside, part),
            // In these two it expands once more, and then a variable that is not set is empty.
            (GeminiCli, _) if matches!(part, Part::Env | Part::Header) => {
                Some(self.shell_variable(inside, part).unwrap_or_else(nothing))
            }
            (GeminiCli, _) => self.shell_variable(inside, part),
            (_, Some(("env", name))) => {
                Some(self.shell_variable(name, part).unwrap_or_else(nothing))
            }
            (Opencode | Windsurf, Some(("file", path))) => Some(Piece::Text(self.content(path)?)),
            (VsCode | Unknown, Some(("input", id))) => Some(self.input(id)?),
            (VsCode, Some(("config" | "command", _))) => {
                return Err(Error::new(format!(
                    "only VS Code knows the value of `${{{inside}}}`; check this server with `-- COMMAND ARGS...`"
                )));
            }
            _ if is_editor => self.shell_variable(inside, part),
            _ => None,
        })
    }

    /// `NAME` or `NAME:-default`. There is nothing for a variable that is not set, and has no default.
    fn shell_variable(&self, inside: &str, part: Part) -> Option<Piece> {
        let (name, default) = match inside.split_once(":-") {
            Some((name, default)) => (name, Some(default)),
            None => (inside, None),
        };
        if name.is_empty() || !name.chars().all(is_name_character) {
            return None;
        }
        if matches!(part, Part::Url | Part::Header) && !environment::may_be_sent(self.kind, name) {
            return Some(Piece::Text(String::new()));
        }
        let text = match std::env::var(name) {
            Ok(value) if !value.is_empty() => return Some(Piece::Variable(name.to_owned())),
            Ok(_) if self.kind == HostKind::GeminiCli => default.unwrap_or_default(),
            Ok(_) => "",
            Err(_) => default?,
        };
        Some(Piece::Text(text.to_owned()))
    }

    fn predefined(&self, name: &str) -> Option<String> {
        let folder_name = self.project.file_name().unwrap_or_default();
        let path: PathBuf = match name {
            "workspaceFolder" | "workspaceRoot" => self.project.clone(),
            _ if name.strip_prefix("workspaceFolder:") == folder_name.to_str() => {
                self.project.clone()
            }
            "workspaceFolderBasename" => folder_name.into(),
            "userHome" => std::env::home_dir()?,
            "pathSeparator" | "/" => MAIN_SEPARATOR_STR.into(),
            _ => return None,
        };
        Some(path.to_string_lossy().into_owned())
    }

    /// The text of the file that `{file:path}` names.
    fn content(&self, path: &str) -> Result<String, Error> {
        let path = match (path.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => self.file.with_file_name(path),
        };
        let content = text::read_file(&path, limits::SETTINGS_BYTES);
        let content = content.map_err(|error| error.within(path.display()))?;
        Ok(content.trim().to_owned())
    }

    fn input(&self, id: &str) -> Result<Piece, Error> {
        let spelled = id.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let name = format!("TOOLDEF_INPUT_{}", spelled.to_ascii_uppercase());
        if is_set(&name) {
            return Ok(Piece::Variable(name));
        }
        let mut inputs = self.inputs.as_array().into_iter().flatten();
        let input = inputs.find(|input| input["id"] == id);
        match input.and_then(|input| input["default"].as_str()) {
            Some(default) => Ok(Piece::Text(default.to_owned())),
            None => Err(Error::new(format!(
                "the host asks its user for `${{input:{id}}}`; give it in the environment variable `{name}`"
            ))),
        }
    }
}

/// What follows a `~` that stands for the home folder.
fn below_home(word: &str) -> Option<&str> {
    let rest = word.strip_prefix('~')?;
    (rest.is_empty() || rest.starts_with(['/', '\\'])).then_some(rest)
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

pub(super) fn is_set(name: &str) -> bool {
    std::env::var(name).is_ok_and(|value| !value.is_empty())
}
