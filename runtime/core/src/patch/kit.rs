//! Decides on one tool's definition.

use super::{Options, Tool};
use crate::adapt::{Adapter, Conflict, Mapping};
use crate::convert::{self, Note, Outcome};
use crate::json::Digits;
use crate::rules::Client;
use crate::schema::Side;
use serde_json::Value;
use std::collections::HashSet;

/// The options, and a bounded cache of the tools that they have been applied to. Any number of engines may share one.
#[derive(Debug)]
pub struct Kit {
    pub(super) options: Options,
    adapter: Option<Adapter>,
    /// The names in `options.hide`, each also as the clients would know it.
    pub(super) hidden: HashSet<String>,
    #[cfg(feature = "engine")]
    pub(super) cache: super::engine::Cache,
}

/// What has become of a tool.
#[derive(Debug)]
pub struct Prepared {
    /// What converting it found and did.
    pub outcome: Outcome,
    /// Whether and how it is listed.
    pub listing: Listing,
}

/// Whether and how a tool is listed.
#[derive(Debug)]
pub enum Listing {
    /// It is listed.
    Listed {
        /// The definition to advertise.
        definition: Value,
        /// What was done to it besides the conversion.
        changes: Vec<Note>,
        /// Whether its output schema was opened. That guards results, and mends no fault of the definition.
        is_opened: bool,
        /// What its calls need.
        tool: Box<Tool>,
    },
    /// The options hide it.
    Hidden,
    /// It has no form that the clients take, for this reason.
    LeftOut(String),
}

impl Kit {
    /// Fails for clients that cannot be served together.
    pub fn new(options: Options) -> Result<Self, Conflict> {
        let adapts = !options.clients.is_empty();
        let mut kit = Self {
            adapter: adapts.then(|| Adapter::new(&options.clients)).transpose()?,
            options,
            hidden: HashSet::new(),
            #[cfg(feature = "engine")]
            cache: Default::default(),
        };
        for name in &kit.options.hide {
            kit.hidden.extend([name.clone(), kit.advertised(name)]);
        }
        Ok(kit)
    }

    /// The options that it was made with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The clients that it adapts to, each once.
    pub fn clients(&self) -> &[Client] {
        self.adapter.as_ref().map_or(&[], Adapter::clients)
    }

    /// Whether any client is chosen.
    pub fn adapts(&self) -> bool {
        self.adapter.is_some()
    }

    /// Whether it neither adapts nor hides, so that calls are no concern of it.
    pub fn only_converts(&self) -> bool {
        !self.adapts() && self.hidden.is_empty()
    }

    /// The name by which the clients know the tool `name`.
    pub fn advertised(&self, name: &str) -> String {
        match &self.adapter {
            Some(adapter) => adapter.name(name).into_owned(),
            None => name.to_owned(),
        }
    }

    /// Converts `definition`, and then adapts it or leaves it out. The result depends on no other tool.
    ///
    /// `digits` has the wide numbers in it.
    pub fn prepare(&self, mut definition: Value, digits: &Digits) -> Prepared {
        let name = definition["name"].as_str().unwrap_or_default().to_owned();
        let mut changes = Vec::new();
        let dropped = &self.options.drop_output_schema;
        if (dropped.iter().any(|word| word == "*") || self.is_among(dropped, &name))
            && let Some(fields) = definition.as_object_mut()
            && fields.shift_remove(Side::Output.field()).is_some()
        {
            changes.push(Note::new("/outputSchema", "removed, as the options ask"));
        }
        let outcome = convert::convert_tool(&mut definition, &self.options.convert);
        let listing = match self.is_among(&self.options.hide, &name) {
            true => Listing::Hidden,
            false => self.listing(definition, changes, digits),
        };
        Prepared { outcome, listing }
    }

    /// Whether `names` has the tool's true `name`, or the one that the clients know.
    fn is_among(&self, names: &[String], name: &str) -> bool {
        !names.is_empty()
            && (names.iter().any(|given| given == name) || names.contains(&self.advertised(name)))
    }

    fn listing(&self, converted: Value, mut changes: Vec<Note>, digits: &Digits) -> Listing {
        let Some(adapter) = &self.adapter else {
            return Listing::Listed {
                tool: Tool::new(self, &converted, &converted, Mapping::default(), digits).into(),
                definition: converted,
                is_opened: false,
                changes,
            };
        };
        let adapted = match adapter.adapt_exactly(&converted, digits) {
            Ok(adapted) => adapted,
            Err(reason) => return Listing::LeftOut(reason),
        };
        changes.extend(adapted.changes);
        Listing::Listed {
            tool: Tool::new(self, &converted, &adapted.tool, adapted.mapping, digits).into(),
            definition: adapted.tool,
            is_opened: adapted.is_opened,
            changes,
        }
    }

    /// Why `tool` is left out of a list whose earlier tools have `taken` their names, if it is.
    pub fn name_clash(&self, tool: &Tool, taken: &mut HashSet<String>) -> Option<&'static str> {
        let clashes = self.adapts() && !taken.insert(tool.name().to_owned());
        clashes.then_some("an earlier tool has the same name")
    }
}
