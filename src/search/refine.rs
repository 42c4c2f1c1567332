//! Search by refinement: solve some necessary conditions, and add those that the model breaks.

use super::{Answer, NoFit};
use crate::error::Result;
use crate::logic::{Assignment, Cnf, Formula, Lists};
use crate::sat::{Decision, Encoder, Incremental, Oracle};

/// Looks for a model of `encoding` that `examine` turns into a hypothesis.
///
/// Otherwise `examine` adds clauses, and perhaps variables, that exclude the model and no hypothesis
/// that fits. The first round goes to the oracle, so it uses the caller's solver and leaves a proof
/// that can be saved. Later rounds are incremental, with their proof checked as it streams.
pub fn search(
    encoding: &Cnf,
    oracle: &Oracle<'_>,
    mut examine: impl FnMut(&Assignment, &mut Cnf) -> Result<Option<Formula>>,
) -> Result<Answer> {
    let mut model = match oracle.decide(encoding)? {
        Decision::Satisfiable(model) => model,
        Decision::Unsatisfiable(refutation) => return Ok(Answer::None(NoFit::Refuted(refutation))),
    };
    let mut incremental = None;
    loop {
        let mut more = Cnf::new(model.0.len(), Lists::new());
        if let Some(hypothesis) = examine(&model, &mut more)? {
            return Ok(Answer::Hypothesis(hypothesis));
        }
        debug_assert!(!more.clauses().is_empty(), "a round must make progress");
        oracle.deadline().check()?;
        let solver = incremental.get_or_insert_with(|| {
            let mut solver = Incremental::certified(encoding.variables());
            encoding.clauses().iter().for_each(|clause| solver.add(clause));
            solver
        });
        more.clauses().iter().for_each(|clause| solver.add(clause));
        if !solver.solve(&[], oracle.deadline())? {
            return Ok(Answer::None(NoFit::Checked));
        }
        model = solver.model(more.variables());
    }
}
