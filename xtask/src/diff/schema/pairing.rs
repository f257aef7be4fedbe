//! Pairs the variants at one place, and notes those that came or went.

use super::matching::{Matching, Profile, Profiles};
use super::outline::Scope;
use super::types::{Pair, Variants, values_changed};
use super::walk::Walk;
use super::{NEW, OLD};
use crate::solver::logic::{Form, Term, ValueKind};
use crate::solver::place::SchemaVariant;
use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;
use tooldef_core::schema::Side;

/// What the other variants at a place mean for the comparison of one pair.
#[derive(Default)]
pub(super) struct Siblings<'a> {
    /// The names that may have moved from the old variant to another new one, and so are not gone.
    pub(super) moved_names: HashSet<&'a str>,
    /// Whether one of the two is in other pairs too, as when an object is split into variants or merged from them.
    pub(super) is_shared: bool,
    /// The tags of such a pair, whose values are compared for the place as a whole.
    pub(super) tags: BTreeSet<Rc<str>>,
    /// An object has the target's values for those tags, so that a witness is about this pair.
    pub(super) focus: Vec<Term>,
}

impl<'a> Walk<'a> {
    /// The variants that correspond.
    pub(super) fn pair_up<'p>(
        &mut self,
        scope: &Scope,
        kind: ValueKind,
        variants: &Variants<'p, 'a>,
    ) -> Vec<(Pair<'p, 'a>, Siblings<'a>)> {
        if let ([old], [new]) = (&variants[OLD][..], &variants[NEW][..]) {
            return vec![([old, new], Siblings::default())];
        }
        let profiles = [OLD, NEW].map(|version| {
            let profile = |variant: &&SchemaVariant<'a>| self.profile(version, kind, variant);
            Vec::from_iter(variants[version].iter().map(profile))
        });
        let matching = Matching::new(&profiles);
        for (version, verb) in [(OLD, "was removed"), (NEW, "is new")] {
            for index in &matching.single[version] {
                let (profile, variant) = (&profiles[version][*index], variants[version][*index]);
                let parts = [profile.term, self.terms().is(kind), scope.context];
                let harm = if version == self.source {
                    self.terms().all(parts)
                } else {
                    Term::FALSE
                };
                let predicate = format!(": {} {verb}", profile.name(kind));
                self.note(scope, &variant.pointer, &predicate, harm);
            }
        }
        if self.side == Side::Input {
            self.arguments_of_lost_variants(scope, &matching, &profiles);
        }
        let mut partners = profiles.each_ref().map(|all| vec![Vec::new(); all.len()]);
        for [old, new] in &matching.pairs {
            partners[OLD][*old].push(*new);
            partners[NEW][*new].push(*old);
        }
        let mut pairs = Vec::new();
        for &[old, new] in &matching.pairs {
            let pair = [&profiles[OLD][old], &profiles[NEW][new]];
            let mut siblings = Siblings::default();
            for successor in matching.single[NEW].iter().chain(&partners[OLD][old]) {
                let successor = &profiles[NEW][*successor];
                if !successor.clashes_with(pair[OLD]) {
                    siblings.moved_names.extend(&successor.shape.names);
                }
            }
            siblings.is_shared = partners[OLD][old].len() + partners[NEW][new].len() > 2;
            for (tag, values) in &pair[self.target].tags {
                if siblings.is_shared && pair[self.source].tags.contains_key(tag) {
                    let values = self.terms().add(Form::Values(values.clone()));
                    siblings.focus.push(self.terms().has(tag, values));
                    siblings.tags.insert(tag.clone());
                }
            }
            let successors = matching.single[NEW].len() + partners[OLD][old].len();
            if !self.spend(successors + siblings.moved_names.len()) {
                break;
            }
            pairs.push(([variants[OLD][old], variants[NEW][new]], siblings));
        }
        let tags = pairs.iter().flat_map(|(_, siblings)| &siblings.tags);
        for tag in BTreeSet::from_iter(tags) {
            self.tag_values(scope, tag, &matching, &profiles);
        }
        pairs
    }

    fn profile(&mut self, version: usize, kind: ValueKind, of: &SchemaVariant<'a>) -> Profile<'a> {
        let innermost = &of.parts[of.parts.len().saturating_sub(1)..];
        let mut profile = Profile {
            term: of.term,
            own_term: self.term(version, innermost),
            ..Profile::default()
        };
        if kind == ValueKind::Object {
            profile.tags = self.terms().tags(of.term);
            profile.shape = self.shape(version, of);
        }
        profile
    }

    /// Compares the values that the paired variants of each version give `tag`.
    fn tag_values(&mut self, scope: &Scope, tag: &str, matching: &Matching, all: &Profiles<'a>) {
        let (mut values, mut declared) = ([BTreeSet::new(), BTreeSet::new()], [None; 2]);
        for version in [OLD, NEW] {
            for (index, profile) in all[version].iter().enumerate() {
                if let Some(own) = profile.tags.get(tag)
                    && !matching.single[version].contains(&index)
                {
                    values[version].extend(own.iter().cloned());
                    declared[version] = declared[version].or(profile.shape.declared.get(tag));
                }
            }
        }
        for (version, other) in [(OLD, NEW), (NEW, OLD)] {
            let beyond = &values[version] - &values[other];
            if let Some(nodes) = declared[version].filter(|_| !beyond.is_empty()) {
                let predicate = values_changed(version, &beyond);
                let beyond = self.terms().add(Form::Values(beyond));
                let parts = [self.terms().has(tag, beyond), scope.context];
                let harm = self.terms().all(parts);
                self.note(&scope.named(tag), &nodes[0].pointer, &predicate, harm);
            }
        }
    }

    /// Notes the arguments of a removed variant as gone, where another variant still allows its values without
    /// declaring them.
    fn arguments_of_lost_variants(&mut self, scope: &Scope, matching: &Matching, all: &Profiles) {
        let kept: HashSet<_> = all[NEW].iter().flat_map(|new| &new.shape.names).collect();
        for index in &matching.single[OLD] {
            let Profile { term, shape, .. } = &all[OLD][*index];
            let harm = self.terms().all([*term, scope.context]);
            let gone = Vec::from_iter(shape.names.iter().filter(|name| !kept.contains(name)));
            if !gone.is_empty() && self.solver.find(harm).is_none() {
                for name in gone {
                    let node = &shape.declared[name][0];
                    self.note_removal(&scope.named(name), node, "", Term::FALSE);
                }
            }
        }
    }
}
