//! Snapshot folders: one JSON file for each tool, and an index that says which files those are.

mod git;
mod index;
mod layout;
mod store;
mod transaction;
mod update;

pub(crate) use git::Revision;
pub(crate) use layout::{as_stored, folder_name};
pub(crate) use store::{Disk, Store, exists, files, read, servers};
pub(crate) use update::{Update, write};

/// A tool list, and the folder of its snapshot.
pub(crate) struct Subject {
    pub(crate) list: crate::source::ToolList,
    pub(crate) folder: std::path::PathBuf,
    pub(crate) role: FolderRole,
}

/// Whose snapshot a folder holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FolderRole {
    /// A source on the command line, or a host's server. No later run removes its folder.
    Given,
    /// A server in the settings. Its snapshot is a subfolder.
    Server,
    /// A server that has a snapshot and is no longer in the settings. Its list is empty.
    Gone,
}
