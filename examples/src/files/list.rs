//! `list_directory`.

use super::root::{Kind, Root, first_names, here};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tooldef::prelude::*;

const MAX_ENTRIES: usize = 1000;

/// Lists a directory by name, up to 1,000 entries. Use `search_files` in a larger one.
#[derive(Tool, Deserialize, JsonSchema)]
#[tool(read_only, open_world = false)]
pub(super) struct ListDirectory {
    /// The directory, relative to the served one.
    #[serde(default = "here")]
    path: String,
}

#[derive(Portable, Serialize, JsonSchema)]
#[text(markdown)]
pub(super) struct Listing {
    path: String,
    /// How many entries the directory has, listed or not.
    total: usize,
    entries: Vec<Entry>,
}

#[derive(Portable, Serialize, JsonSchema)]
struct Entry {
    name: String,
    kind: Kind,
    /// The size of a file, in bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<u64>,
}

impl Handler<Root> for ListDirectory {
    type Output = Listing;

    async fn call(self, root: &Root, _: CallContext) -> Result<Listing, ToolError> {
        root.run(self.path, |root, path| {
            let dir = root.open_dir(path)?;
            let (names, total) = first_names(&dir, MAX_ENTRIES)?;
            let entries = names.into_iter().map(|name| {
                let metadata = dir.symlink_metadata(&name).ok();
                Entry {
                    name: name.to_string_lossy().into_owned(),
                    kind: metadata
                        .as_ref()
                        .map_or(Kind::Other, |metadata| metadata.file_type().into()),
                    size: metadata
                        .filter(|metadata| metadata.is_file())
                        .map(|metadata| metadata.len()),
                }
            });
            Ok(Listing {
                path: path.to_owned(),
                total,
                entries: entries.collect(),
            })
        })
        .await
    }
}
