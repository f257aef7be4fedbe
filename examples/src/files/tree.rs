//! `directory_tree`, whose output is recursive.

use super::root::{Kind, Root, first_names, here};
use cap_std::fs::Dir;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;
use tooldef::prelude::*;

const MAX_NODES: usize = 500;

/// Shows a directory and those below it as a tree, nearest levels first, up to 500 entries. It follows no symlink.
#[derive(Tool, Deserialize, JsonSchema)]
#[tool(read_only, open_world = false)]
pub(super) struct DirectoryTree {
    /// The directory, relative to the served one.
    #[serde(default = "here")]
    path: String,
    /// How many levels to show.
    #[serde(default = "default_depth")]
    #[schemars(range(min = 1, max = 20))]
    depth: u8,
}

fn default_depth() -> u8 {
    3
}

#[derive(Portable, Serialize, JsonSchema)]
#[portable(recursive)]
#[text(markdown)]
pub(super) struct Node {
    name: String,
    kind: Kind,
    /// How many of the directory's entries did not fit.
    #[serde(skip_serializing_if = "Option::is_none")]
    omitted: Option<usize>,
    /// Absent for a file, and for a directory that is too deep or cannot be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    children: Option<Vec<Node>>,
}

impl Node {
    fn new(name: String, kind: Kind) -> Self {
        Self {
            name,
            kind,
            omitted: None,
            children: None,
        }
    }
}

impl Handler<Root> for DirectoryTree {
    type Output = Node;

    async fn call(self, root: &Root, _: CallContext) -> Result<Node, ToolError> {
        root.run(self.path, move |root, path| {
            grow(&root.open_dir(path)?, path, self.depth)
        })
        .await
    }
}

/// Level by level, so that one large directory cannot crowd out its siblings.
fn grow(start: &Dir, name: &str, depth: u8) -> io::Result<Node> {
    let mut top = Node::new(name.to_owned(), Kind::Directory);
    let mut budget = MAX_NODES;
    let mut queue = VecDeque::from([(&mut top, PathBuf::from("."), 1)]);
    while let Some((node, path, level)) = queue.pop_front() {
        let ((names, total), dir) = match start
            .open_dir(&path)
            .and_then(|dir| Ok((first_names(&dir, budget)?, dir)))
        {
            Ok(listed) => listed,
            Err(error) if level == 1 => return Err(error),
            Err(_) => continue,
        };
        budget -= names.len();
        node.omitted = Some(total - names.len()).filter(|omitted| *omitted > 0);
        let children = names.iter().map(|name| {
            let kind = dir
                .symlink_metadata(name)
                .map_or(Kind::Other, |metadata| metadata.file_type().into());
            Node::new(name.to_string_lossy().into_owned(), kind)
        });
        for (child, name) in node
            .children
            .insert(children.collect())
            .iter_mut()
            .zip(&names)
        {
            if child.kind == Kind::Directory && level < depth {
                queue.push_back((child, path.join(name), level + 1));
            }
        }
    }
    Ok(top)
}
