//! Walks a type's shape and its schemars schema side by side, and marks the schema with what only the shape knows.
//!
//! Where the two do not correspond, as under a hand-written `JsonSchema`, it leaves the schema alone.

use super::marks::{self, keywords, push, set};
use super::{Problem, scalars, variants};
use crate::convert::Side;
use crate::schema::pointer;
use crate::shape::{
    Body, Fallback, Field, Fields, Link, Named, Omitted, Probe, Shape, Style, Tagging, Variant,
};
use serde_json::{Value, json};
use std::collections::HashSet;

/// Marks `schema` and its `$defs`, and gives the probes that the marks index.
pub(super) fn annotate(
    link: Link,
    schema: &mut Value,
    side: Side,
    problems: &mut Vec<Problem>,
) -> Vec<Probe> {
    let mut annotator = Annotator {
        side,
        probes: Vec::new(),
        referenced: Vec::new(),
        problems,
    };
    let root = Place::default();
    annotator.value(link, schema, &root);
    let mut done = HashSet::new();
    while let Some((pointer, link)) = annotator.referenced.pop() {
        if let Some(definition) = schema
            .pointer_mut(&pointer)
            .filter(|_| done.insert(pointer.clone()))
        {
            annotator.value(
                link,
                definition,
                &Place {
                    pointer,
                    ..Place::default()
                },
            );
        }
    }
    annotator.probes
}

/// Where the walk is.
#[derive(Clone, Default)]
pub(super) struct Place {
    /// The pointer of the nearest property.
    pub(super) pointer: String,
    /// Whether a function of the user's stands between the type here and the wire.
    custom: bool,
    /// Whether the schema here is shared with the struct that the type is flattened into.
    flattened: bool,
    /// The probes of the flattened `Option`s around the type, at this level of the JSON.
    groups: Vec<usize>,
    /// What those `Option`s need as soon as any of their members is given.
    needs: Vec<&'static str>,
    /// Whether the type here may be absent as a whole.
    optional: bool,
}

impl Place {
    fn below(&self, tokens: &[&str]) -> Self {
        let mut below = Self {
            pointer: self.pointer.clone(),
            custom: self.custom,
            ..Self::default()
        };
        tokens
            .iter()
            .for_each(|token| pointer::push(&mut below.pointer, token));
        below
    }

    /// Marks a property as a member of the flattened `Option`s here.
    fn enrol(&self, name: &str, property: &mut Value) {
        self.groups
            .iter()
            .for_each(|group| push(property, marks::GROUPS, *group));
        self.needs
            .iter()
            .filter(|needed| **needed != name)
            .for_each(|needed| push(property, marks::NEEDS, *needed));
    }
}

struct Annotator<'a> {
    side: Side,
    probes: Vec<Probe>,
    /// The definitions that are still to be marked.
    referenced: Vec<(String, Link)>,
    problems: &'a mut Vec<Problem>,
}

