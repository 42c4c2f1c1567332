//! Checked answers to whole formulas.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::{NamedTempFile, TempPath};

use super::{Cadical, Claim, Deadline, Proof, Solver};
use crate::error::{FailedCheck, Result};
use crate::logic::{Assignment, Cnf};

/// The answer to a formula, checked as far as the solver's evidence goes.
#[derive(Clone, Debug)]
pub enum Decision {
    /// A model, checked against every clause.
    Satisfiable(Assignment),
    /// There is no model.
    Unsatisfiable(Refutation),
}

/// The evidence that a formula has no model.
#[derive(Clone, Debug)]
pub struct Refutation {
    /// The clauses that the solver was given, each sorted and without repeats.
    pub formula: Arc<Cnf>,
    /// Whether a proof was checked.
    pub certified: bool,
    lrat: Option<Arc<TempPath>>,
}

impl Refutation {
    /// The LRAT file, if the oracle keeps proofs. It is removed with the last clone of this value.
    pub(crate) fn lrat(&self) -> Option<&Path> {
        self.lrat.as_ref().map(|path| &***path)
    }
}

/// Runs a solver under one deadline and checks what it claims.
pub struct Oracle<'a> {
    solver: &'a dyn Solver,
    deadline: Deadline,
    proof_folder: Option<PathBuf>,
    /// The first question and its answer. After elimination a learner often asks it again.
    first: RefCell<Option<(Arc<Cnf>, Decision)>>,
}

impl<'a> Oracle<'a> {
    /// An oracle that asks `solver` until `deadline`.
    pub(crate) fn new(solver: &'a dyn Solver, deadline: Deadline) -> Self {
        Self { solver, deadline, proof_folder: None, first: RefCell::default() }
    }

    /// An oracle that asks the embedded CaDiCaL until `deadline`.
    pub fn embedded(deadline: Deadline) -> Self {
        Self::new(&Cadical, deadline)
    }

    /// Also writes each proof to a scratch file in `folder`: see [`Refutation::lrat`].
    pub(crate) fn keep_proofs(self, folder: impl Into<PathBuf>) -> Self {
        Self { proof_folder: Some(folder.into()), ..self }
    }

    /// When the oracle gives up.
    pub fn deadline(&self) -> Deadline {
        self.deadline
    }

    /// Decides `cnf`.
    ///
    /// # Errors
    /// If time runs out, the solver fails, or its model or proof is wrong.
    pub(crate) fn decide(&self, cnf: &Cnf) -> Result<Decision> {
        self.deadline.check()?;
        let formula = Arc::new(cnf.normalised());
        if let Some((_, decision)) =
            self.first.borrow().as_ref().filter(|(first, _)| *first == formula)
        {
            return Ok(decision.clone());
        }
        let scratch = self.proof_folder.as_ref().map(NamedTempFile::new_in).transpose()?;
        let (copy, path) = scratch.map(NamedTempFile::into_parts).unzip();
        let proof = Proof::new(Arc::clone(&formula), copy);
        let refuted = |certified, lrat| {
            Decision::Unsatisfiable(Refutation { formula: Arc::clone(&formula), certified, lrat })
        };
        let decision = match self.solver.solve(&formula, &proof, self.deadline)? {
            Claim::Satisfiable(mut model) => {
                model.0.resize(cnf.variables(), false);
                cnf.first_falsified(&model)
                    .map_or(Ok(()), |clause| Err(FailedCheck::Model(clause + 1)))?;
                Decision::Satisfiable(model)
            }
            Claim::Refuted => {
                // Solvers leave out the last step where the formula itself has the empty clause.
                if let Some(empty) = cnf.clauses().iter().position(<[_]>::is_empty) {
                    proof.conclude_from(empty as u64 + 1);
                }
                proof.finish().map(|()| refuted(true, path.map(Arc::new)))?
            }
            Claim::Unproved => refuted(false, None),
        };
        self.first.borrow_mut().get_or_insert_with(|| (formula, decision.clone()));
        Ok(decision)
    }
}
