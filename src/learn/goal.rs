//! From any hypothesis to a small or a smallest one, and the check that each must pass.

use super::{Answer, LearnError, NoFit, any, decision_list, normal_form, parity, prune, threshold};
use crate::eval::{self, Score};
use crate::logic::{Class, Family, Formula, Sample};
use crate::sat::{Deadline, Oracle};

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
pub fn learn(
    class: Class,
    sample: &Sample,
    goal: Goal,
    oracle: &Oracle<'_>,
) -> Result<Outcome, LearnError> {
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
/// [`LearnError::Improper`] or [`LearnError::Conflict`].
pub fn check(class: Class, hypothesis: Formula, sample: &Sample) -> Result<Checked, LearnError> {
    if !class.contains(&hypothesis) || hypothesis.width() > sample.width() {
        return Err(LearnError::Improper(class));
    }
    let values = eval::values(&hypothesis, sample, Deadline::NEVER)?;
    let mut pairs = values.iter().zip(sample.labels());
    if let Some(index) = pairs.position(|(value, &label)| value.conflicts_with(label)) {
        return Err(LearnError::Conflict { row: index + 1 });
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
) -> Result<bool, LearnError> {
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
        match within(class, best.size() - 1, sample, oracle)? {
            Answer::Hypothesis(smaller) => *best = smaller,
            Answer::None(_) => return Ok(true),
        }
    }
}

fn within(
    class: Class,
    size: usize,
    sample: &Sample,
    oracle: &Oracle<'_>,
) -> Result<Answer, LearnError> {
    match class.family {
        Family::Parity => parity::learn_within(size, sample, oracle),
        Family::Threshold => threshold::learn_within(class.monotone, size, sample, oracle),
        Family::DecisionList(k) => {
            decision_list::learn_within(k, class.monotone, size, sample, oracle)
        }
        _ => normal_form::learn_within(class, size, sample, oracle),
    }
}
