//! The settings of a run as plain data, for result files and worker processes.

use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Verifier;
use crate::formats::dimacs::Header;
use crate::reduce::{self, ReduceError};
use crate::sat::{Cadical, Deadline, External, Solver, Varisat};

/// The settings that decide what a result means. A sweep reuses a result only under the same ones.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Options {
    /// Names from [`reduce::NAMES`].
    pub reductions: Vec<String>,
    /// The bound of the read-once reductions.
    pub k: Option<usize>,
    /// The solver.
    pub solver: SolverChoice,
    /// The second opinion.
    pub cross_check: Option<SolverChoice>,
    /// Whether the counts of DIMACS headers are ignored.
    pub ignore_header: bool,
    /// The folder for certificates.
    pub certificates: Option<PathBuf>,
}

/// A solver that can be named in a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SolverChoice {
    /// [`Cadical`]
    Cadical,
    /// [`Varisat`]
    Varisat,
    /// An [`External`] program and its arguments.
    Command(String, Vec<String>),
}

/// What one file may use. `None` is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// Wall-clock seconds.
    pub timeout: Option<f64>,
    /// Bytes of memory.
    pub memory: Option<u64>,
}

impl Options {
    /// The verifier with these settings.
    ///
    /// # Errors
    /// If a reduction is unknown or `k` is too small.
    pub fn verifier(&self) -> Result<Verifier, ReduceError> {
        Ok(Verifier {
            reductions: self
                .reductions
                .iter()
                .map(|name| reduce::named(name, self.k))
                .try_collect()?,
            solver: self.solver.solver(),
            cross_check: self.cross_check.as_ref().map(SolverChoice::solver),
            certificates: self.certificates.clone(),
            header: if self.ignore_header { Header::Ignore } else { Header::Enforce },
            ..Verifier::default()
        })
    }
}

impl SolverChoice {
    /// The solver itself.
    pub fn solver(&self) -> Box<dyn Solver> {
        match self {
            Self::Cadical => Box::new(Cadical),
            Self::Varisat => Box::new(Varisat),
            Self::Command(program, arguments) => Box::new(External::new(program, arguments)),
        }
    }
}

impl Limits {
    /// The deadline of a file that starts now.
    pub fn deadline(self) -> Deadline {
        Deadline::after(self.timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()))
    }

    /// Whether these limits allow more time or more memory than `other`.
    pub fn exceed(self, other: Self) -> bool {
        fn more<T: PartialOrd>(new: Option<T>, old: Option<T>) -> bool {
            old.is_some_and(|old| new.is_none_or(|new| new > old))
        }
        more(self.timeout, other.timeout) || more(self.memory, other.memory)
    }
}
