//! Decides on one `tools/call`: it is refused, or it goes on in its true form.

use super::cache::Fate;
use super::client::{Params, Ruling};
use super::lister::Listed;
use super::{Call, Engine, Request};
use crate::convert::MAX_DEPTH;
use crate::json::{self, Digits, Verbatim};
use crate::patch::Tool;
use crate::patch::results::{error_result, text_block};
use crate::rpc::{self, Envelope};
use crate::schema::check::{self, Fault, Faults};
use crate::text::clip;
use serde_json::Value;
use serde_json::value::RawValue;

/// How much of a tool's name an error repeats.
const SHOWN_NAME: usize = 128;

impl Engine {
    pub(super) fn rule_on_call(
        &self,
        text: &str,
        message: &Envelope<'_>,
        listed: Listed<'_>,
        log: &mut Vec<String>,
    ) -> Ruling {
        let invalid = |reason: String| Ruling::refused(message, rpc::INVALID_PARAMS, &reason);
        let read = Params::of(message).and_then(|params| {
            let name_text = params.name.unwrap_or(RawValue::NULL).get();
            let name: String = serde_json::from_str(name_text)?;
            Ok((name, name_text, params))
        });
        let (name, name_text, params) = match read {
            Ok(parts) => parts,
            Err(cause) => return invalid(format!("the call cannot be read: {cause}")),
        };
        let unknown = |reason: &str| {
            let name = clip(&name, SHOWN_NAME);
            invalid(format!("Unknown tool: {name}. {reason}"))
        };
        let known = self.catalog.get(&name);
        let is_hidden = known.is_some_and(|(entry, _)| matches!(entry.fate, Fate::Hidden));
        if is_hidden || self.kit.hidden.contains(&name) {
            return unknown("tooldef hides it.");
        }
        let true_name = known.map_or(&name, |(entry, _)| &entry.true_name);
        let needs_list = (self.kit.adapts() && !known.is_some_and(|(_, is_current)| is_current))
            || self.catalog.may_be_suspect([&name, true_name]);
        let reason = match listed {
            _ if !needs_list => None,
            Listed::NotYet => return Ruling::NeedsList(params.own_meta()),
            Listed::Wholly => None,
            Listed::WhileChanging => known
                .is_none()
                .then_some("they changed each time that they were listed"),
            Listed::Failed(reason) => Some(reason),
        };
        if let Some(reason) = reason {
            let reason = format!(
                "the call was not sent, as tooldef could not list the tools to check it: {reason}"
            );
            return Ruling::refused(message, rpc::INTERNAL_ERROR, &reason);
        }
        if let Some(suspicion) = self.catalog.suspicion(true_name) {
            return unknown(&format!("tooldef hides it, since {suspicion}"));
        }
        // A tool that was never listed has no advertised form, and the server has its own answer for it.
        let Some((entry, _)) = known.filter(|_| self.kit.adapts()) else {
            return Ruling::Sent(None, Request::Other);
        };
        let tool = match &entry.fate {
            Fate::Listed(tool, _) => tool,
            Fate::LeftOut(reason) => return unknown(&format!("tooldef left it out: {reason}")),
            Fate::Hidden => return unknown("tooldef hides it."),
        };
        let revision = self.revision_of(&params);
        let arguments = params.arguments.map_or("{}", RawValue::get);
        let mut digits = tool.digits.clone();
        let true_arguments = match self.true_arguments(tool, arguments, &mut digits, log) {
            Ok(true_arguments) => true_arguments,
            Err(faults) => {
                let refusal = check::refusal(&name, &faults);
                let refusal = text_block(digits.restore_in_prose(&refusal).into_owned());
                let result = error_result(vec![refusal], &revision);
                let id = message.id.unwrap_or(RawValue::NULL);
                return Ruling::Answered(rpc::result_reply(id, result));
            }
        };
        let mut edits = Vec::from_iter(params.arguments.map(RawValue::get).zip(true_arguments));
        if name != *true_name {
            edits.push((name_text, Value::from(true_name.as_str()).to_string()));
        }
        edits.sort_by_key(|(slice, _)| slice.as_ptr());
        let rewritten = (!edits.is_empty()).then(|| json::splice(text, edits));
        let entry = entry.clone();
        Ruling::Sent(rewritten, Request::Call(Call { entry, revision }))
    }

    /// The text that the server is to get for the arguments in `text`, if that is another.
    fn true_arguments(
        &self,
        tool: &Tool,
        text: &str,
        digits: &mut Digits,
        log: &mut Vec<String>,
    ) -> Result<Option<String>, Faults> {
        let name = tool.true_name();
        let parsed = digits.parse(text).ok();
        let has_float = |value| json::has_float_that(value, |_| true);
        // A value spells strings and integers as well as any text does.
        let needs_spellings = parsed.as_ref().is_none_or(has_float);
        // Half a surrogate pair and `1e999` are JSON too, though serde_json has no value for them.
        let parsed = parsed.or_else(|| {
            let lenient = Verbatim::new(text, digits.clone());
            *digits = lenient.digits;
            lenient.is_whole.then_some(lenient.value)
        });
        let Some(mut arguments) = parsed.filter(Value::is_object) else {
            let problem =
                format!("must be an object of at most {MAX_DEPTH} levels, whose names are Unicode");
            return Err(Fault::new("", problem).into());
        };
        if let Err(cause) = tool.input_checker() {
            self.kit.say(
                log,
                format!("calls of `{name}` are not checked, as its schema cannot be read: {cause}"),
            );
        }
        let is_mapped = tool.restore(&mut arguments, Some(digits))?;
        let is_repaired = tool.check(&mut arguments, true)?;
        if is_repaired {
            self.kit.say(
                log,
                format!("`{name}`: arguments that its schema refuses were repaired"),
            );
        }
        Ok((is_mapped || is_repaired).then(|| match needs_spellings {
            true => Verbatim::new(text, digits.clone()).write(&arguments),
            false => digits.restore(&arguments.to_string()).into_owned(),
        }))
    }
}
