//! Why learning or measuring ends without an answer.

use std::io;

use super::Oracles;
use crate::generate::concepts::TooLarge;
use crate::sat::SatError;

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
    /// A named class has too many functions to list.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// Text or tables that do not form a truth table or a class, or are past a limit.
    #[error("{0}")]
    Invalid(String),
    /// The teacher did not start, stopped, or gave no answer of the right form.
    #[error("the teacher {0}")]
    Teacher(String),
    /// The deadline passed.
    #[error("out of time")]
    OutOfTime,
    /// A solver's model or proof is wrong.
    #[error(transparent)]
    Solver(SatError),
    /// The observer of a dialogue could not write.
    #[error("cannot write the transcript")]
    Io(#[from] io::Error),
}

impl From<SatError> for QueryError {
    fn from(error: SatError) -> Self {
        if matches!(error, SatError::OutOfTime) { Self::OutOfTime } else { Self::Solver(error) }
    }
}
