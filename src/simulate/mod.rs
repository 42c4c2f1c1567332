//! Learning curves under a masking process, next to Occam's bound and that of Theorem 2.2.
//!
//! A trial plants a concept, learns from masked rows, and scores the hypothesis on fresh ones.

use itertools::Itertools;
use num_traits::ToPrimitive;
use rand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::class::Class;
use crate::error::{Error, Result, ensure};
use crate::eval::Score;
use crate::generate::concepts::Concepts;
use crate::generate::sample;
use crate::generate::sample::Planted;
use crate::learn::bounds::{Guarantee, ln_size};
use crate::learn::{Goal, Outcome};
use crate::logic::{Domain, Formula, Sample, SeededRng, Truth, seeded};
use crate::run::{Deadline, Shard, Stored};
use crate::sat::Oracle;
use crate::sensor::{Probability, Process, Sensor};
use crate::{eval, learn};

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
    /// When to stop. Each trial is an item.
    pub deadline: Deadline,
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
pub struct CurvePoint {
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

impl Stored for CurvePoint {
    const NAME: &str = "a result of simulate";
    const VERSION: u32 = 1;
    const KIND: Option<&str> = Some("simulate");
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
    /// Runs all trials with `rows` rows, in parallel.
    ///
    /// A trial has the same concept and test rows at every size.
    ///
    /// # Errors
    /// If a parameter is out of range, or the learner fails. Out of time is counted, and no error.
    pub fn point(&self, rows: usize) -> Result<CurvePoint> {
        let setting = self.setting()?;
        let trials =
            (0..self.trials as u64).into_par_iter().map(|trial| match self.trial(trial, rows) {
                Err(Error::Undecided(_)) => Ok(None),
                rates => rates.map(Some),
            });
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
        Ok(CurvePoint {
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
    pub fn setting(&self) -> Result<Setting> {
        ensure!(
            (1..=MAX_TRIALS).contains(&self.trials) && self.test_rows > 0,
            "there must be 1 to {MAX_TRIALS} trials, and at least one test row"
        );
        ensure!(
            self.concept.as_ref().is_none_or(|concept| self.class.contains(concept)),
            "the concept is not in the class {}",
            self.class
        );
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

    fn trial(&self, trial: u64, rows: usize) -> Result<Rates> {
        let deadline = self.deadline.start();
        deadline.check()?;
        let rng = &mut seeded(self.seed, trial);
        let random = || sample::concept(self.class, self.attributes, self.relevant, rng);
        let concept = self.concept.clone().unwrap_or_else(random);
        let planted = Planted {
            concept: &concept,
            width: self.attributes,
            density: self.density,
            sensor: &self.sensor,
        };
        let draw = |rows, rng: &mut SeededRng| -> Result<(Vec<Truth>, Sample)> {
            let (mut truths, mut sample) =
                (Vec::new(), Sample::dense(Domain::boolean(self.attributes)));
            planted.draw(rows, rng, deadline, |batch, labels| {
                truths.extend(labels);
                sample.append(batch);
                Ok(())
            })?;
            Ok((truths, sample))
        };
        let (_, training) = draw(rows, &mut seeded(rng.next_u64(), rows as u64))?;
        let (truths, test) = draw(self.test_rows, rng)?;
        let Outcome::Fits(found) =
            learn::learn(self.class, &training, self.goal, &Oracle::embedded(deadline))?
        else {
            return Err(Error::mismatch(
                "the learner finds no hypothesis, though the planted concept fits",
            ));
        };
        let values = eval::values(&found.hypothesis, &test, deadline)?;
        let (shown, whole) = (Score::of(&values, test.labels()), Score::of(&values, &truths));
        let share = |count: usize| count as f64 / self.test_rows as f64;
        Ok(Rates {
            conflict: share(shown.conflicts),
            error: share(whole.conflicts),
            abstention: share(whole.abstentions),
        })
    }
}
