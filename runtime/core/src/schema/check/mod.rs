//! Checks values against a schema, and names a few of their faults so that a model can act on them.
//!
//! The verdict is always that of the `jsonschema` crate. Its errors are not used whole: it collects those of every
//! branch of every union, which takes exponential time and memory in a recursive one. Instead, [`SchemaGraph`] follows the
//! keywords that hold schemas, visits each part of a value a bounded number of times, and asks the crate only about one
//! part and one schema's own keywords at a time.

mod expected;
mod explain;
mod faults;
mod graph;
mod judge;
mod options;
mod text;
mod wording;

pub use expected::brief;
pub use faults::{Fault, Faults, Trail, refusal};
pub use graph::{SchemaGraph, Subschema, SubschemaId};
pub use judge::{Judge, weight};
pub use options::Options;
pub use text::Member;

use super::{Dialect, dialect};
use jsonschema::json::{JsonText, JsonTextNode};
use jsonschema::{Draft, Validator};
use serde_json::Value;
use std::fmt;
use std::sync::OnceLock;

/// Why no value can be checked against a schema.
#[derive(Clone, Debug)]
pub struct Unreadable {
    /// The place in the schema.
    pub pointer: String,
    /// What is wrong there.
    pub message: String,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Unreadable {}

/// A schema that is ready to check values. It never fetches a reference.
#[derive(Debug)]
pub struct Checker {
    schema: Value,
    options: Options,
    validator: Validator,
    /// Built for the first text.
    text_validator: OnceLock<Option<Validator<JsonText>>>,
    /// Built for the first value that is not valid.
    graph: OnceLock<SchemaGraph>,
}

impl Checker {
    /// Reads `schema` in the dialect that its label names, without asserting formats.
    pub fn new(schema: Value) -> Result<Self, Unreadable> {
        Self::with(schema, Options::default())
    }

    /// Reads `schema` as `options` say.
    pub fn with(schema: Value, options: Options) -> Result<Self, Unreadable> {
        let dialect = options.dialect.or_else(|| dialect::of(&schema));
        let draft = dialect.map(|dialect| match dialect {
            Dialect::Draft04 => Draft::Draft4,
            Dialect::Draft06 => Draft::Draft6,
            Dialect::Draft07 => Draft::Draft7,
            Dialect::Draft2020_12 => Draft::Draft202012,
        });
        let built = options.for_draft(draft).build(&schema);
        let validator: Validator = built.map_err(|error| Unreadable {
            pointer: error.instance_path().as_str().to_owned(),
            message: error.to_string(),
        })?;
        Ok(Self {
            schema,
            options: Options { dialect, ..options },
            validator,
            text_validator: OnceLock::new(),
            graph: OnceLock::new(),
        })
    }

    /// The schema, as it was given.
    pub fn schema(&self) -> &Value {
        &self.schema
    }

    /// Whether `value` fits the schema.
    pub fn is_valid(&self, value: &Value) -> bool {
        self.validator.is_valid(value)
    }

    /// Whether `text` is JSON that fits the schema. Of two members with one name, the last is judged.
    pub fn is_valid_text(&self, text: &str) -> bool {
        JsonText::parse(text.as_bytes()).is_ok_and(|document| self.is_valid_node(document.root()))
    }

    /// Whether `member` fits the schema however it is read. Readers differ on a repeated key, so it must have none.
    ///
    /// A member that gets `false` may still be valid: parse it, check the value, and pass on that value.
    pub fn accepts_as_written(&self, member: &Member) -> bool {
        let node = member.without_repeated_keys();
        node.is_some_and(|node| self.is_valid_node(node))
    }

    fn is_valid_node(&self, node: JsonTextNode<'_>) -> bool {
        let build = || {
            let options = self.options.for_draft(Some(self.validator.draft()));
            options.build(&self.schema).ok()
        };
        let validator = self.text_validator.get_or_init(build).as_ref();
        validator.is_some_and(|validator| validator.is_valid(node))
    }

    /// What is wrong with `value`: nothing if it is valid, and otherwise at least one fault.
    ///
    /// The time grows with the size of `value`, as that of [`is_valid`](Self::is_valid) does.
    pub fn faults(&self, value: &Value) -> Faults {
        if self.is_valid(value) {
            return Faults::default();
        }
        let mut faults = explain::find(&self.schema, self.graph(), value);
        if faults.is_empty() {
            faults.push(Fault::new("", "does not fit the schema"));
        }
        faults
    }

    /// The schema in the form that is quick to walk beside a value.
    pub fn graph(&self) -> &SchemaGraph {
        self.graph
            .get_or_init(|| SchemaGraph::new(&self.schema, self.options, self.validator.draft()))
    }

    /// A judge of the parts of one value, against parts of the schema.
    pub fn judge(&self) -> Judge<'_> {
        Judge::new(&self.schema, self.graph())
    }
}
