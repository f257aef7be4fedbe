//! The search through `and` and `or`, for values of one kind.
//!
//! It builds a value from the plain facts alone, and splits on a choice only when that value fails it. Most choices,
//! such as the variants with other tags, are then never split.

use super::{Sample, Solver, best};
use crate::solver::logic::ValueStep::{Member, Members};
use crate::solver::logic::{Doubt, Form, Term, ValueKind};
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// What is assumed of the value so far.
pub(super) struct Facts {
    kind: ValueKind,
    /// In the order of their assumption, so that they can be taken back.
    trail: Vec<Term>,
    held: HashSet<Term>,
    /// For each name, whether the member must be there, and what it must fit if it is.
    pub(super) members: HashMap<Rc<str>, Vec<(bool, Term)>>,
    /// Members whose names fit the first term have values that fit the second.
    pub(super) rules: Vec<(Term, Term)>,
}

impl Solver {
    pub(super) fn search(&mut self, term: Term, kind: ValueKind) -> Option<Sample> {
        let term = self.terms.narrow(term, kind);
        let mut facts = Facts {
            kind,
            trail: Vec::new(),
            held: HashSet::new(),
            members: HashMap::new(),
            rules: Vec::new(),
        };
        self.suppose(&mut facts, term)
    }

    /// A value that fits `facts` and `term`.
    fn suppose(&mut self, facts: &mut Facts, term: Term) -> Option<Sample> {
        if term == Term::FALSE {
            return None;
        }
        self.descend(|solver| {
            let mark = facts.trail.len();
            let is_possible =
                solver.assume(facts, term) && solver.members_are_possible(facts, mark);
            let sample = if is_possible {
                solver.decide(facts)
            } else {
                None
            };
            solver.retract(facts, mark);
            sample
        })
    }

    /// Adds `term` to the facts; false if they contradict it outright.
    fn assume(&mut self, facts: &mut Facts, term: Term) -> bool {
        let mut pending = vec![term];
        while let Some(term) = pending.pop() {
            self.spend(1);
            if facts.held.contains(&!term) {
                return false;
            }
            if !facts.held.insert(term) {
                continue;
            }
            facts.trail.push(term);
            let positive = term.is_positive();
            match &*self.terms.form(term) {
                Form::All(terms) if positive => pending.extend(terms.iter().rev()),
                Form::Every(Member(name), value) => {
                    facts
                        .members
                        .entry(name.clone())
                        .or_default()
                        .push((!positive, value.signed(positive)));
                }
                Form::Every(Members(names), values) if positive => {
                    facts.rules.push((*names, *values))
                }
                _ => {}
            }
        }
        true
    }

    fn retract(&self, facts: &mut Facts, mark: usize) {
        for term in facts.trail.drain(mark..).rev() {
            facts.held.remove(&term);
            match &*self.terms.form(term) {
                Form::Every(Member(name), _) => {
                    facts.members.get_mut(name).and_then(Vec::pop);
                }
                Form::Every(Members(_), _) if term.is_positive() => {
                    facts.rules.pop();
                }
                _ => {}
            }
        }
    }

    /// Checks just the members that the facts since `mark` speak of. A wide object then costs its width once, and not
    /// once for each member.
    fn members_are_possible(&mut self, facts: &Facts, mark: usize) -> bool {
        facts.trail[mark..]
            .iter()
            .all(|term| match &*self.terms.form(*term) {
                Form::Every(Member(name), _)
                    if facts.members[name].iter().any(|(present, _)| *present) =>
                {
                    self.member(facts, name, &[]).is_some()
                }
                _ => true,
            })
    }

    fn decide(&mut self, facts: &mut Facts) -> Option<Sample> {
        let (mut atoms, mut choices, mut doubt) = (Vec::new(), Vec::new(), None);
        self.spend(facts.trail.len());
        for term in &facts.trail {
            match &*self.terms.form(*term) {
                Form::All(_) if term.is_positive() => {}
                Form::All(denied) if denied.iter().any(|term| facts.held.contains(&!*term)) => {}
                Form::All(denied) => {
                    let open = denied.iter().filter(|term| !facts.held.contains(term));
                    choices.push(open.map(|term| !*term).collect::<Vec<_>>());
                    self.spend(denied.len());
                }
                Form::Opaque(_, reason) => doubt = doubt.or(Some(*reason)),
                _ => atoms.push(*term),
            }
        }
        choices.sort_by_key(Vec::len);
        if choices.first().is_some_and(Vec::is_empty) {
            return None;
        }
        let sample = self.build(facts, &atoms)?.doubted(doubt);
        let mut is_met = |options: &[Term]| {
            options
                .iter()
                .any(|option| self.holds(*option, &sample.value) == Ok(true))
        };
        match choices.into_iter().find(|options| !is_met(options)) {
            None => Some(sample),
            Some(options) => best(
                options
                    .into_iter()
                    .map(|option| self.suppose(facts, option)),
            ),
        }
    }

    /// A value that fits `atoms`, which hold no choice.
    fn build(&mut self, facts: &Facts, atoms: &[Term]) -> Option<Sample> {
        for atom in atoms.iter().filter(|atom| atom.is_positive()) {
            if let Form::Values(texts) = &*self.terms.form(*atom) {
                return best(texts.iter().map(|text| match serde_json::from_str(text) {
                    Ok(value) => self.pick(atoms, [value]),
                    Err(_) => Sample::undecided(Doubt::Search),
                }));
            }
        }
        match facts.kind {
            ValueKind::Null => self.pick(atoms, [Value::Null]),
            ValueKind::Boolean => self.pick(atoms, [true.into(), false.into()]),
            ValueKind::Number => self.number(atoms),
            ValueKind::String => self.string(atoms),
            ValueKind::Array => self.array(atoms),
            ValueKind::Object => self.object(facts, atoms),
        }
    }

    /// The least and the greatest size that `atoms` allow; `None` if they allow none.
    pub(super) fn sizes(&self, atoms: &[Term]) -> Option<(usize, usize)> {
        let (mut least, mut greatest) = (0, u64::MAX);
        for atom in atoms {
            match *self.terms.form(*atom) {
                Form::MinSize(_, size) if atom.is_positive() => least = least.max(size),
                Form::MinSize(_, size) => greatest = greatest.min(size - 1),
                _ => {}
            }
        }
        let clamp = |size| usize::try_from(size).unwrap_or(usize::MAX);
        (least <= greatest).then(|| (clamp(least), clamp(greatest)))
    }
}
