//! Satisfiability to read-once k-DNF and k-CNF, with no masked cell. This refutes Corollary 4.8.
//!
//! A variable has columns a, b and c; ab stands for true and ac for false. Every vector of at most
//! k ones that contains no such pair is negative, so every term contains one. The positive row of
//! a clause sets the pairs of its literals. A read-once formula has a in at most one term.
//! For CNF the labels are flipped. Size: 3n columns, O((3n)^k) + m rows.

use itertools::Itertools;

use super::{SatReduction, Witness};
use crate::class::{Class, Family};
use crate::error::{Error, Result, Undecided, ensure};
use crate::logic::{Assignment, Cnf, Domain, Formula, Lit, Sample, Truth, Var};
use crate::run::Deadline;

/// The most vectors of at most k ones that a read-once reduction lists.
pub const MAX_READ_ONCE_ROWS: usize = 20_000_000;

/// The reduction to read-once k-DNF or k-CNF, for k of at least 2.
#[derive(Clone, Copy, Debug)]
pub struct ReadOnce {
    k: usize,
    dual: bool,
}

impl ReadOnce {
    /// The reduction to read-once k-DNF.
    ///
    /// # Errors
    /// If `k` is below 2.
    pub fn dnf(k: usize) -> Result<Self> {
        ensure!(k >= 2, "the read-once reductions need k of at least 2");
        Ok(Self { k, dual: false })
    }

    /// The reduction to read-once k-CNF.
    ///
    /// # Errors
    /// If `k` is below 2.
    pub fn cnf(k: usize) -> Result<Self> {
        Ok(Self { dual: true, ..Self::dnf(k)? })
    }

    fn examples(self, cnf: &Cnf, deadline: Deadline) -> Result<Sample, Undecided> {
        let width = 3 * cnf.variables();
        let mut rows = Sample::sparse(Domain::boolean(width));
        let is_pair =
            |(a, other): (&Var, &Var)| a.index().is_multiple_of(3) && other.index() < a.index() + 3;
        for ones in (0..=self.k.min(width)).flat_map(|weight| Var::all(width).combinations(weight))
        {
            if rows.len().is_multiple_of(1 << 12) {
                deadline.check()?;
            }
            if !ones.iter().tuple_windows().any(is_pair) {
                rows.push_cells(ones, [], Truth::from(self.dual));
            }
        }
        for clause in cnf.clauses().iter() {
            rows.push_cells(clause.iter().copied().flat_map(columns), [], Truth::from(!self.dual));
        }
        Ok(rows)
    }
}

impl SatReduction for ReadOnce {
    fn class(&self) -> Class {
        Class::of(if self.dual { Family::ReadOnceCnf(self.k) } else { Family::ReadOnceDnf(self.k) })
    }

    fn rows(&self, cnf: &Cnf) -> Result<Sample> {
        self.rows_until(cnf, Deadline::NEVER)
    }

    fn rows_until(&self, cnf: &Cnf, deadline: Deadline) -> Result<Sample> {
        let width = 3 * cnf.variables();
        let (mut vectors, mut of_weight) = (1, 1);
        for weight in 1..=self.k.min(width) {
            of_weight = of_weight * (width + 1 - weight) / weight;
            vectors += of_weight;
            Error::past(
                vectors,
                MAX_READ_ONCE_ROWS,
                format_args!(
                    "{} on {} variables takes {vectors} rows or more",
                    self.class(),
                    cnf.variables()
                ),
            )?;
        }
        Ok(self.examples(cnf, deadline)?)
    }

    fn lift(&self, cnf: &Cnf, hypothesis: &Formula) -> Assignment {
        let groups = match (hypothesis, self.dual) {
            (Formula::Dnf { terms: groups }, false) | (Formula::Cnf { clauses: groups }, true) => {
                groups.clone()
            }
            (single, _) => [single.literals()].into_iter().collect(),
        };
        let chosen = groups.iter().flat_map(|group| {
            let variables =
                group.iter().map(|lit| Var::from_index(lit.var().index() / 3).positive());
            variables.filter(|&lit| {
                columns(lit).iter().all(|column| group.contains(&column.lit(!self.dual)))
            })
        });
        Assignment::from_lits(cnf.variables(), chosen)
    }

    fn witness(&self, cnf: &Cnf, model: &Assignment) -> Witness {
        let groups = model.lits().map(|lit| columns(lit).map(|column| column.lit(!self.dual)));
        let concept = if self.dual { Formula::cnf(groups) } else { Formula::dnf(groups) };
        Witness {
            concept,
            examples: self.examples(cnf, Deadline::NEVER).expect("there is no deadline"),
        }
    }

    fn column_name(&self, attribute: Var) -> String {
        format!("{}{}", ["a", "b", "c"][attribute.index() % 3], attribute.index() / 3 + 1)
    }
}

/// The columns ab of a positive literal, or ac of a negative one.
fn columns(lit: Lit) -> [Var; 2] {
    let a = 3 * lit.var().index();
    [a, a + if lit.is_positive() { 1 } else { 2 }].map(Var::from_index)
}
