//! Decides which tools may be called, and with which of the settings.

mod given;

use super::learn::names;
use super::plan::{self, CallPlan, input_checker};
use crate::error::Error;
use crate::output;
use crate::settings::{Settings, TestSettings};
use serde_json::{Value, json};
use tooldef_core::text::did_you_mean;

/// The calls for each tool, unless `--calls` or the settings say otherwise.
const CALLS: u32 = 30;

/// The words by which a writing tool is called last.
const REMOVING_WORDS: [&str; 7] = [
    "clear", "close", "delete", "drop", "purge", "remove", "reset",
];

/// The flags that choose the calls.
#[derive(clap::Args)]
pub(crate) struct SelectionArgs {
    /// Also call this tool, whatever its hints say; repeatable, and * stands for any characters
    #[arg(long, value_name = "NAME")]
    tool: Vec<String>,
    /// Do not call this tool; repeatable, and * stands for any characters
    #[arg(long, value_name = "NAME")]
    skip: Vec<String>,
    /// Also call the read-only tools that say `openWorldHint: true`, which may cost money
    #[arg(long)]
    open_world: bool,
    /// The most calls for each tool [default: 30]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..))]
    calls: Option<u32>,
    /// The same seed gives the same calls [default: 0]
    #[arg(long, value_name = "NUMBER")]
    seed: Option<u64>,
}

/// Why a tool is not called.
#[derive(Clone, PartialEq, Eq, Hash, Debug, thiserror::Error)]
pub(crate) enum SkipReason {
    #[error("it does not say `readOnlyHint: true`")]
    MayWrite,
    #[error("it says `destructiveHint: true`")]
    Destructive,
    #[error("it says `openWorldHint: true`")]
    OpenWorld,
    #[error("`--skip` or the settings leave it out")]
    LeftOut,
    #[error("the old server has had no call of it")]
    NotCalledOnOld,
    #[error("the server does not list it any more")]
    Gone,
    #[error("it runs only as a task")]
    OnlyAsTask,
    #[error("it has no name of its own")]
    Nameless,
    #[error("its input schema cannot be read: {0}")]
    UnreadableSchema(String),
    #[error("no valid arguments were found; give it `cases` in the settings")]
    NoArguments,
}

/// What a tool does to the server's data, in the order in which tools are called.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    Reads,
    Writes,
    /// It says that it is destructive.
    Overwrites,
    /// Its name says that it takes something away.
    Removes,
}

/// A tool, and its calls or why it has none.
pub(crate) struct PlannedTool {
    pub(super) definition: Value,
    pub(super) plan: Result<CallPlan, SkipReason>,
    pub(super) access: Access,
    /// A learned value is real data, so it goes only to a tool that reads, or that is named without a pattern.
    pub(super) takes_learned: bool,
}

/// What the flags and the settings say of the calls to one server.
#[derive(Clone)]
pub(crate) struct Selection<'a> {
    args: &'a SelectionArgs,
    settings: &'a Settings,
    test: TestSettings,
    /// Whether the set-up is that of several servers, each of which runs the calls of its own tools.
    shares_setup: bool,
}

pub(super) fn name(tool: &Value) -> &str {
    tool["name"].as_str().unwrap_or_default()
}

pub(super) fn find<'t>(tools: &'t [Value], wanted: &str) -> Option<&'t Value> {
    tools.iter().find(|tool| name(tool) == wanted)
}

/// Whether `name` is `pattern`, in which `*` stands for any characters.
fn matches(pattern: &str, name: &str) -> bool {
    let mut pieces = pattern.split('*');
    let (first, last) = (pieces.next().unwrap_or_default(), pieces.next_back());
    let Some(last) = last else {
        return pattern == name;
    };
    let middle = name
        .strip_prefix(first)
        .and_then(|rest| rest.strip_suffix(last));
    let rest = middle
        .and_then(|middle| pieces.try_fold(middle, |rest, piece| Some(rest.split_once(piece)?.1)));
    rest.is_some()
}

impl SkipReason {
    /// Whether the tool was chosen, and only could not be called.
    pub(super) fn is_obstacle(&self) -> bool {
        matches!(
            self,
            Self::OnlyAsTask | Self::Nameless | Self::UnreadableSchema(_) | Self::NoArguments
        )
    }
}

impl Access {
    fn of(tool: &Value) -> Self {
        let hints = &tool["annotations"];
        let is_destructive = hints["destructiveHint"] == true;
        let removes = |word: &String| REMOVING_WORDS.contains(&word.as_str());
        if hints["readOnlyHint"] == true && !is_destructive {
            Self::Reads
        } else if names::words(name(tool)).iter().any(removes) {
            Self::Removes
        } else if is_destructive {
            Self::Overwrites
        } else {
            Self::Writes
        }
    }
}

impl PlannedTool {
    /// A tool that the server does not list, or not any more.
    pub(super) fn gone(name: &str) -> Self {
        Self {
            definition: json!({"name": name}),
            plan: Err(SkipReason::Gone),
            access: Access::Removes,
            takes_learned: false,
        }
    }

    pub(super) fn needs_arguments(&self) -> bool {
        matches!(&self.plan, Ok(plan) if plan.smallest != json!({}))
    }
}

