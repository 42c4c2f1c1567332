//! The LRAT checker (Cruz-Filipe, Heule, Hunt, Kaufmann and Schneider-Kamp, 2017).
//!
//! Invariant: the live clauses are satisfiable if the formula is. A lemma joins them only after
//! its hints show it to be a unit-propagation consequence (RUP) or a resolution asymmetric
//! tautology (RAT). Between calls no literal is true.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::logic::{Cnf, Lit};

/// Why a proof is rejected. Steps and clauses are named by their LRAT numbers.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProofError {
    /// A hint names a clause that never existed or was deleted.
    #[error("step {0} uses clause {1}, which does not exist or was deleted")]
    MissingClause(u64, u64),
    /// A hinted clause has two literals that are not false.
    #[error("step {0} uses clause {1}, which is not unit at that point")]
    NotUnit(u64, u64),
    /// The hints end before a conflict.
    #[error("step {0} is not justified by its hints")]
    Unjustified(u64),
    /// A lemma takes the number of another clause.
    #[error("step {0} takes the number of an earlier clause")]
    NumberInUse(u64),
    /// The proof stops short.
    #[error("it never derives the empty clause")]
    Incomplete,
    /// The text is not LRAT.
    #[error("line {line}: {cause}")]
    Syntax {
        /// The line, or in binary LRAT the step, counting from 1.
        line: u64,
        /// What was expected there.
        cause: &'static str,
    },
}

/// Checks a refutation step by step. The formula's clauses are numbered from 1 as they stand.
#[derive(Debug)]
pub struct Checker {
    clauses: Clauses,
    trail: Trail,
    refuted: bool,
}

#[derive(Debug)]
struct Clauses {
    formula: Arc<Cnf>,
    deleted: Vec<bool>,
    lemmas: FxHashMap<u64, Box<[Lit]>>,
}

/// The literals that are true within one step.
#[derive(Debug, Default)]
struct Trail {
    is_true: Vec<bool>,
    lits: Vec<Lit>,
}

impl Checker {
    /// A checker of refutations of `formula`.
    pub fn new(formula: Arc<Cnf>) -> Self {
        let trail = Trail { is_true: vec![false; 2 * formula.variables()], lits: Vec::new() };
        let deleted = vec![false; formula.clauses().len()];
        Self {
            clauses: Clauses { formula, deleted, lemmas: FxHashMap::default() },
            trail,
            refuted: false,
        }
    }

    /// Whether the empty clause has been derived.
    pub fn is_refuted(&self) -> bool {
        self.refuted
    }

    /// Checks that `hints` justify `lemma`, and keeps it as clause `id`.
    ///
    /// # Errors
    /// If they do not, or `id` is taken.
    pub fn derive(&mut self, id: u64, lemma: &[Lit], hints: &[i64]) -> Result<(), ProofError> {
        self.add_lemma(id, lemma, hints, true)
    }

    /// Like [`derive`](Self::derive) without RAT, which later clauses or assumptions could undo.
    pub(crate) fn imply(
        &mut self,
        id: u64,
        lemma: &[Lit],
        hints: &[i64],
    ) -> Result<(), ProofError> {
        self.add_lemma(id, lemma, hints, false)
    }

    fn add_lemma(
        &mut self,
        id: u64,
        lemma: &[Lit],
        hints: &[i64],
        allow_rat: bool,
    ) -> Result<(), ProofError> {
        if id <= self.clauses.deleted.len() as u64 || self.clauses.lemmas.contains_key(&id) {
            return Err(ProofError::NumberInUse(id));
        }
        self.trail.make_room(lemma);
        let justified = self.justify(id, lemma, hints, allow_rat);
        self.trail.undo_to(0);
        justified.map(|()| self.admit(id, lemma))
    }

    /// Forgets clause `id`. Forgetting is always sound, so an unknown number is no fault.
    pub fn delete(&mut self, id: u64) {
        match self.clauses.deleted.get_mut(id.wrapping_sub(1) as usize) {
            Some(deleted) => *deleted = true,
            None => drop(self.clauses.lemmas.remove(&id)),
        }
    }

