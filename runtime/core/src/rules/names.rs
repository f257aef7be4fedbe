//! Checks the names of a tool and of its arguments.

use crate::clients::harm::{Fault, Findings};
use crate::names::{self, MAX_LENGTH};
use crate::schema::pointer;
use crate::table;
use crate::text::quote;

/// What hosts put around the server's name, in `mcp__SERVER__TOOL`.
const PREFIX_LENGTH: usize = "mcp__".len() + "__".len();

pub(super) fn check_tool_name(name: &str, server: Option<&str>, found: &mut Findings<'_>) {
    check_characters(name, found);
    if name.is_empty() {
        let fault = Fault::at("/name").with_fix("give the tool a name");
        found.report(&table::TOOL_NAME_LENGTH, fault, "the name is empty");
    } else {
        check_length(name, server, found);
    }
}

fn check_characters(name: &str, found: &mut Findings<'_>) {
    let starts_badly = name.starts_with(|c: char| !c.is_ascii_alphabetic() && c != '_');
    let odd = name.chars().find(|c| !names::is_tool_char(*c));
    let message = match odd {
        Some(odd) => format!("the name contains {}", quote(odd)),
        None if starts_badly => "the name does not start with a letter or `_`".to_owned(),
        None => return,
    };
    let fault = Fault::at("/name").with_text(name);
    found.report(&table::TOOL_NAME_CHARACTERS, fault, message);
}

fn check_length(name: &str, server: Option<&str>, found: &mut Findings<'_>) {
    let length = name.chars().count();
    let server_length = server.map_or(0, |server| server.chars().count());
    let prefixed = PREFIX_LENGTH + server_length.max(1) + length;
    let with_prefix = match server {
        Some(server) => format!("after {}", quote(format_args!("mcp__{server}__"))),
        None => "after even the shortest `mcp__SERVER__`".to_owned(),
    };

    let mut fault = Fault::at("/name").with_text(name).with_count(length);
    fault.prefix = prefixed - length;
    let message = match found.limits(&table::TOOL_NAME_LENGTH, fault).min() {
        Some(limit) => format!("the name has {length} characters, more than {limit}"),
        None => format!("{with_prefix}, the name has {prefixed} characters, which is too many"),
    };
    found.report(&table::TOOL_NAME_LENGTH, fault, message);
    if length <= MAX_LENGTH && prefixed > MAX_LENGTH {
        let message =
            format!("{with_prefix}, the name has {prefixed} characters, more than {MAX_LENGTH}");
        found.report(&table::NAME_WITH_PREFIX, fault, message);
    }
    let fault = fault.with_count(server_length + length);
    if let Some(limit) = found.limits(&table::TOOL_NAME_WITH_SERVER, fault).min() {
        let shared = limit + 1;
        let mut message = format!(
            "the name has {length} of the {shared} characters that it shares with the server's"
        );
        if let Some(server) = server {
            message += &format!(", and {} has {server_length}", quote(server));
        }
        found.report(&table::TOOL_NAME_WITH_SERVER, fault, message);
    }
}

pub(super) fn check_argument_name(name: &str, found: &mut Findings<'_>) {
    let refused_by_all = name.chars().find(|c| !names::is_argument_char(*c));
    let refused_by_gemini = name.chars().find(|c| matches!(c, '.' | '-'));
    let message = if name.is_empty() {
        "the argument's name is empty".to_owned()
    } else if refused_by_all.is_none() && name.len() > MAX_LENGTH {
        let length = name.len();
        format!("the argument's name has {length} characters, more than {MAX_LENGTH}")
    } else if let Some(odd) = refused_by_all.or(refused_by_gemini) {
        format!("the argument's name contains {}", quote(odd))
    } else if name.starts_with(|c: char| c.is_ascii_digit()) {
        "the argument's name starts with a digit".to_owned()
    } else {
        return;
    };
    let at = pointer::join("/inputSchema/properties", name);
    let fault = Fault::at(&at).with_text(name);
    found.report(&table::ARGUMENT_NAME, fault, message);
}
