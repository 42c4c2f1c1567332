//! Judging a learner.

use super::case::sample_of;
use super::fault::{Stop, as_text, guarded};
use super::pac::Trials;
use super::run::CaseRunner;
use super::samples::Samples;
use super::truth::GroundTruth;
use super::{Fault, Kind, NoAnswer, Options, Report, run};
use crate::class::Class;
use crate::error::{Error, Result};
use crate::eval;
use crate::logic::{Formula, Sample};

/// The widest of the caller's samples. A learner gets every cell written out.
const MAX_WIDTH: usize = 1 << 20;

/// A learner to be judged. Any `Fn(&Sample) -> Option<Formula>` is one.
///
/// In this process a panic counts as a crash, and nothing can time out.
pub trait Learner: Sync {
    /// A hypothesis that conflicts with no row of `sample`, or `None` if the class has none.
    ///
    /// # Errors
    /// If the learner breaks down.
    fn learn(&self, sample: &Sample) -> Result<Option<Formula>, NoAnswer>;

    /// Whether it must get one sample at a time, in order.
    fn is_serial(&self) -> bool {
        false
    }
}

impl<F: Fn(&Sample) -> Option<Formula> + Sync> Learner for F {
    fn learn(&self, sample: &Sample) -> Result<Option<Formula>, NoAnswer> {
        Ok(self(sample))
    }
}

/// Judges `learner` for `class` on generated samples, and then on the named samples of `data`.
///
/// All attributes count as free, as the learner is told of no categories.
///
/// # Errors
/// If a program cannot be started, a saved failure cannot be read, or an option is out of range.
pub fn learner(
    class: Class,
    learner: &(impl Learner + ?Sized),
    data: &[(String, Sample)],
    options: &Options,
) -> Result<Report<Sample>> {
    for (name, sample) in data {
        Error::past(
            sample.width(),
            MAX_WIDTH,
            format_args!("{name} has {} attributes", sample.width()),
        )?;
    }
    let free = |(name, sample): &(String, Sample)| {
        let rows = sample.iter().map(|(row, label)| (row.cells(), label));
        (name.clone(), sample_of(sample.width(), rows))
    };
    let truth = GroundTruth::new(class, options.timeout);
    let runner = Examination {
        learner,
        options,
        truth: &truth,
        samples: Samples { truth: &truth, options },
        trials: options.pac.map(|pac| Trials::new(class, pac, options)).transpose()?,
    };
    let mut report = run::run(class, &runner, &Vec::from_iter(data.iter().map(free)), options)?;
    if let Some(trials) = runner.trials.filter(|_| !report.stopped) {
        trials.conclude(&mut report);
    }
    Ok(report)
}

struct Examination<'a, L: ?Sized> {
    learner: &'a L,
    options: &'a Options,
    truth: &'a GroundTruth,
    samples: Samples<'a>,
    trials: Option<Trials<'a>>,
}

impl<L: Learner + ?Sized> Examination<'_, L> {
    /// The learner's answer, if nothing that `sample` can show is wrong with it.
    fn answer(&self, sample: &Sample) -> Result<Option<Formula>, Stop> {
        let answer = guarded(|| self.learner.learn(sample))?;
        let fault = match &answer {
            Some(hypothesis) => self.fault_of(hypothesis, sample)?,
            None if self.trials.is_some() || self.truth.fit(sample)?.is_none() => None,
            None => Some(Fault::new(Kind::WrongNone, "it says none, but a hypothesis fits")),
        };
        match fault {
            Some(fault) => Err(Stop::Fault(fault.answered(as_text(answer.as_ref())))),
            None => Ok(answer),
        }
    }

    fn fault_of(&self, hypothesis: &Formula, sample: &Sample) -> Result<Option<Fault>, Stop> {
        let (used, width) = (hypothesis.width(), sample.width());
        if used > width {
            let reason = format!("the hypothesis uses x{used}, and the attributes end at x{width}");
            return Ok(Some(Fault::new(Kind::OutsideClass, reason)));
        }
        // A PAC learner owes nothing on the rows that it was given.
        if self.trials.is_none() {
            let values = eval::values(hypothesis, sample, self.truth.deadline())?;
            let mut rows = values.iter().zip(sample.labels()).zip(1..);
            if let Some(((value, label), row)) =
                rows.find(|((value, label), _)| value.conflicts_with(**label))
            {
                let reason =
                    format!("row {row} is labelled {label}, but the hypothesis is {value} on it");
                return Ok(Some(Fault { row: Some(row), ..Fault::new(Kind::Conflict, reason) }));
            }
        }
        if self.options.improper || self.truth.contains(hypothesis)? {
            return Ok(None);
        }
        let reason = format!("the hypothesis is not a function of {}", self.truth.class);
        Ok(Some(Fault::new(Kind::OutsideClass, reason)))
    }
}

impl<L: Learner + ?Sized> CaseRunner for Examination<'_, L> {
    type Case = Sample;

    fn is_serial(&self) -> bool {
        self.learner.is_serial()
    }

    fn group(&self, index: usize) -> &'static str {
        if self.trials.is_some() { Trials::GROUP } else { self.samples.group(index).name() }
    }

    fn trial(&self, index: usize) -> Result<(Sample, Result<(), Stop>), Stop> {
        if let Some(trials) = &self.trials {
            return Ok(trials.run(index, |sample| self.answer(sample)));
        }
        let sample = self.samples.generate(index)?;
        let outcome = self.answer(&sample).map(drop);
        Ok((sample, outcome))
    }

    fn check(&self, sample: &Sample) -> Result<(), Stop> {
        if (self.options.realizable || self.trials.is_some()) && self.truth.fit(sample)?.is_none() {
            return Err(Stop::Skipped);
        }
        self.answer(sample).map(drop)
    }

    fn right_answer(&self, sample: &Sample) -> Option<String> {
        self.truth.fit(sample).ok().map(|answer| as_text(answer.as_ref()))
    }
}
