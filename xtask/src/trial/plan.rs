//! Chooses the calls for one tool: valid arguments that try as much of its schema as the number of calls allows.

use super::learn::{CURRENT_FOLDER, names};
use super::select::Access;
use super::wording;
use crate::error::Error;
use crate::report::group_by;
use crate::settings::GivenArguments;
use crate::solver::examples::{Examples, Variation, examples};
use serde_json::{Map, Value, json};
use std::collections::HashSet;
use std::iter::repeat;
use tooldef_core::convert::{self, limits};
use tooldef_core::schema::check::{Checker, Fault, Options};
use tooldef_core::schema::{Side, pointer, read};

/// Where variations must share calls, one call in this many is kept for making a finding's arguments smaller.
pub(super) const SHARE_KEPT_BACK: usize = 5;

/// Each call that leaves one argument out holds all the others, so together they may have only this much JSON.
const OMISSION_BYTES: usize = 1 << 20;

/// The calls for one tool.
pub(crate) struct CallPlan {
    pub(crate) calls: Vec<Value>,
    /// How many variations found no room.
    pub(crate) left_out: usize,
    /// How many of the calls, from the first, are plain ones that try no variation.
    pub(super) openers: usize,
    pub(super) smallest: Value,
    /// The smallest arguments, with the schema's own examples and defaults.
    pub(super) likely: Value,
    pub(super) fullest: Value,
    /// The arguments that no call may change.
    pub(super) fixed: Map<String, Value>,
    pub(super) schema: Checker,
}

/// A call that is being filled with variations.
struct SharedCall {
    arguments: Value,
    /// The paths of the members that already try something.
    taken: Vec<Vec<String>>,
}

/// The input schema of `tool`, ready to check arguments. `Err` says why it cannot.
pub(crate) fn input_checker(tool: &Value) -> Result<Checker, String> {
    let mut schema = tool["inputSchema"].clone();
    limits::check(&schema).map_err(|note| note.message)?;
    let options = Options {
        formats: true,
        ..Options::default()
    };
    Checker::with(schema.clone(), options).or_else(|failure| {
        // A schema may be written in an older draft than it says.
        convert::convert_schema(&mut schema, Side::Input, &convert::Options::default());
        Checker::with(schema, options).map_err(|_| failure.to_string())
    })
}

/// Whether `tool` has the argument `name`, and its schema allows `value` there.
pub(super) fn takes(tool: &Value, name: &str, value: &Value) -> bool {
    let root = &tool["inputSchema"];
    let parts = root["allOf"].as_array().into_iter().flatten().chain([root]);
    let mut options = parts.flat_map(|part| read::options(root, part));
    let at = pointer::join("", name) + "/";
    let fits = |schema: Checker| {
        let faults = schema.faults(&json!({name: value}));
        let is_at_value = |fault: &Fault| format!("{}/", fault.path).starts_with(&at);
        !faults.iter().any(is_at_value)
    };
    options.any(|option| option["properties"].get(name).is_some())
        && input_checker(tool).is_ok_and(fits)
}

