//! Runs the solver and the learners on one formula and compares them.

use std::path::PathBuf;
use std::time::Instant;

use super::certificate::Draft;
use super::evidence::Instance;
use super::outcome::{Learned, Problem, Report, Status, Verdict};
use crate::class::Class;
use crate::error::{Error, Result};
use crate::formats::dimacs::Header;
use crate::formats::{Input, dimacs};
use crate::learn::{Answer, NoFit};
use crate::logic::{Cnf, Sample};
use crate::reduce::SatReduction;
use crate::run::Deadline;
use crate::sat::{Decision, Oracle, Refutation, Solver};
use crate::words::name_of;

/// A proper learner. It sees the class and the rows, and never the formula.
pub type ProperLearner = dyn Fn(Class, &Sample, &Oracle<'_>) -> Result<Answer> + Sync;

/// What to verify and with what.
pub struct Verifier {
    /// The reductions to check.
    pub reductions: Vec<Box<dyn SatReduction>>,
    /// The learner that gets their rows.
    pub learner: Box<ProperLearner>,
    /// The solver of the formula and of the learner's clauses.
    pub solver: Box<dyn Solver>,
    /// A second solver that must give the formula the same answer.
    pub cross_check: Option<Box<dyn Solver>>,
    /// The folder in which each certified formula gets a [`certificate`](super::certificate).
    pub certificates: Option<PathBuf>,
    /// How to read DIMACS headers.
    pub header: Header,
}

impl Verifier {
    /// Reads a DIMACS file and verifies it. Whatever goes wrong is in the report.
    pub fn verify_file(&self, input: &Input, deadline: Deadline) -> Report {
        let start = Instant::now();
        let mut report = match self.read(input, deadline) {
            Ok(cnf) => self.verify(&input.name(), &cnf, deadline),
            Err(error) => Report::unread(error),
        };
        report.seconds.total = start.elapsed().as_secs_f64();
        report
    }

    pub fn read(&self, input: &Input, deadline: Deadline) -> Result<Cnf> {
        Ok(dimacs::read(input.open_until(deadline)?, self.header)?.cnf)
    }

    /// Verifies `cnf`, and names its certificate after the file `name`.
    pub fn verify(&self, name: &str, cnf: &Cnf, deadline: Deadline) -> Report {
        let start = Instant::now();
        let learned = |reduction: &dyn SatReduction| Learned {
            name: reduction.class().name(),
            ..Learned::default()
        };
        let mut report = Report {
            variables: Some(cnf.variables()),
            clauses: Some(cnf.clauses().len()),
            reductions: self.reductions.iter().map(AsRef::as_ref).map(learned).collect(),
            ..Report::default()
        };
        let compacted = cnf.compacted();
        if let Err(problem) =
            self.run(name, compacted.as_ref().map_or(cnf, |(few, _)| few), deadline, &mut report)
        {
            report.note(problem);
        }
        if let Some((_, used)) = &compacted {
            for lit in
                report.reductions.iter_mut().flat_map(|learned| &mut learned.assignment).flatten()
            {
                *lit = used[lit.var().index()].lit(lit.is_positive());
            }
        }
        if (report.status, report.verdict) == (Status::Unknown, Verdict::Error) {
            report.status = Status::Error;
        }
        report.seconds.total = start.elapsed().as_secs_f64();
        report
    }

    fn run(
        &self,
        name: &str,
        cnf: &Cnf,
        deadline: Deadline,
        report: &mut Report,
    ) -> Result<(), Problem> {
        let unsaved = |error| Problem::from(Error::from(error)).about("certificate");
        let mut draft = self
            .certificates
            .as_deref()
            .map(|parent| Draft::begin(parent, deadline))
            .transpose()
            .map_err(unsaved)?;
        let mut oracle = Oracle::new(&*self.solver, deadline);
        if let Some(draft) = &draft {
            oracle = oracle.keep_proofs(draft.path());
        }
        let decision = timed(&mut report.seconds.solver, || oracle.decide(cnf))?;
        (report.status, report.certified, report.model) = match &decision {
            Decision::Satisfiable(model) => (Status::Sat, true, Some(model.clone())),
            Decision::Unsatisfiable(refutation) => (Status::Unsat, refutation.certified, None),
        };
        for (index, reduction) in self.reductions.iter().enumerate() {
            let instance = Instance::new(cnf, &**reduction, deadline);
            if let Err(problem) = instance.and_then(|instance| {
                self.compare(&instance, &oracle, index, report, draft.as_mut())
            }) {
                report.note(problem.about(&reduction.class().name()));
            }
        }
        if let Some(solver) = &self.cross_check {
            let second = Oracle::new(&**solver, deadline)
                .decide(cnf)
                .map_err(|error| Problem::from(error).about("cross-check"))?;
            if matches!(second, Decision::Satisfiable(_)) != report.model.is_some() {
                return Err(Problem::disagreement(format!(
                    "cross-check: {} gives the opposite answer",
                    solver.name()
                )));
            }
        }
        if let Some(draft) = draft.filter(|_| report.certified) {
            report.certificate =
                Some(name_of(draft.finish(name, cnf, &decision).map_err(unsaved)?));
        }
        Ok(())
    }

    /// Compares the learner's answer on one reduction's rows with the solver's, which is in `report`.
    fn compare(
        &self,
        instance: &Instance<'_>,
        oracle: &Oracle<'_>,
        index: usize,
        report: &mut Report,
        draft: Option<&mut Draft>,
    ) -> Result<(), Problem> {
        let class = instance.reduction.class();
        oracle.deadline().check()?;
        let answer =
            timed(&mut report.seconds.learners, || (self.learner)(class, &instance.rows, oracle))?;
        let learned = &mut report.reductions[index];
        learned.consistent = Some(matches!(answer, Answer::Hypothesis(_)));
        match answer {
            Answer::Hypothesis(hypothesis) => {
                learned.assignment = Some(
                    instance.check_hypothesis(&hypothesis, oracle.deadline())?.lits().collect(),
                );
                let hypothesis = learned.hypothesis.insert(hypothesis);
                let model = report.model.as_ref().ok_or_else(|| {
                    Problem::disagreement(
                        "the hypothesis lifts to a model, but the solver says that there is none",
                    )
                })?;
                instance.check_witness(model, oracle.deadline())?;
                draft
                    .map_or(Ok(()), |draft| draft.add_hypothesis(instance, hypothesis))
                    .map_err(|error| Error::from(error).into())
            }
            Answer::None(_) if report.model.is_some() => Err(Problem::disagreement(
                "the learner finds no hypothesis, but the formula has a model",
            )),
            Answer::None(no_fit) => {
                let refutation = refutation(no_fit, instance, oracle)?;
                report.certified &= refutation.certified;
                let draft = draft.filter(|_| report.certified);
                draft
                    .map_or(Ok(()), |draft| draft.add_refutation(instance, &refutation))
                    .map_err(|error| Error::from(error).into())
            }
        }
    }
}

/// A "none" that did not come from the oracle is not taken at its word: the oracle refutes the encoding.
fn refutation(
    no_fit: NoFit,
    instance: &Instance<'_>,
    oracle: &Oracle<'_>,
) -> Result<Refutation, Problem> {
    if let NoFit::Refuted(refutation) = no_fit {
        return Ok(refutation);
    }
    let encoding =
        instance.reduction.class().definition().encoding(&instance.rows, oracle.deadline())?;
    match encoding.map(|encoding| oracle.decide(&encoding)).transpose()? {
        Some(Decision::Unsatisfiable(refutation)) => Ok(refutation),
        _ => Err(Problem::disagreement(
            "the learner finds no hypothesis, but no proof bears that out",
        )),
    }
}

fn timed<T>(seconds: &mut f64, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *seconds += start.elapsed().as_secs_f64();
    result
}