impl Annotator<'_> {
    fn register(&mut self, probe: Option<Probe>, place: &Place) -> Option<usize> {
        self.probes
            .push(probe.filter(|_| self.side == Side::Input && !place.custom)?);
        Some(self.probes.len() - 1)
    }

    fn probe(&mut self, probe: Option<Probe>, schema: &mut Value, place: &Place) {
        if !place.flattened
            && schema.get(marks::PROBE).is_none()
            && let Some(index) = self.register(probe, place)
        {
            set(schema, marks::PROBE, index);
        }
    }

    fn value(&mut self, link: Link, schema: &mut Value, place: &Place) {
        match link.forced() {
            Shape::Integer { min, max } => scalars::narrow(schema, *min, *max),
            Shape::Parsed {
                probe,
                format_holds,
            } => {
                self.probe(Some(*probe), schema, place);
                if *format_holds && !place.custom {
                    set(schema, marks::FORMAT_HOLDS, true);
                }
            }
            Shape::Option(inner) => match schema
                .get_mut("anyOf")
                .and_then(Value::as_array_mut)
                .map(Vec::as_mut_slice)
            {
                Some([some, none]) if *none == json!({"type": "null"}) && !place.flattened => {
                    self.value(*inner, some, place)
                }
                _ => self.value(*inner, schema, place),
            },
            Shape::List(element) => {
                if let Some(items) = schema.get_mut("items") {
                    self.value(*element, items, &place.below(&["items"]));
                }
            }
            Shape::Map { key, value } => self.map(*key, *value, schema, place),
            Shape::Named(named) => {
                match schema["$ref"].as_str().and_then(pointer::from_reference) {
                    Some(target) => self.referenced.push((target, link)),
                    None => self.named(named, schema, place),
                }
            }
            _ => {}
        }
    }

    fn map(&mut self, key: Link, value: Link, schema: &mut Value, place: &Place) {
        let keys =
            variants::unit_names(key, self.side).filter(|_| !place.flattened && !place.custom);
        // schemars lists the keys only of an enum that has no doc comments on its variants.
        if let Some(keys) = &keys
            && let Some(each) = schema
                .get_mut("additionalProperties")
                .filter(|each| **each != false)
        {
            let each = std::mem::replace(each, false.into());
            set(
                schema,
                "properties",
                keys.iter()
                    .map(|(name, _)| (*name, each.clone()))
                    .collect::<Value>(),
            );
        }
        for (name, aliases) in keys.into_iter().flatten() {
            if let Some(property) = property(schema, name) {
                self.value(value, property, &place.below(&["properties", name]));
                self.aliases(property, aliases);
            }
        }
        for keyword in ["additionalProperties", "unevaluatedProperties"] {
            if let Some(each) = schema.get_mut(keyword).filter(|each| each.is_object()) {
                self.value(value, each, &place.below(&["additionalProperties"]));
            }
        }
        for (pattern, each) in schema
            .get_mut("patternProperties")
            .and_then(Value::as_object_mut)
            .into_iter()
            .flatten()
        {
            self.value(value, each, &place.below(&["patternProperties", pattern]));
        }
    }

    fn named(&mut self, named: &'static Named, schema: &mut Value, place: &Place) {
        self.probe(named.probe, schema, place);
        match (named.converted(self.side), named.body) {
            (Some(wire), _) => self.value(wire.link, schema, place),
            (None, Body::Opaque) => {}
            (None, Body::Fields(fields)) => {
                if named.summary.is_none() {
                    drop_inherited_docs(fields, schema);
                }
                self.fields(fields, schema, place);
            }
            (None, Body::Enum(tagging, list)) => {
                let Some(branches) = variants::claim(schema, tagging, list, self.side) else {
                    return;
                };
                let mut inner = place.clone();
                inner.optional = false;
                for (variant, index) in variants::locate(branches, tagging, list, self.side) {
                    self.variant(
                        variant,
                        variant.tagging(tagging),
                        &mut branches[index],
                        &inner,
                    );
                }
                if self.side == Side::Input {
                    variants::check_order(
                        named.name,
                        branches,
                        tagging,
                        list,
                        place,
                        self.problems,
                    );
                }
            }
        }
    }

    fn variant(
        &mut self,
        variant: &'static Variant,
        tagging: Tagging,
        branch: &mut Value,
        place: &Place,
    ) {
        let name = variant.names.on(self.side).unwrap_or_default();
        let (key, content) = match tagging {
            Tagging::Untagged => return self.fields(&variant.fields, branch, place),
            Tagging::External => (name, Some(name)),
            Tagging::Internal { tag } => (tag, None),
            Tagging::Adjacent { tag, content } => (tag, Some(content)),
        };
        let is_object = property(branch, key)
            .map(|property| place.enrol(key, property))
            .is_some();
        let named = match is_object {
            true => &mut branch["properties"][key],
            false => &mut *branch,
        };
        if is_object && matches!(tagging, Tagging::External) {
            self.aliases(named, variant.names.aliases);
        } else if self.side == Side::Input {
            for alias in variant.names.aliases {
                keywords(named).entry(marks::SYNONYMS).or_insert(json!({}))[alias] = name.into();
            }
        }
        match content {
            Some(content) => {
                if let Some(property) = property(branch, content) {
                    place.enrol(content, property);
                    self.fields(
                        &variant.fields,
                        property,
                        &place.below(&["properties", content]),
                    );
                }
            }
            None => self.fields(
                &variant.fields,
                branch,
                &Place {
                    flattened: true,
                    ..place.clone()
                },
            ),
        }
    }

    fn aliases(&self, property: &mut Value, aliases: &[&str]) {
        if self.side == Side::Input && !aliases.is_empty() {
            set(property, marks::ALIASES, aliases);
        }
    }

    fn fields(&mut self, fields: &'static Fields, schema: &mut Value, place: &Place) {
        match (fields.style, fields.list) {
            (Style::Newtype, [only]) => {
                return self.value(only.link, schema, &self.through(only, place.clone()));
            }
            (Style::Struct, _) if schema["type"] == "object" => {}
            _ => return,
        }
        let described = schema.get("properties").is_some();
        if !described
            && !fields
                .list
                .iter()
                .any(|field| field.flatten && matches!(field.link.forced(), Shape::Opaque))
        {
            set(schema, "properties", json!({}));
        }
        let mut place = place.clone();
        if place.optional && self.side == Side::Input {
            place.needs.extend(needed(fields));
        }
        place.optional = false;
        for (name, field) in fields.on(self.side) {
            let here = pointer::join(&format!("{}/properties", place.pointer), name);
            if field.flatten {
                self.flattened(field, fields, schema, &place);
            } else if fields
                .on(self.side)
                .any(|(_, other)| other.flatten && other.link.declares(self.side, name))
            {
                let what = format!(
                    "`{}` has the name `{name}`, and so has a field that is flattened beside it",
                    field.label
                );
                self.problems
                    .push(Problem::new(here, what, "rename one of them"));
            } else if property(schema, name).is_some() {
                self.property(field, name, schema, &place);
            } else if self.side == Side::Input && field.is_needed() && described {
                let what = format!(
                    "serde needs `{}`, but the schema has no property `{name}`",
                    field.label
                );
                self.problems.push(Problem::new(here, what, "rename or skip it with `#[serde]`, which schemars follows, not with `#[schemars]`"));
            }
        }
    }

    fn through(&self, field: &Field, mut place: Place) -> Place {
        place.custom |= if self.side == Side::Input {
            field.custom_read
        } else {
            field.custom_write
        };
        place
    }

    fn flattened(
        &mut self,
        field: &'static Field,
        siblings: &'static Fields,
        schema: &mut Value,
        place: &Place,
    ) {
        let mut inner = self.through(
            field,
            Place {
                flattened: true,
                ..place.clone()
            },
        );
        inner.optional = matches!(field.link.forced(), Shape::Option(_));
        inner.groups.extend(self.register(field.probe, place));
        self.value(field.link, schema, &inner);
        // The properties that no other field declares are those of an unchecked one.
        if matches!(field.link.forced(), Shape::Opaque) && !place.flattened {
            for (name, property) in schema
                .get_mut("properties")
                .and_then(Value::as_object_mut)
                .into_iter()
                .flatten()
            {
                if !siblings.declare(self.side, name) {
                    inner.enrol(name, property);
                }
            }
        }
    }

    fn property(&mut self, field: &'static Field, name: &str, object: &mut Value, place: &Place) {
        // With a function to read it, serde no longer takes an absent `Option` for `None`.
        if self.side == Side::Input
            && field.custom_read
            && field.is_needed()
            && place.needs.is_empty()
        {
            push(object, "required", name);
        }
        let Some(schema) = property(object, name) else {
            return;
        };
        self.value(
            field.link,
            schema,
            &self.through(field, place.below(&["properties", name])),
        );
        let holds_null = match field.link.forced() {
            Shape::Option(inner) => can_be_null(*inner, self.side),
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
        let has_other_default =
            field.fallback == Fallback::Custom && schema.get("default") != Some(&Value::Null);
        if is_double
            || has_other_default
            || !field.may_be_option()
            || (field.custom_read && field.is_needed())
        {
            set(schema, marks::KEEP_NULL, true);
        }
        self.aliases(schema, field.names.aliases);
        place.enrol(name, schema);
    }
}

