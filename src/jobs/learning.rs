//! Learning from start to end: the hypothesis or the clash, and the guarantees.

use std::time::Duration;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::data::summary;
use crate::class::Class;
use crate::error::{Error, Result};
use crate::eval;
use crate::eval::Score;
use crate::formats::table::{Coding, Kind, Model, Table};
use crate::jobs::numbers::Settled;
use crate::jobs::{Data, Given, Reading, Rule, numbers};
use crate::learn::bounds::Guarantee;
use crate::learn::{Algorithm, Checked, Goal, Outcome, bounds};
use crate::logic::{Formula, Hypothesis, Sample, Truth};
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
    pub fn model(&self) -> Option<Model<Hypothesis>> {
        self.rule.as_ref().map(|rule| rule.model(&self.data))
    }
}

/// Finds a hypothesis of `class` that conflicts with none of the `rows`, or rows that none fits.
///
/// # Errors
/// If an option is wrong, the rows cannot be read in time, or an answer fails its check.
pub fn learn(
    rows: impl Into<Given<Data>>,
    class: Class,
    options: &LearnOptions,
    deadline: Deadline,
) -> Result<Learning> {
    let deadline = deadline.start();
    options.learner.map(|learner| learner.accepts(class)).transpose()?;
    let guarantee =
        Guarantee::new(options.epsilon.unwrap_or(1.0), options.delta, options.concealment)?;
    let mut data = options.reading.labelled(rows.into(), deadline)?;
    data.require_two_classes()?;
    if data.numeric().is_none() {
        let coding = data.coding().clone();
        data = data.into_table(coding)?.into();
    }
    let held_out =
        options.holdout.map(|fraction| hold_out(&mut data, fraction, options.seed)).transpose()?;

    let oracle = Oracle::embedded(deadline);
    let run = |sample: &Sample, goal| match options.learner {
        Some(learner) => learner.run(class, sample, &oracle),
        None => crate::learn::learn(class, sample, goal, &oracle),
    };
    let rows = (0..data.labels().len()).collect_vec();
    let mut coding = data.coding().clone();
    let sample_size = options.epsilon.map(|_| {
        let width = match &data {
            Data::Frame(frame) => coding.domain().width() + frame.possible_cuts(&rows),
            Data::Table(table) => table.sample.width(),
        };
        guarantee.sample_size(class, width)
    });
    let settled = match data.numeric() {
        Some(frame) => numbers::learn(frame, options.goal, deadline, run),
        None => data.sample(&coding, &rows).and_then(|sample| {
            Ok(match run(&sample, options.goal)? {
                Outcome::Fits(found) => Settled::Fits(found, coding.clone()),
                Outcome::None(_) => Settled::None(rows.clone(), sample),
            })
        }),
    };
    let (mut hypothesis, mut clash, mut minimal, mut reason) = (None, None, false, None);
    match settled {
        Ok(Settled::Fits(found, used)) => {
            (minimal, coding, hypothesis) = (found.is_minimal, used, Some(found))
        }
        Ok(Settled::None(rows, sample)) => {
            let found = crate::learn::clash(
                class,
                &sample,
                &Oracle::embedded(deadline.within(Some(options.clash_time))),
            )?;
            (minimal, clash) =
                (found.is_minimal, Some(found.rows.iter().map(|&at| rows[at] + 1).collect()));
        }
        Err(Error::Undecided(why)) => reason = Some(why.to_string()),
        Err(error) => return Err(error),
    }

    let mut data = data.into_table(coding)?;
    data.notes.extend(coded_numbers(&data.coding).filter(|_| clash.is_some()));
    let rule =
        |found: &Checked| Rule::new(found.hypothesis.clone().into(), found.score, &data.coding);
    let holdout = hypothesis
        .as_ref()
        .zip(held_out)
        .map(|(found, rows)| Holdout::of(&found.hypothesis, &data.sample, &rows, options.delta));
    Ok(Learning {
        status: if hypothesis.is_some() {
            "consistent"
        } else if clash.is_some() {
            "none"
        } else {
            "unknown"
        },
        class: class.name(),
        k: class.family.k(),
        rule: hypothesis.as_ref().map(rule),
        clash,
        minimal,
        proper: hypothesis.as_ref().map(|found| class.contains(&found.hypothesis)),
        reason,
        holdout: holdout.transpose()?,
        sample_size,
        data,
    })
}

/// A note on the columns of numbers that got no cuts, which a "none" therefore does not cover.
fn coded_numbers(coding: &Coding) -> Option<String> {
    let are_numbers = |kind: &Kind| matches!(kind, Kind::Categorical { values } if values.iter().all(|value| value.parse::<f64>().is_ok()));
    let columns = coding
        .columns
        .iter()
        .filter(|column| are_numbers(&column.kind))
        .map(|column| &column.name)
        .collect_vec();
    (!columns.is_empty()).then(|| format!("the numbers in {} are taken for codes, with no cuts; the option `numeric` gives them cuts", columns.iter().join(", ")))
}

/// Takes the labels of a random `fraction` of the rows away, and returns them.
fn hold_out(data: &mut Data, fraction: f64, seed: u64) -> Result<Vec<(usize, Truth)>> {
    let labels = data.labels().into_owned();
    let rows =
        bounds::held_out(labels.iter().positions(Option::is_some).collect(), fraction, seed)?;
    for &row in &rows {
        match data {
            Data::Frame(frame) => frame.labels_mut()[row] = None,
            Data::Table(table) => table.sample.labels_mut()[row] = Truth::Star,
        }
    }
    Ok(rows.into_iter().map(|row| (row, (labels[row] == Some(1)).into())).collect())
}

impl Holdout {
    fn of(
        hypothesis: &Formula,
        sample: &Sample,
        rows: &[(usize, Truth)],
        delta: f64,
    ) -> Result<Self> {
        let values = eval::values(
            hypothesis,
            &sample.select(rows.iter().map(|&(row, _)| row)),
            Deadline::NEVER,
        )?;
        let score: Score = values.into_iter().zip(rows.iter().map(|&(_, label)| label)).collect();
        Ok(Self {
            rows: rows.len(),
            score,
            conflict_rate_bound: bounds::hoeffding_rate(score.conflicts, rows.len(), delta)?,
        })
    }
}
