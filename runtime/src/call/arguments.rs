//! Checks a call's arguments, and reads them into the handler's struct.

use super::{CallRequest, Settings, backtracking, probe};
use crate::definition::Contract;
use rmcp::ErrorData;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::{Error, Segment};
use std::sync::Arc;
use tooldef_core::repair::repair;
use tooldef_core::schema::check::{Fault, Faults};
use tooldef_core::schema::pointer;

/// Arguments that are right as they stand, in the form in which they came.
pub(super) enum Valid<'a> {
    Text(&'a str),
    Values(Arc<Value>),
}

/// The arguments of `request`, if they need no repair. Nearly all are right, and then text never becomes values.
pub(super) fn as_given<'a>(
    contract: &Contract,
    settings: &Settings,
    request: &'a mut CallRequest,
) -> Option<Valid<'a>> {
    let needs_a_closer_look = contract.serde_may_misread
        || contract.serde_may_backtrack
        || contract.wrapped
        || settings.ignored_arguments.may_pass(contract);
    if needs_a_closer_look {
        return None;
    }
    if request.text().is_none() {
        let values = request.share_arguments().ok()?;
        return (contract.checker.is_valid(&values)).then_some(Valid::Values(values));
    }
    let text = request.text()?;
    (contract.checker.accepts_as_written(text)).then(|| Valid::Text(text.text()))
}

/// Drops the ignored arguments of `request`, repairs the others, and gives the faults that remain.
pub(crate) fn check(
    contract: &Contract,
    settings: &Settings,
    request: &mut CallRequest,
) -> Result<Faults, ErrorData> {
    let given = request.params()?.arguments.get_or_insert_default();
    settings.ignored_arguments.drop_from(contract, given);
    let mut arguments = Value::Object(std::mem::take(given));
    let faults = repair_and_check(contract, &mut arguments, settings.tolerant);
    if let Value::Object(repaired) = arguments {
        *given = repaired;
    }
    Ok(faults)
}

/// Reads `arguments`, which have passed their checks. A failure has its place.
pub(crate) fn read<T: DeserializeOwned>(
    contract: &Contract,
    arguments: &Value,
) -> Result<T, Faults> {
    // serde reads a unit struct from null.
    let given = if contract.wrapped {
        &Value::Null
    } else {
        arguments
    };
    // Keeping track of the place takes as long as reading, so that is left to a second attempt.
    T::deserialize(given)
        .or_else(|_| serde_path_to_error::deserialize(given))
        .map_err(|error| unreadable(contract, arguments, &error))
}

/// Repairs `arguments`, and gives the faults that remain.
pub(crate) fn repair_and_check(
    contract: &Contract,
    arguments: &mut Value,
    tolerant: bool,
) -> Faults {
    let mut faults = repair(&contract.checker, arguments, tolerant);
    let contract = contract.after_repair(arguments, tolerant);
    faults.append(contract.checker.faults(arguments));
    if faults.is_empty() && contract.serde_may_backtrack {
        faults = backtracking::check(&contract.checker, arguments);
    }
    // One string that serde cannot parse would make it try every variant at every level.
    if faults.is_empty() && (contract.serde_may_misread || contract.serde_may_backtrack) {
        faults = probe::find(contract, arguments);
    }
    faults
}

/// The faults of arguments that fit the schema and that serde refused.
fn unreadable(contract: &Contract, arguments: &Value, error: &Error<serde_json::Error>) -> Faults {
    let probed = probe::find(contract, arguments);
    let mut path = String::new();
    for segment in error.path() {
        match segment {
            Segment::Seq { index } => pointer::push(&mut path, &index.to_string()),
            Segment::Map { key } | Segment::Enum { variant: key } => pointer::push(&mut path, key),
            _ => {}
        }
    }
    let explains_it = |fault: &Fault| {
        let rest = fault.path.strip_prefix(&path);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    if probed.iter().any(explains_it) {
        return probed;
    }
    let mut faults = Faults::from(Fault::new(path, error.inner().to_string()));
    faults.append(probed);
    faults
}