impl CallPlan {
    /// At most `most` calls, or `None` if no valid one is found. It fails if the settings give arguments that the schema
    /// does not allow.
    pub(super) fn new(
        schema: Checker,
        given: &GivenArguments,
        most: usize,
        seed: u64,
        access: Access,
    ) -> Result<Option<Self>, Error> {
        let Examples {
            smallest,
            fullest,
            mut variations,
            mut left_out,
        } = examples(schema.schema(), &given.values, seed);
        let is_valid = |arguments: &Value| schema.is_valid(arguments);
        let (smallest, fullest) = (smallest.filter(is_valid), fullest.filter(is_valid));
        variations.retain(|variation| is_valid(&variation.arguments));

        let mut calls = given_calls(&schema, given, smallest.is_some())?;
        calls.extend(smallest.clone());
        let smallest = smallest
            .or_else(|| calls.first().cloned())
            .unwrap_or_default();
        let likely = with_suggestions(&schema, &smallest, &given.values, access);
        for variation in &mut variations {
            if let Some(arguments) = merged(&schema, &likely, variation) {
                variation.arguments = arguments;
            }
        }
        calls.extend(Some(likely.clone()).filter(is_valid));
        let fullest =
            fullest.map(|fullest| with_suggestions(&schema, &fullest, &given.values, access));
        let omitting = |fullest| omit_each(&schema, fullest, &given.values);
        let (mut omissions, unmade) = fullest.as_ref().map(omitting).unwrap_or_default();

        let mut seen = HashSet::new();
        let mut is_new = |arguments: &Value| seen.insert(arguments.clone());
        calls.retain(&mut is_new);
        let openers = calls.len().min(most);
        calls.extend(fullest.clone().filter(&mut is_new));
        variations.retain(|variation| is_new(&variation.arguments));
        omissions.retain(|omission| is_new(&omission.arguments));
        left_out += unmade + calls.len().saturating_sub(most);
        calls.truncate(most);
        let room = most - calls.len();
        if variations.len() + omissions.len() <= room {
            variations.extend(omissions);
            calls.extend(variations.into_iter().map(|variation| variation.arguments));
        } else {
            fastrand::Rng::with_seed(seed).shuffle(&mut variations);
            let (shared, unplaced) = share_calls(&schema, variations, omissions, room, &smallest);
            calls.extend(shared);
            left_out += unplaced;
        }
        Ok((!calls.is_empty()).then(|| Self {
            calls,
            left_out,
            openers,
            smallest,
            likely,
            fullest: fullest.unwrap_or_default(),
            fixed: given.values.clone(),
            schema,
        }))
    }
}

/// The arguments `given`, and those of `base` that they lack.
pub(super) fn overlaid(base: Option<&Map<String, Value>>, given: &Map<String, Value>) -> Value {
    let members = base.into_iter().flatten().chain(given);
    Value::from_iter(members.map(|(name, value)| (name, value.clone())))
}

/// The whole cases of the settings, each with the fixed values that it lacks.
fn given_calls(
    schema: &Checker,
    given: &GivenArguments,
    has_smallest: bool,
) -> Result<Vec<Value>, Error> {
    let refusal = |key: &str, arguments: &Value| {
        let faults = schema.faults(arguments).list("the arguments");
        Error::new(format!(
            "its `{key}` do not fit the tool's input schema:{faults}"
        ))
    };
    let mut calls = Vec::new();
    for case in &given.cases {
        let arguments = overlaid(Some(&given.values), case);
        if !schema.is_valid(&arguments) {
            return Err(refusal("cases", &arguments));
        }
        calls.push(arguments);
    }
    if !has_smallest && !given.values.is_empty() {
        let made_up = examples(schema.schema(), &Map::new(), 0).smallest;
        let arguments = overlaid(made_up.unwrap_or_default().as_object(), &given.values);
        if schema.is_valid(&arguments) {
            calls.push(arguments);
        } else if calls.is_empty() {
            return Err(refusal("values", &arguments));
        }
    }
    Ok(calls)
}

/// `arguments` with the schema's own example or default in place of each made-up value, as those more often succeed.
/// Only a tool that reads gets an example from a description, or the current folder, as those name real data.
fn with_suggestions(
    schema: &Checker,
    arguments: &Value,
    fixed: &Map<String, Value>,
    access: Access,
) -> Value {
    let root = schema.schema();
    let mut best = arguments.clone();
    for (name, member) in read::properties(root) {
        let described = member["description"].as_str().and_then(wording::example);
        let guessed = described.or_else(|| names::is_path(name).then(|| CURRENT_FOLDER.into()));
        let suggested = member["examples"].get(0).or(member.get("default"));
        if let Some(value) = suggested
            .filter(|value| !value.is_null())
            .or(guessed.as_ref().filter(|_| access == Access::Reads))
            && arguments.get(name).is_some()
            && !fixed.contains_key(name)
        {
            let made_up = std::mem::replace(&mut best[name], value.clone());
            if !schema.is_valid(&best) {
                best[name] = made_up;
            }
        }
    }
    best
}

