//! Proper learners: a hypothesis with no consistency conflict, or evidence that the class has none.
//!
//! [`learn`] returns a small, checked hypothesis, and [`clash`] explains a "none". [`any`] is the
//! bare decision procedure. Each class has fast paths in front of a complete search.

pub mod bounds;
mod clash;
mod completion;
mod decision_list;
mod directions;
pub mod fit;
mod goal;
mod named;
mod normal_form;
mod parity;
mod prune;
pub mod reduction;
mod refine;
pub mod relevant;
mod slots;
mod template;
mod terms;
mod threshold;
pub mod winnow;

pub use self::clash::{Clash, clash};
pub use self::goal::{Checked, Goal, Outcome, check, learn};
pub use self::named::{Learner, LearnerError};
use crate::eval;
use crate::logic::{Class, Cnf, DecisionList, Family, Formula, Sample, Threshold, Truth};
use crate::sat::{Deadline, Oracle, Refutation, SatError};

/// Whether some hypothesis of a class fits a sample.
#[derive(Clone, Debug)]
pub enum Answer {
    /// This one conflicts with no row.
    Hypothesis(Formula),
    /// None does.
    None(NoFit),
}

/// The evidence that no hypothesis fits.
#[derive(Clone, Debug)]
pub enum NoFit {
    /// The oracle refuted the learner's [`encoding`].
    Refuted(Refutation),
    /// The learner checked an argument of its own, or the proof of a search in several rounds.
    Checked,
}

impl Answer {
    /// The same answer, where a refutation is not one of the learner's [`encoding`].
    fn checked(self) -> Self {
        match self {
            Self::None(NoFit::Refuted(proof)) if proof.certified => Self::None(NoFit::Checked),
            answer => answer,
        }
    }
}

/// Why a learner has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LearnError {
    /// Time ran out, or a solver failed.
    #[error(transparent)]
    Sat(#[from] SatError),
    /// The search would not fit in memory, or its answer in a formula.
    #[error("the search needs more than {limit} {what}, which is the limit")]
    TooLarge {
        /// What there are too many of.
        what: &'static str,
        /// How many there may be.
        limit: usize,
    },
    /// A learner that is not complete has no hypothesis.
    #[error("the learner {} found no hypothesis that fits; the complete learner decides", .0.name())]
    NotFound(Learner),
    /// The evaluator rejects the learner's hypothesis.
    #[error("the learner's hypothesis conflicts with row {row}")]
    Conflict {
        /// The first such row, counting from 1.
        row: usize,
    },
    /// The learner's hypothesis is not written in the class.
    #[error("the learner's hypothesis is not in the class {0}")]
    Improper(Class),
}

impl LearnError {
    const WIDE_WEIGHT: Self = Self::TooLarge { what: "bits in a weight", limit: 63 };

    /// Whether the learner stopped at a limit, as opposed to failing a check.
    pub fn is_undecided(&self) -> bool {
        matches!(self, Self::Sat(SatError::OutOfTime) | Self::TooLarge { .. } | Self::NotFound(_))
    }
}

/// The first hypothesis of `class` that the complete learner finds for `sample`.
///
/// # Errors
/// If the oracle's deadline passes, its solver fails, or the search is past a limit.
pub fn any(class: Class, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer, LearnError> {
    if let Some(constant) = constant(class, sample) {
        return Ok(Answer::Hypothesis(constant));
    }
    match class.family {
        Family::Parity => parity::learn(sample, oracle),
        // With no literal in a term there are only the constants.
        family if family.k() == Some(0) => Ok(Answer::None(NoFit::Checked)),
        Family::Threshold => threshold::learn(class.monotone, sample, oracle),
        Family::DecisionList(k) => decision_list::learn(k, class.monotone, sample, oracle),
        _ => normal_form::learn(class, sample, oracle),
    }
}

/// The clauses that [`any`] gives to the oracle first. They have a model if a hypothesis fits.
///
/// Saved certificates are compared with them, so for a reduction's rows they are part of that format.
pub fn encoding(class: Class, sample: &Sample) -> Option<Cnf> {
    match class.family {
        Family::Parity => parity::search::encoding(sample),
        Family::DecisionList(1) => Some(decision_list::search::encoding(sample, class.monotone)),
        Family::Threshold => Some(directions::Directions::new(sample, false).encoding),
        Family::Dnf(_) | Family::Cnf(_) | Family::ReadOnceDnf(_) | Family::ReadOnceCnf(_) => {
            normal_form::encoding(class, sample)
        }
        _ => None,
    }
}

/// The constant of `class` that fits, if the sample has one label only.
fn constant(class: Class, sample: &Sample) -> Option<Formula> {
    let value = sample.labels().contains(&Truth::One);
    if value && sample.labels().contains(&Truth::Zero) {
        return None;
    }
    match class.family {
        Family::Parity => (!value).then(|| Formula::Parity { attributes: Vec::new() }),
        Family::DecisionList(_) => Some(Formula::DecisionList(DecisionList::constant(value))),
        Family::Threshold => Some(Formula::Threshold(Threshold {
            weights: vec![0; sample.width()],
            threshold: (!value).into(),
        })),
        _ => {
            let form = normal_form::Form::of(class);
            Some(form.formula((value == form.label).then_some([])))
        }
    }
}

/// The indices of the rows with which `hypothesis` conflicts.
fn conflicts(
    hypothesis: &Formula,
    sample: &Sample,
    deadline: Deadline,
) -> Result<Vec<usize>, LearnError> {
    let values = eval::values(hypothesis, sample, deadline)?;
    let is_wrong = |&row: &usize| values[row].conflicts_with(sample.labels()[row]);
    Ok((0..sample.len()).filter(is_wrong).collect())
}

fn fits(hypothesis: &Formula, sample: &Sample, deadline: Deadline) -> Result<bool, LearnError> {
    // A hypothesis that does not fit usually conflicts with many rows, so a few show it.
    for probe in [128, 1024].into_iter().filter(|probe| 4 * probe <= sample.len()) {
        let some = sample.select((0..sample.len()).step_by(sample.len() / probe));
        if !conflicts(hypothesis, &some, deadline)?.is_empty() {
            return Ok(false);
        }
    }
    Ok(conflicts(hypothesis, sample, deadline)?.is_empty())
}
