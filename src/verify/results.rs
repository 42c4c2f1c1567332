//! The result file of a sweep: a JSON line a formula, only ever appended to.
//!
//! Invariant: every line but perhaps the last is whole. A writer that is killed can tear the last
//! one; whoever next takes the file's lock mends it.

use std::fs::{File, OpenOptions};
use std::io;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::{Options, Report};
use crate::error::{Cause, ReadError};
use crate::run::record::stamped;
use crate::run::{Packing, Shard, Stored, record};
use crate::words::name_of;

/// One line of `verify --json` or of a result file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]

pub struct FileResult {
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

/// What one file was allowed. `None` is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// Wall-clock seconds.
    pub timeout: Option<f64>,
    /// Bytes of memory.
    pub memory: Option<u64>,
}

impl Limits {
    /// Whether these limits allow more time or more memory than `other`.
    pub fn exceed(self, other: Self) -> bool {
        fn more<T: PartialOrd>(new: Option<T>, old: Option<T>) -> bool {
            old.is_some_and(|old| new.is_none_or(|new| new > old))
        }
        more(self.timeout, other.timeout) || more(self.memory, other.memory)
    }
}

impl Stored for FileResult {
    const NAME: &str = "a result of verify";
    const VERSION: u32 = 1;
    const KIND: Option<&str> = Some("verify");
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
    pub fn open(path: &Path) -> Result<(Self, Vec<FileResult>), ReadError> {
        let fault = |error: io::Error| ReadError::new(name_of(path), None, error);
        let is_new = !path.exists();
        if path == "-"
            || is_new && Packing::of(path) != Packing::Plain
            || !is_new && !path.is_file()
        {
            let cause =
                "results are added line by line, so they need a plain file that is not compressed";
            return Err(ReadError::new(name_of(path), None, Cause::Content(cause.into())));
        }
        let file =
            OpenOptions::new().read(true).append(true).create(true).open(path).map_err(fault)?;
        let results = Self { path: path.to_owned(), file };
        let records = results.locked(|file| {
            let (records, torn) = read(BufReader::new(file), &name_of(path))?;
            mend(file, torn).map_err(fault)?;
            Ok(records)
        })?;
        Ok((results, records))
    }

    /// Appends `record`, and returns once it is on disk.
    ///
    /// # Errors
    /// If the disk is full or fails. The earlier records stay whole.
    pub fn append(&mut self, record: &FileResult) -> Result<(), ReadError> {
        let append = |mut file: &File| {
            mend(file, unfinished(file)?)?;
            let length = file.metadata()?.len();
            let mut line = Vec::new();
            record::write_line(&mut line, &stamped(record))?;
            // If even this fails, the next run mends the line.
            file.write_all(&line)
                .and_then(|()| file.sync_data())
                .inspect_err(|_| drop(file.set_len(length)))
        };
        self.locked(|file| {
            append(file).map_err(|error| ReadError::new(name_of(&self.path), None, error))
        })
    }

    fn locked<T>(&self, work: impl FnOnce(&File) -> Result<T, ReadError>) -> Result<T, ReadError> {
        let fault = |error: io::Error| ReadError::new(name_of(&self.path), None, error);
        self.file.lock().map_err(fault)?;
        let result = work(&self.file);
        self.file.unlock().map_err(fault)?;
        result
    }
}

/// The records of a result file, and its last line if that has no line end.
fn read(mut reader: impl BufRead, name: &str) -> Result<(Vec<FileResult>, Vec<u8>), ReadError> {
    let (mut records, mut line) = (Vec::new(), Vec::new());
    let start = reader.fill_buf().map_err(|error| ReadError::new(name, None, error))?;
    // Another kind of file may be huge and have no line end.
    if start.trim_ascii_start().first().is_some_and(|&first| first != b'{') {
        return Err(ReadError::new(
            name,
            Some(1),
            Cause::Syntax(format!("not {}", FileResult::NAME)),
        ));
    }
    for number in 1.. {
        line.clear();
        reader.read_until(b'\n', &mut line).map_err(|error| ReadError::new(name, None, error))?;
        let whole = line.ends_with(b"\n");
        match record::read(&line) {
            Ok(record) => records.push(record),
            Err(_) if line.trim_ascii().is_empty() || (!whole && is_torn(&line)) => {}
            Err((_, cause)) => return Err(ReadError::new(name, Some(number), cause)),
        }
        if !whole {
            break;
        }
    }
    Ok((records, line))
}

/// Whether `line` is a record cut short, as a killed writer leaves it.
pub fn is_torn(line: &[u8]) -> bool {
    const START: &[u8] = br#"{"kind":""#;
    // After a power cut a file can end in zeros.
    let line = &line[..line.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    START.starts_with(line)
        || line.starts_with(START)
            && serde_json::from_slice::<IgnoredAny>(line).is_err_and(|error| error.is_eof())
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
