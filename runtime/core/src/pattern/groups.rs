//! Groups and quantifiers, with the widths that Python needs of a lookbehind.

use super::characters::{class, escape};
use super::scan::Kind::{Lookaround, NotEcma, NotPython, NotRust};
use super::scan::{IN_HANDLER, NOT_JS, Scan};
use std::collections::HashSet;

/// The least and the most characters that a part matches. Python needs them equal in a lookbehind.
type Width = (u64, u64);

/// Reads a whole pattern.
pub(super) fn read(scan: &mut Scan<'_>) {
    let mut groups = Groups::default();
    while let Some(c) = scan.next() {
        scan.start = scan.at - c.len_utf8();
        let group = &mut groups.innermost;
        match c {
            '(' => groups.open(scan),
            ')' => groups.close(scan),
            '|' => drop(group.finish_alternative()),
            '*' => group.repeat(scan, 0, u64::MAX),
            '+' => group.repeat(scan, 1, u64::MAX),
            '?' => group.repeat(scan, 0, 1),
            '{' => group.braces(scan),
            '}' | ']' => scan.fault(NotEcma, NOT_JS, &format!("write `\\{c}`")),
            '^' | '$' => group.push((0, 0)),
            '[' => {
                group.push((1, 1));
                class(scan);
            }
            '\\' if scan.eat("b") || scan.eat("B") => group.push((0, 0)),
            '\\' if scan.rest().starts_with(|c| matches!(c, '1'..='9')) => {
                groups.backreference(scan)
            }
            '\\' => {
                group.push((1, 1));
                escape(scan, false);
            }
            _ => group.push((1, 1)),
        }
    }
}

/// A group that is open.
#[derive(Default)]
struct Group {
    start: usize,
    number: Option<usize>,
    lookaround: bool,
    behind: bool,
    /// Inside a lookbehind, how many groups came before it. Python lets it refer to no others.
    groups_before: Option<usize>,
    /// Of the finished alternatives.
    finished: Option<Width>,
    /// Of this alternative, without its last atom, which a quantifier may yet repeat.
    before: Width,
    last: Width,
}

impl Group {
    fn push(&mut self, atom: Width) {
        let (least, most) = std::mem::replace(&mut self.last, atom);
        self.before.0 = self.before.0.saturating_add(least);
        self.before.1 = self.before.1.saturating_add(most);
    }

    fn finish_alternative(&mut self) -> Width {
        self.push((0, 0));
        let this = std::mem::take(&mut self.before);
        let earlier = self.finished.unwrap_or(this);
        *self
            .finished
            .insert((earlier.0.min(this.0), earlier.1.max(this.1)))
    }

    fn repeat(&mut self, scan: &mut Scan<'_>, least: u64, most: u64) {
        self.last.0 = self.last.0.saturating_mul(least);
        self.last.1 = self.last.1.saturating_mul(most);
        if !scan.eat("?") && scan.eat("+") {
            let fix = "drop the last `+`: JavaScript has no possessive quantifier";
            scan.fault(NotEcma, NOT_JS, fix);
        }
    }

    fn braces(&mut self, scan: &mut Scan<'_>) {
        let least = scan.digits();
        let most = if scan.eat(",") { scan.digits() } else { least };
        if !scan.eat("}") || least.is_empty() {
            let fix = "write a count as `{2}`, `{2,}` or `{0,2}`, without spaces, and a literal brace as `\\{`";
            return scan.fault(NotEcma, NOT_JS, fix);
        }
        let count = |digits: &str| digits.parse().unwrap_or(u64::MAX);
        let is_huge = |digits: &str| !digits.is_empty() && count(digits) >= u64::from(u32::MAX);
        if is_huge(least) || is_huge(most) {
            scan.fault(NotPython, "is more than Python can count", "use `*` or `+`");
        }
        self.repeat(scan, count(least), count(most));
    }
}

#[derive(Default)]
struct Groups<'a> {
    innermost: Group,
    outer: Vec<Group>,
    /// The width of each capturing group, once it is closed.
    captures: Vec<Option<Width>>,
    names: HashSet<&'a str>,
}

impl<'a> Groups<'a> {
    fn open(&mut self, scan: &mut Scan<'a>) {
        let unnamed = "use a group without a name, `(...)`";
        let behind = scan.eat("?<=") || scan.eat("?<!");
        let lookaround = behind || scan.eat("?=") || scan.eat("?!");
        let mut captures = !lookaround;
        if lookaround {
            let problem = "is a lookaround, which OpenAI and Rust refuse";
            scan.fault(Lookaround, problem, IN_HANDLER);
        } else if scan.eat("?<") {
            let name = scan.take(|c| c != '>' && c != ')');
            scan.eat(">");
            if !self.names.insert(name) {
                let problem = "repeats a name, which Node.js before 23 refuses";
                scan.fault(NotEcma, problem, unnamed);
            }
            let problem = "is a named group, which Python spells differently";
            scan.fault(NotPython, problem, unnamed);
        } else if scan.eat("?P<") {
            let problem = "starts a named group, which JavaScript spells differently";
            scan.fault(NotEcma, problem, unnamed);
        } else if scan.eat("?:") {
            captures = false;
        } else if scan.eat("?") {
            captures = false;
            let flags = scan.take(|c| c.is_ascii_alphabetic() || c == '-');
            if !flags.is_empty() && (scan.eat(")") || scan.eat(":")) {
                let fix =
                    "spell the effect out: `[Aa]` for either case, `[\\s\\S]` for any character";
                scan.fault(NotEcma, "sets a flag, which JavaScript clients refuse", fix);
            } else {
                scan.next();
                scan.fault(NotEcma, NOT_JS, "use a plain group, `(...)` or `(?:...)`");
            }
            if scan.construct().ends_with(')') {
                return;
            }
        }
        let earlier = self.captures.len();
        let group = Group {
            start: scan.start,
            number: captures.then_some(earlier),
            lookaround,
            behind,
            groups_before: self.innermost.groups_before.or(behind.then_some(earlier)),
            ..Group::default()
        };
        if captures {
            self.captures.push(None);
        }
        self.outer
            .push(std::mem::replace(&mut self.innermost, group));
    }

    fn close(&mut self, scan: &mut Scan<'_>) {
        let Some(parent) = self.outer.pop() else {
            return;
        };
        let mut group = std::mem::replace(&mut self.innermost, parent);
        let width = group.finish_alternative();
        if let Some(number) = group.number {
            self.captures[number] = Some(width);
        }
        if group.behind && width.0 != width.1 {
            scan.start = group.start;
            let problem = "looks behind by a varying length, which Python refuses";
            scan.fault(NotPython, problem, IN_HANDLER);
        }
        let width = if group.lookaround { (0, 0) } else { width };
        self.innermost.push(width);
    }

    fn backreference(&mut self, scan: &mut Scan<'_>) {
        let number = scan.digits().parse::<usize>().ok();
        let earlier = self.innermost.groups_before.unwrap_or(self.captures.len());
        let width = number.and_then(|number| *self.captures[..earlier].get(number - 1)?);
        let (kind, problem) = match width {
            Some(_) => (NotRust, "is a backreference, which Rust refuses"),
            None => (
                NotPython,
                "refers to no earlier group, which Python refuses",
            ),
        };
        scan.fault(kind, problem, IN_HANDLER);
        self.innermost.push(width.unwrap_or_default());
    }
}
