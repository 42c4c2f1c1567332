//! The learners find every target of their class, within their bounds, and no other.

use itertools::Itertools;
use proptest::prelude::*;
use rand::seq::index;

use super::{any_class, any_oracles, named, oracles, table};
use crate::logic::{Formula, Lit, Var, seeded};
use crate::query::learn::Confirmation;
use crate::query::reference::{Reference, answers};
use crate::query::teacher::{Adversary, FormulaTeacher};
use crate::query::{ConceptClass, Dialogue, Fraction, Query, QueryError, learn};
use crate::sat::Deadline;
use crate::tests::common::seeded_cases;

/// The place of `query` among the reference's.
fn number(class: &ConceptClass, reference: &Reference, query: &Query) -> usize {
    reference.queries().into_iter().position(|listed| class.spell(listed) == *query).unwrap()
}

proptest! {
    #![proptest_config(seeded_cases(400))]

    #[test]
    fn learner1_asks_the_best_query_in_each_round(class in any_class(30), oracles in any_oracles()) {
        let reference = Reference::new(&class, oracles);
        let mut set = reference.all();
        let mut least = None::<Fraction>;
        let mut adversary = Adversary::new(&class);
        let mut dialogue = Dialogue::new(&mut adversary, oracles, Deadline::NEVER).observed(|step| {
            let (query, total) = (number(&class, &reference, step.query), set.count_ones() as usize);
            let goodness = Fraction::new(total - reference.worst(query, set), total);
            assert_eq!(goodness, reference.goodness_of(set));
            least = least.into_iter().chain([goodness]).min();
            let gives = |&c: &usize| {
                let given = answers(&class, reference.queries()[query], c);
                given.iter().any(|answer| answer.map(|&at| class.point(at)) == *step.answer)
            };
            set &= (0..class.len()).filter(gives).map(|concept| 1 << concept).sum::<u64>();
            assert_eq!(step.progress.unwrap().candidates, set.count_ones() as usize);
            Ok(())
        });
        let result = learn::learner1(&class, &mut dialogue);
        let asked = dialogue.cost().queries;
        drop(dialogue);
        match result {
            Ok(found) => {
                prop_assert_eq!((set, found.goodness), (1 << found.concept, least));
                prop_assert!(asked <= least.map_or(0, |delta| learn::theorem1_bound(class.len(), delta)));
            }
            Err(QueryError::Inseparable { .. }) => prop_assert_eq!(reference.goodness_of(set), Fraction::from(0)),
            Err(error) => panic!("{error}"),
        }
    }

    #[test]
    fn both_learners_find_every_target(class in any_class(10), oracles in any_oracles()) {
        let is_learnable = Reference::new(&class, oracles).optimal().is_some();
        for (target, learner) in (0..class.len()).cartesian_product([learn::learner1, learn::learner2]) {
            let mut teacher = class.table(target);
            match learner(&class, &mut Dialogue::new(&mut teacher, oracles, Deadline::NEVER)) {
                Ok(found) => {
                    prop_assert_eq!(found.concept, target);
                    prop_assert!(found.size_guess.is_none_or(|m| m == class.size(target).next_power_of_two()));
                }
                Err(error) => assert!(!is_learnable && matches!(error, QueryError::Inseparable { .. })),
            }
        }
    }
}

#[test]
fn learner2_verifies_adaptively_where_a_fixed_set_would_need_every_point() {
    let singletons_and_full = super::listed(5, (0..32).map(|point| 1 << point).chain([u64::MAX]));
    let mut full = table(5, u64::MAX);
    let mut dialogue = Dialogue::new(&mut full, oracles("sup"), Deadline::NEVER);
    assert_eq!(learn::learner2(&singletons_and_full, &mut dialogue).unwrap().concept, 32);
    assert_eq!(dialogue.cost().queries, 2);
}

type Scaling = fn(&mut Dialogue) -> Result<Formula, QueryError>;

#[test]
fn scaling_learners_succeed_exactly_on_their_class() {
    let member_of = |name| {
        let class = named(name, 3);
        move |ones| class.position(&table(3, ones)).is_some()
    };
    let is_horn = |ones: u64| {
        let models = (0..8).filter(|point| ones >> point & 1 == 1);
        models.array_combinations().all(|[a, b]| ones >> (a & b) & 1 == 1)
    };
    let check = |learner: Scaling, list: &str, contains: &dyn Fn(u64) -> bool| {
        for ones in 0..256 {
            let mut teacher = table(3, ones);
            let mut dialogue = Dialogue::new(&mut teacher, oracles(list), Deadline::NEVER);
            match learner(&mut dialogue).and_then(|found| learn::confirm(&found, &mut dialogue)) {
                Ok(Confirmation::Proved) => assert!(contains(ones), "{list} {ones}"),
                Err(QueryError::OutsideClass(_)) => assert!(!contains(ones), "{list} {ones}"),
                other => panic!("{other:?}"),
            }
        }
    };
    check(learn::conjunction, "equ", &member_of("conjunction"));
    check(learn::conjunction, "sup", &member_of("conjunction"));
    check(learn::parity, "mem", &member_of("parity"));
    check(learn::parity, "equ", &member_of("parity"));
    check(learn::monotone_dnf, "mem,equ", &member_of("monotone-function"));
    check(learn::monotone_dnf, "mem,sup", &member_of("monotone-function"));
    check(learn::horn, "mem,equ", &is_horn);
}

#[test]
fn scaling_learners_keep_their_bounds_on_planted_targets() {
    const N: usize = 120;
    let mut rng = seeded(0, 0);
    let mut some = |count, sign: fn(usize) -> bool| -> Vec<Lit> {
        let chosen = index::sample(&mut rng, N, count).into_iter().enumerate();
        chosen.map(|(place, index)| Var::from_index(index).lit(sign(place))).collect()
    };
    let parity =
        Formula::Parity { attributes: some(50, |_| true).iter().map(|lit| lit.var()).collect() };
    let cases: [(Scaling, &str, Formula, usize); 5] = [
        (learn::conjunction, "equ", Formula::dnf([some(30, |place| place % 2 == 0)]), N + 2),
        (learn::parity, "mem", parity.clone(), N),
        (learn::parity, "equ", parity, N + 1),
        (
            learn::monotone_dnf,
            "mem,equ",
            Formula::dnf((0..20).map(|_| some(4, |_| true))),
            21 + 20 * N,
        ),
        (
            learn::horn,
            "mem,equ",
            Formula::cnf((0..60).map(|_| some(3, |place| place == 0))),
            60 * N,
        ),
    ];
    for (learner, list, target, most) in cases {
        let mut teacher = FormulaTeacher::new(target, N).unwrap();
        let mut dialogue = Dialogue::new(&mut teacher, oracles(list), Deadline::NEVER);
        let found = learner(&mut dialogue).unwrap();
        assert_eq!(learn::confirm(&found, &mut dialogue).unwrap(), Confirmation::Proved);
        assert!(dialogue.cost().queries <= most, "{list}: {:?}", dialogue.cost());
    }
}
