//! The paper's particular algorithms, by name.

use std::str::FromStr;

use super::{LearnError, NoFit, Outcome, check, relevant, winnow};
use crate::logic::{Class, Family, Sample};
use crate::sat::Oracle;

/// An algorithm to run in place of the complete learner of a class.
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
    /// [`LearnError::NotFound`] if it has none that fits and cannot rule one out, or if time runs out.
    pub fn run(
        self,
        class: Class,
        sample: &Sample,
        oracle: &Oracle<'_>,
    ) -> Result<Outcome, LearnError> {
        let checked = match (self, class.family) {
            (Self::Winnow, _) => match winnow::learn(sample, class.monotone, oracle.deadline())? {
                Some(hypothesis) => check(class, hypothesis, sample),
                None => Err(LearnError::NotFound(self)),
            },
            (Self::RelevantProper, Family::TermDnf(k)) => {
                match relevant::proper(k, sample, oracle)? {
                    Some(hypothesis) => check(class, hypothesis, sample),
                    None => return Ok(Outcome::None(NoFit::Checked)),
                }
            }
            (Self::RelevantProper, _) => Err(LearnError::NotFound(self)),
            // It assumes that rows hide just the irrelevant attributes, so a conflict is no fault of its own.
            (Self::Relevant, _) => {
                match check(Class::of(Family::Function), relevant::paper(sample), sample) {
                    Err(LearnError::Conflict { .. }) => Err(LearnError::NotFound(self)),
                    checked => checked,
                }
            }
        };
        checked.map(Outcome::Fits)
    }
}

impl FromStr for Learner {
    type Err = LearnerError;

    fn from_str(name: &str) -> Result<Self, LearnerError> {
        let mut learners = [Self::Winnow, Self::Relevant, Self::RelevantProper].into_iter();
        learners.find(|l| l.name() == name).ok_or_else(|| LearnerError::Unknown(name.to_owned()))
    }
}
