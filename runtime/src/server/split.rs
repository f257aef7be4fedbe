//! Takes the arguments out of a message, so that they reach their tool as the text that the client sent.

use crate::call::AsText;
use std::borrow::Cow;
use std::sync::Arc;
use tooldef_core::schema::check::Member;

/// `message` with `{}` in place of its arguments, and those as text.
///
/// A message stays whole if its arguments are no object, or if any part of it cannot be parsed.
pub(super) fn split(message: &Arc<Vec<u8>>) -> (Cow<'_, [u8]>, AsText) {
    match Member::find(Arc::clone(message), &["params", "arguments"]) {
        Some(arguments) if message[arguments.place()].starts_with(b"{") => {
            let place = arguments.place();
            let rest = [&message[..place.start], b"{}", &message[place.end..]].concat();
            let arguments = Some(Arc::new(arguments));
            (rest.into(), AsText { arguments })
        }
        _ => (message.as_slice().into(), AsText::default()),
    }
}
