//! From an embedded solver's proof events to the checker.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Checker, Proof, ProofError};
use crate::logic::Lit;

/// The events of a proof that matter to a checker, under the solver's own clause numbers.
pub trait Steps {
    /// The next clause that we added has got its number.
    fn number(&mut self, id: u64);
    fn derive(&mut self, id: u64, lemma: &[Lit], hints: &[i64]);
    fn delete(&mut self, id: u64);
    /// `lemma` negates the assumptions that failed.
    fn fail(&mut self, _id: u64, _lemma: &[Lit], _hints: &[i64]) {}
}

/// Turns the proof into standard LRAT, in which the formula's clauses come first.
///
/// Solvers number the lemmas that they find while clauses are added in between those clauses.
/// `early` reorders the numbers up to the last clause's, and later numbers stay as they are.
pub struct Renumber {
    proof: Proof,
    clauses: u64,
    added: u64,
    early: Vec<u64>,
    hints: Vec<i64>,
}

impl Renumber {
    pub fn new(proof: &Proof, clauses: usize) -> Self {
        Self {
            proof: proof.clone(),
            clauses: clauses as u64,
            added: 0,
            early: vec![0],
            hints: Vec::new(),
        }
    }

    fn get(&self, id: u64) -> u64 {
        self.early.get(id as usize).copied().unwrap_or(id)
    }

    fn set(&mut self, id: u64, standard: u64) {
        self.early.resize(id as usize, 0);
        self.early.push(standard);
    }
}

impl Steps for Renumber {
    fn number(&mut self, id: u64) {
        self.added += 1;
        self.set(id, self.added);
    }

    fn derive(&mut self, id: u64, lemma: &[Lit], hints: &[i64]) {
        if self.added < self.clauses {
            self.set(id, self.clauses + id - self.added);
        }
        let mut renumbered = std::mem::take(&mut self.hints);
        renumbered.clear();
        renumbered
            .extend(hints.iter().map(|hint| hint.signum() * self.get(hint.unsigned_abs()) as i64));
        self.proof.derive(self.get(id), lemma, &renumbered);
        self.hints = renumbered;
    }

    fn delete(&mut self, id: u64) {
        self.proof.delete(self.get(id));
    }
}

/// Checks an incremental proof against our own copy of the clauses.
pub struct Audit {
    checker: Checker,
    unnumbered: VecDeque<Box<[Lit]>>,
    /// The checked lemma that negates the failed assumptions of the last search.
    core: Option<Vec<Lit>>,
    fault: Option<ProofError>,
}

impl Audit {
    pub fn new() -> Self {
        Self {
            checker: Checker::new(Arc::default()),
            unnumbered: VecDeque::new(),
            core: None,
            fault: None,
        }
    }

    /// Notes a clause that the solver is about to get.
    pub fn expect(&mut self, clause: &[Lit]) {
        self.unnumbered.push_back(clause.into());
    }

    /// Confirms that the steps so far show that `assumptions` have no model.
    pub fn confirm(&mut self, assumptions: &[Lit]) -> Result<(), ProofError> {
        self.fault.clone().map_or(Ok(()), Err)?;
        let assumed: FxHashSet<Lit> = assumptions.iter().copied().collect();
        let blocked =
            self.core.take().is_some_and(|core| core.iter().all(|&lit| assumed.contains(&!lit)));
        if blocked || self.checker.is_refuted() { Ok(()) } else { Err(ProofError::Incomplete) }
    }
}

impl Steps for Audit {
    fn number(&mut self, id: u64) {
        if let Some(clause) = self.unnumbered.pop_front() {
            self.checker.admit(id, &clause);
        }
    }

    fn derive(&mut self, id: u64, lemma: &[Lit], hints: &[i64]) {
        if self.fault.is_none() && !self.checker.is_refuted() {
            self.fault = self.checker.imply(id, lemma, hints).err();
        }
    }

    fn delete(&mut self, id: u64) {
        self.checker.delete(id);
    }

    fn fail(&mut self, id: u64, lemma: &[Lit], hints: &[i64]) {
        self.derive(id, lemma, hints);
        self.delete(id);
        self.core = Some(lemma.to_vec());
    }
}
