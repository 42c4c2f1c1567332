//! Writing a file so that a failure leaves the old one whole.

use std::fs::{File, Metadata};
use std::io::{BufWriter, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Deadline, Packing, Scratch};
use crate::error::{Result, at};

/// The most links in a row that the system follows.
const MAX_LINKS: usize = 40;

/// Gives the file at `path` what `write` writes, packed as its extension says.
///
/// A file is replaced whole or not at all, through any link, and keeps its mode and owner. A
/// stream is added to: `-` for standard output, a pipe, a device or an open descriptor.
pub fn write<T>(
    path: &Path,
    deadline: Deadline,
    write: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    let named = at(path);
    let fill = |file: &File| {
        Packing::of(path).pack(Named(file, path), |packed| {
            let mut out = BufWriter::with_capacity(1 << 16, deadline.guard(packed));
            let written = write(&mut out)?;
            out.flush()?;
            Ok(written)
        })
    };
    if let Some(stream) = stream(path).map_err(named)? {
        return fill(&stream);
    }
    let target = links(path).last().unwrap_or_default();
    let scratch = Scratch::new_in(target.parent().unwrap_or(&target)).map_err(named)?;
    let file = File::create_new(scratch.path().join("new")).map_err(named)?;
    if let Ok(old) = fs::metadata(&target) {
        // Only root may give a file away, but a member may keep its group.
        _ = std::os::unix::fs::fchown(&file, None, Some(old.gid()));
        _ = std::os::unix::fs::fchown(&file, Some(old.uid()), None);
        file.set_permissions(old.permissions()).map_err(named)?;
    }
    let written: Result<T> = fill(&file);
    if written.is_ok() {
        file.sync_all().and_then(|()| scratch.publish("new", &target)).map_err(named)?;
    }
    written
}

/// Whether writing to `path` would replace a file that is there.
pub fn replaces(path: &Path) -> bool {
    path.is_file() && matches!(stream(path), Ok(None))
}

/// Whether two names or descriptors stand for one file.
pub fn is_same_file(a: &Metadata, b: &Metadata) -> bool {
    (a.dev(), a.ino()) == (b.dev(), b.ino())
}

/// The stream that `path` names, unless it names a file or nothing.
fn stream(path: &Path) -> io::Result<Option<File>> {
    let own = |stream: &dyn AsFd| stream.as_fd().try_clone_to_owned().map(File::from);
    if path == "-" {
        return own(&io::stdout()).map(Some);
    }
    let Ok(found) = fs::metadata(path) else { return Ok(None) };
    let is_descriptor = |link: PathBuf| {
        let folder = link.parent().and_then(|folder| folder.canonicalize().ok());
        folder.is_some_and(|folder| folder.starts_with("/proc") || folder == *"/dev/fd")
    };
    if found.is_file() && !links(path).any(is_descriptor) {
        return Ok(None);
    }
    // Our own streams are shared and not opened again, so that all writes have one position.
    let mut ours = [own(&io::stdout()), own(&io::stderr())].into_iter().flatten();
    let ours = ours.find(|file| file.metadata().is_ok_and(|own| is_same_file(&own, &found)));
    ours.map_or_else(|| File::options().append(true).open(path), Ok).map(Some)
}

/// `path`, and each name that links lead to from it.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(std::path::absolute(path).ok(), next).take(MAX_LINKS)
}

/// A file whose failures name it.
struct Named<'a>(&'a File, &'a Path);

impl Write for Named<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(at(self.1))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
