//! What a command has to say, and the formats that it can be written in.
//!
//! A command fills a [`Report`] with raw text, a server's included. Each format is one module that turns any report into
//! a string, and only those modules escape and redact. To add a format, write its module and name it in [`Format`].

mod github;
mod markdown;
mod model;
mod repeats;
mod text;

pub(crate) use crate::output::Tone;
pub(crate) use model::{Block, Level, Line, Location, Occurrence, Report};
pub(crate) use repeats::{first_few, group_by, some_of};

use crate::error::Error;
use crate::input::json::exact_prose;
use crate::output;
use serde_json::Value;

/// The value of `--format`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// For people; coloured on a terminal
    #[default]
    Text,
    /// One JSON document
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// For a pull request's comment, a step summary or release notes
    Markdown,
}

impl Format {
    /// The `report` in this format. `json` is the command's document for programs, whose fields may be added to, but
    /// never renamed or removed.
    pub(crate) fn render(
        self,
        report: &Report<'_>,
        json: &impl serde::Serialize,
    ) -> Result<String, Error> {
        let text = match self {
            Self::Text => text::write(report),
            Self::Json => return output::json_text(json),
            Self::Github => github::write(report),
            Self::Markdown => markdown::write(report),
        };
        Ok(exact_prose(&text).into_owned())
    }

    /// Writes what [`Format::render`] gives to stdout.
    pub(crate) fn show(
        self,
        report: &Report<'_>,
        json: &impl serde::Serialize,
    ) -> Result<(), Error> {
        output::print(&self.render(report, json)?)
    }
}

/// `entry`, an object of a JSON report, with the name of its `server` if it is to have one.
pub(crate) fn with_server(mut entry: Value, server: Option<&str>) -> Value {
    if let (Some(fields), Some(server)) = (entry.as_object_mut(), server) {
        fields.shift_insert(0, "server".to_owned(), server.into());
    }
    entry
}
