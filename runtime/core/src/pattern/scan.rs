//! The place that a reading of a pattern has reached, and the faults that it has found.

/// Who cannot read a construct. One that several engines refuse gets the first of the last three kinds that holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `(?=`, `(?!`, `(?<=` or `(?<!`, which Rust and OpenAI refuse.
    Lookaround,
    /// `\p{...}` or `\P{...}`, which Python and OpenAI refuse.
    UnicodeClass,
    /// JavaScript refuses it under the `u` flag.
    NotEcma,
    /// Python's `re` refuses it, or parses it differently.
    NotPython,
    /// Rust's `regex` refuses it, or parses it differently.
    NotRust,
}

/// One thing in a pattern that is not portable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Who cannot read it.
    pub kind: Kind,
    /// What is wrong, and whom it hurts.
    pub message: String,
    /// What to write instead.
    pub fix: String,
}

pub(super) const NOT_JS: &str = "is a syntax error in JavaScript's `u` mode";
pub(super) const IN_HANDLER: &str = "leave it out of the pattern, and check that in the handler";

pub(super) struct Scan<'a> {
    pattern: &'a str,
    /// Where the construct being read starts, and where reading goes on.
    pub(super) start: usize,
    pub(super) at: usize,
    pub(super) faults: Vec<Fault>,
}

impl<'a> Scan<'a> {
    pub(super) fn new(pattern: &'a str) -> Self {
        Self {
            pattern,
            start: 0,
            at: 0,
            faults: Vec::new(),
        }
    }

    /// The construct being read, so far.
    pub(super) fn construct(&self) -> &'a str {
        &self.pattern[self.start..self.at]
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.pattern[self.at..]
    }

    pub(super) fn next(&mut self) -> Option<char> {
        let next = self.rest().chars().next();
        next.inspect(|c| self.at += c.len_utf8())
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    pub(super) fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    pub(super) fn digits(&mut self) -> &'a str {
        self.take(|c| c.is_ascii_digit())
    }

    pub(super) fn add(&mut self, kind: Kind, message: String, fix: &str) {
        if self.faults.iter().all(|fault| fault.kind != kind) {
            let fix = fix.to_owned();
            self.faults.push(Fault { kind, message, fix });
        }
    }

    pub(super) fn whole(&mut self, kind: Kind, problem: &str, fix: &str) {
        self.add(kind, format!("the pattern {problem}"), fix);
    }

    /// A fault in the construct that was just read.
    pub(super) fn fault(&mut self, kind: Kind, problem: &str, fix: &str) {
        let text: String = self.construct().chars().take(40).collect();
        self.add(kind, format!("`{text}` in a pattern {problem}"), fix);
    }
}
