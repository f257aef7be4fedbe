//! A derived tool's definition: Rust type, schemars schema, normalised schema, client rules, wire.

mod annotate;
mod build;
mod clashes;
mod compact;
mod details;
mod error;
pub(crate) mod marks;
mod objects;
mod samples;
mod scalars;
mod startup;
mod survey;
mod unions;
mod untagged;
mod variants;

pub(crate) use build::RESULT;
pub use build::Source;
pub use details::Details;
pub use error::DefinitionError;
pub(crate) use error::Problem;
pub(crate) use scalars::widen;

use crate::shape::{Link, Probe};
use rmcp::model::Tool;
use serde_json::Value;
use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};
use tooldef_core::convert::{Label, set_label};
use tooldef_core::schema::check::{self, Checker};
use tooldef_core::schema::{Dialect, Side, read, walk};

/// Everything about a tool that does not depend on a call or a setting.
pub struct Definition {
    pub(crate) name: &'static str,
    /// As advertised with the default labels.
    tool: Tool,
    /// The same for `compact(true)`, made from the recipe when it is first wanted.
    compact_tool: OnceLock<Tool>,
    recipe: Recipe,
    /// Whether it has `#[tool(task)]`.
    pub(crate) is_task: bool,
    /// Whether it is a method that asks its questions by rmcp's `InputRequiredResult`.
    #[cfg_attr(not(feature = "ask"), expect(dead_code))]
    pub(crate) has_own_rounds: bool,
    pub(crate) input: Contract,
    pub(crate) output: Option<Contract>,
}

/// What one side of a tool is held to.
pub(crate) struct Contract {
    pub(crate) link: Link,
    pub(crate) checker: Checker,
    pub(crate) probes: Vec<Probe>,
    /// Whether serde could misread a valid value without a word: by dropping a flattened `Option`, by taking an alias
    /// that the schema saw as a member of a flattened map, or by going on to another untagged variant.
    pub(crate) serde_may_misread: bool,
    /// Whether an untagged enum may contain itself, which can take serde exponential time.
    pub(crate) serde_may_backtrack: bool,
    pub(crate) wrapped: bool,
    /// The same with the JSON types that only serde can judge, as a field's own deserializer does.
    lenient: Option<Box<Self>>,
}

/// What a definition is made from.
#[derive(Clone, Copy)]
pub(crate) struct Recipe {
    /// Of the handler and its output together.
    pub(crate) id: TypeId,
    pub(crate) name: &'static str,
    pub(crate) describe: fn(&mut Details),
    pub(crate) input: Source,
    pub(crate) output: Option<Source>,
}

pub(crate) type Outcome = Result<&'static Definition, Vec<Problem>>;

impl Definition {
    /// Built once per process, because rmcp's `#[tool_handler]` rebuilds its router on every call.
    pub(crate) fn get(recipe: Recipe) -> Outcome {
        static BUILT: RwLock<BTreeMap<(TypeId, bool), Outcome>> = RwLock::new(BTreeMap::new());
        let key = (
            recipe.id,
            recipe
                .output
                .is_some_and(|output| output.quotes_wide_integers),
        );
        if let Some(outcome) = BUILT
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&key)
        {
            return outcome.clone();
        }
        let built = Self::build(recipe);
        let mut cache = BUILT.write().unwrap_or_else(PoisonError::into_inner);
        cache
            .entry(key)
            .or_insert_with(|| built.map(|definition| &*Box::leak(Box::new(definition))))
            .clone()
    }

    /// This tool under `wide_integers_as_strings`, which can widen its output schema.
    pub(crate) fn with_wide_integers_as_strings(&self) -> Outcome {
        let mut recipe = self.recipe;
        if let Some(output) = &mut recipe.output {
            output.quotes_wide_integers = true;
        }
        Self::get(recipe)
    }

    fn build(recipe: Recipe) -> Result<Self, Vec<Problem>> {
        let input = Contract::build(recipe.input, Side::Input);
        let output = recipe
            .output
            .map(|source| Contract::build(source, Side::Output))
            .transpose();
        let ((input, input_schema), output) = match (input, output) {
            (Ok(input), Ok(output)) => (input, output),
            (input, output) => {
                return Err([input.err(), output.err()]
                    .into_iter()
                    .flatten()
                    .flatten()
                    .collect());
            }
        };
        let (output, output_schema) = output.unzip();
        let mut details = Details::default();
        (recipe.describe)(&mut details);
        let (is_task, has_own_rounds) = (details.task == Some(true), details.has_own_rounds);
        let tool = details.into_tool(recipe.name, input_schema, output_schema);
        let problems = startup::check_client_rules(&tool);
        if problems.is_empty() {
            Ok(Self {
                name: recipe.name,
                tool,
                compact_tool: OnceLock::new(),
                recipe,
                is_task,
                has_own_rounds,
                input,
                output,
            })
        } else {
            Err(problems)
        }
    }

    /// `None` if a client would refuse it, as it may where a hand-written schema depends on its layout.
    fn build_compact(&self) -> Option<Tool> {
        let schema = |source, side| {
            let built = build::build(source, side, true).ok()?;
            Some(labelled(built.advertised, side))
        };
        let input = schema(self.recipe.input, Side::Input)?;
        let output = match self.recipe.output {
            Some(source) => Some(schema(source, Side::Output)?),
            None => None,
        };
        let mut details = Details::default();
        (self.recipe.describe)(&mut details);
        let tool = details.into_tool(self.name, input, output);
        startup::check_client_rules(&tool)
            .is_empty()
            .then_some(tool)
    }

    pub(crate) fn advertise(&self, label: Label, is_compact: bool) -> Tool {
        let mut tool = if is_compact {
            let build = || self.build_compact().unwrap_or_else(|| self.tool.clone());
            self.compact_tool.get_or_init(build).clone()
        } else {
            self.tool.clone()
        };
        if label != Label::default() {
            set_label(label, Arc::make_mut(&mut tool.input_schema), Side::Input);
            if let Some(schema) = &mut tool.output_schema {
                set_label(label, Arc::make_mut(schema), Side::Output);
            }
        }
        tool
    }
}

