//! Learning from start to end: the hypothesis or the clash, and the guarantees.

use std::time::Duration;

use serde::{Serialize, Serializer};

use super::data::summary;
use crate::class::Class;
use crate::error::{Error, Result};
use crate::eval;
use crate::eval::Score;
use crate::formats::table::{Model, Table};
use crate::jobs::{Given, Reading, Rule};
use crate::learn::bounds::Guarantee;
use crate::learn::{Algorithm, Checked, Goal, Outcome, bounds};
use crate::logic::{Formula, Sample};
use crate::run::Deadline;
use crate::sat::Oracle;

/// The settings of [`learn()`].
#[derive(Clone, Debug)]
pub struct LearnOptions {
    /// Which of the hypotheses that fit is wanted.
    pub goal: Goal,
    /// One algorithm of the paper, in place of the complete learner.
    pub learner: Option<Algorithm>,
    /// The time for narrowing a "none" down to a minimal set of rows.
    pub clash_time: Duration,
    /// The share of the rows that is kept from the learner, to bound the conflict rate on.
    pub holdout: Option<f64>,
    /// The error rate for which to give Occam's sample size.
    pub epsilon: Option<f64>,
    /// The probability that a guarantee fails.
    pub delta: f64,
    /// The concealment of the masking process, for `epsilon`.
    pub concealment: f64,
    /// The seed of the rows that are held out.
    pub seed: u64,
    /// How to read the rows.
    pub reading: Reading,
}

impl Default for LearnOptions {
    fn default() -> Self {
        Self {
            goal: Goal::Small,
            learner: None,
            clash_time: Duration::from_secs(30),
            holdout: None,
            epsilon: None,
            delta: 0.05,
            concealment: 0.0,
            seed: 0,
            reading: Reading::default(),
        }
    }
}

/// What [`learn()`] found: a `rule`, a `clash`, or else the `reason` why neither.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Learning {
    /// For JSON: `consistent`, `none` or `unknown`.
    pub(crate) status: &'static str,
    /// The name of the class.
    pub class: String,
    /// Its bound.
    pub k: Option<usize>,
    /// A checked hypothesis that conflicts with no row.
    #[serde(flatten, serialize_with = "rule_or_nulls")]
    pub rule: Option<Rule>,
    /// Rows that no hypothesis fits together, counting from 1.
    pub clash: Option<Vec<usize>>,
    /// Whether no smaller hypothesis fits, or each row of the clash is needed.
    pub minimal: bool,
    /// Whether the hypothesis is in the class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proper: Option<bool>,
    /// The limit that was reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The score on the rows that were held out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holdout: Option<Holdout>,
    /// The rows that guarantee the error rate `epsilon`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample_size: Option<f64>,
    /// The rows as they were read. Those that were held out have lost their labels.
    #[serde(flatten, serialize_with = "summary")]
    pub data: Table,
}

/// A hypothesis on rows that its learner never saw.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Holdout {
    /// Their number.
    pub rows: usize,
    /// Its score on them.
    #[serde(flatten)]
    pub score: Score,
    /// With probability 1 − δ, its true conflict rate is at most this (Hoeffding).
    pub conflict_rate_bound: f64,
}

/// Scripts expect the fields of a hypothesis also where there is none.
fn rule_or_nulls<S: Serializer>(rule: &Option<Rule>, serializer: S) -> Result<S::Ok, S::Error> {
    match rule {
        Some(rule) => rule.serialize(serializer),
        None => serializer.collect_map(
            ["hypothesis", "size", "conflicts", "abstentions", "correct"].map(|field| (field, ())),
        ),
    }
}

impl Learning {
    /// The hypothesis with the coding of its table, to save or to [`evaluate`](crate::evaluate).
    pub fn model(&self) -> Option<Model> {
        self.rule.as_ref().map(|rule| rule.model(&self.data))
    }
}

/// Finds a hypothesis of `class` that conflicts with none of the `rows`, or rows that none fits.
///
/// # Errors
/// If an option is wrong, the rows cannot be read in time, or an answer fails its check.
pub fn learn(
    rows: impl Into<Given<Table>>,
    class: Class,
    options: &LearnOptions,
    deadline: Deadline,
) -> Result<Learning> {
    let deadline = deadline.start();
    options.learner.map(|learner| learner.accepts(class)).transpose()?;
    let guarantee =
        Guarantee::new(options.epsilon.unwrap_or(1.0), options.delta, options.concealment)?;
    let mut data = options.reading.labelled(rows.into(), deadline)?;
    let hold_out = |fraction| bounds::hold_out(&mut data.sample, fraction, options.seed);
    let held_out = options.holdout.map(hold_out).transpose()?;
    let sample_size = options.epsilon.map(|_| guarantee.sample_size(class, data.sample.width()));
    let (rule, clash, minimal, proper, reason, holdout) = Default::default();
    let mut found = Learning {
        status: "unknown",
        class: class.name(),
        k: class.family.k(),
        rule,
        clash,
        minimal,
        proper,
        reason,
        holdout,
        sample_size,
        data,
    };
    let (sample, oracle) = (&found.data.sample, Oracle::embedded(deadline));
    let outcome = match options.learner {
        Some(learner) => learner.run(class, sample, &oracle),
        None => crate::learn::learn(class, sample, options.goal, &oracle),
    };
    match outcome {
        Ok(Outcome::Fits(Checked { hypothesis, score, is_minimal })) => {
            (found.status, found.minimal, found.proper) =
                ("consistent", is_minimal, Some(class.contains(&hypothesis)));
            found.holdout =
                held_out.map(|rows| Holdout::of(&hypothesis, &rows, options.delta)).transpose()?;
            found.rule = Some(Rule::new(hypothesis, score, &found.data.coding));
        }
        Ok(Outcome::None(_)) => {
            let clash = crate::learn::clash(
                class,
                sample,
                &Oracle::embedded(deadline.within(Some(options.clash_time))),
            )?;
            (found.status, found.minimal) = ("none", clash.is_minimal);
            found.clash = Some(clash.rows.iter().map(|index| index + 1).collect());
        }
        Err(Error::Undecided(reason)) => found.reason = Some(reason.to_string()),
        Err(error) => return Err(error),
    }
    Ok(found)
}

impl Holdout {
    fn of(hypothesis: &Formula, rows: &Sample, delta: f64) -> Result<Self> {
        let score = Score::of(&eval::values(hypothesis, rows, Deadline::NEVER)?, rows.labels());
        Ok(Self {
            rows: rows.len(),
            score,
            conflict_rate_bound: bounds::hoeffding_rate(score.conflicts, rows.len(), delta)?,
        })
    }
}
