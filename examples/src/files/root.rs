//! The served directory. Every path is opened through its handle, so none can leave it.

use cap_std::fs::{Dir, FileType};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BinaryHeap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;
use tooldef::prelude::*;

/// The state of the file server.
pub struct Root(Arc<Dir>);

impl Root {
    /// Opens the directory to serve.
    pub fn open(path: &Path) -> io::Result<Self> {
        Dir::open_ambient_dir(path, cap_std::ambient_authority()).map(|dir| Self(Arc::new(dir)))
    }

    /// Runs `job` on `path` where it may block, and words its failure for a model.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        path: String,
        job: impl FnOnce(&Dir, &str) -> io::Result<T> + Send + 'static,
    ) -> Result<T, ToolError> {
        let dir = Arc::clone(&self.0);
        let path = if path.is_empty() { here() } else { path };
        tokio::task::spawn_blocking(move || {
            job(&dir, &path).map_err(|error| explain(&path, &error))
        })
        .await?
    }
}

fn explain(path: &str, error: &io::Error) -> ToolError {
    let problem = match error.kind() {
        ErrorKind::NotFound => {
            "does not exist; `list_directory` and `search_files` show what does".to_owned()
        }
        // cap-std's own refusal has no error number.
        ErrorKind::PermissionDenied if error.raw_os_error().is_none() => {
            "leads outside the served directory; give a relative path that stays inside it"
                .to_owned()
        }
        ErrorKind::NotADirectory => {
            "is not a directory, or passes through a file; `read_file` reads a file".to_owned()
        }
        ErrorKind::InvalidData => error.to_string(),
        _ => format!("cannot be read: {error}"),
    };
    ToolError::new(format!("`{path:.300}` {problem}"))
}

/// The path of the served directory itself.
pub(super) fn here() -> String {
    ".".to_owned()
}

#[derive(Clone, Copy, PartialEq, Eq, Portable, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    File,
    Directory,
    Symlink,
    /// A device, a pipe or a socket.
    Other,
}

impl From<FileType> for Kind {
    fn from(kind: FileType) -> Self {
        match kind {
            _ if kind.is_symlink() => Self::Symlink,
            _ if kind.is_dir() => Self::Directory,
            _ if kind.is_file() => Self::File,
            _ => Self::Other,
        }
    }
}

/// The first `limit` names in a directory, in order, and how many it has in all.
pub(super) fn first_names(dir: &Dir, limit: usize) -> io::Result<(Vec<OsString>, usize)> {
    let mut first = BinaryHeap::new();
    let mut total = 0;
    for entry in dir.entries()? {
        total += 1;
        first.push(entry?.file_name());
        if first.len() > limit {
            first.pop();
        }
    }
    Ok((first.into_sorted_vec(), total))
}
