//! Writing a file so that a failure leaves the old one whole.

use std::fs::{self, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Replaces the file at `path` by what `write` writes, or leaves it as it was.
///
/// A link is followed, and the old file's permissions are kept. A pipe or a device, such as
/// `/dev/stdout`, is written in place.
///
/// # Errors
/// The error of `write`, or a failure of the file system, which then names `path`.
pub fn replace_file<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let named =
        |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
    let fill = |file: &fs::File| {
        let mut writer = BufWriter::new(file);
        write(&mut writer)?;
        Ok::<(), E>(writer.flush().map_err(named)?)
    };
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fill(&fs::File::create(path).map_err(named)?);
    }
    let target = if old.is_some() { fs::canonicalize(path) } else { std::path::absolute(path) }
        .map_err(named)?;
    let permissions = old.map_or(Permissions::from_mode(0o666), |old| old.permissions());
    let folder = target.parent().unwrap_or(&target);
    let scratch =
        tempfile::Builder::new().permissions(permissions).tempfile_in(folder).map_err(named)?;
    fill(scratch.as_file())?;
    scratch.as_file().sync_all().map_err(named)?;
    scratch.persist(&target).map_err(|failure| named(failure.error))?;
    Ok(())
}
