//! What the learners of all classes are built from: completions, row generation, terms on sets of
//! rows, and the branch and bound of `fit`. Nothing here knows a class.

pub mod completion;
pub mod directions;
pub mod fit;
pub mod refine;
pub mod shrink;
pub mod slots;
pub mod template;
pub mod terms;

use crate::error::{Result, Undecided};
use crate::eval;
use crate::logic::{Formula, Sample};
use crate::run::Deadline;
use crate::sat::Refutation;

/// A threshold's weights are 64-bit integers.
pub const WIDE_WEIGHT: Undecided = Undecided::TooLarge { what: "bits in a weight", limit: 63 };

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
    /// The oracle refuted the learner's first encoding.
    Refuted(Refutation),
    /// The learner checked an argument of its own, or the proof of a search in several rounds.
    Checked,
}

impl Answer {
    /// The hypothesis, if there is one.
    pub fn hypothesis(self) -> Option<Formula> {
        if let Self::Hypothesis(hypothesis) = self { Some(hypothesis) } else { None }
    }
    /// The same answer, where a refutation is not one of the learner's first encoding.
    pub(crate) fn checked(self) -> Self {
        match self {
            Self::None(NoFit::Refuted(proof)) if proof.certified => Self::None(NoFit::Checked),
            answer => answer,
        }
    }
}

/// The indices of the rows with which `hypothesis` conflicts.
pub fn conflicts(hypothesis: &Formula, sample: &Sample, deadline: Deadline) -> Result<Vec<usize>> {
    let values = eval::values(hypothesis, sample, deadline)?;
    let is_wrong = |&row: &usize| values[row].conflicts_with(sample.labels()[row]);
    Ok((0..sample.len()).filter(is_wrong).collect())
}

pub fn fits(hypothesis: &Formula, sample: &Sample, deadline: Deadline) -> Result<bool> {
    // A hypothesis that does not fit usually conflicts with many rows, so a few show it.
    for probe in [128, 1024].into_iter().filter(|probe| 4 * probe <= sample.len()) {
        let some = sample.select((0..sample.len()).step_by(sample.len() / probe));
        if !conflicts(hypothesis, &some, deadline)?.is_empty() {
            return Ok(false);
        }
    }
    Ok(conflicts(hypothesis, sample, deadline)?.is_empty())
}
