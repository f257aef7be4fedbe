//! Keeps a report on many like things short.

use std::collections::HashMap;
use std::hash::Hash;

/// `items` in groups of one `key` each, in the order of their first members.
pub(crate) fn group_by<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut places = HashMap::new();
    let mut groups: Vec<Vec<T>> = Vec::new();
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Vec::new());
        }
        groups[place].push(item);
    }
    groups
}

/// The items to name, and those only to count. One more than `most` is named, as counting it takes as much room.
pub(crate) fn first_few<T>(items: &[T], most: Option<usize>) -> (&[T], &[T]) {
    let shown = most.filter(|most| items.len() > most + 1);
    items.split_at(shown.unwrap_or(items.len()))
}

/// "a, b, c and 4 more".
pub(crate) fn some_of<'a>(names: impl Iterator<Item = &'a str>, most: Option<usize>) -> String {
    match first_few(&Vec::from_iter(names), most) {
        (all, []) => all.join(", "),
        (shown, rest) => format!("{} and {} more", shown.join(", "), rest.len()),
    }
}
