//! Finds which variant of the old version became which of the new.

use super::shape::ObjectShape;
use super::{NEW, OLD};
use crate::diff::words;
use crate::solver::logic::{Term, ValueKind};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;
use std::rc::Rc;

/// How many pairs of variants are weighed against each other at one place.
const MAX_WEIGHED: usize = 10_000;

/// What tells a variant from its siblings.
#[derive(Default)]
pub(super) struct Profile<'a> {
    pub(super) term: Term,
    /// What its innermost schema says.
    pub(super) own_term: Term,
    pub(super) tags: BTreeMap<Rc<str>, BTreeSet<String>>,
    pub(super) shape: ObjectShape<'a>,
}

impl Profile<'_> {
    pub(super) fn clashes_with(&self, other: &Self) -> bool {
        let mut tags = self.tags.iter();
        tags.any(|(name, own)| other.tags.get(name).is_some_and(|set| own.is_disjoint(set)))
    }

    /// The share of names that the two have in common, in thousandths. It is 0 if their tags differ.
    fn likeness(&self, other: &Self) -> usize {
        let (names, others) = (&self.shape.declared, &other.shape.declared);
        let shared = names
            .keys()
            .filter(|name| others.contains_key(*name))
            .count();
        match names.len().min(others.len()) {
            _ if self.clashes_with(other) => 0,
            0 => 1,
            _ => 1000 * shared / (names.len() + others.len() - shared),
        }
    }

    /// Whether it may have been merged from `part` and others, or split into them.
    fn stands_for(&self, part: &Self) -> bool {
        let is_declared = |name| self.shape.declared.contains_key(name);
        !part.shape.names.is_empty()
            && part.shape.names.iter().all(is_declared)
            && self.shape.required.is_subset(&part.shape.required)
            && !self.clashes_with(part)
    }

    /// Such as "the variant with `kind` "url"".
    pub(super) fn name(&self, kind: ValueKind) -> String {
        match self.tags.iter().min_by_key(|(_, values)| values.len()) {
            Some((name, values)) => format!("the variant with `{name}` {}", words::list(values)),
            None if !self.shape.required.is_empty() => {
                format!("the variant that requires {}", listed(&self.shape.required))
            }
            None if self.shape.names.is_empty() => format!("one {} variant", kind.name()),
            None => format!("the variant with {}", listed(&self.shape.names)),
        }
    }
}

/// Those of each version's variants.
pub(super) type Profiles<'a> = [Vec<Profile<'a>>; 2];

/// Indices of variants: those paired, and each version's others.
pub(super) struct Matching {
    pub(super) pairs: Vec<[usize; 2]>,
    pub(super) single: [BTreeSet<usize>; 2],
}

impl Matching {
    pub(super) fn new(profiles: &Profiles<'_>) -> Self {
        let mut matching = Matching {
            pairs: Vec::new(),
            single: profiles.each_ref().map(|all| (0..all.len()).collect()),
        };
        matching.join_by(profiles, |profile| Some(profile.own_term));
        matching.join_by(profiles, |profile| {
            Some(&profile.tags).filter(|tags| !tags.is_empty())
        });
        matching.join_alike(profiles);
        matching.join_merged(profiles, OLD, NEW);
        matching.join_merged(profiles, NEW, OLD);
        matching.pairs.sort_unstable();
        matching
    }

    fn join(&mut self, pair: [usize; 2]) {
        self.single[OLD].remove(&pair[OLD]);
        self.single[NEW].remove(&pair[NEW]);
        self.pairs.push(pair);
    }

    /// Joins the single variants that share a key with no third.
    fn join_by<'p, 'a, K: Eq + Hash>(
        &mut self,
        profiles: &'p Profiles<'a>,
        key: fn(&'p Profile<'a>) -> Option<K>,
    ) {
        let mut groups: HashMap<K, [Vec<usize>; 2]> = HashMap::new();
        for version in [OLD, NEW] {
            for index in &self.single[version] {
                if let Some(key) = key(&profiles[version][*index]) {
                    groups.entry(key).or_default()[version].push(*index);
                }
            }
        }
        for [old, new] in groups.into_values() {
            if let ([old], [new]) = (&old[..], &new[..]) {
                self.join([*old, *new]);
            }
        }
    }

    /// Joins single variants, the most alike first.
    fn join_alike(&mut self, profiles: &Profiles<'_>) {
        let [olds, news] = &self.single;
        if olds.len() * news.len() > MAX_WEIGHED {
            return;
        }
        let likeness = |[old, new]: [usize; 2]| profiles[OLD][old].likeness(&profiles[NEW][new]);
        let with_each = |old: &usize| Vec::from_iter(news.iter().map(|new| [*old, *new]));
        let mut pairs: Vec<_> = olds.iter().flat_map(with_each).collect();
        pairs.sort_by_cached_key(|pair| Reverse(likeness(*pair)));
        for [old, new] in pairs.into_iter().take_while(|pair| likeness(*pair) > 0) {
            if self.single[OLD].contains(&old) && self.single[NEW].contains(&new) {
                self.join([old, new]);
            }
        }
    }

    /// Joins each single variant of `version` to a variant of the `other` that stands for several.
    fn join_merged(&mut self, profiles: &Profiles<'_>, version: usize, other: usize) {
        if self.single[version].len() * profiles[other].len() > MAX_WEIGHED {
            return;
        }
        for index in self.single[version].clone() {
            let takes_it = |merged: &Profile<'_>| merged.stands_for(&profiles[version][index]);
            if let Some(merged) = profiles[other].iter().position(takes_it) {
                let mut pair = [index; 2];
                pair[other] = merged;
                self.join(pair);
            }
        }
    }
}

fn listed<'a>(names: impl IntoIterator<Item = &'a &'a str>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    words::list(&names)
}
