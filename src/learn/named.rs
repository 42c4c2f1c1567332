//! The paper's particular algorithms, by name.

use std::str::FromStr;

use super::{Checked, LearnError, check, winnow};
use crate::logic::{Class, Family, Sample};
use crate::sat::Deadline;

/// A learner that is not complete: where it finds nothing, a hypothesis may still fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Learner {
    /// [`winnow`], for thresholds.
    Winnow,
    /// Theorem 6.1's learner of k-term DNF as printed, whose answer can have more than k terms.
    Relevant,
    /// The repair of it that keeps to k terms.
    RelevantProper,
}

/// Why a name and a class select no learner.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LearnerError {
    /// No learner has this name.
    #[error("unknown learner {0:?}; the learners are winnow, relevant and relevant-proper")]
    Unknown(String),
    /// The learner is for other classes.
    #[error("the learner {} is for {}, not for {}", .0.name(), .0.classes(), .1)]
    WrongClass(Learner, Class),
}

impl Learner {
    /// The name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Winnow => "winnow",
            Self::Relevant => "relevant",
            Self::RelevantProper => "relevant-proper",
        }
    }

    const fn classes(self) -> &'static str {
        match self {
            Self::Winnow => "threshold and monotone-threshold",
            Self::Relevant | Self::RelevantProper => "term-dnf",
        }
    }

    /// Checks that this is a learner of `class`.
    ///
    /// # Errors
    /// If it is not.
    pub fn accepts(self, class: Class) -> Result<(), LearnerError> {
        let is_suited = match self {
            Self::Winnow => class.family == Family::Threshold,
            _ => matches!(class.family, Family::TermDnf(_)) && !class.monotone,
        };
        is_suited.then_some(()).ok_or(LearnerError::WrongClass(self, class))
    }

    /// Runs the learner, and checks its hypothesis.
    ///
    /// # Errors
    /// [`LearnError::NotFound`] if it has none that fits, or if `deadline` passes.
    pub fn run(
        self,
        class: Class,
        sample: &Sample,
        deadline: Deadline,
    ) -> Result<Checked, LearnError> {
        let (written_in, found) = match self {
            Self::Winnow => (class, winnow::learn(sample, class.monotone, deadline)?),
            Self::Relevant => (Class::of(Family::Function), None),
            Self::RelevantProper => (class, None),
        };
        match found.map(|hypothesis| check(written_in, hypothesis, sample)) {
            // These learners assume things of the rows, so a conflict is no fault of theirs.
            None | Some(Err(LearnError::Conflict { .. })) => Err(LearnError::NotFound(self)),
            Some(checked) => checked,
        }
    }
}

impl FromStr for Learner {
    type Err = LearnerError;

    fn from_str(name: &str) -> Result<Self, LearnerError> {
        let mut learners = [Self::Winnow, Self::Relevant, Self::RelevantProper].into_iter();
        learners.find(|l| l.name() == name).ok_or_else(|| LearnerError::Unknown(name.to_owned()))
    }
}
