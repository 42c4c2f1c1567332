//! Learning curves under a masking process, next to Occam's bound and that of Theorem 2.2.
//!
//! ```
//! use autodidact::claims::simulate::Simulation;
//! use autodidact::logic::{Class, Family};
//!
//! let simulation = Simulation::new(Class::of(Family::Conjunction), 8, "bernoulli:0.2".parse()?);
//! let point = simulation.point(200)?;
//! assert!(point.rates.unwrap().conflict <= point.occam_bound);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::time::Duration;

use itertools::Itertools;
use num_traits::ToPrimitive;
use rand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::eval::{self, Score};
use crate::generate::concepts::Concepts;
use crate::generate::sample::{self, SampleError};
use crate::learn::bounds::{BoundError, Guarantee, ln_size};
use crate::learn::{self, Goal, LearnError, Outcome};
use crate::logic::{Class, Formula, Sample, SeededRng, Truth, seeded};
use crate::sat::{Deadline, Oracle};
use crate::sensor::{Probability, Process, Sensor, SensorError};
use crate::shard::Shard;

/// The version of the [`Record`] format.
pub const FORMAT_VERSION: u32 = 1;
/// The most trials at one sample size.
pub const MAX_TRIALS: usize = 1_000_000;
/// Up to this many attributes the concealment is computed for the class, and not just bounded.
const EXACT_WIDTH: usize = 3;

/// An experiment: plant a concept, learn from masked rows, and test on fresh ones.
#[derive(Clone, Debug)]
pub struct Simulation {
    /// The class of the concept and of the hypothesis.
    pub class: Class,
    /// The number of attributes.
    pub attributes: usize,
    /// How many of them a random concept uses at most.
    pub relevant: usize,
    /// The concept of every trial, in place of random ones.
    pub concept: Option<Formula>,
    /// The probability that an attribute is 1.
    pub density: Probability,
    /// What masks the rows, in learning and in testing.
    pub sensor: Sensor,
    /// Which hypothesis the learner looks for.
    pub goal: Goal,
    /// The runs at each sample size.
    pub trials: usize,
    /// The fresh rows on which each run is scored.
    pub test_rows: usize,
    /// The rate that the Occam sample size is for.
    pub epsilon: f64,
    /// The probability with which the bounds may fail.
    pub delta: f64,
    /// The seed.
    pub seed: u64,
    /// The time allowed for each run.
    pub timeout: Option<Duration>,
}

/// Why a simulation has no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SimulateError {
    /// The number of trials or of test rows is out of range.
    #[error("there must be 1 to {MAX_TRIALS} trials, and at least one test row")]
    Counts,
    /// The given concept is not written in the class.
    #[error("the concept is not in the class {0}")]
    Improper(Class),
    /// The learner denies that the planted concept fits.
    #[error("the learner finds no hypothesis, though the planted concept fits")]
    NoFit,
    /// ε or δ is out of range.
    #[error(transparent)]
    Bound(#[from] BoundError),
    /// A sample is too large.
    #[error(transparent)]
    Sample(#[from] SampleError),
    /// The sensor does not suit the attributes.
    #[error(transparent)]
    Sensor(#[from] SensorError),
    /// The learner failed.
    #[error(transparent)]
    Learn(#[from] LearnError),
}

/// The `kind` field of a [`Record`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// `simulate`
    Simulate,
}

/// Shares of the test rows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rates {
    /// The hypothesis contradicts the shown label.
    pub conflict: f64,
    /// It contradicts the true label.
    pub error: f64,
    /// Its value is `*`.
    pub abstention: f64,
}

/// A line of `simulate --json`: the result at one sample size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// What sort of line this is.
    pub kind: Kind,
    /// The [`FORMAT_VERSION`] that wrote it.
    pub version: u32,
    /// The part of the run that it comes from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// What the records of one curve share.
    #[serde(flatten)]
    pub setting: Setting,
    /// The sample size.
    pub rows: usize,
    /// The trials that reached a limit, and are not in the rates.
    pub undecided: usize,
    /// The means over the other trials, if there are any.
    pub rates: Option<Rates>,
    /// The rates that a share 1 − δ of those trials stayed within.
    pub quantiles: Option<Rates>,
    /// With probability 1 − δ, no hypothesis that fits has a higher conflict rate.
    pub occam_bound: f64,
    /// Theorem 2.2's bound on the error rate: the mean conflict rate over η, if η is above 0.
    pub error_bound: Option<f64>,
}

