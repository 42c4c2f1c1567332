//! Learners with planted faults. A default run must find each, whatever the seed.
//!
//! `JUDGE_SEEDS=10` tries ten seeds in place of one.

use std::time::{Duration, Instant};

use itertools::Itertools;

use crate::judge::{Kind, Options};
use crate::learn::Answer;
use crate::logic::Truth::{One, Star, Zero};
use crate::logic::{
    Class, DecisionList, Domain, Family, Formula, Lit, Observation, Row, Sample, Truth, Var,
};
use crate::sat::{Deadline, Oracle};
use crate::{judge, learn};

type Learn = fn(Class, &Sample) -> Option<Formula>;

pub fn exact(class: Class, sample: &Sample) -> Option<Formula> {
    match learn::any(class, sample, &Oracle::embedded(Deadline::NEVER)).unwrap() {
        Answer::Hypothesis(hypothesis) => Some(hypothesis),
        Answer::None(_) => None,
    }
}

/// The exact learner, after `misread` has changed each cell.
fn on_cells(class: Class, sample: &Sample, misread: impl Fn(Row, Var) -> Truth) -> Option<Formula> {
    let mut seen = Sample::dense(Domain::boolean(sample.width()));
    for (row, label) in sample.iter() {
        let cells: Observation = Var::all(row.width).map(|column| misread(row, column)).collect();
        seen.push(cells.row(), label).unwrap();
    }
    exact(class, &seen)
}

/// The exact learner on the rows that `keep` accepts.
fn on_rows(class: Class, sample: &Sample, keep: impl FnMut(&usize) -> bool) -> Option<Formula> {
    exact(class, &sample.select((0..sample.len()).filter(keep)))
}

pub fn masked_as<const VALUE: bool>(class: Class, sample: &Sample) -> Option<Formula> {
    on_cells(class, sample, |row, column| row.get(column).known().unwrap_or(VALUE).into())
}

fn commonest_value_imputed(class: Class, sample: &Sample) -> Option<Formula> {
    let count = |column, cell| sample.iter().filter(|(row, _)| row.get(column) == cell).count();
    let modes = Var::all(sample.width()).map(|v| count(v, One) > count(v, Zero)).collect_vec();
    on_cells(class, sample, |row, v| row.get(v).known().unwrap_or(modes[v.index()]).into())
}

fn partial_rows_dropped(class: Class, sample: &Sample) -> Option<Formula> {
    on_rows(class, sample, |&row| sample.row(row).masked.is_empty())
}

fn one_word_only(class: Class, sample: &Sample) -> Option<Formula> {
    on_cells(class, sample, |row, v| row.get(Var::from_index(v.index().min(63))))
}

fn one_word_of_masks(class: Class, sample: &Sample) -> Option<Formula> {
    on_cells(
        class,
        sample,
        |row, v| if v.index() < 64 || row.get(v) == One { row.get(v) } else { Zero },
    )
}

fn masked_labels_negative(class: Class, sample: &Sample) -> Option<Formula> {
    let mut sample = sample.clone();
    sample.labels_mut().iter_mut().for_each(|label| *label = (*label == One).into());
    exact(class, &sample)
}

fn repeats_dropped_whatever_the_label(class: Class, sample: &Sample) -> Option<Formula> {
    exact(class, &sample.select((0..sample.len()).unique_by(|&row| sample.row(row).to_string())))
}

/// The terms of at most `k` literals of different attributes.
fn terms(width: usize, k: usize) -> impl Iterator<Item = Vec<Lit>> {
    let all = (0..=k).flat_map(move |size| (0..2 * width).map(Lit::from_code).combinations(size));
    all.filter(|term| term.iter().map(|lit| lit.var()).all_unique())
}

/// The value of `term`, literal by literal.
fn kleene(term: &[Lit], row: Row) -> Truth {
    let has = |value| term.iter().any(|&lit| row.value(lit) == value);
    Truth::from_reach(has(Zero) || has(Star), !has(Zero))
}

fn rows(sample: &Sample, label: bool) -> impl Iterator<Item = Row<'_>> {
    sample.labelled().filter(move |row| row.2 == label).map(|row| row.1)
}

