//! Maps the arguments of a call from the advertised form to the true one.

use super::{encode, marks, unions};
use crate::convert::Note;
use crate::json::{Digits, wide_integers};
use crate::schema::edit;
use crate::schema::{pointer, read, walk};
use serde_json::{Map, Value};
use std::collections::HashSet;

/// The way from an adapted tool's arguments to the true ones.
#[derive(Clone, Debug, Default)]
pub struct Mapping {
    /// The adapted schema with its marks, if it has any.
    schema: Option<Value>,
}

impl Mapping {
    pub(super) fn new(mut schema: Value) -> Self {
        let mut is_encoded = false;
        walk::rewrite(&mut schema, &mut |schema| {
            edit::take_all(schema, &[marks::ORIGINAL, "description"]);
            is_encoded |= marks::is_encoded(schema);
        });
        Self {
            schema: is_encoded.then_some(schema),
        }
    }

    /// Whether every argument is sent in its true form.
    pub fn is_identity(&self) -> bool {
        self.schema.is_none()
    }

    /// Gives `arguments` their true form, and says whether that changed them.
    ///
    /// It checks nothing else: what is in neither form is left for the true schema to refuse. The error is the place of
    /// a JSON text that cannot be read or that holds an integer beyond 64 bits, or of an argument that is given twice.
    ///
    /// A caller that can pass such integers on gives the `digits` that take them.
    pub fn restore(
        &self,
        arguments: &mut Value,
        digits: Option<&mut Digits>,
    ) -> Result<bool, Note> {
        let Some(root) = &self.schema else {
            return Ok(false);
        };
        let mut restorer = Restorer {
            root,
            digits,
            has_changed: false,
        };
        restorer.value(root, arguments)?;
        Ok(restorer.has_changed)
    }
}

struct Restorer<'a, 'd> {
    root: &'a Value,
    digits: Option<&'d mut Digits>,
    has_changed: bool,
}

impl<'a> Restorer<'a, '_> {
    fn value(&mut self, schema: &'a Value, value: &mut Value) -> Result<(), Note> {
        if !matches!(value, Value::String(_) | Value::Array(_) | Value::Object(_)) {
            return Ok(());
        }
        let Some(schema) = self.option_for(schema, value) else {
            return Ok(());
        };
        match value {
            Value::String(text) => {
                if let Some(meant) = decode(schema, text, self.digits.as_deref_mut())? {
                    self.has_changed |= meant != *value;
                    *value = meant;
                }
            }
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    let schema = schema["prefixItems"].get(index).unwrap_or(&schema["items"]);
                    self.value(schema, item)
                        .map_err(|fault| within(&index.to_string(), fault))?;
                }
            }
            Value::Object(members) => self.object(schema, members)?,
            _ => {}
        }
        Ok(())
    }

    /// The branch that `value` was written for. A value that fits none is read by the one that it comes nearest to.
    fn option_for(&self, schema: &'a Value, value: &Value) -> Option<&'a Value> {
        if schema.get("type").is_some() {
            return Some(schema);
        }
        let root = self.root;
        let follow = |schema: &'a Value| pointer::resolve(root, schema["$ref"].as_str()?);
        let mut options = unions::options(schema, &follow);
        options.retain(|option| read::admits_kind(option, value));
        if let [only] = options[..] {
            return Some(only);
        }
        let has_tags = |option: &&&Value| read::tags(option).all(|(name, tag)| value[name] == *tag);
        let selected = options
            .iter()
            .find(|option| unions::selects(option, value, &follow));
        selected.or_else(|| options.iter().find(has_tags)).copied()
    }

    /// Whether the property `name` may be left out, and is JSON text for a value that is never a string. Models write
    /// an `empty` text there when they have nothing to give.
    fn is_optional_text(&self, object: &'a Value, name: &str, empty: &Value) -> bool {
        let property = object["properties"].get(name);
        let option = property.and_then(|property| self.option_for(property, empty));
        let lists = |keyword| read::strings(&object[keyword]).any(|listed| listed == name);
        option.is_some_and(|option| option[marks::TEXT] == false)
            && (lists(marks::OPTIONAL) || !lists("required"))
    }

    /// Drops the members that stand for their own absence.
    fn drop_absent(&mut self, schema: &'a Value, members: &mut Map<String, Value>) {
        let names = |mark| read::strings(&schema[mark]).collect::<HashSet<_>>();
        let (optional, keeps_null) = (names(marks::OPTIONAL), names(marks::KEEPS_NULL));
        let is_absent = |name: &str, member: &Value| match member {
            Value::Null => optional.contains(name) && !keeps_null.contains(name),
            Value::Object(_) => keeps_null.contains(name) && *member == encode::omission(),
            _ => member == "" && self.is_optional_text(schema, name, member),
        };
        let count = members.len();
        members.retain(|name, member| !is_absent(name, member));
        self.has_changed |= members.len() < count;
    }

    fn object(&mut self, schema: &'a Value, members: &mut Map<String, Value>) -> Result<(), Note> {
        self.drop_absent(schema, members);
        for (name, member) in members.iter_mut() {
            let schema = schema["properties"]
                .get(name)
                .unwrap_or(&schema["additionalProperties"]);
            self.value(schema, member)
                .map_err(|fault| within(name, fault))?;
        }
        let others = schema[marks::OTHERS].as_str();
        let renamed = &schema[marks::RENAMED];
        let is_moved = |name: &String| others == Some(name) || renamed.get(name).is_some();
        if !members.keys().any(is_moved) {
            return Ok(());
        }
        self.has_changed = true;
        for (name, member) in std::mem::take(members) {
            match (others == Some(&name), member) {
                (true, Value::Object(more)) => {
                    for (name, member) in more {
                        insert_once(members, name, member)?;
                    }
                }
                (true, _) => return Err(fault_in(&name, "expected JSON text of an object")),
                (false, member) => {
                    let name = renamed[&name].as_str().map_or(name, str::to_owned);
                    insert_once(members, name, member)?;
                }
            }
        }
        Ok(())
    }
}

/// What `text` stands for under `schema`, if not for itself.
fn decode(schema: &Value, text: &str, digits: Option<&mut Digits>) -> Result<Option<Value>, Note> {
    let Some(may_be_string) = schema[marks::TEXT].as_bool() else {
        return Ok(schema[marks::MEMBERS].get(text).cloned());
    };
    let would_round = digits.is_none() && wide_integers(text).next().is_some();
    let parsed = match digits {
        Some(digits) => digits.parse(text),
        None => serde_json::from_str(text),
    };
    let problem = match parsed {
        Ok(_) if would_round => {
            "holds an integer beyond 64 bits, which this server cannot read without rounding it"
        }
        Ok(value) => return Ok(Some(value)),
        // The true schema, or a repair, judges it.
        Err(_) if text.is_empty() => return Ok(None),
        // Models forget the inner quotes of a string. Text that opens like an object or an array was meant as one.
        Err(_) if may_be_string && !text.trim_start().starts_with(['{', '[']) => return Ok(None),
        Err(error) => &format!("expected JSON text, but it cannot be read: {error}"),
    };
    Err(Note::new("", problem))
}

fn insert_once(members: &mut Map<String, Value>, name: String, member: Value) -> Result<(), Note> {
    if members.contains_key(&name) {
        return Err(fault_in(&name, "is given twice"));
    }
    members.insert(name, member);
    Ok(())
}

fn fault_in(name: &str, message: &str) -> Note {
    Note::new(pointer::join("", name), message)
}

fn within(token: &str, fault: Note) -> Note {
    Note::new(pointer::join("", token) + &fault.pointer, fault.message)
}
