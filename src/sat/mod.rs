//! SAT solving in which no answer rests on trust.
//!
//! A solver only makes claims. An [`Oracle`] runs one on a whole formula, until a [`Deadline`], and
//! checks its model or its proof.

mod cadical;
mod compare;
mod encode;
mod external;

mod oracle;
mod proof;
mod steps;
mod varisat;

pub(crate) use cadical::{Cadical, Incremental};
pub(crate) use compare::point_with;
pub(crate) use encode::Encoder;
pub(crate) use external::External;
pub(crate) use oracle::Decision;
pub use oracle::{Oracle, Refutation};
pub(crate) use proof::Proof;
pub use proof::check_lrat;

pub(crate) use self::varisat::Varisat;
pub use crate::check::{Checker, ProofError};
use crate::error::Result;
use crate::logic::{Assignment, Cnf};
pub use crate::run::Deadline;

/// What a solver says of a formula, before anyone has checked it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    /// This assignment satisfies it.
    Satisfiable(Assignment),
    /// Nothing does, and the steps given to the [`Proof`] show it.
    Refuted,
    /// Nothing does, and the solver offers no proof.
    Unproved,
}

/// A SAT solver. `tests/sat/conformance.rs` is the conformance suite.
pub(crate) trait Solver: Sync {
    /// The name and version, for the record.
    fn name(&self) -> String;

    /// Decides `cnf`, handing each step of a refutation to `proof`.
    ///
    /// # Errors
    /// [`Error::Undecided`] soon after `deadline`, or [`Error::Program`] if the solver fails.
    fn solve(&self, cnf: &Cnf, proof: &Proof, deadline: Deadline) -> Result<Claim>;
}
