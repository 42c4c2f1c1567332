//! Proper learners: a hypothesis with no consistency conflict, or evidence that the class has none.

pub mod bounds;
mod decision_list;
pub mod fit;
mod parity;
mod refine;
pub mod relevant;

use crate::logic::{Class, Cnf, Family, Formula, Sample};
use crate::sat::{Oracle, Refutation, SatError};

/// Whether some hypothesis of a class fits a sample.
#[derive(Clone, Debug)]
pub enum Answer {
    /// This one conflicts with no row.
    Hypothesis(Formula),
    /// None does.
    None(NoFit),
}

/// The evidence that no hypothesis fits.
#[derive(Clone, Debug)]
pub enum NoFit {
    /// The oracle refuted the learner's [`encoding`].
    Refuted(Refutation),
    /// The learner checked an argument of its own, or the proof of a search in several rounds.
    Checked,
}

/// Why a learner has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LearnError {
    /// Time ran out, or a solver failed.
    #[error(transparent)]
    Sat(#[from] SatError),
    /// The class has no learner.
    #[error("there is no learner for {0}")]
    Unsupported(Class),
}

/// The first hypothesis of `class` that the complete learner finds for `sample`.
///
/// # Errors
/// If the oracle's deadline passes or its solver fails.
pub fn any(class: Class, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer, LearnError> {
    match class.family {
        Family::Parity => Ok(parity::search::learn(sample, oracle)?),
        Family::DecisionList(1) => {
            Ok(decision_list::search::learn(sample, class.monotone, oracle)?)
        }
        _ => Err(LearnError::Unsupported(class)),
    }
}

/// The clauses that [`any`] gives to the oracle first. They have a model if a hypothesis fits.
///
/// Saved certificates are compared with them, so for a reduction's rows they are part of that format.
pub fn encoding(class: Class, sample: &Sample) -> Option<Cnf> {
    match class.family {
        Family::Parity => parity::search::encoding(sample),
        Family::DecisionList(1) => Some(decision_list::search::encoding(sample, class.monotone)),
        _ => None,
    }
}
