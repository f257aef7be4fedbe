//! One difference between two tool lists, and its verdict.

use super::words::{self, Versions};
use serde::Serialize;
use serde_json::Value;
use tooldef_core::schema::{Side, pointer};

pub(super) const TOOL_REMOVED: &str = "the tool was removed";

/// What a change does to the callers of the old tool, the least grave first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    #[default]
    Compatible,
    Unknown,
    Breaking,
}

/// One difference between two tool lists.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Change {
    pub(crate) tool: String,
    /// Inside the new tool object or, for what is gone, inside the old one.
    pub(crate) pointer: String,
    pub(crate) verdict: Verdict,
    /// It refuses no value, and may still change what a model or the server does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) review: bool,
    pub(crate) message: String,
    /// Arguments that only the old schema allows, or a result that only the new one does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) witness: Option<Value>,
    /// The client rule that makes the tool unusable.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rule: Option<&'static str>,
    /// The whole values of a member that only describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) old: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) new: Option<Value>,
    /// The reason that the settings give for accepting it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) accepted: Option<String>,
    /// The argument or field that the message starts with.
    #[serde(skip)]
    pub(super) subject: Option<ChangeSubject>,
    /// The part of the message that repeats of this change share, whatever their subject.
    #[serde(skip)]
    pub(super) gist: String,
    /// A hash of what has changed, if the message does not tell all of it.
    #[serde(skip)]
    pub(super) untold: Option<u32>,
}

/// An argument, or a field of the result.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ChangeSubject {
    /// "argument" or "field".
    pub(super) noun: &'static str,
    /// Such as `edits[].text`.
    pub(super) path: String,
}

impl Change {
    /// A change that has no witness, and whose tool is not yet named.
    pub(super) fn new(pointer: &str, verdict: Verdict, message: &str) -> Self {
        Self {
            pointer: pointer.to_owned(),
            verdict,
            message: message.to_owned(),
            gist: message.to_owned(),
            ..Self::default()
        }
    }

    /// A change to the member `name`, which only describes. Its message starts with `lead`.
    pub(super) fn of_annotation(at: &str, lead: &str, name: &str, values: Versions<'_>) -> Self {
        let message = format!("{lead}{}", words::changed(name, values));
        let mut change = Self::new(at, Verdict::Compatible, &message);
        [change.old, change.new] = values.map(Option::<&Value>::cloned);
        change.untold =
            words::is_abridged(&message).then(|| words::hash(values.into_iter().flatten()));
        // A default of null says no more than a missing one.
        let has_value = values.into_iter().flatten().any(|value| !value.is_null());
        change.review = matches!(name, "description" | "default") && has_value;
        // Removed titles and the like fold into one entry, whatever each said.
        if change.new.is_none() && has_value && !change.review {
            change.gist = format!("{lead}`{name}` was removed");
        }
        change
    }

    /// [`Self::of_annotation`] for each innermost member that differs, where both `values` are objects.
    pub(super) fn of_members(at: &str, lead: &str, name: &str, values: Versions<'_>) -> Vec<Self> {
        match values {
            [Some(old @ Value::Object(_)), Some(new @ Value::Object(_))] => {
                let inner = |name| {
                    let values = [old.get(name), new.get(name)];
                    Self::of_members(&pointer::join(at, name), lead, name, values)
                };
                words::names(old, new).flat_map(inner).collect()
            }
            _ if words::are_same(values) => Vec::new(),
            _ => vec![Self::of_annotation(at, lead, name, values)],
        }
    }

    /// The same change, to the `default` of an argument that callers leave out. It breaks them if it takes back what
    /// they were told that they get.
    pub(super) fn of_default_in_use(mut self) -> Self {
        if self.review && self.old.is_some() {
            (self.verdict, self.review) = (Verdict::Breaking, false);
        }
        self
    }

    /// Puts the name of the place at `path` in front of the message.
    pub(super) fn about(mut self, side: Side, path: &str) -> Self {
        if path.is_empty() {
            self.message.insert_str(0, words::whole(side));
            self.gist.insert_str(0, words::whole(side));
            return self;
        }
        let noun = match side {
            Side::Input => "argument",
            Side::Output => "field",
        };
        self.message = format!("{noun} `{path}`{}", self.message);
        let path = path.to_owned();
        self.subject = Some(ChangeSubject { noun, path });
        self
    }

    /// What an `[[accept]]` entry calls this change. With the tool and the pointer, it fits no other one.
    pub(super) fn identity(&self) -> String {
        let told = match (&self.subject, self.gist.strip_prefix(": ")) {
            (Some(_), Some(sentence)) => sentence.to_owned(),
            (Some(subject), None) => format!("the {}{}", subject.noun, self.gist),
            (None, _) => self.gist.clone(),
        };
        match self.untold {
            Some(hash) => format!("{told} ({hash:08x})"),
            None => told,
        }
    }

    pub(super) fn removes_the_tool(&self) -> bool {
        self.gist.starts_with(TOOL_REMOVED)
    }

    /// Whether it makes the command fail.
    pub(crate) fn fails(&self, deny_review: bool) -> bool {
        let is_denied = self.verdict != Verdict::Compatible || deny_review && self.review;
        is_denied && self.accepted.is_none()
    }
}
