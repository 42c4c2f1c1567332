//! `fit` against every hypothesis of its class, each scored on every completion of every row.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::learn::fit::{Costs, Task};
use crate::logic::{
    Class, Domain, Family, Formula, Hypothesis, Label, Lit, Sample, SeededRng, Truth, Var, seeded,
};
use crate::sat::Deadline;
use crate::search::fit::bound::GUESSES;

/// Each column is its number of values, or 0 for a Boolean one, or minus its number of cuts.
pub fn domain(columns: &[isize]) -> Domain {
    let mut domain = Domain::default();
    for &column in columns {
        match column {
            0 => domain.push_boolean(),
            1.. => domain.push_category(column.unsigned_abs()),
            _ => domain.push_chain(column.unsigned_abs()),
        }
    }
    domain
}

/// The examples of a domain, a bit an attribute.
fn examples(domain: &Domain) -> Vec<u32> {
    let is_example = |&bits: &u32| {
        let bit = |at: usize| bits >> at & 1 == 1;
        domain.categories().iter().all(|c| c.clone().filter(|&at| bit(at)).count() == 1)
            && domain.chains().iter().all(|c| c.clone().skip(1).all(|at| bit(at - 1) || !bit(at)))
    };
    (0..1 << domain.width()).filter(is_example).collect()
}

fn random_rows(
    domain: &Domain,
    classes: Label,
    rng: &mut SeededRng,
) -> (Sample, Vec<Option<Label>>) {
    let (examples, used) = (examples(domain), classes - Label::from(rng.random_ratio(1, 8)));
    let target = examples.iter().map(|_| rng.random_range(0..used)).collect_vec();
    let (hidden, noise) =
        (*[0.0, 0.0, 0.15, 0.4].choose(rng).unwrap(), *[0.0, 0.4].choose(rng).unwrap());
    // Tests of a column that no row masks are searched in their own way.
    let spared = *[0.0, 0.6].choose(rng).unwrap();
    let rates = (0..domain.width())
        .map(|_| if rng.random_bool(spared) { 0.0 } else { hidden })
        .collect_vec();
    let storage = if rng.random() { Sample::dense } else { Sample::sparse };
    let (mut sample, mut labels) = (storage(domain.clone()), Vec::new());
    for _ in 0..*[0, 3, 12, 12, 30, 30, 150, 600].choose(rng).unwrap() {
        let at = rng.random_range(0..examples.len());
        let coins = rates.iter().map(|&rate| rng.random_bool(rate)).collect_vec();
        let is_masked = |var: &Var| coins[domain.column_of(*var).start];
        let ones = Var::all(domain.width())
            .filter(|var| examples[at] >> var.index() & 1 == 1 && !is_masked(var));
        sample.push_cells(ones, Var::all(domain.width()).filter(is_masked), Truth::Star);
        let label = if rng.random_bool(noise) { rng.random_range(0..used) } else { target[at] };
        labels.push(rng.random_bool(0.95).then_some(label));
    }
    (sample, labels)
}

/// For each class, the set of examples that get it.
type Function = Vec<u32>;

fn function(hypothesis: &Hypothesis, classes: Label, examples: &[u32]) -> Function {
    match hypothesis {
        Hypothesis::Formula(formula) => vec![!table(formula, examples), table(formula, examples)],
        Hypothesis::Classes(list) => {
            (0..classes).map(|c| table(&list.gives(c), examples)).collect()
        }
    }
}

/// The truth table of `formula`, a bit an example.
fn table(formula: &Formula, examples: &[u32]) -> u32 {
    examples.iter().rev().fold(0, |table, bits| {
        table << 1 | u32::from(formula.holds(|var| bits >> var.index() & 1 == 1))
    })
}

/// The least size of each function of `class`.
fn functions(class: Class, classes: Label, domain: &Domain) -> Vec<(Function, usize)> {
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
    let grow = |known: &Vec<(u32, usize)>, terms: &[(u32, usize)]| {
        let longer = itertools::iproduct!(known, terms)
            .map(|(rest, term)| (rest.0 | term.0, rest.1 + term.1));
        least(longer.chain(known.iter().copied()).collect())
    };
    let tables = match class.family {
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
            (0..k).fold(constants, |known, _| grow(&known, &terms))
        }
        Family::DecisionList(k) => return lists(&terms(k), classes.into(), constants[1].0),
        _ => unreachable!(),
    };
    tables.into_iter().map(|(table, size)| (vec![!table, table], size)).collect()
}

/// The least size of each list of `tests`, by putting rules before shorter lists.
fn lists(tests: &[(u32, usize)], classes: usize, all: u32) -> Vec<(Function, usize)> {
    let before = |rest: &Function, test: u32, then: usize| {
        (0..classes).map(|c| if c == then { rest[c] | test } else { rest[c] & !test }).collect_vec()
    };
    let constant = |class| (0, before(&vec![0; classes], all, class));
    let (mut open, mut least) =
        (BTreeSet::from_iter((0..classes).map(constant)), BTreeMap::<Function, _>::new());
    while let Some((size, rest)) = open.pop_first() {
        least.entry(rest.clone()).or_insert_with(|| {
            let rules = tests.iter().cartesian_product(0..classes);
            open.extend(rules.map(|(test, then)| (size + test.1, before(&rest, test.0, then))));
            size
        });
    }
    least.into_iter().collect()
}

