//! Brings snapshot folders up to date: all of them, or none.

use super::index::{self, Index};
use super::transaction::{self, FileEdit};
use super::{Disk, FolderRole, Subject, layout, store};
use crate::error::Error;
use crate::input::text;
use crate::{limits, process};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// The tools' files that a run changed in one folder.
#[derive(Default)]
pub(crate) struct Update {
    pub(crate) added: Vec<String>,
    pub(crate) changed: Vec<String>,
    pub(crate) removed: Vec<String>,
}

/// Writes each snapshot. On failure, every folder is as it was.
pub(crate) fn write(snapshots: &[Subject]) -> Result<Vec<Update>, Error> {
    let mut made = Vec::new();
    let outcome = write_in_folders(snapshots, &mut made);
    let gone = snapshots.iter().filter(|one| one.role == FolderRole::Gone);
    // Only an empty folder can be removed, and only a failure or a server's removal leaves one.
    for folder in made.iter().rev().chain(gone.map(|one| &one.folder)) {
        let _ = fs::remove_dir(folder);
    }
    outcome
}

fn write_in_folders(snapshots: &[Subject], made: &mut Vec<PathBuf>) -> Result<Vec<Update>, Error> {
    let (mut locks, mut plans) = (Vec::new(), Vec::new());
    for snapshot in snapshots {
        let folder = snapshot.folder.as_path();
        let missing: Vec<_> = folder
            .ancestors()
            .take_while(|folder| !folder.exists())
            .collect();
        made.extend(missing.into_iter().rev().map(Path::to_owned));
        fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
        // Where a folder cannot be locked, as on Windows, two runs at once are the user's risk.
        locks.extend(
            File::open(folder)
                .ok()
                .filter(|folder| folder.lock().is_ok()),
        );
        transaction::roll_back(folder).map_err(|error| unwritable(folder, &error))?;
        plans.push((folder, edits(snapshot)?));
    }
    let updates = plans.iter().map(|(_, edits)| Update::of(edits)).collect();
    plans.retain(|(_, edits)| !edits.is_empty());
    process::uninterrupted(|| {
        apply(&plans).inspect_err(|_| {
            for (folder, _) in &plans {
                // If this fails too, the journal stays, and readers still see the old files.
                let _ = transaction::roll_back(folder);
            }
        })
    })?;
    Ok(updates)
}

/// Prepares every folder before it changes any, and commits none until all have changed.
fn apply(plans: &[(&Path, Vec<FileEdit>)]) -> Result<(), Error> {
    let (mut preparations, mut changes) = (Vec::new(), Vec::new());
    for (folder, edits) in plans {
        let [prepare, change] = transaction::steps(folder, edits);
        preparations.push((folder, prepare));
        changes.push((folder, change));
    }
    for (folder, steps) in preparations.iter().chain(&changes) {
        for step in steps {
            step.run().map_err(|error| unwritable(folder, &error))?;
        }
    }
    for (folder, _) in plans {
        transaction::commit(folder).map_err(|error| unwritable(folder, &error))?;
    }
    Ok(())
}

fn unwritable(folder: &Path, error: &io::Error) -> Error {
    Error::new(format!(
        "cannot write the snapshot, so nothing was changed: {error}"
    ))
    .within(folder.display())
}

/// What must change in the folder: removals first, and the index last.
fn edits(Subject { list, folder, role }: &Subject) -> Result<Vec<FileEdit>, Error> {
    let old = store::index(&mut Disk, folder)?.unwrap_or_default();
    let wanted = layout::files(&list.tools)?;
    if wanted.values().map(String::len).sum::<usize>() > limits::LIST_BYTES {
        return Err(text::too_large(limits::LIST_BYTES)
            .within(format_args!("the snapshot of {}", list.name)));
    }
    let entries = fs::read_dir(folder).map_err(|error| unwritable(folder, &error))?;
    let present: HashSet<String> = entries
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect();
    refuse_to_overwrite(folder, &present, &old, &wanted)?;

    let stale = old.files.iter().filter(|name| !wanted.contains_key(*name));
    let mut targets: Vec<_> = stale.map(|name| (name.clone(), None)).collect();
    let index = Index {
        server: (*role == FolderRole::Server)
            .then(|| list.name.clone())
            .or(old.server),
        files: wanted.keys().cloned().collect(),
        conflict: None,
    };
    targets.extend(wanted.into_iter().map(|(name, text)| (name, Some(text))));
    let index = (*role != FolderRole::Gone).then(|| index.text());
    targets.push((index::FILE.to_owned(), index));

    let mut edits = Vec::new();
    for (name, text) in targets {
        let exists = present.contains(&name);
        let is_needed = match &text {
            Some(text) => !exists || !holds(&folder.join(&name), text),
            None => exists,
        };
        edits.extend(is_needed.then_some(FileEdit { name, text, exists }));
    }
    Ok(edits)
}

