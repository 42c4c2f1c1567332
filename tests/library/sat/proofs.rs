use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;

use crate::error::{Error, FailedCheck};
use crate::logic::Lit;
use crate::sat::{Checker, Deadline, ProofError, check_lrat};
use crate::tests::common::formulas::{any_cnf, any_lit, cnf, is_satisfiable};
use crate::tests::common::seeded_cases;

const ALL_FOUR: &str = "p cnf 2 4\n1 2 0\n1 -2 0\n-1 2 0\n-1 -2 0";

fn check(formula: &str, lrat: impl AsRef<[u8]>) -> Result<(), ProofError> {
    check_lrat(Arc::new(cnf(formula)), lrat.as_ref(), Deadline::NEVER).map_err(
        |error| match error {
            Error::Check(FailedCheck::Proof(error)) => error,
            other => panic!("{other}"),
        },
    )
}

#[test]
fn sound_proofs_are_accepted() {
    assert_eq!(check(ALL_FOUR, "5 1 0 1 2 0\r\nc note\n5 d 1 2 0\n6 0 5 3 4 0"), Ok(()));
    assert_eq!(
        check(ALL_FOUR, b"a\x0a\x02\x00\x02\x04\x00d\x02\x04\x00a\x0c\x00\x0a\x06\x08\x00"),
        Ok(())
    );
    // The tautology keeps its number.
    assert_eq!(check("p cnf 2 3\n2 -2 0\nc note\n1 0\n-1 0", "4 0 2 3 0"), Ok(()));
    assert_eq!(check("p cnf 1 2\n1 1 0\n-1 0", "3 0 1 2 0"), Ok(()));
}

#[test]
fn rat_steps_must_cover_every_resolvent() {
    let rest = "7 1 0 1 2 0\n8 0 7 3 4 0";
    assert_eq!(check(ALL_FOUR, format!("5 3 1 0 0\n6 -3 2 0 -5 1 0\n{rest}")), Ok(()));
    assert_eq!(
        check(ALL_FOUR, format!("5 3 1 0 0\n6 -3 2 0 0\n{rest}")),
        Err(ProofError::Unjustified(6))
    );
}

#[test]
fn unsound_proofs_are_rejected() {
    assert_eq!(check("p cnf 2 1\n1 2 0", "2 0 0"), Err(ProofError::Unjustified(2)));
    assert_eq!(
        check(ALL_FOUR, "5 1 0 1 2 0\n5 d 3 0\n6 0 5 3 4 0"),
        Err(ProofError::MissingClause(6, 3))
    );
    assert_eq!(
        check(ALL_FOUR, "5 1 0 1 2 0\n5 d 5 0\n6 0 5 3 4 0"),
        Err(ProofError::MissingClause(6, 5))
    );
    assert_eq!(check(ALL_FOUR, "5 0 1 2 3 4 0"), Err(ProofError::NotUnit(5, 1)));
    assert_eq!(check(ALL_FOUR, "4 1 0 1 2 0"), Err(ProofError::NumberInUse(4)));
    assert_eq!(check(ALL_FOUR, "5 1 0 1 2 0"), Err(ProofError::Incomplete));
    assert_eq!(check(ALL_FOUR, ""), Err(ProofError::Incomplete));
    let another = "p cnf 2 4\n1 2 0\n1 -2 0\n-1 2 0\n1 2 0";
    assert_eq!(check(another, "5 1 0 1 2 0\n6 0 5 3 4 0"), Err(ProofError::NotUnit(6, 4)));
}

#[test]
fn text_that_is_not_lrat_gets_its_line() {
    for (lrat, line) in [
        ("5 1 0 1 2 0\n6 0 5 3", 2),
        ("5 1 0 1 2 0\n\n6 x", 3),
        ("5 99999999999 0 0", 1),
        ("5 1 0 99999999999999999999 0", 1),
    ] {
        assert!(
            matches!(check(ALL_FOUR, lrat), Err(ProofError::Syntax { line: found, .. }) if found == line),
            "{lrat}"
        );
    }
}

proptest! {
    #![proptest_config(seeded_cases(1000))]

    #[test]
    fn accepted_lemmas_keep_a_formula_satisfiable(
        formula in any_cnf(3).prop_filter("satisfiable", is_satisfiable),
        steps in vec((vec(any_lit(4), 0..3), vec(-12..24i64, 0..4)), 40),
    ) {
        let mut checker = Checker::new(Arc::new(formula.clone()));
        let mut grown = formula;
        for (lemma, hints) in steps {
            let lemma: Vec<Lit> = lemma;
            if checker.derive(grown.clauses().len() as u64 + 1, &lemma, &hints).is_ok() {
                grown.push(lemma);
            }
        }
        prop_assert!(is_satisfiable(&grown) && !checker.is_refuted());
    }
}
