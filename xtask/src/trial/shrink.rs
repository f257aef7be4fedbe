//! Proposes smaller arguments that may still show a finding.

use super::plan::CallPlan;
use serde_json::Value;
use std::collections::HashSet;

/// How many smaller forms of one argument are proposed.
const MOST_FORMS: usize = 20;

/// What makes one set of arguments smaller than another.
pub(super) fn size(arguments: &Value) -> usize {
    arguments.to_string().len()
}

/// Valid arguments that are smaller than `arguments`, the most promising first. `tried` has the calls so far,
/// of which `arguments` are the smallest that showed the finding.
pub(super) fn smaller(plan: &CallPlan, arguments: &Value, tried: &HashSet<Value>) -> Vec<Value> {
    let Some(members) = arguments.as_object() else {
        return Vec::new();
    };
    let is_varied = |name: &&String| {
        !plan.fixed.contains_key(*name) && plan.smallest.get(name) != members.get(*name)
    };
    let varied: Vec<_> = members.keys().filter(is_varied).collect();
    let keeping = |kept: &[&String]| {
        let mut cut = members.clone();
        for name in varied.iter().filter(|name| !kept.contains(name)) {
            match plan.smallest.get(name) {
                Some(smallest) => cut.insert((*name).clone(), smallest.clone()),
                None => cut.shift_remove(*name),
            };
        }
        Value::Object(cut)
    };
    // Most findings come from one value, which then was in no smaller call. Halving the suspects finds it quickly.
    let size_now = size(arguments);
    let clean: Vec<_> = tried.iter().filter(|call| size(call) < size_now).collect();
    let is_suspect = |name: &&String| {
        clean
            .iter()
            .all(|call| call.get(name) != members.get(*name))
    };
    let suspects: Vec<_> = varied.iter().copied().filter(is_suspect).collect();
    let mut proposals = vec![keeping(&suspects[..suspects.len().div_ceil(2)])];
    // Otherwise half of the arguments go at once, then a quarter, and so on.
    let mut at_once = varied.len();
    while at_once > 1 {
        at_once = at_once.div_ceil(2);
        for start in (0..varied.len()).step_by(at_once) {
            let end = varied.len().min(start + at_once);
            proposals.push(keeping(&[&varied[..start], &varied[end..]].concat()));
        }
    }
    for name in varied {
        for form in with_a_part_removed(&members[name]) {
            let mut cut = arguments.clone();
            cut[name] = form;
            proposals.push(cut);
        }
    }
    proposals.retain(|proposal| size(proposal) < size_now && plan.schema.is_valid(proposal));
    proposals
}

/// `value` without half of its members or elements, or without one member, at any depth.
fn with_a_part_removed(value: &Value) -> Vec<Value> {
    let mut forms = Vec::new();
    match value {
        Value::Object(members) => {
            let mut first: Vec<_> = members.clone().into_iter().collect();
            let second = first.split_off(members.len() / 2);
            if first.len() > 1 {
                forms.extend([first, second].map(Value::from_iter));
            }
            for name in members.keys().take(MOST_FORMS) {
                let mut cut = members.clone();
                cut.shift_remove(name);
                forms.push(Value::Object(cut));
            }
            for (name, member) in members.iter().take(MOST_FORMS) {
                for form in with_a_part_removed(member) {
                    let mut cut = value.clone();
                    cut[name] = form;
                    forms.push(cut);
                }
            }
        }
        Value::Array(items) if items.len() > 1 => {
            let (first, second) = items.split_at(items.len() / 2);
            forms.extend([Value::from(first), Value::from(second)]);
        }
        Value::Array(only) => {
            let inner = only.iter().flat_map(with_a_part_removed);
            forms.extend(inner.map(|form| Value::from([form])));
        }
        _ => {}
    }
    forms.truncate(MOST_FORMS);
    forms
}
