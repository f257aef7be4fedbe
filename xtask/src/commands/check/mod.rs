//! `tooldef check`.

mod former;
mod report;

use super::remarks::Remarks;
use super::subjects::SubjectArgs;
use crate::diff::{self, Acceptances, Change};
use crate::error::Error;
use crate::lint::{Baseline, BaselineArgs, LintArgs, LintReport};
use crate::output;
use crate::report::Format;
use crate::size::ListSize;
use crate::snapshot::{self, Disk, FolderRole, Store, Subject};
use crate::source::{Eras, ToolList, Unread};
use report::CheckReport;
use std::process::ExitCode;
use tooldef_core::rules::Client;

/// Lint the tools, and fail on any drift from their snapshots
///
/// Shows each change with its verdict and the command that accepts it. Never writes.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tooldef check                                  # the servers in the settings
  tooldef check --dir tools -- node server.js    # a stdio server
  tooldef check --against origin/main            # allow compatible changes since that revision")]
pub(crate) struct Args {
    /// Compare with this revision's snapshots, and fail only on changes that are not compatible
    #[arg(long, value_name = "GIT_REV")]
    against: Option<String>,

    /// With --against, fail on a changed description or a new default too
    #[arg(long)]
    deny_review: bool,

    /// Only compare; do not lint
    #[arg(long)]
    no_lint: bool,

    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    lint: LintArgs,

    #[command(flatten)]
    baseline: BaselineArgs,

    #[command(flatten)]
    subjects: SubjectArgs,
}

/// How one tool list compares with its snapshot.
struct Comparison {
    subject: Subject,
    /// `None` if there is no snapshot to compare with.
    changes: Option<Vec<Change>>,
    /// Whether that is a fault. It is none if the working tree has a snapshot, and the revision is older than it.
    is_missing: bool,
}

pub(crate) fn run(args: Args) -> Result<ExitCode, Error> {
    let settings = args.subjects.source.settings()?;
    let policy = args.lint.policy(&settings)?;
    let root = args.subjects.root(&settings);
    if args.against.is_none() && args.subjects.source.is_folder(&root) {
        let cause = "this would compare the snapshot with itself; give the server as the source, and the folder with `--dir`";
        return Err(Error::new(cause).within(root.display()));
    }
    let mut store: Box<dyn Store> = match &args.against {
        Some(revision) => {
            let folders = args.subjects.folders(&settings);
            Box::new(former::open(revision, &root, &folders, &settings)?)
        }
        None => Box::new(Disk),
    };
    let verbose = policy.verbose;
    let baseline = if args.no_lint {
        Baseline::default()
    } else {
        args.baseline.read(&settings)?
    };
    let mut acceptances = Acceptances::new(&settings, args.deny_review, verbose);
    let source = &args.subjects.source;

    let mut compared = Vec::new();
    let eras = if args.no_lint { Eras::One } else { Eras::Both };
    let (subjects, mut unread) = args.subjects.read(&settings, &mut *store, eras)?;
    let is_alone = subjects.len() + unread.len() == 1;
    for subject in subjects {
        let (name, against) = (subject.list.name.clone(), args.against.as_deref());
        match compare(subject, &mut *store, against, &policy.clients) {
            Ok(mut comparison) => {
                let changes = comparison.changes.as_deref_mut().unwrap_or_default();
                acceptances.apply(source.is_from_settings().then_some(&name), changes);
                compared.push(comparison);
            }
            Err(error) if is_alone => return Err(error),
            Err(error) => unread.push(Unread::new(name, &error)),
        }
    }

    // The servers that have left the settings have no tools to lint or measure.
    let present = compared.iter().filter(|one| !one.is_gone());
    let present = &Vec::from_iter(present.map(|one| &one.subject.list));
    let coverage = source.coverage(&settings, present.iter().map(|list| &list.name), &unread);
    let lint = (!args.no_lint)
        .then(|| LintReport::new(policy, baseline, source, &settings, present, &unread));
    let mut unused = lint.as_ref().map(LintReport::unused).unwrap_or_default();
    // Once the snapshot has a break, only a comparison with the base branch still needs its entry.
    unused.extend(acceptances.unused(&coverage, "remove it once its break is on the base branch"));
    let remarks = Remarks {
        unread: &unread,
        unused,
        verbose,
    };
    let excess = |list: &&ToolList| ListSize::of(list).over(settings.budget(&list.name));
    let report = CheckReport {
        args: &args,
        remarks: &remarks,
        lint,
        compared: &compared,
        over_budget: present.iter().flat_map(excess).collect(),
        present,
        acceptances: &acceptances,
    };
    let json = (args.format == Format::Json).then(|| report.json());
    let has_passed = report.failures().is_empty();
    remarks.show(|blocks| report.write(blocks), json, args.format, has_passed)
}

/// Compares a list with the snapshot that `store` has in its folder.
fn compare(
    subject: Subject,
    store: &mut dyn Store,
    against: Option<&str>,
    clients: &[Client],
) -> Result<Comparison, Error> {
    let Subject { list, folder, role } = &subject;
    let mut stored = snapshot::read(store, folder)?;
    // A server whose name has changed only in case is not taken for gone, so its earlier tools must be found.
    if let (None, Some(_), FolderRole::Server) = (&stored, against, role) {
        let root = folder.parent().unwrap_or(folder);
        let mut names = snapshot::servers(store, root)?.into_iter();
        if let Some(name) = names.find(|name| name.eq_ignore_ascii_case(&list.name)) {
            stored = snapshot::read(store, &root.join(name))?;
        }
    }
    let stored = stored.map(|old| snapshot::as_stored(&old));
    let is_missing = match (&stored, against) {
        (None, Some(revision)) if snapshot::exists(&mut Disk, folder)? => {
            output::warn(&format!(
                "{} has no snapshot at {revision}, so there is nothing to break",
                folder.display()
            ));
            false
        }
        _ => stored.is_none(),
    };
    Ok(Comparison {
        changes: stored.map(|old| diff::compare(&old, &snapshot::as_stored(&list.tools), clients)),
        is_missing,
        subject,
    })
}

impl Comparison {
    fn is_gone(&self) -> bool {
        self.subject.role == FolderRole::Gone
    }

    fn changes(&self) -> &[Change] {
        self.changes.as_deref().unwrap_or_default()
    }
}
