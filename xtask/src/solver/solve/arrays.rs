//! Finds an array, by giving each demand for "some item that..." a position.

use super::{Sample, Solver, best};
use crate::solver::logic::ValueStep::{Item, ItemsFrom};
use crate::solver::logic::{Doubt, Form, Term, canonical};
use serde_json::Value;
use std::collections::BTreeSet;

#[derive(Default)]
struct ArrayPlan {
    /// What each leading item must fit. All later positions are alike, so a demand needs to try only the next.
    leading: Vec<Vec<Term>>,
    /// What each later item must fit.
    later: Vec<Term>,
    longest: usize,
    /// Whether all items must differ, or two must be equal.
    unique: Option<bool>,
    /// Whether at least, or else fewer than, so many items must fit a term.
    counts: Vec<(bool, u64, Term)>,
}

impl ArrayPlan {
    fn at(&self, index: usize) -> &[Term] {
        self.leading.get(index).unwrap_or(&self.later)
    }
}

impl Solver {
    pub(super) fn array(&mut self, atoms: &[Term]) -> Option<Sample> {
        let (mut length, longest) = self.sizes(atoms)?;
        let mut plan = ArrayPlan {
            longest,
            ..ArrayPlan::default()
        };
        let (mut items, mut tails, mut demands) = (Vec::new(), Vec::new(), Vec::new());
        for atom in atoms {
            match (&*self.terms.form(*atom), atom.is_positive()) {
                (Form::Every(Item(index), item), true) => items.push((*index, *item)),
                (Form::Every(Item(index), item), false) => {
                    items.push((*index, !*item));
                    length = length.max(index + 1);
                }
                (Form::Every(ItemsFrom(from), item), true) => tails.push((*from, *item)),
                (Form::Every(ItemsFrom(from), item), false) => demands.push((*from, !*item)),
                (Form::Unique, unique) => plan.unique = Some(unique),
                (Form::Count(count, item), at_least) => plan.counts.push((at_least, *count, *item)),
                _ => {}
            }
        }
        for (_, least, item) in plan.counts.iter().filter(|count| count.0) {
            if plan
                .counts
                .iter()
                .any(|(at_least, cap, capped)| !at_least && cap <= least && capped == item)
            {
                return None;
            }
            length = length.max(usize::try_from(*least).unwrap_or(usize::MAX));
            demands.push((0, *item));
        }
        if length > longest {
            return None;
        }

        let ends = items
            .iter()
            .map(|(index, _)| index + 1)
            .chain(tails.iter().chain(&demands).map(|(from, _)| *from));
        plan.leading = vec![Vec::new(); ends.max().unwrap_or(0)];
        for (index, item) in items {
            plan.leading[index].push(item);
        }
        for (from, item) in tails {
            for terms in &mut plan.leading[from..] {
                terms.push(item);
            }
            plan.later.push(item);
        }
        let sample = self.place_items(&mut plan, &demands, length)?;
        // Counts are met greedily, which may fail where another choice would not.
        let is_miscounted =
            !plan.counts.is_empty() && self.all_hold(atoms, &sample.value) != Ok(true);
        Some(sample.doubted(is_miscounted.then_some(Doubt::Search)))
    }

    fn place_items(
        &mut self,
        plan: &mut ArrayPlan,
        demands: &[(usize, Term)],
        length: usize,
    ) -> Option<Sample> {
        let Some(((from, item), others)) = demands.split_first() else {
            return self.place_twins(plan, length);
        };
        let known = plan.leading.len();
        best((*from..plan.longest.min(known + 1)).map(|index| {
            self.descend(|solver| {
                if index == known {
                    plan.leading.push(plan.later.clone());
                }
                plan.leading[index].push(*item);
                let is_possible = solver.find_all(plan.at(index).iter().copied()).is_some();
                let sample =
                    is_possible.then(|| solver.place_items(plan, others, length.max(index + 1)));
                plan.leading[index].pop();
                plan.leading.truncate(known);
                sample.flatten()
            })
        }))
    }

    fn place_twins(&mut self, plan: &ArrayPlan, length: usize) -> Option<Sample> {
        if plan.unique != Some(false) {
            return self.fill(plan, length, &[]);
        }
        let pairs = (1..plan.longest.min(plan.leading.len() + 2))
            .flat_map(|second| (0..second).map(move |first| [first, second]));
        best(pairs.map(|twins| {
            self.descend(|solver| solver.fill(plan, length.max(twins[1] + 1), &twins))
        }))
    }

    /// An array of `length` items, of which those at `twins` are equal.
    fn fill(&mut self, plan: &ArrayPlan, length: usize, twins: &[usize]) -> Option<Sample> {
        let twin = self.find_all(twins.iter().flat_map(|index| plan.at(*index)).copied())?;
        let (mut items, mut taken, mut fitting) =
            (Vec::new(), BTreeSet::new(), vec![0; plan.counts.len()]);
        for index in 0..length {
            if !self.spend(1 + taken.len() / 8) {
                return Sample::undecided(Doubt::Limit);
            }
            let mut term = self.terms.all(plan.at(index).iter().copied());
            let mut item = self.find(term)?;
            if plan.unique == Some(true) {
                let fresh = !self.terms.add(Form::Values(taken.clone()));
                term = self.terms.all([term, fresh]);
                item = match self.find(term) {
                    Some(fresh) => fresh,
                    // Where all positions take the same values, no other choice of the earlier items leaves more.
                    None if (0..index).all(|earlier| plan.at(earlier) == plan.at(index)) => {
                        return None;
                    }
                    None => item.doubted(Some(Doubt::Search)),
                };
            }
            for ((at_least, count, counted), so_far) in plan.counts.iter().zip(&mut fitting) {
                let wanted = *at_least && *so_far < *count;
                let preferred = self.terms.all([term, counted.signed(wanted)]);
                if let Some(better) = self.find(preferred) {
                    (term, item) = (preferred, better.doubted(item.doubt));
                    *so_far += u64::from(wanted);
                }
            }
            if plan.unique == Some(true) {
                taken.insert(canonical(&item.value));
            }
            items.push(if twins.contains(&index) {
                twin.clone()
            } else {
                item
            });
        }
        self.assemble(&items, Value::Array)
    }
}
