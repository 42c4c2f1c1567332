//! The formulas that a reduction is judged on, from small to large.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::{SliceRandom, index};

use super::Options;
use crate::generate::cnf::Recipe;
use crate::logic::{Cnf, Formula, Lit, SeededRng, TruthTable, Var, seeded};

/// Legal formulas that a reduction's author easily forgets, as variables and clauses.
const EDGES: [(usize, &[&[i64]]); 14] = [
    (1, &[&[1]]),
    (1, &[&[-1]]),
    (1, &[&[1], &[-1]]),
    (1, &[]),
    (1, &[&[]]),
    (1, &[&[1, 1]]),
    (1, &[&[1, 1], &[-1, -1]]),
    (1, &[&[1, -1], &[1]]),
    (1, &[&[1, -1], &[-1]]),
    (1, &[&[1], &[1]]),
    (2, &[&[2], &[]]),
    (2, &[&[1, -1, 2], &[-2]]),
    (3, &[&[2]]),
    (3, &[&[3], &[-3]]),
];

/// Past one digit, and past one machine word of columns or of variables.
const WIDTHS: [usize; 6] = [10, 12, 11, 33, 17, 65];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Edge,
    /// One more clause would make it unsatisfiable.
    Satisfiable,
    /// Without any one clause it would be satisfiable.
    Unsatisfiable,
    /// 3-SAT where about half of the formulas are satisfiable.
    Random,
    /// A small formula among many unused variables.
    Wide,
}

impl Group {
    pub fn name(self) -> &'static str {
        match self {
            Self::Edge => "edge",
            Self::Satisfiable => "barely-satisfiable",
            Self::Unsatisfiable => "barely-unsatisfiable",
            Self::Random => "random",
            Self::Wide => "wide",
        }
    }
}

pub struct Formulas<'a> {
    pub options: &'a Options,
}

impl Formulas<'_> {
    pub fn group(&self, index: usize) -> Group {
        let Options { cases, max_attributes, .. } = *self.options;
        match index as f64 / cases as f64 {
            ..0.25 if index < EDGES.len() && EDGES[index].0 <= max_attributes => Group::Edge,
            0.96.. if max_attributes >= WIDTHS[0] => Group::Wide,
            0.8.. if max_attributes >= 3 => Group::Random,
            _ if index.is_multiple_of(2) => Group::Satisfiable,
            _ => Group::Unsatisfiable,
        }
    }

    pub fn generate(&self, index: usize) -> Cnf {
        let Options { cases, seed, max_attributes, .. } = *self.options;
        let rng = &mut seeded(seed, index as u64);
        match self.group(index) {
            Group::Edge => {
                let (variables, clauses) = EDGES[index];
                let lits =
                    |clause: &&'static [i64]| clause.iter().copied().filter_map(Lit::from_dimacs);
                Cnf::new(variables, clauses.iter().map(lits).collect())
            }
            Group::Random => {
                let variables = rng.random_range(3..=max_attributes.min(8));
                let clauses = rng.random_range(3 * variables..7 * variables);
                Recipe::Random { variables, clauses, k: 3, planted: false }
                    .formula(rng)
                    .expect("there are at least three variables")
            }
            Group::Wide => {
                let width = WIDTHS[index % WIDTHS.len()].min(max_attributes);
                let mut places = index::sample(rng, width - 1, 2).into_vec();
                places.push(width - 1);
                let moved =
                    |lit: &Lit| Var::from_index(places[lit.var().index()]).lit(lit.is_positive());
                Cnf::new(width, critical(3, rng.random(), rng).clauses().map(moved))
            }
            group => {
                let variables = 2 + (6.25 * index as f64 / cases as f64) as usize;
                let variables = variables.min(6).min(max_attributes).max(1);
                critical(variables, group == Group::Satisfiable, rng)
            }
        }
    }
}

/// A formula on the border, of at most six variables so that a truth table is one word.
///
/// It is unsatisfiable with no clause to spare, or one clause short of that.
pub fn critical(variables: usize, satisfiable: bool, rng: &mut SeededRng) -> Cnf {
    let models =
        |clauses: &[(Vec<Lit>, u64)]| clauses.iter().fold(!0, |all, (_, table)| all & table);
    let longest = [2, 3, 3, 3, 6][rng.random_range(0..5)].min(variables);
    let (shortest, repeats) = (rng.random_range(1..=longest.min(3)), rng.random_bool(0.15));
    let mut clauses = Vec::new();
    while models(&clauses) != 0 {
        let length = rng.random_range(shortest..=longest);
        let mut chosen = index::sample(rng, variables, length).into_vec();
        if repeats && length > 1 && rng.random() {
            chosen[length - 1] = chosen[0];
        }
        let clause = chosen.into_iter().map(|i| Var::from_index(i).lit(rng.random())).collect_vec();
        let table = TruthTable::of(&Formula::cnf([clause.iter().copied()]), variables).word();
        clauses.push((clause, table));
    }
    // A spare clause would hide the loss of another, but makes a satisfiable formula tighter.
    if !satisfiable || rng.random() {
        for position in (0..clauses.len()).rev() {
            let clause = clauses.remove(position);
            if models(&clauses) != 0 {
                clauses.insert(position, clause);
            }
        }
    }
    clauses.truncate(clauses.len() - usize::from(satisfiable));
    clauses.shuffle(rng);
    Cnf::new(variables, clauses.into_iter().map(|(clause, _)| clause).collect())
}
