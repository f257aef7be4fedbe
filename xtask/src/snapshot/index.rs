//! The file that gives a snapshot folder's format, and lists the files that belong to it.

use super::layout;
use crate::error::Error;
use crate::input::{conflict, text};
use std::collections::BTreeSet;

/// It is not JSON, so that `*.json` is exactly the tools and no tool's name can clash with it.
pub(super) const FILE: &str = "tooldef-snapshot.toml";
const FORMAT: i64 = 1;

#[derive(Default, serde::Deserialize)]
pub(super) struct Index {
    /// Set when the folder is that of a server in the settings, and so goes when the server goes.
    pub(super) server: Option<String>,
    pub(super) files: BTreeSet<String>,
    /// The line of a merge conflict. The files are then those of both branches.
    #[serde(skip)]
    pub(super) conflict: Option<usize>,
}

impl Index {
    pub(super) fn parse(text: &str) -> Result<Self, Error> {
        let Some(conflict) = conflict::find(text) else {
            return Self::parse_clean(text);
        };
        let [ours, theirs] = conflict.sides.map(|side| Self::parse_clean(&side));
        let (Ok(mut index), Ok(theirs)) = (ours, theirs) else {
            return Self::parse_clean(text);
        };
        index.files.extend(theirs.files);
        index.conflict = Some(conflict.line);
        Ok(index)
    }

    fn parse_clean(text: &str) -> Result<Self, Error> {
        let damaged = |cause: &str| {
            Error::new(format!(
                "{cause}; mend the file, or restore it from version control"
            ))
        };
        let table = text::parse_toml(text).map_err(|error| damaged(&error.to_string()))?;
        match table.get("format").and_then(toml::Value::as_integer) {
            Some(FORMAT) => {}
            Some(other) => {
                return Err(Error::new(format!(
                    "the snapshot has format {other}, and this tooldef reads format {FORMAT}; upgrade tooldef"
                )));
            }
            None => return Err(damaged("it has no `format` number")),
        }
        let index: Self = table
            .try_into()
            .map_err(|error: toml::de::Error| damaged(error.message()))?;
        // These files are replaced and removed, so a name must not lead out of the folder.
        if let Some(name) = index.files.iter().find(|name| !layout::is_file_name(name)) {
            return Err(damaged(&format!("`{name}` cannot be the file of a tool")));
        }
        Ok(index)
    }

    /// One file on each line, so that two branches that add tools merge.
    pub(super) fn text(&self) -> String {
        let quote = |text: &str| toml::Value::from(text);
        let mut text = format!(
            "# Written by `tooldef snapshot`, which touches only the files listed here.\nformat = {FORMAT}\n"
        );
        if let Some(name) = &self.server {
            text += &format!("server = {}\n", quote(name));
        }
        text += "files = [\n";
        for name in &self.files {
            text += &format!("    {},\n", quote(name));
        }
        text + "]\n"
    }
}
