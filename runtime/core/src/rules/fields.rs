//! Holds the fields of a definition, a handshake, a page or a result to the protocol's own types.

use crate::text::quote;
use serde_json::Value;

/// What a field must be, as a message says it and as a test.
pub(super) type Demand = (&'static str, fn(&Value) -> bool);

pub(super) const STRING: Demand = ("a string", Value::is_string);
pub(super) const BOOLEAN: Demand = ("a boolean", Value::is_boolean);
pub(super) const OBJECT: Demand = ("an object", Value::is_object);
pub(super) const ARRAY: Demand = ("an array", Value::is_array);

/// A field, by its pointer from the value that is checked.
#[derive(Clone, Copy)]
pub(super) enum Field {
    Required(&'static str, Demand),
    Optional(&'static str, Demand),
}

/// A field that is missing, or is not what it must be.
pub(super) struct Misfit<'a> {
    pub(super) pointer: &'static str,
    pub(super) name: &'static str,
    pub(super) wanted: &'static str,
    pub(super) value: Option<&'a Value>,
}

/// Those of `fields` that are wrong in `checked`.
pub(super) fn misfits<'a>(
    checked: &'a Value,
    fields: &[Field],
) -> impl Iterator<Item = Misfit<'a>> {
    fields.iter().filter_map(move |field| {
        let (Field::Required(pointer, (wanted, fits)) | Field::Optional(pointer, (wanted, fits))) =
            *field;
        let (parent, name) = pointer.rsplit_once('/')?;
        let mut holder = checked;
        for outer in parent.split('/').skip(1) {
            // A fault of the object around the field has its own finding.
            holder = holder.get(outer).filter(|holder| holder.is_object())?;
        }
        let value = holder.get(name);
        let is_sound = value.map_or(matches!(field, Field::Optional(..)), fits);
        (!is_sound).then_some(Misfit {
            pointer,
            name,
            wanted,
            value,
        })
    })
}

/// What `value` is, for a message: a scalar itself, or else its kind.
pub(super) fn describe(value: &Value) -> String {
    match value {
        Value::Array(list) if list.is_empty() => "an empty array".to_owned(),
        Value::Array(_) => "an array".to_owned(),
        Value::Object(_) => "an object".to_owned(),
        scalar => quote(scalar),
    }
}
