//! Fitting from start to end: the rule of least cost, and its cross-validation.

mod search;
mod validation;

use itertools::Itertools;
use serde::{Serialize, Serializer};
pub use validation::{FoldScore, Validation};

use self::search::{Fitted, Search};
use super::data::summary;
use super::{Data, Given, Reading, Rule, Support};
use crate::class::Class;
use crate::error::{Error, Result, Undecided, ensure};
use crate::formats::table::{DEFAULT_CUTS, Model, Table};
use crate::learn::fit::deal;
use crate::logic::{Hypothesis, Label};
use crate::run::Deadline;

/// The settings of [`fit()`].
#[derive(Clone, Debug)]
pub struct FitOptions {
    /// What an abstention costs, where a conflict costs 1.
    pub abstain_cost: f64,
    /// What a literal costs. By default it grows with the root of the number of rows, as chance gains do.
    pub size_cost: Option<f64>,
    /// The most literals.
    pub max_size: Option<usize>,
    /// How many times a row of each class counts.
    pub class_weight: ClassWeights,
    /// The most cuts of a numeric column to search.
    pub cuts: usize,
    /// The number of parts for cross-validation.
    pub folds: Option<usize>,
    /// The seed of the search and of the folds.
    pub seed: u64,
    /// How to read the rows.
    pub reading: Reading,
}

impl Default for FitOptions {
    fn default() -> Self {
        let (size_cost, max_size, class_weight, folds, seed, reading) = Default::default();
        Self {
            abstain_cost: 0.5,
            size_cost,
            max_size,
            class_weight,
            cuts: DEFAULT_CUTS,
            folds,
            seed,
            reading,
        }
    }
}

/// How many times a row of each class counts.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum ClassWeights {
    /// Once.
    #[default]
    Equal,
    /// So that each class weighs the same in all.
    Balanced,
    /// As given for these values of the target, and once for the others.
    Given(Vec<(String, f64)>),
}

/// Reads `balanced`, or pairs as in `sick=10,well=0.5`.
impl std::str::FromStr for ClassWeights {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.eq_ignore_ascii_case("balanced") {
            return Ok(Self::Balanced);
        }
        // A class may have a comma or an equals sign in it, so a pair ends where a number does.
        let (mut pairs, mut start) = (Vec::new(), 0);
        for end in text.match_indices(',').map(|(at, _)| at).chain([text.len()]) {
            if let Some((class, weight)) = text[start..end].rsplit_once('=')
                && let Ok(weight) = weight.trim().parse()
            {
                pairs.push((class.trim().to_owned(), weight));
                start = end + 1;
            }
        }
        ensure!(
            start > text.len(),
            "expected balanced, or classes with weights as in sick=10,well=0.5"
        );
        Ok(Self::Given(pairs))
    }
}

/// What [`fit()`] found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fitting {
    /// The name of the class.
    pub class: String,
    /// Whether the search proved that no rule costs less, among those within `max_size` and over
    /// the `cuts` that it searched. In JSON, `status` is `optimal` or `feasible`.
    #[serde(rename = "status", serialize_with = "status")]
    pub is_optimal: bool,
    /// The cost of the rule.
    pub cost: f64,
    /// None of those rules costs less than this.
    pub lower_bound: f64,
    /// The best rule that was found.
    #[serde(flatten)]
    pub rule: Rule,
    /// The rows as they were read, with the cuts that the rule tests.
    #[serde(flatten, serialize_with = "summary")]
    pub data: Table,
    /// What a literal cost.
    pub size_cost: f64,
    /// The limit on the size, if there was one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_size: Option<usize>,
    /// The cuts, if a column is numeric.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cuts: Option<CutsSearched>,
    /// For a list, each rule and then the default. For any other formula, its 1s and then its 0s.
    pub rules: Vec<Support>,
    /// The scores on held-out rows, unless the run was cancelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cross_validation: Option<Validation>,
}

/// How much of the numeric columns a search covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct CutsSearched {
    /// The cuts that a rule could test.
    pub searched: usize,
    /// The gaps between the values of the labelled rows.
    pub possible: usize,
}

fn status<S: Serializer>(is_optimal: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(if *is_optimal { "optimal" } else { "feasible" })
}

impl Fitting {
    /// The rule with the coding of its table, to save or to [`evaluate`](crate::evaluate).
    pub fn model(&self) -> Model<Hypothesis> {
        self.rule.model(&self.data)
    }
}

/// Finds the rule of `class` with the least cost on the `rows`, or the best that time allows.
///
/// The search and each fold are the items of `deadline`, and get equal shares of its time. Give it
/// a limit where columns are numeric, since a proof can then be out of reach.
///
/// # Errors
/// If the class has no search, an option is wrong, or the rows cannot be read in time.
pub fn fit(
    rows: impl Into<Given<Data>>,
    class: Class,
    options: &FitOptions,
    deadline: Deadline,
) -> Result<Fitting> {
    watched(rows.into(), class, options, &|_, _| (), deadline)
}

/// The same, telling `watch` the best cost and the bound of the main search now and then.
pub fn watched(
    rows: Given<Data>,
    class: Class,
    options: &FitOptions,
    watch: &(dyn Fn(f64, f64) + Sync),
    deadline: Deadline,
) -> Result<Fitting> {
    ensure!(options.cuts > 0, "the option `cuts` must be at least 1");
    let data = options.reading.labelled(rows, deadline)?;
    if !class.definition().fitter().is_some_and(|fitter| fitter.takes_many_classes()) {
        data.require_two_classes()?;
    }
    let labels: Vec<Option<Label>> = data.labels().into_owned();
    let folds = options.folds.map(|folds| deal(&labels, folds, options.seed)).transpose()?;
    let shares = 1.0 + options.folds.unwrap_or(0) as f64;
    let deadline = deadline.each(deadline.remaining().map(|left| left.div_f64(shares)));

    let (search, all) =
        (Search { data: &data, labels: &labels, class, options }, (0..labels.len()).collect_vec());
    let Fitted { coding, hypothesis, score, cost, lower_bound, size_cost, cuts } =
        search.run(&all, watch, deadline.start())?;
    let validation = folds.map(|folds| Validation::new(&search, &folds, deadline)).transpose()?;
    let cuts = data
        .numeric()
        .map(|frame| CutsSearched { searched: cuts, possible: frame.possible_cuts(&all) });

    let data = data.into_table(coding)?;
    let rule = Rule::new(hypothesis, score, &data.coding);
    Ok(Fitting {
        class: class.name(),
        is_optimal: lower_bound >= cost,
        cost,
        lower_bound,
        rules: rule.support(&data)?,
        rule,
        data,
        size_cost,
        max_size: options.max_size,
        cuts,
        // Searches that were called off would make the class look worse than it is.
        cross_validation: validation.filter(|_| deadline.check() != Err(Undecided::Cancelled)),
    })
}
