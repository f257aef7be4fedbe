//! Writes a JSON string as serde_json does, but eight bytes at a time.
//!
//! A result is escaped twice, as data and as text. serde_json looks at each byte, which would be a third of a call
//! that returns a file.

const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);

pub(crate) fn write_string(json: &mut Vec<u8>, text: &str) {
    json.reserve(text.len() + 2);
    json.push(b'"');
    let mut rest = text.as_bytes();
    while let Some(word) = rest.first_chunk::<8>() {
        let plain = plain_bytes(u64::from_le_bytes(*word));
        let start = json.len();
        json.extend_from_slice(word);
        if let Some(special) = word.get(plain) {
            json.truncate(start + plain);
            write_escape(json, *special);
            rest = &rest[plain + 1..];
        } else {
            rest = &rest[word.len()..];
        }
    }
    // Keys and other short strings are all tail, and seldom have anything to escape.
    if rest.iter().any(needs_escape) {
        for byte in rest {
            match needs_escape(byte) {
                true => write_escape(json, *byte),
                false => json.push(*byte),
            }
        }
    } else {
        json.extend_from_slice(rest);
    }
    json.push(b'"');
}

fn needs_escape(byte: &u8) -> bool {
    matches!(byte, ..b' ' | b'"' | b'\\')
}

/// How many bytes of `word` come before the first that needs an escape.
fn plain_bytes(word: u64) -> usize {
    // A byte that is below `limit` wraps round, which sets its high bit. Only later bytes are disturbed by that.
    let below = |word: u64, limit: u8| word.wrapping_sub(EACH_BYTE * u64::from(limit)) & !word;
    let equal = |byte: u8| below(word ^ (EACH_BYTE * u64::from(byte)), 1);
    let special = (below(word, b' ') | equal(b'"') | equal(b'\\')) & (EACH_BYTE * 0x80);
    special.trailing_zeros() as usize / 8
}

#[inline]
fn write_escape(json: &mut Vec<u8>, byte: u8) {
    let letter = match byte {
        b'"' | b'\\' => byte,
        b'\n' => b'n',
        b'\r' => b'r',
        b'\t' => b't',
        0x08 => b'b',
        0x0c => b'f',
        _ => return json.extend_from_slice(format!("\\u{byte:04x}").as_bytes()),
    };
    json.extend_from_slice(&[b'\\', letter]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_of_characters_is_written_as_serde_json_does_at_every_place() {
        let characters = || ('\0'..='\u{a3}').chain(['€', '😀']);
        for (first, second) in characters().flat_map(|a| characters().map(move |b| (a, b))) {
            for place in [0, 3, 7] {
                let text = format!("{}{first}{second}abc{first}", "x".repeat(place));
                let mut json = Vec::new();
                write_string(&mut json, &text);
                assert_eq!(json, serde_json::to_vec(&text).unwrap(), "{text:?}");
            }
        }
    }
}
