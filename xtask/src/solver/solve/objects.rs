//! Finds an object, by giving each demand for "some member that..." a name.

use super::search::Facts;
use super::{Sample, Solver, best};
use crate::solver::logic::ValueStep::{Member, Members};
use crate::solver::logic::{Doubt, Form, Term, ValueKind};
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// An object in the making.
#[derive(Clone, Default)]
struct PartialObject {
    /// Every name that the facts speak of or that was made up, in order.
    known: Vec<Rc<str>>,
    /// The members so far, each with what the demands that it meets ask of it.
    present: HashMap<Rc<str>, (Sample, Vec<Term>)>,
    largest: usize,
}

impl Solver {
    pub(super) fn object(&mut self, facts: &Facts, atoms: &[Term]) -> Option<Sample> {
        let (smallest, largest) = self.sizes(atoms)?;
        let mut draft = PartialObject {
            largest,
            ..PartialObject::default()
        };
        let (mut seen, mut demands) = (HashSet::new(), Vec::new());
        for atom in atoms {
            match &*self.terms.form(*atom) {
                Form::Every(Member(name), _) => {
                    draft
                        .known
                        .extend(seen.insert(name.clone()).then(|| name.clone()));
                    if !atom.is_positive() {
                        draft
                            .present
                            .insert(name.clone(), (self.member(facts, name, &[])?, Vec::new()));
                    }
                }
                Form::Every(Members(names), values) if !atom.is_positive() => {
                    demands.push((*names, !*values))
                }
                _ => {}
            }
        }
        if draft.present.len() > largest {
            return None;
        }

        // Names are chosen greedily, so only a demand that fails on its own proves anything.
        let mut doubt = None;
        let before_demands = (demands.len() > 1).then(|| draft.clone());
        for (names, values) in &demands {
            if self.meet(facts, &mut draft, *names, *values).is_none() {
                self.meet(facts, &mut before_demands.clone()?, *names, *values)?;
                doubt = Some(Doubt::Search);
            }
        }
        if !self.pad(facts, &mut draft, smallest) {
            let is_proof = demands.is_empty()
                && self.fuel > 0
                && draft
                    .present
                    .values()
                    .all(|(member, _)| member.doubt.is_none());
            if is_proof {
                return None;
            }
            doubt = Some(Doubt::Search);
        }

        let members = draft
            .known
            .iter()
            .filter_map(|name| Some((name.to_string(), draft.present.remove(name)?.0)));
        let (names, members): (Vec<_>, Vec<_>) = members.unzip();
        let object = self.assemble(&members, |values| {
            Value::Object(names.into_iter().zip(values).collect())
        });
        Some(object?.doubted(doubt))
    }

    /// A value for the member `name` that also fits `also`.
    pub(super) fn member(&mut self, facts: &Facts, name: &str, also: &[Term]) -> Option<Sample> {
        let own = facts.members.get(name).into_iter().flatten();
        let mut terms: Vec<_> = own
            .map(|(_, term)| *term)
            .chain(also.iter().copied())
            .collect();
        let mut doubt = None;
        for (names, values) in &facts.rules {
            match self.holds(*names, &name.into()) {
                Ok(applies) => terms.extend(applies.then_some(*values)),
                Err(reason) => doubt = Some(reason),
            }
        }
        Some(self.find_all(terms)?.doubted(doubt))
    }

    /// Gives `draft` a member whose name fits `names` and whose value fits `values`.
    fn meet(
        &mut self,
        facts: &Facts,
        draft: &mut PartialObject,
        names: Term,
        values: Term,
    ) -> Option<()> {
        let has_room = draft.present.len() < draft.largest;
        let mut doubtful = None;
        for name in draft
            .known
            .iter()
            .filter(|name| has_room || draft.present.contains_key(*name))
        {
            let fits = self.holds(names, &Value::from(&**name));
            if fits == Ok(false) {
                continue;
            }
            let mut asked = draft
                .present
                .get(name)
                .map_or_else(Vec::new, |(_, asked)| asked.clone());
            asked.push(values);
            let Some(member) = self
                .member(facts, name, &asked)
                .map(|member| member.doubted(fits.err()))
            else {
                continue;
            };
            if member.doubt.is_none() {
                draft.present.insert(name.clone(), (member, asked));
                return Some(());
            }
            doubtful = doubtful.or(Some((name.clone(), (member, asked))));
        }
        if has_room && self.invent(facts, draft, names, values) {
            return Some(());
        }
        let (name, member) = doubtful?;
        draft.present.insert(name, member);
        Some(())
    }

    /// Adds members until there are `smallest`; false if it runs out of names.
    fn pad(&mut self, facts: &Facts, draft: &mut PartialObject, smallest: usize) -> bool {
        for name in &draft.known {
            if draft.present.len() < smallest && !draft.present.contains_key(name) {
                let member = self.member(facts, name, &[]);
                draft
                    .present
                    .extend(member.map(|member| (name.clone(), (member, Vec::new()))));
            }
        }
        while draft.present.len() < smallest {
            let size = draft.present.len();
            if !self.invent(facts, draft, Term::TRUE, Term::TRUE)
                || self.fuel == 0
                || draft.present.len() == size
            {
                return false;
            }
        }
        true
    }

    /// Gives `draft` a member with a new name; false if there is provably none.
    fn invent(
        &mut self,
        facts: &Facts,
        draft: &mut PartialObject,
        names: Term,
        values: Term,
    ) -> bool {
        self.spend(draft.known.len());
        let parts = [
            names,
            self.terms.is(ValueKind::String),
            !self.terms.names(draft.known.iter().map(|name| &**name)),
        ];
        let fresh = self.terms.all(parts);
        let Some(entry) = self.entry(&facts.rules, fresh, values) else {
            return false;
        };
        // A search that gave up has no name to offer, and its doubt must not be lost with it.
        let name: Rc<str> = entry.value[0]
            .as_str()
            .map_or_else(|| draft.known.len().to_string().into(), Rc::from);
        let member = Sample {
            value: Rc::new(entry.value[1].clone()),
            ..entry
        };
        draft.known.push(name.clone());
        draft.present.insert(name, (member, vec![values]));
        true
    }

    /// A name and a value, as an array of two, trying each rule both as applying to the name and as not.
    fn entry(&mut self, rules: &[(Term, Term)], names: Term, values: Term) -> Option<Sample> {
        let value = self.find(values)?;
        let name = self
            .pick(&[names], ["extra".into()])
            .filter(|name| name.doubt.is_none());
        let name = name.or_else(|| self.find(names))?;
        let Some(((ruled, rule), others)) = rules.split_first() else {
            return self.assemble(&[name, value], Value::Array);
        };
        best(
            [(*ruled, *rule), (!*ruled, Term::TRUE)]
                .into_iter()
                .map(|(ruled, rule)| {
                    let (names, values) = (
                        self.terms.all([names, ruled]),
                        self.terms.all([values, rule]),
                    );
                    self.descend(|solver| solver.entry(others, names, values))
                }),
        )
    }
}
