//! Reductions between learning tasks (Michael, Definitions 4.2 to 4.5), as values.
//!
//! They turn a learner that needs complete rows into one that does not:
//!
//! ```
//! use autodidact::learn::reduction::{FillIn, TaskReduction};
//! use autodidact::logic::{Formula, Sample, Truth, Var};
//!
//! /// Valiant's elimination, which knows nothing of masked cells.
//! fn eliminate(sample: &Sample) -> Option<Formula> {
//!     let positives = || sample.labelled().filter(|&(_, _, label)| label);
//!     let survives = |x: &Var| positives().all(|(_, row, _)| row.get(*x) == Truth::One);
//!     Some(Formula::dnf([Var::all(sample.width()).filter(survives).map(Var::positive)]))
//! }
//!
//! let hypothesis = FillIn.lift(&"1*0|1 *11|1 0*1|0".parse()?, eliminate)?;
//! assert_eq!(hypothesis.map(|conjunction| conjunction.size()), Some(2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod substitutions;
mod syntax;

pub use self::substitutions::Substitutions;
use crate::error::Error;
use crate::logic::{Formula, Sample, Var};
use crate::search::completion::has_tied_gaps;

/// Why a reduction does not apply.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReductionError {
    /// The attributes of a category or a chain cannot be completed one by one.
    #[error(
        "a numeric or categorical cell is missing, and this reduction needs independent attributes"
    )]
    MaskedCategory,
    /// Filling in is sound only for monotone hypotheses.
    #[error("the hypothesis is not written as a monotone function")]
    NotMonotone,
    /// The hypothesis is in no basis: two of its parts depend on each other.
    #[error("two parts of the hypothesis share {0}")]
    SharedAttribute(Var),
    /// The hypothesis has an attribute that stands for no part.
    #[error("no part is substituted for {0}")]
    UnknownPart(Var),
    /// Formulas cannot nest a threshold function, or be nested in one.
    #[error("a threshold function combines with literals only")]
    NestedThreshold,
    /// A reduction to one task was combined with several.
    #[error("there are {0} tasks or hypotheses where there must be one")]
    Arity(usize),
    /// A part could not be evaluated, or a basis is too large.
    #[error(transparent)]
    Failed(#[from] Error),
}

impl From<ReductionError> for Error {
    fn from(error: ReductionError) -> Self {
        match error {
            ReductionError::Failed(error) => error,
            other => Self::invalid(other),
        }
    }
}

/// Definition 4.2: a learning task in terms of one or more others.
///
/// The [`hypothesis`](Self::hypothesis) conflicts with a row only if the hypothesis of some task
/// conflicts with that row's image.
pub trait TaskReduction {
    /// The instance mappings: the image of `sample` in each task, row for row.
    ///
    /// # Errors
    /// If the reduction does not apply to such rows.
    fn instances(&self, sample: &Sample) -> Result<Vec<Sample>, ReductionError>;

    /// The hypothesis mapping, from a hypothesis for each task.
    ///
    /// # Errors
    /// If they are outside the classes for which the reduction is sound.
    fn hypothesis(&self, learned: &[Formula]) -> Result<Formula, ReductionError>;

    /// Definition 4.3: whether no image has a masked attribute.
    fn is_total(&self) -> bool;

    /// Theorem 4.2: learns from `sample` by running `learner` on each image. `None` if it ever fails.
    ///
    /// # Errors
    /// Those of the two mappings.
    fn lift(
        &self,
        sample: &Sample,
        learner: impl FnMut(&Sample) -> Option<Formula>,
    ) -> Result<Option<Formula>, ReductionError>
    where
        Self: Sized,
    {
        let learned: Option<Vec<Formula>> = self.instances(sample)?.iter().map(learner).collect();
        learned.map(|learned| self.hypothesis(&learned)).transpose()
    }

    /// This reduction, which must have one task, followed by `next`.
    fn then<Next: TaskReduction>(self, next: Next) -> Then<Self, Next>
    where
        Self: Sized,
    {
        Then(self, next)
    }
}

/// Theorem 4.3: a monotone function fits a row iff it does once each masked cell takes the label's value.
///
/// A row with a masked label keeps it. The paper's image for it, `0…0|0`, would rule out the constant 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct FillIn;

impl TaskReduction for FillIn {
    fn instances(&self, sample: &Sample) -> Result<Vec<Sample>, ReductionError> {
        independent(sample)?;
        let mut filled = sample.emptied();
        for (row, label) in sample.iter() {
            let raised = row.masked.iter().filter(|_| label.known() == Some(true));
            filled.push_cells(row.ones.iter().chain(raised), [], label);
        }
        Ok(vec![filled])
    }

    fn hypothesis(&self, learned: &[Formula]) -> Result<Formula, ReductionError> {
        let hypothesis = only(learned)?;
        syntax::is_monotone(hypothesis)
            .then(|| hypothesis.clone())
            .ok_or(ReductionError::NotMonotone)
    }

    fn is_total(&self) -> bool {
        true
    }
}

/// Two reductions, one after the other: see [`TaskReduction::then`].
#[derive(Clone, Debug)]
pub struct Then<First, Next>(First, Next);

impl<First: TaskReduction, Next: TaskReduction> TaskReduction for Then<First, Next> {
    fn instances(&self, sample: &Sample) -> Result<Vec<Sample>, ReductionError> {
        self.1.instances(only(&self.0.instances(sample)?)?)
    }

    fn hypothesis(&self, learned: &[Formula]) -> Result<Formula, ReductionError> {
        self.0.hypothesis(&[self.1.hypothesis(learned)?])
    }

    fn is_total(&self) -> bool {
        self.1.is_total()
    }
}

fn only<T>(items: &[T]) -> Result<&T, ReductionError> {
    if let [only] = items { Ok(only) } else { Err(ReductionError::Arity(items.len())) }
}

fn independent(sample: &Sample) -> Result<(), ReductionError> {
    if has_tied_gaps(sample) { Err(ReductionError::MaskedCategory) } else { Ok(()) }
}
