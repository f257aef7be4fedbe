//! Adapts a tool's definition to chosen clients, and maps the arguments of its calls back.
//!
//! What a client refuses is written only in the rule table. The engine lints the definition, applies a remedy at the place of each
//! finding, and lints again until none is left. A remedy either lets more values pass, or gives a value another form
//! on the wire and leaves a mark that says how to read it. So whoever serves the result maps each call back by the
//! marks, and then checks it against the true schema.
//!
//! | Module | Job |
//! |---|---|
//! | `rounds`, `plan`, `choose`, `shrink`, `remedy` | Lint, choose what to do and in which order, and do it |
//! | `salvage`, `references` | Make a schema ready to be edited |
//! | `loosen`, `parts`, `flatten`, `simple`, `restate` | The remedies that let more values pass, and the sentences for what they drop |
//! | `open` | Let an output schema admit what servers send beside it |
//! | `encode`, `names`, `marks` | The remedies that change a form on the wire |
//! | `mapping`, `unions` | The way back |

mod choose;
mod encode;
mod flatten;
mod loosen;
mod mapping;
mod marks;
mod names;
mod open;
mod parts;
mod plan;
mod references;
mod remedy;
mod restate;
mod rounds;
mod salvage;
mod shrink;
mod simple;
mod unions;

pub use mapping::Mapping;
pub use salvage::checker;

use crate::clients::facts;
use crate::convert::Note;
use crate::json::Digits;
use crate::rules::{self, Client, Finding, table};
use crate::schema::{Side, edit, pointer};
use rounds::due;
use serde_json::Value;
use std::borrow::Cow;
use std::fmt;

/// Adapts tools to a set of clients.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Adapter {
    clients: Vec<Client>,
}

/// Two clients that no one definition suits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    demands: Client,
    refuses: Client,
}

/// A tool as the clients can take it.
#[derive(Clone, Debug)]
pub struct Adapted {
    /// The definition to advertise.
    pub tool: Value,
    /// What was done to it. Each pointer is that of the place at the time.
    pub changes: Vec<Note>,
    /// Whether the output schema was widened to admit undeclared members, or null where it says `nullable`. That is
    /// not among the `changes`, as the definition had no fault.
    pub is_opened: bool,
    /// The way from the advertised arguments to the true ones.
    pub mapping: Mapping,
}

impl Adapter {
    /// An adapter for all of `clients` at once.
    pub fn new(clients: &[Client]) -> Result<Self, Conflict> {
        let mut clients = clients.to_vec();
        clients.sort();
        clients.dedup();
        let hurt_by = |rule: &rules::Rule| clients.iter().copied().find(|it| rule.can_hurt(*it));
        match hurt_by(&table::STRICT_OPEN_OBJECT).zip(hurt_by(&table::GENAI_CRASH)) {
            Some((demands, refuses)) => Err(Conflict { demands, refuses }),
            None => Ok(Self { clients }),
        }
    }

    /// The clients, each once.
    pub fn clients(&self) -> &[Client] {
        &self.clients
    }

    /// The name under which the tool `name` is advertised. It depends on no other tool.
    pub fn name<'a>(&self, name: &'a str) -> Cow<'a, str> {
        let named = serde_json::json!({"name": name, "inputSchema": {}});
        let findings = due(&named, &self.clients);
        if findings.iter().any(|finding| finding.pointer == "/name") {
            names::for_tool(name).into()
        } else {
            name.into()
        }
    }

    /// Adapts `tool`, which has been through [`convert_tool`](crate::convert::convert_tool). The error says why it has no
    /// form that the clients take.
    pub fn adapt(&self, tool: &Value) -> Result<Adapted, String> {
        self.adapt_exactly(tool, &Digits::new())
    }

    /// [`adapt`](Self::adapt), for a tool that `digits` has read. A number that moves into a string gets its digits.
    pub fn adapt_exactly(&self, tool: &Value, digits: &Digits) -> Result<Adapted, String> {
        let Some(name) = tool["name"].as_str() else {
            return Err("it has no name".to_owned());
        };
        if !tool[Side::Input.field()].is_object() {
            return Err("its `inputSchema` is not an object".to_owned());
        }
        let mut adapted = Adapted {
            tool: tool.clone(),
            changes: Vec::new(),
            is_opened: false,
            mapping: Mapping::default(),
        };
        let mut sides = Vec::new();
        for finding in due(tool, &self.clients) {
            let is_inside = |side: &Side| {
                let first = pointer::tokens(&finding.pointer).next();
                first.as_deref() == Some(side.field()) && tool[side.field()].is_object()
            };
            match Side::BOTH.into_iter().find(is_inside) {
                Some(side) => sides.push(side),
                None if finding.pointer == "/name" => adapted.rename(name),
                None => adapted.remove_field(&finding),
            }
        }
        if sides.contains(&Side::Input) {
            adapted.adapt_input(&self.clients, digits)?;
        }
        for &client in &self.clients {
            adapted.save_descriptions(client);
        }
        if sides.contains(&Side::Output) {
            adapted.adapt_output(&self.clients, digits);
        }
        if let Some(schema) = adapted.tool.get_mut(Side::Output.field()) {
            adapted.is_opened = open::open_output(schema);
        }
        Ok(adapted)
    }
}

