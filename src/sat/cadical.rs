//! The embedded CaDiCaL: the default [`Solver`], and the [`Incremental`] one.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use cadical_sys::{CaDiCal, ProofTracer, Status, Terminator};
use rustc_hash::FxHashSet;

use super::{Checker, Claim, Deadline, Encoder, Proof, ProofError, SatError, Solver};
use crate::logic::{Assignment, Cnf, Lit, Var};

/// CaDiCaL, with its proof checked in this process as it is found.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cadical;

impl Solver for Cadical {
    fn name(&self) -> String {
        format!("cadical {}", CaDiCal::version())
    }

    fn solve(&self, cnf: &Cnf, proof: &Proof, deadline: Deadline) -> Result<Claim, SatError> {
        let mut solver = start(Rc::new(Cell::new(deadline)));
        let clauses = cnf.clauses().len() as u64;
        let renumber =
            Renumber { proof: proof.clone(), clauses, added: 0, early: vec![0], hints: Vec::new() };
        solver.connect_proof_tracer1(Tracer::new(Rc::new(RefCell::new(renumber))), true, false);
        for (index, clause) in cnf.clauses().iter().enumerate() {
            if index.is_multiple_of(1 << 16) {
                deadline.check()?;
            }
            add(&mut solver, clause);
        }
        Ok(if search(&mut solver)? {
            Claim::Satisfiable(model(&mut solver, cnf.variables()))
        } else {
            Claim::Refuted
        })
    }
}

/// A solver that keeps its clauses and what it has learnt from one question to the next.
///
/// Add clauses through [`Encoder`]. It is not `Send`: make one in each thread.
pub struct Incremental {
    solver: CaDiCal,
    variables: usize,
    deadline: Rc<Cell<Deadline>>,
    audit: Option<Rc<RefCell<Audit>>>,
}

impl Incremental {
    /// A solver over `variables` variables, with no clauses, whose "unsatisfiable" is not checked.
    pub fn new(variables: usize) -> Self {
        let deadline = Rc::new(Cell::new(Deadline::NEVER));
        let mut solver = start(Rc::clone(&deadline));
        // Lucky phases run at every call, ignore the phases that we set, and cost up to 3 times.
        solver.set("lucky", 0);
        Self { solver, variables, deadline, audit: None }
    }

    /// A solver that checks a proof of each "unsatisfiable". Callers check models themselves.
    pub fn certified(variables: usize) -> Self {
        let checker = Checker::new(Arc::default());
        let audit = Audit { checker, unnumbered: VecDeque::new(), core: None, fault: None };
        let audit = Rc::new(RefCell::new(audit));
        let mut incremental = Self::new(variables);
        incremental.solver.connect_proof_tracer1(Tracer::new(Rc::clone(&audit)), true, false);
        Self { audit: Some(audit), ..incremental }
    }

    /// Whether the clauses have a model in which all `assumptions` hold.
    ///
    /// # Errors
    /// [`SatError::OutOfTime`], after which the solver is still usable, or [`SatError::BadProof`].
    pub fn solve(&mut self, assumptions: &[Lit], deadline: Deadline) -> Result<bool, SatError> {
        self.deadline.set(deadline);
        assumptions.iter().for_each(|lit| self.solver.assume(lit.to_dimacs()));
        let satisfiable = search(&mut self.solver)?;
        if let (false, Some(audit)) = (satisfiable, &self.audit) {
            self.solver.conclude();
            audit.borrow_mut().confirm(assumptions)?;
        }
        Ok(satisfiable)
    }

    /// Whether `lit` is true in the model.
    ///
    /// # Panics
    /// Unless the last call was a [`solve`](Self::solve) that gave `true`.
    pub fn value(&mut self, lit: Lit) -> bool {
        is_true(&mut self.solver, lit)
    }

    /// The model's values of the first `variables` variables. Panics like [`value`](Self::value).
    pub fn model(&mut self, variables: usize) -> Assignment {
        model(&mut self.solver, variables)
    }

    /// Whether `assumption` is among those that together have no model.
    ///
    /// # Panics
    /// Unless the last call was a [`solve`](Self::solve) that gave `false`.
    pub fn failed(&mut self, assumption: Lit) -> bool {
        self.solver.failed(assumption.to_dimacs())
    }

    /// Makes the solver try `lit` before its negation.
    pub fn prefer(&mut self, lit: Lit) {
        self.solver.phase(lit.to_dimacs());
    }

    /// Keeps `variable` from being eliminated, which pays if later clauses or assumptions use it.
    pub fn freeze(&mut self, variable: Var) {
        self.solver.freeze(variable.positive().to_dimacs());
    }

    /// Ends the next search with [`SatError::OutOfTime`] after `conflicts` conflicts.
    ///
    /// Unlike a deadline, this budget gives the same result on every run.
    pub fn limit_conflicts(&mut self, conflicts: u32) {
        self.solver.limit("conflicts", i32::try_from(conflicts).unwrap_or(i32::MAX));
    }
}

impl Encoder for Incremental {
    fn fresh(&mut self) -> Lit {
        self.variables += 1;
        Var::from_index(self.variables - 1).positive()
    }

