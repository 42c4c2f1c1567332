//! `fit` against every hypothesis of its class, each scored on every completion of every row.

use std::time::Duration;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::error::Error;
use crate::learn::fit::{Costs, cross_validate, fit};
use crate::logic::{
    Class, DecisionList, Domain, Family, Formula, Lit, Sample, SeededRng, Truth, Var, seeded,
};
use crate::sat::Deadline;

/// Each column is its number of values, or 0 for a Boolean one.
fn domain(columns: &[usize]) -> Domain {
    let mut domain = Domain::default();
    for &values in columns {
        if values == 0 { domain.push_boolean() } else { domain.push_category(values) }
    }
    domain
}

/// The examples of a domain, a bit an attribute.
fn examples(domain: &Domain) -> Vec<u32> {
    let is_example = |&bits: &u32| {
        domain
            .categories()
            .iter()
            .all(|category| category.clone().filter(|at| bits >> at & 1 == 1).count() == 1)
    };
    (0..1 << domain.width()).filter(is_example).collect()
}

fn random_sample(domain: &Domain, rng: &mut SeededRng) -> Sample {
    let examples = examples(domain);
    let labels = examples.iter().map(|_| rng.random_bool(0.5)).collect_vec();
    let (hidden, noise) =
        (*[0.0, 0.15, 0.4].choose(rng).unwrap(), *[0.0, 0.2].choose(rng).unwrap());
    let mut sample =
        if rng.random() { Sample::dense(domain.clone()) } else { Sample::sparse(domain.clone()) };
    for _ in 0..*[0, 3, 12, 30, 150].choose(rng).unwrap() {
        let at = rng.random_range(0..examples.len());
        let coins = (0..domain.width()).map(|_| rng.random_bool(hidden)).collect_vec();
        let is_masked = |var: &Var| {
            coins[domain.category_of(*var).map_or(var.index(), |category| category.start)]
        };
        let ones = Var::all(domain.width())
            .filter(|var| examples[at] >> var.index() & 1 == 1 && !is_masked(var));
        let label = if rng.random_bool(0.05) {
            Truth::Star
        } else {
            (labels[at] ^ rng.random_bool(noise)).into()
        };
        sample.push_cells(ones, Var::all(domain.width()).filter(is_masked), label);
    }
    sample
}

/// The truth table of `formula`, a bit an example.
fn table(formula: &Formula, examples: &[u32]) -> u32 {
    examples.iter().rev().fold(0, |table, bits| {
        table << 1 | u32::from(formula.holds(|var| bits >> var.index() & 1 == 1))
    })
}

/// The least size of each function of `class`, by truth table.
fn functions(class: Class, domain: &Domain) -> Vec<(u32, usize)> {
    let examples = examples(domain);
    let literals = (0..2 * domain.width())
        .map(Lit::from_code)
        .filter(|lit| lit.is_positive() || !class.monotone);
    let measure = |formula: Formula| (table(&formula, &examples), formula.size());
    let least =
        |all: Vec<(u32, usize)>| all.into_iter().sorted().dedup_by(|a, b| a.0 == b.0).collect_vec();
    let constants = [false, true].map(|value| measure(Formula::constant(value))).to_vec();
    let terms = |most| {
        least(
            literals
                .clone()
                .powerset()
                .filter(|term| term.len() <= most)
                .map(|term| measure(Formula::dnf([term])))
                .collect(),
        )
    };
    let grow = |known: &Vec<(u32, usize)>, terms: &[(u32, usize)], decisions: &[bool]| {
        let longer = itertools::iproduct!(known, terms, decisions).map(|(rest, test, &then)| {
            (if then { rest.0 | test.0 } else { rest.0 & !test.0 }, rest.1 + test.1)
        });
        least(longer.chain(known.iter().copied()).collect())
    };
    match class.family {
        Family::Parity => least(
            Var::all(domain.width())
                .powerset()
                .map(|attributes| measure(Formula::Parity { attributes }))
                .collect(),
        ),
        Family::Conjunction => [terms(usize::MAX), constants].concat(),
        Family::Disjunction => least(
            literals
                .clone()
                .powerset()
                .map(|clause| measure(Formula::cnf([clause])))
                .chain(constants)
                .collect(),
        ),
        Family::TermDnf(k) => {
            let terms = terms(usize::MAX);
            (0..k).fold(constants, |known, _| grow(&known, &terms, &[true]))
        }
        Family::DecisionList(k) => {
            let terms = terms(k);
            let rounds = std::iter::successors(Some(least(constants)), |known| {
                Some(grow(known, &terms, &[false, true]))
            });
            rounds.tuple_windows().find(|(a, b)| a == b).unwrap().0
        }
        _ => unreachable!(),
    }
}

