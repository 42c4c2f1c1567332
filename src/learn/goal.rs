//! From any hypothesis to a small or a smallest one, and the check that each must pass.

use super::{Answer, NoFit, any, prune};
use crate::class::Class;
use crate::error::{FailedCheck, Result};
use crate::eval;
use crate::eval::Score;
use crate::logic::{Formula, Sample};
use crate::run::Deadline;
use crate::sat::Oracle;

/// Which of the hypotheses that fit is wanted. Size is the number of literals or non-zero weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// The first that is found.
    Any,
    /// A small one, from which nothing can be dropped.
    #[default]
    Small,
    /// One of the least size, with a proof. For the class of all functions: a least DNF.
    Minimal,
}

/// A hypothesis that is written in its class and, by the evaluator, conflicts with no row.
#[derive(Clone, Debug)]
pub struct Checked {
    /// The formula.
    pub hypothesis: Formula,
    /// How often it is right, and how often it abstains.
    pub score: Score,
    /// Whether it is proved that no smaller hypothesis fits.
    pub is_minimal: bool,
}

/// What [`learn`] found.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// A hypothesis that fits.
    Fits(Checked),
    /// The class has none. [`clash`](super::clash()) finds the rows that are to blame.
    None(NoFit),
}

/// Learns a hypothesis of `class` that conflicts with no row of `sample`.
///
/// If time runs out once some hypothesis is known, the smallest so far is returned.
///
/// ```
/// use autodidact::learn::{Goal, Outcome, learn};
/// use autodidact::logic::{Class, Family, Sample};
/// use autodidact::sat::{Deadline, Oracle};
///
/// let sample: Sample = "1*0|1 110|1 0*0|0 111|0".parse()?;
/// let oracle = Oracle::embedded(Deadline::NEVER);
/// let outcome = learn(Class::of(Family::Conjunction), &sample, Goal::Minimal, &oracle)?;
/// let Outcome::Fits(found) = outcome else { panic!("x1 & !x3 fits") };
/// assert_eq!((found.hypothesis.size(), found.is_minimal), (2, true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Those of [`any`] and of [`check`].
pub fn learn(class: Class, sample: &Sample, goal: Goal, oracle: &Oracle<'_>) -> Result<Outcome> {
    if let Some(narrowed) = super::Narrowed::of(class, sample) {
        return Ok(narrowed.widen_outcome(learn(class, &narrowed.sample, goal, oracle)?));
    }
    let mut best = match any(class, sample, oracle)? {
        Answer::Hypothesis(hypothesis) => hypothesis,
        Answer::None(evidence) => return Ok(Outcome::None(evidence)),
    };
    let is_minimal = match improve(class, &mut best, sample, goal, oracle) {
        Err(error) if error.is_undecided() => false,
        proved => proved?,
    };
    Ok(Outcome::Fits(Checked { is_minimal, ..check(class, best, sample)? }))
}

/// Checks a hypothesis from any learner against `class` and against every row of `sample`.
///
/// # Errors
/// [`FailedCheck::Improper`] or [`FailedCheck::Conflict`].
pub fn check(class: Class, hypothesis: Formula, sample: &Sample) -> Result<Checked> {
    if !class.contains(&hypothesis) || hypothesis.width() > sample.width() {
        return Err(FailedCheck::Improper(class.to_string()).into());
    }
    let values = eval::values(&hypothesis, sample, Deadline::NEVER)?;
    let mut pairs = values.iter().zip(sample.labels());
    if let Some(index) = pairs.position(|(value, &label)| value.conflicts_with(label)) {
        return Err(FailedCheck::Conflict(index + 1).into());
    }
    Ok(Checked { score: Score::of(&values, sample.labels()), hypothesis, is_minimal: false })
}

/// Replaces `best` by ever smaller hypotheses, and says whether the last is proved the least.
fn improve(
    class: Class,
    best: &mut Formula,
    sample: &Sample,
    goal: Goal,
    oracle: &Oracle<'_>,
) -> Result<bool> {
    if goal == Goal::Any {
        return Ok(false);
    }
    loop {
        prune::prune(class, best, sample, oracle.deadline())?;
        // Where a constant fits, `any` has returned it.
        if best.size() <= 1 {
            return Ok(true);
        }
        if goal == Goal::Small {
            return Ok(false);
        }
        match class.definition().learn_within(best.size() - 1, sample, oracle)? {
            Answer::Hypothesis(smaller) => *best = smaller,
            Answer::None(_) => return Ok(true),
        }
    }
}
