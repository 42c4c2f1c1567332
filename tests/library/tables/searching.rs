//! `fit` on samples too large to enumerate, out of time, in folds, and on what it must refuse.

use std::time::Duration;

use itertools::Itertools;
use rand::RngExt;

use super::optimum::{domain, task};
use crate::error::Error;
use crate::learn::fit::{Costs, Task, cross_validate, fit};
use crate::logic::{
    Class, DecisionList, Domain, Family, Formula, Hypothesis, Lit, Sample, Truth, Var, seeded,
};
use crate::sat::Deadline;

fn noisy_sample(target: &Formula, width: usize, rows: usize) -> Sample {
    let (mut sample, rng) = (Sample::dense(Domain::boolean(width)), &mut seeded(7, 0));
    for _ in 0..rows {
        let example: Vec<bool> = (0..width).map(|_| rng.random()).collect();
        let label = target.holds(|var| example[var.index()]) ^ rng.random_bool(0.02);
        sample.push_cells(Var::all(width).filter(|var| example[var.index()]), [], label.into());
    }
    sample
}

#[test]
fn a_planted_rule_is_recovered_through_noise() {
    let lit = |number| Lit::from_dimacs(number).unwrap();
    let list = DecisionList::new([([lit(3)], true), ([lit(-7)], false), ([lit(1)], true)], false);
    let parity = Formula::Parity { attributes: [2, 5, 9].map(Var::from_index).to_vec() };
    let planted = [
        (Family::DecisionList(1), Formula::DecisionList(list)),
        (Family::Parity, parity),
        (Family::Conjunction, Formula::dnf([[lit(2), lit(-4)]])),
    ];
    for (family, target) in planted {
        let best = fit(
            Class::of(family),
            &noisy_sample(&target, 10, 400),
            Costs::default(),
            0,
            Deadline::NEVER,
        )
        .unwrap();
        let differs = |bits: &u32| {
            [&target, &best.hypothesis]
                .map(|f| f.holds(|var| bits >> var.index() & 1 == 1))
                .iter()
                .dedup()
                .count()
                == 2
        };
        assert_eq!((0..1 << 10).find(differs), None, "{best:?}");
    }
}

#[test]
fn a_search_out_of_time_brackets_the_optimum() {
    let sample = noisy_sample(&Formula::Parity { attributes: Var::all(4).collect() }, 8, 100);
    let class = Class::of(Family::DecisionList(1));
    let optimum = fit(class, &sample, Costs::default(), 0, Deadline::NEVER).unwrap().cost;
    for micros in [0, 300, 3000] {
        let early = fit(
            class,
            &sample,
            Costs::default(),
            0,
            Deadline::after(Some(Duration::from_micros(micros))),
        )
        .unwrap();
        assert!(early.lower_bound <= optimum && optimum <= early.cost, "{early:?}");
        assert!(micros > 0 || !early.is_optimal());
    }
}

#[test]
fn folds_hold_each_labelled_row_out_once() {
    // Each positive row has an attribute of its own, so only a rule that has seen it gets it right.
    let sample = "1000|1 0100|1 0010|1 0001|1 0000|0 0000|0 0000|0 0000|0 1111|*".parse().unwrap();
    let (class, costs) = (Class::monotone(Family::Disjunction), Costs::new(0.5, 0.1).unwrap());
    let folds = cross_validate(class, &sample, costs, 4, 0, Deadline::NEVER).unwrap();
    let scores = folds
        .iter()
        .map(|fold| (fold.fit.score.correct, fold.held_out.conflicts, fold.held_out.correct));
    assert_eq!(scores.collect_vec(), [(6, 1, 1); 4]);
    assert!(matches!(
        cross_validate(class, &sample, costs, 9, 0, Deadline::NEVER),
        Err(Error::Range { value: 9.0, .. })
    ));
}

#[test]
fn samples_that_the_search_cannot_take_are_refused() {
    let mut partly = Sample::dense(domain(&[3]));
    partly.push_cells([], Var::all(2), Truth::One);
    let attempt = |family, sample: &Sample| {
        fit(Class::of(family), sample, Costs::default(), 0, Deadline::NEVER)
    };
    assert!(matches!(attempt(Family::Conjunction, &partly), Err(Error::Invalid(_))));
    let (sample, labels) = ("0 1 *".parse().unwrap(), [Some(0), Some(1), Some(2)]);
    let solve = |family, weights: &[f64], abstention| {
        let costs = Costs::new(abstention, 1.0).unwrap();
        Task { weights, costs, ..task(Class::of(family), &sample, &labels) }.solve(Deadline::NEVER)
    };
    let list = Family::DecisionList(1);
    assert!(solve(list, &[1e6; 3], 0.5).is_ok());
    assert!(matches!(solve(Family::Parity, &[1.0; 3], 0.5), Err(Error::Invalid(_))));
    assert!(matches!(solve(list, &[1.0; 2], 0.5), Err(Error::Invalid(_))));
    assert!(matches!(solve(list, &[1.0, f64::NAN, 1.0], 0.5), Err(Error::Range { .. })));
    assert!(matches!(solve(list, &[1e6; 3], 1e6), Err(Error::Range { .. })));
}

#[test]
fn tests_too_many_for_a_proof_are_still_guessed() {
    let lit = |number| Lit::from_dimacs(number).unwrap();
    let sample = noisy_sample(&Formula::dnf([[lit(2), lit(-4)], [lit(7), lit(9)]]), 30, 200);
    let (class, costs) = (Class::of(Family::DecisionList(6)), Costs::new(0.5, 3.0).unwrap());
    let best = fit(class, &sample, costs, 0, Deadline::NEVER).unwrap();
    assert!(
        !best.is_optimal() && best.hypothesis.size() == 4 && best.score.conflicts < 10,
        "{best:?}"
    );
}

#[test]
fn one_negated_test_replaces_a_rule_for_each_value() {
    // The other columns are noise, and put a proof out of reach.
    let (mut sample, rng) =
        (Sample::dense(domain(&[[30].as_slice(), &[0; 40]].concat())), &mut seeded(0, 0));
    let mut labels = Vec::new();
    for row in 0..600 {
        let country = if row % 2 == 0 { 0 } else { rng.random_range(1..30) };
        let ones = (30..70).filter(|_| rng.random()).chain([country]);
        sample.push_cells(ones.map(Var::from_index), [], Truth::Star);
        labels.push(Some(u16::from(country > 0)));
    }
    let each = Var::all(30).skip(1).map(|country| ([country.positive()], true));
    let start = Hypothesis::from(Formula::DecisionList(DecisionList::new(each, false)));
    let class = Class::of(Family::DecisionList(6));
    let best = Task { start: Some(&start), ..task(class, &sample, &labels) }.solve(Deadline::NEVER);
    assert_eq!(best.unwrap().hypothesis.size(), 1);
}
