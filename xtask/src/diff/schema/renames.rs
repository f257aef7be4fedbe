//! Guesses which member that is gone has become which new one. A guess changes a message, and never a verdict.

use super::shape::ObjectShape;
use super::walk::Walk;
use super::{NEW, OLD};
use crate::report::group_by;
use crate::solver::logic::Term;
use std::collections::HashMap;

/// With more new members of one schema than this, no rename is likely.
const MOST_CANDIDATES: usize = 2;

impl<'a> Walk<'a> {
    /// For each member that is gone, the few new ones that have its schema. If one of them also has its description,
    /// it is that one alone.
    pub(super) fn likely_renames(
        &mut self,
        shapes: &[ObjectShape<'a>; 2],
    ) -> HashMap<&'a str, String> {
        let mut lone = Vec::new();
        for (version, other) in [(OLD, NEW), (NEW, OLD)] {
            for name in &shapes[version].names {
                if !shapes[other].declared.contains_key(name) {
                    let nodes = &shapes[version].declared[name];
                    let description = nodes[0].schema["description"].as_str();
                    lone.push((version, *name, self.term(version, nodes), description));
                }
            }
        }
        // To allow anything is not to have a schema in common.
        lone.retain(|(_, _, term, _)| *term != Term::TRUE);
        let mut renames = HashMap::new();
        for same_schema in group_by(lone, |(_, _, term, _)| *term) {
            let mut undecided = [Vec::new(), Vec::new()];
            for alike in group_by(same_schema, |(.., description)| *description) {
                if let [(OLD, old, ..), (NEW, new, ..)] = alike[..] {
                    renames.insert(old, format!("`{new}`"));
                    continue;
                }
                for (version, name, ..) in alike {
                    undecided[version].push(name);
                }
            }
            let [gone, mut candidates] = undecided;
            if (gone.len()..=MOST_CANDIDATES).contains(&candidates.len()) {
                candidates.sort_unstable();
                let names = format!("`{}`", candidates.join("` or `"));
                renames.extend(gone.into_iter().map(|old| (old, names.clone())));
            }
        }
        renames
    }
}
