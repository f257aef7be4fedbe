//! Compares the types and the listed values that two versions allow at one place, however each spells them.

use super::outline::Scope;
use super::walk::Walk;
use super::{NEW, OLD};
use crate::diff::words;
use crate::solver::logic::{Form, Term, ValueKind};
use crate::solver::place::{PlaceView, SchemaVariant};
use std::collections::{BTreeMap, BTreeSet};
use tooldef_core::schema::Side;

/// Each version's variants.
pub(super) type Variants<'p, 'a> = [Vec<&'p SchemaVariant<'a>>; 2];

/// A variant of each version.
pub(super) type Pair<'p, 'a> = [&'p SchemaVariant<'a>; 2];

/// What one version allows.
#[derive(Default)]
struct TypeSurvey<'p, 'a> {
    kinds: BTreeSet<ValueKind>,
    /// The variants that do not list their values. There is only one null, so it has no entry.
    open: BTreeMap<ValueKind, Vec<&'p SchemaVariant<'a>>>,
    /// The variants that do.
    lists: BTreeMap<BTreeSet<String>, &'p SchemaVariant<'a>>,
    values: BTreeSet<String>,
    /// Whether the open variants take only whole numbers.
    is_integer: bool,
}

impl TypeSurvey<'_, '_> {
    fn type_name(&self) -> String {
        let names = self.kinds.iter().map(|kind| match kind {
            ValueKind::Number if self.is_integer => "integer",
            kind => kind.name(),
        });
        match self.kinds.len() {
            0 => "nothing".to_owned(),
            kinds if kinds == ValueKind::ALL.len() && !self.is_integer => "anything".to_owned(),
            _ => names.collect::<Vec<_>>().join(" or "),
        }
    }

    fn loses_only_null(&self, new: &Self) -> bool {
        let lost = self.kinds.difference(&new.kinds);
        self.is_integer == new.is_integer
            && new.kinds.is_subset(&self.kinds)
            && lost.eq([&ValueKind::Null])
    }

    /// Whether it allows some values of `kind`, and lists them all.
    fn lists(&self, kind: ValueKind) -> bool {
        self.kinds.contains(&kind) && !self.open.contains_key(&kind)
    }
}

