//! The search for the hypothesis of least cost.

pub mod bound;
pub mod matrix;
pub mod rows;

use crate::error::{Error, Result};
use crate::eval::Score;

/// The greatest weight of an abstention or of a literal.
pub const MAX_WEIGHT: f64 = 1e6;

/// Costs are whole numbers of millionths of a conflict, so that ties and proofs are exact.
pub type Cost = u64;
pub const CONFLICT: Cost = 1_000_000;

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
        let whole = |weight: f64| match weight {
            0.0..=MAX_WEIGHT => Ok((weight * CONFLICT as f64).round() as Cost),
            _ => Err(Error::range("a cost", weight, format_args!("from 0 to {MAX_WEIGHT}"))),
        };
        Ok(Self { abstention: whole(abstention)?, literal: whole(literal)? })
    }

    /// The cost of a hypothesis of `size` literals with this score.
    pub fn of(self, score: &Score, size: usize) -> f64 {
        in_conflicts(self.total(score.conflicts, score.abstentions, size))
    }

    pub(crate) fn total(self, conflicts: usize, abstentions: usize, size: usize) -> Cost {
        conflicts as Cost * CONFLICT
            + abstentions as Cost * self.abstention
            + size as Cost * self.literal
    }

    /// The least that a row costs once some completion gets the wrong label.
    pub(crate) fn spoilt(self) -> Cost {
        self.abstention.min(CONFLICT)
    }
}

/// Half a conflict for an abstention, and one for a literal.
impl Default for Costs {
    fn default() -> Self {
        Self { abstention: CONFLICT / 2, literal: CONFLICT }
    }
}

pub fn in_conflicts(cost: Cost) -> f64 {
    cost as f64 / CONFLICT as f64
}
