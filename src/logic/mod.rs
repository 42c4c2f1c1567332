//! The vocabulary of the papers: literals, observations, samples, formulas and classes.

pub mod bits;
mod class;
mod cnf;
mod columns;
mod domain;
mod formula;
mod lists;
mod lit;
mod observation;
mod sample;
mod truth;

pub use class::{Class, ClassError, Family};
pub use cnf::Cnf;
pub use columns::Columns;
pub use domain::Domain;
pub use formula::{DecisionList, Expr, Formula, Threshold};
pub use lists::Lists;
pub use lit::{Assignment, Lit, MAX_VARIABLES, Var};
pub use observation::{Attributes, Observation, Row};
pub use sample::{Sample, ShapeError};
pub use truth::Truth;

/// The generator behind every seeded choice. Its stream is the same on every platform.
pub type SeededRng = rand::rngs::Xoshiro256PlusPlus;

/// The generator for part `stream` of a run with `seed`.
///
/// Giving each parallel task its own stream keeps results independent of the number of threads.
pub fn seeded(seed: u64, stream: u64) -> SeededRng {
    use rand::{Rng, SeedableRng};
    SeededRng::seed_from_u64(SeededRng::seed_from_u64(seed).next_u64() ^ stream)
}
