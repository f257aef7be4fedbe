//! `unevaluatedProperties` and `unevaluatedItems`, as a choice between the ways in which their siblings can succeed.

use super::ValueStep::{ItemsFrom, Members};
use super::{CompiledDocument, Doubt, Term, Terms, ValueKind};
use jsonschema::Draft;
use serde_json::Value;

/// How many such ways are spelt out, and how many schemas are looked at to find them.
const MAX_CASES: usize = 1_024;

/// While `condition` holds, at least this much is evaluated. Evaluating more never refuses more, so cases may overlap.
#[derive(Clone, Copy, PartialEq)]
struct Case {
    condition: Term,
    /// The evaluated members' names, or the evaluated items' values.
    chosen: Term,
    /// How many leading items are evaluated.
    leading: usize,
}

const NOTHING: Case = Case {
    condition: Term::TRUE,
    chosen: Term::FALSE,
    leading: 0,
};

struct Cases<'d, 'a> {
    document: &'d mut CompiledDocument<'a>,
    terms: &'d mut Terms,
    kind: ValueKind,
    visits: usize,
}

impl<'a> CompiledDocument<'a> {
    /// The parts of an object or an array that nothing else in `schema` evaluates fit `rest`.
    pub(super) fn unevaluated(
        &mut self,
        terms: &mut Terms,
        schema: &'a Value,
        kind: ValueKind,
        rest: &'a Value,
    ) -> Term {
        let rest = self.term(terms, rest);
        let mut finder = Cases {
            document: self,
            terms,
            kind,
            visits: 0,
        };
        let Some(cases) = finder.of(schema) else {
            return terms.unknown(Doubt::Limit);
        };
        let cases = cases.into_iter().map(|case| {
            let (step, fits) = match kind {
                ValueKind::Object => (Members(!case.chosen), rest),
                _ => (ItemsFrom(case.leading), terms.any([case.chosen, rest])),
            };
            let rest = step.every(terms, fits);
            terms.all([case.condition, rest])
        });
        let cases: Vec<_> = cases.collect();
        terms.any(cases)
    }
}

impl<'a> Cases<'_, 'a> {
    /// The cases of a value that fits `schema`.
    fn of(&mut self, schema: &'a Value) -> Option<Vec<Case>> {
        let is_inner = self.visits > 0;
        self.visits += 1;
        let document = &*self.document;
        let unfollowed = schema.get("$ref").is_some() && document.target(schema).is_none();
        let dynamic = ["$dynamicRef", "$recursiveRef"]
            .iter()
            .any(|keyword| document.get(schema, keyword).is_some());
        if self.visits > MAX_CASES || unfollowed || dynamic {
            return None;
        }
        let target = document.target(schema).map(|target| target.schema);
        let [all, any, one] =
            ["allOf", "anyOf", "oneOf"].map(|keyword| document.list(schema, keyword));

        let mut factors = vec![vec![self.own(schema, is_inner)]];
        for inner in all.iter().chain(target) {
            factors.push(self.of(inner)?);
        }
        for branch in any {
            let fits = self.document.term(self.terms, branch);
            factors.push(self.choice([(fits, branch)])?);
        }
        let branches: Vec<_> = one
            .iter()
            .map(|branch| (self.document.term(self.terms, branch), branch))
            .collect();
        factors.push(self.choice(branches)?);
        if let Some(condition) = self.document.get(schema, "if") {
            let fits = self.document.term(self.terms, condition);
            factors.push(self.choice([(fits, condition)])?);
            let branches = [(fits, "then"), (!fits, "else")].into_iter();
            factors.push(self.choice(
                branches.filter_map(|(when, keyword)| Some((when, schema.get(keyword)?))),
            )?);
        }
        for (name, inner) in self.document.map(schema, "dependentSchemas") {
            let present = self.terms.has(name, Term::TRUE);
            factors.push(self.choice([(present, inner)])?);
        }
        factors
            .into_iter()
            .try_fold(vec![NOTHING], |cases, factor| self.product(&cases, &factor))
    }

    /// What the keywords of `schema` itself evaluate.
    fn own(&mut self, schema: &'a Value, is_inner: bool) -> Case {
        let (leading, others) = self.document.item_keywords(schema);
        let (rest, unevaluated) = match self.kind {
            ValueKind::Object => ("additionalProperties", "unevaluatedProperties"),
            _ => (others, "unevaluatedItems"),
        };
        let has = |keyword| self.document.get(schema, keyword).is_some();
        let chosen = match schema.get("contains") {
            _ if has(rest) || is_inner && has(unevaluated) => Term::TRUE,
            _ if self.kind == ValueKind::Object => self.document.declared_names(self.terms, schema),
            Some(item) if self.document.draft >= Draft::Draft202012 => {
                self.document.term(self.terms, item)
            }
            _ => Term::FALSE,
        };
        Case {
            chosen,
            leading: self.document.list(schema, leading).len(),
            ..NOTHING
        }
    }

    /// The cases in which at most one of `schemas` applies, each under its condition.
    fn choice(
        &mut self,
        schemas: impl IntoIterator<Item = (Term, &'a Value)>,
    ) -> Option<Vec<Case>> {
        let mut cases = vec![NOTHING];
        for (condition, schema) in schemas {
            let mut inner = self.of(schema)?;
            inner.retain(|case| *case != NOTHING);
            cases.extend(self.product(
                &[Case {
                    condition,
                    ..NOTHING
                }],
                &inner,
            )?);
        }
        Some(cases)
    }

    fn product(&mut self, first: &[Case], second: &[Case]) -> Option<Vec<Case>> {
        let pairs = first
            .iter()
            .flat_map(|a| second.iter().map(move |b| (a, b)));
        let both = |(a, b): (&Case, &Case)| Case {
            condition: self.terms.all([a.condition, b.condition]),
            chosen: self.terms.any([a.chosen, b.chosen]),
            leading: a.leading.max(b.leading),
        };
        (first.len() * second.len() <= MAX_CASES).then(|| pairs.map(both).collect())
    }
}
