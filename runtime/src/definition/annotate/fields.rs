//! Marks the properties of a struct or a variant, with what is flattened into it.

use super::{Annotator, Surroundings, property};
use crate::definition::marks::{self, push, set};
use crate::definition::{Problem, clashes};
use crate::shape::{Fallback, Field, Fields, Omitted, Shape, Style};
use serde_json::{Value, json};
use tooldef_core::schema::Side;
use tooldef_core::schema::pointer;

impl Annotator<'_> {
    pub(super) fn fields(
        &mut self,
        fields: &'static Fields,
        schema: &mut Value,
        around: &Surroundings,
    ) {
        match (fields.style, fields.list) {
            (Style::Newtype, [only]) => {
                self.value(only.link, schema, &self.through(only, around.clone()));
                if !around.flattened {
                    self.own_reader(only, schema, around);
                }
                return;
            }
            (Style::Struct, _) if schema["type"] == "object" => {}
            _ => return,
        }
        clashes::check(fields, None, self.side, &around.pointer, self.problems);
        let described = schema.get("properties").is_some();
        if !described
            && !fields
                .list
                .iter()
                .any(|field| field.flatten && matches!(field.link.forced(), Shape::Opaque))
        {
            set(schema, "properties", json!({}));
        }
        let mut around = around.clone();
        if around.optional && self.side == Side::Input {
            around.needs.extend(fields.needed());
        }
        around.optional = false;
        for (name, field) in fields.on(self.side) {
            let here = pointer::join(&format!("{}/properties", around.pointer), name);
            if field.flatten {
                self.flattened(field, fields, schema, &around);
            } else if property(schema, name).is_some() {
                self.property(field, name, schema, &around);
            } else if self.side == Side::Input && field.is_needed() && described {
                let what = format!(
                    "serde needs `{}`, but the schema has no property `{name}`",
                    field.label
                );
                self.problems.push(Problem::new(
                    here,
                    what,
                    "skip it with `#[serde]`, which schemars follows, not with `#[schemars]`",
                ));
            }
        }
    }

    pub(super) fn through(&self, field: &Field, mut around: Surroundings) -> Surroundings {
        around.custom |= if self.side == Side::Input {
            field.custom_read
        } else {
            field.custom_write
        };
        around
    }

    fn flattened(
        &mut self,
        field: &'static Field,
        siblings: &'static Fields,
        schema: &mut Value,
        around: &Surroundings,
    ) {
        let mut inner = self.through(
            field,
            Surroundings {
                flattened: true,
                buffered: true,
                ..around.clone()
            },
        );
        inner.optional = matches!(field.link.behind_wrappers(self.side), Shape::Option(_));
        // In generic code a flattened `Option` has no probe. It gets one that passes all values, because a member is
        // held to its own probe only if it is in a group, and serde would drop the `Option` for a bad member.
        let probe = field.probe.or(inner.optional.then_some(|_| Ok(())));
        inner.groups.extend(self.register(probe, around));
        self.value(field.link, schema, &inner);
        // The properties that no other field declares are those of an unchecked one.
        if matches!(field.link.forced(), Shape::Opaque) && !around.flattened {
            for (name, property) in marks::properties_mut(schema) {
                if !siblings.declare(self.side, name) {
                    inner.mark_member(name, property);
                }
            }
        }
    }

    fn property(
        &mut self,
        field: &'static Field,
        name: &str,
        object: &mut Value,
        around: &Surroundings,
    ) {
        // With a function to read it, serde no longer takes an absent `Option` for `None`.
        if self.side == Side::Input
            && field.custom_read
            && field.is_needed()
            && around.needs.is_empty()
        {
            push(object, "required", name);
        }
        let Some(schema) = property(object, name) else {
            return;
        };
        self.value(
            field.link,
            schema,
            &self.through(field, around.below(&["properties", name])),
        );
        self.own_reader(field, schema, around);
        let holds_null = match field.link.forced() {
            Shape::Option(inner) => inner.can_be_null(self.side),
            _ => !field.may_be_option(),
        };
        if self.side == Side::Output {
            if field.omitted == Omitted::WhenNone
                && !holds_null
                && matches!(field.link.forced(), Shape::Option(_))
            {
                set(schema, marks::NEVER_NULL, true);
            }
            return;
        }
        let is_double = field.double_option
            || matches!(field.link.forced(), Shape::Option(inner) if matches!(inner.forced(), Shape::Option(_)));
        let has_other_default = match field.fallback {
            Fallback::None | Fallback::Default => false,
            Fallback::Option(is_none) => !is_none(),
            Fallback::Custom => schema.get("default") != Some(&Value::Null),
        };
        if is_double
            || has_other_default
            || !field.may_be_option()
            || (field.custom_read && field.is_needed())
        {
            set(schema, marks::KEEP_NULL, true);
        }
        self.aliases(schema, field.names.aliases);
        around.mark_member(name, schema);
    }
}
