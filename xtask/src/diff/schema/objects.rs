//! Compares the members of two object variants. The two exceptions to "what a validator would say" are made here.

use super::outline::{EditKind, Scope};
use super::pairing::Siblings;
use super::shape::ObjectShape;
use super::types::Pair;
use super::walk::Walk;
use super::{NEW, OLD};
use crate::solver::logic::{Term, ValueKind, ValueStep};
use crate::solver::place::SchemaAt;
use std::collections::{BTreeSet, HashSet};
use tooldef_core::schema::Side;

const FORBIDDEN: &str = " is now forbidden by the schema";

impl<'a> Walk<'a> {
    /// Returns what is assumed of the object.
    pub(super) fn objects(
        &mut self,
        scope: &Scope,
        pair: Pair<'_, 'a>,
        siblings: &Siblings<'a>,
    ) -> Term {
        let shapes = [OLD, NEW].map(|version| self.shape(version, pair[version]));
        let [old, new] = &shapes;
        let renames = self.likely_renames(&shapes);
        let (mut seen, mut assumed) = (HashSet::new(), Vec::new());
        let declared = || new.names.iter().chain(&old.names);
        for name in declared().chain(old.required.symmetric_difference(&new.required)) {
            if seen.insert(name) && !siblings.tags.contains(*name) {
                assumed.push(self.member(scope, &shapes, name, renames.get(name), siblings));
            }
        }
        for (name, node) in &old.conditional {
            if !new.knows(name) && !siblings.moved_names.contains(name) {
                self.note_removal(&scope.named(name), node, "", Term::FALSE);
            }
        }
        for (name, node) in &new.conditional {
            let is_new = !old.knows(name) && !old.required.contains(name);
            if self.side == Side::Input && is_new && self.member_term(OLD, old, name) == Term::TRUE
            {
                let predicate = " is new and declared only for some values";
                self.note(&scope.named(name), &node.pointer, predicate, Term::FALSE);
                self.has_new_optional = true;
                assumed.push(ValueStep::Member((*name).into()).every(self.terms(), Term::FALSE));
            }
        }
        let undeclared = !self.terms().names(declared().copied());
        assumed.extend(self.undeclared(scope, &shapes, undeclared));
        self.terms().all(assumed)
    }

    /// Notes that the name which `node` declared is gone. `guess` ends the message.
    pub(super) fn note_removal(&mut self, scope: &Scope, node: &SchemaAt, guess: &str, harm: Term) {
        let predicate = format!(" was removed{guess}");
        self.note(scope, &node.pointer, &predicate, harm).kind = EditKind::Gone;
    }

