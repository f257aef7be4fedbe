//! Compares the items of two array variants, position by position.

use super::outline::Scope;
use super::types::Pair;
use super::walk::Walk;
use super::{NEW, OLD};
use crate::solver::logic::{Term, ValueStep};
use crate::solver::place::ItemSchemas;

impl<'a> Walk<'a> {
    /// Returns what is assumed of the array.
    pub(super) fn arrays(&mut self, scope: &Scope, pair: Pair<'_, 'a>) -> Term {
        let rows =
            [OLD, NEW].map(|version| ItemSchemas::new(&self.documents[version], pair[version]));
        let leading = rows[OLD].leading.max(rows[NEW].leading);
        let longest = rows[OLD].longest.min(rows[NEW].longest);
        let mut assumed = Vec::new();
        for index in (0..=leading).take_while(|index| (*index as u64) < longest) {
            let (step, name) = match index {
                _ if index < leading => (ValueStep::Item(index), format!("[{index}]")),
                0 => (ValueStep::ItemsFrom(0), "[]".to_owned()),
                _ => (ValueStep::ItemsFrom(index), format!("[{index}..]")),
            };
            let nodes = rows.each_ref().map(|row| row.at(index));
            assumed.push(self.descend(scope.named(&name), step, nodes));
        }
        self.terms().all(assumed)
    }
}
