//! The hypothesis of least cost, for samples that no hypothesis fits.
//!
//! Fewest conflicts alone overfits, and wins by abstaining. So the cost is
//! conflicts + a · abstentions + s · size, minimised by branch and bound over sets of rows.

use itertools::Itertools;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::Narrowed;
use crate::class::Class;
use crate::error::{Error, Result};
use crate::eval;
use crate::eval::Score;
use crate::logic::{Formula, Hypothesis, Label, Sample, Truth, seeded};
use crate::run::Deadline;
pub use crate::search::fit::Costs;
use crate::search::fit::bound::Found;
use crate::search::fit::{Cost, MAX_TOTAL, Problem, Stakes, in_conflicts};

/// A search for a target with any number of values.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub class: Class,
    /// Its own labels are ignored.
    pub sample: &'a Sample,
    /// One a row. A row without one does not count.
    pub labels: &'a [Option<Label>],
    /// One a class. It multiplies the cost of conflicts and abstentions on the rows with that label.
    pub weights: &'a [f64],
    pub costs: Costs,
    /// The most literals. The optimum and the lower bound are then among such hypotheses.
    pub max_size: Option<usize>,
    /// A member of the class, within `max_size`, to beat.
    pub start: Option<&'a Hypothesis>,
    pub seed: u64,
    /// Hears the best cost and the lower bound now and then.
    pub watch: &'a (dyn Fn(f64, f64) + Sync),
}

/// The best hypothesis that was found for a [`Task`]. It is optimal if the bound reaches the cost.
#[derive(Clone, Debug)]
pub(crate) struct Solution {
    pub hypothesis: Hypothesis,

    /// As [`eval::verdicts`] gives them.
    pub verdicts: Vec<Truth>,
    pub cost: f64,
    pub lower_bound: f64,
}

