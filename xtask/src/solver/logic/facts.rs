//! What can be read off a term without a search.

use super::ValueStep::{Item, Member};
use super::{Doubt, Form, MAX_DEPTH, Term, Terms, ValueKind};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;

impl Terms {
    /// What `term` says of values of one kind. At its top the result has no link, and no form of another kind.
    pub(crate) fn narrow(&mut self, term: Term, kind: ValueKind) -> Term {
        self.narrow_within(term, kind, &mut HashSet::new())
    }

    fn narrow_within(&mut self, term: Term, kind: ValueKind, above: &mut HashSet<Term>) -> Term {
        if !term.is_positive() {
            return !self.narrow_within(!term, kind, above);
        }
        let form = self.form(term);
        match &*form {
            Form::Is(other) => return Term::TRUE.signed(*other == kind),
            Form::All(_) | Form::Link(_) | Form::Values(_) => {}
            form if form.subject().is_some_and(|subject| subject != kind) => return Term::TRUE,
            _ => return term,
        }
        if let Some(known) = self.narrowed.get(&(term, kind)) {
            return *known;
        }
        if above.len() > MAX_DEPTH {
            return self.unknown(Doubt::Limit);
        }
        if !above.insert(term) {
            // A loop that never steps into the value has no meaning.
            return self.unknown(Doubt::Reference);
        }
        let narrowed = match &*form {
            Form::All(terms) => {
                let mut parts = Vec::new();
                for term in terms {
                    parts.push(self.narrow_within(*term, kind, above));
                    if parts.last() == Some(&Term::FALSE) {
                        break;
                    }
                }
                self.all(parts)
            }
            Form::Link(link) => self.narrow_within(self.follow(*link), kind, above),
            Form::Values(texts) => self.narrow_values(texts, kind),
            _ => term,
        };
        above.remove(&term);
        self.narrowed.insert((term, kind), narrowed);
        narrowed
    }

    fn narrow_values(&mut self, texts: &BTreeSet<String>, kind: ValueKind) -> Term {
        let texts = texts.iter().filter(|text| ValueKind::of_text(text) == kind);
        match kind {
            ValueKind::Null => Term::TRUE.signed(texts.count() > 0),
            ValueKind::Array | ValueKind::Object => {
                let values = texts.map(|text| match serde_json::from_str(text) {
                    Ok(value) => self.spell_out(&value),
                    Err(_) => self.unknown(Doubt::Limit),
                });
                let values: Vec<_> = values.collect();
                self.any(values)
            }
            _ => self.add(Form::Values(texts.cloned().collect())),
        }
    }

    /// Equality to an array or an object, part by part.
    fn spell_out(&mut self, value: &Value) -> Term {
        let mut parts = Vec::new();
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            let item = self.values([item]);
            parts.push(Item(index).some(self, item));
        }
        for (name, member) in value.as_object().into_iter().flatten() {
            let member = self.values([member]);
            parts.push(self.has(name, member));
        }
        parts.push(!self.add(Form::MinSize(ValueKind::of(value), parts.len() as u64 + 1)));
        self.all(parts)
    }

    /// The terms that must all hold for `term` to hold.
    pub(crate) fn conjuncts(&self, term: Term) -> Vec<Term> {
        let (mut found, mut pending, mut seen) = (Vec::new(), vec![term], HashSet::new());
        while let Some(term) = pending.pop() {
            match &*self.form(term) {
                _ if !seen.insert(term) => {}
                Form::All(terms) if term.is_positive() => pending.extend(terms),
                _ => found.push(term),
            }
        }
        found
    }

    /// A list that holds every value that `term` accepts, if it has one.
    pub(crate) fn listed(&self, term: Term) -> Option<BTreeSet<String>> {
        let conjuncts = self.conjuncts(term).into_iter();
        let forms: Vec<_> = conjuncts
            .filter(|term| term.is_positive())
            .map(|term| self.form(term))
            .collect();
        let lists = forms.iter().filter_map(|form| match &**form {
            Form::Values(values) => Some(values),
            _ => None,
        });
        lists.min_by_key(|values| values.len()).cloned()
    }

    /// The members that an object must have, each with one of a few values.
    pub(crate) fn tags(&mut self, term: Term) -> BTreeMap<Rc<str>, BTreeSet<String>> {
        let (mut tags, mut required) = (BTreeMap::new(), HashSet::new());
        for term in self.conjuncts(term) {
            let term = self.without_guard(term);
            match &*self.form(term) {
                Form::Every(Member(name), value) if term.is_positive() => {
                    tags.extend(self.listed(*value).map(|set| (name.clone(), set)))
                }
                Form::Every(Member(name), _) => {
                    required.insert(name.clone());
                }
                _ => {}
            }
        }
        tags.retain(|name, _| required.contains(name));
        tags
    }

    /// Strips "if it is an object" from a term.
    fn without_guard(&mut self, term: Term) -> Term {
        let object = self.is(ValueKind::Object);
        match &*self.form(term) {
            Form::All(terms) => match terms[..] {
                [guard, denied] | [denied, guard] if guard == object => !denied,
                _ => term,
            },
            _ => term,
        }
    }

    /// Exactly one of `branches` holds.
    pub(crate) fn one(&mut self, branches: &[Term]) -> Term {
        let (any, mut several) = self.any_and_several(branches);
        if self.are_tagged_apart(branches) {
            let object = self.is(ValueKind::Object);
            several = self.all([!object, several]);
        }
        self.all([any, !several])
    }

    /// Splitting in halves keeps the term near the size of the list, where naming each pair would square it.
    fn any_and_several(&mut self, branches: &[Term]) -> (Term, Term) {
        if branches.len() < 2 {
            return (self.any(branches.iter().copied()), Term::FALSE);
        }
        let (left, right) = branches.split_at(branches.len() / 2);
        let (left, right) = (self.any_and_several(left), self.any_and_several(right));
        let both = self.all([left.0, right.0]);
        (
            self.any([left.0, right.0]),
            self.any([left.1, right.1, both]),
        )
    }

    fn are_tagged_apart(&mut self, branches: &[Term]) -> bool {
        let tags: Vec<_> = branches.iter().map(|branch| self.tags(*branch)).collect();
        tags.first()
            .into_iter()
            .flat_map(BTreeMap::keys)
            .any(|name| {
                let mut taken = HashSet::new();
                let mut sets = tags.iter().map(|tags| tags.get(name));
                sets.all(|set| set.is_some_and(|set| set.iter().all(|value| taken.insert(value))))
            })
    }
}
