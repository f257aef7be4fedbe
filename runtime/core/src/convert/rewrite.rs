//! Writes the 2020-12 form of a document that is read as an old draft.
//!
//! Every reference becomes a pointer from the root, and the ids and anchors below the root go. Pointers are the one
//! kind of reference that both dialects read alike, and a schema without an id can be copied into a tuple's union.

use super::covers::accepts_all;
use super::keywords::{Fate, Reading, exclusive_form};
use super::naming::{hoisted_name, unused};
use super::{Note, tuple};
use crate::schema::document::elements;
use crate::schema::pointer;
use crate::schema::references::{self, Address, References, Target, Unresolved};
use crate::schema::walk::{self, Holds};
use serde_json::{Map, Value, json};
use std::collections::HashMap;

type Object = Map<String, Value>;

/// The 2020-12 form of `root`, with its label as it was.
pub(super) fn rewrite<'a>(
    root: &'a Value,
    reading: Reading,
    references: &References<'a>,
) -> Result<Value, Note> {
    let mut writer = Writer {
        reading,
        references,
        old: String::new(),
        new: String::new(),
        wanted: Vec::new(),
        numbers: HashMap::new(),
        placed: HashMap::new(),
    };
    let mut converted = writer.schema(root, false)?;
    writer.rescue_targets(&mut converted)?;
    walk::rewrite(&mut converted, &mut |schema| {
        if let Some(reference) = schema.get_mut("$ref")
            && let Some(number) = reference.as_u64()
        {
            let target = writer.wanted[number as usize];
            *reference = pointer::to_reference(&writer.placed[&Address::of(target.schema)]).into();
        }
    });
    Ok(converted)
}

struct Writer<'a, 'r> {
    reading: Reading,
    references: &'r References<'a>,
    /// The pointers of the schema being written, in the original and in the result.
    old: String,
    new: String,
    /// The targets of the references written. Until all have a place, a `$ref` holds an index into this.
    wanted: Vec<&'r Target<'a>>,
    numbers: HashMap<Address, usize>,
    /// Where each target is in the result.
    placed: HashMap<Address, String>,
}

