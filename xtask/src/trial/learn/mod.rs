//! Keeps the values that calls have shown to be real, so that other tools can be given them.

pub(super) mod names;
mod offer;

pub(super) use offer::Offers;

use names::Name;
use serde_json::{Map, Value, json};
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

/// How much is kept: the records of one tool, the elements of one list, and the values of one object.
const RECORDS_OF_A_TOOL: usize = 200;
const ELEMENTS_OF_A_LIST: usize = 25;
const VALUES_OF_AN_OBJECT: usize = 40;

/// A longer string is content, and names nothing.
const LONGEST_VALUE: usize = 500;

/// The path that a tool which reads is tried with. It is never learned, so that no tool which writes gets it.
pub(super) const CURRENT_FOLDER: &str = ".";

/// The member in which the Python SDK wraps what a handler returns, also where that is JSON text.
const WRAPPER: &str = "result";

/// The values of one server.
#[derive(Default)]
pub(super) struct Memory {
    /// Each different name, with the records that have it. Values refer to a name by its place here.
    names: Vec<(Name, Vec<usize>)>,
    /// Those places, by the name as it is written and the subject around it.
    places: HashMap<(String, Vec<String>), usize>,
    records: Vec<Record>,
    /// What each tool has given, so that nothing is kept twice.
    seen: HashMap<String, HashSet<Vec<Fact>>>,
    /// How often the server has been started. Its ids may differ each time.
    pub(super) starts: usize,
}

/// A string or a number, under the number of its name.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Fact {
    name: usize,
    value: Rc<Value>,
}

/// Values that were found together: those of one object, then those of the objects around it and of the call.
struct Record {
    tool: String,
    start: usize,
    facts: Vec<Fact>,
}

/// What one result is read with.
struct Source<'a> {
    tool: &'a str,
    /// The made-up arguments. They belong to the elements that they have led to, and are otherwise mere echoes.
    made_up: Vec<Fact>,
}

impl Memory {
    /// Starts with the working `folder` of a local server, as many take only a whole path. It is a mere guess, which only
    /// a tool that reads is given.
    pub(super) fn new(folder: Option<&Path>) -> Self {
        let mut memory = Self::default();
        if let Some(folder) = folder.and_then(Path::to_str) {
            let arguments = json!({names::WORKING_FOLDER: folder});
            memory.learn("", &arguments, |_| true, &Value::Null);
        }
        memory
    }

    /// It grows whenever something is learned.
    pub(super) fn size(&self) -> usize {
        self.records.len()
    }

    /// Keeps what a call that succeeded has shown. `is_real` tells the arguments that mean something to the server.
    pub(super) fn learn(
        &mut self,
        tool: &str,
        arguments: &Value,
        is_real: impl Fn(&Value) -> bool,
        result: &Value,
    ) {
        let subject = names::subject(tool);
        let mut sent = Vec::new();
        for (path, value) in leaves(arguments) {
            let name = path.last().map_or("", String::as_str);
            sent.extend(self.fact(name, &subject, value));
        }
        let (real, made_up): (Vec<_>, _) = sent.into_iter().partition(|fact| is_real(&fact.value));
        let source = Source { tool, made_up };
        self.keep(&source, real.clone());
        let data = &result["structuredContent"];
        self.read(&source, data, "", &subject, &real);
        for block in result["content"].as_array().into_iter().flatten() {
            if let Some(document) = as_document(&block["text"]).filter(|document| document != data)
            {
                self.read(&source, &document, "", &subject, &real);
            } else if block["type"] == "resource_link" {
                self.read(&source, block, "", &subject, &real);
            }
        }
    }

    /// Makes records of the member `name`, which is about `subject` and was found with the facts `around` it.
    fn read(
        &mut self,
        source: &Source<'_>,
        value: &Value,
        name: &str,
        subject: &[String],
        around: &[Fact],
    ) {
        let seen = self.seen.get(source.tool);
        if seen.is_some_and(|seen| seen.len() >= RECORDS_OF_A_TOOL) {
            return;
        }
        match value {
            Value::Object(members) => self.read_object(source, members, subject, around),
            Value::Array(elements) => {
                let mut around = around.to_vec();
                // A guessed folder must not pass for a real value, which a tool that writes could get.
                let is_path = |fact: &Fact| self.names[fact.name].0.is_path();
                around.extend(source.made_up.iter().filter(|fact| !is_path(fact)).cloned());
                around.truncate(VALUES_OF_AN_OBJECT);
                for element in elements.iter().take(ELEMENTS_OF_A_LIST) {
                    match self.fact(name, subject, element) {
                        Some(fact) if source.is_echo(&fact) => {}
                        Some(fact) => self.keep(source, [&[fact], &around[..]].concat()),
                        None => self.read(source, element, name, subject, &around),
                    }
                }
            }
            _ => {
                if let Some(document) = as_document(value) {
                    self.read(source, &document, "", subject, around);
                }
            }
        }
    }

