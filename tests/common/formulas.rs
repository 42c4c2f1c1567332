//! Small formulas and their answers by brute force.

use autodidact::formats::{Source, dimacs};
use autodidact::generate::cnf::Recipe;
use autodidact::logic::{Assignment, Cnf, Formula, Lit, SeededRng, TruthTable, Var, seeded};
use proptest::collection::vec;
use proptest::prelude::*;

pub const SAT: &str = "p cnf 3 3\n1 -2 0\n2 3 0\n-1 -3 0\n";
pub const UNSAT: &str = "p cnf 2 4\n1 2 0\n1 -2 0\n-1 2 0\n-1 -2 0\n";

pub fn pigeonhole(pigeons: usize, holes: usize) -> autodidact::Result<Cnf> {
    Recipe::Pigeonhole { pigeons, holes }.formula(&mut seeded(0, 0))
}

pub fn random(
    variables: usize,
    clauses: usize,
    k: usize,
    rng: &mut SeededRng,
) -> autodidact::Result<Cnf> {
    Recipe::Random { variables, clauses, k, planted: false }.formula(rng)
}

pub fn truth_table(formula: &Formula, attributes: usize) -> Vec<u64> {
    let holds = |point: usize| formula.holds(|attribute| point >> attribute.index() & 1 == 1);
    TruthTable::from_fn(attributes, holds).unwrap().ones().to_vec()
}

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
