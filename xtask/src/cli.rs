//! The command line: how it is parsed, and how a failure ends the program.

use crate::commands::{call, check, diff, explain, lint, migrate, proxy, snapshot, test};
use crate::error::Error;
use crate::output;
use crate::report::{Block, Format, Level, Report};
use clap::error::{ContextKind, ErrorKind};
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};
use clap_complete::Shell;
use std::process::ExitCode;

/// Snapshot, diff, lint and migrate the tool schemas of any MCP server
#[derive(Parser)]
#[command(name = "tooldef", version, max_term_width = 110)]
#[command(after_help = "Examples:
  tooldef lint -- node server.js        # which clients can use its tools?
  tooldef test -- node server.js        # would they take its results?
  tooldef snapshot -- node server.js    # record the tools
  tooldef check -- node server.js       # in CI: lint, and fail on drift
  tooldef help COMMAND                  # a command's flags and examples

Exit codes: 0 fine, 1 findings, 2 could not do the job")]
enum Command {
    Snapshot(snapshot::Args),
    Check(check::Args),
    Diff(diff::Args),
    Lint(lint::Args),
    Test(test::Args),
    Call(call::Args),
    Explain(explain::Args),
    Migrate(migrate::Args),
    Proxy(proxy::Args),
    /// Print the script that completes this program's commands and flags in a shell
    #[command(after_help = r#"Examples:
  eval "$(tooldef completions bash)"    # in ~/.bashrc
  tooldef completions fish | source     # in ~/.config/fish/config.fish"#)]
    Completions {
        /// The shell to print it for
        shell: Shell,
    },
}

/// Runs the command on the process's command line.
///
/// The exit code is 0 when all is fine, 1 for findings, and 2 when the job could not be done.
pub fn run() -> ExitCode {
    let parser = Command::command().bin_name(output::program());
    let parsed = parser
        .try_get_matches()
        .and_then(|matches| Ok((Command::from_arg_matches(&matches)?, format(&matches))));
    let (command, format) = match parsed {
        Ok(parsed) => parsed,
        Err(error) => return usage(&error),
    };
    let outcome = match command {
        Command::Snapshot(args) => snapshot::run(args),
        Command::Check(args) => check::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Lint(args) => lint::run(args),
        Command::Test(args) => test::run(args),
        Command::Call(args) => call::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Migrate(args) => migrate::run(args),
        Command::Proxy(args) => proxy::run(args),
        Command::Completions { shell } => print_completions(shell),
    };
    outcome.unwrap_or_else(|error| fail(&error, format))
}

fn print_completions(shell: Shell) -> Result<ExitCode, Error> {
    // Given stdout itself, the generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "tooldef", &mut script);
    output::print(&String::from_utf8_lossy(&script))?;
    Ok(ExitCode::SUCCESS)
}

/// The command's `--format`, which also decides how a failure is reported.
fn format(matches: &ArgMatches) -> Format {
    let given = matches
        .subcommand()
        .and_then(|(_, flags)| flags.try_get_one("format").ok()?.copied());
    given.unwrap_or_default()
}

/// Prints help, or what is wrong with the command line.
fn usage(error: &clap::Error) -> ExitCode {
    // A header that the shell has split leaves its token as a stray word, which clap would quote.
    let has_header = std::env::args_os().any(|word| {
        ["--header", "-H"]
            .iter()
            .any(|flag| word.to_string_lossy().starts_with(flag))
    });
    let is_stray_word = error.kind() == ErrorKind::UnknownArgument
        && error
            .get(ContextKind::InvalidArg)
            .is_some_and(|word| !word.to_string().starts_with('-'));
    if has_header && is_stray_word {
        let message = r#"there is a word too many; quote each header as one word: --header "Authorization: Bearer $TOKEN""#;
        return fail(&Error::new(message), Format::Text);
    }
    let _ = error.print();
    if is_stray_word {
        output::eprint("To start a server, put `--` before its command.\n");
    }
    ExitCode::from(error.exit_code() as u8)
}

fn fail(error: &Error, format: Format) -> ExitCode {
    let message = &error.to_string();
    output::error(message);
    if format == Format::Github {
        let mut lines = message.lines();
        let title = lines.next().unwrap_or_default();
        let report = Report::of([Block::entry(Level::Error, "", title).rows(lines)]);
        let _ = format.show(&report, &());
    }
    ExitCode::from(output::FAILED)
}
