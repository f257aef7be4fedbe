//! The names that clients accept, and the suggestion for a misspelt one.

/// The longest tool or argument name that the model APIs accept.
pub const MAX_LENGTH: usize = 64;

/// Whether every client accepts this character in a tool's name.
pub const fn is_tool_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

/// Whether the Anthropic API accepts this character in the name of a top-level argument.
pub const fn is_argument_char(c: char) -> bool {
    is_tool_char(c) || c == '.'
}

/// Whether `name` has a character that is neither a [tool's](is_tool_char) nor among `others`.
pub fn has_other_than(name: &str, others: &str) -> bool {
    name.chars()
        .any(|c| !is_tool_char(c) && !others.contains(c))
}

/// Whether every client accepts this name for a tool.
pub const fn is_tool_name(name: &str) -> bool {
    is_name(name, false)
}

/// Whether every client accepts this name for a top-level argument.
pub const fn is_argument_name(name: &str) -> bool {
    is_name(name, true)
}

const fn is_name(name: &str, of_argument: bool) -> bool {
    let mut bytes = name.as_bytes();
    while let [byte, rest @ ..] = bytes {
        let c = *byte as char;
        if !(is_tool_char(c) || of_argument && is_argument_char(c)) {
            return false;
        }
        bytes = rest;
    }
    !name.is_empty() && name.len() <= MAX_LENGTH
}

/// The candidate that `word` most likely misspells, if one is close.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing costs the product of the lengths, and `word` may come off the wire.
    if word.len() > 4 * MAX_LENGTH {
        return None;
    }
    let fold = |name: &str| name.replace(['_', '-', ' '], "").to_lowercase();
    let word = fold(word);
    let mut best = None;
    for candidate in candidates {
        let folded = fold(candidate);
        let mut score = strsim::normalized_damerau_levenshtein(&word, &folded);
        if word.len().min(folded.len()) >= 3 && (word.contains(&folded) || folded.contains(&word)) {
            score = score.max(0.6);
        }
        if score >= 0.6 && best.is_none_or(|(top, _)| score > top) {
            best = Some((score, candidate));
        }
    }
    best.map(|(_, candidate)| candidate)
}
