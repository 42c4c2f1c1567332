//! Exact values of formulas on partial observations (Michael §2.1).
//!
//! The value is 0 or 1 if all completions of the row agree, and `*` otherwise. A completion gives
//! each masked categorical column of the [`Domain`] exactly one of its masked values, unless the
//! row shows one, and sets some first few of the masked cuts of each chain. Attributes past the width
//! of a row are 0.
//!
//! [`value`] and [`values`] answer one question. An [`Evaluator`] keeps what it learns about its
//! formula from one batch to the next.

mod classes;
pub(crate) mod cost;
mod evaluator;
mod evidence;
mod fallback;
mod form;
mod plane;
mod propagate;
mod query;
mod reference;
mod score;
mod search;
mod sliced;
mod split;

mod tally;
mod vector;

pub use classes::predictions;
pub(crate) use classes::verdicts;
pub(crate) use evaluator::Stages;
pub use evaluator::{Evaluator, Method};
pub(crate) use evidence::wrong;
pub use evidence::{Examiner, Explanation};
pub(crate) use plane::LANES;
pub use reference::reference;
pub use score::Score;
#[cfg(test)]
pub(crate) use vector::forced::with_each_kernel;

use crate::error::{Result, Undecided};
use crate::logic::{Domain, Formula, Row, Sample, Truth};
use crate::run::Deadline;

/// The value of `formula` on one row of `domain`.
///
/// ```
/// use autodidact::logic::{Domain, Formula, Observation, Truth, Var};
/// use autodidact::{eval, sat::Deadline};
///
/// let x = Var::from_index(0).positive();
/// let row: Observation = "*".parse()?;
/// let value = eval::value(&Formula::dnf([[x], [!x]]), row.row(), &Domain::boolean(1), Deadline::NEVER)?;
/// assert_eq!(value, Truth::One);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// [`Error::Undecided`](crate::Error::Undecided) if a search passes `deadline`.
pub fn value(
    formula: &Formula,
    row: Row<'_>,
    domain: &Domain,
    deadline: Deadline,
) -> Result<Truth> {
    Evaluator::new(formula, domain, Method::Auto).value(row, deadline)
}

/// The value of `formula` on each row of `sample`.
///
/// # Errors
/// [`Error::Undecided`](crate::Error::Undecided) if a search passes `deadline`.
pub fn values(formula: &Formula, sample: &Sample, deadline: Deadline) -> Result<Vec<Truth>> {
    let mut evaluator = Evaluator::new(formula, sample.domain(), Method::Auto);
    let values = evaluator.values(sample, deadline);
    if values.contains(&None) {
        return Err(deadline.check().err().unwrap_or(Undecided::OutOfTime).into());
    }
    Ok(values.into_iter().map(|value| value.unwrap_or(Truth::Star)).collect())
}
