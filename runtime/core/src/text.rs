//! The pieces that many messages share: a text cut to length, and the advice for a misspelt word.

use crate::names::closest;

/// At most `characters` of `text`, with `...` where more followed.
pub fn clip(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// A piece of a tool in backticks, cut to a length that a message can carry.
pub fn quote(text: impl std::fmt::Display) -> String {
    const LONGEST: usize = 80;
    format!("`{}`", clip(&text.to_string(), LONGEST))
}

/// `text`, cut to about `bytes`. The end is kept too, as it often holds what matters.
pub fn clip_middle(text: &str, bytes: usize) -> std::borrow::Cow<'_, str> {
    if text.len() <= bytes {
        return text.into();
    }
    let boundary = |at: usize| (0..=at).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let (head, tail) = (boundary(bytes * 2 / 3), boundary(text.len() - bytes / 3));
    format!("{}…{}", &text[..head], &text[tail..]).into()
}

/// The 32-bit FNV-1a hash of `text`, for what is stored. The standard library's hashes may change between releases.
pub fn stable_hash(text: &str) -> u32 {
    const OFFSET_BASIS: u32 = 0x811c_9dc5;
    const PRIME: u32 = 0x0100_0193;
    text.bytes().fold(OFFSET_BASIS, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(PRIME)
    })
}

/// The question "did you mean `x`?", if `word` is close to one of the `known`.
pub fn did_you_mean<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(word, known).map(|meant| format!("did you mean `{meant}`?"))
}

/// The advice for a `word` that is none of the `known`: the one that it is close to, or else all of them.
pub fn choices(word: &str, known: &[&str]) -> String {
    did_you_mean(word, known.iter().copied())
        .unwrap_or_else(|| format!("expected one of `{}`", known.join("`, `")))
}
