//! Finds which variant of the old version became which of the new, and notes those that came or went.

use super::objects::Shape;
use super::types::{Pair, Variants};
use super::walk::{Rule, Scope, Walk};
use super::{NEW, OLD};
use crate::diff::logic::{Kind, Term};
use crate::diff::words;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::Hash;
use std::rc::Rc;
use tooldef::convert::Side;

/// How many pairs of variants are weighed against each other at one place.
const MAX_WEIGHED: usize = 10_000;

/// What tells a variant from its siblings.
struct Profile<'a> {
    term: Term,
    tags: BTreeMap<Rc<str>, BTreeSet<String>>,
    shape: Shape<'a>,
}

impl Profile<'_> {
    fn clashes_with(&self, other: &Self) -> bool {
        self.tags.iter().any(|(name, values)| {
            other
                .tags
                .get(name)
                .is_some_and(|others| values.is_disjoint(others))
        })
    }

    /// From 0 for variants that have nothing to do with each other, to 1000.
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

    /// Such as "the variant with `kind` "url"".
    fn name(&self, kind: Kind) -> String {
        match self.tags.iter().min_by_key(|(_, values)| values.len()) {
            Some((name, values)) => format!("the variant with `{name}` {}", words::list(values)),
            None if self.shape.names.is_empty() => format!("one {} variant", kind.name()),
            None => {
                let names: Vec<_> = self
                    .shape
                    .names
                    .iter()
                    .map(|name| format!("`{name}`"))
                    .collect();
                format!("the variant with {}", words::list(&names))
            }
        }
    }
}

/// Indices of variants: those paired, and each version's others.
struct Matching {
    pairs: Vec<[usize; 2]>,
    single: [BTreeSet<usize>; 2],
}

impl Matching {
    fn join(&mut self, pair: [usize; 2]) {
        self.single[OLD].remove(&pair[OLD]);
        self.single[NEW].remove(&pair[NEW]);
        self.pairs.push(pair);
    }

    /// Joins the single variants that share a key with no third.
    fn join_by<K: Eq + Hash>(&mut self, key: impl Fn(usize, usize) -> Option<K>) {
        let mut groups: HashMap<K, [Vec<usize>; 2]> = HashMap::new();
        for version in [OLD, NEW] {
            for index in &self.single[version] {
                if let Some(key) = key(version, *index) {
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
}

impl<'a> Walk<'_, 'a> {
    /// The pairs, each with the names that its old variant may have handed on to other new variants.
    pub(super) fn pair_up<'p>(
        &mut self,
        scope: &Scope,
        kind: Kind,
        variants: &Variants<'p, 'a>,
    ) -> Vec<(Pair<'p, 'a>, HashSet<&'a str>)> {
        if let ([old], [new]) = (&variants[OLD][..], &variants[NEW][..]) {
            return vec![([old, new], HashSet::new())];
        }
        let profiles = [OLD, NEW].map(|version| {
            let profile = |variant: &&super::place::Variant<'a>| match kind {
                Kind::Object => Profile {
                    term: variant.term,
                    tags: self.terms().tags(variant.term),
                    shape: self.shape(version, variant),
                },
                _ => Profile {
                    term: variant.term,
                    tags: BTreeMap::new(),
                    shape: Shape::default(),
                },
            };
            variants[version].iter().map(profile).collect::<Vec<_>>()
        });
        let own_terms = [OLD, NEW].map(|version| {
            let innermost = |variant: &&super::place::Variant<'a>| {
                self.term(
                    version,
                    &variant.parts[variant.parts.len().saturating_sub(1)..],
                )
            };
            variants[version].iter().map(innermost).collect::<Vec<_>>()
        });
        let mut matching = Matching {
            pairs: Vec::new(),
            single: profiles.each_ref().map(|all| (0..all.len()).collect()),
        };
        matching.join_by(|version, index| Some(own_terms[version][index]));
        matching.join_by(|version, index| {
            Some(&profiles[version][index].tags).filter(|tags| !tags.is_empty())
        });
        if matching.single[OLD].len() * matching.single[NEW].len() <= MAX_WEIGHED {
            join_alike(&mut matching, &profiles);
        }
        let heirs = matching.single[NEW].clone();
        if matching.single[self.source].len() * profiles[self.target].len() <= MAX_WEIGHED {
            self.join_merged(&mut matching, &profiles);
        }

        for (version, verb) in [(OLD, "was removed"), (NEW, "is new")] {
            for index in &matching.single[version] {
                let profile = &profiles[version][*index];
                let parts = [profile.term, self.terms().is(kind), scope.context];
                let harm = if version == self.source {
                    self.terms().all(parts)
                } else {
                    Term::FALSE
                };
                self.note(
                    scope,
                    &variants[version][*index].pointer,
                    format!(": {} {verb}", profile.name(kind)),
                    harm,
                    Rule::Plain,
                );
            }
        }
        if self.side == Side::Input {
            self.arguments_of_lost_variants(scope, &matching, &profiles);
        }
        matching.pairs.sort_unstable();
        let with_heirs = |[old, new]: [usize; 2]| {
            let heirs = heirs
                .iter()
                .map(|heir| &profiles[NEW][*heir])
                .filter(|heir| !heir.clashes_with(&profiles[OLD][old]));
            let names: HashSet<_> = heirs
                .flat_map(|heir| heir.shape.names.iter().copied())
                .collect();
            self.spend(names.len())
                .then_some(([variants[OLD][old], variants[NEW][new]], names))
        };
        matching.pairs.into_iter().map_while(with_heirs).collect()
    }

