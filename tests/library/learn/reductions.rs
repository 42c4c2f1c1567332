//! Reductions between learning tasks, and Winnow.

use super::brute_force::{fitting, random, table};
use super::oracle;
use crate::formats::{Names, text};
use crate::learn;
use crate::learn::reduction::{FillIn, ReductionError, Substitutions, TaskReduction};
use crate::learn::{Answer, winnow};
use crate::logic::{Class, Domain, Family, Formula, Sample, Threshold, seeded};
use crate::sat::Deadline;

fn parse(formula: &str) -> Formula {
    text::parse(formula, &Names::default()).unwrap()
}

fn any(class: Class, sample: &Sample) -> Option<Formula> {
    match learn::any(class, sample, &oracle()).unwrap() {
        Answer::Hypothesis(hypothesis) => Some(hypothesis),
        Answer::None(_) => None,
    }
}

/// Samples labelled, with some noise, by x1 x2 | x3.
fn samples() -> impl Iterator<Item = Sample> {
    let target = table(&parse("x1 & x2 | x3"), 4);
    (0..300).map(move |stream| random(&Domain::boolean(4), Some(target), &mut seeded(2, stream)))
}

#[test]
fn a_lifted_learner_of_disjunctions_decides_monotone_2_dnf() {
    let reduction = Substitutions::monotone_terms(4, 2).then(FillIn);
    assert!(reduction.is_total());
    let (class, mut found) = (Class::monotone(Family::Dnf(2)), 0);
    for sample in samples() {
        let lifted = reduction.lift(&sample, |image| {
            assert!(image.iter().all(|(row, _)| row.masked.is_empty()));
            any(Class::monotone(Family::Disjunction), image)
        });
        let lifted = lifted.unwrap();
        assert_eq!(lifted.is_some(), any(class, &sample).is_some(), "{sample:?}");
        if let Some(hypothesis) = lifted {
            assert!(class.contains(&hypothesis) && fitting(&sample)(table(&hypothesis, 4)));
            found += 1;
        }
    }
    assert!((50..290).contains(&found), "{found}");
}

#[test]
fn unsound_uses_are_refused() {
    assert!(matches!(FillIn.hypothesis(&[parse("x1 & !x2")]), Err(ReductionError::NotMonotone)));
    let literals = Substitutions::literals(2);
    let shared = literals.hypothesis(&[parse("x1 & x2")]);
    assert!(matches!(shared, Err(ReductionError::SharedAttribute(_))));
    assert!(matches!(literals.hypothesis(&[parse("x5")]), Err(ReductionError::UnknownPart(_))));
    assert!(matches!(literals.hypothesis(&[]), Err(ReductionError::Arity(0))));
    let mut domain = Domain::default();
    domain.push_category(2);
    let mut colours = Sample::dense(domain);
    colours.push("**|1".parse::<Sample>().unwrap().row(0), true.into()).unwrap();
    assert!(matches!(FillIn.instances(&colours), Err(ReductionError::MaskedCategory)));
}

#[test]
fn weights_on_literals_become_signed_weights() {
    let on_literals = Formula::Threshold(Threshold { weights: vec![2, 0, 0, 3], threshold: 4 });
    let signed = Substitutions::literals(2).hypothesis(&[on_literals]).unwrap();
    assert_eq!(signed, Formula::Threshold(Threshold { weights: vec![2, -3], threshold: 1 }));
}

#[test]
fn the_bases_are_those_of_table_2() {
    let (a, b, c) = ("!x80 -> x5", "!x7 & x2", "x9 ^ !x56");
    let formula = parse(&format!("({a}) | ({b}) | ({c})"));
    let basis = |parts: &[&str]| {
        let substitutions = Substitutions::new(parts.iter().map(|part| parse(part)).collect());
        let mut tables: Vec<u64> =
            substitutions.basis(&formula).unwrap().iter().map(|way| table(way, 5)).collect();
        tables.sort_unstable();
        tables
    };
    let of = |formula| table(&parse(formula), 5);
    assert_eq!(basis(&[a, b, c]), [of("x1 | x2 | x3")]);
    assert_eq!(basis(&[a, b, c, a]), [of("x1 | x2 | x3"), of("x4 | x2 | x3")]);
    assert_eq!(basis(&[&format!("({a}) | ({c})"), b]), [of("x1 | x2")]);
    assert_eq!(basis(&[a, "x7", "x2", "x9", "!x56"]), [of("x1 | !x2 & x3 | x4 ^ x5")]);
    assert!(basis(&[a, b, "x9"]).is_empty());
    let overlapping = Substitutions::new(vec![parse("x1 & x2"), parse("!x1 & x3")]);
    assert!(overlapping.basis(&parse("x1 & x2 | !x1 & x3")).unwrap().is_empty());
}

#[test]
fn winnow_finds_a_monotone_threshold_where_there_is_one() {
    let class = Class::monotone(Family::Threshold);
    for sample in samples().take(30) {
        let found = winnow::learn(&sample, true, Deadline::NEVER).unwrap();
        assert_eq!(found.is_some(), any(class, &sample).is_some(), "{sample:?}");
        found.inspect(|f| assert!(class.contains(f) && fitting(&sample)(table(f, 4))));
    }
}
