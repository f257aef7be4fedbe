//! Seeded random JSON: values near a schema, and values of any kind.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Map, Value, json};

/// Pieces that trouble a parser, a table or a coercion.
const FRAGMENTS: [&str; 48] = [
    "a", "word", "é", "😀", "5", "-1.5", "true", "null", "{}", "[1]", " ", "  ", "\t", "\n",
    "\r\n", "\n\n", "|", "\\", "\\|", "`", "```", "*", "**", "_", "__", "~~", "#", "> ", "- ",
    "+ ", "1. ", "2)", "---", "===", "[x](y)", "![", "<b>", "<!--", "&amp;", "&#10;", "$", ":",
    "\"", "\0", "\u{1b}", "\u{a0}", "\u{2028}", "[ ] ",
];

/// A source of values.
pub struct Generator {
    rng: StdRng,
    /// How often a value ignores its schema.
    wildness: f64,
}

impl Generator {
    /// With a `wildness` of 0, nearly every value fits its schema.
    pub fn new(seed: u64, wildness: f64) -> Self {
        Self {
            rng: StdRng::seed_from_u64(seed),
            wildness,
        }
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options
            .choose(&mut self.rng)
            .expect("there are options")
            .clone()
    }

    fn text(&mut self) -> String {
        (0..self.rng.random_range(0..4))
            .map(|_| self.pick(&FRAGMENTS))
            .collect()
    }

    /// Any JSON, at most `depth` levels deep.
    pub fn any(&mut self, depth: usize) -> Value {
        let length = self.rng.random_range(0..4);
        match self.rng.random_range(0..if depth == 0 { 6 } else { 12 }) {
            0 => self.pick(&[json!(null), json!(true), json!(false)]),
            1 => self.pick(&[json!(0), json!(-7), json!(1.5), json!(1e-9), json!(-2.5e30)]),
            2..6 => self.text().into(),
            6..8 => (0..length).map(|_| self.any(depth - 1)).collect(),
            8..10 => (0..length)
                .map(|_| (self.text(), self.any(depth - 1)))
                .collect(),
            _ => {
                let columns: Vec<_> = (0..3).map(|_| self.text()).collect();
                let mut row = || {
                    (0..3)
                        .map(|_| (self.pick(&columns), self.any(0)))
                        .collect::<Value>()
                };
                (0..length).map(|_| row()).collect()
            }
        }
    }

    /// A value for `root`, which is a schema as tooldef advertises them.
    pub fn near(&mut self, root: &Value) -> Value {
        self.value(root, root, 0)
    }

    fn value(&mut self, root: &Value, schema: &Value, depth: usize) -> Value {
        let is_wild = self.rng.random_bool(self.wildness);
        if is_wild && self.rng.random_bool(0.3) {
            return self.any(1);
        }
        if let Some(reference) = schema["$ref"].as_str() {
            return self.value(
                root,
                root.pointer(&reference[1..]).expect("a local reference"),
                depth,
            );
        }
        if let Some(members) = schema["enum"].as_array() {
            return self.pick(members);
        }
        if let Some(branches) = schema["anyOf"].as_array() {
            // Null or the first variant ends a recursion.
            let ending = branches
                .iter()
                .find(|branch| branch["type"] == "null")
                .unwrap_or(&branches[0]);
            let branch = if depth > 5 {
                ending
            } else {
                branches.choose(&mut self.rng).expect("a branch")
            };
            return self.value(root, branch, depth);
        }
        let size = |keyword: &str| schema[keyword].as_u64().map(|size| size as usize);
        match schema["type"].as_str() {
            Some("null") => Value::Null,
            Some("boolean") => self.rng.random::<bool>().into(),
            Some("integer") if is_wild => self.pick(&[
                json!(u64::MAX),
                json!(i64::MIN),
                json!(1_u64 << 53),
                json!(0),
                json!(200),
            ]),
            Some("integer") => {
                let (min, max) = (
                    schema["minimum"].as_i64().expect("bounded"),
                    schema["maximum"].as_i64().expect("bounded"),
                );
                let between = self.rng.random_range(min..=max);
                self.pick(&[
                    json!(min),
                    json!(max),
                    json!(between),
                    json!(between as f64),
                ])
            }
            Some("number") if is_wild => json!(-1e300),
            Some("number") => {
                self.pick(&[json!(0), json!(-0.1), json!(3), json!(1e30), json!(2.5e-7)])
            }
            Some("string") if schema["pattern"] == "^[0-9]+$" => {
                self.rng.random::<u64>().to_string().into()
            }
            Some("string") if schema.get("pattern").is_some() => "abc".into(),
            Some("string") => self
                .text()
                .chars()
                .chain("x".chars())
                .take(size("maxLength").unwrap_or(99))
                .collect::<String>()
                .into(),
            Some("array") => {
                let length = size("maxItems").unwrap_or(if depth > 5 {
                    0
                } else {
                    self.rng.random_range(0..3)
                });
                (0..length)
                    .map(|_| self.value(root, &schema["items"], depth + 1))
                    .collect()
            }
            Some("object") => self.object(root, schema, depth).into(),
            _ => self.any(2),
        }
    }

    fn object(&mut self, root: &Value, schema: &Value, depth: usize) -> Map<String, Value> {
        let mut object = Map::new();
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            let is_required = schema["required"]
                .as_array()
                .is_some_and(|required| required.contains(&json!(name)));
            if is_required || (depth <= 5 && self.rng.random()) {
                object.insert(name.clone(), self.value(root, property, depth + 1));
            }
        }
        for each in schema["patternProperties"]
            .as_object()
            .into_iter()
            .flat_map(Map::values)
        {
            object.insert(
                self.rng.random_range(0..70_000).to_string(),
                self.value(root, each, depth + 1),
            );
        }
        if schema["additionalProperties"].is_object() && self.rng.random() {
            object.insert(
                format!("key{}", self.text()),
                self.value(root, &schema["additionalProperties"], depth + 1),
            );
        }
        object
    }
}