impl Adapted {
    fn rename(&mut self, name: &str) {
        if self.tool["name"] == name {
            let name = names::for_tool(name);
            let change = Note::new("/name", format!("renamed to `{name}`"));
            self.changes.push(change);
            self.tool["name"] = name.into();
        }
    }

    /// Removes the optional field that `finding` is about. In a list such as `icons`, that is the whole list.
    fn remove_field(&mut self, finding: &Finding) {
        let mut tokens = pointer::tokens(&finding.pointer);
        let Some(field) = tokens.next() else {
            return;
        };
        let (holder, name) = match tokens.next() {
            Some(inner) if self.tool[&field].is_object() => (&mut self.tool[&field], inner),
            _ => (&mut self.tool, field),
        };
        if edit::take(holder, &name).is_some() {
            let message = format!("removed `{name}`: {}", finding.message);
            self.changes.push(Note::new(&finding.pointer, message));
        }
    }

    fn adapt_input(&mut self, clients: &[Client], digits: &Digits) -> Result<(), String> {
        let original = &self.tool[Side::Input.field()];
        let (marked, changes) = rounds::adapt(original, Side::Input, clients, digits)?;
        if changes.is_empty() {
            return Ok(());
        }
        let mut schema = marks::published(&marked);
        let about_the_root = restate::take_added(&mut schema, original);
        self.tool[Side::Input.field()] = schema;
        // Hosts show the model a tool's description, and not always that of its schema's root.
        restate::append(&mut self.tool, &about_the_root);
        self.changes.extend(changes);
        self.mapping = Mapping::new(marked);
        Ok(())
    }

    /// A client may drop every description in a large schema, and with them all that was restated. It keeps the tool's.
    fn save_descriptions(&mut self, client: Client) {
        let Some(message) = facts(client).repeated_descriptions else {
            return;
        };
        let findings = rules::check_tool(&self.tool, &[client]);
        if !findings.iter().any(|it| it.is_of(&table::LARGE_INPUT)) {
            return;
        }
        let before = self.tool["description"].clone();
        let descriptions = restate::descriptions(&self.tool[Side::Input.field()]);
        restate::append(&mut self.tool, &descriptions);
        if self.tool["description"] != before {
            self.changes.push(Note::new("/description", message));
        }
    }

    /// Results are not mapped, so an output schema can only be loosened, or left out.
    fn adapt_output(&mut self, clients: &[Client], digits: &Digits) {
        let field = Side::Output.field();
        match rounds::adapt(&self.tool[field], Side::Output, clients, digits) {
            Ok((_, changes)) if changes.is_empty() => {}
            Ok((schema, changes)) => {
                self.tool[field] = marks::published(&schema);
                self.changes.extend(changes);
            }
            Err(reason) => {
                edit::take(&mut self.tool, field);
                let message = format!("removed the output schema: {reason}");
                self.changes.push(Note::new(format!("/{field}"), message));
            }
        }
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { demands, refuses } = self;
        write!(
            f,
            "`{demands}` and `{refuses}` cannot be served together: `{demands}` demands \
             `\"additionalProperties\": false` on every object, and `{refuses}` fails on it; \
             adapt for each of them separately"
        )
    }
}

impl std::error::Error for Conflict {}
