//! Finds a number within bounds, on and off given steps.

use super::{Sample, Solver, best};
use crate::solver::logic::{Doubt, Form, Term, decimal};
use bigdecimal::{BigDecimal, RoundingMode, ToPrimitive, Zero};
use serde_json::{Number, Value};

/// How many points of a grid are tried in each direction, beyond one for each excluded value.
const REACH: i128 = 64;

/// The most digits that a common multiple of steps may have, as each further step can add to them.
const MAX_DIGITS: u64 = 36;

#[derive(Default)]
struct NumberRange {
    low: Option<BigDecimal>,
    high: Option<BigDecimal>,
    excluded: i128,
}

impl Solver {
    pub(super) fn number(&mut self, atoms: &[Term]) -> Option<Sample> {
        let (mut range, mut on, mut off) = (NumberRange::default(), Vec::new(), Vec::new());
        for atom in atoms {
            match (&*self.terms.form(*atom), atom.is_positive()) {
                (Form::Above { bound, .. }, true) => range.low = range.low.max(Some(bound.clone())),
                (Form::Above { bound, .. }, false) => {
                    range.high = range.high.into_iter().chain([bound.clone()]).min()
                }
                (Form::MultipleOf(step), true) => on.push(step.clone()),
                (Form::MultipleOf(step), false) => off.push(step.clone()),
                (Form::Values(values), _) => range.excluded += values.len() as i128,
                _ => {}
            }
        }
        match (&range.low, &range.high) {
            (Some(low), Some(high)) if low > high => return None,
            (Some(low), Some(high)) if low == high => return self.try_number(atoms, low),
            _ => {}
        }
        let bounds = || range.low.iter().chain(&range.high);
        let steps: Vec<_> = match on.split_first() {
            Some((first, others)) => {
                let Some(step) = others.iter().try_fold(first.clone(), common_multiple) else {
                    return Sample::undecided(Doubt::Search);
                };
                if off.iter().any(|divisor| (&step % divisor).is_zero()) {
                    return None;
                }
                let (sample, is_complete) = self.try_grid(atoms, &range, &step);
                if is_complete || sample.as_ref().is_some_and(|sample| sample.doubt.is_none()) {
                    return sample;
                }
                // Near a huge bound, only coarse multiples can be written down.
                bounds()
                    .map(|bound| bound.order_of_magnitude() - step.order_of_magnitude())
                    .map(|places| &step * power_of_ten((places - 3).max(0)))
                    .collect()
            }
            None => {
                let finer = bounds()
                    .chain(&off)
                    .map(|number| power_of_ten(-number.normalized().fractional_digit_count() - 1));
                let coarser = bounds().map(|bound| power_of_ten(bound.order_of_magnitude() - 3));
                let plain = [power_of_ten(0), power_of_ten(0).half()];
                plain.into_iter().chain(finer).chain(coarser).collect()
            }
        };
        let on_grid = |step| self.try_grid(atoms, &range, step).0;
        best(steps.iter().map(on_grid)).or(Sample::undecided(Doubt::Search))
    }

    /// Tries the multiples of `step` in `range` that are nearest to it, and says whether those were all there are.
    fn try_grid(
        &mut self,
        atoms: &[Term],
        range: &NumberRange,
        step: &BigDecimal,
    ) -> (Option<Sample>, bool) {
        let index = |bound: &Option<BigDecimal>| {
            let steps = bound.as_ref()? / step;
            steps.with_scale_round(0, RoundingMode::Floor).to_i128()
        };
        let first = index(&range.low).unwrap_or(i128::MIN);
        let last = index(&range.high).unwrap_or(i128::MAX);
        let start = 1.max(first).min(last);
        let reach = REACH + range.excluded;
        let (down, up) = (
            start.saturating_sub(reach).max(first),
            start.saturating_add(reach).min(last),
        );
        // The items of a long unique array exclude a run of numbers, which is not worth walking each time.
        let past_excluded = (range.excluded > REACH).then(|| start.saturating_add(range.excluded));
        let indices = past_excluded
            .into_iter()
            .chain(start..=up)
            .chain((down..start).rev());
        let sample = best(indices.map(|index| self.try_number(atoms, &(step * index))));
        (sample, down == first && up == last)
    }

    /// Tries the JSON number with exactly this value. If there is none, that proves nothing.
    fn try_number(&mut self, atoms: &[Term], number: &BigDecimal) -> Option<Sample> {
        let whole = number.to_i128().and_then(Number::from_i128);
        let nearest = number.to_string().parse().ok().and_then(Number::from_f64);
        let mut spellings = whole.into_iter().chain(nearest).map(Value::Number);
        match spellings.find(|value| decimal(value).as_ref() == Some(number)) {
            Some(value) => self.pick(atoms, [value]),
            None => Sample::undecided(Doubt::Search),
        }
    }
}

fn power_of_ten(exponent: i64) -> BigDecimal {
    BigDecimal::new(1.into(), -exponent)
}

/// The least common multiple of two positive numbers.
fn common_multiple(first: BigDecimal, second: &BigDecimal) -> Option<BigDecimal> {
    let (mut divisor, mut rest) = (first.clone(), second.clone());
    while !rest.is_zero() {
        (rest, divisor) = (divisor % &rest, rest);
    }
    let multiple = (first / divisor * second).normalized();
    (multiple.digits() <= MAX_DIGITS).then_some(multiple)
}
