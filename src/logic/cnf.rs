//! Clause sets as SAT solvers take them.

use std::fmt;

use itertools::Itertools;

use super::{Assignment, Lists, Lit, Var};

/// A conjunction of clauses over a declared number of variables.
///
/// Clauses may be empty, repeat a literal or be tautologies. `Display` writes DIMACS.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cnf {
    variables: usize,
    clauses: Lists<Lit>,
}

impl Cnf {
    /// The formula of `clauses`, over at least `variables` variables.
    pub fn new(variables: usize, clauses: Lists<Lit>) -> Self {
        let used = clauses.items().iter().fold(0, |most, lit| most.max(lit.var().number() as u32));
        Self { variables: variables.max(used as usize), clauses }
    }

    /// The number of variables, used or not.
    pub fn variables(&self) -> usize {
        self.variables
    }

    /// The clauses.
    pub fn clauses(&self) -> &Lists<Lit> {
        &self.clauses
    }

    /// Gives up the clauses.
    pub fn into_clauses(self) -> Lists<Lit> {
        self.clauses
    }

    /// Declares one more variable.
    pub fn push_variable(&mut self) -> Var {
        self.variables += 1;
        Var::from_index(self.variables - 1)
    }

    /// Appends a clause, and declares its variables if they are new.
    pub fn push(&mut self, clause: impl IntoIterator<Item = Lit>) {
        let variables = &mut self.variables;
        self.clauses.push(
            clause.into_iter().inspect(|lit| *variables = lit.var().number().max(*variables)),
        );
    }

    /// The same clauses in the same order, each sorted and without repeats.
    pub fn normalised(&self) -> Self {
        Self { variables: self.variables, clauses: self.clauses.to_sets() }
    }

    /// The formula on the variables that occur, in order, if far more are declared, and those variables.
    pub(crate) fn compacted(&self) -> Option<(Self, Vec<Var>)> {
        /// Fewer idle variables than this cost nothing.
        const IDLE_VARIABLES: usize = 1 << 12;
        let lits = self.clauses.items();
        if self.variables <= 2 * lits.len() + IDLE_VARIABLES {
            return None;
        }
        let used = lits.iter().map(|lit| lit.var()).sorted_unstable().dedup().collect_vec();
        let moved = |lit: &Lit| {
            Var::from_index(used.partition_point(|&var| var < lit.var())).lit(lit.is_positive())
        };
        Some((Self::new(0, self.clauses.map(moved)), used))
    }

    /// The index of the first clause that `assignment` leaves false.
    pub fn first_falsified(&self, assignment: &Assignment) -> Option<usize> {
        self.clauses.iter().position(|clause| !clause.iter().any(|&lit| assignment.satisfies(lit)))
    }
}

impl fmt::Display for Cnf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "p cnf {} {}", self.variables, self.clauses.len())?;
        for clause in self.clauses.iter() {
            clause.iter().try_for_each(|lit| write!(f, "{} ", lit.to_dimacs()))?;
            f.write_str("0\n")?;
        }
        Ok(())
    }
}
