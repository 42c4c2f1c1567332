//! The hypothesis of least cost, for samples that no hypothesis fits.
//!
//! Fewest conflicts alone overfits, and wins by abstaining. So the cost is
//! conflicts + a · abstentions + s · size, minimised by branch and bound over sets of rows.

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::Narrowed;
use crate::class::Class;
use crate::error::{Error, Result};
use crate::eval;
use crate::eval::Score;
use crate::logic::{Formula, Sample, seeded};
use crate::run::Deadline;
pub use crate::search::fit::Costs;
use crate::search::fit::bound::Found;
use crate::search::fit::in_conflicts;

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
) -> Result<Fit> {
    if let Some(narrowed) = Narrowed::of(class, sample) {
        let found = fit(class, &narrowed.sample, costs, seed, deadline)?;
        return Ok(Fit { hypothesis: narrowed.widen(&found.hypothesis), ..found });
    }
    let definition = class.definition();
    let fitter = definition
        .fitter()
        .ok_or_else(|| Error::Invalid(format!("fit takes {}; not {class}", classes())))?;
    let Found { hypothesis, cost, lower_bound } =
        fitter.fit(sample, costs, seeded(seed, 0), deadline)?;
    let score = score(&hypothesis, sample)?;
    let (claimed, checked) = (in_conflicts(cost), costs.of(&score, hypothesis.size()));
    if claimed != checked {
        return Err(Error::mismatch(format_args!(
            "the search puts the cost at {claimed} and the evaluator at {checked}"
        )));
    }
    Ok(Fit { hypothesis, score, cost: checked, lower_bound: in_conflicts(lower_bound) })
}

/// The classes that have a search, as a phrase.
pub(crate) fn classes() -> String {
    Class::names(|class| class.fitter().is_some())
}

fn score(hypothesis: &Formula, sample: &Sample) -> Result<Score> {
    Ok(Score::of(&eval::values(hypothesis, sample, Deadline::NEVER)?, sample.labels()))
}

/// One round of cross-validation.
#[derive(Clone, Debug)]
pub struct Fold {
    /// The fit to the other folds.
    pub fit: Fit,
    /// Its score on this one.
    pub held_out: Score,
}

pub(crate) fn check_folds(sample: &Sample, folds: usize) -> Result<()> {
    let labelled = sample.labelled().count();
    (2..=labelled).contains(&folds).ok_or_else(|| {
        Error::range(
            "the number of folds",
            folds as f64,
            format_args!("from 2 to the number of labelled rows, {labelled}"),
        )
    })
}

/// Deals the labelled rows at random into `folds` parts with the same mix of labels, and scores
/// on each the hypothesis fitted to the rest. Each fit is an item of `deadline`.
///
/// # Errors
/// As for [`fit`], and if there are fewer than two folds or more folds than labelled rows.
pub fn cross_validate(
    class: Class,
    sample: &Sample,
    costs: Costs,
    folds: usize,
    seed: u64,
    deadline: Deadline,
) -> Result<Vec<Fold>> {
    let mut dealt: Vec<(usize, bool)> =
        sample.labelled().map(|(row, _, label)| (row, label)).collect();
    check_folds(sample, folds)?;
    dealt.shuffle(&mut seeded(seed, 1));
    dealt.sort_by_key(|&(_, label)| label);
    let round = |fold| {
        let part = |held_out| {
            let places =
                dealt.iter().enumerate().filter(|(place, _)| (place % folds == fold) == held_out);
            sample.select(places.map(|(_, &(row, _))| row))
        };
        let fit = fit(class, &part(false), costs, seed, deadline.start())?;
        Ok(Fold { held_out: score(&fit.hypothesis, &part(true))?, fit })
    };
    (0..folds).into_par_iter().map(round).collect()
}
