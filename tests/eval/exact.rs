//! Every method and storage against the enumeration of completions.

use autodidact::eval::cost::Workload;
use autodidact::eval::{self, Evaluator, Limit, Method, Score};
use autodidact::logic::{DecisionList, Domain, Formula, Sample, Truth, Var, seeded};
use autodidact::sat::Deadline;
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::seeded_cases;
use crate::draw;

fn by(method: Method, formula: &Formula, sample: &Sample) -> Vec<Truth> {
    let values =
        Evaluator::new(formula, sample.domain(), method).values(sample, Limit::EachRow(None));
    values.into_iter().map(Option::unwrap).collect()
}

proptest! {
    #![proptest_config(seeded_cases(300))]

    #[test]
    fn values_are_those_of_the_definition(
        form in 0..draw::FORMS,
        width in select(vec![1, 3, 6, 9, 12, 63, 64, 65, 511, 512, 513]),
        rows in select(vec![0, 1, 9, 24, 30, 33, 63, 64, 65, 511, 512, 513]),
        categorical in proptest::bool::weighted(0.3),
        seed: u64,
    ) {
        let rng = &mut seeded(seed, 0);
        let (domain, attributes) = (draw::domain(width, categorical, rng), draw::attributes(width, rng));
        let formula = draw::formula(form, &attributes, rng);
        let rows = if width > 65 { rows.min(65) } else { rows };
        let sample = draw::sample(&domain, &attributes, rows, rng);
        let expected: Vec<_> = sample.iter().map(|(row, _)| eval::reference(&formula, row, &domain)).collect();
        let sparse = draw::sparse(&sample);
        prop_assert_eq!(&eval::values(&formula, &sample, Deadline::NEVER)?, &expected);
        prop_assert_eq!(&by(Method::Auto, &formula, &sparse), &expected);
        prop_assert_eq!(&by(Method::Solver, &formula, &sample), &expected);
        let kleene = by(Method::Kleene, &formula, &sample);
        prop_assert_eq!(&by(Method::Kleene, &formula, &sparse), &kleene);
        for (index, (row, _)) in sample.iter().enumerate().take(20) {
            prop_assert_eq!(eval::value(&formula, row, &domain, Deadline::NEVER)?, expected[index]);
        }
        prop_assert!(kleene.iter().zip(&expected).all(|(kleene, exact)| kleene == exact || *kleene == Truth::Star));
    }
}

/// Too many cells are masked to enumerate, so the plain solver loop is the reference.
#[test]
fn what_earlier_rows_taught_keeps_later_ones_exact() {
    let (mut models, mut solver) = (0, 0);
    for seed in 0..4 {
        let rng = &mut seeded(seed, 0);
        let cnf = draw::hard_cnf(60, rng);
        let workload = Workload::new(&cnf, 60, 600, rng, Deadline::NEVER).unwrap();
        let sample = workload.sample([0.8, 0.95][seed as usize % 2], rng);
        let Formula::Cnf { clauses } = &cnf else { unreachable!() };
        let rules =
            clauses.iter().enumerate().map(|(at, c)| (c.iter().map(|&lit| !lit), at == 200));
        let list = Formula::DecisionList(DecisionList::new(rules, true));
        for formula in [&cnf, &Formula::Dnf { terms: clauses.map(|&lit| !lit) }, &list] {
            let expected: Vec<_> =
                by(Method::Solver, formula, &sample).into_iter().map(Some).collect();
            let mut evaluator = Evaluator::new(formula, sample.domain(), Method::Auto);
            assert_eq!(evaluator.values(&sample, Limit::EachRow(None)), expected);
            let reversed =
                evaluator.values(&sample.select((0..sample.len()).rev()), Limit::EachRow(None));
            assert!(reversed.iter().rev().eq(&expected));
            models += evaluator.stages().models;
            solver += evaluator.stages().solver;
        }
    }
    assert!(models > 0 && solver > 0, "the late stages were not reached");
}

#[test]
fn kleene_evaluation_misses_what_holds_in_every_completion() {
    let x = Var::from_index(0);
    let sample: Sample = "*".parse().unwrap();
    let excluded_middle = Formula::dnf([[x.positive()], [!x.positive()]]);
    for (formula, exact) in
        [(excluded_middle, Truth::One), (Formula::Parity { attributes: vec![x, x] }, Truth::Zero)]
    {
        assert_eq!(by(Method::Kleene, &formula, &sample), [Truth::Star]);
        assert_eq!(by(Method::Auto, &formula, &sample), [exact]);
    }
}

#[test]
fn wide_sparse_rows_need_no_search() {
    let width = 100_000;
    let mut sample = Sample::sparse(Domain::boolean(width));
    Var::all(width).for_each(|var| sample.push_cells([var], [], (var.index() % 2 == 0).into()));
    let rules = Var::all(width).map(|var| ([var.positive()], var.index() % 2 == 0));
    let evens = Var::all(width).step_by(2);
    let formulas = [
        Formula::DecisionList(DecisionList::new(rules, false)),
        Formula::dnf(evens.clone().map(|var| [var.positive()])),
        Formula::Parity { attributes: evens.collect() },
    ];
    for formula in formulas {
        assert_eq!(eval::values(&formula, &sample, Deadline::NEVER).unwrap(), sample.labels());
    }
}

#[test]
fn a_score_skips_rows_without_a_label() {
    let (values, labels): (Vec<_>, Vec<_>) = itertools::iproduct!(Truth::ALL, Truth::ALL).unzip();
    assert_eq!(Score::of(&values, &labels), Score { conflicts: 2, abstentions: 2, correct: 2 });
}
