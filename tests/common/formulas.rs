//! Small formulas and their answers by brute force.

use autodidact::formats::{Source, dimacs};
use autodidact::logic::{Assignment, Cnf, Lit, Var};
use proptest::collection::vec;
use proptest::prelude::*;

pub fn cnf(text: &str) -> Cnf {
    dimacs::read(Source::from_text("test", text), dimacs::Header::Enforce).unwrap().cnf
}

pub fn assignments(variables: usize) -> impl Iterator<Item = Assignment> {
    (0..1u32 << variables)
        .map(move |bits| (0..variables).map(|index| bits >> index & 1 == 1).collect())
}

pub fn is_satisfiable(cnf: &Cnf) -> bool {
    assignments(cnf.variables()).any(|assignment| cnf.first_falsified(&assignment).is_none())
}

pub fn any_lit(variables: usize) -> impl Strategy<Value = Lit> + Clone {
    (0..variables, any::<bool>()).prop_map(|(index, value)| Var::from_index(index).lit(value))
}

/// About half are satisfiable. Units, repeats, tautologies and now and then the empty clause occur.
pub fn any_cnf(most_variables: usize) -> impl Strategy<Value = Cnf> {
    (1..=most_variables).prop_flat_map(|variables| {
        let clause = prop_oneof![200 => vec(any_lit(variables), 1..=4), 1 => Just(Vec::new())];
        vec(clause, 0..=5 * variables)
            .prop_map(move |clauses| Cnf::new(variables, clauses.into_iter().collect()))
    })
}
