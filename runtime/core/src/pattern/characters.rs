//! Classes and escapes.

use super::scan::Kind::{NotEcma, NotPython, NotRust, UnicodeClass};
use super::scan::{IN_HANDLER, NOT_JS, Scan};

const SPELL_OUT: &str = "list the characters, as in `[A-Za-z0-9]`";

/// Reads a class up to where JavaScript ends it.
pub(super) fn class(scan: &mut Scan<'_>) {
    scan.eat("^");
    if scan.eat("]") {
        let problem =
            "is a whole class in JavaScript, but only the start of one in Python and Rust";
        let fix = "write `[\\s\\S]` for any character, and `\\]` for a bracket";
        return scan.fault(NotPython, problem, fix);
    }
    while !scan.rest().is_empty() && !scan.eat("]") {
        let start = scan.at;
        let from_set = class_member(scan);
        if scan.rest().starts_with('-') && !scan.rest().starts_with("-]") {
            set_operator(scan);
            scan.at += 1;
            if class_member(scan) || from_set {
                scan.start = start;
                let fix = "write the hyphen as `\\-`";
                scan.fault(NotEcma, "is a range with a class at one end", fix);
            }
        }
    }
}

fn set_operator(scan: &mut Scan<'_>) {
    if let Some(operator @ ("&&" | "--" | "~~")) = scan.rest().get(..2) {
        let message = format!(
            "`{operator}` in a pattern's class is a set operation in Rust, and text elsewhere"
        );
        let fix = "list each character once, and write a hyphen as `\\-`";
        scan.add(NotRust, message, fix);
    }
}

/// Reads one member of a class, and says whether it stands for a set, as `\d` does.
fn class_member(scan: &mut Scan<'_>) -> bool {
    set_operator(scan);
    scan.start = scan.at;
    match scan.next() {
        Some('\\') => {
            let is_set = scan.rest().starts_with(|c| "dDsSwWpP".contains(c));
            escape(scan, true);
            return is_set;
        }
        Some('[') => {
            let after = scan.at;
            let named =
                scan.eat(":") && !scan.take(|c| c.is_ascii_lowercase() || c == '^').is_empty();
            if named && scan.eat(":]") {
                let problem = "is a POSIX class, which JavaScript and Python lack";
                scan.fault(NotEcma, problem, SPELL_OUT);
            } else {
                scan.at = after;
                let problem = "opens a class inside a class in Rust alone";
                scan.fault(NotRust, problem, "write `\\[`");
            }
        }
        _ => {}
    }
    false
}

/// Reads what follows a backslash. Outside a class, the caller has taken a word boundary or a numbered backreference.
pub(super) fn escape(scan: &mut Scan<'_>, in_class: bool) {
    let by_code = "write the character itself, or its code as `\\x01` or `\\u00E9`";
    let Some(c) = scan.next() else {
        return;
    };
    match c {
        'b' => scan.fault(
            NotRust,
            "is not allowed inside a class in Rust",
            "write `\\x08`",
        ),
        'B' | 'd' | 'D' | 's' | 'S' | 'w' | 'W' | 'f' | 'n' | 'r' | 't' | 'v' => {}
        '-' if in_class => {}
        c if "^$\\.*+?()[]{}|/".contains(c) => {}
        'p' | 'P' => property(scan),
        'A' => scan.fault(NotEcma, NOT_JS, "write `^`"),
        'z' | 'Z' => scan.fault(NotEcma, NOT_JS, "write `$`"),
        'x' | 'u' => code(scan, c),
        'c' if scan.rest().starts_with(|c: char| c.is_ascii_alphabetic()) => {
            scan.next();
            let problem = "is a control escape, which Python and Rust lack";
            scan.fault(NotPython, problem, by_code);
        }
        '0' if scan.digits().is_empty() => {
            scan.fault(NotRust, "is not an escape in Rust", "write `\\x00`");
        }
        'k' if scan.eat("<") => {
            scan.take(|c| c != '>');
            scan.eat(">");
            let problem = "is a named backreference, which Python spells differently";
            scan.fault(NotPython, problem, IN_HANDLER);
        }
        c if c.is_ascii_alphanumeric() => scan.fault(NotEcma, NOT_JS, by_code),
        c => {
            let fix = format!("write `{c}` without the backslash");
            scan.fault(NotEcma, NOT_JS, &fix);
        }
    }
}

/// Reads the rest of `\x41`, `\u0041` or `\u{41}`.
fn code(scan: &mut Scan<'_>, letter: char) {
    let fix = "write the character itself, or four digits, as in `\\u00E9`";
    if scan.eat("{") {
        scan.take(|c| c.is_ascii_hexdigit());
        scan.eat("}");
        return match letter {
            'u' => scan.fault(NotPython, "is not an escape in Python", fix),
            _ => scan.fault(NotEcma, NOT_JS, fix),
        };
    }
    let digits = scan.rest().get(..if letter == 'u' { 4 } else { 2 });
    let Some(digits) = digits.filter(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit())) else {
        return scan.fault(NotEcma, NOT_JS, fix);
    };
    scan.at += digits.len();
    if u32::from_str_radix(digits, 16).is_ok_and(|code| char::from_u32(code).is_none()) {
        let problem = "is half of a surrogate pair, which only JavaScript joins";
        scan.fault(NotRust, problem, fix);
    }
}

fn property(scan: &mut Scan<'_>) {
    let known = if scan.eat("{") {
        let name = scan.take(|c| c != '}');
        scan.eat("}") && is_ecma_property(name)
    } else {
        scan.next();
        false
    };
    let problem = "is a Unicode class, which Python and OpenAI refuse";
    scan.fault(UnicodeClass, problem, SPELL_OUT);
    if !known {
        let problem = "is not a Unicode class that JavaScript knows";
        scan.fault(NotEcma, problem, SPELL_OUT);
    }
}

/// Whether JavaScript knows `\p{name}`. Rust's tables stand in for its own, less the loose spellings that Rust allows.
fn is_ecma_property(name: &str) -> bool {
    let rust_knows = |name: &str| regex_syntax::parse(&format!("\\p{{{name}}}")).is_ok();
    let exact = |value: &str| match value {
        "cntrl" | "digit" | "punct" | "space" => true,
        "Cntrl" | "Digit" | "Punct" | "Space" => false,
        _ => value.starts_with(|c: char| c.is_ascii_uppercase()) && !value.starts_with("Is"),
    };
    match name.split_once('=') {
        Some((
            "General_Category" | "gc" | "Script" | "sc" | "Script_Extensions" | "scx",
            value,
        )) => exact(value) && rust_knows(name),
        Some(_) => false,
        // Rust has no surrogates, and takes a script's name without `Script=`.
        None => {
            matches!(name, "Cs" | "Surrogate")
                || exact(name) && rust_knows(name) && !rust_knows(&format!("sc={name}"))
        }
    }
}
