//! Each job as one call: from a file or a value to an owned result.

mod data;
pub(crate) mod evaluate;
pub(crate) mod fitting;
mod formulas;
mod given;
mod learning;
mod numbers;
pub(crate) mod rule;

pub use data::{Data, Reading};
pub use evaluate::{
    EvalOptions, EvalSummary, Evaluation, Evidence, Measure, NamedLit, Prospect, annotate,
    evaluate, fill,
};
pub use fitting::{ClassWeights, CutsSearched, FitOptions, Fitting, FoldScore, Validation, fit};
pub use formulas::{ReduceOptions, recheck, reduce, verify};
pub use given::Given;
pub use learning::{Holdout, LearnOptions, Learning, learn};
pub use rule::{Rule, Support};

use crate::class::Class;
use crate::error::Result;
use crate::formats::Input;
use crate::logic::Sample;

/// Judges `learner` on generated samples, and then on the rows of `files`. The module
/// [`judge`](mod@crate::judge) also takes samples in memory, reductions and programs.
///
/// # Errors
/// If a file or a saved failure cannot be read, or an option is out of range.
pub fn judge(
    class: Class,
    learner: &(impl crate::judge::Learner + ?Sized),
    files: &[Input],
    options: &crate::judge::Options,
) -> Result<crate::judge::Report<Sample>> {
    let load = |file: &Input| {
        Ok((file.name(), Reading::default().load(file.clone(), options.deadline)?.sample))
    };
    crate::judge::learner(
        class,
        learner,
        &files.iter().map(load).collect::<Result<Vec<_>>>()?,
        options,
    )
}