fn property<'a>(object: &'a mut Value, name: &str) -> Option<&'a mut Value> {
    object.get_mut("properties")?.get_mut(name)
}

/// schemars hands a struct without docs those of a type flattened into it, which describe something else.
fn drop_inherited_docs(fields: &Fields, schema: &mut Value) {
    for field in fields.list.iter().filter(|field| field.flatten) {
        if let Shape::Named(Named {
            summary: Some(summary),
            ..
        }) = field.link.force().innermost().forced()
            && ["title", "description"].iter().any(|keyword| {
                schema[keyword]
                    .as_str()
                    .is_some_and(|text| text.starts_with(summary))
            })
        {
            marks::take(schema, "title");
            marks::take(schema, "description");
        }
    }
}

/// The names without which serde cannot read these fields.
fn needed(fields: &Fields) -> Vec<&'static str> {
    let mut names = Vec::new();
    for (name, field) in fields.on(Side::Input) {
        match field.link.forced() {
            Shape::Named(Named {
                from: None,
                body: Body::Fields(inner),
                ..
            }) if field.flatten && inner.style == Style::Struct => {
                names.extend(needed(inner));
            }
            _ if !field.flatten && field.is_needed() => names.push(name),
            _ => {}
        }
    }
    names
}

/// Whether some value of the type may be null on the wire.
fn can_be_null(link: Link, side: Side) -> bool {
    let of_fields = |fields: &Fields| match (fields.style, fields.list) {
        (Style::Newtype, [only]) => can_be_null(only.link, side),
        (style, _) => style != Style::Struct,
    };
    match link.forced() {
        Shape::Opaque | Shape::Null | Shape::Option(_) => true,
        Shape::Named(named) => match (named.converted(side), named.body) {
            (Some(wire), _) => can_be_null(wire.link, side),
            (None, Body::Opaque) => true,
            (None, Body::Fields(fields)) => of_fields(fields),
            (None, Body::Enum(tagging, variants)) => variants.iter().any(|variant| {
                matches!(variant.tagging(tagging), Tagging::Untagged) && of_fields(&variant.fields)
            }),
        },
        _ => false,
    }
}
