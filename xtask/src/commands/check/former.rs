//! Finds the snapshots of a revision that kept them in another folder.

use crate::error::Error;
use crate::input::text;
use crate::output;
use crate::settings::Settings;
use crate::snapshot::{self, Revision, Store};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The snapshots of `revision`, as if they were under `root`. `folders` are those that this run compares with.
pub(super) fn open(
    revision: &str,
    root: &Path,
    folders: &[PathBuf],
    settings: &Settings,
) -> Result<Revision, Error> {
    let mut store = Revision::open(revision, root)?;
    let mut moves = Vec::new();
    let is_new = !has_snapshots(&mut store, root, folders)?;
    // The servers of the settings stay the same servers when `--dir` gives them a new folder.
    if root == settings.dir() || (is_new && folders != [root]) {
        let former = dir_at(revision, settings).unwrap_or_else(|| settings.dir());
        // That folder may lie outside the repository.
        if former != root
            && let Ok(mut there) = Revision::open(revision, &former)
            && has_snapshots(&mut there, &former, std::slice::from_ref(&former))?
        {
            moves.push((former, root));
        }
    }
    if moves.is_empty() && is_new {
        let (mut vanished, mut kept) = (Vec::new(), Vec::new());
        for stored in store.all_folders()? {
            if stored.has_vanished() {
                vanished.push(stored.path);
            } else if folders.iter().any(|folder| stored.resembles(folder)) {
                // One that is kept and has other tools is another server's.
                kept.push(stored.path);
            }
        }
        moves = moves_of(&vanished, root, folders);
        if moves.is_empty() {
            moves = moves_of(&kept, root, folders);
        }
    }
    match moves.as_slice() {
        [] => Ok(store),
        [(from, to)] => {
            output::warn(&format!(
                "at {revision}, the snapshots of {} were in {}",
                to.display(),
                from.display()
            ));
            Ok(Revision::open(revision, from)?.moved(from, to))
        }
        several => {
            let names: Vec<_> = several
                .iter()
                .map(|(from, _)| from.display().to_string())
                .collect();
            Err(Error::new(format!(
                "{} has no snapshot at {revision}, and may have been any of {}; name the right one with `--dir`",
                root.display(),
                names.join(", ")
            )))
        }
    }
}

fn has_snapshots(store: &mut dyn Store, root: &Path, folders: &[PathBuf]) -> Result<bool, Error> {
    for folder in folders {
        if snapshot::exists(store, folder)? {
            return Ok(true);
        }
    }
    Ok(!snapshot::servers(store, root)?.is_empty())
}

/// The snapshot folder that the same settings file named at `revision`.
fn dir_at(revision: &str, settings: &Settings) -> Option<PathBuf> {
    let file = settings
        .file
        .as_deref()
        .filter(|_| settings.host.is_none())?;
    let folder = file.parent().unwrap_or(Path::new(""));
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    // The file may lie outside the repository, or have been of another form.
    let stored = Revision::open(revision, file)
        .ok()?
        .read(folder, &name)
        .ok()??;
    let document = toml::Value::Table(text::parse_toml(&stored).ok()?);
    let dir = settings
        .full_key("dir")
        .split('.')
        .try_fold(&document, |table, key| table.get(key));
    let dir = dir.and_then(toml::Value::as_str).map(PathBuf::from);
    Some(folder.join(dir.unwrap_or_else(|| Settings::default().dir())))
}

/// The moves that could have made the `former` snapshots those of this run.
fn moves_of<'a>(
    former: &[PathBuf],
    root: &'a Path,
    folders: &'a [PathBuf],
) -> Vec<(PathBuf, &'a Path)> {
    let is_named_alike = |old: &&PathBuf| {
        folders
            .iter()
            .any(|folder| folder.file_name() == old.file_name())
    };
    let alike: Vec<_> = former.iter().filter(is_named_alike).collect();
    match folders {
        [only] if alike.is_empty() => former
            .iter()
            .map(|old| (old.clone(), only.as_path()))
            .collect(),
        [only] if only == root => alike.into_iter().map(|old| (old.clone(), root)).collect(),
        _ => {
            let roots: BTreeSet<_> = alike.into_iter().filter_map(|old| old.parent()).collect();
            roots
                .into_iter()
                .map(|former| (former.to_owned(), root))
                .collect()
        }
    }
}
