//! `tooldef test`.

use super::remarks::Remarks;
use crate::error::Error;
use crate::lint::{self, BaselineEntry, LintArgs, RecordingArgs};
use crate::mcp::Live;
use crate::report::Format;
use crate::settings::Settings;
use crate::source::{SourceArgs, Unread};
use crate::trial::{Caller, Run, Selection, SelectionArgs, TrialReport, dry_run};
use crate::unused::Unused;
use std::process::ExitCode;
use tooldef_core::rules::table;

/// Call a server's tools, and find the results that clients refuse
///
/// Calls only the tools that say `readOnlyHint: true`, with arguments made from their schemas and values that other tools
/// have returned. Exits 1 on an error, or if no call succeeds. With no source, it tests the servers that the settings name.
#[derive(clap::Args)]
#[command(mut_args(SourceArgs::only_live))]
#[command(after_help = "Examples:
  tooldef test --dry-run -- node server.js       # show the calls, and make none
  tooldef test -- node server.js
  tooldef test --tool 'create_*' --url http://localhost:3000/mcp
  tooldef test --compare 'node old/server.js' -- node server.js")]
pub(crate) struct Args {
    #[command(flatten)]
    selection: SelectionArgs,
    /// An old server, as one quoted command or a URL; make its calls on both, and report the results that differ
    #[arg(long, value_name = "OLD")]
    compare: Option<String>,
    /// A header for the old server's URL, which does not get those of --header (repeatable)
    #[arg(long, value_name = "NAME: VALUE", requires = "compare")]
    compare_header: Vec<String>,
    /// Show the calls, and make none
    #[arg(long, conflicts_with = "write_baseline")]
    dry_run: bool,
    #[command(flatten)]
    lint: LintArgs,
    #[command(flatten)]
    baseline: RecordingArgs,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    source: SourceArgs,
}

pub(crate) fn run(args: Args) -> Result<ExitCode, Error> {
    let settings = args.source.settings()?;
    let policy = args.lint.policy(&settings)?;
    let chosen = policy.clients.clone();
    let mut policy = policy.for_results();
    let (mut baseline, to_write) = args.baseline.read(&settings)?;
    let (servers, mut unread) = args.source.live(&settings)?;
    let has_several = servers.len() + unread.len() > 1;
    let old = args.old_server(&settings, has_several)?;

    // Every name and every given argument is checked before the first call.
    let mut runs = Vec::new();
    for caller in args.open(&servers, &settings, &mut unread)? {
        let selection = Selection::new(&args.selection, &settings, args.name_in_settings(&caller));
        runs.push(Run::new(caller, selection, &chosen)?);
    }
    if args.dry_run {
        if let (Some(old), Some(new)) = (&old, runs.first_mut()) {
            *new = new.of_old(old)?;
        }
        let remarks = Remarks {
            unread: &unread,
            unused: Vec::new(),
            verbose: policy.verbose,
        };
        let write = |report: &mut _| dry_run::write(&runs, report);
        return remarks.show(write, dry_run::to_json(&runs), args.format, true);
    }

    let mut trials = Vec::new();
    for mut run in runs {
        let made = match &old {
            Some(old) => run.compare_with(old),
            None => run.make_calls(),
        };
        if let Err(error) = &made {
            unread.push(Unread::new(run.name().to_owned(), error));
        }
        trials.push(run.finish(made.ok().and(old.as_ref()).map(Live::name)));
    }
    let names = trials.iter().map(|trial| &trial.list.name);
    let coverage = args.source.coverage(&settings, names, &unread);
    baseline.fit_to(&coverage);
    let mut found = Vec::new();
    for trial in &mut trials {
        found.extend(trial.sift(&mut policy, &mut baseline));
    }
    let was_sought = |entry: &Unused| {
        lint::is_about_results(entry)
            && (old.is_some() || entry.rule.as_deref() != Some(table::RESULT_CHANGED.name))
            && !trials.iter().any(|trial| trial.has_passed_over(entry))
    };
    let mut unused = policy.unused(&baseline, &coverage);
    unused.retain(was_sought);
    let findings = TrialReport {
        servers: &trials,
        policy: &policy,
        source: &args.source,
        settings: &settings,
        has_several,
    };
    let has_passed =
        findings.has_judged_each_server() && (to_write.is_some() || !findings.failed());
    if let Some(baseline) = to_write {
        Unread::refuse(&unread)?;
        // What `lint` has recorded stays, but is not recorded twice.
        let again: Vec<_> = found.iter().map(BaselineEntry::as_unused).collect();
        let is_found_again = |entry: &Unused| {
            again.iter().any(|new| {
                (&new.tool, &new.pointer, &new.rule) == (&entry.tool, &entry.pointer, &entry.rule)
            })
        };
        baseline.write(found, &coverage, |entry| {
            was_sought(entry) || is_found_again(entry)
        })?;
    }
    let remarks = Remarks {
        unread: &unread,
        unused,
        verbose: policy.verbose,
    };
    let write = |report: &mut _| findings.write(report);
    remarks.show(write, findings.to_json(), args.format, has_passed)
}

impl Args {
    fn old_server(&self, settings: &Settings, has_several: bool) -> Result<Option<Live>, Error> {
        match &self.compare {
            None => Ok(None),
            Some(_) if has_several => Err(Error::new(
                "`--compare` needs one server; choose it with `--server NAME`",
            )),
            Some(old) => {
                let headers = &self.compare_header;
                let live = self.source.other_server(old, headers, settings);
                live.map(Some).map_err(|error| error.within("`--compare`"))
            }
        }
    }

    fn name_in_settings<'c>(&self, caller: &'c Caller<'_>) -> Option<&'c str> {
        self.source.is_from_settings().then_some(&caller.list.name)
    }

    /// Lists the tools of each server, and checks the names that the flags and the settings give.
    fn open<'l>(
        &self,
        servers: &'l [Live],
        settings: &Settings,
        unread: &mut Vec<Unread>,
    ) -> Result<Vec<Caller<'l>>, Error> {
        let has_several = servers.len() + unread.len() > 1;
        let mut callers = Vec::new();
        for live in servers {
            match Caller::open(live) {
                Ok(mut caller) => {
                    // A project's servers may share a port or a database, so only one runs at a time.
                    if has_several {
                        caller.close();
                    }
                    callers.push(caller);
                }
                Err(error) if !has_several => return Err(error),
                Err(error) => unread.push(Unread::new(live.name(), &error)),
            }
        }
        let tools: Vec<_> = callers
            .iter()
            .flat_map(|caller| &caller.list.tools)
            .collect();
        self.selection.check_names(&tools)?;
        if settings.servers.is_empty() || self.source.is_every_server() && unread.is_empty() {
            Selection::check_names(settings, &settings.test, &tools)?;
        }
        for caller in &callers {
            if let Some(own) = self
                .name_in_settings(caller)
                .and_then(|name| settings.test_of(name))
            {
                Selection::check_names(settings, own, &Vec::from_iter(&caller.list.tools))?;
            }
        }
        Ok(callers)
    }
}
