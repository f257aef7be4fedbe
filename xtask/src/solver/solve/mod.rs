//! Finds a value that fits a term, or proves that there is none.
//!
//! Only `None` is a proof. A search that gives up returns a sample with a doubt, and no sample is shown as a witness
//! before a validator has confirmed it.

mod arrays;
mod automaton;
mod holds;
mod numbers;
mod objects;
mod search;
mod strings;

pub(crate) use automaton::pattern_doubt;
pub(crate) use holds::pattern_options;

use super::logic::{Doubt, MAX_DEPTH, Term, Terms, ValueKind};
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use tooldef_core::schema::{read, walk};

/// Making or copying this many bytes of a string counts as one step.
const BYTES_PER_STEP: usize = 16;

/// An object takes far more memory than other values, and so counts as this many further steps.
const OBJECT_STEPS: usize = 20;

/// How many example strings are kept from the schemas.
const MAX_HINTS: usize = 64;

/// A value that fits a term or, if there is a doubt, the best guess at one.
#[derive(Clone, Debug)]
pub(crate) struct Sample {
    pub(crate) value: Rc<Value>,
    pub(crate) doubt: Option<Doubt>,
    /// The work of copying the value.
    weight: usize,
}

impl Sample {
    fn scalar(value: Value, doubt: Option<Doubt>) -> Self {
        let weight = 1 + value.as_str().map_or(0, str::len) / BYTES_PER_STEP;
        Self {
            value: Rc::new(value),
            doubt,
            weight,
        }
    }

    fn undecided(doubt: Doubt) -> Option<Self> {
        Some(Self::scalar(Value::Null, Some(doubt)))
    }

    fn doubted(self, doubt: Option<Doubt>) -> Self {
        Self {
            doubt: self.doubt.or(doubt),
            ..self
        }
    }
}

/// The first sure sample among `attempts`, or else the first doubtful one.
fn best(attempts: impl IntoIterator<Item = Option<Sample>>) -> Option<Sample> {
    let mut doubtful = None;
    for sample in attempts.into_iter().flatten() {
        match sample.doubt {
            None => return Some(sample),
            // Later attempts would meet the same limit.
            Some(Doubt::Limit) => return doubtful.or(Some(sample)),
            Some(_) => doubtful = doubtful.or(Some(sample)),
        }
    }
    doubtful
}

/// The terms of one comparison, and what is known about them.
#[derive(Default)]
pub(crate) struct Solver {
    pub(crate) terms: Terms,
    /// The steps that may still be taken.
    pub(crate) fuel: usize,
    /// Strings that the schemas give as examples, for patterns that nothing can be made from.
    hints: Vec<Value>,
    depth: usize,
    answers: HashMap<Term, Option<Sample>>,
    /// The terms that were answered with `None`, in order.
    refuted: Vec<Term>,
    /// The terms being searched for, and those of them that an inner search took to be empty.
    open: HashSet<Term>,
    presumed: HashSet<Term>,
    validators: HashMap<Term, Option<jsonschema::Validator>>,
    automata: HashMap<String, Option<Rc<automaton::Automaton>>>,
}

impl Solver {
    /// A solver for questions about `schemas`.
    pub(crate) fn new(schemas: &[&Value]) -> Self {
        Self {
            hints: hints(schemas),
            ..Self::default()
        }
    }

    /// A value that fits `term`.
    pub(crate) fn find(&mut self, term: Term) -> Option<Sample> {
        if term == Term::FALSE {
            return None;
        }
        if let Some(answer) = self.answers.get(&term) {
            return answer.clone();
        }
        // Values are finite, so the smallest that fits `term` has no part that must fit it too.
        if !self.open.insert(term) {
            self.presumed.insert(term);
            return None;
        }
        let refuted_before = self.refuted.len();
        let answer = best(
            ValueKind::ALL
                .into_iter()
                .map(|kind| self.search(term, kind)),
        );
        self.open.remove(&term);
        if self.presumed.remove(&term) && answer.is_some() {
            // These proofs may rest on the presumption, which turned out false.
            for term in self.refuted.drain(refuted_before..) {
                self.answers.remove(&term);
            }
        }
        if answer.is_none() {
            self.refuted.push(term);
        }
        if answer.is_none() || self.fuel > 0 {
            self.answers.insert(term, answer.clone());
        }
        answer
    }

    /// A value that fits all of `terms`.
    fn find_all(&mut self, terms: impl IntoIterator<Item = Term>) -> Option<Sample> {
        let all = self.terms.all(terms);
        self.find(all)
    }

    /// Takes `steps` from the fuel, and says whether there was enough.
    fn spend(&mut self, steps: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(steps);
        self.fuel > 0
    }

    /// Runs `inner` one level deeper, unless the fuel or the depth has run out.
    fn deeper<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if !self.spend(1) || self.depth > MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        Some(result)
    }

    /// [`Solver::deeper`] for a step of a search.
    fn descend(&mut self, inner: impl FnOnce(&mut Self) -> Option<Sample>) -> Option<Sample> {
        self.deeper(inner)
            .unwrap_or_else(|| Sample::undecided(Doubt::Limit))
    }

    /// The array or object that `build` makes of the values of `parts`.
    fn assemble(
        &mut self,
        parts: &[Sample],
        build: impl FnOnce(Vec<Value>) -> Value,
    ) -> Option<Sample> {
        let weight = 1 + parts.iter().map(|part| part.weight).sum::<usize>();
        if !self.spend(weight) {
            return Sample::undecided(Doubt::Limit);
        }
        let value = build(parts.iter().map(|part| Value::clone(&part.value)).collect());
        let weight = weight + if value.is_object() { OBJECT_STEPS } else { 0 };
        Some(Sample {
            value: Rc::new(value),
            doubt: parts.iter().find_map(|part| part.doubt),
            weight,
        })
    }

    /// The best of `candidates` that no term of `atoms` refuses.
    fn pick(
        &mut self,
        atoms: &[Term],
        candidates: impl IntoIterator<Item = Value>,
    ) -> Option<Sample> {
        best(
            candidates
                .into_iter()
                .map(|value| match self.all_hold(atoms, &value) {
                    Ok(false) => None,
                    verdict => Some(Sample::scalar(value, verdict.err())),
                }),
        )
    }
}

/// The examples and defaults beside patterns, for a pattern that the solver cannot make a string for.
fn hints(roots: &[&Value]) -> Vec<Value> {
    let mut hints = Vec::new();
    for root in roots {
        walk::visit(root, |node| {
            if node.schema.get("pattern").is_some() {
                let examples = read::strings(&node.schema["examples"]);
                let default = node.schema["default"].as_str();
                hints.extend(examples.chain(default).map(Value::from));
            }
        });
    }
    hints.truncate(MAX_HINTS);
    hints
}
