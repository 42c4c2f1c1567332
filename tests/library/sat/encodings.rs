use proptest::collection::vec;
use proptest::prelude::*;

use crate::logic::{DecisionList, Expr, Formula, Lit, Threshold, Var};
use crate::sat::{Deadline, Encoder, Incremental};
use crate::tests::common::formulas::{any_lit, assignments};
use crate::tests::common::seeded_cases;

const WIDTH: usize = 4;

fn any_formula() -> impl Strategy<Value = Formula> {
    let group = || vec(any_lit(WIDTH), 0..4);
    let weight = || prop_oneof![6 => -9..9i64, 1 => Just(i64::MIN), 1 => Just(i64::MAX)];
    let tree = any_lit(WIDTH).prop_map(Expr::Lit).prop_recursive(3, 12, 3, |child| {
        let children = vec(child, 0..4);
        prop_oneof![
            children.clone().prop_map(Expr::And),
            children.clone().prop_map(|or| !Expr::Or(or)),
            children.prop_map(Expr::Xor)
        ]
    });
    prop_oneof![
        vec(group(), 0..4).prop_map(Formula::cnf),
        vec(group(), 0..4).prop_map(Formula::dnf),
        group().prop_map(|lits| Formula::Parity {
            attributes: lits.into_iter().map(Lit::var).collect()
        }),
        (vec((group(), any::<bool>()), 0..4), any::<bool>())
            .prop_map(|(rules, default)| Formula::DecisionList(DecisionList::new(rules, default))),
        (vec(weight(), WIDTH), weight())
            .prop_map(|(weights, threshold)| Formula::Threshold(Threshold { weights, threshold })),
        tree.prop_map(|formula| Formula::Nested { formula }),
    ]
}

fn allows(solver: &mut Incremental, assumptions: impl Iterator<Item = Lit>) -> bool {
    solver.solve(&assumptions.collect::<Vec<_>>(), Deadline::NEVER).unwrap()
}

proptest! {
    #![proptest_config(seeded_cases(300))]

    #[test]
    fn the_output_can_take_the_formulas_value_and_no_other(formula in any_formula()) {
        let mut solver = Incremental::new(WIDTH);
        let output = solver.formula(&formula, &Var::positive);
        for example in assignments(WIDTH) {
            let right = output.negate_if(!formula.holds(|attribute| example[attribute]));
            prop_assert!(allows(&mut solver, example.lits().chain([right])));
            prop_assert!(!allows(&mut solver, example.lits().chain([!right])));
        }
    }

    #[test]
    fn json_reads_back(formula in any_formula()) {
        prop_assert_eq!(serde_json::from_str::<Formula>(&serde_json::to_string(&formula).unwrap()).unwrap(), formula);
    }
}

#[test]
fn cardinality_constraints_count() {
    for size in [0, 1, 2, 5, 6, 10] {
        let inputs: Vec<Lit> = Var::all(size).map(Var::positive).collect();
        let (mut one, mut counter) = (Incremental::new(size), Incremental::new(size));
        one.exactly_one(&inputs);
        let more_than = counter.count(&inputs, 4);
        assert_eq!(more_than.len(), size.min(4));
        for example in assignments(size) {
            let ones = example.0.iter().filter(|&&value| value).count();
            assert_eq!(allows(&mut one, example.lits()), ones == 1);
            for (bound, &exceeded) in more_than.iter().enumerate() {
                assert_eq!(allows(&mut counter, example.lits().chain([!exceeded])), ones <= bound);
            }
        }
    }
}
