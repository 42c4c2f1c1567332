//! Teachers against Table 1, and the dialogue's counts and checks.

use itertools::Itertools;
use proptest::prelude::*;

use super::{any_class, formula, listed, named, oracles, table};
use crate::logic::{Assignment, Formula, Var, bits};
use crate::query::reference::answers;
use crate::query::teacher::{Adversary, FormulaTeacher, Teacher};
use crate::query::{Answer, Dialogue, OracleKind, Query, QueryError, Relation, learn};
use crate::sat::Deadline;
use crate::tests::common::seeded_cases;

proptest! {
    #![proptest_config(seeded_cases(25))]

    #[test]
    fn tables_formulas_and_the_class_agree_with_table_1(class in any_class(5)) {
        let queries = OracleKind::all().flat_map(|oracle| class.queries(oracle));
        for (query, target) in queries.cartesian_product(0..class.len()) {
            let allowed = answers(&class, query, target);
            let mut by_sat = FormulaTeacher::new(class.formula(target), class.attributes()).unwrap();
            for teacher in [&mut class.table(target) as &mut dyn Teacher, &mut by_sat] {
                let answer = teacher.answer(&class.spell(query), Deadline::NEVER).unwrap();
                prop_assert!(allowed.iter().any(|a| a.map(|&at| class.point(at)) == answer));
            }
            for answer in allowed {
                let givers = (0..class.len()).filter(|&c| answers(&class, query, c).contains(&answer));
                prop_assert_eq!(class.consistent(&class.all(), query, answer), bits::collect(class.len(), givers));
            }
        }
    }

    #[test]
    fn the_adversary_keeps_the_most_alive(class in any_class(12)) {
        for query in OracleKind::all().flat_map(|oracle| class.queries(oracle)) {
            let mut adversary = Adversary::new(&class);
            let answer = adversary.answer(&class.spell(query), Deadline::NEVER).unwrap();
            let given = (0..class.len()).flat_map(|concept| answers(&class, query, concept));
            let givers = given.map(|answer| answer.map(|&at| class.point(at))).counts();
            prop_assert_eq!(Some(&givers[&answer]), givers.values().max());
            prop_assert_eq!(bits::count(adversary.alive()), givers[&answer]);
        }
    }

    #[test]
    fn the_formula_of_a_table_is_irredundant_and_has_that_table(ones in any::<u64>(), n in 0..=6usize) {
        let table = table(n, ones);
        let Formula::Dnf { terms } = table.formula() else { panic!() };
        let is_the_table = |dnf: Formula| {
            (0..1 << n).all(|at| dnf.holds(|x| at >> x.index() & 1 == 1) == table.value(at))
        };
        prop_assert!(is_the_table(table.formula()));
        for spared in terms.iter() {
            let others = terms.iter().filter(|&term| term != spared).map(<[_]>::to_vec);
            prop_assert!(!is_the_table(Formula::dnf(others)));
        }
    }
}

/// Gives its answers in order, whatever is asked.
struct Script(usize, std::vec::IntoIter<Answer>);

impl Teacher for Script {
    fn attributes(&self) -> usize {
        self.0
    }

    fn answer(&mut self, _: &Query, _: Deadline) -> Result<Answer, QueryError> {
        Ok(self.1.next().unwrap())
    }
}

fn point(text: &str) -> Assignment {
    text.chars().map(|value| value == '1').collect()
}

fn compare(relation: Relation, hypothesis: &str) -> Query {
    Query::Compare { relation, weak: false, hypothesis: formula(hypothesis) }
}

/// The error that ends a dialogue of `exchanges` about two attributes.
fn fault(exchanges: Vec<(Query, Answer)>) -> String {
    let (queries, answers): (Vec<_>, Vec<_>) = exchanges.into_iter().unzip();
    let mut teacher = Script(2, answers.into_iter());
    let mut dialogue = Dialogue::new(&mut teacher, oracles("mem,equ,sub"), Deadline::NEVER);
    queries.iter().find_map(|query| dialogue.ask(query).err()).unwrap().to_string()
}

