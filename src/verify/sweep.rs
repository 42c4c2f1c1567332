//! Many formulas: finding them, sharing them out, and skipping those that are done.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use walkdir::{DirEntry, WalkDir};

use super::results::{FileResult, Limits, ResultFile, SweepId};
use super::{Options, Report, SolverChoice, Verdict, certificate};
use crate::error::{Cause, ReadError, Result};
use crate::formats::dimacs::Header;
use crate::formats::{Input, dimacs};
use crate::run::ordered::Pace;
use crate::run::record::sha256;
use crate::run::{Deadline, Shard, lock, ordered};
use crate::words::name_of;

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
    known: FxHashMap<String, FileResult>,
}

/// A finished file.
#[derive(Clone, Debug)]
pub struct Finished {
    /// Its result.
    pub record: FileResult,
    /// Whether that comes from the result file and not from this run.
    pub reused: bool,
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
    /// The first error of `verify`, of `show` or of the result file, or if `deadline` is cancelled.
    pub fn run(
        &self,
        deadline: Deadline,
        verify: impl Fn(&Input) -> Result<Report> + Sync,
        mut show: impl FnMut(Finished) -> Result<()> + Send,
    ) -> Result<()> {
        let step = |(input, error): &(Input, Option<ReadError>)| {
            self.finish(input, || {
                deadline.check()?;
                let report = match error {
                    Some(error) => Report::failed(Verdict::Error, error),
                    None => verify(input)?,
                };
                // A file that was called off has not had its time, and must not be recorded as undecided.
                if report.verdict == Verdict::Undecided {
                    deadline.check()?;
                }
                Ok(report)
            })
        };
        // One file needs no threads, and starting them would double the time of a small one.
        let pace = if self.files.len() == 1 { Pace::SERIAL } else { Pace::free() };
        ordered::map(self.files.iter(), pace, || &step, |finished| show(finished?))
    }

    /// The line for `report`, in this sweep.
    pub fn record(&self, input: &Input, report: Report, sha256: Option<String>) -> FileResult {
        FileResult {
            file: input.name(),
            report,
            sha256,
            options: self.options.clone(),
            limits: self.limits,
            tool: env!("CARGO_PKG_VERSION").to_owned(),
            solver: self.options.solver.solver().name(),
            shard: self.shard,
            sweep: self.id.clone(),
        }
    }

    fn finish(&self, input: &Input, verify: impl FnOnce() -> Result<Report>) -> Result<Finished> {
        // Hashing a pipe would use up its bytes.
        let hashed = self.results.is_some() && input.is_whole();
        let sha256 = hashed.then(|| File::open(input.path()).and_then(sha256).ok()).flatten();
        let known = self.known.get(&input.name()).filter(|known| known.sha256 == sha256);
        if let Some(known) = known.filter(|known| {
            sha256.is_some() && self.is_settled(known) && self.still_stands(known, input)
        }) {
            return Ok(Finished { record: known.clone(), reused: true });
        }
        let record = self.record(input, verify()?, sha256);
        let same_error = |known: &FileResult| {
            record.report.verdict == Verdict::Error && known.report.causes == record.report.causes
        };
        if let Some(results) = self.results.as_ref().filter(|_| !known.is_some_and(same_error)) {
            lock(results).append(&record)?;
        }
        Ok(Finished { record, reused: false })
    }

    /// Release 0.1.0 read some damaged files as whole, and believed an outside solver too readily.
    fn still_stands(&self, known: &FileResult, input: &Input) -> bool {
        let reads_alike = || {
            let file = input.open().and_then(|source| {
                dimacs::read(source, Header::ignored_if(self.options.ignore_header))
            });
            file.is_ok_and(|file| {
                known.report.clauses.is_none_or(|clauses| clauses == file.cnf.clauses().len())
            })
        };
        let rests_on_a_solver =
            matches!(self.options.solver, SolverChoice::Command(..)) && !known.report.certified;
        known.tool != "0.1.0" || !rests_on_a_solver && reads_alike()
    }

    fn is_settled(&self, known: &FileResult) -> bool {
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
        (Input::new(path), Some(ReadError::new(name_of(path), None, cause)))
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
