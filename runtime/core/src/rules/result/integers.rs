//! Finds the integers of `structuredContent` that a JavaScript client does not get as they were sent.

use super::breach::{Breach, STRUCTURED, general_place};
use crate::json::wide_integers;
use crate::schema::pointer;
use crate::schema::read::{self, MAX_SAFE_INTEGER};
use crate::table;
use crate::text::quote;
use serde_json::{Number, Value};
use std::collections::{BTreeMap, HashSet};

/// At how many places of one result wide integers are reported, and after how many of them the rest of a list is passed over.
const MOST_REPORTED: usize = 5;

/// How many floats away from its integer a [stand-in](crate::json::Digits) is looked for.
const NEAR: u64 = 1 << 24;

/// `message` is the whole reply, in which a number has all its digits. `schema` is null if the tool has none.
pub(super) fn check(
    structured: &Value,
    schema: &Value,
    declared: &HashSet<String>,
    message: &str,
) -> Vec<Breach> {
    if !has_wide_number(structured) {
        return Vec::new();
    }
    let mut search = Search {
        root: schema,
        declared,
        beyond_64_bits: integers_beyond_64_bits(message),
        breaches: Vec::new(),
        places: HashSet::new(),
        count: 0,
    };
    search.visit(structured, &[schema], STRUCTURED);
    search.breaches
}

fn has_wide_number(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_wide_number),
        Value::Object(members) => members.values().any(has_wide_number),
        _ => value.as_f64().map(f64::abs) > Some(MAX_SAFE_INTEGER as f64),
    }
}

/// The parser makes a float of such an integer. This has its digits, by the bits of that float.
fn integers_beyond_64_bits(message: &str) -> BTreeMap<u64, &str> {
    let by_bits = |digits| Some((str::parse::<f64>(digits).ok()?.to_bits(), digits));
    wide_integers(message).filter_map(by_bits).collect()
}

struct Search<'a> {
    root: &'a Value,
    declared: &'a HashSet<String>,
    beyond_64_bits: BTreeMap<u64, &'a str>,
    breaches: Vec<Breach>,
    /// Their places. The elements of a list share theirs, so they leave room for what follows the list.
    places: HashSet<String>,
    /// How many wide integers were found, repeats included.
    count: usize,
}

impl<'a> Search<'a> {
    /// `schemas` are those that may describe `value`.
    fn visit(&mut self, value: &Value, schemas: &[&'a Value], at: &str) {
        if self.places.len() >= MOST_REPORTED || !has_wide_number(value) {
            return;
        }
        let mut options = Vec::new();
        for schema in schemas {
            options.extend(read::options(self.root, schema));
        }
        // The branches of a recursive union lead to the same schemas again and again.
        options.sort_by_key(|option| std::ptr::from_ref(*option));
        options.dedup_by_key(|option| std::ptr::from_ref(*option));
        match value {
            Value::Array(items) => {
                let inner: Vec<_> = options.iter().map(|option| &option["items"]).collect();
                let enough = self.count + MOST_REPORTED;
                for (index, item) in items.iter().enumerate() {
                    if self.count >= enough {
                        break;
                    }
                    self.visit(item, &inner, &pointer::join(at, &index.to_string()));
                }
            }
            Value::Object(members) => {
                for (name, member) in members {
                    let inner = options.iter().map(|option| read::member(option, name));
                    self.visit(member, &Vec::from_iter(inner), &pointer::join(at, name));
                }
            }
            Value::Number(number) => self.judge(number, &options, at),
            _ => {}
        }
    }

    fn judge(&mut self, number: &Number, schemas: &[&Value], at: &str) {
        let digits = match number.as_f64().filter(|_| number.is_f64()) {
            None => number.to_string(),
            Some(float) => {
                let bits = float.abs().to_bits();
                let near = self.beyond_64_bits.range(bits - NEAR..bits + NEAR);
                // A number that was written as a float is meant to be rounded.
                let Some((_, digits)) = near.min_by_key(|(other, _)| other.abs_diff(bits)) else {
                    return;
                };
                format!("{}{digits}", if float < 0.0 { "-" } else { "" })
            }
        };
        // JavaScript writes the float 6.02e20 without an exponent, and such digits reach the model as they were sent.
        // Where the schema promises an integer, though, the next one will not.
        let survives = digits.parse().is_ok_and(|it: f64| it.to_string() == digits);
        let mut types = schemas.iter().flat_map(|schema| read::types(schema));
        if !survives || types.any(|name| name == "integer") {
            let digits = quote(digits);
            let message = format!("JavaScript cannot tell {digits} from its neighbours");
            let breach = Breach::new(&table::WIDE_INTEGER, at, message);
            self.count += 1;
            if self.places.insert(general_place(at, self.declared)) {
                self.breaches.push(breach);
            }
        }
    }
}
