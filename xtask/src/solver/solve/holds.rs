//! Whether a value fits a term.

use super::{Solver, pattern_doubt};
use crate::solver::logic::ValueStep::{Item, ItemsFrom, Member, Members};
use crate::solver::logic::{Doubt, Form, Term, ValueKind, canonical, decimal};
use bigdecimal::Zero;
use jsonschema::error::ValidationErrorKind;
use jsonschema::{FancyRegex, PatternOptions};
use serde_json::{Value, json};
use std::collections::HashSet;

/// How often a pattern may backtrack on one string.
const MAX_BACKTRACKS: usize = 100_000;

/// The work of compiling a pattern, in steps.
pub(super) const COMPILATION: usize = 200;

pub(crate) fn pattern_options() -> PatternOptions<FancyRegex> {
    PatternOptions::fancy_regex().backtrack_limit(MAX_BACKTRACKS)
}

type Truth = Result<bool, Doubt>;

/// False if any verdict is, whatever doubt there is about the others.
fn every(verdicts: impl IntoIterator<Item = Truth>) -> Truth {
    let mut all = Ok(true);
    for verdict in verdicts {
        match verdict {
            Ok(true) => {}
            Ok(false) | Err(Doubt::Limit) => return verdict,
            Err(_) => all = all.and(verdict),
        }
    }
    all
}

impl Solver {
    pub(crate) fn holds(&mut self, term: Term, value: &Value) -> Truth {
        let verdict = self
            .deeper(|solver| solver.affirms(term, value))
            .ok_or(Doubt::Limit)?;
        Ok(verdict? == term.is_positive())
    }

    pub(super) fn all_hold(&mut self, terms: &[Term], value: &Value) -> Truth {
        every(terms.iter().map(|term| self.holds(*term, value)))
    }

    /// Whether the form of `term` holds, whatever its sign.
    fn affirms(&mut self, term: Term, value: &Value) -> Truth {
        let number = || decimal(value).ok_or(Doubt::Search);
        match (&*self.terms.form(term), value) {
            (Form::All(terms), _) => self.all_hold(terms, value),
            (Form::Link(link), _) => self.holds(self.terms.follow(*link), value),
            (Form::Opaque(_, doubt), _) => Err(*doubt),
            (Form::Is(kind), _) => Ok(ValueKind::of(value) == *kind),
            (Form::Values(texts), _) => Ok(texts.contains(&canonical(value))),
            (Form::Above { bound, strictly }, Value::Number(_)) => {
                number().map(|number| number > *bound || !strictly && number == *bound)
            }
            (Form::MultipleOf(step), Value::Number(_)) => Ok((number()? % step).is_zero()),
            (Form::MinSize(ValueKind::String, size), Value::String(text)) => {
                Ok(text.chars().count() as u64 >= *size)
            }
            (Form::MinSize(ValueKind::Array, size), Value::Array(items)) => {
                Ok(items.len() as u64 >= *size)
            }
            (Form::MinSize(ValueKind::Object, size), Value::Object(members)) => {
                Ok(members.len() as u64 >= *size)
            }
            (Form::Pattern(pattern), Value::String(_)) => {
                self.validates(term, ("pattern", pattern), value)
            }
            // A string in the format passes every validator. Any other passes only some.
            (Form::Format(name), Value::String(_)) => {
                match self.validates(term, ("format", name), value) {
                    Ok(true) => Ok(true),
                    _ => Err(Doubt::Format),
                }
            }
            (Form::Every(Item(index), item), Value::Array(items)) => items
                .get(*index)
                .map_or(Ok(true), |value| self.holds(*item, value)),
            (Form::Every(ItemsFrom(index), item), Value::Array(items)) => every(
                items
                    .iter()
                    .skip(*index)
                    .map(|value| self.holds(*item, value)),
            ),
            (Form::Count(least, item), Value::Array(items)) => {
                let fitting = items
                    .iter()
                    .map(|value| self.holds(*item, value).map(u64::from));
                Ok(fitting.sum::<Result<u64, _>>()? >= *least)
            }
            (Form::Unique, Value::Array(items)) => {
                self.spend(items.len());
                Ok(items.iter().map(canonical).collect::<HashSet<_>>().len() == items.len())
            }
            (Form::Every(Member(name), member), Value::Object(members)) => members
                .get(&**name)
                .map_or(Ok(true), |value| self.holds(*member, value)),
            (Form::Every(Members(names), values), Value::Object(members)) => {
                every(members.iter().map(|(name, value)| {
                    let checks = [(*names, &Value::from(name.as_str())), (!*values, value)];
                    every(
                        checks
                            .into_iter()
                            .map(|(term, value)| self.holds(term, value)),
                    )
                    .map(|is_refused| !is_refused)
                }))
            }
            _ => Ok(true),
        }
    }

    /// Asks the validator about one keyword, which is the form of `term`.
    fn validates(&mut self, term: Term, (keyword, argument): (&str, &str), value: &Value) -> Truth {
        let validator = self
            .validators
            .entry(term.signed(term.is_positive()))
            .or_insert_with(|| {
                self.fuel = self.fuel.saturating_sub(COMPILATION);
                let options = jsonschema::options().should_validate_formats(true);
                options
                    .with_pattern_options(pattern_options())
                    .build(&json!({keyword: argument}))
                    .ok()
            });
        let validator = validator.as_ref().ok_or_else(|| pattern_doubt(argument))?;
        let Err(error) = validator.validate(value) else {
            return Ok(true);
        };
        match error.kind() {
            ValidationErrorKind::Pattern { .. } | ValidationErrorKind::Format { .. } => Ok(false),
            _ => {
                self.spend(MAX_BACKTRACKS);
                Err(Doubt::PatternLimit)
            }
        }
    }
}
