//! The file of a baseline, and the flags that name it.

use super::{Baseline, BaselineEntry};
use crate::error::Error;
use crate::input::{conflict, json, text};
use crate::settings::Settings;
use crate::source::Coverage;
use crate::unused::Unused;
use crate::{limits, output};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct BaselineFile {
    format: u64,
    findings: Vec<BaselineEntry>,
}

/// The flag of the commands that read a baseline.
#[derive(clap::Args)]
pub(crate) struct BaselineArgs {
    /// Fail only on findings that this file does not have [default: the settings' `lint.baseline`]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
}

/// The flags of those that can also write one.
#[derive(clap::Args)]
pub(crate) struct RecordingArgs {
    #[command(flatten)]
    existing: BaselineArgs,
    /// Record today's findings in this file, and exit 0
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    write_baseline: Option<PathBuf>,
}

/// A baseline that a run is to write.
pub(crate) struct NewBaseline<'a> {
    path: &'a Path,
    /// What the file has now.
    earlier: Baseline,
}

impl BaselineArgs {
    /// The baseline that the flag or the settings name, or else an empty one.
    pub(crate) fn read(&self, settings: &Settings) -> Result<Baseline, Error> {
        match self.baseline.as_ref().or(settings.lint.baseline.as_ref()) {
            Some(path) => Baseline::read(path),
            None => Ok(Baseline::default()),
        }
    }
}

impl RecordingArgs {
    /// The baseline to judge by, and the one to write. A run that writes one excuses nothing.
    pub(crate) fn read(
        &self,
        settings: &Settings,
    ) -> Result<(Baseline, Option<NewBaseline<'_>>), Error> {
        let Some(path) = &self.write_baseline else {
            return Ok((self.existing.read(settings)?, None));
        };
        let earlier = Baseline::to_replace(path)?;
        Ok((Baseline::default(), Some(NewBaseline { path, earlier })))
    }
}

impl NewBaseline<'_> {
    /// Writes `findings` in place of the earlier entries that the run has seen the server of, and `was_sought`.
    pub(crate) fn write(
        self,
        mut findings: Vec<BaselineEntry>,
        coverage: &Coverage,
        was_sought: impl Fn(&Unused) -> bool,
    ) -> Result<(), Error> {
        for entry in &mut findings {
            entry.server.take_if(|_| !coverage.has_names());
        }
        let recorded = output::count(findings.len(), "finding");
        for (entry, times) in self.earlier.entries {
            let is_seen = !coverage.is_from_settings || coverage.includes(entry.server.as_deref());
            if !(is_seen && was_sought(&entry.as_unused())) {
                findings.extend(std::iter::repeat_n(entry, times));
            }
        }
        findings.sort();
        let text = output::json_text(&BaselineFile {
            format: FORMAT,
            findings,
        })?;
        replace_file(self.path, &text).map_err(|error| error.within(self.path.display()))?;
        let path = self.path.to_string_lossy();
        output::eprint(&format!("{}: recorded {recorded}\n", output::safe(&path)));
        Ok(())
    }
}

impl Baseline {
    fn read(path: &Path) -> Result<Self, Error> {
        let parse = |text: String| Self::parse(&text);
        let baseline = text::read_file(path, limits::LIST_BYTES).and_then(parse);
        baseline.map_err(|error| {
            let words = ["lint", "--write-baseline", &path.to_string_lossy()].map(str::to_owned);
            let fix = output::command_line(&words);
            Error::new(format!("{error}; `{fix}` writes a baseline")).within(path.display())
        })
    }

    /// The baseline that a new one at `path` replaces. Any other file there is the user's, and an error.
    fn to_replace(path: &Path) -> Result<Self, Error> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let within = |error: Error| error.within(path.display());
        let mut text = text::read_file(path, limits::LIST_BYTES).map_err(within)?;
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let mut theirs = Self::default();
        if let Some(conflict) = conflict::find(&text) {
            theirs = Self::parse(&conflict.sides[1]).unwrap_or_default();
            [text, _] = conflict.sides;
        }
        let mut baseline = Self::parse(&text).map_err(|error| {
            within(Error::new(format!(
                "{error}; it is left as it is, so remove it or choose another name"
            )))
        })?;
        // Either branch may have recorded what this run does not look for.
        for (entry, times) in theirs.entries {
            let ours = baseline.entries.entry(entry).or_default();
            *ours = times.max(*ours);
        }
        Ok(baseline)
    }

    fn parse(text: &str) -> Result<Self, Error> {
        let document = json::parse(text)?;
        match document["format"].as_u64() {
            Some(FORMAT) => {}
            Some(other) => {
                return Err(Error::new(format!(
                    "the baseline has format {other}, and this tooldef reads format {FORMAT}; upgrade tooldef"
                )));
            }
            None => return Err(Error::new("not a baseline, as it has no `format` number")),
        }
        let file: BaselineFile = serde_json::from_value(document)
            .map_err(|error| Error::new(format!("not a baseline: {error}")))?;
        let mut baseline = Self::default();
        for entry in file.findings {
            *baseline.entries.entry(entry).or_default() += 1;
        }
        Ok(baseline)
    }
}

/// Writes the file at `path`, so that a run that fails halfway leaves the earlier one whole.
fn replace_file(path: &Path, text: &str) -> Result<(), Error> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut new = path.clone().into_os_string();
    new.push(".tooldef-new");
    let written = std::fs::create_dir_all(path.parent().unwrap_or(&path))
        .and_then(|()| std::fs::write(&new, text))
        .and_then(|()| std::fs::rename(&new, &path));
    written.map_err(|error| {
        let _ = std::fs::remove_file(&new);
        Error::new(format!("cannot write it: {error}"))
    })
}