    fn add(&mut self, clause: &[Lit]) {
        if let Some(audit) = &self.audit {
            audit.borrow_mut().unnumbered.push_back(clause.into());
        }
        add(&mut self.solver, clause);
    }
}

fn start(deadline: Rc<Cell<Deadline>>) -> CaDiCal {
    struct Alarm(Rc<Cell<Deadline>>);
    impl Terminator for Alarm {
        fn terminated(&mut self) -> bool {
            self.0.get().passed()
        }
    }
    let mut solver = CaDiCal::new();
    // `CADICAL_*` variables could turn these on. Both would take variable numbers that are ours.
    solver.set("factor", 0);
    solver.set("factorcheck", 0);
    solver.connect_terminator(Alarm(deadline));
    solver
}

fn add(solver: &mut CaDiCal, clause: &[Lit]) {
    clause.iter().for_each(|lit| solver.add(lit.to_dimacs()));
    solver.add(0);
}

fn search(solver: &mut CaDiCal) -> Result<bool, SatError> {
    match solver.solve() {
        Status::SATISFIABLE => Ok(true),
        Status::UNSATISFIABLE => Ok(false),
        Status::UNKNOWN => Err(SatError::OutOfTime),
    }
}

fn is_true(solver: &mut CaDiCal, lit: Lit) -> bool {
    let variable = lit.var().positive().to_dimacs();
    (solver.val(variable) == variable) == lit.is_positive()
}

fn model(solver: &mut CaDiCal, variables: usize) -> Assignment {
    Var::all(variables).map(|variable| is_true(solver, variable.positive())).collect()
}

/// The events of CaDiCaL's proof that matter to a checker, under CaDiCaL's own clause numbers.
trait Steps {
    /// The next clause that we added has got its number.
    fn number(&mut self, id: u64);
    fn derive(&mut self, id: u64, lemma: &[Lit], hints: &[i64]);
    fn delete(&mut self, id: u64);
    /// `lemma` negates the assumptions that failed.
    fn fail(&mut self, _id: u64, _lemma: &[Lit], _hints: &[i64]) {}
}

/// Turns the proof into standard LRAT, in which the formula's clauses come first.
///
/// CaDiCaL numbers the lemmas that it finds while clauses are added in between those clauses.
/// `early` reorders the numbers up to the last clause's, and later numbers stay as they are.
struct Renumber {
    proof: Proof,
    clauses: u64,
    added: u64,
    early: Vec<u64>,
    hints: Vec<i64>,
}

impl Renumber {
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
struct Audit {
    checker: Checker,
    unnumbered: VecDeque<Box<[Lit]>>,
    /// The checked lemma that negates the failed assumptions of the last search.
    core: Option<Vec<Lit>>,
    fault: Option<ProofError>,
}

impl Audit {
    fn confirm(&mut self, assumptions: &[Lit]) -> Result<(), ProofError> {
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

/// Passes CaDiCaL's callbacks on as [`Steps`].
struct Tracer<S> {
    steps: Rc<RefCell<S>>,
    lemma: Vec<Lit>,
    /// An eliminated clause is deleted next but may come back, so the checker keeps it.
    eliminated: i64,
}

impl<S> Tracer<S> {
    fn new(steps: Rc<RefCell<S>>) -> Self {
        Self { steps, lemma: Vec::new(), eliminated: 0 }
    }

    fn convert(&mut self, clause: &[i32]) {
        self.lemma.clear();
        self.lemma.extend(
            clause.iter().map(|&lit| Var::from_index(lit.unsigned_abs() as usize - 1).lit(lit > 0)),
        );
    }
}

impl<S: Steps> ProofTracer for Tracer<S> {
    fn add_original_clause(&mut self, id: i64, _: bool, _: &[i32], restored: bool) {
        if !restored {
            self.steps.borrow_mut().number(id as u64);
        }
    }

    fn add_derived_clause(&mut self, id: i64, _: bool, _: i32, clause: &[i32], hints: &[i64]) {
        self.convert(clause);
        self.steps.borrow_mut().derive(id as u64, &self.lemma, hints);
    }

    fn add_assumption_clause(&mut self, id: i64, clause: &[i32], hints: &[i64]) {
        self.convert(clause);
        self.steps.borrow_mut().fail(id as u64, &self.lemma, hints);
    }

    fn weaken_minus(&mut self, id: i64, _: &[i32]) {
        self.eliminated = id;
    }

    fn delete_clause(&mut self, id: i64, _: bool, _: &[i32]) {
        if id != std::mem::take(&mut self.eliminated) {
            self.steps.borrow_mut().delete(id as u64);
        }
    }

    fn strengthen(&mut self, _: i64) {}
    fn finalize_clause(&mut self, _: i64, _: &[i32]) {}
    fn add_assumption(&mut self, _: i32) {}
    fn add_constraint(&mut self, _: &[i32]) {}
    fn reset_assumptions(&mut self) {}
    fn conclude_sat(&mut self, _: i32, _: &[i32]) {}
    fn conclude_unsat(&mut self, _: i32, _: &[i64]) {}
    fn conclude_unknown(&mut self, _: &[i32]) {}
}
