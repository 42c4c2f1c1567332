//! Any formula as the target, with comparisons decided by SAT.

use super::{Teacher, verdict};
use crate::logic::Formula;
use crate::query::{Answer, Query, QueryError};
use crate::run::Deadline;
use crate::sat::point_with;

/// Answers for a formula. Each counterexample is evaluated, and each "yes" has a checked proof.
#[derive(Clone, Debug)]
pub struct FormulaTeacher {
    target: Formula,
    attributes: usize,
}

impl FormulaTeacher {
    /// The teacher of `target` as a function of `attributes` attributes.
    ///
    /// # Errors
    /// If the formula uses a later attribute.
    pub fn new(target: Formula, attributes: usize) -> Result<Self, QueryError> {
        if target.width() > attributes {
            return Err(QueryError::Width { target: target.width(), class: attributes });
        }
        Ok(Self { target, attributes })
    }
}

impl Teacher for FormulaTeacher {
    fn attributes(&self) -> usize {
        self.attributes
    }

    fn answer(&mut self, query: &Query, deadline: Deadline) -> Result<Answer, QueryError> {
        Ok(match query {
            Query::Membership(point) => self.target.holds(|attribute| point[attribute]).into(),
            Query::Compare { relation, weak, hypothesis } => {
                let (target, attributes) = (&self.target, self.attributes);
                verdict(
                    point_with(relation.violations(), [hypothesis, target], attributes, deadline)?,
                    *weak,
                )
            }
        })
    }

    fn target(&self) -> Option<Formula> {
        Some(self.target.clone())
    }
}
