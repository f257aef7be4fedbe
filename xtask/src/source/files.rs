//! Tool lists on the disk or on stdin: a file, a snapshot folder, or files of one tool each.

use super::saved;
use super::{Origin, Readings, ToolList};
use crate::error::Error;
use crate::input::{json, text};
use crate::snapshot::{self, Disk};
use crate::{limits, output};
use serde_json::{Value, json};
use std::io::stdin;
use std::path::{Path, PathBuf};
use tooldef_core::rules::Exchange;

/// The endings of the files in a folder that may hold a tool. GitHub's server keeps its tools in `.snap` files.
const TOOL_FILE_ENDINGS: [&str; 2] = ["json", "snap"];

/// Reads a file, a folder, or stdin for `-`.
pub(super) fn read(path: &Path) -> Result<ToolList, Error> {
    let is_stdin = path == Path::new("-");
    let (name, text) = match path.display().to_string() {
        _ if is_stdin => ("stdin".to_owned(), text::read(stdin(), limits::LIST_BYTES)),
        name if path.is_dir() => return read_folder(name, path),
        name => (name, text::read_file(path, limits::LIST_BYTES)),
    };
    let text = text.map_err(|error| error.within(&name))?;
    let listing = saved::parse(&text).map_err(|error| {
        let shown = if is_stdin { "FILE" } else { &name };
        let error = saved::host_file(&text, shown).unwrap_or(error);
        error.within(&name)
    })?;
    if let Some(remark) = &listing.remark {
        output::warn(&format!("{name}: {remark}"));
    }
    if listing.has_more {
        output::warn(&format!(
            "{name}: the list ends with a `nextCursor`, so the server has more tools than these"
        ));
    }
    let (mut origin, mut exchange) = (Origin::default(), Exchange::default());
    // A pipe has no place to show, and cannot be read twice.
    if !is_stdin && path.is_file() {
        origin.files.push(path.to_owned());
    }
    if let Some(cursor) = listing.odd_cursor {
        exchange.pages.push(json!({"nextCursor": cursor}));
    }
    Ok(ToolList {
        name,
        tools: listing.tools,
        origin,
        exchange,
        stateless: None,
        is_partial: listing.has_more,
        is_one_tool: listing.is_one_tool,
    })
}

/// A list for each path, but one for all the files that hold a single tool, as `tools/*.json` gives them.
pub(super) fn read_several(paths: &[PathBuf]) -> Readings {
    let mut readings = Readings::default();
    for path in paths {
        readings.add(path.display().to_string(), read(path));
    }
    let lone_tools = Vec::from_iter(readings.lists.extract_if(.., |list| list.is_one_tool));
    let more = lone_tools.len().saturating_sub(1);
    let joined = lone_tools.into_iter().reduce(|mut list, other| {
        list.tools.extend(other.tools);
        list.origin.files.extend(other.origin.files);
        list
    });
    if let Some(mut list) = joined {
        if more > 0 {
            list.name += &format!(" and {}", output::count(more, "more file"));
        }
        readings.lists.push(list);
    }
    readings
}

fn read_folder(name: String, folder: &Path) -> Result<ToolList, Error> {
    let (tools, origin) = match snapshot::read(&mut Disk, folder)? {
        Some(tools) => (tools, Origin::snapshot(folder)),
        None => read_tool_files(folder)?,
    };
    Ok(ToolList {
        name,
        tools,
        origin,
        ..ToolList::default()
    })
}

/// The tool in each file of `folder`. Other JSON is skipped, but a broken file may be a lost tool.
fn read_tool_files(folder: &Path) -> Result<(Vec<Value>, Origin), Error> {
    let servers = snapshot::servers(&mut Disk, folder)?;
    if !servers.is_empty() {
        let path = |server| folder.join(server).display().to_string();
        let inner = Vec::from_iter(servers.iter().map(path)).join(", ");
        let cause = format!("it has a snapshot for each server; give one of {inner}");
        return Err(Error::new(cause).within(folder.display()));
    }
    let mut paths: Vec<_> = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(|error| text::unreadable(error).within(folder.display()))?;
    paths.retain(|path| may_hold_a_tool(path));
    paths.sort();
    let (mut tools, mut origin, mut size) = (Vec::new(), Origin::default(), 0);
    for path in paths {
        let name = path.display().to_string();
        let text =
            text::read_file(&path, limits::LIST_BYTES).map_err(|error| error.within(&name))?;
        size += text.len();
        if size > limits::LIST_BYTES {
            return Err(text::too_large(limits::LIST_BYTES).within(folder.display()));
        }
        match saved::parse(&text) {
            Ok(listing) if listing.is_one_tool => {
                tools.extend(listing.tools);
                origin.files.push(path);
            }
            Ok(_) => {
                let cause = "it holds a whole list, and a folder is read as one tool in each file; give the files themselves";
                return Err(Error::new(cause).within(name));
            }
            Err(_) if json::parse(&text).is_ok() => {
                output::warn(&format!("{name}: skipped, as it holds no tool"));
            }
            Err(error) => return Err(error.within(name)),
        }
    }
    if tools.is_empty() {
        let cause = "not a snapshot folder, and none of its .json or .snap files holds a tool; `tooldef snapshot` makes one";
        return Err(Error::new(cause).within(folder.display()));
    }
    Ok((tools, origin))
}

fn may_hold_a_tool(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    let is_hidden = name.as_encoded_bytes().starts_with(b".");
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    TOOL_FILE_ENDINGS.iter().any(|known| ending == *known) && !is_hidden && path.is_file()
}
