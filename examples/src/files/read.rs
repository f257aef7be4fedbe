//! `read_file`.

use super::root::Root;
use cap_std::fs::Dir;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use tooldef::prelude::*;

/// Below the 50,000 characters at which Claude Code moves a result to a file.
const MAX_BYTES: usize = 40_000;

/// Reads lines of a UTF-8 text file, up to 40,000 bytes a call. To read on, pass `next_offset` as `offset`.
#[derive(Tool, Deserialize, JsonSchema)]
#[tool(read_only, open_world = false)]
pub(super) struct ReadFile {
    /// The file, relative to the served directory.
    #[schemars(length(min = 1))]
    path: String,
    /// How many lines to skip.
    #[serde(default)]
    offset: u64,
    /// The most lines to return.
    #[schemars(range(min = 1))]
    limit: Option<u64>,
}

#[derive(Portable, Serialize, JsonSchema)]
#[text(
    "{path} (offset: {offset}, lines: {lines}, next_offset: {next_offset}, line_cut: {line_cut})\n{content}"
)]
pub(super) struct Excerpt {
    path: String,
    offset: u64,
    /// How many lines `content` has.
    lines: u64,
    /// The offset of the next line, or null at the end of the file.
    next_offset: Option<u64>,
    /// Whether `content` is only the start of one line, which is longer than a call returns.
    line_cut: bool,
    content: String,
}

impl Handler<Root> for ReadFile {
    type Output = Excerpt;

    async fn call(self, root: &Root, _: CallContext) -> Result<Excerpt, ToolError> {
        root.run(self.path, move |root, path| {
            read(root, path, self.offset, self.limit.unwrap_or(u64::MAX))
        })
        .await
    }
}

fn refuse<T>(problem: impl Into<String>) -> io::Result<T> {
    Err(io::Error::new(ErrorKind::InvalidData, problem.into()))
}

fn read(root: &Dir, path: &str, offset: u64, limit: u64) -> io::Result<Excerpt> {
    const BINARY: &str =
        "is binary, or text in another encoding than UTF-8; `file_info` gives its size";
    // Opening a pipe would wait for a writer.
    match root.metadata(path)? {
        metadata if metadata.is_dir() => return refuse("is a directory; use `list_directory`"),
        metadata if !metadata.is_file() => {
            return refuse("is a device, a pipe or a socket, not a file");
        }
        _ => {}
    }
    let mut file = BufReader::new(root.open(path)?);
    if file.fill_buf()?.contains(&0) {
        return refuse(BINARY);
    }
    for skipped in 0..offset {
        if file.skip_until(b'\n')? == 0 {
            return refuse(format!(
                "has {skipped} lines, so the offset {offset} is past its end"
            ));
        }
    }

    let mut content = Vec::new();
    let (mut lines, mut line_cut, mut has_more) = (0, false, false);
    while lines < limit && !line_cut && !has_more {
        let start = content.len();
        let room = (MAX_BYTES + 1 - start) as u64;
        if file.by_ref().take(room).read_until(b'\n', &mut content)? == 0 {
            break;
        }
        if content.len() <= MAX_BYTES {
            lines += 1;
        } else if lines > 0 {
            content.truncate(start);
            has_more = true;
        } else {
            if content.last() != Some(&b'\n') {
                file.skip_until(b'\n')?;
            }
            let ends_a_character = |at: &usize| content[*at] & 0xC0 != 0x80;
            content.truncate((0..=MAX_BYTES).rfind(ends_a_character).unwrap_or(0));
            (lines, line_cut) = (1, true);
        }
    }
    let next_offset = (has_more || !file.fill_buf()?.is_empty()).then_some(offset + lines);
    match String::from_utf8(content) {
        Ok(content) if !content.contains('\0') => Ok(Excerpt {
            path: path.to_owned(),
            offset,
            lines,
            next_offset,
            line_cut,
            content,
        }),
        _ => refuse(BINARY),
    }
}
