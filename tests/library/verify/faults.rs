//! The checks can fail: each test plants one fault and expects `disagree`.

use super::{SAT, UNSAT, verifier};
use crate::error::Error;
use crate::learn::{Answer, NoFit};
use crate::logic::{Assignment, Class, Cnf, Formula, Lit, Sample, Var};
use crate::reduce::{Parity, SatReduction, Witness};
use crate::sat::{Claim, Deadline, Proof, Solver};
use crate::tests::common::formulas::cnf;
use crate::verify::{Verdict, Verifier};

#[track_caller]
fn disagrees(verifier: Verifier, formula: &str, cause: &str) {
    let report = verifier.verify("f", &cnf(formula), Deadline::NEVER);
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

impl SatReduction for Broken {
    fn class(&self) -> Class {
        Parity.class()
    }

    fn rows(&self, cnf: &Cnf) -> Result<Sample, Error> {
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
    let with = |broken: Broken| Verifier { reductions: vec![Box::new(broken)], ..verifier() };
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
        ..verifier()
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

    fn solve(&self, _: &Cnf, proof: &Proof, _: Deadline) -> Result<Claim, Error> {
        proof.derive(99, &[] as &[Lit], self.1);
        Ok(self.0.clone())
    }
}

#[test]
fn a_wrong_solver() {
    let with = |liar| Verifier { solver: Box::new(liar), ..verifier() };
    disagrees(
        with(Liar(Claim::Satisfiable(Assignment::default()), &[])),
        SAT,
        "model leaves clause 2 false",
    );
    disagrees(with(Liar(Claim::Refuted, &[])), UNSAT, "step 99 is not justified");
    disagrees(with(Liar(Claim::Refuted, &[1, 2])), SAT, "not unit");
    let second = Verifier { cross_check: Some(Box::new(Liar(Claim::Unproved, &[]))), ..verifier() };
    disagrees(second, SAT, "liar gives the opposite answer");
}
