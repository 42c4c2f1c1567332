//! Fitting from start to end: the rule of least cost, and its cross-validation.

use serde::{Serialize, Serializer};

use super::data::summary;
use crate::class::Class;
use crate::error::{Result, Undecided};
use crate::eval::Score;
use crate::formats::table::{Model, Table};
use crate::jobs::{Given, Reading, Rule};
use crate::learn::fit::{Costs, Fit, Fold, check_folds, cross_validate};
use crate::run::Deadline;

/// The settings of [`fit()`].
#[derive(Clone, Debug, Default)]
pub struct FitOptions {
    /// What an abstention and a literal cost.
    pub costs: Costs,
    /// The number of parts for cross-validation.
    pub folds: Option<usize>,
    /// The seed of the search and of the folds.
    pub seed: u64,
    /// How to read the rows.
    pub reading: Reading,
}

/// What [`fit()`] found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fitting {
    /// The name of the class.
    pub class: String,
    /// Whether the search proved that no rule costs less. In JSON, `status` is `optimal` or `feasible`.
    #[serde(rename = "status", serialize_with = "status")]
    pub is_optimal: bool,
    /// The cost of the rule.
    pub cost: f64,
    /// No rule of the class costs less than this.
    pub lower_bound: f64,
    /// The best rule that was found.
    #[serde(flatten)]
    pub rule: Rule,
    /// The rows as they were read.
    #[serde(flatten, serialize_with = "summary")]
    pub data: Table,
    /// The scores on held-out rows, unless the run was cancelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cross_validation: Option<Validation>,
}

/// Each part of the rows, scored by a rule that was fitted to the others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Validation {
    /// The sum over the folds.
    #[serde(flatten)]
    pub score: Score,
    /// Each fold.
    pub folds: Vec<FoldScore>,
}

/// One round of a [`Validation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct FoldScore {
    /// Whether its rule is proved to cost the least.
    #[serde(rename = "status", serialize_with = "status")]
    pub is_optimal: bool,
    /// The size of that rule.
    pub size: usize,
    /// Its score on the rows that were held out.
    #[serde(flatten)]
    pub score: Score,
}

fn status<S: Serializer>(is_optimal: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(if *is_optimal { "optimal" } else { "feasible" })
}

impl Fitting {
    /// The rule with the coding of its table, to save or to [`evaluate`](crate::evaluate).
    pub fn model(&self) -> Model {
        self.rule.model(&self.data)
    }
}

impl Validation {
    fn new(folds: &[Fold]) -> Self {
        let mut score = Score::default();
        folds.iter().for_each(|fold| score += fold.held_out);
        let scored = |Fold { fit, held_out }: &Fold| FoldScore {
            is_optimal: fit.is_optimal(),
            size: fit.hypothesis.size(),
            score: *held_out,
        };
        Self { score, folds: folds.iter().map(scored).collect() }
    }
}

/// Finds the rule of `class` with the least cost on the `rows`, or the best that time allows.
///
/// The search and each fold are the items of `deadline`, and get equal shares of its time.
///
/// # Errors
/// If the class has no search, an option is wrong, or the rows cannot be read in time.
pub fn fit(
    rows: impl Into<Given<Table>>,
    class: Class,
    options: &FitOptions,
    deadline: Deadline,
) -> Result<Fitting> {
    let FitOptions { costs, folds, seed, .. } = *options;
    let data = options.reading.labelled(rows.into(), deadline)?;
    folds.map(|folds| check_folds(&data.sample, folds)).transpose()?;
    let deadline = deadline
        .each(deadline.remaining().map(|left| left.div_f64(1.0 + folds.unwrap_or(0) as f64)));
    let best = crate::learn::fit::fit(class, &data.sample, costs, seed, deadline.start())?;
    let folds = folds
        .map(|folds| cross_validate(class, &data.sample, costs, folds, seed, deadline))
        .transpose()?;
    // Searches that were called off would make the class look worse than it is.
    let folds = folds.filter(|_| deadline.check() != Err(Undecided::Cancelled));
    let (is_optimal, Fit { hypothesis, score, cost, lower_bound }) = (best.is_optimal(), best);
    Ok(Fitting {
        class: class.name(),
        is_optimal,
        cost,
        lower_bound,
        rule: Rule::new(hypothesis, score, &data.coding),
        data,
        cross_validation: folds.as_deref().map(Validation::new),
    })
}
