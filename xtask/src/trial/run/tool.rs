//! Chooses the next call of one tool, from what the earlier ones have shown.

use crate::trial::attempt::Attempt;
use crate::trial::caller::CallOutcome;
use crate::trial::learn::{Memory, Offers, leaves};
use crate::trial::plan::{self, CallPlan};
use crate::trial::select::{Access, PlannedTool};
use crate::trial::{ToolTrial, shrink};
use serde_json::Value;
use std::collections::HashSet;
use std::time::Duration;
use tooldef_core::rules::{Client, ResultChecker};

/// How many calls of a tool may be guesses, and how many may repeat one after the server's data has changed.
const MOST_GUESSES: usize = 5;
const MOST_REPEATS: usize = 3;

/// How far a round goes. Each effort is made only when the earlier ones lead to no more calls.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effort {
    /// The plainest arguments, and the learned values whose names leave little doubt.
    Sure,
    /// Other learned values, for a tool that has not succeeded.
    Guess,
    /// A new server for each writing tool that has not succeeded, as another may have undone the set-up.
    Afresh,
    /// The plan's variations. Some calls are kept back for what may yet be learned.
    Vary,
    /// All the calls that are left.
    Finish,
}

/// The call with the learned values that have worked best. The tool's variations are made with them.
struct Footing {
    call: Attempt,
    /// The start of the server, and the size of the result: a later and fuller one is better.
    merit: (usize, usize),
}

/// One tool, while it is called.
pub(crate) struct ToolRun {
    pub(crate) planned: PlannedTool,
    pub(crate) checker: ResultChecker,
    pub(crate) trial: ToolTrial,
    /// The time that its calls have taken.
    pub(super) spent: Duration,
    /// Set once it has made the server exit or print, which is then looked for after each of its calls.
    pub(super) is_watched: bool,
    pub(super) has_started_afresh: bool,
    offers: Offers,
    past: Past,
}

/// What the calls of a tool so far mean for its next one.
#[derive(Default)]
struct Past {
    /// The arguments of each.
    tried: HashSet<Value>,
    /// How many of the plan's calls have been made with learned values, and how many as they are.
    varied: usize,
    made_as_planned: usize,
    offers: usize,
    guesses: usize,
    repeats: usize,
    footing: Option<Footing>,
    made_up_works: bool,
    /// The call that is made again when the server's data has changed, and how many changes it has seen.
    to_repeat: Option<Attempt>,
    changes_seen: usize,
}

impl ToolRun {
    pub(super) fn new(planned: PlannedTool, clients: &[Client]) -> Self {
        let trial = ToolTrial::new(&planned.definition);
        Self {
            checker: ResultChecker::for_chosen(&planned.definition, clients),
            offers: match &planned.plan {
                Ok(plan) if planned.takes_learned => Offers::new(&trial.name, plan),
                _ => Offers::default(),
            },
            planned,
            trial,
            spent: Duration::ZERO,
            is_watched: false,
            has_started_afresh: false,
            past: Past::default(),
        }
    }

    pub(super) fn uses_learned(&self) -> bool {
        self.past.footing.is_some()
    }

    pub(super) fn first_success(&self) -> Option<Attempt> {
        self.trial.is_reached.then(|| self.past.to_repeat.clone())?
    }

    /// Lets the planned calls be made again, on a new server.
    pub(super) fn start_afresh(&mut self) {
        self.has_started_afresh = true;
        (self.past.tried, self.past.varied) = (HashSet::new(), 0);
        self.offers.forget();
    }

    /// The next call, of at most `most` in all. `changes` counts the events that may have changed the server's data.
    pub(super) fn next(
        &mut self,
        effort: Effort,
        most: usize,
        memory: &Memory,
        changes: usize,
    ) -> Option<Attempt> {
        let room = match effort {
            Effort::Finish => most,
            Effort::Vary if !self.trial.is_reached => most.div_ceil(2),
            _ => most - most / plan::SHARE_KEPT_BACK,
        };
        if self.trial.calls >= room {
            return None;
        }
        let opener = self.untried(&self.plan()?.calls[..self.plan()?.openers]);
        if opener.is_some() {
            self.past.changes_seen = changes;
        }
        let varies = effort >= Effort::Vary || effort == Effort::Afresh && !self.trial.is_reached;
        let mut attempt = opener
            .map(Attempt::plain)
            .or_else(|| self.next_offer(effort, most / 3, most, memory))
            .or_else(|| self.next_repeat(changes))
            .or_else(|| varies.then(|| self.next_variation())?);
        if effort == Effort::Finish {
            attempt = attempt
                .or_else(|| self.next_smaller())
                .or_else(|| self.next_offer(effort, most, most, memory))
                .or_else(|| self.next_as_planned());
        }
        self.past.tried.insert(attempt.as_ref()?.arguments.clone());
        attempt
    }

    fn plan(&self) -> Option<&CallPlan> {
        self.planned.plan.as_ref().ok()
    }

    fn is_new(&self, arguments: &Value) -> bool {
        !self.past.tried.contains(arguments)
    }

    fn untried(&self, calls: &[Value]) -> Option<Value> {
        calls.iter().find(|call| self.is_new(call)).cloned()
    }

