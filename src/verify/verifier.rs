//! Runs the solver and the learners on one formula and compares them.

use std::path::PathBuf;
use std::time::Instant;

use super::certificate::Draft;
use super::evidence::Instance;
use super::outcome::{Learned, Problem, Report, Status, Verdict};
use crate::formats::Input;
use crate::formats::dimacs::{self, Header};
use crate::learn::{self, Answer, LearnError, NoFit};
use crate::logic::{Class, Cnf, Sample};
use crate::reduce::{self, Reduction};
use crate::sat::{Cadical, Deadline, Decision, Oracle, Refutation, Solver};

/// A proper learner. It sees the class and the rows, and never the formula.
pub type Learner = dyn Fn(Class, &Sample, &Oracle<'_>) -> Result<Answer, LearnError> + Sync;

/// What to verify and with what. The default is Theorems 5.2 and 5.3 with the embedded CaDiCaL.
pub struct Verifier {
    /// The reductions to check.
    pub reductions: Vec<Box<dyn Reduction>>,
    /// The learner that gets their rows.
    pub learner: Box<Learner>,
    /// The solver of the formula and of the learner's clauses.
    pub solver: Box<dyn Solver>,
    /// A second solver that must give the formula the same answer.
    pub cross_check: Option<Box<dyn Solver>>,
    /// The folder in which each certified formula gets a [`certificate`](super::certificate).
    pub certificates: Option<PathBuf>,
    /// How to read DIMACS headers.
    pub header: Header,
}

impl Default for Verifier {
    fn default() -> Self {
        Self {
            reductions: vec![
                Box::new(reduce::Parity),
                Box::new(reduce::Unate::MonotoneDecisionList),
            ],
            learner: Box::new(learn::any),
            solver: Box::new(Cadical),
            cross_check: None,
            certificates: None,
            header: Header::Enforce,
        }
    }
}

impl Verifier {
    /// Verifies `cnf`. Whatever goes wrong is in the report.
    pub fn verify(&self, cnf: &Cnf, deadline: Deadline) -> Report {
        self.verify_named("formula", cnf, deadline)
    }

    /// Reads a DIMACS file and verifies it.
    pub fn verify_file(&self, input: &Input, deadline: Deadline) -> Report {
        let start = Instant::now();
        let mut report = match input.open().and_then(|source| dimacs::read(source, self.header)) {
            Ok(file) => self.verify_named(&input.to_string(), &file.cnf, deadline),
            Err(error) => Report::failed(Verdict::Error, error),
        };
        report.seconds.total = start.elapsed().as_secs_f64();
        report
    }

    /// Verifies `cnf`, and names its certificate after the file `name`.
    pub fn verify_named(&self, name: &str, cnf: &Cnf, deadline: Deadline) -> Report {
        let start = Instant::now();
        let learned = |reduction: &dyn Reduction| Learned {
            name: reduction.class().name(),
            ..Learned::default()
        };
        let mut report = Report {
            variables: Some(cnf.variables()),
            clauses: Some(cnf.clauses().len()),
            reductions: self.reductions.iter().map(AsRef::as_ref).map(learned).collect(),
            ..Report::default()
        };
        if let Err(problem) = self.run(name, cnf, deadline, &mut report) {
            report.note(problem);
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
        let unsaved = |error| Problem::error(error).about("certificate");
        let mut draft =
            self.certificates.as_deref().map(Draft::begin).transpose().map_err(unsaved)?;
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
            let instance = Instance::new(cnf, &**reduction);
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
                Some(draft.finish(name, cnf, &decision).map_err(unsaved)?.display().to_string());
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
                learned.assignment =
                    Some(instance.check_hypothesis(&hypothesis, oracle.deadline())?);
                let hypothesis = learned.hypothesis.insert(hypothesis);
                let model = report.model.as_ref().ok_or_else(|| {
                    Problem::disagreement(
                        "the hypothesis lifts to a model, but the solver says that there is none",
                    )
                })?;
                instance.check_witness(model, oracle.deadline())?;
                draft
                    .map_or(Ok(()), |draft| draft.add_hypothesis(instance, hypothesis))
                    .map_err(Problem::error)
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
                    .map_err(Problem::error)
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
    let encoding = learn::encoding(instance.reduction.class(), &instance.rows);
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
