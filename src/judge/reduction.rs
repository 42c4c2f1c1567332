//! Judging a reduction: a formula is satisfiable iff some hypothesis fits its rows.

use itertools::Itertools;

use super::fault::{Stop, as_text, guarded};
use super::formulas::Formulas;
use super::run::CaseRunner;
use super::truth::GroundTruth;
use super::{Fault, Kind, NoAnswer, Options, Report, run};
use crate::class::Class;
use crate::error::Result;
use crate::logic::{Cnf, Sample};
use crate::sat::{Decision, Oracle};

/// A reduction to be judged. Any `Fn(&Cnf) -> Sample` is one.
pub trait Reducer: Sync {
    /// Rows that some hypothesis of the class fits iff `cnf` is satisfiable.
    ///
    /// # Errors
    /// If the reduction breaks down.
    fn reduce(&self, cnf: &Cnf) -> Result<Sample, NoAnswer>;

    /// Whether it must get one formula at a time, in order.
    fn is_serial(&self) -> bool {
        false
    }
}

impl<F: Fn(&Cnf) -> Sample + Sync> Reducer for F {
    fn reduce(&self, cnf: &Cnf) -> Result<Sample, NoAnswer> {
        Ok(self(cnf))
    }
}

/// Judges `reducer` for `class` on generated formulas, and then on the named ones of `data`.
///
/// ```
/// use autodidact::judge::{self, Options};
/// use autodidact::logic::Cnf;
///
/// let parity = autodidact::reduce::named("parity", None)?;
/// let rows = |cnf: &Cnf| parity.rows(cnf).unwrap();
/// judge::reduction(parity.class(), &rows, &[], &Options::default())?.assert_passed();
/// # Ok::<(), autodidact::Error>(())
/// ```
///
/// # Errors
/// If a program cannot be started or a saved failure cannot be read.
pub fn reduction(
    class: Class,
    reducer: &(impl Reducer + ?Sized),
    data: &[(String, Cnf)],
    options: &Options,
) -> Result<Report<Cnf>> {
    let truth = GroundTruth::new(class, options.timeout);
    run::run(class, &Examination { reducer, truth, formulas: Formulas { options } }, data, options)
}

struct Examination<'a, R: ?Sized> {
    reducer: &'a R,
    truth: GroundTruth,
    formulas: Formulas<'a>,
}

impl<R: Reducer + ?Sized> Examination<'_, R> {
    fn decide(&self, cnf: &Cnf) -> Result<Decision, Stop> {
        Ok(Oracle::embedded(self.truth.deadline()).decide(cnf)?)
    }
}

impl<R: Reducer + ?Sized> CaseRunner for Examination<'_, R> {
    type Case = Cnf;

    fn is_serial(&self) -> bool {
        self.reducer.is_serial()
    }

    fn group(&self, index: usize) -> &'static str {
        self.formulas.group(index).name()
    }

    fn trial(&self, index: usize) -> Result<(Cnf, Result<(), Stop>), Stop> {
        let cnf = self.formulas.generate(index);
        let outcome = self.check(&cnf);
        Ok((cnf, outcome))
    }

    fn check(&self, cnf: &Cnf) -> Result<(), Stop> {
        let rows = guarded(|| self.reducer.reduce(cnf))?;
        let fault = match (self.decide(cnf)?, self.truth.fit(&rows)?) {
            (Decision::Satisfiable(model), None) => {
                let model = model.lits().join(" ");
                let reason =
                    format!("the formula has the model {model}, but no hypothesis fits the rows");
                Fault::new(Kind::LostSolution, reason)
            }
            (Decision::Unsatisfiable(_), Some(hypothesis)) => {
                let hypothesis = as_text(Some(&hypothesis));
                let reason = format!("the formula is unsatisfiable, but the rows fit {hypothesis}");
                Fault::new(Kind::FalseSolution, reason)
            }
            _ => return Ok(()),
        };
        Err(Stop::Fault(fault.answered(rows)))
    }

    fn right_answer(&self, cnf: &Cnf) -> Option<String> {
        let some = matches!(self.decide(cnf).ok()?, Decision::Satisfiable(_));
        Some(format!("rows that {} hypothesis fits", if some { "some" } else { "no" }))
    }
}
