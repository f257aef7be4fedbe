//! Walks two schemas side by side and lists their edits, each with the values that it could harm.
//!
//! The walk decides nothing. Where it pairs the wrong parts a message is less apt, but the verdict on the whole stands.

use super::outline::{EditKind, Outline, SchemaEdit, Scope};
use super::{NEW, OLD, source_and_target};
use crate::diff::{Change, Verdict};
use crate::solver::logic::{CompiledDocument, MAX_DEPTH, Term, Terms, ValueKind, ValueStep};
use crate::solver::place::{PlaceView, SchemaAt, SchemaVariant};
use crate::solver::solve::Solver;
use serde_json::Value;
use std::collections::HashMap;
use tooldef_core::schema::Side;

/// The steps of a walk, beyond a share for each term.
const BASE_STEPS: usize = 200_000;
const STEPS_PER_TERM: usize = 50;

/// The schemas that each version has for one place.
type Nodes<'a> = [Vec<SchemaAt<'a>>; 2];

pub(super) struct Walk<'a> {
    pub(super) solver: Solver,
    pub(super) documents: [CompiledDocument<'a>; 2],
    pub(super) side: Side,
    pub(super) source: usize,
    pub(super) target: usize,
    /// Old callers are assumed not to send a new optional argument. Without one, nothing is assumed.
    pub(super) has_new_optional: bool,
    pub(super) outline: Outline,
    /// For the schemas of each place: its index, and what is assumed of old callers' values there.
    sites: HashMap<[Vec<*const Value>; 2], (usize, Term)>,
    steps: usize,
    depth: usize,
}