impl<'a> Walk<'a> {
    /// Notes the edits of types and lists. Returns the open variants of each kind that both versions have some of,
    /// and the listing variants that correspond.
    pub(super) fn types<'p>(
        &mut self,
        scope: &Scope,
        places: &'p [PlaceView<'a>; 2],
    ) -> (Vec<(ValueKind, Variants<'p, 'a>)>, Vec<Pair<'p, 'a>>) {
        let surveys = places.each_ref().map(|place| self.survey(place));
        let [old, new] = &surveys;
        let compares_numbers = surveys
            .iter()
            .all(|survey| survey.open.contains_key(&ValueKind::Number));
        let nullable = places.each_ref().map(|place| {
            let mut parts = place.variants.iter().flat_map(|variant| &variant.parts);
            parts.any(|part| part.schema["nullable"] == true)
        });
        if old.kinds != new.kinds || compares_numbers && old.is_integer != new.is_integer {
            let allowed = surveys.each_ref().map(|survey| self.type_term(survey));
            let parts = [self.lost(allowed), scope.context];
            let harm = self.terms().all(parts);
            let predicate = if !old.loses_only_null(new) {
                let [old, new] = [old, new].map(TypeSurvey::type_name);
                &format!(": the type changed from {old} to {new}")
            } else if self.side == Side::Input && scope.is_optional {
                ": null is no longer in the schema, and the argument can be left out"
            } else {
                ": null is no longer in the schema"
            };
            self.note(scope, &pointer(places, &["type"]), predicate, harm);
        } else if nullable[OLD] != nullable[NEW] {
            let parts = [self.terms().is(ValueKind::Null), scope.context];
            let harm = self.terms().all(parts);
            let verb = if nullable[NEW] { "added" } else { "removed" };
            let predicate = format!(": `nullable` was {verb}");
            self.note(scope, &pointer(places, &["nullable"]), &predicate, harm);
        }

        let at = pointer(places, &["enum", "const"]);
        for (version, other, limited) in [
            (OLD, new, "is no longer limited to"),
            (NEW, old, "is now limited to"),
        ] {
            let own = &surveys[version];
            // The values that the other version lacks, though it lists some of their kind.
            let mut beyond = &own.values - &other.values;
            beyond.retain(|text| other.lists(ValueKind::of_text(text)));
            if !beyond.is_empty() {
                let predicate = values_changed(version, &beyond);
                let quoted = words::hash_of_list(&beyond);
                let parts = [self.terms().add(Form::Values(beyond)), scope.context];
                let harm = self.terms().all(parts);
                self.note(scope, &at, &predicate, harm).change.untold = Some(quoted);
            }
            // The values of kinds that only the other version leaves open.
            let is_limited = |kind| own.lists(kind) && other.open.contains_key(&kind);
            let mut limits = own.values.clone();
            limits.retain(|text| is_limited(ValueKind::of_text(text)));
            if !limits.is_empty() {
                let kinds = limits.iter().map(|text| ValueKind::of_text(text));
                let parts = [self.any_of(kinds), scope.context];
                let harm = self.terms().all(parts);
                let predicate = format!(" {limited} {}", words::list(&limits));
                self.note(scope, &at, &predicate, harm);
            }
        }

        let mut listing = Vec::new();
        let has_one_each = old.lists.len() == 1 && new.lists.len() == 1;
        for (values, variant) in &new.lists {
            let only = old.lists.values().next().filter(|_| has_one_each);
            listing.extend(only.or(old.lists.get(values)).map(|old| [*old, *variant]));
        }
        let open = old.open.iter().filter_map(|(kind, variants)| {
            Some((*kind, [variants.clone(), new.open.get(kind)?.clone()]))
        });
        (open.collect(), listing)
    }

    fn survey<'p>(&mut self, place: &'p PlaceView<'a>) -> TypeSurvey<'p, 'a> {
        let mut survey = TypeSurvey::default();
        for variant in &place.variants {
            if let Some(mut values) = self.terms().listed(variant.term) {
                // A union with one branch for each value is long, and need not be asked about each.
                if place.variants.len() == 1 {
                    values.retain(|text| {
                        serde_json::from_str(text)
                            .is_ok_and(|value| self.solver.holds(variant.term, &value) != Ok(false))
                    });
                }
                let kinds = values.iter().map(|text| ValueKind::of_text(text));
                survey.kinds.extend(kinds);
                values.remove("null");
                survey.values.extend(values.iter().cloned());
                if !values.is_empty() {
                    survey.lists.insert(values, variant);
                }
                continue;
            }
            for kind in ValueKind::ALL {
                if variant.admits(self.terms(), kind) {
                    survey.kinds.insert(kind);
                    survey.open.entry(kind).or_default().push(variant);
                }
            }
        }
        survey.open.remove(&ValueKind::Null);
        let terms = self.terms();
        let whole = terms.whole();
        let is_integer = |variant: &&SchemaVariant<'_>| {
            let number = terms.narrow(variant.term, ValueKind::Number);
            terms.conjuncts(number).contains(&whole)
        };
        let numbers = survey.open.get(&ValueKind::Number);
        survey.is_integer = numbers.is_some_and(|variants| variants.iter().all(is_integer));
        survey
    }

    fn any_of(&mut self, kinds: impl Iterator<Item = ValueKind>) -> Term {
        let each: Vec<_> = kinds.map(|kind| self.terms().is(kind)).collect();
        self.terms().any(each)
    }

    fn type_term(&mut self, survey: &TypeSurvey<'_, 'a>) -> Term {
        let mut parts = vec![self.any_of(survey.kinds.iter().copied())];
        if survey.is_integer {
            parts.push(self.terms().whole());
        }
        self.terms().all(parts)
    }
}

/// What to say of `values` that only `version` allows.
pub(super) fn values_changed(version: usize, values: &BTreeSet<String>) -> String {
    let verb = if version == OLD {
        "can no longer be"
    } else {
        "can now also be"
    };
    format!(" {verb} {}", words::list(values))
}

/// The first of `keywords` that the place has outside its unions, in the new version or else the old; or the place.
fn pointer(places: &[PlaceView<'_>; 2], keywords: &[&str]) -> String {
    let keyword_in = |version: usize| {
        places[version].whole.parts.iter().find_map(|part| {
            let has = |name: &&&str| part.schema.get(name).is_some();
            Some(format!("{}/{}", part.pointer, keywords.iter().find(has)?))
        })
    };
    let old = || keyword_in(OLD).filter(|_| places[NEW].variants.len() == 1);
    keyword_in(NEW)
        .or_else(old)
        .unwrap_or_else(|| places[NEW].whole.pointer.to_string())
}
