//! Judging learners in this process.

use std::sync::Mutex;
use std::time::Duration;

use itertools::Itertools;

use super::faults::{exact, masked_as};
use super::formulas::parse;
use crate::generate::concepts::Concepts;
use crate::judge::{Kind, Options, Pac, Report};
use crate::logic::{Class, Expr, Family, Formula, Sample, Truth};
use crate::tests::common::formulas::truth_table;
use crate::{judge, reduce};

const CONJUNCTION: Class = Class::of(Family::Conjunction);

fn run(learn: impl Fn(&Sample) -> Option<Formula> + Sync, options: &Options) -> Report<Sample> {
    judge::learner(CONJUNCTION, &learn, &[], options).unwrap()
}

/// The samples that a correct learner is given, sorted.
fn samples(options: &Options) -> Vec<Sample> {
    let seen = Mutex::new(Vec::new());
    let learn = |sample: &Sample| {
        seen.lock().unwrap().push(sample.clone());
        exact(CONJUNCTION, sample)
    };
    run(learn, options).assert_passed();
    seen.into_inner()
        .unwrap()
        .into_iter()
        .sorted_by_cached_key(|s| (s.width(), s.to_string()))
        .collect()
}

#[test]
fn the_exact_learners_pass() {
    for class in Class::all(2) {
        let options = Options { cases: 100, ..Options::default() };
        let report = judge::learner(class, &|s: &Sample| exact(class, s), &[], &options).unwrap();
        report.assert_passed();
        assert_eq!((report.cases(), report.undecided()), (100, 0), "{class}");
    }
}

#[test]
fn a_hypothesis_is_in_the_class_iff_its_function_is() {
    let functions = Concepts::of(Class::of(Family::Function), 3).unwrap();
    let no_rows = [(String::new(), "000|*".parse().unwrap())];
    for class in [CONJUNCTION, Class::of(Family::Parity), Class::monotone(Family::Threshold)] {
        let concepts = Concepts::of(class, 3).unwrap();
        for formula in (0..256).step_by(3).map(|index| functions.formula(index)) {
            let Formula::Dnf { terms } = &formula else { unreachable!() };
            let terms =
                terms.iter().map(|term| Expr::And(term.iter().copied().map(Expr::Lit).collect()));
            let nested = Formula::Nested { formula: Expr::Or(terms.collect()) };
            let options = Options { cases: 0, shrink_time: Duration::ZERO, ..Options::default() };
            let report =
                judge::learner(class, &|_: &Sample| Some(nested.clone()), &no_rows, &options);
            let is_member = concepts.position(&truth_table(&formula, 3)).is_some();
            assert_eq!(report.unwrap().passed(), is_member, "{class}: {formula:?}");
        }
    }
}

#[test]
fn other_spellings_pass_at_any_width() {
    let respell = |sample: &Sample| {
        let found = exact(CONJUNCTION, sample)?;
        let text = crate::formats::text::display(&found, &Default::default()).to_string();
        Some(parse(&format!("!(!({text}) | 0) | x1 & !x1")))
    };
    let report = run(respell, &Options { cases: 100, ..Options::default() });
    report.assert_passed();
    assert_eq!(report.undecided(), 0);
}

#[test]
fn cases_cover_the_edges_and_shards_add_up() {
    let whole = samples(&Options::default());
    let widths = whole.iter().map(Sample::width).collect_vec();
    assert!([1, 63, 64, 65, 129].iter().all(|width| widths.contains(width)));
    assert!(whole.iter().any(Sample::is_empty) && whole.iter().any(|s| s.len() > 128));
    assert!(whole.iter().any(|sample| sample.labels().contains(&Truth::Star)));
    assert!(whole.iter().filter(|sample| exact(CONJUNCTION, sample).is_none()).count() > 60);
    let shard = |part| {
        samples(&Options { shard: format!("{part}/3").parse().unwrap(), ..Options::default() })
    };
    let parts = (1..=3).flat_map(shard).sorted_by_cached_key(|s| (s.width(), s.to_string()));
    assert_eq!(parts.collect_vec(), whole);
    assert_ne!(samples(&Options { seed: 1, ..Options::default() }), whole);
    let narrow = samples(&Options { max_attributes: 2, realizable: true, ..Options::default() });
    assert!(narrow.iter().all(|s| s.width() <= 2 && exact(CONJUNCTION, s).is_some()));
}

#[test]
fn improper_lifts_only_the_class_check() {
    let options = Options { cases: 100, max_attributes: 5, ..Options::default() };
    let memorise = |sample: &Sample| exact(Class::of(Family::Function), sample);
    assert_eq!(run(memorise, &options).failures[0].fault.kind, Kind::OutsideClass);
    let improper = Options { improper: true, ..options };
    run(memorise, &improper).assert_passed();
    assert!(!run(|s| masked_as::<false>(CONJUNCTION, s), &improper).passed());
}

#[test]
fn pac_tolerates_what_the_promise_allows_and_no_more() {
    let pac = Some(Pac { epsilon: 0.1, delta: 0.1 });
    let options = Options { cases: 200, pac, ..Options::default() };
    let unlucky = |one_in: usize| {
        move |sample: &Sample| {
            let ones: usize = sample.iter().map(|(row, _)| row.ones.len()).sum();
            exact(CONJUNCTION, sample).filter(|_| ones % one_in != 1)
        }
    };
    run(unlucky(12), &options).assert_passed();
    assert_eq!(run(unlucky(2), &options).failures[0].fault.kind, Kind::Inaccurate);
    let lazy = |sample: &Sample| exact(CONJUNCTION, &sample.select(0..3));
    assert_eq!(run(lazy, &options).failures[0].fault.kind, Kind::Inaccurate);
}

#[test]
fn an_undecided_case_is_neither_a_failure_nor_a_pass() {
    let pigeons = crate::tests::common::formulas::pigeonhole(13, 12).unwrap();
    let rows = reduce::named("parity", None).unwrap().rows(&pigeons).unwrap();
    let options = Options { cases: 0, timeout: Duration::from_millis(50), ..Options::default() };
    let data = [("pigeons".to_owned(), rows)];
    let report =
        judge::learner(Class::of(Family::Parity), &|_: &Sample| None, &data, &options).unwrap();
    assert_eq!((report.verdict(), report.passed(), report.undecided()), ("undecided", false, 1));
}
