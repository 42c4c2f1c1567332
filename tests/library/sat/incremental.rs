use std::time::Duration;

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use rand::RngExt;

use crate::error::{Error, Undecided};
use crate::logic::{Cnf, Var, seeded};
use crate::sat::{Deadline, Encoder, Incremental};
use crate::tests::common::formulas::{any_cnf, any_lit, is_satisfiable, pigeonhole, random};
use crate::tests::common::seeded_cases;

proptest! {
    #![proptest_config(seeded_cases(200))]

    #[test]
    fn every_answer_between_additions_is_right(formula in any_cnf(6), questions in vec(vec(any_lit(7), 0..4), 30)) {
        let mut solver = Incremental::certified(7);
        let mut so_far = Cnf::default();
        for (clause, assumptions) in formula.clauses().iter().zip(questions) {
            solver.add(clause);
            so_far.add(clause);
            let mut assumed = so_far.clone();
            let satisfiable = solver.solve(&assumptions, Deadline::NEVER).unwrap();
            // A core must have no model, and a model must satisfy every assumption.
            assumptions.iter().filter(|&&lit| satisfiable || solver.failed(lit)).for_each(|&lit| assumed.push([lit]));
            prop_assert_eq!(satisfiable, is_satisfiable(&assumed));
            prop_assert!(!satisfiable || assumed.first_falsified(&solver.model(7)).is_none());
        }
    }
}

/// Long enough for CaDiCaL to eliminate variables and then bring their clauses back.
#[test]
fn proofs_survive_inprocessing() {
    let rng = &mut seeded(1, 0);
    let (mut checked, mut plain) = (Incremental::certified(150), Incremental::new(150));
    let mut answers = [0, 0];
    for (index, clause) in random(150, 640, 3, rng).unwrap().clauses().iter().enumerate() {
        checked.add(clause);
        plain.add(clause);
        if index > 500 {
            let assumptions =
                [(); 4].map(|()| Var::from_index(rng.random_range(0..150)).lit(rng.random()));
            let answer = checked.solve(&assumptions, Deadline::NEVER).unwrap();
            assert_eq!(answer, plain.solve(&assumptions, Deadline::NEVER).unwrap());
            answers[usize::from(answer)] += 1;
        }
    }
    assert!(answers.iter().all(|&count| count > 10), "{answers:?}");
}

#[test]
fn a_search_that_gives_up_spoils_no_later_one() {
    let formula = pigeonhole(7, 6).unwrap();
    let mut solver = Incremental::certified(formula.variables());
    formula.clauses().iter().for_each(|clause| solver.add(clause));
    solver.limit_conflicts(5);
    assert!(matches!(
        solver.solve(&[], Deadline::NEVER),
        Err(Error::Undecided(Undecided::GaveUp(_)))
    ));
    assert!(!solver.solve(&[], Deadline::NEVER).unwrap());
}

#[test]
fn many_clauses_are_loaded_under_the_deadline_and_none_is_lost() {
    let chain = Var::all(50_000).map(Var::positive).collect_vec();
    let mut solver = Incremental::certified(chain.len());
    chain.array_windows().for_each(|&[a, b]| solver.add(&[!a, b]));
    assert!(solver.solve(&[], Deadline::after(Some(Duration::ZERO))).unwrap_err().is_undecided());
    assert!(solver.solve(&[chain[0]], Deadline::NEVER).unwrap());
    solver.add(&[!chain[49_999]]);
    assert!(!solver.solve(&[chain[0]], Deadline::NEVER).unwrap());
}