impl SelectionArgs {
    /// Refuses a flag that names none of `tools`.
    pub(crate) fn check_names(&self, tools: &[&Value]) -> Result<(), Error> {
        let known: Vec<_> = tools.iter().map(|tool| name(tool)).collect();
        let mut patterns = self.tool.iter().chain(&self.skip);
        match patterns.find(|pattern| !known.iter().any(|name| matches(pattern, name))) {
            Some(pattern) => Err(Error::unknown("tool", pattern, &known)),
            None => Ok(()),
        }
    }
}

impl<'a> Selection<'a> {
    /// `server` is the name in the settings, if the server is one of theirs.
    pub(crate) fn new(
        args: &'a SelectionArgs,
        settings: &'a Settings,
        server: Option<&str>,
    ) -> Self {
        let own = server.and_then(|name| settings.test_of(name));
        let mut servers = settings.servers.iter();
        let has_others = servers.any(|other| Some(other.name.as_str()) != server);
        Self {
            args,
            settings,
            test: own.cloned().unwrap_or_default().over(&settings.test),
            shares_setup: has_others && own.is_none_or(|own| own.setup.is_empty()),
        }
    }

    /// Warns of what `test` names and `tools` lack. It refuses a misspelt `skip`, as the tool that it means would be called.
    pub(crate) fn check_names(
        settings: &Settings,
        test: &TestSettings,
        tools: &[&Value],
    ) -> Result<(), Error> {
        let known: Vec<_> = tools.iter().map(|tool| name(tool)).collect();
        let configured = test.setup.iter().map(|call| &call.tool);
        let configured = test.tools.keys().chain(configured);
        for pattern in test.include.iter().chain(&test.skip).chain(configured) {
            if known.iter().any(|name| matches(pattern, name)) {
                continue;
            }
            let cause = format!("the `test` settings name `{pattern}`, which is no tool");
            // A pattern is compared with the start of each name.
            let (start, length) = match pattern.split_once('*') {
                Some((start, _)) => (start, start.len()),
                None => (pattern.as_str(), usize::MAX),
            };
            let starts = known.iter().map(|name| name.get(..length).unwrap_or(name));
            match did_you_mean(start, starts) {
                Some(hint) if test.skip.contains(pattern) => {
                    return Err(settings.blame(Error::new(format!("{cause}; {hint}"))));
                }
                Some(hint) => output::warn(&format!("{cause}; {hint}")),
                None => output::warn(&cause),
            }
        }
        for (argument, value) in &test.values {
            if !tools.iter().any(|tool| plan::takes(tool, argument, value)) {
                output::warn(&format!(
                    "the `values` of the `test` settings have `{argument}`, which no tool takes"
                ));
            }
        }
        Ok(())
    }

    pub(super) fn calls(&self) -> usize {
        self.args.calls.or(self.test.calls).unwrap_or(CALLS) as usize
    }

    /// Plans `tool`, which is one of the `listed`. It fails if the settings give it arguments that its schema does not allow.
    pub(super) fn plan(&self, tool: &Value, listed: &[Value]) -> Result<PlannedTool, Error> {
        let own_name = name(tool);
        // A call carries only the name, so it might reach a namesake that writes.
        let has_namesake = listed
            .iter()
            .filter(|other| name(other) == own_name)
            .count()
            > 1;
        let schema = match self.reason_to_skip(tool) {
            Some(reason) => Err(reason),
            None if own_name.is_empty() || has_namesake => Err(SkipReason::Nameless),
            None => input_checker(tool).map_err(SkipReason::UnreadableSchema),
        };
        let access = Access::of(tool);
        let seed = self.args.seed.or(self.test.seed.map(u64::from));
        let blame = |error: Error| {
            let error = error.within(format_args!("`test.tools.{own_name}`"));
            self.settings.blame(error)
        };
        let plan = match schema {
            Ok(schema) => {
                let (given, seed) = (self.given(tool), seed.unwrap_or(0));
                let plan = CallPlan::new(schema, &given, self.calls(), seed, access);
                plan.map_err(blame)?.ok_or(SkipReason::NoArguments)
            }
            Err(reason) => Err(reason),
        };
        let mut included = self.args.tool.iter().chain(&self.test.include);
        Ok(PlannedTool {
            definition: tool.clone(),
            plan,
            access,
            takes_learned: access == Access::Reads || included.any(|named| named == own_name),
        })
    }

    /// Skipping overrides including, except that `--tool` with a whole name overrides the settings' `skip`.
    fn reason_to_skip(&self, tool: &Value) -> Option<SkipReason> {
        let is_in =
            |patterns: &[String]| patterns.iter().any(|pattern| matches(pattern, name(tool)));
        let is_named_by_flag = self.args.tool.iter().any(|named| named == name(tool));
        let is_included = is_in(&self.args.tool) || is_in(&self.test.include);
        let allows_open_world = self.args.open_world || self.test.open_world == Some(true);
        let says = |hint: &str| tool["annotations"][hint] == true;
        if is_in(&self.args.skip) || is_in(&self.test.skip) && !is_named_by_flag {
            Some(SkipReason::LeftOut)
        } else if !is_included && !says("readOnlyHint") {
            Some(SkipReason::MayWrite)
        } else if !is_included && says("destructiveHint") {
            Some(SkipReason::Destructive)
        } else if !is_included && says("openWorldHint") && !allows_open_world {
            Some(SkipReason::OpenWorld)
        } else if tool["execution"]["taskSupport"] == "required" {
            Some(SkipReason::OnlyAsTask)
        } else {
            None
        }
    }
}
