//! The result file of a sweep: a JSON line a formula, only ever appended to.
//!
//! Invariant: every line but perhaps the last is whole. A writer that is killed can tear the last
//! one; whoever next takes the file's lock mends it.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Limits, Options, Report};
use crate::formats::{Cause, ReadError};
use crate::shard::Shard;

/// The version of the [`Record`] format.
pub const VERSION: u32 = 1;

/// One line of `verify --json` or of a result file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename = "verify")]
pub struct Record {
    /// The format's [`VERSION`].
    pub version: u32,
    /// The formula's path, as it was given.
    pub file: String,
    /// What was found.
    #[serde(flatten)]
    pub report: Report,
    /// The SHA-256 of the file's bytes. Only a sweep with a result file takes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    /// The settings.
    pub options: Options,
    /// The limits.
    pub limits: Limits,
    /// The version of this tool.
    pub tool: String,
    /// The name and version of the solver.
    pub solver: String,
    /// The part of the sweep that the file fell in.
    pub shard: Shard,
    /// The whole sweep.
    pub sweep: SweepId,
}

/// What the shards of one sweep have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SweepId {
    /// A digest of the paths that it was given.
    pub id: String,
    /// The number of files in all its shards.
    pub files: usize,
}

impl Record {
    /// Reads a line of a result file.
    ///
    /// # Errors
    /// If it is not a record of a version that this release reads.
    pub fn parse(line: &[u8]) -> Result<Self, Cause> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let not_a_record = |error| Cause::Syntax(format!("not a result of verify: {error}"));
        match serde_json::from_slice::<Versioned>(line).map_err(not_a_record)?.version {
            VERSION => serde_json::from_slice(line).map_err(not_a_record),
            other => Err(Cause::Content(format!(
                "format version {other} is not one that this release reads"
            ))),
        }
    }
}

/// An open result file. Several processes may append to the same one.
#[derive(Debug)]
pub struct ResultFile {
    path: PathBuf,
    file: File,
}

impl ResultFile {
    /// Opens or creates the file, and returns it with its records.
    ///
    /// # Errors
    /// If it holds anything but records, in which case it is left as it is.
    pub fn open(path: &Path) -> Result<(Self, Vec<Record>), ReadError> {
        let fault = |error: io::Error| ReadError::new(path.display(), None, error);
        let file =
            OpenOptions::new().read(true).append(true).create(true).open(path).map_err(fault)?;
        let results = Self { path: path.to_owned(), file };
        let records = results.locked(|file| {
            let (records, torn) = read(BufReader::new(file), &path.display().to_string())?;
            mend(file, torn).map_err(fault)?;
            Ok(records)
        })?;
        Ok((results, records))
    }

    /// Appends `record`, and returns once it is on disk.
    ///
    /// # Errors
    /// If the disk is full or fails. The earlier records stay whole.
    pub fn append(&mut self, record: &Record) -> Result<(), ReadError> {
        let append = |mut file: &File| {
            mend(file, unfinished(file)?)?;
            let length = file.metadata()?.len();
            let mut line = serde_json::to_vec(record)?;
            line.push(b'\n');
            // If even this fails, the next run mends the line.
            file.write_all(&line)
                .and_then(|()| file.sync_data())
                .inspect_err(|_| drop(file.set_len(length)))
        };
        self.locked(|file| {
            append(file).map_err(|error| ReadError::new(self.path.display(), None, error))
        })
    }

    fn locked<T>(&self, work: impl FnOnce(&File) -> Result<T, ReadError>) -> Result<T, ReadError> {
        let fault = |error: io::Error| ReadError::new(self.path.display(), None, error);
        self.file.lock().map_err(fault)?;
        let result = work(&self.file);
        self.file.unlock().map_err(fault)?;
        result
    }
}

/// The records of a result file, and its last line if that has no line end.
fn read(mut reader: impl BufRead, name: &str) -> Result<(Vec<Record>, Vec<u8>), ReadError> {
    let (mut records, mut line) = (Vec::new(), Vec::new());
    for number in 1.. {
        line.clear();
        reader.read_until(b'\n', &mut line).map_err(|error| ReadError::new(name, None, error))?;
        let whole = line.ends_with(b"\n");
        match Record::parse(&line) {
            Ok(record) => records.push(record),
            Err(_) if line.trim_ascii().is_empty() || (!whole && is_torn(&line)) => {}
            Err(cause) => return Err(ReadError::new(name, Some(number), cause)),
        }
        if !whole {
            break;
        }
    }
    Ok((records, line))
}

/// Whether `line` is a JSON object cut short, as a killed writer leaves it.
pub fn is_torn(line: &[u8]) -> bool {
    // After a power cut a file can end in zeros.
    let line = line.split(|&byte| byte == 0).next().unwrap_or_default();
    line.is_empty()
        || line.starts_with(b"{")
            && serde_json::from_slice::<serde::de::IgnoredAny>(line)
                .is_err_and(|error| error.is_eof())
}

/// What follows the file's last line end.
fn unfinished(file: &File) -> io::Result<Vec<u8>> {
    let length = file.metadata()?.len();
    let mut wanted = 1;
    loop {
        let mut tail = vec![0; wanted.min(length) as usize];
        file.read_exact_at(&mut tail, length - wanted.min(length))?;
        match memchr::memrchr(b'\n', &tail) {
            Some(end) => return Ok(tail.split_off(end + 1)),
            None if wanted >= length => return Ok(tail),
            None => wanted *= 64,
        }
    }
}

/// Cuts off an `unfinished` last line that is torn, and ends one that is not.
fn mend(mut file: &File, unfinished: Vec<u8>) -> io::Result<()> {
    match unfinished.len() {
        0 => Ok(()),
        length if is_torn(&unfinished) => file.set_len(file.metadata()?.len() - length as u64),
        _ => file.write_all(b"\n"),
    }
}

/// The SHA-256 of what `reader` gives, in hexadecimal.
pub(super) fn sha256(reader: impl Read) -> io::Result<String> {
    let (mut reader, mut hasher) = (BufReader::with_capacity(1 << 16, reader), Sha256::new());
    while let bytes @ [_, ..] = reader.fill_buf()? {
        let length = bytes.len();
        hasher.update(bytes);
        reader.consume(length);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