    /// A tool that reads gets `enough` offers once it has succeeded. One that writes gets none after the first
    /// that worked, as each would change other data.
    fn next_offer(
        &mut self,
        effort: Effort,
        enough: usize,
        most: usize,
        memory: &Memory,
    ) -> Option<Attempt> {
        let (reads, is_reached) = (self.planned.access == Access::Reads, self.trial.is_reached);
        let (plan, past) = (self.planned.plan.as_ref().ok()?, &mut self.past);
        let has_enough = past.footing.as_ref().is_some_and(|footing| {
            !reads || is_reached && past.offers >= enough && footing.merit.0 == memory.starts
        });
        if has_enough {
            return None;
        }
        self.offers.update(&self.trial.name, plan, memory, most);
        let queue = &mut self.offers.queue;
        while past.tried.contains(&queue.front()?.arguments) {
            queue.pop_front();
        }
        if queue.front()?.is_guess {
            // A wrong id costs a tool that reads one call. A tool that writes would act on something else.
            let is_time = effort >= Effort::Guess && !is_reached || effort == Effort::Finish;
            if !reads || !is_time || past.footing.is_some() || past.guesses >= MOST_GUESSES {
                return None;
            }
            past.guesses += 1;
        }
        past.offers += 1;
        queue.pop_front()
    }

    /// A list may have grown, and what a tool has not found may now exist.
    fn next_repeat(&mut self, changes: usize) -> Option<Attempt> {
        let is_due = std::mem::replace(&mut self.past.changes_seen, changes) != changes
            && (self.planned.access == Access::Reads || !self.trial.is_reached)
            && self.past.repeats < MOST_REPEATS;
        let attempt = self.past.to_repeat.clone().filter(|_| is_due)?;
        self.past.repeats += 1;
        Some(attempt)
    }

    fn next_variation(&mut self) -> Option<Attempt> {
        let (plan, past) = (self.planned.plan.as_ref().ok()?, &mut self.past);
        loop {
            let call = plan.calls.get(past.varied)?;
            past.varied += 1;
            let vary = |footing: &Footing| footing.call.vary(call, plan, past.made_up_works);
            let attempt = past.footing.as_ref().and_then(vary);
            let attempt = attempt.unwrap_or_else(|| Attempt::variation(call.clone()));
            if !past.tried.contains(&attempt.arguments) {
                return Some(attempt);
            }
        }
    }

    /// Smaller arguments that may show a finding too. The findings take turns.
    fn next_smaller(&self) -> Option<Attempt> {
        let (plan, findings, tried) = (self.plan()?, &self.trial.findings, &self.past.tried);
        let turn = self.trial.calls.checked_rem(findings.len())?;
        let in_turn = findings[turn..].iter().chain(&findings[..turn]);
        let mut smaller = in_turn.flat_map(|seen| shrink::smaller(plan, &seen.arguments, tried));
        let mut attempt = Attempt::variation(smaller.find(|call| self.is_new(call))?);
        // They may still have learned values.
        if let Some(Footing { call, .. }) = &self.past.footing {
            (attempt.learned, attempt.is_guess) = (call.learned.clone(), call.is_guess);
        }
        Some(attempt)
    }

    /// The planned calls whose made-up values were replaced, as a tool can also fail for an id that it does not know.
    fn next_as_planned(&mut self) -> Option<Attempt> {
        loop {
            let call = self.plan()?.calls.get(self.past.made_as_planned)?.clone();
            self.past.made_as_planned += 1;
            if self.is_new(&call) {
                return Some(Attempt::variation(call));
            }
        }
    }

    /// Takes note of a call, before it is recorded.
    pub(super) fn note(&mut self, attempt: &Attempt, outcome: &CallOutcome, memory: &mut Memory) {
        let Ok(plan) = &self.planned.plan else { return };
        let (past, result) = (&mut self.past, outcome.real_result());
        // What a server says to the schema's own examples tells more of the obstacle than what it has said to made-up
        // values.
        let is_likely = plan.likely != plan.smallest && plan.likely == attempt.arguments;
        if is_likely && self.trial.calls == 1 && outcome.error.is_some() {
            self.trial.first_failure = None;
        }
        let is_first_success = result.is_some() && !self.trial.is_reached;
        if is_first_success || !self.trial.is_reached && !attempt.is_variation {
            past.to_repeat = Some(attempt.clone());
        }
        let Some(result) = result else { return };
        let mut real = Vec::from_iter(plan.fixed.values());
        if !attempt.is_guess {
            real.extend(attempt.learned.iter().map(|(_, value)| value));
        }
        // What a tool has written exists from now on, even under a made-up name.
        let has_written = self.planned.access != Access::Reads && is_first_success;
        let is_suggested = !attempt.has_learned() && (is_first_success || !attempt.is_variation);
        let made_up = leaves(&plan.smallest);
        let is_real = |value: &Value| {
            has_written
                || real.contains(&value)
                || is_suggested && made_up.iter().all(|(_, leaf)| *leaf != value)
        };
        memory.learn(&self.trial.name, &attempt.arguments, is_real, result);

        past.made_up_works |= !attempt.has_learned() && !attempt.is_variation;
        if attempt.has_learned() && !attempt.is_variation {
            let (call, merit) = (attempt.clone(), (memory.starts, size(result)));
            match &past.footing {
                Some(footing) if footing.merit >= merit => return,
                Some(_) => {}
                None => past.varied = 0,
            }
            past.footing = Some(Footing { call, merit });
        }
    }

    /// Closes the record of its calls.
    pub(super) fn finish(mut self) -> ToolTrial {
        if let Some(plan) = self.plan() {
            let unmade = plan.calls[self.past.varied..].iter();
            self.trial.left_out = plan.left_out + unmade.filter(|call| self.is_new(call)).count();
        }
        self.trial.close(self.planned.plan, &self.checker);
        self.trial
    }
}

/// A measure of how much a result holds, which times and random ids hardly change.
fn size(result: &Value) -> usize {
    result.to_string().matches([',', '\\']).count()
}