    /// Joins each single variant of the source to a variant of the target that stands for several.
    fn join_merged(&self, matching: &mut Matching, profiles: &[Vec<Profile<'a>>; 2]) {
        for index in matching.single[self.source].clone() {
            let profile = &profiles[self.source][index];
            let takes_it = |other: &Profile<'_>| {
                let declares_all = profile
                    .shape
                    .names
                    .iter()
                    .all(|name| other.shape.declared.contains_key(name));
                !profile.shape.names.is_empty()
                    && declares_all
                    && other.shape.required.is_subset(&profile.shape.required)
                    && !other.clashes_with(profile)
            };
            if let Some(other) = profiles[self.target].iter().position(takes_it) {
                matching.join(if self.source == OLD {
                    [index, other]
                } else {
                    [other, index]
                });
            }
        }
    }

    /// An open variant may go on accepting the values of one that is gone, while nothing reads their arguments.
    fn arguments_of_lost_variants(
        &mut self,
        scope: &Scope,
        matching: &Matching,
        profiles: &[Vec<Profile<'a>>; 2],
    ) {
        let declared: HashSet<_> = profiles[NEW]
            .iter()
            .flat_map(|profile| &profile.shape.names)
            .collect();
        for profile in matching.single[OLD]
            .iter()
            .map(|index| &profiles[OLD][*index])
        {
            let parts = [profile.term, scope.context];
            let harm = self.terms().all(parts);
            let gone: Vec<_> = profile
                .shape
                .names
                .iter()
                .filter(|name| !declared.contains(name))
                .collect();
            if !gone.is_empty() && self.solver.find(harm).is_none() {
                for name in gone {
                    self.note(
                        &scope.named(name),
                        &profile.shape.declared[name][0].pointer,
                        " was removed".to_owned(),
                        Term::FALSE,
                        Rule::Gone,
                    );
                }
            }
        }
    }
}

/// Joins single variants, the most alike first.
fn join_alike(matching: &mut Matching, profiles: &[Vec<Profile<'_>>; 2]) {
    let pairs = matching.single[OLD]
        .iter()
        .flat_map(|old| matching.single[NEW].iter().map(|new| [*old, *new]));
    let mut weighed: Vec<_> = pairs
        .map(|pair| {
            (
                profiles[OLD][pair[OLD]].likeness(&profiles[NEW][pair[NEW]]),
                pair,
            )
        })
        .collect();
    weighed.sort_by_key(|(likeness, _)| std::cmp::Reverse(*likeness));
    for (likeness, [old, new]) in weighed {
        if likeness > 0
            && matching.single[OLD].contains(&old)
            && matching.single[NEW].contains(&new)
        {
            matching.join([old, new]);
        }
    }
}
