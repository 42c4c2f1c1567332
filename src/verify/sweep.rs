//! Many formulas: finding them, sharing them out, and skipping those that are done.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;
use rayon::iter::{ParallelBridge, ParallelIterator};
use rustc_hash::FxHashMap;
use walkdir::{DirEntry, WalkDir};

use super::results::{self, Record, ResultFile, SweepId, sha256};
use super::{Limits, Options, Report, Verdict, certificate};
use crate::formats::{Cause, Input, ReadError};
use crate::shard::Shard;

/// The files of one shard, and the results that are already known.
pub struct Sweep {
    options: Options,
    limits: Limits,
    shard: Shard,
    id: SweepId,
    /// A folder that cannot be read, or has no formula, stands in the list with its error.
    files: Vec<(Input, Option<ReadError>)>,
    results: Option<Mutex<ResultFile>>,
    /// The last record of each file under these options.
    known: FxHashMap<String, Record>,
}

/// A finished file.
#[derive(Clone, Debug)]
pub struct Finished {
    /// Its result.
    pub record: Record,
    /// Whether that comes from the result file and not from this run.
    pub reused: bool,
}

/// Why a sweep stopped before its end.
#[derive(Debug, thiserror::Error)]
pub enum SweepError {
    /// The result file cannot be read or written.
    #[error(transparent)]
    Results(#[from] ReadError),
    /// One of the caller's functions failed.
    #[error("the sweep stopped")]
    Stopped(#[from] io::Error),
}

impl Sweep {
    /// The part `shard` of the files at `paths`. A folder stands for the DIMACS files under it.
    pub fn new(paths: &[PathBuf], shard: Shard, options: Options, limits: Limits) -> Self {
        let all = paths
            .iter()
            .flat_map(|path| expand(path))
            .unique_by(|(input, _)| input.path().to_owned())
            .collect_vec();
        let mut id = sha256(format!("{paths:?}").as_bytes()).unwrap_or_default();
        id.truncate(12);
        let id = SweepId { id, files: all.len() };
        let files = all
            .into_iter()
            .enumerate()
            .filter(|(index, _)| shard.contains(*index))
            .map(|(_, file)| file)
            .collect();
        Self { options, limits, shard, id, files, results: None, known: FxHashMap::default() }
    }

    /// Appends each result to the file at `path`, and skips the files that it has settled.
    ///
    /// # Errors
    /// If that is not a result file.
    pub fn resume(self, path: &Path) -> Result<Self, ReadError> {
        let (results, records) = ResultFile::open(path)?;
        let relevant = records.into_iter().filter(|record| record.options == self.options);
        let known = relevant.map(|record| (record.file.clone(), record)).collect();
        Ok(Self { results: Some(Mutex::new(results)), known, ..self })
    }

    /// The files of this shard, in order.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &Input> {
        self.files.iter().map(|(input, _)| input)
    }

    /// Runs `verify` on the files in parallel, and gives the results to `show` in the files' order.
    ///
    /// A result is in the result file as soon as it is found, even if earlier files are still running.
    ///
    /// # Errors
    /// The first error of `verify`, of `show` or of the result file.
    pub fn run(
        &self,
        verify: impl Fn(&Input) -> io::Result<Report> + Sync,
        show: impl FnMut(Finished) -> io::Result<()> + Send,
    ) -> Result<(), SweepError> {
        let queue = Mutex::new((0, BTreeMap::new(), show));
        let step = |(index, (input, error)): (usize, &(Input, Option<ReadError>))| {
            let finished = self.finish(input, || match error {
                Some(error) => Ok(Report::failed(Verdict::Error, error)),
                None => verify(input),
            })?;
            let (next, waiting, show) = &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
            waiting.insert(index, finished);
            while let Some(finished) = waiting.remove(next) {
                *next += 1;
                show(finished)?;
            }
            Ok(())
        };
        let mut files = self.files.iter().enumerate();
        // One file needs no threads, and starting them would double the time of a small one.
        if files.len() == 1 {
            files.try_for_each(step)
        } else {
            files.par_bridge().try_for_each(step)
        }
    }

    fn finish(
        &self,
        input: &Input,
        verify: impl FnOnce() -> io::Result<Report>,
    ) -> Result<Finished, SweepError> {
        let file = input.to_string();
        // Hashing a pipe would use up its bytes.
        let hashed = self.results.is_some() && !input.is_stdin() && input.path().is_file();
        let sha256 = hashed.then(|| File::open(input.path()).and_then(sha256).ok()).flatten();
        let known = self.known.get(&file).filter(|known| known.sha256 == sha256);
        if let Some(known) = known.filter(|known| sha256.is_some() && self.is_settled(known)) {
            return Ok(Finished { record: known.clone(), reused: true });
        }
        let record = Record {
            version: results::VERSION,
            file,
            report: verify()?,
            sha256,
            options: self.options.clone(),
            limits: self.limits,
            tool: env!("CARGO_PKG_VERSION").to_owned(),
            solver: self.options.solver.solver().name(),
            shard: self.shard,
            sweep: self.id.clone(),
        };
        let same_error = |known: &Record| {
            record.report.verdict == Verdict::Error && known.report.causes == record.report.causes
        };
        if let Some(results) = self.results.as_ref().filter(|_| !known.is_some_and(same_error)) {
            results.lock().unwrap_or_else(PoisonError::into_inner).append(&record)?;
        }
        Ok(Finished { record, reused: false })
    }

    fn is_settled(&self, known: &Record) -> bool {
        match known.report.verdict {
            Verdict::Agree | Verdict::Disagree => {
                known.report.certificate.as_ref().is_none_or(|folder| Path::new(folder).exists())
            }
            Verdict::Undecided => !self.limits.exceed(known.limits),
            // The cause may have lain in the machine, so it is tried again.
            Verdict::Error => false,
        }
    }
}

fn expand(path: &Path) -> Vec<(Input, Option<ReadError>)> {
    if !path.is_dir() {
        return vec![(Input::new(path), None)];
    }
    let failed = |path: &Path, cause: Cause| {
        (Input::new(path), Some(ReadError::new(path.display(), None, cause)))
    };
    let is_dimacs = |path: &Path| matches!(Input::new(path).extension().as_str(), "cnf" | "dimacs");
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    // Hidden files include the `._` copies that archives made on macOS leave beside each file.
    let is_certificate = |entry: &DirEntry| {
        entry.file_type().is_dir() && entry.path().join(certificate::MANIFEST).exists()
    };
    let visible = walk
        .filter_entry(|entry| entry.depth() == 0 || !(entry.is_hidden() || is_certificate(entry)));
    let mut files = Vec::new();
    for entry in visible {
        match entry {
            Ok(entry) if !entry.file_type().is_dir() && is_dimacs(entry.path()) => {
                files.push((Input::new(entry.path()), None))
            }
            Ok(_) => {}
            Err(error) => {
                let place = error.path().unwrap_or(path).to_owned();
                files.push(failed(&place, io::Error::from(error).into()));
            }
        }
    }
    if files.is_empty() {
        files.push(failed(path, Cause::Content("the folder has no .cnf or .dimacs file".into())));
    }
    files
}
