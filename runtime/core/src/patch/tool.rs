//! The way from the arguments of a call to those that the server expects.

use super::{Host, Kit};
use crate::adapt::{self, Mapping};
use crate::json::Digits;
use crate::repair::repair;
use crate::rules::{Client, ResultChecker};
use crate::schema::Side;
use crate::schema::check::{Checker, Fault, Faults, Unreadable};
use serde_json::{Value, json};
use std::sync::OnceLock;

/// What the calls of a listed tool need.
///
/// It keeps the schemas as text until they are used, which takes a tenth of the memory: most tools are never called.
#[derive(Debug)]
pub struct Tool {
    true_name: String,
    name: String,
    mapping: Mapping,
    input: TrueSchema,
    output: Option<TrueSchema>,
    /// What the checks of results read of the advertised definition.
    promised: String,
    results: OnceLock<ResultChecker>,
    pub(super) clients: Vec<Client>,
    pub(super) host: Host,
    /// The wide numbers in its schemas.
    pub(super) digits: Digits,
}

/// A schema that is converted, but not adapted.
#[derive(Debug)]
struct TrueSchema {
    text: String,
    checker: OnceLock<Result<Checker, String>>,
}

impl TrueSchema {
    fn new(schema: &Value) -> Self {
        Self {
            text: schema.to_string(),
            checker: OnceLock::new(),
        }
    }

    fn checker(&self, build: fn(Value) -> Result<Checker, Unreadable>) -> Result<&Checker, &str> {
        let built = self.checker.get_or_init(|| {
            let schema = serde_json::from_str(&self.text).map_err(|error| error.to_string())?;
            build(schema).map_err(|error| error.to_string())
        });
        built.as_ref().map_err(String::as_str)
    }
}

impl Tool {
    pub(super) fn new(
        kit: &Kit,
        converted: &Value,
        advertised: &Value,
        mapping: Mapping,
        digits: &Digits,
    ) -> Self {
        let name = |definition: &Value| definition["name"].as_str().unwrap_or_default().to_owned();
        let promised =
            ["name", Side::Output.field(), "_meta"].map(|field| (field, advertised[field].clone()));
        Self {
            true_name: name(converted),
            name: name(advertised),
            mapping,
            input: TrueSchema::new(&converted[Side::Input.field()]),
            output: converted.get(Side::Output.field()).map(TrueSchema::new),
            promised: Value::from_iter(promised).to_string(),
            results: OnceLock::new(),
            clients: kit.clients().to_vec(),
            host: kit.options.host,
            digits: digits.clone(),
        }
    }

    /// The name that the server knows.
    pub fn true_name(&self) -> &str {
        &self.true_name
    }

    /// The name that the clients know.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the server would not understand its calls as the clients send them.
    pub fn is_mapped(&self) -> bool {
        self.name != self.true_name || !self.mapping.is_identity()
    }

    /// The judge of its true arguments, or why there is none. Without one, the tool keeps working unchecked.
    pub fn input_checker(&self) -> Result<&Checker, &str> {
        // Adapting advertises the valid parts of an invalid schema, so they are enforced.
        self.input.checker(match self.clients.is_empty() {
            true => Checker::new,
            false => adapt::checker,
        })
    }

    /// The judge of its results by the true schema, or why there is none. `None` if it has no output schema.
    pub fn output_checker(&self) -> Option<Result<&Checker, &str>> {
        Some(self.output.as_ref()?.checker(Checker::new))
    }

    /// The judge of its results as clients read them. Most hosts are built on the SDKs, so those always count.
    pub(super) fn result_checker(&self) -> &ResultChecker {
        self.results.get_or_init(|| {
            let promised = serde_json::from_str(&self.promised).unwrap_or(json!({}));
            let clients = [&self.clients[..], &[Client::Spec, Client::Sdk]].concat();
            ResultChecker::new(&promised, &clients).sparing(&self.clients)
        })
    }

    /// Gives `arguments` their true form, and says whether that changed them.
    ///
    /// `digits` takes the wide numbers of JSON text in them. A host that cannot pass those on gives none, and such
    /// arguments are refused.
    pub fn restore(
        &self,
        arguments: &mut Value,
        digits: Option<&mut Digits>,
    ) -> Result<bool, Faults> {
        let restored = self.mapping.restore(arguments, digits);
        restored.map_err(|note| Fault::new(note.pointer, note.message).into())
    }

    /// Checks `arguments`, which have their true form, and says whether it changed them.
    ///
    /// If `repairs`, arguments that the schema refuses are repaired first. Valid ones are the server's to read.
    pub fn check(&self, arguments: &mut Value, repairs: bool) -> Result<bool, Faults> {
        let checker = self.input_checker().ok();
        let Some(checker) = checker.filter(|checker| !checker.is_valid(arguments)) else {
            return Ok(false);
        };
        let mut faults = Faults::default();
        if repairs {
            faults = repair(checker, arguments, true);
        }
        faults.append(checker.faults(arguments));
        if faults.is_empty() {
            Ok(true)
        } else {
            Err(faults)
        }
    }
}
