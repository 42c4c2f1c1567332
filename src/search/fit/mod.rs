//! The search for the hypothesis of least cost.

pub mod bound;
mod follow;
pub mod matrix;
mod merge;
mod proof;
pub mod reach;
pub mod rows;

use crate::error::{Error, Result};
use crate::eval::Score;
use crate::logic::{Hypothesis, Label, Sample};
use crate::run::Deadline;

/// The greatest weight of an abstention, a literal or a class.
pub const MAX_WEIGHT: f64 = 1e6;

/// Costs are whole numbers of millionths of a conflict, so that ties and proofs are exact.
pub type Cost = u64;
pub const CONFLICT: Cost = 1_000_000;

/// The most that all rows may cost together. It leaves room for sums, and for guesses that count rows many times.
pub const MAX_TOTAL: Cost = Cost::MAX >> 8;

/// What an abstention and a literal cost, where a conflict costs 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Costs {
    pub(crate) abstention: Cost,
    pub(crate) literal: Cost,
}

impl Costs {
    /// The weights, rounded to six decimal places.
    ///
    /// # Errors
    /// If one is not between 0 and a million.
    pub fn new(abstention: f64, literal: f64) -> Result<Self> {
        Ok(Self { abstention: whole("a cost", abstention)?, literal: whole("a cost", literal)? })
    }

    /// The cost of a hypothesis of `size` literals with this score.
    pub fn of(self, score: &Score, size: usize) -> f64 {
        let rows = score.conflicts as Cost * CONFLICT + score.abstentions as Cost * self.abstention;
        in_conflicts(rows + self.size(size))
    }

    /// The price of `size` literals.
    pub(crate) fn size(self, size: usize) -> Cost {
        size as Cost * self.literal
    }

    /// What a row costs in a class of this `weight`.
    pub(crate) fn stakes(self, weight: f64) -> Result<Stakes> {
        let conflict = whole("a class weight", weight)?;
        let product = u128::from(conflict) * u128::from(self.abstention);
        let abstention = (product + u128::from(CONFLICT / 2)) / u128::from(CONFLICT);
        Ok(Stakes { conflict, abstention: abstention as Cost })
    }
}

/// Half a conflict for an abstention, and one for a literal.
impl Default for Costs {
    fn default() -> Self {
        Self { abstention: CONFLICT / 2, literal: CONFLICT }
    }
}

fn whole(what: &'static str, weight: f64) -> Result<Cost> {
    match weight {
        0.0..=MAX_WEIGHT => Ok((weight * CONFLICT as f64).round() as Cost),
        _ => Err(Error::range(what, weight, format_args!("from 0 to {MAX_WEIGHT}"))),
    }
}

/// What a row of one class costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stakes {
    pub conflict: Cost,
    pub abstention: Cost,
}

impl Stakes {
    /// The least that it costs once some completion gets a wrong label.
    pub fn spoilt(self) -> Cost {
        self.abstention.min(self.conflict)
    }
}

/// What a search is asked.
pub struct Problem<'a> {
    /// Its own labels are ignored.
    pub sample: &'a Sample,
    pub labels: &'a [Option<Label>],
    /// By label.
    pub stakes: &'a [Stakes],
    pub costs: Costs,
    /// The most literals.
    pub max_size: usize,
    /// A hypothesis to beat, with its cost.
    pub start: Option<(&'a Hypothesis, Cost)>,
    pub seed: u64,
    /// Hears the best cost and the lower bound now and then.
    pub watch: &'a dyn Fn(Cost, Cost),
    pub deadline: Deadline,
}

pub fn in_conflicts(cost: Cost) -> f64 {
    cost as f64 / CONFLICT as f64
}
