//! Finds the file and the table that hold the settings.

use crate::error::Error;
use crate::input::{json, text};
use crate::limits;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const OWN_FILE: &str = "tooldef.toml";
const MANIFEST: &str = "Cargo.toml";

/// A table of settings, and where it is.
pub(super) struct Found {
    pub(super) path: PathBuf,
    /// The table's dotted key, which is empty in a file of its own.
    pub(super) key: String,
    pub(super) table: toml::Table,
}

/// The settings in `file`, or else the nearest ones at or above the current folder.
pub(super) fn find(file: Option<&Path>) -> Result<Option<Found>, Error> {
    if let Some(file) = file {
        let missing = "has no `[workspace.metadata.tooldef]` or `[package.metadata.tooldef]`";
        return match only_one(tables_in(file)?)? {
            None => Err(Error::new(missing).within(file.display())),
            found => Ok(found),
        };
    }
    // Relative paths keep messages short, and the same on every machine.
    let mut folder = PathBuf::new();
    for _ in std::env::current_dir().unwrap_or_default().ancestors() {
        let mut found = Vec::new();
        for path in [OWN_FILE, MANIFEST].map(|name| folder.join(name)) {
            if path.is_file() {
                found.extend(tables_in(&path)?);
            }
        }
        // Settings name programs to run, so those outside the repository are not this project's.
        if !found.is_empty() || folder.join(".git").exists() {
            return only_one(found);
        }
        folder.push("..");
    }
    Ok(None)
}

/// Whether `file` is JSON, by its name or by a start that TOML never has.
pub(super) fn is_json(file: &Path) -> bool {
    let ending = file.extension().unwrap_or_default();
    let starts_as_json = || {
        let text = text::read_file(file, limits::SETTINGS_BYTES);
        text.is_ok_and(|text| text.trim_start().starts_with(['{', '/']))
    };
    // A pipe can be read only once.
    ending == "json" || ending == "jsonc" || file.is_file() && starts_as_json()
}

/// A file of a host's, which is TOML by its name, and otherwise JSON.
pub(super) fn read_host_file(file: &Path) -> Result<Value, Error> {
    let text = text::read_file(file, limits::HOST_FILE_BYTES)?;
    if file.extension().is_some_and(|ending| ending == "toml") {
        Ok(json!(text::parse_toml(&text)?))
    } else {
        json::parse_with_comments(&text)
    }
}

fn only_one(mut found: Vec<Found>) -> Result<Option<Found>, Error> {
    let place = |found: &Found| match found.key.as_str() {
        "" => found.path.display().to_string(),
        key => format!("`[{key}]` of {}", found.path.display()),
    };
    match found.as_slice() {
        [a, b, ..] => Err(Error::new(format!(
            "there are settings in both {} and {}; keep one",
            place(a),
            place(b)
        ))),
        _ => Ok(found.pop()),
    }
}

fn tables_in(path: &Path) -> Result<Vec<Found>, Error> {
    let within = |error: Error| error.within(path.display());
    let text = text::read_file(path, limits::SETTINGS_BYTES).map_err(within)?;
    let is_manifest = path.file_name().is_some_and(|name| name == MANIFEST);
    // A manifest that has nothing to do with this program must not stop it.
    if is_manifest && !text.contains("tooldef") {
        return Ok(Vec::new());
    }
    let document = text::parse_toml(&text).map_err(within)?;
    let found = |key: String, table| Found {
        path: path.to_owned(),
        key,
        table,
    };
    if !is_manifest {
        return Ok(vec![found(String::new(), document)]);
    }
    let mut tables = Vec::new();
    for section in ["workspace", "package"] {
        let key = format!("{section}.metadata.tooldef");
        let section = document.get(section);
        match section.and_then(|section| section.get("metadata")?.get("tooldef")) {
            Some(toml::Value::Table(table)) => tables.push(found(key, table.clone())),
            Some(_) => return Err(within(Error::new(format!("`{key}` must be a table")))),
            None => {}
        }
    }
    Ok(tables)
}
