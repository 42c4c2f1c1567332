//! The searches against plain minimax and against known values.

use itertools::Itertools;
use proptest::prelude::*;

use super::{any_class, any_oracles, listed, named, oracles, table};
use crate::logic::TruthTable;
use crate::query::measure::{
    Effort, Game, Measures, Next, Strategy as Tree, extended_teaching_dimension, teaching_dimension,
};
use crate::query::reference::{Interpretation, Reference, answers};
use crate::query::{ConceptClass, Fraction, OracleKind, QueryError, measure};
use crate::sat::Deadline;
use crate::tests::common::seeded_cases;

/// The most queries that `tree` asks from `at` on, over all answers of `target`, which it must find.
fn depth(class: &ConceptClass, tree: &Tree, at: Next, target: usize) -> usize {
    let decision = match at {
        Next::Concept(found) => {
            assert_eq!(found, target);
            return 0;
        }
        Next::Decision(index) => &tree.decisions[index],
    };
    let after = |answer| decision.branches.iter().find(|branch| branch.0 == answer).unwrap().1;
    let given = answers(class, decision.query, target).into_iter();
    1 + given.map(|answer| depth(class, tree, after(answer), target)).max().unwrap()
}

/// The fewest points at which at most one concept agrees with `function`.
fn specifying_points(class: &ConceptClass, function: &TruthTable) -> usize {
    let agree =
        |points: &[usize], c| points.iter().all(|&at| class.value(c, at) == function.value(at));
    let isolate = |points: &Vec<usize>| (0..class.len()).filter(|&c| agree(points, c)).count() <= 1;
    (0..class.points()).powerset().find(isolate).unwrap().len()
}

proptest! {
    #![proptest_config(seeded_cases(700))]

    #[test]
    fn measures_are_those_of_the_definitions(class in any_class(11), oracles in any_oracles()) {
        let reference = Reference::new(&class, oracles);
        let measured = Measures::of(&class, oracles, true, Effort::default());
        let Some(optimal) = reference.optimal() else {
            let Err(QueryError::Inseparable { first, second, .. }) = measured else { panic!() };
            let pair = [first, second].map(|name| 1 << class.position(&name.parse().unwrap()).unwrap());
            prop_assert_eq!(reference.goodness_of(pair[0] | pair[1]), Fraction::from(0));
            return Ok(());
        };
        let measured = measured.unwrap();
        prop_assert_eq!(measured.optimal.exact(), Some(optimal));
        let tree = measured.strategy.unwrap();
        let deepest = (0..class.len()).map(|target| depth(&class, &tree, tree.root, target)).max();
        prop_assert_eq!(deepest, Some(optimal));

        prop_assert_eq!(measured.goodness.as_ref().and_then(|g| g.delta.exact()), reference.goodness());
        let attained = measured.goodness.map(|g| reference.goodness_of(g.subset.iter().map(|c| 1 << c).sum()));
        prop_assert_eq!(attained, reference.goodness());

        let least = |concept| reference.least_specifying(concept, Interpretation::Prose).unwrap().len();
        let most = (0..class.len()).map(least).max().unwrap();
        prop_assert_eq!(measured.specifying.queries.exact(), Some(most));
        let hardest = class.position(&measured.specifying.hardest).unwrap();
        let number = |query| reference.queries().iter().position(|listed| listed == query).unwrap();
        let set = measured.specifying.set.as_ref().unwrap().iter().map(number).collect_vec();
        prop_assert!(reference.specifies(&set, hardest, Interpretation::Prose));
        prop_assert_eq!((set.len(), least(hardest)), (most, most));
    }
}

