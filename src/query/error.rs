//! Why learning or measuring ends without an answer.

use super::Oracles;
use crate::error::{Error, Undecided};
use crate::logic::ShapeError;

/// A fault in a class, a teacher or the choice of oracles.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum QueryError {
    /// A teacher can answer every query in a way that fits both concepts.
    #[error("no {oracles} query is sure to separate the concepts {first} and {second}")]
    Inseparable {
        /// The oracles.
        oracles: Oracles,
        /// One concept.
        first: String,
        /// The other.
        second: String,
    },
    /// The target is a function, but none of the class. The text names the evidence.
    #[error("the target is outside the class: {0}")]
    OutsideClass(String),
    /// No function at all gives the answers that the text names.
    #[error("the teacher contradicts itself: {0}")]
    Contradiction(String),
    /// The learner needs oracles that it was not given.
    #[error("this learner needs the oracles {needed}, and has {given}")]
    MissingOracle {
        /// What would do.
        needed: &'static str,
        /// What there is.
        given: Oracles,
    },
    /// The target and the class differ in their number of attributes.
    #[error("the target has {target} attributes and the class has {class}")]
    Width {
        /// The target's.
        target: usize,
        /// The class's.
        class: usize,
    },

    /// Text or tables that do not form a truth table or a class, or are past a limit.
    #[error("{0}")]
    Invalid(String),
    /// The teacher did not start, stopped, or gave no answer of the right form.
    #[error("the teacher {0}")]
    Teacher(String),
    /// A limit was reached, a solver's answer failed its check, or an observer could not write.
    #[error(transparent)]
    Failed(#[from] Error),
}

impl From<Undecided> for QueryError {
    fn from(undecided: Undecided) -> Self {
        Self::Failed(undecided.into())
    }
}

impl From<ShapeError> for QueryError {
    fn from(error: ShapeError) -> Self {
        Self::Invalid(error.to_string())
    }
}

impl From<QueryError> for Error {
    fn from(error: QueryError) -> Self {
        match error {
            QueryError::Failed(error) => error,
            QueryError::Teacher(_) => Self::Program(error.to_string()),
            other => Self::invalid(other),
        }
    }
}
