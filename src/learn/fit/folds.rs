//! Cross-validation.

use std::time::Duration;

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::{Costs, Fit, FitError, fit, score};
use crate::eval::Score;
use crate::logic::{Class, Sample, seeded};
use crate::sat::Deadline;

/// One round of cross-validation.
#[derive(Clone, Debug)]
pub struct Fold {
    /// The fit to the other folds.
    pub fit: Fit,
    /// Its score on this one.
    pub held_out: Score,
}

/// Deals the labelled rows at random into `folds` parts with the same mix of labels, and scores
/// on each the hypothesis fitted to the rest. Each fit has the time `limit`.
///
/// # Errors
/// As for [`fit`], and if there are fewer than two folds or more folds than labelled rows.
pub fn cross_validate(
    class: Class,
    sample: &Sample,
    costs: Costs,
    folds: usize,
    seed: u64,
    limit: Option<Duration>,
) -> Result<Vec<Fold>, FitError> {
    let mut dealt: Vec<(usize, bool)> =
        sample.labelled().map(|(row, _, label)| (row, label)).collect();
    if !(2..=dealt.len()).contains(&folds) {
        return Err(FitError::Folds { folds, rows: dealt.len() });
    }
    dealt.shuffle(&mut seeded(seed, 1));
    dealt.sort_by_key(|&(_, label)| label);
    let round = |fold| {
        let part = |held_out| {
            let places =
                dealt.iter().enumerate().filter(|(place, _)| (place % folds == fold) == held_out);
            sample.select(places.map(|(_, &(row, _))| row))
        };
        let fit = fit(class, &part(false), costs, seed, Deadline::after(limit))?;
        Ok(Fold { held_out: score(&fit.hypothesis, &part(true))?, fit })
    };
    (0..folds).into_par_iter().map(round).collect()
}
