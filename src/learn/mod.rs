//! Proper learners: a hypothesis with no consistency conflict, or evidence that the class has none.
//!
//! [`learn`] returns a small, checked hypothesis, and [`clash()`] explains a "none". [`any`] is the
//! bare decision procedure. Each class has fast paths in front of a complete search.

mod algorithm;
pub mod bounds;
mod clash;
pub mod fit;
mod goal;
mod narrow;
mod prune;
pub mod reduction;
pub mod relevant;
pub mod winnow;

pub use self::algorithm::Algorithm;
pub use self::clash::{Clash, clash};
pub use self::goal::{Checked, Goal, Outcome, check, learn};
use self::narrow::Narrowed;
use crate::class::Class;
use crate::error::Result;
use crate::logic::{Sample, Truth};
use crate::sat::Oracle;
pub use crate::search::{Answer, NoFit};

/// The first hypothesis of `class` that the complete learner finds for `sample`.
///
/// # Errors
/// If the oracle's deadline passes, its solver fails, or the search is past a limit.
pub fn any(class: Class, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
    if let Some(narrowed) = Narrowed::of(class, sample) {
        return Ok(match any(class, &narrowed.sample, oracle)? {
            Answer::Hypothesis(hypothesis) => Answer::Hypothesis(narrowed.widen(&hypothesis)),
            none => none.checked(),
        });
    }
    let (definition, value) = (class.definition(), sample.labels().contains(&Truth::One));
    if !(value && sample.labels().contains(&Truth::Zero))
        && let Some(constant) = definition.constant(value, sample.width())
    {
        return Ok(Answer::Hypothesis(constant));
    }
    definition.learn(sample, oracle)
}
