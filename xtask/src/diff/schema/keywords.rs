//! Compares the keywords of two variants that are read as a whole: bounds, patterns, conditions and annotations.

use super::outline::{EditKind, Scope};
use super::types::Pair;
use super::walk::Walk;
use super::{NEW, OLD};
use crate::diff::Change;
use crate::diff::words::{self, Versions};
use crate::report::group_by;
use crate::solver::logic::{Term, ValueKind, is_annotation};
use crate::solver::place::SchemaAt;
use jsonschema::json::cmp::equal;
use std::rc::Rc;
use tooldef_core::schema::{Side, keywords};

/// A version, the name of one of its keywords, and that keyword's place and value.
type Use<'a> = (usize, &'a str, SchemaAt<'a>);

/// Of the `uses` of one keyword, the first in each version that the other lacks, and where to point; `None` if the two
/// agree.
fn first_difference<'a>(uses: &[Use<'a>]) -> Option<(Rc<str>, Versions<'a>)> {
    let [old, new] = [OLD, NEW].map(|version| {
        let (own, others): (Vec<_>, Vec<_>) = uses.iter().partition(|(of, ..)| *of == version);
        let is_kept = |value| others.iter().any(|(.., other)| equal(other.schema, value));
        let mut own = own.into_iter().map(|(.., node)| node);
        own.find(|node| !is_kept(node.schema))
    });
    let values = [old, new].map(|node| Some(node?.schema));
    Some((new.or(old)?.pointer.clone(), values))
}

impl<'a> Walk<'a> {
    pub(super) fn keywords(&mut self, scope: &Scope, kind: ValueKind, pair: Pair<'_, 'a>) {
        for group in keywords::groups() {
            if group[0].about.is_some_and(|about| about != kind.name()) {
                continue;
            }
            let (mut said, mut uses) = ([Vec::new(), Vec::new()], Vec::new());
            for name in group.iter().map(|row| row.name) {
                for version in [OLD, NEW] {
                    let (document, terms) = (&mut self.documents[version], &mut self.solver.terms);
                    for (part, value) in pair[version].with(document, name) {
                        // A reference that resolves has been followed, and an annotation is compared as one.
                        let is_followed = name == "$ref" && document.target(part.schema).is_some();
                        if !is_followed && !is_annotation(name, value) {
                            said[version].push(document.keyword(terms, part.schema, name));
                            uses.push((version, name, part.child(&[name], value)));
                        }
                    }
                }
            }
            let said = said.map(|terms| self.terms().all(terms));
            if said[OLD] == said[NEW] {
                continue;
            }
            let parts = [scope.context, !said[self.target]];
            let harm = self.terms().all(parts);
            let (mut pointers, mut edits, mut quoted) = (Vec::new(), Vec::new(), Vec::new());
            for uses in uses.chunk_by(|(_, name, _), (_, next, _)| name == next) {
                if let Some((at, values)) = first_difference(uses) {
                    pointers.push(at);
                    edits.push(words::changed(uses[0].1, values));
                    quoted.extend(values.into_iter().flatten());
                }
            }
            if let Some(at) = pointers.first() {
                let predicate = format!(": {}", edits.join(", and "));
                self.note(scope, at, &predicate, harm).change.untold = Some(words::hash(quoted));
            } else if let Some((_, name, node)) = uses.iter().find(|(of, ..)| *of == NEW) {
                let predicate = format!(": `{name}` depends on something that may have changed");
                self.note(scope, &node.pointer, &predicate, harm).kind = EditKind::Indirect;
            }
        }
    }

    pub(super) fn annotations(&mut self, scope: &Scope, pair: Pair<'_, 'a>) {
        let mut uses = Vec::new();
        for version in [NEW, OLD] {
            for part in &pair[version].parts {
                let members = part.schema.as_object().into_iter().flatten();
                for (name, value) in members.filter(|(name, value)| is_annotation(name, value)) {
                    uses.push((version, name.as_str(), part.child(&[name], value)));
                }
            }
        }
        for uses in group_by(uses, |(_, name, _)| *name) {
            let (_, name, _) = uses[0];
            if let Some((at, values)) = first_difference(&uses) {
                let mut change = Change::of_annotation(&at, ": ", name, values);
                // A default may well go when callers must send the argument.
                let is_needless = !scope.is_optional && values[NEW].is_none();
                if name == "default" && self.side == Side::Input && !is_needless {
                    change = change.of_default_in_use();
                }
                self.note(scope, &at, "", Term::FALSE).change = change;
            }
        }
    }
}
