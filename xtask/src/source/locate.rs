//! Finds the file and line that hold a part of a tool, for annotations.

use super::saved::SCHEMA_KEYS;
use crate::input::text;
use crate::report::Location;
use crate::{limits, snapshot};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use tooldef_core::json;
use tooldef_core::schema::pointer;

/// Where the tools of a list are written down. The files are read again only when a place is asked for.
#[derive(Debug, Default)]
pub(crate) struct Origin {
    /// Saved lists, or files of one tool each.
    pub(super) files: Vec<PathBuf>,
    snapshot: Option<PathBuf>,
    tools: OnceLock<HashMap<String, (PathBuf, LineTree)>>,
}

/// A JSON value, reduced to the lines of its parts.
#[derive(Debug)]
struct LineTree {
    line: usize,
    /// The value of its `name` member.
    name: Option<String>,
    members: BTreeMap<String, LineTree>,
}

impl Origin {
    /// A snapshot folder, which need not exist.
    pub(crate) fn snapshot(folder: &Path) -> Self {
        Self {
            snapshot: Some(folder.to_owned()),
            ..Self::default()
        }
    }

    pub(crate) fn is_unknown(&self) -> bool {
        self.files.is_empty() && self.snapshot.is_none()
    }

    /// The line of the value at `pointer`, or of the nearest value around it.
    pub(super) fn locate(&self, tool: &str, pointer: &str) -> Option<Location> {
        let Some((file, tool)) = self.tools.get_or_init(|| self.index()).get(tool) else {
            let [file] = self.files.as_slice() else {
                return None;
            };
            let file = file.clone();
            return Some(Location { file, line: None });
        };
        let mut tree = tool;
        for token in pointer::tokens(pointer) {
            let Some(member) = tree.members.get(&token) else {
                break;
            };
            tree = member;
        }
        Some(Location {
            file: file.clone(),
            line: Some(tree.line),
        })
    }

    fn index(&self) -> HashMap<String, (PathBuf, LineTree)> {
        let files = match &self.snapshot {
            Some(folder) => snapshot::files(folder),
            None => self.files.clone(),
        };
        let mut tools = HashMap::new();
        for file in files {
            let Some(mut tree) = LineTree::of_file(&file) else {
                continue;
            };
            for wrapper in ["result", "tools", "function"] {
                if let (None, Some(inner)) = (&tree.name, tree.members.remove(wrapper)) {
                    tree = inner;
                }
            }
            let outlines = if tree.name.is_some() {
                vec![tree]
            } else {
                tree.members.into_values().collect()
            };
            for mut tool in outlines {
                // A model API's form wraps the tool, or has another key for its schema.
                tool = tool.members.remove("function").unwrap_or(tool);
                if let Some(schema) = SCHEMA_KEYS.iter().find_map(|key| tool.members.remove(*key)) {
                    tool.members
                        .entry("inputSchema".to_owned())
                        .or_insert(schema);
                }
                if let Some(name) = tool.name.clone() {
                    tools.insert(name, (file.clone(), tool));
                }
            }
        }
        tools
    }
}

impl LineTree {
    fn of_file(path: &Path) -> Option<Self> {
        let text = text::read_file(path, limits::LIST_BYTES).ok()?;
        let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let line_of = |value: &str| {
            let offset = value.as_ptr().addr() - text.as_ptr().addr();
            line_ends.partition_point(|end| *end < offset) + 1
        };
        Some(Self::new(text.trim_start(), &line_of, limits::NESTING))
    }

    fn new(text: &str, line_of: &impl Fn(&str) -> usize, levels: usize) -> Self {
        let places = (0_usize..).map(|at| at.to_string());
        let members = match text.as_bytes().first() {
            Some(b'{') if levels > 0 => json::members(text),
            Some(b'[') if levels > 0 => json::items(text).map(|it| places.zip(it).collect()),
            _ => None,
        };
        let (mut name, mut inner) = (None, BTreeMap::new());
        for (key, member) in members.unwrap_or_default() {
            if key == "name" {
                name = serde_json::from_str(member).ok();
            }
            inner.insert(key, Self::new(member, line_of, levels - 1));
        }
        Self {
            line: line_of(text),
            name,
            members: inner,
        }
    }
}
