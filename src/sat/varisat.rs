//! The embedded varisat, a second opinion that shares no code with CaDiCaL.

use itertools::Itertools;
use varisat::checker::{CheckedProofStep, CheckerData, ProofProcessor};
use varisat::{CnfFormula, ExtendFormula};

use super::steps::{Renumber, Steps};
use super::{Claim, Deadline, Proof, Solver};
use crate::error::{Error, Result};
use crate::logic::{Assignment, Cnf, Lit, Var};

/// varisat, with its proof turned into LRAT and checked as it is found.
#[derive(Clone, Copy, Debug, Default)]
pub struct Varisat;

impl Solver for Varisat {
    fn name(&self) -> String {
        "varisat 0.2".to_owned()
    }

    fn solve(&self, cnf: &Cnf, proof: &Proof, deadline: Deadline) -> Result<Claim> {
        let mut relay = Relay { steps: Renumber::new(proof, cnf.clauses().len()), deadline };
        let mut solver = varisat::Solver::new();
        solver.add_proof_processor(&mut relay);
        for clauses in &cnf.clauses().iter().chunks(1 << 14) {
            deadline.check()?;
            let mut part = CnfFormula::new();
            clauses.for_each(|clause| part.add_clause(&clause.iter().map(theirs).collect_vec()));
            solver.add_formula(&part);
        }
        match solver.solve() {
            Ok(true) => {
                let model = solver.model().unwrap_or_default();
                Ok(Claim::Satisfiable(Assignment::from_lits(
                    cnf.variables(),
                    model.iter().map(ours),
                )))
            }
            Ok(false) => Ok(Claim::Refuted),
            Err(_) if let Err(undecided) = deadline.check() => Err(undecided.into()),
            Err(error) => Err(Error::Program(format!("varisat failed: {error}"))),
        }
    }
}

fn theirs(lit: &Lit) -> varisat::Lit {
    varisat::Lit::from_index(lit.var().index(), lit.is_positive())
}

fn ours(lit: &varisat::Lit) -> Lit {
    Var::from_index(lit.index()).lit(lit.is_positive())
}

/// Hands on varisat's proof steps, which count clauses from 0.
///
/// varisat has no interrupt, but it stops when a proof processor fails. That keeps the deadline.
struct Relay {
    steps: Renumber,
    deadline: Deadline,
}

impl ProofProcessor for Relay {
    fn process_step(
        &mut self,
        step: &CheckedProofStep<'_>,
        _: CheckerData<'_, '_>,
    ) -> anyhow::Result<()> {
        match *step {
            CheckedProofStep::AddClause { id, .. }
            | CheckedProofStep::DuplicatedClause { id, .. }
            | CheckedProofStep::TautologicalClause { id, .. } => self.steps.number(id + 1),
            CheckedProofStep::AtClause { id, clause, propagations, .. } => {
                let lemma: Vec<Lit> = clause.iter().map(ours).collect();
                let hints: Vec<i64> = propagations.iter().map(|&hint| hint as i64 + 1).collect();
                self.steps.derive(id + 1, &lemma, &hints);
            }
            CheckedProofStep::DeleteClause { id, .. }
            | CheckedProofStep::DeleteRatClause { id, keep_as_redundant: false, .. }
            | CheckedProofStep::DeleteAtClause { id, keep_as_redundant: false, .. } => {
                self.steps.delete(id + 1)
            }
            _ => {}
        }
        Ok(self.deadline.check()?)
    }
}
