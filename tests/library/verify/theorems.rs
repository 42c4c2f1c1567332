use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::*;

use super::verifier;
use crate::error::Error;
use crate::logic::Cnf;
use crate::reduce;
use crate::reduce::{ReadOnce, SatReduction};
use crate::sat::{Cadical, Claim, Deadline, Proof, Solver, Varisat};
use crate::tests::common::formulas::{any_cnf, cnf, is_satisfiable};
use crate::tests::common::seeded_cases;
use crate::verify::{Status, Verdict, Verifier};

struct Counting(&'static AtomicUsize);

impl Solver for Counting {
    fn name(&self) -> String {
        "counting".into()
    }

    fn solve(&self, cnf: &Cnf, proof: &Proof, deadline: Deadline) -> Result<Claim, Error> {
        self.0.fetch_add(1, Ordering::Relaxed);
        Cadical.solve(cnf, proof, deadline)
    }
}

proptest! {
    #![proptest_config(seeded_cases(200))]

    #[test]
    fn every_reduction_agrees_with_brute_force(formula in any_cnf(4), k in 2..=3usize, second in any::<bool>()) {
        let reductions = reduce::NAMES.map(|name| reduce::named(name, Some(k)).unwrap()).into();
        let solver: Box<dyn Solver> = if second { Box::new(Varisat) } else { Box::new(Cadical) };
        let report = Verifier { reductions, solver, ..verifier() }.verify("f", &formula, Deadline::NEVER);
        let satisfiable = is_satisfiable(&formula);
        prop_assert_eq!((report.verdict, report.certified), (Verdict::Agree, true), "{:?}", report.causes);
        prop_assert_eq!(report.status, if satisfiable { Status::Sat } else { Status::Unsat });
        for learned in report.reductions {
            prop_assert_eq!(learned.consistent, Some(satisfiable));
            prop_assert_eq!(learned.assignment.map(|lifted| formula.first_falsified(&crate::logic::Assignment::from_lits(formula.variables(), lifted))), satisfiable.then_some(None));
        }
    }

    #[test]
    fn both_theorems_share_the_formulas_one_solver_run(formula in any_cnf(8)) {
        static RUNS: AtomicUsize = AtomicUsize::new(0);
        let verifier = Verifier { solver: Box::new(Counting(&RUNS)), ..verifier() };
        prop_assert!(verifier.verify("f", &formula, Deadline::NEVER).certified);
        // An empty clause is a complete row, which elimination finds before any encoding.
        let has_empty_clause = formula.clauses().iter().any(<[_]>::is_empty);
        prop_assert_eq!(RUNS.swap(0, Ordering::Relaxed), 1 + usize::from(has_empty_clause));
    }
}

#[test]
fn the_rows_are_the_papers() {
    let formula = cnf("p cnf 1 2\n1 1 0\n-1 0");
    for (name, rows) in [
        ("parity", "11|1 *0|1 0*|1"),
        ("monotone-decision-list", "00|0 11|0 **|1 *0|1 0*|1"),
        ("threshold", "00|0 11|0 **|1 *0|1 0*|1"),
        ("read-once-dnf", "000|0 100|0 010|0 001|0 011|0 110|1 101|1"),
        ("read-once-cnf", "000|1 100|1 010|1 001|1 011|1 110|0 101|0"),
    ] {
        let sample = reduce::named(name, None).unwrap().rows(&formula).unwrap();
        assert_eq!(sample, rows.parse().unwrap(), "{name}");
        assert!(sample.words().is_none(), "a reduction's rows are sparse");
    }
}

#[test]
fn read_once_rows_past_the_limit_are_refused() {
    for (k, formula) in [(2, "p cnf 5000 0"), (usize::MAX, "p cnf 30 0")] {
        assert!(matches!(ReadOnce::dnf(k).unwrap().rows(&cnf(formula)), Err(Error::Limit { .. })));
    }
    assert!(ReadOnce::cnf(1).is_err());
}
