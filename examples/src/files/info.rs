//! `file_info`.

use super::root::{Kind, Root};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tooldef::prelude::*;

/// Tells the kind, size and time of last change of a file or directory. A symlink is followed.
#[derive(Tool, Deserialize, JsonSchema)]
#[tool(read_only, open_world = false)]
pub(super) struct FileInfo {
    /// The file or directory, relative to the served one.
    path: String,
}

#[derive(Portable, Serialize, JsonSchema)]
#[text("{path}: {kind}, {size} bytes, modified {modified}")]
pub(super) struct Info {
    path: String,
    kind: Kind,
    /// In bytes.
    size: u64,
    /// Null where the system does not record it.
    modified: Option<Timestamp>,
}

impl Handler<Root> for FileInfo {
    type Output = Info;

    async fn call(self, root: &Root, _: CallContext) -> Result<Info, ToolError> {
        root.run(self.path, |root, path| {
            let metadata = root.metadata(path)?;
            let modified = metadata
                .modified()
                .ok()
                .and_then(|time| time.into_std().try_into().ok());
            Ok(Info {
                path: path.to_owned(),
                kind: metadata.file_type().into(),
                size: metadata.len(),
                modified,
            })
        })
        .await
    }
}
