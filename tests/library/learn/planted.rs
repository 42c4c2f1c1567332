//! Samples too large for brute force, whose answer is known by construction.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::oracle;
use crate::error::{Error, FailedCheck, Undecided};
use crate::learn;
use crate::learn::{Answer, Goal, NoFit, Outcome};
use crate::logic::{
    Class, DecisionList, Domain, Family, Formula, Lit, Sample, SeededRng, Threshold, Truth, Var,
    seeded,
};
use crate::sat::{Deadline, Oracle};

fn lits(numbers: &[i64]) -> Vec<Lit> {
    numbers.iter().map(|&number| Lit::from_dimacs(number).unwrap()).collect()
}

fn labelled_by(target: &Formula, width: usize, rows: usize, hidden: f64) -> Sample {
    let (mut sample, mut rng) = (Sample::dense(Domain::boolean(width)), seeded(3, 0));
    for _ in 0..rows {
        let example = (0..width).map(|_| rng.random_bool(0.5)).collect_vec();
        let (masked, shown): (Vec<_>, Vec<_>) =
            Var::all(width).partition(|_| rng.random_bool(hidden));
        let label = target.holds(|attribute| example[attribute.index()]);
        sample.push_cells(shown.into_iter().filter(|x| example[x.index()]), masked, label.into());
    }
    sample
}

fn learned(class: Class, sample: &Sample, goal: Goal) -> learn::Checked {
    match learn::learn(class, sample, goal, &oracle()).unwrap() {
        Outcome::Fits(found) => found,
        Outcome::None(_) => panic!("no {class} was found"),
    }
}

fn targets() -> Vec<(Family, Formula)> {
    let terms = [lits(&[3, -9, 20]), lits(&[-3, 14, 31]), lits(&[7, -25])];
    let rules = [(lits(&[5]), true), (lits(&[-12]), false), (lits(&[30]), true)];
    let mut weights = vec![0; 40];
    (weights[2], weights[11], weights[17], weights[33], weights[39]) = (3, -2, 2, -1, 1);
    vec![
        (
            Family::Parity,
            Formula::Parity { attributes: [1, 8, 22, 35].map(Var::from_index).into() },
        ),
        (Family::Conjunction, Formula::dnf([&terms[0]].map(Vec::clone))),
        (Family::Disjunction, Formula::cnf([&terms[0]].map(Vec::clone))),
        (Family::Dnf(3), Formula::dnf(terms.clone())),
        (Family::Cnf(3), Formula::cnf(terms.clone())),
        (Family::ReadOnceDnf(3), Formula::dnf(terms[1..].to_vec())),
        (Family::TermDnf(3), Formula::dnf(terms.clone())),
        (Family::Function, Formula::dnf(terms.clone())),
        (Family::DecisionList(1), Formula::DecisionList(DecisionList::new(rules, false))),
        (Family::DecisionList(2), Formula::dnf([lits(&[1, -2]), lits(&[3, 4])])),
        (Family::Threshold, Formula::Threshold(Threshold { weights, threshold: 2 })),
    ]
}

#[test]
fn the_default_answer_has_the_attributes_of_the_target() {
    let attributes =
        |f: &Formula| f.literals().into_iter().map(Lit::var).sorted().dedup().collect_vec();
    for (family, target) in targets() {
        let found = learned(Class::of(family), &labelled_by(&target, 40, 3000, 0.15), Goal::Small);
        assert_eq!(attributes(&found.hypothesis), attributes(&target), "{family:?}");
        assert_eq!(found.hypothesis.size(), target.size(), "{family:?}");
    }
}

#[test]
fn a_column_that_is_always_masked_is_no_answer() {
    let sample = "*11|1 *10|0 *01|0 *00|0".parse().unwrap();
    for family in [Family::Conjunction, Family::TermDnf(2), Family::Dnf(2), Family::DecisionList(1)]
    {
        let found = learned(Class::of(family), &sample, Goal::Small);
        assert_eq!(found.score.abstentions, 0, "{:?}", found.hypothesis);
    }
}

#[test]
fn a_threshold_with_exponential_weights_is_found() {
    // The first 1 decides, alternately for and against. That takes weights like Fibonacci's numbers.
    let width = 36;
    let mut sample = Sample::sparse(Domain::boolean(width));
    sample.push_cells([], [], Truth::Zero);
    for first in 0..width {
        let rivals = (first + 1..width).step_by(2).chain([first]).map(Var::from_index);
        sample.push_cells(rivals, [], (first % 2 == 0).into());
        sample.push_cells([Var::from_index(first)], [], (first % 2 == 0).into());
    }
    let found = learned(Class::of(Family::Threshold), &sample, Goal::Any);
    let Formula::Threshold(function) = found.hypothesis else { panic!("{found:?}") };
    assert!(function.weights[0] > 1 << 22, "{function:?}");
}

