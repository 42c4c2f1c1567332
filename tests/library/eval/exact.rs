//! Every method and storage against the enumeration of completions.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;

use super::draw;
use crate::eval;
use crate::eval::cost::Workload;
use crate::eval::{Evaluator, Method, Score};
use crate::formats::{Names, text};
use crate::logic::{DecisionList, Domain, Formula, Sample, Truth, Var, seeded};
use crate::sat::Deadline;
use crate::tests::common::seeded_cases;

fn by(method: Method, formula: &Formula, sample: &Sample) -> Vec<Truth> {
    let values = Evaluator::new(formula, sample.domain(), method).values(sample, Deadline::NEVER);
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
            assert_eq!(evaluator.values(&sample, Deadline::NEVER), expected);
            let reversed =
                evaluator.values(&sample.select((0..sample.len()).rev()), Deadline::NEVER);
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

#[test]
fn every_vector_kernel_agrees_with_the_solver() {
    let (rng, domain) = (&mut seeded(3, 0), Domain::boolean(40));
    let formula = super::draw::hard_cnf(40, rng);
    let sample = Workload::new(&formula, 40, 1500, rng, Deadline::NEVER).unwrap().sample(0.9, rng);
    let expected =
        Evaluator::new(&formula, &domain, Method::Solver).values(&sample, Deadline::NEVER);
    eval::with_each_kernel(|bits| {
        let mut evaluator = Evaluator::new(&formula, &domain, Method::Auto);
        assert_eq!(evaluator.values(&sample, Deadline::NEVER), expected, "{bits} bits");
        let stages = evaluator.stages();
        assert!(stages.propagation > 0 && stages.search > 0, "{bits} bits: {stages:?}");
    });
}

#[test]
fn weights_past_64_bits_give_the_values_of_the_definition() {
    let rng = &mut seeded(4, 0);
    let mut domain = Domain::boolean(2);
    domain.push_category(3);
    let rows: Sample = "**100 1**** 0*0** ***** 11010 *0001".parse().unwrap();
    let mut sample = Sample::dense(domain.clone());
    (0..30).for_each(|index| sample.push(rows.row(index % 6), Truth::Star).unwrap());
    let mut seen = std::collections::BTreeSet::new();
    for _ in 0..200 {
        let mut number =
            || format!("{}e{}", rng.random_range(-9..=9), [-30, 0, 30][rng.random_range(0..3)]);
        let text = format!(
            "{} >= {}",
            (1..=5).map(|x| format!("{}*x{x}", number())).join(" + "),
            number()
        );
        let formula = text::parse(&text, &Names::default()).unwrap();
        let expected =
            sample.iter().map(|(row, _)| eval::reference(&formula, row, &domain)).collect_vec();
        for method in [Method::Auto, Method::Solver] {
            assert!(
                Evaluator::new(&formula, &domain, method)
                    .values(&sample, Deadline::NEVER)
                    .into_iter()
                    .eq(expected.iter().copied().map(Some)),
                "{text}"
            );
        }
        eval::Examiner::certified(&formula, &domain)
            .confirm(sample.row(0), expected[0], Deadline::NEVER)
            .unwrap();
        assert_eq!(serde_json::from_value::<Formula>(serde_json::json!(formula)).unwrap(), formula);
        if let Formula::WideThreshold(_) = formula {
            seen.extend(expected);
        }
    }
    assert_eq!(seen.len(), 3);
}
