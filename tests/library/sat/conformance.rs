//! One suite for every solver.

use std::fs::File;
use std::io::BufReader;
use std::sync::Arc;
use std::time::Duration;

use proptest::test_runner::TestRunner;

use crate::error::{Error, Undecided};
use crate::generate::cnf::Recipe;
use crate::logic::{Cnf, seeded};
use crate::sat::{Cadical, Deadline, Decision, External, Oracle, Solver, Varisat, check_lrat};
use crate::tests::common::formulas::{any_cnf, cnf, is_satisfiable, pigeonhole, random};
use crate::tests::common::{Folder, seeded_cases};

fn conforms(solver: &dyn Solver, proves: bool) {
    let folder = Folder::new();
    let expect = |formula: &Cnf, satisfiable: bool| match Oracle::new(solver, Deadline::NEVER)
        .keep_proofs(folder.path(""))
        .decide(formula)
        .unwrap()
    {
        Decision::Satisfiable(model) => {
            assert!(satisfiable, "{formula}");
            assert_eq!(
                (model.0.len(), formula.first_falsified(&model)),
                (formula.variables(), None)
            );
        }
        Decision::Unsatisfiable(refutation) => {
            assert!(!satisfiable, "{formula}");
            assert_eq!((refutation.certified, refutation.lrat().is_some()), (proves, proves));
            if let Some(lrat) = refutation.lrat() {
                let lrat = BufReader::new(File::open(lrat).unwrap());
                check_lrat(Arc::new(formula.clone()), lrat, Deadline::NEVER).unwrap();
            }
        }
    };
    expect(&cnf("p cnf 0 0"), true);
    expect(&cnf("p cnf 0 1\n0"), false);
    expect(&cnf("p cnf 9 1\n-4 0"), true);
    expect(&cnf("p cnf 9 4\n9 -9 0\n7 7 0\n7 0\n-7 0"), false);
    let check = |formula: Cnf| {
        expect(&formula, is_satisfiable(&formula));
        Ok(())
    };
    TestRunner::new(seeded_cases(150)).run(&any_cnf(7), check).unwrap();

    let rng = &mut seeded(0, 0);
    expect(&pigeonhole(7, 6).unwrap(), false);
    expect(&pigeonhole(7, 7).unwrap(), true);
    expect(&Recipe::ParityChains { length: 18, satisfiable: false }.formula(rng).unwrap(), false);
    expect(&Recipe::ParityChains { length: 18, satisfiable: true }.formula(rng).unwrap(), true);
    expect(
        &Recipe::Random { variables: 120, clauses: 700, k: 3, planted: true }.formula(rng).unwrap(),
        true,
    );
    expect(&random(120, 800, 3, rng).unwrap(), false);

    let hurried = Oracle::new(solver, Deadline::after(Some(Duration::from_millis(100))));
    assert!(matches!(
        hurried.decide(&pigeonhole(16, 15).unwrap()),
        Err(Error::Undecided(Undecided::OutOfTime))
    ));
}

#[test]
fn embedded_cadical() {
    conforms(&Cadical, true);
}

#[test]
fn embedded_varisat() {
    conforms(&Varisat, true);
}

#[test]
#[ignore = "needs the cadical program; .ci/run installs it and runs this"]
fn outside_cadical() {
    conforms(&External::new("cadical", ["-q"]), false);
}

#[test]
#[ignore = "needs the minisat program; .ci/run installs it and runs this"]
fn outside_minisat() {
    conforms(&External::new("minisat", ["-verb=0"]), false);
}
