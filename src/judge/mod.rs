//! Regression tests for anyone's learner or reduction, against exact answers.
//!
//! [`learner`] and [`reduction`] run seeded cases from small to large, and shrink each failure.
//! The subject is a closure, a type with the [`Learner`] or [`Reducer`] trait, or a [`Program`].
//!
//! ```
//! use autodidact::judge::{self, Kind, Options};
//! use autodidact::logic::{Class, Family, Formula, Sample};
//!
//! let hasty = |_: &Sample| Some(Formula::constant(false));
//! let report = judge::learner(Class::of(Family::Conjunction), &hasty, &[], &Options::default())?;
//! assert_eq!(report.failures[0].fault.kind, Kind::Conflict);
//! assert_eq!(report.failures[0].case.to_string(), "0|1\n");
//! # Ok::<(), judge::JudgeError>(())
//! ```

mod case;
mod fault;
mod formulas;
mod junit;
mod learner;
mod pac;
mod program;
mod reduction;
mod report;
mod run;
mod samples;
mod saved;
mod session;
mod shrink;
mod truth;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

pub use case::Case;
pub use fault::{Fault, Kind, NoAnswer};
pub use learner::{Learner, learner};
pub use pac::{MAX_PAC_ROWS, Pac};
pub use program::{MAX_OUTPUT_BYTES, Program};
pub use reduction::{Reducer, reduction};
pub use report::{Failure, Report, Tally};
pub use saved::load;

use crate::formats::ReadError;
use crate::learn::LearnError;
use crate::learn::bounds::BoundError;
use crate::shard::Shard;

/// A run stops at this many failures of one kind.
pub const FAILURES_OF_A_KIND: usize = 3;

/// What to run, and what to demand.
#[derive(Clone, Debug)]
pub struct Options {
    /// The number of generated cases, over all shards.
    pub cases: usize,
    /// The seed of the cases.
    pub seed: u64,
    /// The part of the cases to run.
    pub shard: Shard,
    /// The most attributes of a generated sample, or variables of a generated formula.
    pub max_attributes: usize,
    /// The time in which the judge must decide a case, or else leave it undecided.
    pub timeout: Duration,
    /// The time for shrinking one failure. Dropping rows gets as much again at the end.
    pub shrink_time: Duration,
    /// Where failures are saved, to run first the next time.
    pub folder: Option<PathBuf>,
    /// Whether a learner's hypothesis may be outside the class.
    pub improper: bool,
    /// Whether a learner gets only samples that some hypothesis fits.
    pub realizable: bool,
    /// Judges a learner on fresh rows, and not on those it was given.
    pub pac: Option<Pac>,
    /// Counts the cases as they finish, for a progress bar.
    pub progress: Arc<AtomicUsize>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            cases: 512,
            seed: 0,
            shard: Shard::WHOLE,
            max_attributes: usize::MAX,
            timeout: Duration::from_secs(10),
            shrink_time: Duration::from_secs(10),
            folder: None,
            improper: false,
            realizable: false,
            pac: None,
            progress: Arc::default(),
        }
    }
}

/// Why there is no verdict.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JudgeError {
    /// The program could not be started or watched.
    #[error("cannot run {program}: {cause}")]
    Program {
        /// Its name.
        program: String,
        /// The system's reason.
        cause: io::Error,
    },
    /// A saved failure could not be read.
    #[error(transparent)]
    Saved(#[from] ReadError),
    /// The exact learner failed, other than by running out of time.
    #[error(transparent)]
    Truth(#[from] LearnError),
    /// ε or δ is out of range.
    #[error(transparent)]
    Bound(#[from] BoundError),
    /// ε and δ ask for samples that are too large.
    #[error("this epsilon and delta need {0:e} rows a case, past the limit of {MAX_PAC_ROWS}")]
    TooManyRows(f64),
}
