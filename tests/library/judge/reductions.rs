//! Judging reductions in this process.

use itertools::Itertools;

use crate::judge::{Kind, Options};
use crate::logic::{Cnf, Lit, Truth};
use crate::reduce::{NAMES, Parity, SatReduction};
use crate::{judge, reduce};

#[test]
fn the_projects_reductions_pass() {
    for name in NAMES {
        let reduction = reduce::named(name, None).unwrap();
        let rows = |cnf: &Cnf| reduction.rows(cnf).unwrap();
        let options = Options { cases: 60, max_attributes: 10, ..Options::default() };
        let report = judge::reduction(reduction.class(), &rows, &[], &options).unwrap();
        report.assert_passed();
        assert_eq!(report.undecided(), 0, "{name}");
    }
}

#[test]
fn planted_faults_are_found_and_shrunk() {
    type Misread = fn(usize, &[Lit]) -> Option<Vec<Lit>>;
    let faults: [(Kind, usize, Misread); 5] = [
        (Kind::FalseSolution, 2, |index, clause| (index > 0).then(|| clause.to_vec())),
        (Kind::FalseSolution, 1, |_, clause| (!clause.is_empty()).then(|| clause.to_vec())),
        (Kind::LostSolution, 8, |_, clause| Some(clause.iter().copied().take(3).collect())),
        (Kind::LostSolution, 2, |_, clause| {
            Some(clause.iter().copied().unique_by(|l| l.var()).collect())
        }),
        (Kind::FalseSolution, 8, |_, clause| {
            clause.iter().all(|l| l.var().number() < 10).then(|| clause.to_vec())
        }),
    ];
    for ((kind, most, misread), seed) in faults.into_iter().cartesian_product(0..3) {
        let rows = |cnf: &Cnf| {
            let clauses =
                cnf.clauses().iter().enumerate().filter_map(|(i, clause)| misread(i, clause));
            Parity.rows(&Cnf::new(cnf.variables(), clauses.collect())).unwrap()
        };
        let options = Options { seed, ..Options::default() };
        let report = judge::reduction(Parity.class(), &rows, &[], &options).unwrap();
        let small = |failure: &judge::Failure<Cnf>| failure.case.clauses().len() <= most;
        assert!(report.failures.iter().any(|f| f.fault.kind == kind && small(f)), "{report}");
    }
}

#[test]
fn a_reduction_that_is_right_on_yes_instances_only_fails() {
    let rows = |cnf: &Cnf| {
        let rows = Parity.rows(cnf).unwrap();
        rows.select(
            (0..rows.len()).filter(|&row| rows.row(row).cells().all(|cell| cell != Truth::One)),
        )
    };
    let report = judge::reduction(Parity.class(), &rows, &[], &Options::default()).unwrap();
    assert!(
        report.failures.iter().any(|f| f.case.to_string() == "p cnf 1 2\n1 0\n-1 0\n"),
        "{report}"
    );
}
