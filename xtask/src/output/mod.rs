//! Writes to the terminal: colour, messages on stderr, and writes that survive a closed pipe.

mod progress;
mod redact;
mod safe;

pub(crate) use progress::ProgressLine;
pub(crate) use redact::{Redactions, is_reference, redact, redact_value};
pub(crate) use safe::{json_text, safe, safe_lines};
pub(crate) use tooldef_core::text::clip;

use crate::error::Error;
use anstyle::{AnsiColor, Style};
use std::io::{self, Write};
use std::process::ExitCode;

/// How words stand out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Strong,
    Quiet,
    Good,
    Warning,
    Bad,
}

/// `text` in the style of `tone`. Printing removes the style again where colour is not wanted.
pub(crate) fn paint(tone: Tone, text: &str) -> String {
    let style = match tone {
        Tone::Plain => Style::new(),
        Tone::Strong => Style::new().bold(),
        Tone::Quiet => Style::new().dimmed(),
        Tone::Good => AnsiColor::Green.on_default().bold(),
        Tone::Warning => AnsiColor::Yellow.on_default().bold(),
        Tone::Bad => AnsiColor::Red.on_default().bold(),
    };
    format!("{style}{text}{style:#}")
}

/// "1 tool", "2 tools".
pub(crate) fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// What the user types to start this program.
pub(crate) fn program() -> &'static str {
    // Cargo names the package to a program that it runs.
    let is_xtask = std::env::var("CARGO_PKG_NAME").is_ok_and(|package| package.ends_with("xtask"));
    if is_xtask && std::env::var_os("CARGO_MANIFEST_DIR").is_some() {
        "cargo xtask"
    } else {
        "tooldef"
    }
}

/// This program with the arguments `words`, as the user would type it in a shell.
pub(crate) fn command_line(words: &[String]) -> String {
    let arguments = shlex::try_join(words.iter().map(String::as_str));
    format!("{} {}", program(), arguments.unwrap_or_default())
}

/// The exit code for a job that could not be done.
pub(crate) const FAILED: u8 = 2;

/// Exit code 0 if all is `fine`, and otherwise 1.
pub(crate) fn exit_code(fine: bool) -> ExitCode {
    ExitCode::from(u8::from(!fine))
}

/// Writes `text` to stdout as it is. A reader that has gone away, such as `head`, is no failure.
pub(crate) fn print(text: &str) -> Result<(), Error> {
    print_to(anstream::stdout().lock(), text)
}

fn print_to(mut stdout: impl Write, text: &str) -> Result<(), Error> {
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write to stdout: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes `value` to stdout as indented JSON.
pub(crate) fn print_json(value: &impl serde::Serialize) -> Result<(), Error> {
    // JSON has no colours, so it need not pass the filter that strips them.
    print_to(io::stdout().lock(), &json_text(value)?)
}

/// Writes `text` to stderr as it is.
pub(crate) fn eprint(text: &str) {
    // There is nowhere left to report a failure of stderr.
    let _ = anstream::stderr().lock().write_all(text.as_bytes());
}

/// Writes a failure to stderr. `message` may hold a server's text.
pub(crate) fn error(message: &str) {
    let label = paint(Tone::Bad, "error");
    eprint(&format!("{label}: {}\n", safe_lines(message)));
}

/// Writes a warning to stderr. `message` may hold a server's text.
pub(crate) fn warn(message: &str) {
    let label = paint(Tone::Warning, "warning");
    eprint(&format!("{label}: {}\n", safe_lines(message)));
}