/// Keeps every literal that no positive row refutes, so possibly both x and !x.
fn contradictory_term(_: Class, sample: &Sample) -> Option<Formula> {
    let survives = |&lit: &Lit| rows(sample, true).all(|row| row.value(lit) != Zero);
    let term = (0..2 * sample.width()).map(Lit::from_code).filter(survives).collect_vec();
    rows(sample, false).all(|row| kleene(&term, row) != One).then(|| Formula::dnf([term]))
}

/// Keeps every term that is not surely true on a negative row, though together they may be.
fn kleene_evaluation(class: Class, sample: &Sample) -> Option<Formula> {
    let survives = |term: &Vec<Lit>| rows(sample, false).all(|row| kleene(term, row) != One);
    let kept = terms(sample.width(), class.family.k()?).filter(survives).collect_vec();
    let covered = |row| kept.iter().any(|term| kleene(term, row) != Zero);
    rows(sample, true).all(covered).then(|| Formula::dnf(kept))
}

/// Takes the first rule that removes a row, and never takes it back.
fn greedy_list(class: Class, sample: &Sample) -> Option<Formula> {
    let (mut open, mut list) = (sample.labelled().collect_vec(), DecisionList::default());
    let mut unused = Var::all(sample.width()).collect_vec();
    while !open.iter().map(|row| row.2).all_equal() {
        let lits = unused.iter().flat_map(|v| [v.lit(true), v.lit(class.monotone)]).collect_vec();
        let (lit, decision) =
            lits.into_iter().cartesian_product([true, false]).find(|&(lit, to)| {
                open.iter().all(|&(_, row, label)| label == to || row.value(lit) != One)
                    && open.iter().any(|&(_, row, label)| label == to && row.value(lit) != Zero)
            })?;
        open.retain(|&(_, row, label)| label != decision || row.value(lit) == Zero);
        unused.retain(|&attribute| attribute != lit.var());
        list.push([lit], decision);
    }
    list.default = open.first().is_some_and(|row| row.2);
    Some(Formula::DecisionList(list))
}

/// Puts each positive row into the first term that can take it.
fn greedy_terms(class: Class, sample: &Sample) -> Option<Formula> {
    let with = |label| (0..sample.len()).filter(move |&row| sample.labels()[row] == label);
    let mut groups = vec![with(Zero).collect_vec(); class.family.k()?];
    for row in with(One) {
        let takes = |group: &&mut Vec<usize>| {
            let rows = sample.select(group.iter().copied().chain([row]));
            exact(Class::of(Family::Conjunction), &rows).is_some()
        };
        groups.iter_mut().find(takes)?.push(row);
    }
    exact(class, sample)
}

/// Searches only weights from -2 to 2.
fn small_weights(class: Class, sample: &Sample) -> Option<Formula> {
    let found = exact(class, sample)?;
    let fits = |weights: Vec<i64>| {
        let sum = |row: Row, best: fn(i64, i64) -> i64| {
            let part = |(cell, &w): (Truth, &i64)| {
                cell.known().map_or(best(w, 0), |one| w * i64::from(one))
            };
            row.cells().zip(&weights).map(part).sum::<i64>()
        };
        let highest_negative = rows(sample, false).map(|row| sum(row, i64::min)).max();
        rows(sample, true).all(|row| Some(sum(row, i64::max)) > highest_negative)
    };
    let mut candidates = (0..sample.width()).map(|_| -2..=2).multi_cartesian_product();
    (sample.width() > 5 || candidates.any(fits)).then_some(found)
}

fn strict_threshold(class: Class, sample: &Sample) -> Option<Formula> {
    let Formula::Threshold(mut function) = exact(class, sample)? else {
        return exact(class, sample);
    };
    function.threshold -= 1;
    Some(Formula::Threshold(function))
}

fn never_abstains(class: Class, sample: &Sample) -> Option<Formula> {
    let is_decided = |lit: &Lit| sample.labelled().all(|(_, row, _)| row.value(*lit) != Star);
    exact(class, sample).filter(|hypothesis| hypothesis.literals().iter().all(is_decided))
}

/// Turns to a larger class instead of saying none.
fn or_else(larger: Family, class: Class, sample: &Sample) -> Option<Formula> {
    exact(class, sample).or_else(|| exact(Class::of(larger), sample))
}

use Kind::{Conflict, Crash, OutsideClass, WrongNone};

