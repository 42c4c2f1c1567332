//! Failing cases on disk: a JSON file each, named by its content.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Case;
use crate::formats::{Cause, Input, ReadError, replace_file};
use crate::logic::Class;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct File<J> {
    version: u32,
    #[serde(flatten)]
    case: J,
}

/// The folder under `root` for the cases of `class`.
pub fn folder<C: Case>(root: &Path, class: Class) -> PathBuf {
    let k = class.family.k().map_or(String::new(), |k| format!("-{k}"));
    root.join(format!("{}-{}{k}", C::SUBJECT, class.name()))
}

pub fn save<C: Case>(folder: &Path, case: &C) -> io::Result<PathBuf> {
    let text = serde_json::to_string(&File { version: VERSION, case: case.to_json() })?;
    let name: String =
        Sha256::digest(&text)[..6].iter().map(|byte| format!("{byte:02x}")).collect();
    let path = folder.join(name + ".json");
    fs::create_dir_all(folder)?;
    replace_file(&path, |file| writeln!(file, "{text}"))?;
    Ok(path)
}

/// Reads a saved failure.
///
/// # Errors
/// If the file cannot be read, or is not a saved case of this kind and of a known version.
pub fn load<C: Case>(input: &Input) -> Result<C, ReadError> {
    let mut source = input.open()?;
    let text = source.text()?;
    let malformed = |error: serde_json::Error| {
        let why = format!("not a saved failure of a {}: {error}", C::SUBJECT);
        source.error(error.line().max(1) as u64, Cause::Syntax(why))
    };
    let File { version, case: () } = serde_json::from_str(&text).map_err(malformed)?;
    if version != VERSION {
        let why = format!("its format version is {version}, and this build reads {VERSION}");
        return Err(source.error(None, Cause::Content(why)));
    }
    let File { case, .. } = serde_json::from_str(&text).map_err(malformed)?;
    C::from_json(case).map_err(|why| source.error(None, Cause::Content(why)))
}

/// The cases in `folder`, in the order of their names.
pub fn load_all<C: Case>(folder: &Path) -> Result<Vec<C>, ReadError> {
    let paths = fs::read_dir(folder).and_then(|entries| {
        entries.map(|entry| Ok(Input::new(entry?.path()))).collect::<io::Result<Vec<_>>>()
    });
    let mut inputs = match paths {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        other => other.map_err(|error| ReadError::new(folder.display(), None, error))?,
    };
    inputs.retain(|input| input.extension() == "json");
    inputs.sort();
    inputs.iter().map(load).collect()
}
