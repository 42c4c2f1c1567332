//! The settings of a run as plain data, for result files and worker processes.

use std::path::PathBuf;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Verifier;
use crate::error::{Result, ensure};
use crate::formats::dimacs::Header;
use crate::reduce;
use crate::sat::{Cadical, External, Solver, Varisat};

/// The settings that decide what a result means. A sweep reuses a result only under the same ones.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Options {
    /// The reductions, each named after its class.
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
    /// The embedded CaDiCaL.
    Cadical,
    /// The embedded varisat.
    Varisat,
    /// A program and its arguments, in which `{cnf}`, `{lrat}` and `{model}` stand for files.
    Command(String, Vec<String>),
}

/// Theorems 5.2 and 5.3, with the embedded CaDiCaL.
impl Default for Options {
    fn default() -> Self {
        Self {
            reductions: reduce::NAMES[..2].iter().map(ToString::to_string).collect(),
            k: None,
            solver: SolverChoice::Cadical,
            cross_check: None,
            ignore_header: false,
            certificates: None,
        }
    }
}

impl Options {
    /// The verifier with these settings.
    ///
    /// # Errors
    /// If a reduction is unknown or `k` is too small.
    pub(crate) fn verifier(&self) -> Result<Verifier> {
        ensure!(!self.reductions.is_empty(), "there is no reduction to verify");
        reduce::check_k(self.reductions.iter().map(String::as_str), self.k)?;
        Ok(Verifier {
            reductions: self
                .reductions
                .iter()
                .map(|name| reduce::named(name, self.k))
                .try_collect()?,
            solver: self.solver.solver(),
            cross_check: self.cross_check.as_ref().map(SolverChoice::solver),
            certificates: self.certificates.clone(),
            header: Header::ignored_if(self.ignore_header),
            learner: Box::new(crate::learn::any),
        })
    }
}

impl SolverChoice {
    /// The solver itself.
    pub(crate) fn solver(&self) -> Box<dyn Solver> {
        match self {
            Self::Cadical => Box::new(Cadical),
            Self::Varisat => Box::new(Varisat),
            Self::Command(program, arguments) => Box::new(External::new(program, arguments)),
        }
    }
}
