//! Teachers: a truth table, a formula, an adversary and an outside program.

mod adversary;
mod formula;
mod program;

pub use adversary::Adversary;
pub use formula::FormulaTeacher;
pub use program::Program;

use super::class::first_counterexample;
use super::{Answer, Query, QueryError};
use crate::logic::{Assignment, Formula, TruthTable, number_of, point_of};
use crate::run::Deadline;

/// Whoever answers queries. A [`Dialogue`](super::Dialogue) counts and checks the answers.
pub trait Teacher {
    /// The number of the target's attributes.
    fn attributes(&self) -> usize;

    /// Answers `query`, whose point or hypothesis fits the attributes.
    ///
    /// # Errors
    /// If the teacher fails, or `deadline` passes.
    fn answer(&mut self, query: &Query, deadline: Deadline) -> Result<Answer, QueryError>;

    /// The target, if the teacher can show it so that a result is proved right.
    fn target(&self) -> Option<Formula> {
        None
    }
}

/// The answer to a comparison that fails at `counterexample`, if anywhere.
fn verdict(counterexample: Option<Assignment>, weak: bool) -> Answer {
    match counterexample {
        Some(point) if !weak => Answer::Counterexample(point),
        other => other.is_none().into(),
    }
}

/// A truth table teaches itself, and gives the counterexample with the lowest number.
impl Teacher for TruthTable {
    fn attributes(&self) -> usize {
        self.attributes()
    }

    fn answer(&mut self, query: &Query, _: Deadline) -> Result<Answer, QueryError> {
        let attributes = Self::attributes(self);
        Ok(match query {
            Query::Membership(point) => self.value(number_of(point)).into(),
            Query::Compare { relation, weak, hypothesis } => {
                let table = Self::of(hypothesis, attributes);
                let found =
                    first_counterexample(*relation, table.ones(), self.ones(), 1 << attributes);
                verdict(found.map(|point| point_of(point, attributes)), *weak)
            }
        })
    }

    fn target(&self) -> Option<Formula> {
        Some(self.formula())
    }
}