/// `fullest` without each of its optional arguments in turn, and how many of those calls are not made.
fn omit_each(
    schema: &Checker,
    fullest: &Value,
    fixed: &Map<String, Value>,
) -> (Vec<Variation>, usize) {
    let members = fullest.as_object().cloned().unwrap_or_default();
    let most = OMISSION_BYTES / fullest.to_string().len();
    let mut omissions = Vec::new();
    for name in members.keys().take(most) {
        let mut others = members.clone();
        others.shift_remove(name);
        let (path, arguments) = (vec![name.clone()], others.into());
        if !fixed.contains_key(name) && schema.is_valid(&arguments) {
            omissions.push(Variation { path, arguments });
        }
    }
    (omissions, members.len().saturating_sub(most))
}

/// `arguments`, with the member of `variation` as that has it or lacks it, if the result is valid.
fn merged(schema: &Checker, arguments: &Value, variation: &Variation) -> Option<Value> {
    let mut merged = arguments.clone();
    copy_member(&variation.arguments, &mut merged, &variation.path)?;
    schema.is_valid(&merged).then_some(merged)
}

fn copy_member(from: &Value, to: &mut Value, path: &[String]) -> Option<()> {
    let ((name, rest), to) = (path.split_first()?, to.as_object_mut()?);
    match (from.get(name), to.get_mut(name)) {
        (Some(from), Some(to @ Value::Object(_))) if !rest.is_empty() => {
            return copy_member(from, to, rest);
        }
        (Some(value), _) => to.insert(name.clone(), value.clone()),
        (None, _) => to.shift_remove(name),
    };
    Some(())
}

/// Puts variations of different arguments into one call, to fit in `room` calls. Returns those calls, and how many
/// variations are in none.
fn share_calls(
    schema: &Checker,
    variations: Vec<Variation>,
    omissions: Vec<Variation>,
    room: usize,
    smallest: &Value,
) -> (Vec<Value>, usize) {
    let mut by_argument = group_by(variations, |variation| variation.path.clone());
    // A variation of a whole object shuts out those of its members, so it must choose its call first.
    by_argument.sort_by_key(|variations| variations[0].path.len());
    // The variations of one argument cannot share a call, and leaving an argument out is one of them.
    let longest = by_argument.iter().map(Vec::len).max().unwrap_or(0);
    let room = room.min((room - room / SHARE_KEPT_BACK).max(longest + 1));
    // The calls that leave one argument out have all the others, so one bad value spoils many of them. They get at most
    // half of the room.
    let room_for_omissions = omissions.len().min(room / 2);

    let (mut calls, mut next, mut unplaced) = (Vec::new(), 0, 0);
    let omissions = omissions.into_iter().zip(repeat(room_for_omissions));
    let variations = by_argument.into_iter().flatten().zip(repeat(room));
    for (variation, room) in omissions.chain(variations) {
        if calls.len() < room {
            let (arguments, taken) = (variation.arguments, vec![variation.path]);
            calls.push(SharedCall { arguments, taken });
            continue;
        }
        let path = &variation.path;
        let overlaps = |other: &Vec<String>| other.starts_with(path) || path.starts_with(other);
        // Going round spreads the variations evenly over the calls.
        let round = (0..calls.len()).map(|offset| (next + offset) % calls.len());
        let mut with_room = round.filter(|index| !calls[*index].taken.iter().any(overlaps));
        let place = with_room.find_map(|index| {
            // Leaving every argument out would only repeat the first call.
            let arguments = merged(schema, &calls[index].arguments, &variation)?;
            (arguments != *smallest).then_some((index, arguments))
        });
        let Some((index, arguments)) = place else {
            unplaced += 1;
            continue;
        };
        calls[index].arguments = arguments;
        calls[index].taken.push(variation.path);
        next = index + 1;
    }
    let calls = calls.into_iter().map(|call| call.arguments);
    (calls.collect(), unplaced)
}