fn agrees_with_brute_force(family: Family, classes: Label, shapes: &[&[isize]]) {
    let forms = [Class::of(family), Class::monotone(family)];
    let forms = forms.into_iter().take(if family == Family::Parity { 1 } else { 2 });
    for (stream, (class, columns)) in (0..).zip(forms.cartesian_product(shapes)) {
        let domain = domain(columns);
        let (examples, functions) = (examples(&domain), functions(class, classes, &domain));
        for seed in 0..SEEDS {
            let rng = &mut seeded(seed, stream);
            let (sample, labels) = random_rows(&domain, classes, rng);
            let abstention = *[0.5, 0.5, 0.0, 0.25, 0.75, 1.0, 3.0].choose(rng).unwrap();
            let literal = *[1.0, 0.0, 0.125, 0.25, 2.0].choose(rng).unwrap();
            let choices: &[f64] = if rng.random() { &[1.0] } else { &[1.0, 1.0, 0.0, 0.25, 3.0] };
            let weights = (0..classes).map(|_| *choices.choose(rng).unwrap()).collect_vec();
            let max_size = rng.random_ratio(1, 3).then(|| rng.random_range(0..4));
            let rows = sample.iter().zip(&labels).filter_map(|((row, _), &label)| {
                Some((table(&Formula::dnf([row.shown()]), &examples), usize::from(label?)))
            });
            let rows = rows.counts().into_iter().collect_vec();
            let cost = |function: &Function, size: usize| {
                let costs = rows.iter().map(|&((completions, label), count)| {
                    let each = match completions & !function[label] {
                        0 => 0.0,
                        wrong if wrong == completions => 1.0,
                        _ => abstention,
                    };
                    each * weights[label] * count as f64
                });
                costs.sum::<f64>() + literal * size as f64
            };
            let allowed = functions.iter().filter(|(_, size)| max_size.is_none_or(|m| *size <= m));
            let optimum = allowed.map(|(f, size)| cost(f, *size)).fold(f64::MAX, f64::min);
            let case = format!(
                "{class}, costs {abstention} and {literal}, {weights:?}, {max_size:?}, seed {seed}, {labels:?} {sample:?}"
            );
            let task = Task {
                weights: &weights,
                costs: Costs::new(abstention, literal).unwrap(),
                max_size,
                seed,
                ..task(class, &sample, &labels)
            };
            for guesses in [false, true] {
                GUESSES.set(guesses);
                let best = task.solve(Deadline::after(Some(Duration::from_secs(60)))).expect(&case);
                let (found, size) =
                    (function(&best.hypothesis, classes, &examples), best.hypothesis.size());
                assert_eq!(
                    [cost(&found, size), best.cost, best.lower_bound],
                    [optimum; 3],
                    "{best:?} {case}"
                );
                for ((row, _), prediction) in sample
                    .iter()
                    .zip(
                        &crate::eval::predictions(&best.hypothesis, &sample, Deadline::NEVER)
                            .unwrap(),
                    )
                    .take(30)
                {
                    let completions = table(&Formula::dnf([row.shown()]), &examples);
                    let sure = found.iter().position(|given| completions & !given == 0);
                    assert_eq!(prediction.map(usize::from), sure, "{best:?} {case}");
                }
                // A start is refused unless it is in the class and small enough, and kept if time is up.
                let again = Task { start: Some(&best.hypothesis), ..task };
                assert_eq!(
                    again.solve(Deadline::after(Some(Duration::ZERO))).expect(&case).cost,
                    optimum
                );
            }
        }
    }
}

pub fn task<'a>(class: Class, sample: &'a Sample, labels: &'a [Option<Label>]) -> Task<'a> {
    let (costs, max_size, start, seed) = Default::default();
    Task {
        class,
        sample,
        labels,
        weights: &[1.0; 2],
        costs,
        max_size,
        start,
        seed,
        watch: &|_, _| {},
    }
}

const SEEDS: u64 = 16;
const WIDE: [&[isize]; 8] =
    [&[], &[0; 5], &[3, 0, 0], &[4, 2], &[3, 3], &[1, 0, 3], &[-3, -2], &[-4, 0]];
const NARROW: [&[isize]; 5] = [&[0; 3], &[3, 0], &[1, 4], &[-3, 0], &[-2, 2]];

#[test]
fn conjunctions_and_disjunctions() {
    agrees_with_brute_force(Family::Conjunction, 2, &WIDE);
    agrees_with_brute_force(Family::Disjunction, 2, &WIDE);
}

#[test]
fn parities() {
    agrees_with_brute_force(Family::Parity, 2, &WIDE);
}

#[test]
fn decision_lists() {
    agrees_with_brute_force(Family::DecisionList(1), 2, &WIDE);
}

#[test]
fn decision_lists_with_longer_tests() {
    agrees_with_brute_force(Family::DecisionList(2), 2, &NARROW);
}

#[test]
fn decision_lists_with_many_classes() {
    agrees_with_brute_force(Family::DecisionList(1), 3, &[&[0; 4], &[3, 0], &[-3, -2], &[-2, 3]]);
    agrees_with_brute_force(Family::DecisionList(1), 5, &[&[0; 2], &[-3]]);
    agrees_with_brute_force(Family::DecisionList(2), 3, &[&[3, 0], &[-2, 0]]);
}

#[test]
fn term_dnf() {
    agrees_with_brute_force(Family::TermDnf(2), 2, &[&[0; 4], &[3, 0, 0], &[-3, -2]]);
    agrees_with_brute_force(Family::TermDnf(3), 2, &NARROW);
}
