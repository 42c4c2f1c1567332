//! The paper's particular algorithms, by name.

use std::str::FromStr;

use super::{NoFit, Outcome, check, relevant, winnow};
use crate::class::{Class, Family};
use crate::error::{Error, FailedCheck, Result, Undecided, ensure};
use crate::logic::Sample;
use crate::sat::Oracle;

/// An algorithm to run in place of the complete learner of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// [`winnow`], for thresholds.
    Winnow,
    /// Theorem 6.1's learner of k-term DNF as printed, whose answer can have more than k terms.
    Relevant,
    /// The repair of it that keeps to k terms.
    RelevantProper,
}

impl Algorithm {
    /// The name.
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
    pub fn accepts(self, class: Class) -> Result<()> {
        let is_suited = match self {
            Self::Winnow => class.family == Family::Threshold,
            Self::Relevant | Self::RelevantProper => {
                matches!(class.family, Family::TermDnf(_)) && !class.monotone
            }
        };
        ensure!(
            is_suited,
            "the learner {} is for {}, not for {class}",
            self.name(),
            self.classes()
        );
        Ok(())
    }

    /// Runs the learner, and checks its hypothesis.
    ///
    /// # Errors
    /// [`Undecided::GaveUp`] if it has none that fits and cannot rule one out, or if time runs out.
    pub fn run(self, class: Class, sample: &Sample, oracle: &Oracle<'_>) -> Result<Outcome> {
        self.accepts(class)?;
        if let Some(narrowed) = super::Narrowed::of(class, sample) {
            return Ok(narrowed.widen_outcome(self.run(class, &narrowed.sample, oracle)?));
        }
        let gave_up = || {
            let words = format!(
                "the learner {} found no hypothesis that fits; the complete learner decides",
                self.name()
            );
            Err(Undecided::GaveUp(words).into())
        };
        let checked = match self {
            Self::Winnow => match winnow::learn(sample, class.monotone, oracle.deadline())? {
                Some(hypothesis) => check(class, hypothesis, sample),
                None => gave_up(),
            },
            Self::RelevantProper => {
                match relevant::proper(class.family.k().unwrap_or(1), sample, oracle)? {
                    Some(hypothesis) => check(class, hypothesis, sample),
                    None => return Ok(Outcome::None(NoFit::Checked)),
                }
            }

            // It assumes that rows hide just the irrelevant attributes, so a conflict is no fault of its own.
            Self::Relevant => {
                match check(Class::of(Family::Function), relevant::paper(sample), sample) {
                    Err(Error::Check(FailedCheck::Conflict(_))) => gave_up(),
                    checked => checked,
                }
            }
        };
        checked.map(Outcome::Fits)
    }
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let all = [Self::Winnow, Self::Relevant, Self::RelevantProper];
        all.into_iter()
            .find(|algorithm| algorithm.name() == name)
            .ok_or_else(|| Error::unknown("learner", name, all.map(Self::name)))
    }
}
