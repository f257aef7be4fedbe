//! Gives each edit its verdict. `compatible` always rests on a proof that no value is harmed.

use super::outline::{EditKind, Outline, SchemaEdit, Scope};
use super::walk::Walk;
use super::witness::Validators;
use crate::diff::words::{self, whole};
use crate::diff::{Change, Verdict};
use crate::solver::logic::{Doubt, Term};
use crate::solver::solve::{Sample, Solver};
use serde_json::Value;
use std::cell::LazyCell;
use std::collections::HashMap;
use tooldef_core::schema::Side;

/// The steps of one search, beyond a share for each term.
const BASE_STEPS: usize = 500_000;
const STEPS_PER_TERM: usize = 100;

/// The searches of one schema may together take this many times the steps of one.
const FULL_SEARCHES: usize = 4;

/// The steps that each search still has after that.
const LAST_STEPS: usize = 2_000;

/// A witness is as large as the schema, so one for each edit would be its square. This many are always sought...
const ASSURED_WITNESSES: usize = 20;

/// ...and more, until they have taken this many steps.
const WITNESS_STEPS: usize = 200_000;

/// How many ways to one place are tried.
const MAX_ROUTES: usize = 16;

/// What became of a search for a harmed value.
enum Judgement {
    Harmless,
    Undecided(Doubt),
    Harmful(Option<Value>),
}

impl Judgement {
    fn verdict(&self) -> Verdict {
        match self {
            Self::Harmless => Verdict::Compatible,
            Self::Undecided(_) => Verdict::Unknown,
            Self::Harmful(_) => Verdict::Breaking,
        }
    }

    /// `change`, with this verdict if that is graver than its own.
    fn passed_on(self, mut change: Change) -> Change {
        change.verdict = change.verdict.max(self.verdict());
        match self {
            Self::Harmless => {}
            Self::Undecided(doubt) => {
                change.message += &format!("; {doubt}");
                change.gist.clone_from(&change.message);
            }
            Self::Harmful(witness) => change.witness = witness,
        }
        change
    }
}

struct EditJudge<'j, 'a> {
    solver: &'j mut Solver,
    outline: &'j Outline,
    validators: Validators<'j, 'a>,
    steps_per_search: usize,
    spent: usize,
    witnesses: usize,
    spent_on_witnesses: usize,
}

/// The changes that the edits of `walk` amount to. `substance` has the schemas without their prose: if those are equal,
/// nothing needs proving.
pub(super) fn changes(walk: &mut Walk<'_>, substance: &[Value; 2]) -> Vec<Change> {
    let (side, outline) = (walk.side, &walk.outline);
    let differs_in_substance = substance[0] != substance[1];
    let hash_of_all = LazyCell::new(|| words::hash(substance));
    let mut judge = EditJudge {
        steps_per_search: BASE_STEPS + STEPS_PER_TERM * walk.solver.terms.len(),
        solver: &mut walk.solver,
        outline,
        validators: Validators::new(&walk.documents, side),
        spent: 0,
        witnesses: 0,
        spent_on_witnesses: 0,
    };
    let overall = if differs_in_substance {
        judge.prove(outline.harm)
    } else {
        Judgement::Harmless
    };

    let (mut changes, mut places) = (Vec::<Change>::new(), HashMap::new());
    let mut gravest = Verdict::Compatible;
    for edit in &outline.edits {
        // Variants and references lead to one edit many times, and its gravest verdict counts.
        let (pointer, predicate) = (&edit.change.pointer, &edit.change.message);
        // A name that is only listed under `required` has no place of its own.
        let bare_name = edit.scope.path.rsplit('.').next();
        let bare_name = bare_name.filter(|_| pointer.ends_with("/required"));
        let earlier: Option<usize> = places.get(&(pointer, predicate, bare_name)).copied();
        if earlier.is_some_and(|index| changes[index].witness.is_some()) {
            continue;
        }
        let judgement = match overall {
            Judgement::Harmless => Judgement::Harmless,
            _ => judge.edit(edit),
        };
        gravest = gravest.max(judgement.verdict());
        let judgement = match (edit.kind, judgement) {
            (EditKind::Indirect, Judgement::Harmless) => continue,
            (EditKind::Gone, Judgement::Harmless | Judgement::Undecided(_)) => {
                Judgement::Harmful(None)
            }
            (_, judgement) => judgement,
        };
        let mut change = judgement.passed_on(edit.change.clone());
        let is_vague = edit.kind == EditKind::Indirect || bare_name.is_some();
        let is_untold = is_vague || words::is_abridged(predicate);
        change.untold = is_untold.then(|| change.untold.unwrap_or_else(|| *hash_of_all));
        let change = change.about(side, &edit.scope.path);
        match earlier {
            Some(index) if change.verdict > changes[index].verdict || change.witness.is_some() => {
                changes[index] = change
            }
            Some(_) => {}
            None => {
                places.insert((pointer, predicate, bare_name), changes.len());
                changes.push(change);
            }
        }
    }

    let of_whole = |judgement: Judgement, message: &str| Change {
        untold: Some(*hash_of_all),
        ..judgement.passed_on(Change::new("", Verdict::Compatible, message))
    };
    if overall.verdict() > gravest {
        let message = match (side, &overall) {
            (_, Judgement::Undecided(_)) => &format!("{} changed", whole(side)),
            (Side::Input, _) => "some arguments are no longer in the schema",
            (Side::Output, _) => "the output allows results that were not in the old schema",
        };
        changes.push(of_whole(overall, message));
    } else if differs_in_substance && outline.is_cut_short {
        let message = format!("{} may have more changes", whole(side));
        changes.push(of_whole(Judgement::Undecided(Doubt::Limit), &message));
    }
    changes
}