    fn member(
        &mut self,
        scope: &Scope,
        shapes: &[ObjectShape<'a>; 2],
        name: &'a str,
        rename: Option<&String>,
        siblings: &Siblings<'a>,
    ) -> Term {
        let (step, mut named) = (ValueStep::Member(name.into()), scope.named(name));
        let required = shapes.each_ref().map(|shape| shape.required.contains(name));
        let missing = step.every(self.terms(), Term::FALSE);
        let if_missing = if required[self.target] && !required[self.source] {
            missing
        } else {
            Term::FALSE
        };
        let said = [OLD, NEW].map(|version| self.member_term(version, &shapes[version], name));
        let lost = self.lost(said);
        let if_present = step.some(self.terms(), lost);
        let either = self.terms().any([if_missing, if_present]);
        let presence = match (required[NEW], siblings.is_shared) {
            (true, true) => "required in one variant",
            (true, false) => "required",
            (false, _) => "optional",
        };

        let [was_forbidden, is_forbidden] = said.map(|term| term == Term::FALSE);
        match shapes.each_ref().map(|shape| shape.declared.get(name)) {
            [None, Some(new)] if !shapes[OLD].knows(name) => {
                let predicate = match self.side {
                    _ if is_forbidden => FORBIDDEN,
                    _ if required[OLD] => " is now declared",
                    Side::Output if was_forbidden => {
                        " is new, and the old schema forbids undeclared fields"
                    }
                    _ => &format!(" is new and {presence}"),
                };
                let was_free = said[OLD] == Term::TRUE && !required[OLD];
                if self.side == Side::Input && was_free && !is_forbidden {
                    self.note(&named, &new[0].pointer, predicate, if_missing);
                    self.has_new_optional = true;
                    return missing;
                }
                self.note(&named, &new[0].pointer, predicate, either);
            }
            [None, Some(new)] => {
                let predicate = format!(" is now declared for all values, as {presence}");
                self.note(&named, &new[0].pointer, &predicate, either);
            }
            [Some(old), None] if was_forbidden => {
                let predicate = " is no longer forbidden by name";
                self.note(&named, &old[0].pointer, predicate, either);
            }
            [Some(old), None] if shapes[NEW].knows(name) || siblings.moved_names.contains(name) => {
                let predicate = " is now declared only for some values";
                self.note(&named, &old[0].pointer, predicate, either);
            }
            [Some(old), None] => {
                let guess = rename.map(|name| format!(", and likely renamed to {name}"));
                self.note_removal(&named, &old[0], &guess.unwrap_or_default(), either);
            }
            [Some(_), Some(new)] if is_forbidden && !was_forbidden => {
                self.note(&named, &new[0].pointer, FORBIDDEN, either).kind = EditKind::Gone;
            }
            [old, new] => {
                let listing = &shapes[if required[NEW] { NEW } else { OLD }].required_at;
                if let Some(at) = new.map(|new| &new[0]).or(listing.as_ref())
                    && required[OLD] != required[NEW]
                {
                    let predicate = format!(" is now {presence}");
                    self.note(&named, &at.pointer, &predicate, if_missing);
                }
                named.is_optional = !required[NEW];
                let nodes = [old, new].map(|nodes| nodes.cloned().unwrap_or_default());
                return self.descend(named, step, nodes);
            }
        }
        Term::TRUE
    }

    /// What one version asks of the member `name`.
    fn member_term(&mut self, version: usize, shape: &ObjectShape<'a>, name: &str) -> Term {
        let mut nodes = shape.declared.get(name).cloned().unwrap_or_default();
        for (pattern, schemas) in &shape.patterns {
            let matches = self.terms().pattern(pattern);
            if self.solver.holds(matches, &name.into()) != Ok(false) {
                nodes.extend_from_slice(schemas);
            }
        }
        if nodes.is_empty() {
            nodes.clone_from(&shape.others);
        }
        self.term(version, &nodes)
    }

    /// Compares what the versions say of the names that neither declares.
    fn undeclared(
        &mut self,
        scope: &Scope,
        shapes: &[ObjectShape<'a>; 2],
        undeclared: Term,
    ) -> Vec<Term> {
        let (mut assumed, mut unmatched) = (Vec::new(), vec![undeclared]);
        let patterns = shapes.iter().flat_map(|shape| shape.patterns.keys());
        for pattern in BTreeSet::from_iter(patterns) {
            let matches = self.terms().pattern(pattern);
            unmatched.push(!matches);
            let nodes = shapes
                .each_ref()
                .map(|shape| shape.patterns.get(pattern).unwrap_or(&shape.others).clone());
            let step = ValueStep::Members(self.terms().all([matches, undeclared]));
            assumed.push(self.descend(scope.named(&format!("/{pattern}/")), step, nodes));
        }
        let step = ValueStep::Members(self.terms().all(unmatched));
        let others = shapes.each_ref().map(|shape| shape.others.clone());
        let said = [OLD, NEW].map(|version| self.term(version, &others[version]));
        match said.map(|term| term == Term::FALSE) {
            [false, false] => assumed.push(self.descend(scope.named("*"), step, others)),
            [true, true] => {}
            [_, is_closed] => {
                let lost = self.lost(said);
                let parts = [
                    step.some(self.terms(), lost),
                    self.terms().is(ValueKind::Object),
                ];
                let harm = self.terms().all(parts);
                let node = others[NEW].first().unwrap_or_else(|| &others[OLD][0]);
                let state = if is_closed { "closed" } else { "open" };
                let predicate = format!(" is now {state} to undeclared names");
                self.note(scope, &node.pointer, &predicate, harm);
            }
        }
        assumed
    }
}
