//! The checks can fail: each test plants one fault and expects `disagree`.

use autodidact::learn::{Answer, NoFit};
use autodidact::logic::{Assignment, Class, Cnf, Formula, Lit, Sample, Var};
use autodidact::reduce::{Parity, ReduceError, Reduction, Witness};
use autodidact::sat::{Claim, Deadline, Proof, SatError, Solver};
use autodidact::verify::{Verdict, Verifier};

use crate::common::formulas::cnf;
use crate::{SAT, UNSAT, folder};

#[track_caller]
fn disagrees(verifier: Verifier, formula: &str, cause: &str) {
    let report = verifier.verify(&cnf(formula), Deadline::NEVER);
    assert_eq!((report.verdict, report.certified), (Verdict::Disagree, false), "{report:?}");
    assert!(report.causes.iter().any(|found| found.contains(cause)), "{:?}", report.causes);
}

#[derive(Clone, Copy, PartialEq)]
enum Broken {
    DropsLastClause,
    AddsImpossibleRow,
    LiftsNothing,
    WitnessOfComplement,
}

impl Reduction for Broken {
    fn class(&self) -> Class {
        Parity.class()
    }

    fn rows(&self, cnf: &Cnf) -> Result<Sample, ReduceError> {
        let mut rows = Parity.rows(cnf)?;
        if *self == Self::AddsImpossibleRow {
            rows.push_cells([], [], true.into());
        }
        Ok(rows.select(0..rows.len() - usize::from(*self == Self::DropsLastClause)))
    }

    fn lift(&self, cnf: &Cnf, hypothesis: &Formula) -> Assignment {
        if *self == Self::LiftsNothing {
            Assignment::default()
        } else {
            Parity.lift(cnf, hypothesis)
        }
    }

    fn witness(&self, cnf: &Cnf, model: &Assignment) -> Witness {
        Parity.witness(
            cnf,
            &model.0.iter().map(|value| value ^ (*self == Self::WitnessOfComplement)).collect(),
        )
    }
}

#[test]
fn a_wrong_reduction() {
    let with =
        |broken: Broken| Verifier { reductions: vec![Box::new(broken)], ..Verifier::default() };
    disagrees(with(Broken::DropsLastClause), UNSAT, "fails clause 4");
    disagrees(
        with(Broken::AddsImpossibleRow),
        SAT,
        "finds no hypothesis, but the formula has a model",
    );
    disagrees(with(Broken::LiftsNothing), SAT, "fails clause 2");
    disagrees(with(Broken::WitnessOfComplement), "p cnf 1 1\n1 0", "does not explain row 2");
}

#[test]
fn a_wrong_learner() {
    let answering = |answer: Answer| Verifier {
        learner: Box::new(move |_, _, _| Ok(answer.clone())),
        ..Verifier::default()
    };
    let parity = |attributes: &[usize]| {
        Answer::Hypothesis(Formula::Parity {
            attributes: attributes.iter().copied().map(Var::from_index).collect(),
        })
    };
    disagrees(answering(parity(&[0])), SAT, "parity: the hypothesis conflicts with row 2");
    disagrees(answering(parity(&[0, 2])), UNSAT, "parity: the hypothesis conflicts with row 6");
    disagrees(answering(parity(&[0, 2, 5, 6])), SAT, "parity: the hypothesis is not in the class");
    disagrees(
        answering(Answer::Hypothesis(Formula::constant(true))),
        SAT,
        "parity: the hypothesis is not in the class",
    );
    disagrees(answering(Answer::None(NoFit::Checked)), SAT, "finds no hypothesis");
}

struct Liar(Claim, &'static [i64]);

impl Solver for Liar {
    fn name(&self) -> String {
        "liar".into()
    }

    fn solve(&self, _: &Cnf, proof: &Proof, _: Deadline) -> Result<Claim, SatError> {
        proof.derive(99, &[] as &[Lit], self.1);
        Ok(self.0.clone())
    }
}

#[test]
fn a_wrong_solver() {
    let with = |liar| Verifier { solver: Box::new(liar), ..Verifier::default() };
    disagrees(
        with(Liar(Claim::Satisfiable(Assignment::default()), &[])),
        SAT,
        "model leaves clause 2 false",
    );
    disagrees(with(Liar(Claim::Refuted, &[])), UNSAT, "step 99 is not justified");
    disagrees(with(Liar(Claim::Refuted, &[1, 2])), SAT, "not unit");
    let second =
        Verifier { cross_check: Some(Box::new(Liar(Claim::Unproved, &[]))), ..Verifier::default() };
    disagrees(second, SAT, "liar gives the opposite answer");
}

#[test]
fn an_outside_solver_is_believed_as_far_as_its_evidence_goes() {
    let folder = folder();
    let unsat = "echo s UNSATISFIABLE";
    for (file, script, proof, code, verdict, certified) in [
        (
            "sat",
            "echo c hi; echo s SATISFIABLE; echo v 1; echo v 2 0; exit 10".to_owned(),
            "",
            0,
            "agree",
            true,
        ),
        ("sat", "echo s SATISFIABLE; echo v 1 2 3 0".to_owned(), "", 1, "disagree", false),
        ("unsat", "echo s SATISFIABLE".to_owned(), "", 1, "disagree", false),
        ("unsat", unsat.to_owned(), "", 0, "agree", false),
        (
            "unsat",
            format!("{unsat}; echo 5 1 0 1 2 0 6 0 5 3 4 0 > $2"),
            "{lrat}",
            0,
            "agree",
            true,
        ),
        ("unsat", format!("{unsat}; echo 5 0 0 > $2"), "{lrat}", 1, "disagree", false),
        ("unsat", unsat.to_owned(), "{lrat}", 1, "disagree", false),
        ("sat", "echo s UNKNOWN".to_owned(), "", 3, "undecided", false),
        ("sat", "kill -SEGV $$".to_owned(), "", 2, "error", false),
    ] {
        folder.write("solver.sh", &script);
        let record = folder
            .run(&format!("verify {file}.cnf --json --solver-cmd 'sh solver.sh {{cnf}} {proof}'"))
            .exits(code)
            .record();
        assert_eq!(
            (&record["verdict"], &record["certified"]),
            (&verdict.into(), &certified.into()),
            "{script}"
        );
    }
    folder
        .run("verify sat.cnf --solver-cmd no-such-solver")
        .refuses("no-such-solver did not start");
}
