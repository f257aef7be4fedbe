//! The arguments of one call, and the learned values among them.

use super::plan::CallPlan;
use serde_json::{Value, json};
use std::collections::HashMap;

/// A call to make.
#[derive(Clone, Default)]
pub(crate) struct Attempt {
    pub(super) arguments: Value,
    /// The learned values in them, each with the names that lead to it.
    pub(super) learned: Vec<(Vec<String>, Value)>,
    /// Whether the names of those leave some doubt, or an id is still made up.
    pub(super) is_guess: bool,
    pub(super) is_variation: bool,
}

impl Attempt {
    pub(super) fn plain(arguments: Value) -> Self {
        Self {
            arguments,
            ..Self::default()
        }
    }

    pub(super) fn variation(arguments: Value) -> Self {
        Self {
            is_variation: true,
            ..Self::plain(arguments)
        }
    }

    pub(super) fn has_learned(&self) -> bool {
        !self.learned.is_empty()
    }

    /// Puts a learned `value` at `path` in the first form that the schema allows, and says whether there was one.
    pub(super) fn place(&mut self, plan: &CallPlan, path: &[String], value: &Value) -> bool {
        let respelt = match value {
            Value::String(text) => text.parse::<i64>().ok().map(Value::from),
            number => Some(number.to_string().into()),
        };
        for form in [value.clone(), json!([value])].into_iter().chain(respelt) {
            let mut arguments = self.arguments.clone();
            if set(&mut arguments, path, &form).is_some() && plan.schema.is_valid(&arguments) {
                self.arguments = arguments;
                self.learned.push((path.to_vec(), form));
                return true;
            }
        }
        false
    }

    /// The planned `call` with these learned values, if that is valid. Where made-up values work too, an argument that
    /// the call varies or leaves out stays so.
    pub(super) fn vary(&self, call: &Value, plan: &CallPlan, made_up_works: bool) -> Option<Self> {
        let mut varied = Self::variation(call.clone());
        varied.is_guess = self.is_guess;
        for (path, value) in &self.learned {
            let planned = get(call, path);
            if planned.is_some() && planned == get(&plan.likely, path) || !made_up_works {
                set(&mut varied.arguments, path, value)?;
                varied.learned.push((path.clone(), value.clone()));
            }
        }
        plan.schema.is_valid(&varied.arguments).then_some(varied)
    }

    /// This call, with each learned value that `ids` has a new one for replaced.
    pub(super) fn with_ids(&self, ids: &HashMap<Value, Value>) -> Self {
        let mut renewed = self.clone();
        for (path, value) in &self.learned {
            let new = match value {
                Value::Array(_) => ids.get(&value[0]).map(|id| json!([id])),
                _ => ids.get(value).cloned(),
            };
            if let Some(new) = new.filter(|_| get(&self.arguments, path) == Some(value)) {
                set(&mut renewed.arguments, path, &new);
            }
        }
        renewed
    }
}

fn get<'v>(arguments: &'v Value, path: &[String]) -> Option<&'v Value> {
    path.iter().try_fold(arguments, Value::get)
}

/// `None` if something on the way is no object.
fn set(mut place: &mut Value, path: &[String], value: &Value) -> Option<()> {
    for name in path {
        place = place.as_object_mut()?.entry(name).or_insert(json!({}));
    }
    *place = value.clone();
    Some(())
}
