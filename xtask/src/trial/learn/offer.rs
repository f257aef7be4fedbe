//! Chooses the learned values for a tool's arguments.

use super::names::{self, Likeness, Name};
use super::{Fact, Memory, Record, leaves};
use crate::trial::attempt::Attempt;
use crate::trial::plan::CallPlan;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet, VecDeque};

/// How many arguments of a tool can get learned values, and how many records are looked at for each.
const MOST_SLOTS: usize = 20;
const RECORDS_FOR_A_SLOT: usize = 100;

/// The calls of one tool that have learned values. The default is for a tool that gets none.
#[derive(Default)]
pub(crate) struct Offers {
    /// Those that are still to be made, the most promising first.
    pub(crate) queue: VecDeque<Attempt>,
    slots: Vec<Slot>,
    /// The size of the memory when it was last looked at, and the records from which the queue is.
    memory_size: usize,
    records: BTreeSet<usize>,
}

/// An argument that can get a learned value.
struct Slot {
    path: Vec<String>,
    name: Name,
    is_required: bool,
    /// How well each name of the memory suits it.
    likeness: Vec<Option<Likeness>>,
}

/// The value of one record that suits one slot best.
type Choice<'m> = Option<(Likeness, &'m Fact)>;

impl Offers {
    /// For the required arguments of `tool`, and those of the others that want an id or the like.
    pub(crate) fn new(tool: &str, plan: &CallPlan) -> Self {
        let (subject, mut offers) = (names::subject(tool), Self::default());
        for (arguments, is_required) in [(&plan.smallest, true), (&plan.fullest, false)] {
            for (path, value) in leaves(arguments) {
                let outer = path.iter().rev().nth(1).map(|outer| names::subject(outer));
                let around = [outer.unwrap_or_default(), subject.clone()].concat();
                let name = Name::new(path.last().map_or("", String::as_str), &around);
                if offers.slots.len() < MOST_SLOTS
                    && (is_required || name.is_identifier())
                    && !value.is_boolean()
                    && !plan.fixed.contains_key(&path[0])
                    && offers.slots.iter().all(|slot| slot.path != path)
                {
                    offers.slots.push(Slot {
                        path,
                        name,
                        is_required,
                        likeness: Vec::new(),
                    });
                }
            }
        }
        offers
    }

    /// Has the next [`Self::update`] offer again what was offered before.
    pub(crate) fn forget(&mut self) {
        (self.memory_size, self.records) = (0, BTreeSet::new());
    }

    /// Fills the queue anew, from at most `most` different sets of values, if other records now suit `tool`.
    pub(crate) fn update(&mut self, tool: &str, plan: &CallPlan, memory: &Memory, most: usize) {
        if std::mem::replace(&mut self.memory_size, memory.size()) == memory.size() {
            return;
        }
        let suitable = |slot: &mut Slot| slot.suitable(tool, memory);
        let records = self.slots.iter_mut().flat_map(suitable).collect();
        if records != self.records {
            self.records = records;
            self.queue = self.calls(plan, memory, most).into();
        }
    }

    fn calls(&self, plan: &CallPlan, memory: &Memory, most: usize) -> Vec<Attempt> {
        let (slots, mut rows) = (&self.slots, Vec::new());
        for record in self.records.iter().map(|number| &memory.records[*number]) {
            let choices: Vec<_> = slots.iter().map(|slot| slot.choice(record)).collect();
            rows.push((record.start, choices));
        }
        rows.sort_by_cached_key(|(start, choices)| {
            let all = choices.iter().flatten().map(|(likeness, _)| *likeness);
            let sure = all.clone().filter(|likeness| likeness.is_sure()).count();
            Reverse((sure, *start, all.max()))
        });
        // A required argument that a record has nothing sure for gets the best value of all.
        let best = |slot: usize| best(rows.iter().map(|(_, choices)| choices[slot]));
        let best: Vec<_> = (0..slots.len()).map(best).collect();

        let (mut calls, mut seen) = (Vec::new(), HashSet::new());
        for (_, choices) in &mut rows {
            for ((choice, best), slot) in choices.iter_mut().zip(&best).zip(slots) {
                if !is_sure(choice) && !slot.is_required {
                    *choice = choice.filter(|_| slots.iter().all(|slot| !slot.is_required));
                } else if choice.is_none() || !is_sure(choice) && is_sure(best) {
                    *choice = *best;
                }
            }
            let value = |choice: &Choice<'_>| choice.map(|(_, fact)| fact.value.clone());
            if seen.len() < most && seen.insert(Vec::from_iter(choices.iter().map(value))) {
                calls.extend(self.call(plan, choices, false));
                if slots.iter().any(|slot| !slot.is_required) {
                    calls.extend(self.call(plan, choices, true));
                }
            }
        }
        calls.sort_by_key(|call| call.is_guess);
        calls
    }

    /// `None` if the schema allows none of the `choices`.
    fn call(&self, plan: &CallPlan, choices: &[Choice], with_optional: bool) -> Option<Attempt> {
        let mut call = Attempt::plain(plan.likely.clone());
        for (slot, choice) in self.slots.iter().zip(choices) {
            if !slot.is_required && !with_optional {
                continue;
            }
            if choice.is_some_and(|(_, fact)| call.place(plan, &slot.path, &fact.value)) {
                call.is_guess |= !is_sure(choice);
            } else {
                call.is_guess |= slot.is_required && slot.name.is_identifier();
            }
        }
        call.has_learned().then_some(call)
    }
}

impl Slot {
    /// The records of other tools than `tool` whose names suit it best.
    fn suitable(&mut self, tool: &str, memory: &Memory) -> Vec<usize> {
        for (name, _) in &memory.names[self.likeness.len()..] {
            self.likeness.push(self.name.likeness(name));
        }
        let mut names = Vec::from_iter(self.likeness.iter().zip(&memory.names));
        names.retain(|(likeness, _)| likeness.is_some());
        names.sort_by_key(|(likeness, _)| Reverse(**likeness));
        let mut suitable = Vec::new();
        // Ids of the server's present start are sure to hold, and the others may.
        for is_present in [true, false] {
            let numbers = names.iter().flat_map(|(_, (_, records))| records);
            let is_wanted = |number: &&usize| {
                let record = &memory.records[**number];
                record.tool != tool && (record.start == memory.starts) == is_present
            };
            suitable.extend(numbers.filter(is_wanted).take(RECORDS_FOR_A_SLOT));
        }
        suitable
    }

    fn choice<'m>(&self, record: &'m Record) -> Choice<'m> {
        let choice = |fact: &'m Fact| Some((self.likeness[fact.name]?, fact));
        best(record.facts.iter().map(choice))
    }
}

/// The first of the `choices` that suit best.
fn best<'m>(choices: impl Iterator<Item = Choice<'m>>) -> Choice<'m> {
    let choices = choices.flatten();
    choices.min_by_key(|(likeness, _)| Reverse(*likeness))
}

fn is_sure(choice: &Choice<'_>) -> bool {
    choice.is_some_and(|(likeness, _)| likeness.is_sure())
}
