//! Finds which variant of the old version became which of the new, and notes those that came or went.

use super::objects::Shape;
use super::types::{Pair, Variants, values_changed};
use super::walk::{Rule, Scope, Walk};
use super::{NEW, OLD};
use crate::diff::logic::{Form, Kind, Term};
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
            None if !self.shape.required.is_empty() => {
                let names: Vec<_> = self
                    .shape
                    .required
                    .iter()
                    .map(|name| format!("`{name}`"))
                    .collect();
                format!("the variant that requires {}", words::list(&names))
            }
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

/// How a pair stands to the other variants at its place.
#[derive(Default)]
pub(super) struct Kin<'a> {
    /// The names that the old variant may have handed on to other new variants.
    pub(super) handed_on: HashSet<&'a str>,
    /// Whether one of the two is in other pairs too, as when an object is split into variants or merged from them.
    pub(super) is_shared: bool,
    /// The tags of such a pair, whose values are compared for the place as a whole.
    pub(super) tags: BTreeSet<Rc<str>>,
    /// An object has the target's values for those tags, so that a witness is about this pair.
    pub(super) focus: Vec<Term>,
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
    /// The variants that correspond.
    pub(super) fn pair_up<'p>(
        &mut self,
        scope: &Scope,
        kind: Kind,
        variants: &Variants<'p, 'a>,
    ) -> Vec<(Pair<'p, 'a>, Kin<'a>)> {
        if let ([old], [new]) = (&variants[OLD][..], &variants[NEW][..]) {
            return vec![([old, new], Kin::default())];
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
        for (version, other) in [(OLD, NEW), (NEW, OLD)] {
            if matching.single[version].len() * profiles[other].len() <= MAX_WEIGHED {
                join_merged(&mut matching, &profiles, version, other);
            }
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
        let mut partners = profiles.each_ref().map(|all| vec![Vec::new(); all.len()]);
        for [old, new] in &matching.pairs {
            partners[OLD][*old].push(*new);
            partners[NEW][*new].push(*old);
        }
        let mut pairs = Vec::new();
        for [old, new] in matching.pairs {
            let heirs = matching.single[NEW].iter().chain(&partners[OLD][old]);
            let heirs: Vec<_> = heirs.map(|heir| &profiles[NEW][*heir]).collect();
            let mut kin = Kin {
                is_shared: partners[OLD][old].len() + partners[NEW][new].len() > 2,
                ..Kin::default()
            };
            for heir in heirs
                .iter()
                .filter(|heir| !heir.clashes_with(&profiles[OLD][old]))
            {
                kin.handed_on.extend(&heir.shape.names);
            }
            if kin.is_shared {
                let is_tag_in_both = |name: &&Rc<str>| profiles[NEW][new].tags.contains_key(*name);
                kin.tags.extend(
                    profiles[OLD][old]
                        .tags
                        .keys()
                        .filter(is_tag_in_both)
                        .cloned(),
                );
            }
            for tag in &kin.tags {
                let values = profiles[self.target][[old, new][self.target]].tags[tag].clone();
                let values = self.terms().add(Form::Values(values));
                kin.focus.push(self.terms().has(tag, values));
            }
            if !self.spend(heirs.len() + kin.handed_on.len()) {
                break;
            }
            pairs.push(([variants[OLD][old], variants[NEW][new]], kin));
        }
        for tag in pairs
            .iter()
            .flat_map(|(_, kin)| &kin.tags)
            .collect::<BTreeSet<_>>()
        {
            self.tag_values(scope, tag, &profiles, &matching.single);
        }
        pairs
    }

    /// Compares the values that the paired variants of each version give `tag`.
    fn tag_values(
        &mut self,
        scope: &Scope,
        tag: &str,
        profiles: &[Vec<Profile<'a>>; 2],
        single: &[BTreeSet<usize>; 2],
    ) {
        let paired = [OLD, NEW].map(|version| {
            let all = profiles[version].iter().enumerate();
            let tagged = all.filter(|(index, profile)| {
                !single[version].contains(index) && profile.tags.contains_key(tag)
            });
            tagged.map(|(_, profile)| profile).collect::<Vec<_>>()
        });
        let values = paired.each_ref().map(|paired| {
            paired
                .iter()
                .flat_map(|profile| profile.tags[tag].iter().cloned())
                .collect::<BTreeSet<_>>()
        });
        for (version, other) in [(OLD, NEW), (NEW, OLD)] {
            let beyond = &values[version] - &values[other];
            let declared = paired[version]
                .iter()
                .find_map(|profile| profile.shape.declared.get(tag));
            if let Some(nodes) = declared.filter(|_| !beyond.is_empty()) {
                let predicate = values_changed(version, &beyond);
                let beyond = self.terms().add(Form::Values(beyond));
                let parts = [self.terms().has(tag, beyond), scope.context];
                let harm = self.terms().all(parts);
                self.note(
                    &scope.named(tag),
                    &nodes[0].pointer,
                    predicate,
                    harm,
                    Rule::Plain,
                );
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

/// Joins each single variant of `version` to a variant of the `other` that stands for several.
fn join_merged(
    matching: &mut Matching,
    profiles: &[Vec<Profile<'_>>; 2],
    version: usize,
    other: usize,
) {
    for index in matching.single[version].clone() {
        let Profile { shape, .. } = &profiles[version][index];
        let takes_it = |merged: &Profile<'_>| {
            !shape.names.is_empty()
                && shape
                    .names
                    .iter()
                    .all(|name| merged.shape.declared.contains_key(name))
                && merged.shape.required.is_subset(&shape.required)
                && !merged.clashes_with(&profiles[version][index])
        };
        if let Some(merged) = profiles[other].iter().position(takes_it) {
            matching.join(if version == OLD {
                [index, merged]
            } else {
                [merged, index]
            });
        }
    }
}
