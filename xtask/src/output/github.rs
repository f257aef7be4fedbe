//! Annotations for GitHub Actions.

use super::safe_lines;
use std::fmt;
use std::path::{Path, PathBuf};

/// How an annotation is marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Error,
    Warning,
    Notice,
}

/// The place in a file that an annotation is shown at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Location {
    pub(crate) file: PathBuf,
    /// Counted from 1.
    pub(crate) line: Option<usize>,
}

/// One workflow command. It displays without a line end, and escapes its own text.
pub(crate) struct Annotation<'a> {
    pub(crate) level: Level,
    pub(crate) title: &'a str,
    /// May have several lines.
    pub(crate) message: &'a str,
    pub(crate) location: Option<Location>,
}

impl fmt::Display for Annotation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.level {
            Level::Error => "::error ",
            Level::Warning => "::warning ",
            Level::Notice => "::notice ",
        })?;
        if let Some(Location { file, line }) = &self.location {
            write!(f, "file={},", property(&repository_path(file)))?;
            if let Some(line) = line {
                write!(f, "line={line},")?;
            }
        }
        write!(f, "title={}::{}", property(self.title), data(self.message))
    }
}

/// GitHub reads a path from the repository's root, whichever folder the step runs in.
fn repository_path(file: &Path) -> String {
    let inside = || {
        let root = Path::new(&std::env::var_os("GITHUB_WORKSPACE")?)
            .canonicalize()
            .ok()?;
        Some(
            file.canonicalize()
                .ok()?
                .strip_prefix(root)
                .ok()?
                .to_owned(),
        )
    };
    let path = inside().unwrap_or_else(|| file.to_owned());
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

fn data(text: &str) -> String {
    safe_lines(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_end_the_annotation_or_add_a_property() {
        let annotation = Annotation {
            level: Level::Warning,
            title: "a,file=x::b",
            message: "100%0A\nnext\r",
            location: Some(Location {
                file: "a,b.json".into(),
                line: Some(3),
            }),
        };
        assert_eq!(
            annotation.to_string(),
            r"::warning file=a%2Cb.json,line=3,title=a%2Cfile=x%3A%3Ab::100%250A%0Anext\r"
        );
    }
}
