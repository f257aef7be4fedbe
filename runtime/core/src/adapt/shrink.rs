//! Chooses what to give up in a schema that is past a limit as a whole. It is asked again until the schema is within it.

use super::encode;
use super::remedy::Remedy;
use crate::clients::claude_strict::{MOST_OPTIONAL, ParameterCounts, is_union};
use crate::clients::openai_strict::MOST_PROPERTIES;
use crate::schema::document::{Document, ROOT, byte_size, elements};
use crate::schema::walk;
use crate::table::{self, Rule};
use serde_json::Value;
use std::cmp::Reverse;

/// An `enum` of more members than this is given up before any structure is.
const LONG_ENUM: usize = 16;

/// Each round lints the whole schema, so it gives up as much as one part in this many of the weight, and at least one
/// node.
const SHARE: usize = 8;

/// The nodes to change, and how, for a breach of `rule` at the root.
pub(super) fn choose(document: &Document<'_>, rule: &Rule) -> Vec<(usize, Remedy)> {
    let enums_longer_than = |length: usize| {
        let lengths = document
            .nodes
            .iter()
            .map(|node| elements(&node.schema["enum"]).len());
        let long = lengths.zip(0..).filter(|(members, _)| *members > length);
        heaviest(document, long.collect(), &Remedy::Drop("enum".to_owned()))
    };
    // The parts are the arguments and the definitions.
    let parts_as_text = |weight: fn(&Value) -> usize| {
        let parts = walk::children(document.root().schema).into_iter();
        let weighed = parts.map(|(_, part)| (weight(part), document.index_of(part)));
        heaviest(document, weighed.collect(), &Remedy::AsText)
    };
    let optional = encode::optional_names(document.root().schema).len();
    let keep_optional =
        |count| (optional > count).then(|| vec![(ROOT, Remedy::KeepOptional(count))]);
    let chosen = if rule.name == table::STRICT_REQUEST_LIMIT.name {
        // The limit is on optional parameters and unions, at every depth.
        // The property that takes the others is optional too.
        keep_optional(MOST_OPTIONAL - 1)
            .or_else(|| parts_as_text(|part| ParameterCounts::of(part).total()))
            .or_else(|| keep_optional(optional.saturating_sub(1)))
            .or_else(|| parts_as_text(|part| usize::from(is_union(part))))
    } else if optional > MOST_PROPERTIES {
        // No change inside the arguments makes them fewer. Most of the limit is left for the properties that they hold.
        keep_optional(MOST_PROPERTIES / SHARE)
    } else {
        let size = |part: &Value| match walk::children(part).is_empty() {
            true => 0,
            false => byte_size(part),
        };
        enums_longer_than(LONG_ENUM)
            .or_else(|| parts_as_text(size))
            .or_else(|| enums_longer_than(0))
            .or_else(|| keep_optional(optional / 2))
    };
    // No root can be sent as text, so this ends the adapting with the finding as its reason.
    chosen.unwrap_or(vec![(ROOT, Remedy::AsText)])
}

/// `remedy` for the heaviest of the nodes in use, each given after its weight. It is `None` if all weigh nothing.
fn heaviest(
    document: &Document<'_>,
    mut weighed: Vec<(usize, usize)>,
    remedy: &Remedy,
) -> Option<Vec<(usize, Remedy)>> {
    let is_used = document.applied().reached_from([ROOT]);
    weighed.retain(|(weight, index)| *weight > 0 && is_used[*index]);
    weighed.sort_by_key(|node| Reverse(*node));
    let share = weighed.iter().map(|(weight, _)| weight).sum::<usize>() / SHARE;
    let (mut chosen, mut given_up) = (Vec::new(), 0);
    for (weight, index) in weighed {
        given_up += weight;
        if given_up > share && !chosen.is_empty() {
            break;
        }
        chosen.push((index, remedy.clone()));
    }
    Some(chosen).filter(|chosen| !chosen.is_empty())
}