/// The parameters of a curve, and what follows from them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    /// The class.
    pub class: String,
    /// The number of attributes.
    pub attributes: usize,
    /// How many of them a random concept uses at most.
    pub relevant: usize,
    /// The concept, if it was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub concept: Option<Formula>,
    /// The probability that an attribute is 1.
    pub density: f64,
    /// The sensor.
    pub sensor: String,
    /// Which hypothesis the learner looked for: `any`, `small` or `minimal`.
    pub goal: String,
    /// The runs at each sample size.
    pub trials: usize,
    /// The fresh rows on which each run was scored.
    pub test_rows: usize,
    /// The seed.
    pub seed: u64,
    /// ε.
    pub epsilon: f64,
    /// δ.
    pub delta: f64,
    /// The degree of concealment 1 − η, or a bound on it.
    pub concealment: f64,
    /// The degree as a fraction, where it was computed exactly.
    pub exact_concealment: Option<String>,
    /// The rows that bring the conflict rate to ε with probability 1 − δ, unless no float holds the number.
    pub occam_sample_size: Option<f64>,
    /// The same for the error rate, if η is above 0.
    pub accurate_sample_size: Option<f64>,
}

impl Simulation {
    /// 20 trials on uniform examples with 2,000 test rows, ε = 0.1 and δ = 0.05.
    pub fn new(class: Class, attributes: usize, sensor: Sensor) -> Self {
        Self {
            class,
            attributes,
            relevant: sample::DEFAULT_RELEVANT,
            concept: None,
            density: Probability::HALF,
            sensor,
            goal: Goal::default(),
            trials: 20,
            test_rows: 2000,
            epsilon: 0.1,
            delta: 0.05,
            seed: 0,
            timeout: None,
        }
    }

    /// Runs all trials with `rows` rows, in parallel.
    ///
    /// A trial has the same concept and test rows at every size.
    ///
    /// # Errors
    /// If a parameter is out of range, or the learner fails. Out of time is counted, and no error.
    pub fn point(&self, rows: usize) -> Result<Record, SimulateError> {
        let setting = self.setting()?;
        let trials = (0..self.trials as u64).into_par_iter().map(|trial| self.trial(trial, rows));
        let trials: Vec<Option<Rates>> = trials.collect::<Result<_, _>>()?;
        let decided = trials.into_iter().flatten().collect_vec();
        let summary = |of: &dyn Fn(Vec<f64>) -> f64| {
            let rate = |field: fn(&Rates) -> f64| {
                of(decided.iter().map(field).sorted_by(f64::total_cmp).collect())
            };
            (!decided.is_empty()).then(|| Rates {
                conflict: rate(|rates| rates.conflict),
                error: rate(|rates| rates.error),
                abstention: rate(|rates| rates.abstention),
            })
        };
        let rates = summary(&|rates| rates.iter().sum::<f64>() / rates.len() as f64);
        let beyond = (self.delta * decided.len() as f64) as usize;
        let eta = 1.0 - setting.concealment;
        Ok(Record {
            kind: Kind::Simulate,
            version: FORMAT_VERSION,
            shard: None,
            rows,
            undecided: self.trials - decided.len(),
            rates,
            quantiles: summary(&|rates| rates[rates.len().saturating_sub(beyond + 1)]),
            occam_bound: ((ln_size(self.class, self.attributes) - self.delta.ln()) / rows as f64)
                .min(1.0),
            error_bound: rates.filter(|_| eta > 0.0).map(|rates| (rates.conflict / eta).min(1.0)),
            setting,
        })
    }

