//! Finds the tools that a misspelt name in `hide` may have meant.

use crate::names::closest;
use crate::patch::{Host, Kit};

/// A name in `hide` that no tool has.
#[derive(Clone, Debug)]
pub struct IdleHide {
    /// The sentence that says so.
    pub message: String,
    /// The true names of the tools that it may misspell. They must not be served.
    pub suspects: Vec<String>,
}

impl Kit {
    /// The names in `hide` that match none of the true `names` of a whole list.
    pub fn idle_hides(&self, names: &[&str]) -> Vec<IdleHide> {
        self.idle_among(&self.options.hide, names)
    }

    pub(super) fn idle_among(&self, hidden: &[String], names: &[&str]) -> Vec<IdleHide> {
        if hidden.is_empty() {
            return Vec::new();
        }
        let advertised: Vec<_> = names.iter().map(|name| self.advertised(name)).collect();
        let known = || {
            let advertised = advertised.iter().map(String::as_str).zip(names);
            names.iter().copied().zip(names).chain(advertised)
        };
        let idle = |word: &String| {
            let option = match self.options.host {
                Host::Proxy | Host::RemoteProxy => format!("`--hide {word}`"),
                Host::Library | Host::Package => format!("`hide: [{word:?}]`"),
            };
            let mut message = format!("{option} names no tool of this server");
            let mut suspects = Vec::new();
            if let Some(meant) = closest(word, known().map(|(name, _)| name)) {
                message += &format!("; did you mean `{meant}`?");
                let distance = |name| strsim::damerau_levenshtein(word, name);
                let is_as_near =
                    |name| closest(word, [name]).is_some() && distance(name) <= distance(meant);
                let near = known().filter(|(name, _)| is_as_near(name));
                suspects.extend(near.map(|(_, true_name)| (*true_name).to_owned()));
                suspects.sort();
                suspects.dedup();
            }
            IdleHide { message, suspects }
        };
        let is_idle = |word: &&String| known().all(|(name, _)| name != *word);
        hidden.iter().filter(is_idle).map(idle).collect()
    }
}
