//! `search_files`.

use super::root::{Root, first_names, here};
use globset::{GlobBuilder, GlobSetBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use tooldef::prelude::*;

const MAX_MATCHES: usize = 500;
const MAX_VISITED: usize = 200_000;

/// Finds files and directories by name, nearest first, up to 500. It does not look inside files or follow symlinks.
#[derive(Tool, Deserialize, JsonSchema)]
#[tool(read_only, open_world = false)]
pub(super) struct SearchFiles {
    /// A glob such as `*.rs`, or a part of a name. With a `/`, as in `src/**/*.rs`, it matches the path below `path`.
    /// Case is ignored.
    #[schemars(length(min = 1, max = 1000))]
    pattern: String,
    /// The directory to search, relative to the served one.
    #[serde(default = "here")]
    path: String,
}

#[derive(Default, Portable, Serialize, JsonSchema)]
#[text(markdown)]
pub(super) struct Matches {
    /// Relative to the served directory.
    matches: Vec<String>,
    /// Whether the search stopped early, or could not read a directory. A narrower one may find more.
    incomplete: bool,
}

impl Handler<Root> for SearchFiles {
    type Output = Matches;

    async fn call(self, root: &Root, context: CallContext) -> Result<Matches, ToolError> {
        let pattern = self.pattern.trim_start_matches("./");
        let glob = match (
            pattern.contains('/'),
            pattern.contains(['*', '?', '[', '{']),
        ) {
            (true, _) => pattern.to_owned(),
            (false, true) => format!("**/{pattern}"),
            (false, false) => format!("**/*{pattern}*"),
        };
        let glob = GlobBuilder::new(&glob)
            .literal_separator(true)
            .case_insensitive(true)
            .build()
            // A set reports a glob that is too complex, where `compile_matcher` panics.
            .and_then(|glob| GlobSetBuilder::new().add(glob).build())
            .map_err(|error| {
                format!(
                    "`{pattern:.300}` is not a glob: {:.300}",
                    error.kind().to_string()
                )
            })?;

        root.run(self.path, move |root, path| {
            let start = root.open_dir(path)?;
            let mut found = Matches::default();
            let mut budget = MAX_VISITED;
            let mut queue = VecDeque::from([PathBuf::new()]);
            while let Some(below) = queue.pop_front() {
                let listed = start
                    .open_dir(Path::new(".").join(&below))
                    .and_then(|dir| Ok((first_names(&dir, budget)?, dir)));
                let Ok(((names, total), dir)) = listed else {
                    found.incomplete = true;
                    continue;
                };
                budget -= names.len();
                found.incomplete |= names.len() < total;
                for name in names {
                    let relative = below.join(&name);
                    if glob.is_match(&relative) {
                        found
                            .matches
                            .push(display(&Path::new(path).join(&relative)));
                    }
                    if dir
                        .symlink_metadata(&name)
                        .is_ok_and(|metadata| metadata.is_dir())
                    {
                        queue.push_back(relative);
                    }
                }
                if found.matches.len() > MAX_MATCHES
                    || (budget == 0 && !queue.is_empty())
                    || context.is_cancelled()
                {
                    found.matches.truncate(MAX_MATCHES);
                    found.incomplete = true;
                    break;
                }
            }
            Ok(found)
        })
        .await
    }
}

/// `path` with forward slashes, and without `.`.
fn display(path: &Path) -> String {
    path.iter()
        .filter(|part| *part != ".")
        .map(|part| part.to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}
