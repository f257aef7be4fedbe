//! Marks the places whose reading tooldef cannot see: fields with their own deserializer, and other crates' types.

use super::{Annotator, Surroundings};
use crate::definition::marks::{self, push, set};
use crate::shape::{Field, Link};
use serde_json::Value;
use tooldef_core::schema::{Side, pointer, read, walk};

impl Annotator<'_> {
    /// Leaves a value of another JSON type to the function that reads `field`, if it has one.
    pub(super) fn own_reader(&mut self, field: &Field, schema: &mut Value, around: &Surroundings) {
        if self.side == Side::Output || !field.custom_read {
            return;
        }
        set(schema, marks::OWN_READER, true);
        let probe = self.register(field.probe, around);
        if let Some(index) = probe {
            set(schema, marks::PROBE, index);
        }
        for kind in read::TYPES {
            // When the function refuses a value, serde tries the next untagged variant, which may pass over the member.
            // Only a probe notices that, and null is never probed.
            if !around.untagged || (probe.is_some() && kind != "null") {
                push(schema, marks::ALSO_TAKES, kind);
            }
        }
    }

    /// Marks what is inside a type of which only the schema is known.
    pub(super) fn foreign(&mut self, schema: &mut Value, around: &Surroundings) {
        // The schema of a flattened type is shared with fields that are known.
        if around.flattened {
            return;
        }
        walk::rewrite(schema, &mut |schema| {
            if let Some(target) = schema["$ref"].as_str().and_then(pointer::from_reference) {
                // The first is marked last, so that a known type of the same definition goes before it.
                self.referenced.insert(0, (target, Link::OPAQUE));
            }
            if self.side == Side::Output {
                if schema["type"] == "integer" {
                    set(schema, marks::FOREIGN, true);
                }
                return;
            }
            // Null is not advertised for an optional property, but this one's may mean something other than absence.
            for (_, property) in marks::properties_mut(schema) {
                let mut branches = read::branches(property).into_iter().flatten();
                if branches.any(|branch| branch["type"] == "null") {
                    push(property, marks::ALSO_TAKES, "null");
                }
            }
        });
    }
}
