//! Every class against the list of its functions, with completions enumerated one by one.

use itertools::Itertools;
use rand::RngExt;

use super::oracle;
use crate::generate::concepts::Concepts;
use crate::learn;
use crate::learn::{Answer, Goal, Outcome};
use crate::logic::{
    Class, DecisionList, Domain, Family, Formula, Lit, Row, Sample, SeededRng, Truth, Var, seeded,
};
use crate::run::Deadline;
use crate::sat::Decision;
use crate::tests::common::formulas::truth_table;

/// The examples of `domain` that `row` masks, as a set of positions in a truth table.
fn completions(domain: &Domain, row: Row<'_>) -> u64 {
    let is_completion = |&point: &usize| {
        let bit = |index: usize| point >> index & 1 == 1;
        row.shown().all(|lit| bit(lit.var().index()) == lit.is_positive())
            && domain.categories().iter().all(|c| c.clone().filter(|&i| bit(i)).count() == 1)
            && domain.chains().iter().all(|c| c.clone().skip(1).all(|i| bit(i - 1) || !bit(i)))
    };
    (0..1 << domain.width()).filter(is_completion).map(|point| 1 << point).sum()
}

/// Says whether a truth table fits the sample.
pub fn fitting(sample: &Sample) -> impl Fn(u64) -> bool + use<> {
    let rows = sample.labelled().map(|(_, row, label)| (completions(sample.domain(), row), label));
    let rows = rows.collect_vec();
    move |table| {
        rows.iter().all(|&(points, label)| points & if label { table } else { !table } != 0)
    }
}

pub fn table(formula: &Formula, width: usize) -> u64 {
    truth_table(formula, width)[0]
}

fn classes() -> impl Iterator<Item = Class> {
    (1..=2).flat_map(Class::all).unique()
}

/// Checks `any`, and returns whether a hypothesis fits.
fn agrees(class: Class, concepts: &Concepts, sample: &Sample) -> bool {
    let fits = fitting(sample);
    let exists = concepts.tables().any(|table| fits(table[0]));
    match learn::any(class, sample, &oracle()).unwrap_or_else(|e| panic!("{e}: {class} {sample:?}"))
    {
        Answer::Hypothesis(found) => {
            assert!(class.contains(&found), "{found:?} is no {class}: {sample:?}");
            assert!(fits(table(&found, sample.width())), "{class} {found:?} misfits {sample:?}");
        }
        Answer::None(_) => assert!(!exists, "a {class} fits {sample:?}"),
    }
    exists
}

/// Rows with any labels, or with those of `target` so that long samples can have a fit.
pub fn random(domain: &Domain, target: Option<u64>, rng: &mut SeededRng) -> Sample {
    let storage = if rng.random_bool(0.5) { Sample::dense } else { Sample::sparse };
    let (mut sample, hidden) = (storage(domain.clone()), rng.random_range(0.0..0.6));
    for _ in 0..rng.random_range(2..24) {
        let mut cells = (0..domain.width()).map(|_| rng.random_bool(0.5)).collect_vec();
        let mut masked = (0..domain.width()).map(|_| rng.random_bool(hidden)).collect_vec();
        for category in domain.categories() {
            let value = rng.random_range(category.clone());
            category.clone().for_each(|index| cells[index] = index == value);
            // Mostly a missing cell masks its whole category, but a library user can mask any part.
            if rng.random_bool(0.8) {
                masked[category.clone()].fill(rng.random_bool(hidden));
            }
        }
        for chain in domain.chains() {
            let level = rng.random_range(chain.start..=chain.end);
            let mut gap =
                rng.random_range(chain.start..=level)..rng.random_range(level..=chain.end);
            if rng.random_bool(0.8) {
                gap = if rng.random_bool(hidden) { chain.clone() } else { 0..0 };
            }
            chain
                .clone()
                .for_each(|cut| (cells[cut], masked[cut]) = (cut < level, gap.contains(&cut)));
        }
        let point: usize = cells.iter().positions(|&one| one).map(|index| 1 << index).sum();
        let label = match target {
            _ if rng.random_bool(0.05) => Truth::Star,
            Some(table) if rng.random_bool(0.93) => (table >> point & 1 == 1).into(),
            _ => rng.random_bool(0.5).into(),
        };
        let ones = Var::all(domain.width()).filter(|x| cells[x.index()] && !masked[x.index()]);
        sample.push_cells(ones, masked.iter().positions(|&is| is).map(Var::from_index), label);
    }
    sample
}

fn domains() -> [Domain; 7] {
    let (mut colour, mut pair) = (Domain::boolean(1), Domain::boolean(1));
    colour.push_category(3);
    pair.push_category(2);
    let [mut age, mut short, mut two] = [1, 1, 0].map(Domain::boolean);
    age.push_chain(3);
    short.push_chain(2);
    (0..2).for_each(|_| two.push_chain(2));
    [Domain::boolean(3), Domain::boolean(4), colour, pair, age, short, two]
}

/// `count` samples for each class and domain.
fn each_case(count: usize, mut visit: impl FnMut(Class, &Concepts, &Sample)) {
    for (stream, (class, domain)) in (0..).zip(classes().cartesian_product(domains())) {
        // Listing the larger classes over four attributes would take most of the time.
        let Ok(concepts) = Concepts::at_most(class, domain.width(), 2000, Deadline::NEVER) else {
            continue;
        };
        let mut rng = seeded(1, stream);
        for _ in 0..count {
            let target = concepts.table(rng.random_range(0..concepts.len()))[0];
            let target = rng.random_bool(0.8).then_some(target);
            visit(class, &concepts, &random(&domain, target, &mut rng));
        }
    }
}

