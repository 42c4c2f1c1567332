//! SAT solving in which no answer rests on trust.
//!
//! A [`Solver`] only makes claims. An [`Oracle`] runs one on a whole formula and checks its model
//! or its proof. [`Incremental`] serves loops that ask many related questions.

mod cadical;
mod deadline;
mod encode;
mod external;
mod lrat;
mod oracle;
mod proof;
mod steps;
mod varisat;

pub use self::varisat::Varisat;
pub use cadical::{Cadical, Incremental};
pub use deadline::Deadline;
pub use encode::Encoder;
pub use external::External;
pub use lrat::{Checker, ProofError};
pub use oracle::{Decision, Oracle, Refutation};
pub use proof::{Proof, check_lrat};

use crate::logic::{Assignment, Cnf};

/// What a solver says of a formula, before anyone has checked it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    /// This assignment satisfies it.
    Satisfiable(Assignment),
    /// Nothing does, and the steps given to the [`Proof`] show it.
    Refuted,
    /// Nothing does, and the solver offers no proof.
    Unproved,
}

/// A SAT solver. `tests/sat/conformance.rs` is the conformance suite.
pub trait Solver: Sync {
    /// The name and version, for the record.
    fn name(&self) -> String;

    /// Decides `cnf`, handing each step of a refutation to `proof`.
    ///
    /// # Errors
    /// [`SatError::OutOfTime`] soon after `deadline`, or [`SatError::Solver`] if the solver fails.
    fn solve(&self, cnf: &Cnf, proof: &Proof, deadline: Deadline) -> Result<Claim, SatError>;
}

/// Why a question to a solver has no checked answer.
#[derive(Debug, thiserror::Error)]
pub enum SatError {
    /// The deadline passed, or the solver gave up.
    #[error("out of time")]
    OutOfTime,
    /// The solver's model is wrong.
    #[error("the solver's model leaves clause {0} false")]
    BadModel(usize),
    /// The solver's proof is wrong.
    #[error("the proof is rejected: {0}")]
    BadProof(#[from] ProofError),
    /// The solver did not start, crashed or printed no answer.
    #[error("{0}")]
    Solver(String),
    /// A scratch file could not be written or read.
    #[error("scratch file: {0}")]
    Io(#[from] std::io::Error),
}
