//! Checks each `pattern`, and each name in `patternProperties`.

use crate::clients::harm::{Fault, Findings, Subschema};
use crate::pattern::{self, Kind, Piece, pieces};
use crate::schema::document::{Document, members};
use crate::schema::pointer;
use crate::table;
use regex_syntax::ast::ErrorKind::{UnsupportedBackreference, UnsupportedLookAround};
use regex_syntax::ast::parse::Parser;

pub(super) fn check(document: &Document<'_>, found: &mut Findings<'_>) {
    for node in Subschema::all(document) {
        if node.schema["pattern"].is_string() {
            check_pattern(node.fault_in("pattern"), found);
        }
        for (pattern, _) in members(&node.schema["patternProperties"]) {
            let path = &pointer::join("", pattern);
            let fault = node.fault_in("patternProperties").with_text(pattern);
            check_pattern(Fault { path, ..fault }, found);
        }
    }
}

fn check_pattern(fault: Fault<'_>, found: &mut Findings<'_>) {
    for flaw in pattern::faults_outside_rust(fault.text) {
        let rules = match flaw.kind {
            Kind::Lookaround => &[&table::PATTERN_LOOKAROUND][..],
            Kind::UnicodeClass => &[&table::PATTERN_UNICODE_CLASS],
            Kind::NotEcma if stops_python_too(fault.text) => {
                &[&table::PATTERN_NOT_ECMA, &table::INPUT_PATTERN_NOT_PYTHON]
            }
            Kind::NotEcma => &[&table::PATTERN_NOT_ECMA],
            Kind::NotPython => &[&table::PATTERN_NOT_PYTHON, &table::INPUT_PATTERN_NOT_PYTHON],
            // `check_for_rust` reports those that a client is known to refuse.
            Kind::NotRust => &[],
        };
        for rule in rules {
            found.report(rule, fault.with_fix(flaw.fix.as_str()), &flaw.message);
        }
    }
    if found.wants(&table::PATTERN_NOT_RUST) {
        check_for_rust(fault, found);
    }
    if found.wants(&table::STRICT_PATTERN) {
        let is_refused = |piece: &Piece| {
            piece.is_escaped
                && !piece.is_in_class
                && matches!(piece.character, 'b' | 'B' | 'k' | '1'..='9')
        };
        if let Some(piece) = pieces(fault.text).into_iter().find(is_refused) {
            let message = format!("the pattern has `\\{}`", piece.character);
            found.report(&table::STRICT_PATTERN, fault, message);
        }
    }
}

/// Whether Python's `re` cannot compile a pattern that JavaScript refuses.
fn stops_python_too(pattern: &str) -> bool {
    let pieces = pieces(pattern);
    let is_unknown = |piece: &Piece| {
        piece.is_escaped
            && piece.character.is_ascii_alphabetic()
            && !"AbBdDsSwWZafnrtvxuUNpP".contains(piece.character)
    };
    let is_set = |piece: &Piece| piece.is_escaped && "dDsSwW".contains(piece.character);
    let is_range_of_a_set = |three: &[Piece]| {
        let is_inside = three.iter().all(|piece| piece.is_in_class);
        let is_range = three[1].character == '-' && !three[1].is_escaped;
        let is_at_an_end =
            three[0].character == '^' || three[2].character == ']' && !three[2].is_escaped;
        is_inside && is_range && !is_at_an_end && (is_set(&three[0]) || is_set(&three[2]))
    };
    let count = |syntax| pieces.iter().filter(|it| it.is_syntax(syntax)).count();
    pieces.iter().any(is_unknown)
        || pieces.windows(3).any(is_range_of_a_set)
        || count('(') != count(')')
}

fn check_for_rust(fault: Fault<'_>, found: &mut Findings<'_>) {
    let pieces = pieces(fault.text);
    let rule = &table::PATTERN_NOT_RUST;
    if pieces.iter().any(Piece::opens_inner_class) {
        found.report(rule, fault, "the pattern has `[` inside a class");
    } else if pieces.iter().any(Piece::is_nul) {
        found.report(rule, fault, "the pattern has `\\0`");
    } else if let Err(error) = Parser::new().parse(fault.text)
        // These two have rules of their own.
        && ![UnsupportedLookAround, UnsupportedBackreference].contains(error.kind())
    {
        let message = format!("the pattern is not valid in Rust: {}", error.kind());
        let fix = "rewrite the pattern with plain classes and groups";
        found.report(rule, fault.with_fix(fix), message);
    }
}
