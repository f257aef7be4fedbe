//! The snapshot files of a Git revision, read without touching the working tree.

use super::{Store, index};
use crate::error::Error;
use crate::input::text;
use crate::limits;
use crate::process::{self, Tree};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};

const NO_REVISION: &str = "no such revision in this repository; in a shallow clone, fetch it first (`fetch-depth: 0` on GitHub Actions)";

/// The files under one folder, as a revision has them.
pub(crate) struct Revision {
    name: String,
    /// The folder in which Git runs.
    base: PathBuf,
    /// The object of each file, by its path as the user would write it.
    objects: HashMap<PathBuf, String>,
    /// One `git cat-file` serves all the files.
    _reader: Tree,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Revision {
    pub(crate) fn open(name: &str, root: &Path) -> Result<Self, Error> {
        Self::list(name, root).map_err(|error| error.within(format_args!("--against {name}")))
    }

    fn list(name: &str, root: &Path) -> Result<Self, Error> {
        // The folder may be gone from the working tree, so Git runs in the nearest one above it.
        let base = root.ancestors().find(|folder| folder.is_dir());
        let base = base.unwrap_or(Path::new(""));
        run(git(base)?.args(["rev-parse", "--git-dir"]))?;
        let verify = ["rev-parse", "--verify", "--quiet", "--end-of-options"];
        let commit = run(git(base)?.args(verify).arg(format!("{name}^{{commit}}")));
        let commit = commit.map_err(|_| Error::new(NO_REVISION))?;
        let inside = Path::new(".").join(root.strip_prefix(base).unwrap_or(root));
        let list = ["--literal-pathspecs", "ls-tree", "-r", "-z", commit.trim()];
        let listing = run(git(base)?.args(list).arg("--").arg(inside))?;
        let entry = |entry: &str| {
            let (about, path) = entry.split_once('\t')?;
            Some((base.join(path), about.split_once(" blob ")?.1.to_owned()))
        };
        let objects = listing.split('\0').filter_map(entry).collect();
        let mut reader = Tree::spawn(
            git(base)?
                .args(["cat-file", "--batch"])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped()),
        )?;
        let child = &mut reader.child;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (requests, replies) = pipes.ok_or_else(|| Error::new("cannot read from Git"))?;
        Ok(Self {
            name: name.to_owned(),
            base: base.to_owned(),
            objects,
            _reader: reader,
            requests,
            replies: BufReader::new(replies),
        })
    }

    /// The same files, with those under `from` found under `to`.
    pub(crate) fn moved(mut self, from: &Path, to: &Path) -> Self {
        let rename =
            |(path, object): (PathBuf, _)| Some((to.join(path.strip_prefix(from).ok()?), object));
        self.objects = self.objects.into_iter().filter_map(rename).collect();
        self
    }

    /// The snapshot folders of the revision, in the whole repository.
    pub(crate) fn all_folders(&self) -> Result<Vec<StoredFolder>, Error> {
        let top = run(git(&self.base)?.args(["rev-parse", "--show-toplevel"]))?;
        let whole = Self::open(&self.name, Path::new(top.trim_end()))?;
        let mut folders = BTreeMap::<PathBuf, BTreeSet<OsString>>::new();
        for path in whole.objects.keys() {
            if let (Some(folder), Some(file)) = (path.parent(), path.file_name()) {
                folders
                    .entry(folder.into())
                    .or_default()
                    .insert(file.into());
            }
        }
        let snapshots = folders.into_iter().filter_map(|(path, mut files)| {
            let has_index = files.remove(OsStr::new(index::FILE));
            has_index.then_some(StoredFolder { path, files })
        });
        Ok(snapshots.collect())
    }

    /// Asks for an object, and returns its size.
    fn request(&mut self, object: &str) -> io::Result<u64> {
        self.requests.write_all(format!("{object}\n").as_bytes())?;
        let mut header = String::new();
        self.replies.read_line(&mut header)?;
        let size = header
            .split_whitespace()
            .nth(2)
            .and_then(|size| size.parse().ok());
        size.ok_or_else(|| io::Error::other("the object is missing"))
    }
}

impl Store for Revision {
    fn read(&mut self, folder: &Path, name: &str) -> Result<Option<String>, Error> {
        let Some(object) = self.objects.get(&folder.join(name)).cloned() else {
            return Ok(None);
        };
        let failed = |error| Error::new(format!("cannot read it from Git: {error}"));
        let size = self.request(&object).map_err(failed)?;
        let text = text::read(self.replies.by_ref().take(size), limits::LIST_BYTES)?;
        // A line feed follows the content.
        self.replies.skip_until(b'\n').map_err(failed)?;
        Ok(Some(text))
    }

    fn subfolders(&self, folder: &Path) -> Vec<String> {
        let parents = self
            .objects
            .keys()
            .filter_map(|path| path.parent())
            .filter(|parent| parent.parent() == Some(folder));
        let names: BTreeSet<_> = parents
            .filter_map(|parent| parent.file_name()?.to_str())
            .collect();
        names.into_iter().map(str::to_owned).collect()
    }

    fn describe(&self, path: &Path) -> String {
        format!("{} at {}", path.display(), self.name)
    }
}

/// A snapshot folder of a revision.
pub(crate) struct StoredFolder {
    pub(crate) path: PathBuf,
    /// The names of its files, but for the index.
    files: BTreeSet<OsString>,
}

impl StoredFolder {
    /// Whether the working tree no longer has a snapshot there.
    pub(crate) fn has_vanished(&self) -> bool {
        !self.path.join(index::FILE).exists()
    }

    /// Whether it and the working tree's `folder` share at least half the tools of the smaller of the two.
    pub(crate) fn resembles(&self, folder: &Path) -> bool {
        let files = super::files(folder);
        let names = files.iter().filter_map(|file| file.file_name());
        let shared = names.filter(|name| self.files.contains(*name)).count();
        shared > 0 && 2 * shared >= files.len().min(self.files.len())
    }
}

fn git(folder: &Path) -> Result<Command, Error> {
    let mut command = process::command("git")?;
    command.current_dir(folder.join("."));
    // A hook may set GIT_DIR alone, and Git would then take `folder` for the repository's root.
    if std::env::var_os("GIT_WORK_TREE").is_none() {
        command.env_remove("GIT_DIR");
    }
    Ok(command)
}

fn run(git: &mut Command) -> Result<String, Error> {
    let output = git
        .output()
        .map_err(|error| Error::new(format!("cannot start `git`: {error}")))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(Error::new(format!("Git says: {}", complaint.trim())));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
