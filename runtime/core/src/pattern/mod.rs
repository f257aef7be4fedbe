//! Finds what Rust, JavaScript's `u` mode and Python do not all read alike in a regular expression.
//!
//! Two real parsers judge the grammar: `jsonschema-regex` for ECMA-262 and `regex-syntax` for Rust. A scan names the
//! constructs, and finds those that parse in both with different meanings or that Python refuses.

mod characters;
mod groups;
mod pieces;
mod scan;

pub use pieces::{Piece, counts, pieces};
pub use scan::{Fault, Kind};

use scan::Scan;

/// The longest pattern that is checked, in bytes. The ECMA-262 parser is quadratic in the number of named groups.
pub const MAX_LENGTH: usize = 100_000;

/// The faults of `pattern` in the order written, at most one of each kind. None means that all three engines read it.
pub fn faults(pattern: &str) -> Vec<Fault> {
    find(pattern, true)
}

/// The [`faults`] of `pattern`, of which those of the kind [`Kind::NotRust`] may be missing. It spares a valid pattern
/// Rust's parser, which takes most of the time.
pub fn faults_outside_rust(pattern: &str) -> Vec<Fault> {
    find(pattern, false)
}

fn find(pattern: &str, asks_rust: bool) -> Vec<Fault> {
    let mut scan = Scan::new(pattern);
    if pattern.len() > MAX_LENGTH {
        let problem = format!("is longer than the limit of {MAX_LENGTH} bytes");
        let fix = "use an `enum`, or check the value in the handler";
        scan.whole(Kind::NotRust, &problem, fix);
        return scan.faults;
    }
    groups::read(&mut scan);
    let is_ecma = jsonschema_regex::is_valid_ecma_regex(pattern);
    if is_ecma && !asks_rust {
        return scan.faults;
    }
    let rust_error = match regex_syntax::parse(pattern) {
        Ok(_) => None,
        Err(regex_syntax::Error::Parse(error)) => Some(error.kind().to_string()),
        Err(regex_syntax::Error::Translate(error)) => Some(error.kind().to_string()),
        Err(error) => Some(error.to_string()),
    };
    // Rust stops at the first construct that it lacks, so after a named fault its error is only an echo.
    let reason = rust_error.filter(|_| scan.faults.is_empty());
    let fix = "correct it; a literal `(`, `[`, `{`, `*`, `+` or `?` needs a backslash";
    if !is_ecma {
        let reason = reason.map_or(String::new(), |reason| format!(": {reason}"));
        let problem = format!("is not valid in JavaScript's `u` mode{reason}");
        scan.whole(Kind::NotEcma, &problem, fix);
    } else if let Some(reason) = reason {
        let problem = format!("is not valid in Rust: {reason}");
        scan.whole(Kind::NotRust, &problem, "simplify it");
    }
    scan.faults
}

/// `pattern` with `\[` for a `[` inside a class, and `\x00` for `\0`, if it has either. Rust then reads it as
/// JavaScript does.
pub fn respelt(pattern: &str) -> Option<String> {
    let mut respelt = String::with_capacity(pattern.len());
    for piece in pieces(pattern) {
        match piece.character {
            _ if piece.is_nul() => respelt.push_str(r"\x00"),
            c if piece.is_escaped || piece.opens_inner_class() => respelt.extend(['\\', c]),
            c => respelt.push(c),
        }
    }
    // A pattern that JavaScript refuses, such as `[[:alpha:]]`, was written for another engine and means something else.
    let is_ecma =
        || pattern.len() <= MAX_LENGTH && faults(pattern).iter().all(|it| it.kind != Kind::NotEcma);
    (respelt.len() > pattern.len() && is_ecma()).then_some(respelt)
}