#[test]
fn noisy_complete_rows_have_no_threshold() {
    let (family, target) = targets().pop().unwrap();
    let mut sample = labelled_by(&target, 40, 1000, 0.0);
    sample.labels_mut().iter_mut().step_by(10).for_each(|label| *label = !*label);
    let answer = learn::any(Class::of(family), &sample, &oracle()).unwrap();
    assert!(matches!(answer, Answer::None(_)), "{answer:?}");
}

/// Rows with three 1s and three masked cells among `columns`, labelled by a list over all of them.
fn push_planted_list(sample: &mut Sample, columns: &[Var], rows: usize, rng: &mut SeededRng) {
    let mut order = columns.to_vec();
    order.shuffle(rng);
    let list =
        DecisionList::new(order.iter().map(|x| ([x.positive()], rng.random_bool(0.5))), false);
    let list = Formula::DecisionList(list);
    for _ in 0..rows {
        let cells = columns.sample(rng, 6).copied().collect_vec();
        let ones = cells.iter().enumerate().filter(|&(i, _)| i < 3 || rng.random_bool(0.5));
        let ones = ones.map(|(_, &cell)| cell).collect_vec();
        let label = list.holds(|attribute| ones.contains(&attribute));
        sample.push_cells(cells[..3].to_vec(), cells[3..].to_vec(), label.into());
    }
}

/// Theorem 5.3's rows for a random 3-CNF over `variables`, satisfied by "all true" if `planted`.
fn push_formula(sample: &mut Sample, variables: usize, planted: bool, rng: &mut SeededRng) {
    let column = |lit: Lit| Var::from_index(lit.code());
    sample.push_cells([], [], Truth::Zero);
    for variable in Var::all(variables) {
        let pair = [true, false].map(|sign| column(variable.lit(sign)));
        sample.push_cells(pair, [], Truth::Zero);
        sample.push_cells([], pair, Truth::One);
    }
    let all = Var::all(variables).collect_vec();
    for _ in 0..variables * if planted { 5 } else { 12 } {
        let chosen = all.sample(rng, 3).copied().collect_vec();
        let clause = chosen.iter().map(|variable| variable.lit(rng.random_bool(0.5))).collect_vec();
        if !planted || clause.iter().any(|lit| lit.is_positive()) {
            sample.push_cells([], clause.into_iter().map(column), Truth::One);
        }
    }
}

#[test]
fn a_formula_joined_with_a_planted_list_has_a_list() {
    for (stream, storage) in (0..).zip([Sample::dense, Sample::sparse]) {
        let (mut sample, mut rng) = (storage(Domain::boolean(160)), seeded(4, stream));
        push_formula(&mut sample, 40, true, &mut rng);
        push_planted_list(&mut sample, &Var::all(160).skip(80).collect_vec(), 800, &mut rng);
        for class in [Class::monotone, Class::of].map(|of| of(Family::DecisionList(1))) {
            learned(class, &sample, Goal::Any);
        }
    }
}

#[test]
fn an_unsatisfiable_formula_is_refuted_in_the_first_round() {
    let mut sample = Sample::sparse(Domain::boolean(60));
    push_formula(&mut sample, 30, false, &mut seeded(5, 0));
    for class in [Family::DecisionList(1), Family::Threshold].map(Class::of) {
        let answer = learn::any(class, &sample, &oracle()).unwrap();
        assert!(matches!(answer, Answer::None(NoFit::Refuted(_))), "{class}: {answer:?}");
    }
}

#[test]
fn out_of_time_is_never_a_none() {
    let late = Oracle::embedded(Deadline::after(Some(std::time::Duration::ZERO)));
    for (family, target) in targets() {
        let answer = learn::any(Class::of(family), &labelled_by(&target, 40, 300, 0.15), &late);
        let is_late = matches!(answer, Err(Error::Undecided(Undecided::OutOfTime)));
        assert!(is_late || matches!(answer, Ok(Answer::Hypothesis(_))), "{family:?}: {answer:?}");
    }
}

#[test]
fn a_search_past_the_limits_is_refused() {
    let mut sample = Sample::sparse(Domain::boolean(1 << 22));
    for row in 0..2000 {
        sample.push_cells(
            (0..1100).map(|cell| Var::from_index(2000 * cell + row)),
            [],
            (row % 2 == 0).into(),
        );
    }
    let answer = learn::any(Class::of(Family::Dnf(2)), &sample, &oracle());
    assert!(
        matches!(answer, Err(Error::Undecided(Undecided::TooLarge { what: "cells", .. }))),
        "{answer:?}"
    );
}

#[test]
fn the_check_rejects_a_wrong_hypothesis() {
    let (sample, class) = ("10|1 01|0".parse().unwrap(), Class::monotone(Family::Conjunction));
    let check = |term: &[i64]| learn::check(class, Formula::dnf([lits(term)]), &sample);
    assert!(check(&[1]).is_ok());
    assert!(matches!(check(&[]), Err(Error::Check(FailedCheck::Conflict(2)))));
    assert!(matches!(check(&[-2]), Err(Error::Check(FailedCheck::Improper(_)))));
}
