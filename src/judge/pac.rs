//! The test of a learner that promises to be probably approximately consistent.
//!
//! Both steps err on the learner's side. A case is bad only if its conflicts are implausible at a
//! true rate of ε, and the run fails only if its bad cases are implausible at a rate of δ.

use std::sync::{Mutex, PoisonError};

use super::fault::{Stop, as_text};
use super::samples::World;
use super::{Failure, Fault, Kind, Options, Report};
use crate::class::Class;
use crate::error::{Error, Result};
use crate::eval;
use crate::eval::Score;
use crate::learn::bounds::Guarantee;
use crate::logic::{Formula, Sample, seeded};
use crate::run::{Deadline, lock};

/// The most rows that a PAC case may train or test on.
pub const MAX_PAC_ROWS: usize = 1_000_000;

/// The greatest probability that a learner which keeps its promise fails a run.
const FALSE_ALARM: f64 = 1e-6;
/// The greatest probability that a good hypothesis looks bad, as a fraction of δ.
const SLACK: f64 = 0.01;
/// The conflicts that a rate of ε gives on the fresh rows. It sets their number.
const EXPECTED_CONFLICTS: f64 = 200.0;
const WIDEST: usize = 8;

/// A learner's promise, given as many rows as Occam's bound asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pac {
    /// The greatest rate of conflicts with fresh rows.
    pub epsilon: f64,
    /// The greatest probability that the rate is higher.
    pub delta: f64,
}

pub(super) struct Trials<'a> {
    class: Class,
    pac: Pac,
    options: &'a Options,
    /// For each width that is used, the number of rows to learn from.
    sizes: Vec<(usize, usize)>,
    fresh_rows: usize,
    bad: Mutex<Bad>,
}

#[derive(Default)]
struct Bad {
    count: usize,
    /// The most conflicts, with the index of the case to break ties.
    worst: Option<((usize, usize), Failure<Sample>)>,
}

impl<'a> Trials<'a> {
    pub const GROUP: &'static str = "pac";

    pub fn new(class: Class, pac: Pac, options: &'a Options) -> Result<Self> {
        let guarantee = Guarantee::new(pac.epsilon, pac.delta, 0.0)?;
        let bounded = |rows: f64| {
            let what = format_args!("this epsilon and delta need {rows:e} rows a case");
            Error::past(rows as usize, MAX_PAC_ROWS, what).map(|()| rows as usize)
        };
        let widest = options.max_attributes.clamp(1, WIDEST);
        let size = |width| bounded(guarantee.sample_size(class, width)).map(|rows| (width, rows));
        let sizes = (widest.div_ceil(2)..=widest).map(size).collect::<Result<_, _>>()?;
        let fresh_rows = bounded((EXPECTED_CONFLICTS / pac.epsilon).ceil())?;
        Ok(Self { class, pac, options, sizes, fresh_rows, bad: Mutex::default() })
    }

    /// Runs case `index`. A bad one is only noted: alone it proves nothing.
    pub fn run(
        &self,
        index: usize,
        learn: impl FnOnce(&Sample) -> Result<Option<Formula>, Stop>,
    ) -> (Sample, Result<(), Stop>) {
        let rng = &mut seeded(self.options.seed, index as u64);
        let (width, rows) = self.sizes[index * self.sizes.len() / self.options.cases];
        let world = World::random(self.class, width, rng);
        let sample = world.draw(rows, rng);
        let outcome = learn(&sample).and_then(|answer| {
            let (fresh, deadline) =
                (world.draw(self.fresh_rows, rng), Deadline::after(Some(self.options.timeout)));
            let values =
                answer.as_ref().map(|found| eval::values(found, &fresh, deadline)).transpose()?;
            let conflicts = values.map(|values| Score::of(&values, fresh.labels()).conflicts);
            let is_bad =
                |count| tail(count, fresh.len(), self.pac.epsilon) < SLACK * self.pac.delta;
            if conflicts.is_none_or(is_bad) {
                let reason = match conflicts {
                    Some(count) => {
                        format!("it conflicts with {count} of {} fresh rows", fresh.len())
                    }
                    None => "it says none".to_owned(),
                };
                let failure = Failure {
                    group: Self::GROUP.to_owned(),
                    case: sample.clone(),
                    fault: Fault::new(Kind::Inaccurate, reason).answered(as_text(answer.as_ref())),
                    minimal: false,
                    flaky: false,
                    right_answer: Some(as_text(Some(&world.concept))),
                    saved: None,
                    replay: None,
                };
                self.note((conflicts.unwrap_or(usize::MAX), usize::MAX - index), failure);
            }
            Ok(())
        });
        (sample, outcome)
    }

    fn note(&self, rank: (usize, usize), failure: Failure<Sample>) {
        let mut bad = lock(&self.bad);
        bad.count += 1;
        if bad.worst.as_ref().is_none_or(|(worst, _)| rank > *worst) {
            bad.worst = Some((rank, failure));
        }
    }

    /// Fails a finished run that had too many bad cases.
    pub fn conclude(self, report: &mut Report<Sample>) {
        let Bad { count, worst } = self.bad.into_inner().unwrap_or_else(PoisonError::into_inner);
        let Some((_, mut failure)) = worst else { return };
        let Pac { epsilon, delta } = self.pac;
        let tally = report.tally(Self::GROUP);
        let cases = tally.passed + tally.failed + tally.undecided;
        if tail(count, cases, (1.0 + SLACK) * delta) < FALSE_ALARM {
            (tally.passed, tally.failed) = (tally.passed - count, tally.failed + count);
            failure.fault.reason = format!(
                "{count} of {cases} cases miss epsilon = {epsilon}, too many for delta = {delta}; in this one {}",
                failure.fault.reason
            );
            report.failures.push(failure);
        }
    }
}

/// Chernoff's bound on the probability of at least `hits` in `trials` that each hit with probability `p`.
fn tail(hits: usize, trials: usize, p: f64) -> f64 {
    let rate = hits as f64 / trials as f64;
    if rate <= p {
        return 1.0;
    }
    let part =
        |seen: f64, expected: f64| if seen > 0.0 { seen * (seen / expected).ln() } else { 0.0 };
    (-(trials as f64) * (part(rate, p) + part(1.0 - rate, 1.0 - p))).exp()
}