impl EditJudge<'_, '_> {
    fn find(&mut self, term: Term) -> Option<Sample> {
        let left = (FULL_SEARCHES * self.steps_per_search).saturating_sub(self.spent);
        let fuel = left.clamp(LAST_STEPS, self.steps_per_search);
        self.solver.fuel = fuel;
        let sample = self.solver.find(term);
        self.spent += fuel - self.solver.fuel;
        sample
    }

    /// Looks for a whole value that fits `harm`, and has the validators confirm it.
    fn prove(&mut self, harm: Term) -> Judgement {
        let Some(sample) = self.find(harm) else {
            return Judgement::Harmless;
        };
        if sample.doubt == Some(Doubt::Limit) {
            return Judgement::Undecided(Doubt::Limit);
        }
        match self.validators.confirm(&sample.value) {
            Ok(()) => Judgement::Harmful(Some(Value::clone(&sample.value))),
            // The search knows that a format is involved, but only the validators know which way it counts.
            Err(doubt) if sample.doubt == Some(Doubt::Format) => Judgement::Undecided(doubt),
            Err(doubt) => Judgement::Undecided(sample.doubt.unwrap_or(doubt)),
        }
    }

    fn edit(&mut self, edit: &SchemaEdit) -> Judgement {
        let Some(local) = self.find(edit.harm) else {
            return Judgement::Harmless;
        };
        if self.witnesses >= ASSURED_WITNESSES && self.spent_on_witnesses > WITNESS_STEPS {
            return match local.doubt {
                None if !edit.scope.has_other_way => Judgement::Harmful(None),
                None | Some(Doubt::Format) => Judgement::Undecided(Doubt::Limit),
                Some(doubt) => Judgement::Undecided(doubt),
            };
        }
        let spent_before = self.spent;
        let judgement = self.along_routes(&edit.scope, edit.harm);
        self.witnesses += 1;
        self.spent_on_witnesses += self.spent - spent_before;
        judgement
    }

    /// Looks for a whole value that has one fitting `harm` at `scope`, by each way that leads there.
    fn along_routes(&mut self, scope: &Scope, harm: Term) -> Judgement {
        let mut pending = vec![(scope, harm, vec![scope.site])];
        let (mut doubt, mut tried) = (None, 0);
        while let Some((scope, harm, passed)) = pending.pop() {
            if tried > MAX_ROUTES {
                return Judgement::Undecided(doubt.unwrap_or(Doubt::Limit));
            }
            let here = self.solver.terms.all([scope.context, harm]);
            if self.find(here).is_none() {
                tried += 1;
                continue;
            }
            let routes = &self.outline.routes[scope.site];
            let onward = routes
                .iter()
                .filter(|(parent, _)| !passed.contains(&parent.site));
            let onward: Vec<_> = onward.take(MAX_ROUTES).collect();
            if scope.site == 0 {
                let value = self.solver.terms.all([here, self.outline.harm]);
                match self.prove(value) {
                    Judgement::Harmless => {}
                    Judgement::Undecided(reason) => doubt = Some(reason),
                    harmful => return harmful,
                }
            }
            if onward.len() < routes.len() {
                doubt = doubt.or(Some(Doubt::Search));
            }
            tried += usize::from(onward.is_empty());
            for (parent, step) in onward.into_iter().rev() {
                let harm = step.some(&mut self.solver.terms, here);
                pending.push((parent, harm, [&passed[..], &[parent.site]].concat()));
            }
        }
        doubt.map_or(Judgement::Harmless, Judgement::Undecided)
    }
}
