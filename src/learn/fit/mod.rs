//! The hypothesis of least cost, for samples that no hypothesis fits.
//!
//! Fewest conflicts alone overfits, and wins by abstaining. So the cost is
//! conflicts + a · abstentions + s · size, minimised by branch and bound over sets of rows.

mod folds;
mod list;
mod matrix;
mod parity;
mod rows;
mod search;
mod terms;

pub use folds::{Fold, cross_validate};
pub use matrix::MAX_TEST_CELLS;

use crate::eval::{self, Score};
use crate::logic::{Class, Family, Formula, Sample, seeded};
use crate::sat::{Deadline, SatError};
use rows::Rows;
use search::{Found, minimise};

/// The greatest weight of an abstention or of a literal.
pub const MAX_WEIGHT: f64 = 1e6;

/// Costs are whole numbers of millionths of a conflict, so that ties and proofs are exact.
type Cost = u64;
const CONFLICT: Cost = 1_000_000;

/// What an abstention and a literal cost, where a conflict costs 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Costs {
    abstention: Cost,
    literal: Cost,
}

impl Costs {
    /// The weights, rounded to six decimal places.
    ///
    /// # Errors
    /// If one is not between 0 and [`MAX_WEIGHT`].
    pub fn new(abstention: f64, literal: f64) -> Result<Self, FitError> {
        let whole = |weight: f64| match weight {
            0.0..=MAX_WEIGHT => Ok((weight * CONFLICT as f64).round() as Cost),
            _ => Err(FitError::Weight(weight)),
        };
        Ok(Self { abstention: whole(abstention)?, literal: whole(literal)? })
    }

    /// The cost of a hypothesis of `size` literals with this score.
    pub fn of(self, score: &Score, size: usize) -> f64 {
        in_conflicts(self.total(score.conflicts, score.abstentions, size))
    }

    fn total(self, conflicts: usize, abstentions: usize, size: usize) -> Cost {
        conflicts as Cost * CONFLICT
            + abstentions as Cost * self.abstention
            + size as Cost * self.literal
    }

    /// The least that a row costs once some completion gets the wrong label.
    fn spoilt(self) -> Cost {
        self.abstention.min(CONFLICT)
    }
}

/// Half a conflict for an abstention, and one for a literal.
impl Default for Costs {
    fn default() -> Self {
        Self { abstention: CONFLICT / 2, literal: CONFLICT }
    }
}

fn in_conflicts(cost: Cost) -> f64 {
    cost as f64 / CONFLICT as f64
}

/// The best hypothesis that was found.
#[derive(Clone, Debug)]
pub struct Fit {
    /// The hypothesis.
    pub hypothesis: Formula,
    /// How it does on the sample.
    pub score: Score,
    /// Its cost.
    pub cost: f64,
    /// No hypothesis of the class costs less than this.
    pub lower_bound: f64,
}

impl Fit {
    /// Whether the search proved that no hypothesis costs less.
    pub fn is_optimal(&self) -> bool {
        self.lower_bound >= self.cost
    }
}

/// Why there is no fit.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FitError {
    /// The class has no search.
    #[error(
        "fit takes the classes conjunction, disjunction, decision-list, term-dnf and parity, and the monotone- forms; not {0}"
    )]
    Unsupported(Class),
    /// A weight is out of range.
    #[error("a cost is a number from 0 to {MAX_WEIGHT}, not {0}")]
    Weight(f64),
    /// The tests of the class, times the rows, are past [`MAX_TEST_CELLS`].
    #[error(
        "the number of possible tests times rows is past the limit of {MAX_TEST_CELLS}; lower --k or leave columns out"
    )]
    TooLarge,
    /// A row masks some values of a categorical column and shows others.
    #[error("row {0} masks only part of a categorical column")]
    PartlyMasked(usize),
    /// There cannot be this many folds.
    #[error(
        "the number of folds must be from 2 to the number of labelled rows, {rows}; not {folds}"
    )]
    Folds {
        /// The number asked for.
        folds: usize,
        /// The number of labelled rows.
        rows: usize,
    },
    /// The evaluator failed.
    #[error(transparent)]
    Sat(#[from] SatError),
    /// The evaluator disagrees with the search about the cost, which is a fault of this crate.
    #[error("the search puts the cost at {claimed} and the evaluator at {checked}")]
    Check {
        /// What the search found.
        claimed: f64,
        /// What the evaluator found.
        checked: f64,
    },
}

/// The hypothesis of `class` with the least cost on `sample`, or the best found by the deadline.
///
/// ```
/// use autodidact::learn::fit::{Costs, fit};
/// use autodidact::logic::{Class, Family};
/// use autodidact::sat::Deadline;
///
/// let sample = "10|1 11|1 1*|1 10|1 01|0 00|0 00|0 0*|0 *1|0".parse()?;
/// let best = fit(Class::of(Family::Conjunction), &sample, Costs::default(), 0, Deadline::NEVER)?;
/// assert!(best.is_optimal());
/// assert_eq!((best.cost, best.hypothesis.size()), (1.5, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the class has no search or the sample is too large for it. Running out of time is no error.
pub fn fit(
    class: Class,
    sample: &Sample,
    costs: Costs,
    seed: u64,
    deadline: Deadline,
) -> Result<Fit, FitError> {
    let rows = |flip| Rows::new(sample, costs, flip);
    let (rng, sign) = (seeded(seed, 0), class.monotone.then_some(true));
    let Found { hypothesis, cost, lower_bound } = match class.family {
        Family::Conjunction => minimise(terms::Terms::new(&rows(false)?, 1, sign)?, rng, deadline),
        Family::TermDnf(k) => minimise(terms::Terms::new(&rows(false)?, k, sign)?, rng, deadline),
        Family::DecisionList(k) => {
            minimise(list::List::new(&rows(false)?, k, sign)?, rng, deadline)
        }
        Family::Parity => minimise(parity::Parity::new(&rows(false)?)?, rng, deadline),
        // A clause is the negation of a term of the opposite literals.
        Family::Disjunction => {
            let found = minimise(
                terms::Terms::new(&rows(true)?, 1, sign.map(|sign| !sign))?,
                rng,
                deadline,
            );
            let Formula::Dnf { terms } = &found.hypothesis else {
                unreachable!("terms make a DNF")
            };
            Found { hypothesis: Formula::Cnf { clauses: terms.map(|&lit| !lit) }, ..found }
        }
        _ => return Err(FitError::Unsupported(class)),
    };
    let score = score(&hypothesis, sample)?;
    let (claimed, checked) = (in_conflicts(cost), costs.of(&score, hypothesis.size()));
    if claimed != checked {
        return Err(FitError::Check { claimed, checked });
    }
    Ok(Fit { hypothesis, score, cost: checked, lower_bound: in_conflicts(lower_bound) })
}

fn score(hypothesis: &Formula, sample: &Sample) -> Result<Score, SatError> {
    Ok(Score::of(&eval::values(hypothesis, sample, Deadline::NEVER)?, sample.labels()))
}