impl Task<'_> {
    /// The hypothesis of least cost, or the best found by `deadline`.
    pub(crate) fn solve(&self, deadline: Deadline) -> Result<Solution> {
        let stakes = self.stakes()?;
        let Found { hypothesis, cost, lower_bound } = self.search(&stakes, deadline)?;
        let (verdicts, checked) = self.judge(&hypothesis, &stakes)?;
        if cost != checked {
            let [claimed, checked] = [cost, checked].map(in_conflicts);
            return Err(Error::mismatch(format_args!(
                "the search puts the cost at {claimed} and the evaluator at {checked}"
            )));
        }

        // Rounding must not close the gap between two huge costs.
        let most = if lower_bound < cost { in_conflicts(cost).next_down() } else { f64::MAX };
        let (cost, lower_bound) = (in_conflicts(cost), in_conflicts(lower_bound).min(most));
        Ok(Solution { hypothesis, verdicts, cost, lower_bound })
    }

    /// What a row of each class costs.
    fn stakes(&self) -> Result<Vec<Stakes>> {
        let classes = self.weights.len();
        if !(2..=Label::MAX.into()).contains(&classes) {
            let range = format_args!("from 2 to {}", Label::MAX);
            return Err(Error::range("the number of classes", classes as f64, range));
        }
        let labels = self.labels.iter().flatten().map(|&label| usize::from(label));
        if self.labels.len() != self.sample.len() || labels.clone().any(|label| label >= classes) {
            return Err(Error::invalid("the labels do not match the rows and the classes"));
        }
        let stakes = self.weights.iter().map(|&weight| self.costs.stakes(weight));
        let stakes = stakes.collect::<Result<Vec<_>>>()?;
        let worst = labels.map(|label| stakes[label].conflict.max(stakes[label].abstention));
        let worst: u128 = worst.map(u128::from).sum();
        if worst > MAX_TOTAL.into() {
            let range = format_args!("at most {:.0}", in_conflicts(MAX_TOTAL));
            let total = worst as f64 * in_conflicts(1);
            return Err(Error::range("the most that the rows can cost", total, range));
        }
        Ok(stakes)
    }

    fn search(&self, stakes: &[Stakes], deadline: Deadline) -> Result<Found> {
        let (class, definition) = (self.class, self.class.definition());
        let fitter = definition
            .fitter()
            .ok_or_else(|| Error::Invalid(format!("fit takes {}; not {class}", classes())))?;
        if stakes.len() > 2 && !fitter.takes_many_classes() {
            return Err(Error::Invalid(format!(
                "the target has {} values, and {class} tells only two apart (use decision-list)",
                stakes.len()
            )));
        }
        let max_size = self.max_size.unwrap_or(usize::MAX);
        let start = match self.start {
            Some(start) if self.admits(start) && start.size() <= max_size => {
                Some((start, self.judge(start, stakes)?.1))
            }
            Some(_) => {
                return Err(Error::invalid("the first hypothesis is not among those searched"));
            }
            None => None,
        };
        let narrowed = Narrowed::of(class, self.sample).filter(|_| start.is_none());
        let found = fitter.fit(&Problem {
            sample: narrowed.as_ref().map_or(self.sample, |narrowed| &narrowed.sample),
            labels: self.labels,
            stakes,
            costs: self.costs,
            max_size,
            start,
            seed: self.seed,
            watch: &|cost, bound| (self.watch)(in_conflicts(cost), in_conflicts(bound)),
            deadline,
        })?;
        let Some(narrowed) = narrowed else { return Ok(found) };
        Ok(Found { hypothesis: found.hypothesis.map_literals(|lit| narrowed.wide(lit)), ..found })
    }

    /// Whether `hypothesis` is in the class, and speaks of this sample and target.
    fn admits(&self, hypothesis: &Hypothesis) -> bool {
        let classes = self.weights.len();
        hypothesis.width() <= self.sample.width()
            && match hypothesis {
                Hypothesis::Formula(formula) => classes == 2 && self.class.contains(formula),
                Hypothesis::Classes(list) => {
                    classes > 2
                        && list.classes().iter().all(|&class| usize::from(class) < classes)
                        && self.class.contains(&list.gives(0))
                }
            }
    }

    /// The evaluator's verdicts on `hypothesis`, and the cost that follows from them.
    fn judge(&self, hypothesis: &Hypothesis, stakes: &[Stakes]) -> Result<(Vec<Truth>, Cost)> {
        let verdicts = eval::verdicts(hypothesis, self.sample, self.labels, Deadline::NEVER)?;
        let cost = |(verdict, label): (&Truth, &Option<Label>)| match (verdict, *label) {
            (Truth::Zero, Some(label)) => stakes[usize::from(label)].conflict,
            (Truth::Star, Some(label)) => stakes[usize::from(label)].abstention,
            _ => 0,
        };
        let rows: Cost = verdicts.iter().zip(self.labels).map(cost).sum();
        Ok((verdicts, rows + self.costs.size(hypothesis.size())))
    }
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
    let task = Task {
        class,
        sample,
        labels: &sample.classes(),
        weights: &[1.0; 2],
        costs,
        max_size: None,
        start: None,
        seed,
        watch: &|_, _| {},
    };
    let Solution { hypothesis, verdicts, cost, lower_bound } = task.solve(deadline)?;
    let Hypothesis::Formula(hypothesis) = hypothesis else { unreachable!("there are two classes") };
    let score = Score::of_verdicts(&verdicts, task.labels);
    Ok(Fit { hypothesis, score, cost, lower_bound })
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

/// The rows that each of `folds` folds holds out, in order: the labelled rows, dealt at random into
/// parts with the same mix of labels.
pub(crate) fn deal(labels: &[Option<Label>], folds: usize, seed: u64) -> Result<Vec<Vec<usize>>> {
    let mut dealt = labels.iter().positions(Option::is_some).collect_vec();
    if !(2..=dealt.len()).contains(&folds) {
        let range = format_args!("from 2 to the number of labelled rows, {}", dealt.len());
        return Err(Error::range("the number of folds", folds as f64, range));
    }
    dealt.shuffle(&mut seeded(seed, 1));
    dealt.sort_by_key(|&row| labels[row]);
    let part = |fold| dealt[fold..].iter().copied().step_by(folds).sorted_unstable().collect();
    Ok((0..folds).map(part).collect())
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
    let round = |held_out: Vec<usize>| {
        let others = (0..sample.len()).filter(|row| held_out.binary_search(row).is_err());
        let fit = fit(class, &sample.select(others), costs, seed, deadline.start())?;
        Ok(Fold { held_out: score(&fit.hypothesis, &sample.select(held_out))?, fit })
    };
    deal(&sample.classes(), folds, seed)?.into_par_iter().map(round).collect()
}
