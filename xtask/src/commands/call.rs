//! `tooldef call`.

use crate::error::Error;
use crate::input;
use crate::lint::{Baseline, LintArgs};
use crate::output;
use crate::report::{Block, Format, Report};
use crate::settings::ToolCall;
use crate::source::SourceArgs;
use crate::trial::{AFTERMATH, Caller, ServerTrial, Setup, ToolTrial, TrialReport, input_checker};
use serde_json::Value;
use std::process::ExitCode;
use tooldef_core::rules::ResultChecker;

/// Call one tool, print its result, and judge it as `test` does
///
/// Calls any tool, also one that writes. Exits 1 if the result has an error that clients would refuse; the tool's own
/// `isError` is none.
#[derive(clap::Args)]
#[command(mut_args(SourceArgs::only_live))]
#[command(after_help = r#"Examples:
  tooldef call add '{"a": 1, "b": 2}' -- node server.js
  tooldef call list_notes '{}' --url http://localhost:3000/mcp --format json"#)]
pub(crate) struct Args {
    /// The tool's name
    tool: String,
    /// Its arguments, as a JSON object
    #[arg(value_name = "ARGUMENTS_JSON", default_value = "{}")]
    arguments: String,
    /// A call to make first, in the same session; repeatable
    #[arg(long, num_args = 2, value_names = ["TOOL", "ARGUMENTS_JSON"])]
    setup: Vec<String>,
    /// Replace this id in the arguments by the one that a set-up call now returns, as at /0/structuredContent/id; repeatable
    #[arg(long, num_args = 2, value_names = ["ID", "POINTER"], requires = "setup", allow_hyphen_values = true)]
    id: Vec<String>,
    #[command(flatten)]
    lint: LintArgs,
    /// How to print the result and the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    source: SourceArgs,
}

pub(crate) fn run(args: Args) -> Result<ExitCode, Error> {
    let arguments = parse_arguments(&args.arguments)?;
    let mut setup = Setup::default();
    for pair in args.id.chunks_exact(2) {
        setup.ids.push((pair[0].clone(), pair[1].clone()));
    }
    for call in args.setup.chunks_exact(2) {
        let (tool, arguments) = (call[0].clone(), parse_arguments(&call[1])?);
        setup.calls.push(ToolCall { tool, arguments });
    }
    let settings = args.source.settings()?;
    let policy = args.lint.policy(&settings)?;
    let chosen = policy.clients.clone();
    let mut policy = policy.for_results();
    let (servers, unread) = args.source.live(&settings)?;
    let ([live], []) = (servers.as_slice(), unread.as_slice()) else {
        return Err(Error::new(
            "one server is needed; choose it with `--server NAME`",
        ));
    };
    let mut caller = Caller::open(live)?;
    let mut answers = Vec::new();
    for call in &setup.calls {
        let tool = &listed(&mut caller, &call.tool)?;
        let outcome = caller.call(
            tool,
            &ResultChecker::new(tool, &[]),
            &setup.with_new_ids(&call.arguments, &answers),
        );
        // What it sets up may be left from an earlier run.
        if let Some(error) = &outcome.error {
            output::warn(&format!(
                "the set-up call of `{}` failed: {error}",
                call.tool
            ));
        }
        answers.push(outcome.answer());
        caller.doubt_list();
    }
    let sent = setup.with_new_ids(&arguments, &answers);
    let tool = &listed(&mut caller, &args.tool)?;
    if let Ok(schema) = input_checker(tool)
        && !schema.is_valid(&arguments)
    {
        let faults = schema.faults(&arguments).list("the arguments");
        output::warn(&format!(
            "the arguments do not fit the input schema, and are sent as they are:{faults}"
        ));
    }

    let checker = ResultChecker::for_chosen(tool, &chosen);
    let mut outcome = caller.call(tool, &checker, &sent);
    if let Some(reason) = &outcome.error
        && outcome.result.is_none()
        && (outcome.is_refused || outcome.findings.is_empty())
    {
        return Err(Error::new(format!(
            "the call of `{}` has no result: {reason}",
            args.tool
        )));
    }
    outcome
        .findings
        .extend(caller.aftermath(&checker, AFTERMATH));
    let mut trial = ToolTrial::new(tool);
    trial.record(&arguments, &setup, &outcome);
    let mut servers = [ServerTrial::new(caller, vec![trial], &chosen)];
    servers[0].sift(&mut policy, &mut Baseline::default());
    let findings = TrialReport {
        servers: &servers,
        policy: &policy,
        source: &args.source,
        settings: &settings,
        has_several: false,
    };
    // Without a finding, the text is the result alone, which other programs can read.
    let mut report = Report::default();
    if let Some(result) = &outcome.result {
        report.push(Block::paragraph("").code("json", output::json_text(result)?));
    }
    findings.write_findings(&servers[0], &mut report);
    let mut json = findings.to_json();
    json["result"] = outcome.result.into();
    args.format.show(&report, &json)?;
    Ok(output::exit_code(!findings.failed()))
}

/// The tool `name`, as the server lists it now.
fn listed(caller: &mut Caller<'_>, name: &str) -> Result<Value, Error> {
    caller.refresh()?;
    let tools = &caller.list.tools;
    let Some(tool) = tools.iter().find(|tool| tool["name"] == name) else {
        let names = Vec::from_iter(tools.iter().filter_map(|tool| tool["name"].as_str()));
        return Err(Error::unknown("tool", name, &names));
    };
    Ok(tool.clone())
}

fn parse_arguments(text: &str) -> Result<Value, Error> {
    const FIX: &str = r#"quote a JSON object as one word, such as '{"id": 7}'"#;
    match input::json::parse(text) {
        Ok(arguments @ Value::Object(_)) => Ok(arguments),
        Ok(_) => Err(Error::new(format!(
            "the arguments are not an object; {FIX}"
        ))),
        Err(error) => Err(Error::new(format!("the arguments: {error}; {FIX}"))),
    }
}