#[test]
fn every_tiny_sample_is_decided_as_by_enumeration() {
    for (width, most_rows) in [(0, 2), (1, 6), (2, 2)] {
        let cells = (0..width).map(|_| "01*".chars()).multi_cartesian_product();
        let rows = cells.cartesian_product("01".chars());
        let rows = rows.map(|(cells, label)| format!("{}|{label}", String::from_iter(cells)));
        let samples = rows.powerset().skip(1).take_while(|rows| rows.len() <= most_rows);
        let samples = samples.map(|rows| rows.join(" ").parse().unwrap()).collect_vec();
        for class in classes() {
            let concepts = Concepts::of(class, width).unwrap();
            let answers = samples.iter().map(|sample| agrees(class, &concepts, sample));
            assert_eq!(answers.unique().count(), 2, "{class} has only one kind of answer");
        }
    }
}

#[test]
fn random_samples_are_decided_as_by_enumeration() {
    let mut answers = [0; 2];
    each_case(24, |class, concepts, sample| {
        let exists = agrees(class, concepts, sample);
        answers[usize::from(exists)] += 1;
        if let Some(encoding) =
            class.definition().encoding(sample, Deadline::NEVER).unwrap().filter(|_| exists)
        {
            let decision = oracle().decide(&encoding).unwrap();
            assert!(matches!(decision, Decision::Satisfiable(_)), "{class} {sample:?}");
        }
    });
    assert!(answers.iter().all(|&count| count > 400), "{answers:?}");
}

#[test]
fn a_clash_has_no_fit_and_needs_each_of_its_rows() {
    each_case(3, |class, concepts, sample| {
        let has_fit = |rows: &[usize]| {
            let fits = fitting(&sample.select(rows.iter().copied()));
            concepts.tables().any(|table| fits(table[0]))
        };
        if !has_fit(&(0..sample.len()).collect_vec()) {
            let clash = learn::clash(class, sample, &oracle()).unwrap();
            assert!(clash.is_minimal && !has_fit(&clash.rows), "{class} {clash:?} {sample:?}");
            let mut parts = clash.rows.iter().copied().combinations(clash.rows.len() - 1);
            assert!(parts.all(|part| has_fit(&part)), "{class} {clash:?} {sample:?}");
        }
    });
}

/// Every sequence of non-empty lists of literals with `size` literals in all.
fn lists(width: usize, size: usize) -> Vec<Vec<Vec<Lit>>> {
    if size == 0 {
        return vec![Vec::new()];
    }
    let extend = |first: usize| {
        let heads = (0..2 * width).map(Lit::from_code).combinations(first);
        heads
            .cartesian_product(lists(width, size - first))
            .map(|(h, tail)| [vec![h], tail].concat())
    };
    (1..=size).flat_map(extend).collect()
}

/// The truth tables of the formulas of `class` that have `size` literals.
fn tables_of_size(class: Class, concepts: &Concepts, size: usize) -> Vec<u64> {
    let width = concepts.attributes();
    if let Family::Threshold | Family::Parity = class.family {
        let formulas = (0..concepts.len()).map(|index| concepts.formula(index));
        return formulas.filter(|f| f.size() == size).map(|f| table(&f, width)).collect();
    }
    let written = |lists: Vec<Vec<Lit>>| match class.family {
        Family::Disjunction | Family::Cnf(_) | Family::ReadOnceCnf(_) => vec![Formula::cnf(lists)],
        Family::DecisionList(_) => (0..2 << lists.len())
            .map(|bits: usize| {
                let rules = lists.iter().cloned().zip((1..).map(|rule| bits >> rule & 1 == 1));
                Formula::DecisionList(DecisionList::new(rules, bits & 1 == 1))
            })
            .collect(),
        _ => vec![Formula::dnf(lists)],
    };
    let formulas = lists(width, size).into_iter().flat_map(written);
    formulas.filter(|f| class.contains(f)).map(|f| table(&f, width)).unique().collect()
}

#[test]
fn minimal_hypotheses_have_the_least_size() {
    let mut known = std::collections::HashMap::new();
    let mut improved = 0;
    each_case(4, |class, concepts, sample| {
        let learned = |goal| match learn::learn(class, sample, goal, &oracle()).unwrap() {
            Outcome::Fits(found) => Some(found),
            Outcome::None(_) => None,
        };
        let (Some(small), Some(least)) = (learned(Goal::Small), learned(Goal::Minimal)) else {
            return;
        };
        let (fits, size) = (fitting(sample), least.hypothesis.size());
        assert!(least.is_minimal && size <= small.hypothesis.size());
        assert!([&small, &least].iter().all(|f| fits(table(&f.hypothesis, sample.width()))));
        improved += usize::from(size < small.hypothesis.size());
        for smaller in 0..size.min(3 + usize::from(class.family.k().is_none())) {
            let tables = known
                .entry((class, sample.width(), smaller))
                .or_insert_with(|| tables_of_size(class, concepts, smaller));
            assert!(!tables.iter().any(|&t| fits(t)), "{class} {:?} {sample:?}", least.hypothesis);
        }
    });
    assert!(improved > 0, "the search for a smaller hypothesis never found one");
}
