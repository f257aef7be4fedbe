//! Decides, page by page, whether a list goes on. Only a page without a cursor ends it: a cursor is opaque, even if empty.

use serde_json::Value;
use std::collections::{BTreeSet, HashSet};
use std::fmt;

/// A list with more pages than this is taken never to end.
const MAX_PAGES: usize = 10_000;

/// Follows the cursors of one list.
#[derive(Debug, Default)]
pub struct Pager {
    pages: usize,
    first_names: BTreeSet<String>,
    first_cursor: Value,
    was_cursor_empty: bool,
    cursors: HashSet<String>,
}

/// What follows a page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Turn {
    /// Keep the page, and ask for the next with this cursor.
    Next(Value),
    /// Keep the page, which is the last.
    Last,
    /// Drop the page. An empty cursor has led back to the first, so the list was already whole.
    StartedAgain,
}

/// Why a list cannot be read to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endless(String);

impl Pager {
    /// Takes the names on the next page and its `nextCursor`, which is null if it has none.
    pub fn turn(
        &mut self,
        names: impl IntoIterator<Item = impl Into<String>>,
        cursor: &Value,
    ) -> Result<Turn, Endless> {
        let names: BTreeSet<String> = names.into_iter().map(Into::into).collect();
        // A server may make up a new cursor each time, but two empty pages are the same only by their cursors.
        let is_first_page =
            names == self.first_names && (!names.is_empty() || *cursor == self.first_cursor);
        if self.was_cursor_empty && is_first_page {
            return Ok(Turn::StartedAgain);
        }
        // A server that keeps its place by itself may have no use for cursors, and leave each one empty.
        self.was_cursor_empty = cursor == "";
        let is_moving_on = self.was_cursor_empty && !names.is_empty();
        self.pages += 1;
        if self.pages == 1 {
            (self.first_names, self.first_cursor) = (names, cursor.clone());
        }
        if cursor.is_null() {
            return Ok(Turn::Last);
        }
        if !self.cursors.insert(cursor.to_string()) && !is_moving_on {
            return Err(Endless(format!(
                "page {} repeats the cursor {cursor}, so the list would never end",
                self.pages
            )));
        }
        if self.pages == MAX_PAGES {
            let reason = format!("the list has more than the limit of {MAX_PAGES} pages");
            return Err(Endless(reason));
        }
        Ok(Turn::Next(cursor.clone()))
    }
}

impl fmt::Display for Endless {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Endless {}
