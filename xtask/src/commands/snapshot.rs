//! `tooldef snapshot`.

use super::subjects::SubjectArgs;
use crate::error::Error;
use crate::output::count;
use crate::report::{Block, Format, Line, Report, Tone, first_few};
use crate::snapshot::{self, Disk, FolderRole, Subject, Update};
use crate::source::{Eras, Unread};
use serde_json::json;
use std::process::ExitCode;

/// Files of one kind that the report names.
const NAMED_FILES: usize = 20;

/// Write one reviewable JSON file for each tool
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tooldef snapshot                                  # the servers in the settings
  tooldef snapshot --dir tools -- node server.js    # a stdio server
  tooldef snapshot --dir tools tools.json           # a saved list")]
pub(crate) struct Args {
    #[command(flatten)]
    subjects: SubjectArgs,

    /// How to report what was written
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(args: Args) -> Result<ExitCode, Error> {
    let settings = args.subjects.source.settings()?;
    let (subjects, unread) = args.subjects.read(&settings, &mut Disk, Eras::One)?;
    Unread::refuse(&unread)?;
    let (mut report, mut snapshots) = (Report::default(), Vec::new());
    for (update, subject) in snapshot::write(&subjects)?.iter().zip(&subjects) {
        report.push(block(subject, update));
        snapshots.push(json!({
            "source": subject.list.name,
            "dir": subject.folder.to_string_lossy(),
            "tools": subject.list.tools.len(),
            "added": update.added,
            "changed": update.changed,
            "removed": update.removed,
        }));
    }
    args.format
        .show(&report, &json!({"snapshots": snapshots}))?;
    Ok(ExitCode::SUCCESS)
}

/// What the run did in one folder.
fn block(subject: &Subject, update: &Update) -> Block<'static> {
    let kinds = [
        ("added", Tone::Good, &update.added),
        ("changed", Tone::Warning, &update.changed),
        ("removed", Tone::Bad, &update.removed),
    ];
    let (mut counts, mut rows) = (Vec::new(), Vec::new());
    for (kind, tone, files) in kinds.into_iter().filter(|(.., files)| !files.is_empty()) {
        counts.push(format!("{} {kind}", files.len()));
        let row = |what: Line| vec![Line::toned(tone, kind), what];
        let (named, rest) = first_few(files, Some(NAMED_FILES));
        rows.extend(named.iter().map(|file| row(Line::default().name(file))));
        if !rest.is_empty() {
            rows.push(row(format!("and {} more", rest.len()).into()));
        }
    }
    let tools = count(subject.list.tools.len(), "tool");
    let state = match subject.role {
        FolderRole::Gone => "removed, as the server is no longer in the settings".to_owned(),
        _ if counts.is_empty() => format!("{tools} (unchanged)"),
        _ => format!("{tools} ({})", counts.join(", ")),
    };
    let folder = Line::subject(&subject.folder.to_string_lossy());
    Block::paragraph(folder.text(": ").text(&state)).table(Vec::new(), rows)
}
