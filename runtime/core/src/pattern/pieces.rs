//! A pattern as a row of characters, for the checks that need no grammar.

/// One character of a pattern, without the backslash that may stand before it.
#[derive(Clone, Copy)]
pub struct Piece {
    /// The character.
    pub character: char,
    /// A backslash stands before it.
    pub is_escaped: bool,
    /// It stands after the `[` that opens a class, up to the `]` that closes it in JavaScript.
    pub is_in_class: bool,
}

impl Piece {
    /// Whether it is `character`, with its meaning in the syntax of patterns.
    pub fn is_syntax(self, character: char) -> bool {
        self.character == character && !self.is_escaped && !self.is_in_class
    }

    /// Whether it is a `[` inside a class, which opens another class in Rust alone.
    pub fn opens_inner_class(&self) -> bool {
        self.character == '[' && !self.is_escaped && self.is_in_class
    }

    /// Whether it is `\0`, which is no escape in Rust.
    pub fn is_nul(&self) -> bool {
        self.character == '0' && self.is_escaped
    }
}

/// The characters of `pattern`.
pub fn pieces(pattern: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let (mut is_escaped, mut is_in_class) = (false, false);
    for character in pattern.chars() {
        if character == '\\' && !is_escaped {
            is_escaped = true;
            continue;
        }
        pieces.push(Piece {
            character,
            is_escaped,
            is_in_class,
        });
        if !is_escaped && matches!(character, '[' | ']') {
            is_in_class = character == '[';
        }
        is_escaped = false;
    }
    pieces
}

/// The least and the greatest number of each `{n}`, `{n,}` and `{n,m}`.
pub fn counts(pieces: &[Piece]) -> impl Iterator<Item = (usize, usize)> {
    let after_braces = pieces.split(|piece| piece.is_syntax('{')).skip(1);
    after_braces.filter_map(|rest| {
        let inside = rest.iter().take_while(|piece| !piece.is_syntax('}'));
        let inside: String = inside.map(|piece| piece.character).collect();
        let (least, most) = inside.split_once(',').unwrap_or((&inside, ""));
        let least = least.parse().ok()?;
        Some((least, most.parse().unwrap_or(least)))
    })
}
