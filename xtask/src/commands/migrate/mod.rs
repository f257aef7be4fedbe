//! `tooldef migrate`: converts a tool list to 2020-12, adapts it to the chosen clients, and says what that did.

mod report;
mod tool;

use super::kit::KitArgs;
use crate::error::Error;
use crate::input::json;
use crate::output;
use crate::report::Format;
use crate::source::SourceArgs;
use report::Migration;
use serde_json::{Value, json};
use std::borrow::Cow;
use std::collections::HashSet;
use std::process::ExitCode;
use tool::Migrated;
use tooldef_core::patch::{Host, Listing};
use tooldef_core::schema::pointer;

/// Convert a server's tool schemas to JSON Schema 2020-12, and adapt them to a client
///
/// Prints the whole converted list on stdout, and what each tool needed on stderr. Exits 1 if a schema cannot be
/// converted; that schema is printed as it was. With --client, exits 1 if a tool is left out or an error remains.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tooldef migrate -- node server.js > tools.json
  tooldef migrate --check --format json --url http://localhost:3000/mcp
  tooldef migrate --check --client gemini -- node server.js")]
pub(crate) struct Args {
    /// Print only the report, and exit 0 only if nothing would change
    #[arg(long)]
    check: bool,
    /// How to print the report; with --check, every format but text goes to stdout
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    kit: KitArgs,
    #[command(flatten)]
    source: SourceArgs,
}

pub(crate) fn run(args: Args) -> Result<ExitCode, Error> {
    let kit = args.kit.kit(Host::Proxy, false)?;
    let list = args.source.read_one()?;
    let names = list.tools.iter().filter_map(|tool| tool["name"].as_str());
    for idle in kit.idle_hides(&names.collect::<Vec<_>>()) {
        if !idle.suspects.is_empty() {
            return Err(Error::new(idle.message));
        }
        output::warn(&idle.message);
    }
    let errors_before = report::errors(&kit, &list.tools);
    let digits = json::digits().clone();
    let (mut tools, mut served, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
    // Each tool gives way to its new form, so that a large list is in memory only once.
    for (index, tool) in list.tools.into_iter().enumerate() {
        let name = tool["name"].as_str().map(str::to_owned);
        let mut prepared = kit.prepare(tool, &digits);
        if let Listing::Listed { tool, .. } = &prepared.listing
            && let Some(reason) = kit.name_clash(tool, &mut taken)
        {
            prepared.listing = Listing::LeftOut(reason.to_owned());
        }
        tools.push(Migrated::new(index, name, prepared, &mut served));
    }
    let migration = Migration {
        kit: &kit,
        is_check: args.check,
        tools,
        errors_before,
        errors_after: report::errors(&kit, &served),
    };
    let report = migration.report(&served, &args.source.words());
    let document = (args.format == Format::Json).then(|| migration.json());
    let text = args.format.render(&report, &document)?;
    if !args.check {
        let mut printed = json!({});
        printed["tools"] = served.into();
        refuse_redacted(&printed, "", !list.origin.is_unknown())?;
        output::print_json(&printed)?;
    }
    if args.check && args.format != Format::Text {
        output::print(&text)?;
    } else {
        output::eprint(&text);
    }
    Ok(output::exit_code(migration.has_passed()))
}

/// Fails if `value` would be printed with a credential redacted, or `is_saved` and was stored so. A list that is
/// altered in that way names tools and values that the server does not have.
fn refuse_redacted(value: &Value, place: &str, is_saved: bool) -> Result<(), Error> {
    let check = |text: &str, place: &str| {
        let shown = output::redact(text);
        let is_altered = is_saved || matches!(shown, Cow::Owned(_));
        let marked = shown.split_once("[redacted ").filter(|_| is_altered);
        let Some((variable, _)) = marked.and_then(|(_, rest)| rest.split_once(']')) else {
            return Ok(());
        };
        Err(Error::new(format!(
            "the list is not printed, as {place} holds the value of `{variable}`, which tooldef never shows; \
             serve the tools through `tooldef proxy`, see the report with `--check`, or run the server with \
             another value of `{variable}`"
        )))
    };
    match value {
        Value::Object(members) => members.iter().try_for_each(|(name, member)| {
            let place = pointer::join(place, name);
            check(name, &place)?;
            refuse_redacted(member, &place, is_saved)
        }),
        Value::Array(items) => items.iter().enumerate().try_for_each(|(index, item)| {
            refuse_redacted(item, &format!("{place}/{index}"), is_saved)
        }),
        Value::String(text) => check(text, place),
        Value::Number(number) => check(&number.to_string(), place),
        Value::Null | Value::Bool(_) => Ok(()),
    }
}
