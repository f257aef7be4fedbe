//! Why a command could not do its job.

/// A failure that ends the program with exit code 2.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Error {
    message: String,
}

impl Error {
    /// A failure whose message names the cause and the fix.
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
        }
    }

    /// The failure for a `word` that is none of the `known` ones of its `kind`, such as "rule".
    pub(crate) fn unknown(kind: &str, word: &str, known: &[&str]) -> Self {
        let hint = match closest(word, known.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("expected one of `{}`", known.join("`, `")),
        };
        Self::new(format!("unknown {kind} `{word}`; {hint}"))
    }

    /// Puts the file, server or setting that failed in front of the message.
    pub(crate) fn within(self, place: impl std::fmt::Display) -> Self {
        Self::new(format!("{place}: {}", self.message))
    }
}

/// The candidate that `word` is most likely a misspelling of.
fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro(&word, &candidate.to_lowercase()), candidate))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}