#[rustfmt::skip]
const FAULTS: &[(&str, &str, Option<usize>, Kind, Learn)] = &[
    ("masked read as 0", "conjunction", None, WrongNone, masked_as::<false>),
    ("masked read as 1", "disjunction", None, WrongNone, masked_as::<true>),
    ("masked read as 0", "parity", None, WrongNone, masked_as::<false>),
    ("commonest value imputed", "threshold", None, WrongNone, commonest_value_imputed),
    ("partial rows dropped", "parity", None, Conflict, partial_rows_dropped),
    ("partial rows dropped", "cnf", Some(2), Conflict, partial_rows_dropped),
    ("a term with x and !x", "conjunction", None, Conflict, contradictory_term),
    ("one word only", "parity", None, WrongNone, one_word_only),
    ("one word only", "monotone-conjunction", None, WrongNone, one_word_only),
    ("one word of masks", "conjunction", None, WrongNone, one_word_of_masks),
    ("one word of rows", "disjunction", None, Conflict, |c, s| on_rows(c, s, |&row| row < 64)),
    ("last row ignored", "decision-list", Some(2), Conflict, |c, s| on_rows(c, s, |&row| row + 1 < s.len())),
    ("masked labels negative", "monotone-dnf", Some(2), WrongNone, masked_labels_negative),
    ("repeats dropped", "function", None, Conflict, repeats_dropped_whatever_the_label),
    ("Kleene evaluation", "dnf", Some(2), Conflict, kleene_evaluation),
    ("greedy", "decision-list", None, WrongNone, greedy_list),
    ("greedy", "monotone-decision-list", None, WrongNone, greedy_list),
    ("greedy", "term-dnf", Some(2), WrongNone, greedy_terms),
    ("small weights", "threshold", None, WrongNone, small_weights),
    ("> for >=", "monotone-threshold", None, Conflict, strict_threshold),
    ("never abstains", "parity", None, WrongNone, never_abstains),
    ("at most four literals", "decision-list", None, WrongNone, |c, s| exact(c, s).filter(|h| h.size() <= 4)),
    ("attributes used twice", "read-once-dnf", Some(2), OutsideClass, |c, s| or_else(Family::Dnf(2), c, s)),
    ("clauses too wide", "cnf", Some(2), OutsideClass, |c, s| or_else(Family::Cnf(3), c, s)),
    ("a term too many", "term-dnf", Some(2), OutsideClass, |c, s| or_else(Family::TermDnf(3), c, s)),
    ("negative weights", "monotone-threshold", None, OutsideClass, |c, s| or_else(Family::Threshold, c, s)),
    ("needs a row", "read-once-cnf", Some(2), Crash, |c, s| exact(c, s).inspect(|_| assert!(!s.is_empty()))),
];

#[test]
fn every_planted_fault_is_found_and_shrunk() {
    let seeds = std::env::var("JUDGE_SEEDS").map_or(1, |seeds| seeds.parse().unwrap());
    let mut missed = Vec::new();
    for &(fault, name, k, kind, learn) in FAULTS {
        let (class, start) = (Class::parse(name, k).unwrap(), Instant::now());
        let learner = |sample: &Sample| learn(class, sample);
        let mut latest = 0;
        for seed in 0..seeds {
            let options = Options { seed, shrink_time: Duration::MAX, ..Options::default() };
            let report = judge::learner(class, &learner, &[], &options).unwrap();
            latest = report.cases().max(latest);
            // A misread cell can show as a conflict or as a wrong none, whichever comes first.
            let is_expected = |found| found == kind || (kind, found) == (WrongNone, Conflict);
            let Some(failure) = report.failures.iter().find(|f| is_expected(f.fault.kind)) else {
                missed.push(format!("{fault} for {class}, seed {seed}: {}", report.summary()));
                continue;
            };
            let rows = failure.case.len();
            let without =
                |gone| (String::new(), failure.case.select((0..rows).filter(|&row| row != gone)));
            let only = Options { cases: 0, shrink_time: Duration::ZERO, ..options };
            let smaller =
                judge::learner(class, &learner, &(0..rows).map(without).collect_vec(), &only);
            assert!(
                smaller.unwrap().failures.iter().all(|f| f.fault.kind != failure.fault.kind),
                "{fault}: {failure}"
            );
        }
        println!("{fault} for {class}: ended within {latest} cases, {:.1?}", start.elapsed());
    }
    assert!(missed.is_empty(), "{missed:#?}");
}
