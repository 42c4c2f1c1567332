//! What judges evidence. It imports no solver, learner or evaluator.

mod lrat;

pub use lrat::{Checker, ProofError};