    fn read_object(
        &mut self,
        source: &Source<'_>,
        members: &Map<String, Value>,
        subject: &[String],
        around: &[Fact],
    ) {
        let members = || members.iter().take(VALUES_OF_AN_OBJECT);
        let mut facts: Vec<_> = members()
            .filter_map(|(name, value)| self.fact(name, subject, value))
            .filter(|fact| !source.is_echo(fact))
            .collect();
        let has_own_facts = !facts.is_empty();
        facts.extend(around.iter().take(VALUES_OF_AN_OBJECT).cloned());
        if has_own_facts {
            self.keep(source, facts.clone());
        }
        // The keys of a map are its ids.
        for (key, value) in members().filter(|(key, _)| is_data(key)) {
            if let Some(id) = self.fact("", subject, &key.as_str().into()) {
                let facts = [&[id], around].concat();
                self.keep(source, facts.clone());
                self.read(source, value, "", subject, &facts);
            }
        }
        for (name, value) in members().filter(|(key, _)| !is_data(key)) {
            if value.is_object() || value.is_array() || name == WRAPPER {
                let own = names::subject(name);
                let subject = if own.is_empty() { subject } else { &own };
                self.read(source, value, name, subject, &facts);
            }
        }
    }

    fn fact(&mut self, name: &str, subject: &[String], value: &Value) -> Option<Fact> {
        let is_short =
            |text: &str| (1..=LONGEST_VALUE).contains(&text.len()) && text != CURRENT_FOLDER;
        // A float may be an integer that has lost digits, and would then name something else.
        if !(value.is_i64() || value.is_u64() || value.as_str().is_some_and(is_short)) {
            return None;
        }
        let place = self.places.entry((name.to_owned(), subject.to_vec()));
        let name = *place.or_insert_with(|| {
            self.names.push((Name::new(name, subject), Vec::new()));
            self.names.len() - 1
        });
        let value = Rc::new(value.clone());
        Some(Fact { name, value })
    }

    fn keep(&mut self, source: &Source<'_>, facts: Vec<Fact>) {
        // The same element is nothing new for having come with other made-up arguments.
        let mut found = facts.clone();
        found.retain(|fact| !source.made_up.contains(fact));
        let seen = self.seen.entry(source.tool.to_owned()).or_default();
        if found.is_empty() || seen.len() >= RECORDS_OF_A_TOOL || !seen.insert(found) {
            return;
        }
        for fact in &facts {
            self.names[fact.name].1.push(self.records.len());
        }
        self.records.push(Record {
            tool: source.tool.to_owned(),
            start: self.starts,
            facts,
        });
    }
}

impl Source<'_> {
    fn is_echo(&self, fact: &Fact) -> bool {
        let is_same = |sent: &Fact| {
            sent.value == fact.value && (fact.value.is_string() || sent.name == fact.name)
        };
        self.made_up.iter().any(is_same)
    }
}

/// Whether the `key` of a member is a path or an id, and not a name that a program has chosen.
fn is_data(key: &str) -> bool {
    key.contains(['/', '\\']) || key.bytes().filter(u8::is_ascii_digit).count() > 3
}

/// The object or array that `text` is the JSON of.
pub(super) fn as_document(text: &Value) -> Option<Value> {
    let document: Value = serde_json::from_str(text.as_str()?).ok()?;
    (document.is_object() || document.is_array()).then_some(document)
}

/// The arguments that are no objects, each with the names that lead to it.
pub(super) fn leaves(arguments: &Value) -> Vec<(Vec<String>, &Value)> {
    let mut found = Vec::new();
    for (name, member) in arguments.as_object().into_iter().flatten() {
        if !member.is_object() {
            found.push((vec![name.clone()], member));
        }
        for (mut path, leaf) in leaves(member) {
            path.insert(0, name.clone());
            found.push((path, leaf));
        }
    }
    found
}