impl Contract {
    /// The contract, and the schema to advertise.
    fn build(
        source: Source,
        side: Side,
    ) -> Result<(Self, serde_json::Map<String, Value>), Vec<Problem>> {
        let place = |mut problems: Vec<Problem>| {
            for problem in &mut problems {
                problem.pointer.insert_str(0, &format!("/{}", side.field()));
            }
            problems
        };
        let build::Built {
            advertised,
            enforced: schema,
            probes,
            wrapped,
        } = build::build(source, side, false).map_err(place)?;
        let lenient = build::lenient(&schema);
        let new = |schema| {
            Self::new(source.link, schema, probes.clone(), wrapped)
                .map_err(|problem| place(vec![problem]))
        };
        let mut contract = new(schema)?;
        contract.lenient = lenient.map(new).transpose()?.map(Box::new);
        Ok((contract, labelled(advertised, side)))
    }

    fn new(link: Link, schema: Value, probes: Vec<Probe>, wrapped: bool) -> Result<Self, Problem> {
        let mut has_untagged = false;
        let mut serde_may_misread = false;
        walk::visit(&schema, |node| {
            let has_aliases = || {
                read::properties(node.schema)
                    .any(|(_, property)| property.get(marks::ALIASES).is_some())
            };
            has_untagged |= node.schema.get(marks::UNTAGGED).is_some();
            serde_may_misread |= node.schema.get(marks::GROUPS).is_some()
                || (node.schema["additionalProperties"] != false && has_aliases());
        });
        serde_may_misread |= has_untagged && !probes.is_empty();
        let serde_may_backtrack = has_untagged && schema.get("$defs").is_some();
        let options = check::Options {
            dialect: Some(Dialect::Draft2020_12),
            formats: false,
            // Portable patterns need no backtracking.
            linear_patterns: true,
        };
        let checker = Checker::with(schema, options).map_err(|error| {
            let what = format!("not a valid schema: {error}");
            Problem::new(error.pointer, what, "correct the hand-written schema")
        })?;
        Ok(Self {
            link,
            checker,
            probes,
            serde_may_misread,
            serde_may_backtrack,
            wrapped,
            lenient: None,
        })
    }

    /// What repaired `arguments` are held to. Faults are always given in the terms of the advertised schema.
    pub(crate) fn after_repair(&self, arguments: &Value, tolerant: bool) -> &Self {
        let lenient = self.lenient.as_deref();
        lenient
            .filter(|lenient| tolerant && lenient.checker.is_valid(arguments))
            .unwrap_or(self)
    }
}

/// The keywords of `schema`, with the default label.
fn labelled(mut schema: Value, side: Side) -> serde_json::Map<String, Value> {
    let mut keywords = std::mem::take(marks::keywords(&mut schema));
    set_label(Label::default(), &mut keywords, side);
    keywords
}