/// Git on Windows may check a file out with CRLF, which is no reason to write it again.
fn holds(path: &Path, wanted: &str) -> bool {
    text::read_file(path, limits::LIST_BYTES).is_ok_and(|text| text.replace('\r', "") == wanted)
}

/// A file that the index does not list is the user's, unless it is just what would be written.
fn refuse_to_overwrite(
    folder: &Path,
    present: &HashSet<String>,
    old: &Index,
    wanted: &BTreeMap<String, String>,
) -> Result<(), Error> {
    let foreign = present.iter().filter(|name| !old.files.contains(*name));
    let foreign: HashMap<_, _> = foreign
        .map(|name| (name.to_ascii_lowercase(), name))
        .collect();
    for (name, text) in wanted {
        if let Some(other) = foreign.get(&name.to_ascii_lowercase())
            && (*other != name || !holds(&folder.join(name), text))
        {
            let cause = "a tool's snapshot needs this name, and the file is not one that tooldef wrote; move it, or choose another `--dir`";
            return Err(Error::new(cause).within(folder.join(other).display()));
        }
    }
    Ok(())
}

impl Update {
    fn of(edits: &[FileEdit]) -> Self {
        let mut update = Self::default();
        for edit in edits.iter().filter(|edit| edit.name != index::FILE) {
            let names = match (&edit.text, edit.exists) {
                (None, _) => &mut update.removed,
                (Some(_), true) => &mut update.changed,
                (Some(_), false) => &mut update.added,
            };
            names.push(edit.name.clone());
        }
        update
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::ToolList;
    use serde_json::{Value, json};

    fn wanted(folder: &Path, tools: &[Value]) -> Subject {
        let list = ToolList {
            tools: tools.to_vec(),
            ..ToolList::default()
        };
        let (folder, role) = (folder.to_owned(), FolderRole::Given);
        Subject { list, folder, role }
    }

    fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        paths
            .map(|path| (path.clone(), fs::read(path).unwrap()))
            .collect()
    }

    #[test]
    fn a_run_that_stops_after_any_step_leaves_the_earlier_snapshot() {
        let old = [
            json!({"name": "Renamed"}),
            json!({"name": "a", "title": "1"}),
            json!({"name": "b"}),
            json!({"name": "c"}),
        ];
        let new = [
            json!({"name": "a", "title": "2"}),
            json!({"name": "c"}),
            json!({"name": "d"}),
            json!({"name": "renamed"}),
        ];
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        write(&[wanted(folder, &old)]).unwrap();
        let before = contents(folder);
        let edits = edits(&wanted(folder, &new)).unwrap();
        let steps: Vec<_> = transaction::steps(folder, &edits)
            .into_iter()
            .flatten()
            .collect();
        for done in 0..=steps.len() {
            assert!(steps[..done].iter().all(|step| step.run().is_ok()));
            assert_eq!(
                store::read(&mut Disk, folder).unwrap().unwrap(),
                old,
                "after {done} steps"
            );
            transaction::roll_back(folder).unwrap();
            assert_eq!(contents(folder), before, "after {done} steps");
        }
        assert!(steps.iter().all(|step| step.run().is_ok()));
        transaction::commit(folder).unwrap();
        assert_eq!(store::read(&mut Disk, folder).unwrap().unwrap(), new);
    }
}