impl<'a> Writer<'a, '_> {
    fn schema(&mut self, schema: &'a Value, is_tail: bool) -> Result<Value, Note> {
        if self.references.is_target(schema) {
            self.placed
                .entry(Address::of(schema))
                .or_insert_with(|| self.new.clone());
        }
        let Some(keywords) = schema.as_object() else {
            return Ok(schema.clone());
        };
        let mut out = Object::new();
        let mut must_widen = false;
        for (keyword, value) in keywords {
            match self.reading.fate(schema, keyword, is_tail, self.references) {
                Fate::Kept if keyword == "$ref" => put(&mut out, keyword, self.reference(schema)?),
                Fate::Kept => match exclusive_form(schema, keyword) {
                    Some(exclusive) => put(&mut out, exclusive, value.clone()),
                    None => put(&mut out, keyword, self.keyword(schema, keyword, value)?),
                },
                Fate::Identifier if self.references.is_root(schema) => {
                    self.root_identifier(keyword, value, &mut out)
                }
                Fate::Misfit => {
                    let name = unused(&format!("x-{keyword}"), |name| keywords.contains_key(name));
                    put(&mut out, &name, value.clone());
                }
                Fate::Tuple => must_widen = self.tuple(schema, &mut out)?,
                Fate::Dependencies => self.dependencies(value, &mut out)?,
                Fate::Definitions => self.definitions(schema, keyword, &mut out)?,
                Fate::Idle | Fate::Hidden | Fate::Unknown | Fate::Identifier | Fate::Bound => {}
            }
        }
        if must_widen {
            tuple::widen(&mut out);
        }
        Ok(out.into())
    }

    /// Writes `child`, which the tokens `old` lead to in the original and `new` in the result.
    fn child(
        &mut self,
        child: &'a Value,
        old: &[&str],
        new: &[&str],
        is_tail: bool,
    ) -> Result<Value, Note> {
        let lengths = (self.old.len(), self.new.len());
        pointer::extend(&mut self.old, old);
        pointer::extend(&mut self.new, new);
        let written = self.schema(child, is_tail);
        self.old.truncate(lengths.0);
        self.new.truncate(lengths.1);
        written
    }

    /// Writes the value of a keyword that stays where it is. Data, and what is malformed, is copied.
    fn keyword(&mut self, parent: &Value, keyword: &str, value: &'a Value) -> Result<Value, Note> {
        match (walk::keyword(keyword), value) {
            (Some((Holds::List, _)), Value::Array(list)) => {
                let write = |(index, child): (usize, _)| {
                    let path = [keyword, &index.to_string()];
                    self.child(child, &path, &path, tuple::is_tail(parent, keyword, child))
                };
                list.iter().enumerate().map(write).collect()
            }
            (Some((Holds::Map, _)), Value::Object(map)) => {
                let write = |(name, child): (&'a String, _)| {
                    let path = [keyword, name];
                    Ok((name, self.child(child, &path, &path, false)?))
                };
                map.iter().map(write).collect()
            }
            (Some((Holds::One | Holds::OneOrList, _)), _) => {
                self.child(value, &[keyword], &[keyword], false)
            }
            _ => Ok(value.clone()),
        }
    }

    fn reference(&mut self, holder: &Value) -> Result<Value, Note> {
        let problem = match self.references.lookup(holder) {
            Some(Ok(target)) => {
                let number = self
                    .numbers
                    .entry(Address::of(target.schema))
                    .or_insert_with(|| {
                        self.wanted.push(target);
                        self.wanted.len() - 1
                    });
                return Ok((*number).into());
            }
            Some(Err(Unresolved::Outside)) => {
                "is in another document, which is never fetched; copy it into this one"
            }
            Some(Err(Unresolved::Dangling)) => {
                "points at no schema; add the definition, or correct the reference"
            }
            None => "is not a string, so it is no reference",
        };
        let message = format!("{} {problem}", holder["$ref"]);
        Err(Note::new(pointer::join(&self.old, "$ref"), message))
    }

    /// The root keeps its label's place and its address, which 2020-12 wants without a fragment.
    fn root_identifier(&self, keyword: &str, value: &Value, out: &mut Object) {
        if keyword == "$schema" {
            put(out, keyword, value.clone());
        } else if keyword == self.reading.dialect.id_keyword()
            && let (address, _) = references::split(value.as_str().unwrap_or_default())
            && !address.is_empty()
        {
            put(out, "$id", address.into());
        }
    }

    /// Writes the textbook form of a tuple, and says whether it has yet to be made portable.
    fn tuple(&mut self, schema: &'a Value, out: &mut Object) -> Result<bool, Note> {
        let mut members = Vec::new();
        for (index, member) in elements(&schema["items"]).iter().enumerate() {
            let index = index.to_string();
            let (old, new) = (["items", &index], ["prefixItems", &index]);
            members.push(self.child(member, &old, &new, false)?);
        }
        let length = members.len();
        let rest = schema
            .get("additionalItems")
            .filter(|rest| !accepts_all(rest));
        if length == 0 {
            // `prefixItems` cannot be empty, and the tail is then the whole array.
            let items = rest.map(|rest| self.child(rest, &["additionalItems"], &["items"], false));
            put(out, "items", items.unwrap_or_else(|| Ok(json!({})))?);
            return Ok(false);
        }
        let is_bounded = schema["maxItems"]
            .as_f64()
            .is_some_and(|most| most <= length as f64);
        let items = match rest {
            _ if is_bounded => false.into(),
            // Model APIs refuse an array without `items`.
            None => json!({}),
            Some(Value::Bool(_)) => false.into(),
            Some(rest) => {
                // References to the tail point where widening puts it.
                let index = schema["allOf"].as_array().map_or(0, Vec::len).to_string();
                let place = ["allOf", &index, "unevaluatedItems"];
                self.child(rest, &["additionalItems"], &place, false)?
            }
        };
        put(out, "prefixItems", members.into());
        put(out, "items", items);
        Ok(is_bounded || rest.is_some())
    }

    fn dependencies(&mut self, rules: &'a Value, out: &mut Object) -> Result<(), Note> {
        for (name, rule) in rules.as_object().into_iter().flatten() {
            let keyword = if rule.is_array() {
                "dependentRequired"
            } else {
                "dependentSchemas"
            };
            let rule = self.child(rule, &["dependencies", name], &[keyword, name], false)?;
            out.entry(keyword).or_insert_with(|| json!({}))[name] = rule;
        }
        Ok(())
    }

    /// `definitions` joins `$defs`, and gives way where both have a name.
    fn definitions(
        &mut self,
        schema: &'a Value,
        keyword: &str,
        out: &mut Object,
    ) -> Result<(), Note> {
        let Some(definitions) = schema[keyword].as_object() else {
            let message = format!("`{keyword}` must be an object");
            return Err(Note::new(pointer::join(&self.old, keyword), message));
        };
        let all = out.entry("$defs").or_insert_with(|| json!({}));
        for (name, definition) in definitions {
            let is_taken = |new: &str| {
                keyword == "definitions"
                    && (schema["$defs"].get(new).is_some()
                        || all.get(new).is_some()
                        || (new != name && definitions.contains_key(new)))
            };
            let new = unused(name, is_taken);
            all[&new] = self.child(definition, &[keyword, name], &["$defs", &new], false)?;
        }
        Ok(())
    }

    /// Gives a place in the root's `$defs` to each target that was under a dropped or an unknown keyword.
    fn rescue_targets(&mut self, root: &mut Value) -> Result<(), Note> {
        let mut next = 0;
        while let Some(&target) = self.wanted.get(next) {
            next += 1;
            if self.placed.contains_key(&Address::of(target.schema)) {
                continue;
            }
            let is_taken = |name: &str| root["$defs"].get(name).is_some();
            let name = hoisted_name(&target.pointer, next, is_taken);
            self.old.clone_from(&target.pointer);
            root["$defs"][&name] = self.child(target.schema, &[], &["$defs", &name], false)?;
        }
        Ok(())
    }
}

fn put(out: &mut Object, keyword: &str, value: Value) {
    out.insert(keyword.to_owned(), value);
}
