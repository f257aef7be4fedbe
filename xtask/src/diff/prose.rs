//! Shows every word that differs between two texts, marked as `git diff --word-diff` does.

use similar::{Algorithm, DiffTag, DiffableStr, capture_diff_slices};
use std::ops::Range;

/// The characters of unchanged text that are shown on each side of an edit.
pub(super) const CONTEXT: usize = 16;

/// Edits are joined if at most this many words and spaces lie between them, as a rewritten sentence would otherwise
/// be cut up at each "the".
const SHORTEST_GAP: usize = 5;

/// The time of a comparison grows with the square of the words and spaces. Past this many, it is one edit.
const MAX_TOKENS: usize = 10_000;

/// The words and spaces that one edit removes from the old text, and those that it puts in the new.
struct Replacement {
    old: Range<usize>,
    new: Range<usize>,
}

/// Such as `... reads a [-file-]{+folder+} and ...`.
pub(super) fn word_diff(old: &str, new: &str) -> String {
    let (old, new) = (old.tokenize_words(), new.tokenize_words());
    let mut text = String::new();
    let mut shown_up_to = 0;
    for replacement in replacements(&old, &new) {
        let unchanged = new[shown_up_to..replacement.new.start].concat();
        let head = if text.is_empty() { 0 } else { CONTEXT };
        text += &shortened(&unchanged, head, CONTEXT);
        shown_up_to = replacement.new.end;
        if !replacement.old.is_empty() {
            text += &format!("[-{}-]", old[replacement.old].concat());
        }
        if !replacement.new.is_empty() {
            text += &format!("{{+{}+}}", new[replacement.new].concat());
        }
    }
    text + &shortened(&new[shown_up_to..].concat(), CONTEXT, 0)
}

/// How many elements two lists share at their start, and how many of the others at their end.
pub(super) fn shared_ends<T: PartialEq>(old: &[T], new: &[T]) -> (usize, usize) {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let backwards = old[start..].iter().rev().zip(new[start..].iter().rev());
    (start, backwards.take_while(|(a, b)| a == b).count())
}

fn replacements(old: &[&str], new: &[&str]) -> Vec<Replacement> {
    let (start, end) = shared_ends(old, new);
    let whole = Replacement {
        old: start..old.len() - end,
        new: start..new.len() - end,
    };
    if whole.old.len() + whole.new.len() > MAX_TOKENS {
        return vec![whole];
    }
    let mut found: Vec<Replacement> = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &old[whole.old], &new[whole.new]) {
        let (tag, old, new) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            continue;
        }
        let [old, new] = [old, new].map(|range| start + range.start..start + range.end);
        match found.last_mut() {
            Some(last) if new.start <= last.new.end + SHORTEST_GAP => {
                (last.old.end, last.new.end) = (old.end, new.end);
            }
            _ => found.push(Replacement { old, new }),
        }
    }
    found
}

/// The first `head` and the last `tail` characters of `text`, without the words that these limits would split.
fn shortened(text: &str, head: usize, tail: usize) -> String {
    const DOTS: &str = "...";
    let characters: Vec<_> = text.chars().collect();
    if characters.len() <= head + DOTS.len() + tail {
        return text.to_owned();
    }
    let (start, end) = (&characters[..head], &characters[characters.len() - tail..]);
    // Text without spaces, such as Chinese, is cut anywhere.
    let last_space = start.iter().rposition(|c| c.is_whitespace());
    let first_space = end.iter().position(|c| c.is_whitespace());
    let start = String::from_iter(&start[..last_space.map_or(head, |at| at + 1)]);
    let end = String::from_iter(&end[first_space.unwrap_or(0)..]);
    format!("{start}{DOTS}{end}")
}
