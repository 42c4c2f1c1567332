//! A folder for unfinished work, which never stays for long.
//!
//! Its owner holds a lock on a file in it. The system frees that lock however the owner ends, so a
//! folder whose lock can be taken is stale.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;
use std::{fs, io};

use super::{leftovers, lock};
use crate::error::at;

const PREFIX: &str = ".autodidact-draft-";
const LOCK: &str = "lock";

/// A folder that is still empty at this age has lost its owner before it got its lock.
const ABANDONED: Duration = Duration::from_mins(1);

/// A hidden folder that is removed when this is dropped.
#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
    _lock: File,
}

impl Scratch {
    /// A new one in `parent`. A process's first one there clears what killed runs have left.
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        static CLEARED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
        if lock(&CLEARED).insert(parent.to_owned()) {
            Self::clear_stale(parent);
        }
        fs::metadata(if parent.is_empty() { Path::new(".") } else { parent })?;
        let mut leftovers = leftovers::list();
        let folder = tempfile::Builder::new()
            .prefix(PREFIX)
            .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))
            .tempdir_in(parent);
        // The library's message would name the folder that could not be made.
        let folder = folder.map_err(|error| io::Error::from(error.kind()))?;
        // It gets its name once it is locked. On a file system with no locks, nobody can take one.
        let unlocked = folder.path().join("unlocked");
        let file = File::create_new(&unlocked)?;
        _ = file.try_lock();
        fs::rename(unlocked, folder.path().join(LOCK))?;
        let path = leftovers.folders.push_mut(folder.keep()).clone();
        Ok(Self { path, _lock: file })
    }

    /// A new one among the system's temporary files.
    pub fn new() -> io::Result<Self> {
        let parent = std::env::temp_dir();
        Self::new_in(&parent).map_err(at(&parent))
    }

    /// Removes the scratch folders in `parent` whose owners are gone.
    pub fn clear_stale(parent: &Path) {
        let entries = fs::read_dir(parent).into_iter().flatten().flatten();
        for entry in entries
            .filter(|entry| entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes()))
        {
            let is_old =
                || Some(entry.metadata().ok()?.modified().ok()?.elapsed().ok()? > ABANDONED);
            let is_stale = match File::options().write(true).open(entry.path().join(LOCK)) {
                Ok(file) => file.try_lock().is_ok(),
                Err(error) => error.kind() == io::ErrorKind::NotFound && is_old() == Some(true),
            };
            if is_stale {
                _ = fs::remove_dir_all(entry.path());
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Moves the finished file or folder `name` to `target`, in place of what is there.
    pub fn publish(&self, name: &str, target: &Path) -> io::Result<()> {
        let _no_signal_clears_it = leftovers::list();
        let finished = self.path.join(name);
        if finished.is_dir() && target.is_dir() {
            fs::rename(target, self.path.join("replaced"))?;
        }
        fs::rename(finished, target)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.path);
        leftovers::list().folders.retain(|folder| *folder != self.path);
    }
}