fn agrees_with_brute_force(family: Family, shapes: &[&[usize]]) {
    let classes = [Class::of(family), Class::monotone(family)];
    for (class, columns) in classes
        .into_iter()
        .take(if family == Family::Parity { 1 } else { 2 })
        .cartesian_product(shapes)
    {
        let domain = domain(columns);
        let (examples, functions) = (examples(&domain), functions(class, &domain));
        for seed in 0..40 {
            let rng = &mut seeded(seed, 0);
            let sample = random_sample(&domain, rng);
            let abstention = *[0.5, 0.5, 0.0, 0.25, 0.75, 1.0, 3.0].choose(rng).unwrap();
            // With longer tests that cost next to nothing, a proof has too many lists to go through.
            let cheapest =
                if family == Family::DecisionList(2) { sample.len() as f64 / 16.0 } else { 0.0 };
            let literal = [1.0, 0.0, 0.125, 0.25, 2.0f64].choose(rng).unwrap().max(cheapest);
            let completions = sample
                .labelled()
                .map(|(_, row, label)| (table(&Formula::dnf([row.shown()]), &examples), label))
                .collect_vec();
            let cost = |(table, size): (u32, usize)| {
                let row_cost =
                    |&(completions, label): &(u32, bool)| match if label { !table } else { table }
                        & completions
                    {
                        0 => 0.0,
                        wrong if wrong == completions => 1.0,
                        _ => abstention,
                    };
                completions.iter().map(row_cost).sum::<f64>() + literal * size as f64
            };
            let optimum = functions.iter().map(|&function| cost(function)).fold(f64::MAX, f64::min);
            let case =
                format!("{class}, costs {abstention} and {literal}, seed {seed}, {sample:?}");
            let best = fit(
                class,
                &sample,
                Costs::new(abstention, literal).unwrap(),
                seed,
                Deadline::after(Some(Duration::from_secs(60))),
            )
            .expect(&case);
            assert!(class.contains(&best.hypothesis), "{best:?} {case}");
            assert_eq!(
                cost((table(&best.hypothesis, &examples), best.hypothesis.size())),
                optimum,
                "{best:?} {case}"
            );
            assert_eq!((best.cost, best.lower_bound), (optimum, optimum), "{case}");
        }
    }
}

const WIDE: [&[usize]; 6] = [&[], &[0; 5], &[3, 0, 0], &[4, 2], &[3, 3], &[1, 0, 3]];
const NARROW: [&[usize]; 4] = [&[0; 3], &[3, 0], &[1, 4], &[3, 2]];

#[test]
fn conjunctions_and_disjunctions() {
    agrees_with_brute_force(Family::Conjunction, &WIDE);
    agrees_with_brute_force(Family::Disjunction, &WIDE);
}

#[test]
fn parities() {
    agrees_with_brute_force(Family::Parity, &WIDE);
}

#[test]
fn decision_lists() {
    agrees_with_brute_force(Family::DecisionList(1), &WIDE);
}

#[test]
fn decision_lists_with_longer_tests() {
    agrees_with_brute_force(Family::DecisionList(2), &NARROW[..3]);
}

#[test]
fn term_dnf() {
    agrees_with_brute_force(Family::TermDnf(2), &[&[0; 4], &[3, 0, 0]]);
    agrees_with_brute_force(Family::TermDnf(3), &NARROW);
}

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
    assert!(matches!(
        attempt(Family::DecisionList(5), &Sample::dense(Domain::boolean(500))),
        Err(Error::Limit { .. })
    ));
}
