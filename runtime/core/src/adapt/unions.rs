//! Tells the branches of a union apart, so that a value is mapped back by the branch that it was written for.
//!
//! A branch is known at a glance: by its types and listed values, and for an object by its names and by the same
//! glance at each member. A union whose branches differ in nothing of that has no way back, and is sent as JSON text.

use crate::schema::document::elements;
use crate::schema::read;
use serde_json::{Value, json};
use std::collections::{HashMap, HashSet};

/// A union that needs more comparisons of two branches than this counts as one that cannot be told apart.
const MAX_COMPARISONS: usize = 1 << 16;

/// Gives what the `$ref` of a schema points at.
pub(super) type Follow<'a, 'f> = &'f dyn Fn(&'a Value) -> Option<&'a Value>;

/// The schemas that `schema` offers a choice of, through references and unions that have no type of their own.
pub(super) fn options<'a>(schema: &'a Value, follow: Follow<'a, '_>) -> Vec<&'a Value> {
    let (mut found, mut pending) = (Vec::new(), vec![schema]);
    let mut followed = HashSet::new();
    while let Some(next) = pending.pop() {
        match (follow(next), read::branches(next)) {
            _ if next.get("type").is_some() => found.push(next),
            (Some(target), _) if followed.insert(std::ptr::from_ref(target)) => {
                pending.push(target)
            }
            (Some(_), _) => {}
            (None, Some(branches)) => pending.extend(branches.iter().rev()),
            (None, None) => found.push(next),
        }
    }
    found
}

/// Whether the `type` and the listed values of `schema` allow `value`.
pub(super) fn admits_at_a_glance(schema: &Value, value: &Value) -> bool {
    let is_same = |member: &Value| {
        member == value || (member.is_number() && member.as_f64() == value.as_f64())
    };
    schema != false
        && read::admits_kind(schema, value)
        && read::listed(schema).is_none_or(|listed| listed.iter().any(is_same))
}

/// Whether `value` looks written for `option`.
pub(super) fn selects<'a>(option: &'a Value, value: &Value, follow: Follow<'a, '_>) -> bool {
    let Value::Object(members) = value else {
        return admits_at_a_glance(option, value);
    };
    let fits = |(name, member): (&String, &Value)| match option["properties"].get(name) {
        Some(property) => options(property, follow)
            .iter()
            .any(|option| admits_at_a_glance(option, member)),
        None => !is_closed(option),
    };
    admits_at_a_glance(option, value)
        && read::required(option).all(|name| members.contains_key(name))
        && members.iter().all(fits)
}

/// Whether an object may have only the members that it declares.
pub(super) fn is_closed(schema: &Value) -> bool {
    schema["additionalProperties"] == false && schema.get("patternProperties").is_none()
}

/// Whether a value other than null always [`selects`] at most one of `branches`.
///
/// Two options that `matters` says no to may overlap: a value that both select is read alike by either.
pub(super) fn are_distinct<'a>(
    branches: &'a [Value],
    follow: Follow<'a, '_>,
    matters: &dyn Fn(&Value) -> bool,
) -> bool {
    let mut earlier: HashMap<Sign<'a>, HashMap<String, Vec<&'a Value>>> = HashMap::new();
    let mut comparisons = 0;
    for branch in branches {
        let own = options(branch, follow);
        for option in &own {
            let (sign, label) = sign_of(option);
            let other_signs = earlier.iter().filter(|(other, _)| **other != sign);
            let rivals = other_signs
                .flat_map(|(_, by_label)| by_label.values())
                .chain(earlier.get(&sign).and_then(|by_label| by_label.get(&label)));
            for rival in rivals.flatten() {
                comparisons += 1;
                let clashes = (matters(option) || matters(rival)) && !differ(option, rival, follow);
                if clashes || comparisons > MAX_COMPARISONS {
                    return false;
                }
            }
        }
        for option in own {
            let (sign, label) = sign_of(option);
            let by_label = earlier.entry(sign).or_default();
            by_label.entry(label).or_default().push(option);
        }
    }
    true
}

/// What an option is known by. Two with the same sign and different labels share no value, so need no comparison.
#[derive(PartialEq, Eq, Hash)]
enum Sign<'a> {
    /// The one value that it lists.
    Constant,
    /// The one value of this required property.
    Tag(&'a str),
    /// The name of its one property.
    SoleProperty,
    Nothing,
}

fn sign_of(option: &Value) -> (Sign<'_>, String) {
    // `1` and `1.0` are one value.
    let label = |value: &Value| {
        value
            .as_f64()
            .map_or(value.to_string(), |number| (number + 0.0).to_string())
    };
    let is_object = option["type"] == "object";
    let mut names = read::properties(option).map(|(name, _)| name);
    let sole_name = names.next().filter(|_| names.next().is_none());
    match (read::listed(option), read::tags(option).next(), sole_name) {
        (Some([only]), ..) => (Sign::Constant, label(only)),
        (_, Some((name, tag)), _) if is_object => (Sign::Tag(name), label(tag)),
        (.., Some(name)) if is_object && is_closed(option) && read::required(option).eq([name]) => {
            (Sign::SoleProperty, name.to_owned())
        }
        _ => (Sign::Nothing, String::new()),
    }
}

fn differ<'a>(one: &'a Value, other: &'a Value, follow: Follow<'a, '_>) -> bool {
    let mut shared = shared_samples(one, other);
    shared.retain(|sample| !sample.is_null());
    let objects_differ = || demands_apart(one, other, follow) || demands_apart(other, one, follow);
    shared.is_empty() || (shared.iter().all(Value::is_object) && objects_differ())
}

/// Whether `one` requires a member that `other` does not allow, or allows only other values for.
fn demands_apart<'a>(one: &'a Value, other: &'a Value, follow: Follow<'a, '_>) -> bool {
    read::required(one).any(|name| {
        match (one["properties"].get(name), other["properties"].get(name)) {
            (_, None) => is_closed(other),
            (None, Some(_)) => false,
            (Some(ours), Some(theirs)) => {
                let theirs = options(theirs, follow);
                let is_apart = |ours: &&Value| {
                    theirs
                        .iter()
                        .all(|theirs| shared_samples(ours, theirs).is_empty())
                };
                options(ours, follow).iter().all(is_apart)
            }
        }
    })
}

/// Values that both schemas admit at a glance: the listed ones, or else one of each type.
fn shared_samples(one: &Value, other: &Value) -> Vec<Value> {
    let of_each_type = json!([null, false, 0, "", [], {}]);
    let listed = read::listed(one).or(read::listed(other));
    let mut samples = listed.unwrap_or(elements(&of_each_type)).to_vec();
    samples.retain(|sample| admits_at_a_glance(one, sample) && admits_at_a_glance(other, sample));
    samples
}