impl<'a> Walk<'a> {
    /// Makes the whole walk.
    pub(super) fn over(side: Side, schemas: [&'a Value; 2]) -> Self {
        let [source, target] = source_and_target(side);
        let mut walk = Self {
            solver: Solver::new(&schemas),
            documents: schemas.map(CompiledDocument::new),
            side,
            source,
            target,
            has_new_optional: false,
            outline: Outline::default(),
            sites: HashMap::new(),
            steps: 0,
            depth: 0,
        };
        let nodes = schemas.map(|schema| vec![SchemaAt::new(schema, "")]);
        let roots = [OLD, NEW].map(|version| walk.term(version, &nodes[version]));
        let size = walk.terms().len() + walk.documents[OLD].size() + walk.documents[NEW].size();
        walk.steps = BASE_STEPS + STEPS_PER_TERM * size;
        walk.solver.fuel = walk.steps;
        let assumed = walk.site(Scope::default(), None, nodes);
        let mut harmed = vec![roots[source], !roots[target]];
        harmed.extend(walk.has_new_optional.then_some(assumed));
        // Arguments are an object, whatever else a schema lets through.
        harmed.extend((side == Side::Input).then(|| walk.terms().is(ValueKind::Object)));
        walk.outline.harm = walk.terms().all(harmed);
        walk
    }

    pub(super) fn terms(&mut self) -> &mut Terms {
        &mut self.solver.terms
    }

    /// What `nodes` of one version say together.
    pub(super) fn term(&mut self, version: usize, nodes: &[SchemaAt<'a>]) -> Term {
        let each: Vec<_> = nodes
            .iter()
            .map(|node| self.documents[version].term(&mut self.solver.terms, node.schema))
            .collect();
        self.terms().all(each)
    }

    /// The values that fit the source's term of a pair and not the target's.
    pub(super) fn lost(&mut self, pair: [Term; 2]) -> Term {
        let lost = [pair[self.source], !pair[self.target]];
        self.terms().all(lost)
    }

    /// Notes a plain edit at the pointer `at`. `predicate` follows the subject in its message.
    pub(super) fn note(
        &mut self,
        scope: &Scope,
        at: &str,
        predicate: &str,
        harm: Term,
    ) -> &mut SchemaEdit {
        let index = self.outline.edits.len();
        self.outline.edits.push(SchemaEdit {
            scope: scope.clone(),
            change: Change::new(at, Verdict::Compatible, predicate),
            harm,
            kind: EditKind::Plain,
        });
        &mut self.outline.edits[index]
    }

    /// Counts `steps`, and says whether the walk may go on.
    pub(super) fn spend(&mut self, steps: usize) -> bool {
        self.steps = self.steps.saturating_sub(steps);
        self.outline.is_cut_short |= self.steps == 0 || self.depth >= MAX_DEPTH;
        !self.outline.is_cut_short
    }

    /// Compares the parts that `step` reaches, which have the `scope` of their parent under a name of their own.
    /// Returns what is assumed of the parent.
    pub(super) fn descend(&mut self, scope: Scope, step: ValueStep, nodes: Nodes<'a>) -> Term {
        let assumed = self.site(scope, Some(step.clone()), nodes);
        step.every(self.terms(), assumed)
    }

    fn site(&mut self, mut scope: Scope, step: Option<ValueStep>, nodes: Nodes<'a>) -> Term {
        let Some(first) = nodes.iter().flatten().next() else {
            return Term::TRUE;
        };
        let route = step.map(|step| (scope.clone(), step));
        let key = [OLD, NEW].map(|version| nodes[version].iter().map(SchemaAt::address).collect());
        if let Some((site, assumed)) = self.sites.get(&key) {
            self.outline.routes[*site].extend(route);
            return *assumed;
        }
        if !self.spend(1) {
            return Term::TRUE;
        }
        let link = self.terms().link();
        scope.site = self.outline.routes.len();
        self.outline.routes.push(Vec::from_iter(route));
        self.sites.insert(key.clone(), (scope.site, link));

        let places = [OLD, NEW].map(|version| {
            let (document, terms) = (&mut self.documents[version], &mut self.solver.terms);
            PlaceView::new(document, terms, &nodes[version], &first.pointer)
        });
        scope.context = self.lost(places.each_ref().map(|place| place.whole.term));
        self.depth += 1;
        let assumed = self.places(&scope, &places);
        self.depth -= 1;
        self.terms().define(link, assumed);
        self.sites.insert(key, (scope.site, assumed));
        assumed
    }

    fn places(&mut self, scope: &Scope, places: &[PlaceView<'a>; 2]) -> Term {
        let variants = places.iter().flat_map(|place| &place.variants);
        if !self.spend(variants.map(|variant| variant.parts.len()).sum()) {
            return Term::TRUE;
        }
        let (open, mut described) = self.types(scope, places);
        let mut assumed = Vec::new();
        for (kind, variants) in open {
            let pairs = self.pair_up(scope, kind, &variants);
            // A value counts if any one variant accounts for it.
            let mut by_variant: HashMap<Term, Vec<Term>> = HashMap::new();
            for (pair, siblings) in pairs {
                let parts = [scope.context, pair[self.source].term, self.terms().is(kind)];
                let mut inner = scope.clone();
                inner.context = self.terms().all([&parts[..], &siblings.focus].concat());
                inner.has_other_way |= variants[self.target].len() != 1;
                self.keywords(&inner, kind, pair);
                let taken = match kind {
                    ValueKind::Object => self.objects(&inner, pair, &siblings),
                    ValueKind::Array => self.arrays(&inner, pair),
                    _ => Term::TRUE,
                };
                let source = pair[self.source].term;
                by_variant.entry(source).or_default().push(taken);
                described.push(pair);
            }
            assumed.push(self.assumed(kind, &places[self.source].variants, by_variant));
        }
        if described.is_empty() {
            described.push(places.each_ref().map(|place| &place.whole));
        }
        for pair in described {
            self.annotations(scope, pair);
        }
        self.overlaps(scope, &places[self.target]);
        self.terms().all(assumed)
    }

    /// The term that a value of `kind` fits some variant, together with what is assumed of that variant.
    fn assumed(
        &mut self,
        kind: ValueKind,
        variants: &[SchemaVariant<'a>],
        by_variant: HashMap<Term, Vec<Term>>,
    ) -> Term {
        let mut taken = by_variant.values().flatten();
        if taken.all(|taken| *taken == Term::TRUE) {
            return Term::TRUE;
        }
        let terms = self.terms();
        let cases = variants.iter().map(|variant| {
            let taken = by_variant.get(&variant.term).into_iter().flatten().copied();
            terms.all(taken.chain((variants.len() > 1).then_some(variant.term)))
        });
        let cases: Vec<_> = cases.collect();
        let any = terms.any(cases);
        terms.when(kind, any)
    }

    /// Loosening or adding a branch of a `oneOf` refuses the values that now fit two.
    fn overlaps(&mut self, scope: &Scope, place: &PlaceView<'a>) {
        for part in &place.exclusive {
            let (document, terms) = (&mut self.documents[self.target], &mut self.solver.terms);
            let branches = document.list(part.schema, "oneOf");
            let branches = document.terms(terms, branches);
            let parts = [
                terms.any(branches),
                !document.keyword(terms, part.schema, "oneOf"),
                scope.context,
            ];
            let harm = terms.all(parts);
            let predicate = match self.side {
                Side::Input => ": a value that was valid now fits more than one branch of `oneOf`",
                Side::Output => ": a value can now fit more than one branch of the old `oneOf`",
            };
            let at = format!("{}/oneOf", part.pointer);
            self.note(scope, &at, predicate, harm).kind = EditKind::Indirect;
        }
    }
}
