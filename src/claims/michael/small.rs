//! What the checks share: functions as machine words, all rows of a width, and a parallel sweep.

use itertools::Itertools;
use num_rational::BigRational;
use rayon::prelude::*;

use crate::claims::{Context, Counterexample, Finding};
use crate::class::{Class, Family};
use crate::error::{Error, Result};
use crate::formats::{Names, text};
use crate::generate::concepts::Concepts;
use crate::learn;
use crate::learn::Answer;
use crate::logic::{Cube, Domain, Formula, Observation, Sample, Truth, TruthTable};
use crate::run::Deadline;
use crate::sat::Oracle;

pub type Checked = Result<Finding>;
/// An observation and its label.
pub type Labelled = (Cube, Truth);

pub const FUNCTIONS: Class = Class::of(Family::Function);

/// The entry of `by_size` for the size of the run.
pub fn pick<T: Copy>(context: &Context, by_size: [T; 3]) -> T {
    by_size[context.size - 1]
}

pub fn ratio(numerator: usize, denominator: usize) -> BigRational {
    BigRational::new(numerator.into(), denominator.into())
}

pub fn table(formula: &Formula, width: usize) -> u64 {
    TruthTable::of(formula, width).word()
}

pub fn parse(formula: &str) -> Result<Formula> {
    text::parse(formula, &Names::default()).map_err(Error::mismatch)
}

pub fn show(formula: &Formula) -> String {
    text::display(formula, &Names::default()).to_string()
}

/// The truth tables of a class.
pub fn tables(class: Class, width: usize) -> Result<Vec<u64>> {
    Ok(Concepts::of(class, width)?.tables().map(|table| table[0]).collect())
}

/// Each function of a class, as a truth table and as a formula.
pub fn functions(class: Class, width: usize) -> Result<Vec<(u64, Formula)>> {
    let concepts = Concepts::of(class, width)?;
    Ok((0..concepts.len())
        .map(|index| (concepts.table(index)[0], concepts.formula(index)))
        .collect())
}

/// All 3ⁿ observations.
pub fn cubes(width: usize) -> Vec<Cube> {
    let cells = std::iter::repeat_n(Truth::ALL, width).multi_cartesian_product();
    cells.map(|cells| Cube::of(Observation::from_iter(cells).row())).collect()
}

/// Every observation with each of `labels`.
pub fn rows(width: usize, labels: &[Truth]) -> Vec<Labelled> {
    cubes(width).into_iter().cartesian_product(labels.iter().copied()).collect()
}

pub fn sample(width: usize, rows: &[Labelled]) -> Sample {
    let mut sample = Sample::dense(Domain::boolean(width));
    for (cube, label) in rows {
        sample.push(cube.observation(width).row(), *label).expect("the widths are equal");
    }
    sample
}

pub fn labelled(sample: &Sample) -> Vec<Labelled> {
    sample.iter().map(|(row, label)| (Cube::of(row), label)).collect()
}

#[inline]
pub fn conflicts(table: u64, (cube, label): Labelled) -> bool {
    cube.value(table).conflicts_with(label)
}

pub fn fits(table: u64, rows: &[Labelled]) -> bool {
    !rows.iter().any(|&row| conflicts(table, row))
}

/// The answer of the library's complete learner.
pub fn learned(class: Class, sample: &Sample, deadline: Deadline) -> Result<Option<Formula>> {
    Ok(match learn::any(class, sample, &Oracle::embedded(deadline))? {
        Answer::Hypothesis(hypothesis) => Some(hypothesis),
        Answer::None(_) => None,
    })
}

/// A case whose rows `learn` can replay.
pub fn for_learn(description: impl Into<String>, class: Class, sample: &Sample) -> Counterexample {
    let k = class.family.k().map(|k| format!(" --k {k}")).unwrap_or_default();
    piped(description, sample, &format!("learn - --class {}{k}", class.name()))
}

/// A case whose formula `eval` can replay on its rows.
pub fn for_eval(
    description: impl Into<String>,
    formula: &Formula,
    sample: &Sample,
) -> Counterexample {
    let command = format!("eval --formula-format text <(echo '{}') -", show(formula));
    piped(description, sample, &command).formula(formula.clone())
}

fn piped(description: impl Into<String>, sample: &Sample, command: &str) -> Counterexample {
    let case = Counterexample::new(description).rows(sample);
    let rows = case.rows.iter().map(|row| format!("'{row}'")).join(" ");
    case.replay(format!("printf '%s\\n' {rows} | autodidact {command}"))
}

/// The cases counted so far, and the first of each kind that went wrong.
#[derive(Default)]
pub struct Tally {
    pub cases: u64,
    pub refutation: Option<Box<Counterexample>>,
    pub gap: Option<Box<Counterexample>>,
    /// The cases of whatever kind a check wants to report on.
    pub marked: u64,
}

impl Tally {
    /// Counts a case, which contradicts the claim unless it `holds`.
    #[inline]
    pub fn check(&mut self, holds: bool, case: impl FnOnce() -> Counterexample) {
        self.cases += 1;
        self.require(holds, case);
    }

    /// The same for one more condition on a case that is already counted.
    #[inline]
    pub fn require(&mut self, holds: bool, case: impl FnOnce() -> Counterexample) {
        if !holds && self.refutation.is_none() {
            self.refutation = Some(Box::new(case()));
        }
    }

    /// Records a case on which the proof `fails` as written.
    pub fn gap_if(&mut self, fails: bool, case: impl FnOnce() -> Counterexample) {
        if fails && self.gap.is_none() {
            self.gap = Some(Box::new(case()));
        }
    }

    /// Runs `visit` on all `items` in parallel. The result does not depend on the number of threads.
    pub fn sweep<T: Send>(
        &mut self,
        context: &Context,
        items: impl IntoParallelIterator<Item = T>,
        visit: impl Fn(&mut Self, T) -> Result<()> + Sync,
    ) -> Result<()> {
        let step = |mut tally, item| {
            context.deadline.check()?;
            visit(&mut tally, item).map(|()| tally)
        };
        let parts = items.into_par_iter().try_fold(Self::default, step);
        let swept = parts.try_reduce(Self::default, |first, second| Ok(first.then(second)))?;
        *self = std::mem::take(self).then(swept);
        Ok(())
    }

    fn then(self, later: Self) -> Self {
        Self {
            cases: self.cases + later.cases,
            refutation: self.refutation.or(later.refutation),
            gap: self.gap.or(later.gap),
            marked: self.marked + later.marked,
        }
    }

    pub fn finding(self, range: impl Into<String>) -> Finding {
        Finding::new(range, self.cases)
            .refuted_by(self.refutation.map(|case| *case))
            .gap_shown_by(self.gap.map(|case| *case))
    }
}

/// The verdict of a `check` on the smallest range.
#[cfg(test)]
pub fn verdict(check: impl FnOnce(&Context) -> Checked) -> crate::claims::Verdict {
    check(&Context { size: 1, seed: 0, deadline: Deadline::NEVER }).unwrap().verdict()
}
