//! The vocabulary of the papers: literals, observations, samples, formulas and classes.

pub(crate) mod bits;

mod classes;
mod cnf;
mod columns;
mod domain;
mod formula;
pub(crate) mod gf2;
mod lists;
mod lit;
mod observation;
mod sample;
mod table;
mod tables;
mod truth;
mod wide;

pub use classes::{ClassList, ClassRule, Hypothesis, Label};
pub use cnf::Cnf;
pub(crate) use columns::Columns;
pub use domain::Domain;
pub use formula::{DecisionList, Expr, Formula, Threshold};
pub use lists::Lists;
pub(crate) use lit::MAX_VARIABLES;
pub use lit::{Assignment, Lit, Var};
pub use observation::{Attributes, Observation, Row};
pub use sample::{Sample, ShapeError};
pub use table::{Cube, TruthTable};
pub(crate) use table::{MAX_EXACT_WIDTH, check_attributes, number_of, point_of, point_text};
pub(crate) use tables::TruthTables;
pub use truth::Truth;
pub(crate) use wide::Decimal;
pub use wide::WideThreshold;

pub use crate::class::{Class, Family};

/// The generator behind every seeded choice. Its stream is the same on every platform.
pub type SeededRng = rand::rngs::Xoshiro256PlusPlus;

/// The generator for part `stream` of a run with `seed`.
///
/// Giving each parallel task its own stream keeps results independent of the number of threads.
pub fn seeded(seed: u64, stream: u64) -> SeededRng {
    use rand::{Rng, SeedableRng};
    SeededRng::seed_from_u64(SeededRng::seed_from_u64(seed).next_u64() ^ stream)
}
