//! Theorem 5.2: satisfiability to parities.
//!
//! The row `11|1` of a variable makes a parity take exactly one of x⁺ and x⁻. The row of a clause
//! masks its literals and is 0 elsewhere, so its label 1 needs one of them in the parity.
//! Size: 2n columns, n + m rows.

use super::{SatReduction, Witness, column, pair, true_columns};
use crate::class::{Class, Family};
use crate::error::Result;
use crate::logic::{Assignment, Cnf, Domain, Formula, Sample, Truth, Var};

/// The reduction of Theorem 5.2.
#[derive(Clone, Copy, Debug)]
pub struct Parity;

impl SatReduction for Parity {
    fn class(&self) -> Class {
        Class::of(Family::Parity)
    }

    fn rows(&self, cnf: &Cnf) -> Result<Sample> {
        let mut rows = variable_rows(cnf);
        for clause in cnf.clauses().iter() {
            rows.push_cells([], clause.iter().copied().map(column), Truth::One);
        }
        Ok(rows)
    }

    fn lift(&self, cnf: &Cnf, hypothesis: &Formula) -> Assignment {
        let mut chosen = vec![false; 2 * cnf.variables()];
        for lit in hypothesis.literals() {
            if let Some(chosen) = chosen.get_mut(lit.var().index()) {
                *chosen ^= true;
            }
        }
        chosen.into_iter().step_by(2).collect()
    }

    fn witness(&self, cnf: &Cnf, model: &Assignment) -> Witness {
        let mut examples = variable_rows(cnf);
        for clause in cnf.clauses().iter() {
            examples.push_cells(true_columns(clause, model).min(), [], Truth::One);
        }
        Witness {
            concept: Formula::Parity { attributes: model.lits().map(column).collect() },
            examples,
        }
    }
}

fn variable_rows(cnf: &Cnf) -> Sample {
    let mut rows = Sample::sparse(Domain::boolean(2 * cnf.variables()));
    Var::all(cnf.variables()).for_each(|variable| rows.push_cells(pair(variable), [], Truth::One));
    rows
}
