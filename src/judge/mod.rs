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
//! # Ok::<(), autodidact::Error>(())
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

mod shrink;
mod truth;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

pub use case::Case;
pub use fault::{Fault, Kind, NoAnswer};
pub use learner::{Learner, learner};
pub use pac::Pac;
pub use program::Program;
pub use reduction::{Reducer, reduction};
pub use report::{Failure, Report, Tally};
pub(crate) use saved::load;

use crate::error::Error;
use crate::run::{Deadline, Shard};

/// A run stops at this many failures of one kind.
const FAILURES_OF_A_KIND: usize = 3;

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
    /// When the whole run gives up, with no verdict.
    pub deadline: Deadline,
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
            deadline: Deadline::NEVER,
            progress: Arc::default(),
        }
    }
}

/// Why there is no verdict.
pub type JudgeError = Error;