    /// Adds a clause to the formula, as incremental solving does.
    pub(crate) fn admit(&mut self, id: u64, clause: &[Lit]) {
        self.trail.make_room(clause);
        self.refuted |= clause.is_empty();
        self.clauses.lemmas.insert(id, clause.into());
    }

    fn justify(
        &mut self,
        id: u64,
        lemma: &[Lit],
        hints: &[i64],
        allow_rat: bool,
    ) -> Result<(), ProofError> {
        let (common, cases) = hints.split_at(hints.iter().take_while(|&&hint| hint > 0).count());
        let (clauses, trail) = (&self.clauses, &mut self.trail);
        if trail.falsify(lemma.iter().copied()) || trail.propagate(clauses, id, common)? {
            return Ok(());
        }
        // RAT: each resolvent on the first literal must propagate to a conflict.
        let &pivot = lemma.first().filter(|_| allow_rat).ok_or(ProofError::Unjustified(id))?;
        let cases: FxHashMap<u64, &[i64]> = cases
            .chunk_by(|_, &next| next > 0)
            .map(|case| (case[0].unsigned_abs(), &case[1..]))
            .collect();
        let mark = trail.lits.len();
        for (partner, clause) in clauses.live().filter(|(_, clause)| clause.contains(&!pivot)) {
            let hints = cases.get(&partner).copied().unwrap_or_default();
            let rest = clause.iter().copied().filter(|&lit| lit != !pivot);
            if !(trail.falsify(rest) || trail.propagate(clauses, id, hints)?) {
                return Err(ProofError::Unjustified(id));
            }
            trail.undo_to(mark);
        }
        Ok(())
    }
}

impl Clauses {
    #[inline]
    fn get(&self, id: u64) -> Option<&[Lit]> {
        let index = id.wrapping_sub(1) as usize;
        match self.deleted.get(index) {
            Some(deleted) => (!deleted).then(|| &self.formula.clauses()[index]),
            None => self.lemmas.get(&id).map(AsRef::as_ref),
        }
    }

    fn live(&self) -> impl Iterator<Item = (u64, &[Lit])> {
        let ids = (1..=self.deleted.len() as u64).chain(self.lemmas.keys().copied());
        ids.filter_map(|id| Some((id, self.get(id)?)))
    }
}

impl Trail {
    /// Proofs may bring in variables of their own.
    fn make_room(&mut self, clause: &[Lit]) {
        let needed = clause.iter().max().map_or(0, |lit| 2 * lit.var().number());
        if needed > self.is_true.len() {
            self.is_true.resize(needed, false);
        }
    }

    #[inline]
    fn assign(&mut self, lit: Lit) {
        if !std::mem::replace(&mut self.is_true[lit.code()], true) {
            self.lits.push(lit);
        }
    }

    /// Makes `lits` false. Returns whether that is a conflict.
    fn falsify(&mut self, lits: impl IntoIterator<Item = Lit>) -> bool {
        lits.into_iter().any(|lit| {
            self.assign(!lit);
            self.is_true[lit.code()]
        })
    }

    /// Propagates the hinted clauses in order. Returns whether one of them is a conflict.
    fn propagate(
        &mut self,
        clauses: &Clauses,
        step: u64,
        hints: &[i64],
    ) -> Result<bool, ProofError> {
        for hint in hints.iter().map(|hint| hint.unsigned_abs()) {
            let clause = clauses.get(hint).ok_or(ProofError::MissingClause(step, hint))?;
            // The least and the greatest literal that is not false, found without branches.
            let (mut least, mut greatest) = (usize::MAX, 0);
            for &lit in clause {
                let hide = usize::from(self.is_true[(!lit).code()]).wrapping_neg();
                least = least.min(lit.code() | hide);
                greatest = greatest.max(lit.code() & !hide);
            }
            match least {
                usize::MAX => return Ok(true),
                unit if unit == greatest => self.assign(Lit::from_code(unit)),
                _ => return Err(ProofError::NotUnit(step, hint)),
            }
        }
        Ok(false)
    }

    fn undo_to(&mut self, len: usize) {
        self.lits.drain(len..).for_each(|lit| self.is_true[lit.code()] = false);
    }
}
