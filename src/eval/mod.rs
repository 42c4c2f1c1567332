//! Exact values of formulas on partial observations (Michael §2.1).
//!
//! The value is 0 or 1 if all completions of the row agree, and `*` otherwise. A completion gives
//! each masked categorical column of the [`Domain`] exactly one of its masked values, unless the
//! row shows one. Attributes past the width of a row are 0.
//!
//! [`value`] and [`values`] answer one question. An [`Evaluator`] keeps what it learns about its
//! formula from one batch to the next.

pub mod cost;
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
pub mod stream;
mod tally;
mod vector;

pub use evaluator::{Evaluator, Limit, Method, Stages, UnknownMethod};
pub use evidence::{EvidenceError, Examiner, Explanation};
pub use reference::reference;
pub use score::Score;

use crate::logic::{Domain, Formula, Row, Sample, Truth};
use crate::sat::{Deadline, SatError};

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
/// [`SatError::OutOfTime`] if a search passes `deadline`.
pub fn value(
    formula: &Formula,
    row: Row<'_>,
    domain: &Domain,
    deadline: Deadline,
) -> Result<Truth, SatError> {
    Evaluator::new(formula, domain, Method::Auto).value(row, deadline)
}

/// The value of `formula` on each row of `sample`.
///
/// # Errors
/// [`SatError::OutOfTime`] if a search passes `deadline`.
pub fn values(
    formula: &Formula,
    sample: &Sample,
    deadline: Deadline,
) -> Result<Vec<Truth>, SatError> {
    let mut evaluator = Evaluator::new(formula, sample.domain(), Method::Auto);
    let values = evaluator.values(sample, Limit::Until(deadline));
    if values.contains(&None) {
        return Err(SatError::OutOfTime);
    }
    Ok(values.into_iter().map(|value| value.unwrap_or(Truth::Star)).collect())
}
