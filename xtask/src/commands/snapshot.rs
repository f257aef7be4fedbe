//! `tooldef snapshot`.

use crate::error::Error;
use crate::output::{self, Annotation, Format, Level, count, paint, safe, style};
use crate::settings::Settings;
use crate::snapshot::{self, Disk, Role, Subject, Update};
use crate::source::SourceArgs;
use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

/// Files of one kind that the text report names.
const NAMED_FILES: usize = 20;

/// Write one reviewable JSON file for each tool
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tooldef snapshot                                  # the servers in the settings
  tooldef snapshot --dir tools -- node server.js    # a stdio server
  tooldef snapshot --dir tools tools.json           # a saved list")]
pub(crate) struct Args {
    #[command(flatten)]
    place: Place,

    /// How to report what was written
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// Which tools, and where their snapshots are. `check` takes the same.
#[derive(clap::Args)]
pub(super) struct Place {
    /// The snapshot folder [default: the settings' `dir`, or tool-snapshots]
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,

    #[command(flatten)]
    pub(super) source: SourceArgs,
}

impl Place {
    pub(super) fn root(&self, settings: &Settings) -> PathBuf {
        self.dir.clone().unwrap_or_else(|| settings.dir())
    }

    /// The command that writes these snapshots.
    pub(super) fn snapshot_command(&self) -> String {
        let mut words = vec!["snapshot".to_owned()];
        words.extend(
            self.dir
                .iter()
                .flat_map(|dir| ["--dir".to_owned(), dir.display().to_string()]),
        );
        words.extend(self.source.words());
        let quoted = words
            .iter()
            .map(|word| shlex::try_quote(word).unwrap_or_default());
        quoted.fold(crate::cli::program().to_owned(), |command, word| {
            format!("{command} {word}")
        })
    }
}

#[derive(serde::Serialize)]
struct Written<'a> {
    source: &'a str,
    dir: String,
    tools: usize,
    #[serde(flatten)]
    update: &'a Update,
}

pub(crate) fn run(Args { place, format }: Args) -> Result<ExitCode, Error> {
    let settings = place.source.settings()?;
    let subjects = snapshot::subjects(&place.source, &settings, &place.root(&settings), &mut Disk)?;
    let updates = snapshot::write(&subjects)?;
    let all = subjects.iter().zip(&updates);
    match format {
        Format::Text => output::print(&all.map(text).collect::<String>())?,
        Format::Github => output::print(&all.map(annotation).collect::<String>())?,
        Format::Json => {
            let written = all.map(|(subject, update)| Written {
                source: &subject.list.name,
                dir: subject.folder.display().to_string(),
                tools: subject.list.tools.len(),
                update,
            });
            output::print_json(&serde_json::json!({"snapshots": written.collect::<Vec<_>>()}))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn kinds(update: &Update) -> [(&'static str, &[String]); 3] {
    [
        ("added", &update.added),
        ("changed", &update.changed),
        ("removed", &update.removed),
    ]
}

fn summary(subject: &Subject, update: &Update) -> String {
    let folder = subject.folder.display();
    if subject.role == Role::Gone {
        return format!("{folder}: removed, as the server is no longer in the settings");
    }
    let changes = kinds(update)
        .into_iter()
        .filter(|(_, files)| !files.is_empty());
    let changes: Vec<_> = changes
        .map(|(kind, files)| format!("{} {kind}", files.len()))
        .collect();
    let changes = if changes.is_empty() {
        "unchanged".to_owned()
    } else {
        changes.join(", ")
    };
    format!(
        "{folder}: {} ({changes})",
        count(subject.list.tools.len(), "tool")
    )
}

fn text((subject, update): (&Subject, &Update)) -> String {
    let mut text = paint(style::BOLD, safe(&summary(subject, update))) + "\n";
    for ((kind, files), style) in
        kinds(update)
            .into_iter()
            .zip([style::GOOD, style::WARNING, style::ERROR])
    {
        let kind = paint(style, format_args!("{kind:7}"));
        for file in files.iter().take(NAMED_FILES) {
            let _ = writeln!(text, "  {kind} {file}");
        }
        if files.len() > NAMED_FILES {
            let _ = writeln!(text, "  {kind} and {} more", files.len() - NAMED_FILES);
        }
    }
    text
}

fn annotation((subject, update): (&Subject, &Update)) -> String {
    let message = &summary(subject, update);
    format!(
        "{}\n",
        Annotation {
            level: Level::Notice,
            title: "tooldef snapshot",
            message,
            location: None
        }
    )
}
