//! A read-only file server.

mod info;
mod list;
mod read;
mod root;
mod search;
mod tree;

pub use root::Root;

use tooldef::prelude::*;

/// The server for the files under `root`.
pub fn server(root: Root) -> Server<Root> {
    let tools = tools![
        list::ListDirectory,
        read::ReadFile,
        search::SearchFiles,
        info::FileInfo,
        tree::DirectoryTree
    ];
    Server::new(root, tools)
        .name("files-server")
        .instructions("Read-only access to one directory. Paths are relative to it, and `.` is the directory itself.")
}