proptest! {
    #![proptest_config(seeded_cases(100))]

    #[test]
    fn teaching_dimensions_are_those_of_the_definitions(class in any_class(24)) {
        let teaching = teaching_dimension(&class, Effort::default());
        let members = (0..class.len()).map(|concept| specifying_points(&class, &class.table(concept)));
        prop_assert_eq!(teaching.queries.exact(), members.max());
        let extended = extended_teaching_dimension(&class, &teaching, Effort::default()).unwrap();
        let functions = (0..1 << class.points()).map(|ones| table(class.attributes(), ones));
        prop_assert_eq!(extended.queries.exact(), functions.map(|f| specifying_points(&class, &f)).max());
        prop_assert_eq!(extended.queries.lower, specifying_points(&class, &extended.hardest));
    }

    #[test]
    fn the_optimum_of_larger_classes_is_that_of_minimax(class in any_class(18), oracles in any_oracles()) {
        let game = Game::new(&class, oracles, Effort::default());
        let optimal = game.ok().and_then(|game| game.optimal().queries.exact());
        prop_assert_eq!(optimal, Reference::new(&class, oracles).optimal());
    }

    #[test]
    fn bounds_without_any_search_hold(class in any_class(10), oracles in any_oracles()) {
        let reference = Reference::new(&class, oracles);
        let effort = Effort { factor: 0, deadline: Deadline::NEVER };
        if let Ok(measured) = Measures::of(&class, oracles, false, effort) {
            let optimal = reference.optimal().unwrap_or(usize::MAX);
            prop_assert!((measured.optimal.lower..=measured.optimal.upper.unwrap_or(usize::MAX)).contains(&optimal));
            if let Some((goodness, delta)) = measured.goodness.zip(reference.goodness()) {
                prop_assert!((goodness.delta.lower..=goodness.delta.upper.unwrap()).contains(&delta));
            }
        }
    }

    #[test]
    fn the_set_hardest_for_equ_has_a_fingerprint_for_each_hypothesis(class in any_class(12)) {
        let game = Game::new(&class, oracles("equ"), Effort::default()).unwrap();
        let Some(goodness) = game.goodness() else { return Ok(()) };
        let found = measure::fingerprints(&class, &goodness.subset);
        prop_assert_eq!(found.len(), class.len());
        for print in &found {
            let own = class.value(print.hypothesis, print.point);
            let agreeing = goodness.subset.iter().filter(|&&c| class.value(c, print.point) == own);
            prop_assert_eq!(print.agreeing, agreeing.count());
        }
        let most = found.iter().map(|print| print.agreeing).max().unwrap();
        prop_assert_eq!(Some(Fraction::new(most, goodness.subset.len())), goodness.delta.exact());
    }
}

fn optimal(class: &ConceptClass, list: &str) -> Option<usize> {
    Game::new(class, oracles(list), Effort::default()).unwrap().optimal().queries.exact()
}

#[test]
fn monotone_functions_need_hansels_number_of_membership_queries() {
    // C(n, ⌊n/2⌋) + C(n, ⌊n/2⌋ + 1).
    for (attributes, hansel) in [(1, 2), (2, 3), (3, 6), (4, 10)] {
        assert_eq!(optimal(&named("monotone-function", attributes), "mem"), Some(hansel));
    }
}

#[test]
fn singletons_and_parities_have_their_closed_forms() {
    let singletons = listed(4, (0..16).map(|point| 1 << point));
    for (list, queries) in [("mem", 15), ("equ", 15), ("sub", 15), ("wequ", 15), ("sup", 1)] {
        assert_eq!(optimal(&singletons, list), Some(queries), "{list}");
    }
    assert_eq!(optimal(&named("parity", 7), "mem"), Some(7));
    assert_eq!(optimal(&named("parity", 7), "wequ"), Some(127));
}

#[test]
fn every_set_of_oracles_is_exact_on_conjunctions_and_no_worse_than_its_parts() {
    let class = named("conjunction", 3);
    let value = |set: &[OracleKind]| {
        let game = Game::new(&class, set.iter().copied().collect(), Effort::default());
        game.map_or(usize::MAX, |game| game.optimal().queries.exact().unwrap())
    };
    for [a, b] in OracleKind::all().array_combinations() {
        assert!(value(&[a, b]) <= value(&[a]).min(value(&[b])), "{a},{b}");
    }
}

#[test]
fn a_class_too_large_to_search_gets_bounds() {
    let class = named("conjunction", 9);
    let game = Game::new(&class, oracles("equ"), Effort::default()).unwrap();
    let optimal = game.optimal();
    // The elimination learner needs n + 1 queries.
    assert!((2..=10).contains(&optimal.queries.lower));
    assert_eq!(optimal.queries.exact(), None);
    assert!(optimal.strategy().is_err());
}