#[test]
fn contradictions_name_both_answers() {
    let member = |answer| (Query::Membership(point("10")), answer);
    let refuted = (compare(Relation::Equivalence, "x1"), Answer::Counterexample(point("10")));
    let included = || (compare(Relation::Subset, "x1"), Answer::Yes);
    for (exchanges, expected) in [
        (
            vec![member(Answer::Yes), refuted],
            "at 10 is 0 by answer 2 (equ) and 1 by answer 1 (mem)",
        ),
        (
            vec![member(Answer::No), included()],
            "at 10 is 0 by answer 1 (mem) and 1 by answer 2 (sub)",
        ),
        (
            vec![included(), member(Answer::No)],
            "at 10 is 0 by answer 2 (mem) and 1 by answer 1 (sub)",
        ),
    ] {
        assert_eq!(
            fault(exchanges),
            format!("the teacher contradicts itself: the target {expected}")
        );
    }
}

#[test]
fn malformed_answers_and_queries_are_refused() {
    let at = |text| Answer::Counterexample(point(text));
    for (query, answer, expected) in [
        (compare(Relation::Subset, "x1"), at("01"), "no such point is a counterexample to sub"),
        (compare(Relation::Subset, "x1"), at("011"), "3 values, not 2"),
        (compare(Relation::Subset, "x1"), Answer::No, "no counterexample"),
        (Query::Membership(point("00")), at("00"), "gave a counterexample"),
        (Query::Membership(point("0")), Answer::Yes, "has 2 attributes"),
        (compare(Relation::Subset, "x3"), Answer::Yes, "has 2 attributes"),
        (compare(Relation::Superset, "x1"), Answer::Yes, "needs the oracles sup"),
    ] {
        let message = fault(vec![(query, answer)]);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_cost_counts_points_hypotheses_and_counterexamples() {
    let mut teacher = FormulaTeacher::new(formula("x1 & x2"), 5).unwrap();
    let mut dialogue = Dialogue::new(&mut teacher, oracles("mem,equ"), Deadline::NEVER);
    for _ in 0..2 {
        assert!(dialogue.member(&point("11000")).unwrap());
    }
    dialogue.ask(&compare(Relation::Equivalence, "x1 & x2 & x3")).unwrap();
    assert_eq!((dialogue.cost().queries, dialogue.cost().total_length), (2, 5 + 3 + 5));
}

#[test]
fn sat_compares_wide_parities_in_any_order() {
    let shuffled = (0..300).map(|index| Var::from_index(index * 77 % 300)).collect();
    let mut teacher = FormulaTeacher::new(Formula::Parity { attributes: shuffled }, 300).unwrap();
    let hypothesis = Formula::Parity { attributes: Var::all(300).collect() };
    let query = Query::Compare { relation: Relation::Equivalence, weak: true, hypothesis };
    assert_eq!(teacher.answer(&query, Deadline::NEVER).unwrap(), Answer::Yes);
}

#[test]
fn answers_that_leave_no_concept_are_listed() {
    // Every concept is 0 at the first point, and the target is not.
    let class = listed(2, [0b0010, 0b0100, 0b1000]);
    let mut target = table(2, 0b0011);
    let mut dialogue = Dialogue::new(&mut target, oracles("equ"), Deadline::NEVER);
    let message = learn::learner1(&class, &mut dialogue).unwrap_err().to_string();
    assert!(message.starts_with("the target is outside the class"), "{message}");
    assert!(message.ends_with("answers:\n  1. equ(0100): no, at 00"), "{message}");

    let mut wider = table(3, 0);
    let mut dialogue = Dialogue::new(&mut wider, oracles("mem"), Deadline::NEVER);
    let result = learn::learner1(&named("parity", 2), &mut dialogue);
    assert!(matches!(result, Err(QueryError::Width { target: 3, class: 2 })));
}