    /// The parameters and the bounds, without running a trial.
    ///
    /// # Errors
    /// If a parameter is out of range.
    pub fn setting(&self) -> Result<Setting, SimulateError> {
        if !(1..=MAX_TRIALS).contains(&self.trials) || self.test_rows == 0 {
            return Err(SimulateError::Counts);
        }
        if self.concept.as_ref().is_some_and(|concept| !self.class.contains(concept)) {
            return Err(SimulateError::Improper(self.class));
        }
        sample::check_size(self.attributes, self.test_rows)?;
        let small = self.attributes <= EXACT_WIDTH && !self.sensor.needs_concept();
        let exact = match small.then(|| Concepts::of(self.class, self.attributes)) {
            Some(Ok(class)) => {
                let process = Process::of(&self.sensor, self.attributes, None)?;
                Some(process.concealment(class.tables().map(|table| table[0])))
            }
            _ => None,
        };
        let concealment = exact.as_ref().and_then(ToPrimitive::to_f64);
        let concealment = concealment.unwrap_or_else(|| self.sensor.concealment_bound());
        let guarantee = |concealment| Guarantee::new(self.epsilon, self.delta, concealment);
        let size = |guarantee: Guarantee| {
            Some(guarantee.sample_size(self.class, self.attributes)).filter(|size| size.is_finite())
        };
        Ok(Setting {
            class: self.class.to_string(),
            attributes: self.attributes,
            relevant: self.relevant.min(self.attributes),
            concept: self.concept.clone(),
            density: self.density.to_f64(),
            sensor: self.sensor.to_string(),
            goal: format!("{:?}", self.goal).to_lowercase(),
            trials: self.trials,
            test_rows: self.test_rows,
            seed: self.seed,
            epsilon: self.epsilon,
            delta: self.delta,
            concealment,
            exact_concealment: exact.map(|exact| exact.to_string()),
            occam_sample_size: size(guarantee(0.0)?),
            accurate_sample_size: guarantee(concealment).ok().and_then(size),
        })
    }

    fn trial(&self, trial: u64, rows: usize) -> Result<Option<Rates>, SimulateError> {
        let rng = &mut seeded(self.seed, trial);
        let random = || sample::concept(self.class, self.attributes, self.relevant, rng);
        let concept = self.concept.clone().unwrap_or_else(random);
        let draw = |rows, rng: &mut SeededRng| -> Result<(Vec<Truth>, Sample), SimulateError> {
            let examples = sample::examples(&concept, self.attributes, rows, self.density, rng)?;
            Ok((examples.labels().to_vec(), self.sensor.mask(&examples, Some(&concept), rng)?))
        };
        let (_, training) = draw(rows, &mut seeded(rng.next_u64(), rows as u64))?;
        let (truths, test) = draw(self.test_rows, rng)?;
        let oracle = Oracle::embedded(Deadline::after(self.timeout));
        let predict = || match learn::learn(self.class, &training, self.goal, &oracle)? {
            Outcome::Fits(found) => {
                Ok(Some(eval::values(&found.hypothesis, &test, oracle.deadline())?))
            }
            Outcome::None(_) => Ok::<_, LearnError>(None),
        };
        let values = match predict() {
            Err(error) if error.is_undecided() => return Ok(None),
            values => values?.ok_or(SimulateError::NoFit)?,
        };
        let (shown, whole) = (Score::of(&values, test.labels()), Score::of(&values, &truths));
        let share = |count: usize| count as f64 / self.test_rows as f64;
        Ok(Some(Rates {
            conflict: share(shown.conflicts),
            error: share(whole.conflicts),
            abstention: share(whole.abstentions),
        }))
    }
}
