//! Failing cases on disk: a JSON file each, named by its content.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::Case;
use crate::class::Class;
use crate::error::{Cause, ReadError, Result};
use crate::formats::Input;
use crate::run::record::{sha256, stamped};
use crate::run::{Deadline, Stored};
use crate::words::name_of;

#[derive(Serialize, Deserialize)]
struct SavedFailure<J> {
    #[serde(flatten)]
    case: J,
}

impl<J> Stored for SavedFailure<J> {
    const NAME: &str = "a saved failure of this subject";
    const VERSION: u32 = 1;
}

/// The folder under `root` for the cases of `class`.
pub fn folder<C: Case>(root: &Path, class: Class) -> PathBuf {
    let k = class.family.k().map_or(String::new(), |k| format!("-{k}"));
    root.join(format!("{}-{}{k}", C::SUBJECT, class.name()))
}

pub fn save<C: Case>(folder: &Path, case: &C) -> Result<PathBuf> {
    let text = serde_json::to_string(&stamped(&SavedFailure { case: case.to_json() }))
        .map_err(io::Error::from)?;
    let path = folder.join(format!("{:.12}.json", sha256(text.as_bytes())?));
    fs::create_dir_all(folder)?;
    crate::run::output::write(&path, Deadline::NEVER, |file| Ok(writeln!(file, "{text}")?))?;
    Ok(path)
}

/// Reads a saved failure.
///
/// # Errors
/// If the file cannot be read, or is not a saved case of this kind and of a known version.
pub fn load<C: Case>(input: &Input) -> Result<C, ReadError> {
    let mut source = input.open()?;
    let SavedFailure { case } = source.record()?;
    C::from_json(case).map_err(|why| source.error(None, Cause::Content(why)))
}

/// The cases in `folder`, in the order of their names.
pub fn load_all<C: Case>(folder: &Path) -> Result<Vec<C>, ReadError> {
    let paths = fs::read_dir(folder).and_then(|entries| {
        entries.map(|entry| Ok(Input::new(entry?.path()))).collect::<io::Result<Vec<_>>>()
    });
    let mut inputs = match paths {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        other => other.map_err(|error| ReadError::new(name_of(folder), None, error))?,
    };
    inputs.retain(|input| input.extension() == "json");
    inputs.sort();
    inputs.iter().map(load).collect()
}
