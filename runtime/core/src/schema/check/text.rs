//! Reads JSON text in place, without building a tree of values.

use jsonschema::json::{Array, JsonText, JsonTextDocument, JsonTextNode, Node, Object};
use jsonschema_value::LazyInstance;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

self_cell::self_cell!(
    /// A text and its tokens, which borrow it.
    struct Tokenised {
        owner: Arc<Vec<u8>>,
        #[covariant]
        dependent: JsonTextDocument,
    }
);

/// One value inside a JSON message. It keeps the tokens by which it was found, so that checking it needs no new ones.
pub struct Member {
    message: Tokenised,
    path: &'static [&'static str],
    place: Range<usize>,
}

impl Member {
    /// The value in `message` that the names of `path` lead to.
    ///
    /// There is none unless serde_json can read all of `message`. Of two members with one name, the last counts.
    pub fn find(message: Arc<Vec<u8>>, path: &'static [&'static str]) -> Option<Self> {
        let message = Tokenised::try_new(message, |bytes| JsonText::parse(bytes)).ok()?;
        let node = descend(message.borrow_dependent().root(), path)?;
        let LazyInstance::Deferred { bytes, .. } = node.lazy_value() else {
            return None;
        };
        let start = bytes.as_ptr().addr() - message.borrow_owner().as_ptr().addr();
        let place = start..start + bytes.len();
        Some(Self {
            message,
            path,
            place,
        })
    }

    /// Where it is in the message.
    pub fn place(&self) -> Range<usize> {
        self.place.clone()
    }

    /// Its JSON, as it was written.
    pub fn text(&self) -> &str {
        str::from_utf8(self.bytes()).expect("the whole message is UTF-8")
    }

    fn bytes(&self) -> &[u8] {
        &self.message.borrow_owner()[self.place()]
    }

    /// Its tokens, if it surely repeats no key of an object.
    pub(super) fn without_repeated_keys(&self) -> Option<JsonTextNode<'_>> {
        let node = descend(self.message.borrow_dependent().root(), self.path)?;
        let count = |byte| memchr::memchr_iter(byte, self.bytes()).count();
        let keys = distinct_keys(node, count(b'{'));
        // Each key has a colon, and counting all colons is much quicker than looking at each.
        (keys == count(b':') || keys == most_keys(self.bytes())).then_some(node)
    }
}

fn descend<'a>(root: JsonTextNode<'a>, path: &[&str]) -> Option<JsonTextNode<'a>> {
    path.iter().try_fold(root, |node, name| {
        let (_, member) = node.as_object()?.members().find(|(key, _)| key == name)?;
        Some(member)
    })
}

/// The keys of all objects in `root`. One that an object repeats counts once.
///
/// It goes level by level, and stops once it has seen `most_objects`, so a list's records are not looked into.
fn distinct_keys<'a>(root: JsonTextNode<'a>, most_objects: usize) -> usize {
    let (mut keys, mut objects) = (0, 0);
    let mut unopened = VecDeque::new();
    let mut see = |node: JsonTextNode<'a>, unopened: &mut VecDeque<_>| {
        if let Some(object) = node.as_object() {
            (keys, objects) = (keys + object.len(), objects + 1);
            unopened.push_back(node);
        } else if node.as_array().is_some() {
            unopened.push_back(node);
        }
        objects < most_objects
    };
    let mut may_have_more = see(root, &mut unopened);
    while may_have_more && let Some(node) = unopened.pop_front() {
        if let Some(object) = node.as_object() {
            may_have_more = (object.members()).all(|(_, member)| see(member, &mut unopened));
        } else if let Some(array) = node.as_array() {
            may_have_more = array.elements().all(|item| see(item, &mut unopened));
        }
    }
    keys
}

/// The colons that follow a quotation mark which is not escaped. Each key has one, and so has a string such as `"::1"`.
fn most_keys(text: &[u8]) -> usize {
    let follows_a_quote = |colon: &usize| match text[..*colon].trim_ascii_end() {
        [before @ .., b'"'] => {
            let backslashes = before.iter().rev().take_while(|byte| **byte == b'\\');
            backslashes.count().is_multiple_of(2)
        }
        _ => false,
    };
    memchr::memchr_iter(b':', text)
        .filter(follows_a_quote)
        .count()
}
