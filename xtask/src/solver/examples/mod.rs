//! Makes arguments that try each part of an input schema, with the solver that finds witnesses.

mod goals;

use super::logic::{Term, ValueKind};
use super::place::SchemaAt;
use goals::Explorer;
use serde_json::{Map, Value};

/// The steps of the search for one value.
const STEPS_PER_SEARCH: usize = 50_000;

/// The steps of all the searches for one schema.
const STEPS: usize = 2_000_000;

/// Arguments that are meant to fit a schema. A validator must still confirm each.
#[derive(Default)]
pub(crate) struct Examples {
    pub(crate) smallest: Option<Value>,
    /// As many optional members as fit together, at every depth.
    pub(crate) fullest: Option<Value>,
    pub(crate) variations: Vec<Variation>,
    /// How many more there would be, had the steps been enough.
    pub(crate) left_out: usize,
}

/// Arguments that try one thing, such as one member of an enum.
pub(crate) struct Variation {
    /// The names that lead to the member that holds the thing. It is empty for a choice at the root.
    pub(crate) path: Vec<String>,
    pub(crate) arguments: Value,
}

/// Examples for `schema` that all have the `fixed` arguments. `seed` chooses the random strings and numbers.
pub(crate) fn examples(schema: &Value, fixed: &Map<String, Value>, seed: u64) -> Examples {
    super::with_deep_stack(|| {
        let mut explorer = Explorer::new(schema, seed);
        let terms = &mut explorer.solver.terms;
        let mut demands = vec![
            terms.is(ValueKind::Object),
            explorer.document.term(terms, schema),
        ];
        for (name, value) in fixed {
            let value = terms.values([value]);
            demands.push(terms.has(name, value));
        }
        let valid = terms.all(demands);
        let mut examples = Examples {
            smallest: explorer.value(valid, Term::TRUE),
            ..Examples::default()
        };
        let goals = explorer.place(&[SchemaAt::new(schema, "")], valid);
        examples.fullest = explorer.value(valid, goals.fullest);
        for (path, goal) in goals.each {
            examples.left_out += usize::from(explorer.is_spent());
            if path.first().is_none_or(|name| !fixed.contains_key(name))
                && let Some(arguments) = explorer.value(valid, goal)
            {
                examples.variations.push(Variation { path, arguments });
            }
        }
        examples
    })
}
