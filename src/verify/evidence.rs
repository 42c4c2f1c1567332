//! The checks of a satisfiable formula, in both directions. They use no learner and no search.

use super::outcome::Problem;
use crate::eval;
use crate::logic::{Assignment, Cnf, Formula, Sample, Truth};
use crate::reduce::SatReduction;
use crate::run::Deadline;

/// A formula and the rows that a reduction makes of it.
pub struct Instance<'a> {
    pub cnf: &'a Cnf,
    pub reduction: &'a dyn SatReduction,
    pub rows: Sample,
}

impl<'a> Instance<'a> {
    pub fn new(
        cnf: &'a Cnf,
        reduction: &'a dyn SatReduction,
        deadline: Deadline,
    ) -> Result<Self, Problem> {
        Ok(Self { cnf, reduction, rows: reduction.rows_until(cnf, deadline)? })
    }

    /// Theorem 5.1, condition ii: a hypothesis that fits the rows lifts to a model, which is returned.
    pub fn check_hypothesis(
        &self,
        hypothesis: &Formula,
        deadline: Deadline,
    ) -> Result<Assignment, Problem> {
        let values = self.evaluate("the hypothesis", hypothesis, &self.rows, deadline)?;
        let conflict = values
            .iter()
            .zip(self.rows.labels())
            .position(|(value, &label)| value.conflicts_with(label));
        refuse(conflict, "the hypothesis conflicts with row")?;
        let assignment = self.reduction.lift(self.cnf, hypothesis);
        refuse(
            self.cnf.first_falsified(&assignment),
            "the hypothesis lifts to an assignment that fails clause",
        )?;
        Ok(assignment)
    }

    /// Theorem 5.1, condition iii: each row masks an example that the model's concept labels alike.
    pub fn check_witness(&self, model: &Assignment, deadline: Deadline) -> Result<(), Problem> {
        let witness = self.reduction.witness(self.cnf, model);
        if (witness.examples.len(), witness.examples.domain())
            != (self.rows.len(), self.rows.domain())
        {
            return Err(Problem::disagreement("the witness does not have one example a row"));
        }
        let values = self.evaluate("the witness", &witness.concept, &witness.examples, deadline)?;
        let mut triples = self.rows.iter().zip(witness.examples.iter()).zip(values);
        let unexplained = triples.position(|(((row, label), (example, target)), value)| {
            !row.masks(example)
                || value == Truth::Star
                || value != target
                || label.conflicts_with(target)
        });
        refuse(unexplained, "the witness built from the solver's model does not explain row")
    }

    fn evaluate(
        &self,
        what: &str,
        formula: &Formula,
        rows: &Sample,
        deadline: Deadline,
    ) -> Result<Vec<Truth>, Problem> {
        let class = self.reduction.class();
        if !class.contains(formula) || formula.width() > rows.width() {
            return Err(Problem::disagreement(format!(
                "{what} is not in the class {class} on {} attributes",
                rows.width()
            )));
        }
        Ok(eval::values(formula, rows, deadline)?)
    }
}

fn refuse(index: Option<usize>, cause: &str) -> Result<(), Problem> {
    index.map_or(Ok(()), |index| Err(Problem::disagreement(format!("{cause} {}", index + 1))))
}
