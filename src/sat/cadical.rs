//! The embedded CaDiCaL: the default [`Solver`], and the [`Incremental`] one.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cadical_sys::{CaDiCal, ProofTracer, Status, Terminator};
use rustc_hash::FxHashSet;

use super::steps::{Audit, Renumber, Steps};
use super::{Claim, Deadline, Encoder, Proof, Solver};
use crate::error::{Result, Undecided};
use crate::logic::{Assignment, Cnf, Lists, Lit, Var};

/// Up to this many variables CaDiCaL stays in its stable mode. Rapid restarts pay on large structured
/// formulas, and on small random and crafted ones they double the time.
const SMALL_FORMULA: usize = 1024;

/// The clauses that are added between two looks at the deadline.
const CLAUSES_AT_A_TIME: usize = 1 << 14;

/// CaDiCaL, with its proof checked in this process as it is found.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cadical;

impl Solver for Cadical {
    fn name(&self) -> String {
        format!("cadical {}", CaDiCal::version())
    }

    fn solve(&self, cnf: &Cnf, proof: &Proof, deadline: Deadline) -> Result<Claim> {
        let mut solver = start(Rc::new(Cell::new(deadline)));
        if cnf.variables() <= SMALL_FORMULA {
            solver.set("stabilizeonly", 1);
        }
        let renumber = Renumber::new(proof, cnf.clauses().len());
        solver.connect_proof_tracer1(Tracer::new(Rc::new(RefCell::new(renumber))), true, false);
        for (index, clause) in cnf.clauses().iter().enumerate() {
            if index.is_multiple_of(CLAUSES_AT_A_TIME) {
                deadline.check()?;
            }
            add(&mut solver, clause);
        }
        Ok(if search(&mut solver, deadline)? {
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
    /// The clauses added since the last search.
    added: usize,
    /// Those past the first few. Millions take seconds to load, so the next search does it under its
    /// deadline, and the one after goes on from `loaded`.
    backlog: Lists<Lit>,
    loaded: usize,
}

impl Incremental {
    /// A solver over `variables` variables, with no clauses, whose "unsatisfiable" is not checked.
    pub fn new(variables: usize) -> Self {
        let deadline = Rc::new(Cell::new(Deadline::NEVER));
        let mut solver = start(Rc::clone(&deadline));
        // Lucky phases run at every call, ignore the phases that we set, and cost up to 3 times.
        solver.set("lucky", 0);
        Self {
            solver,
            variables,
            deadline,
            audit: None,
            added: 0,
            backlog: Lists::new(),
            loaded: 0,
        }
    }

    /// A solver that checks a proof of each "unsatisfiable". Callers check models themselves.
    pub fn certified(variables: usize) -> Self {
        let audit = Rc::new(RefCell::new(Audit::new()));
        let mut incremental = Self::new(variables);
        incremental.solver.connect_proof_tracer1(Tracer::new(Rc::clone(&audit)), true, false);
        Self { audit: Some(audit), ..incremental }
    }

    /// Whether the clauses have a model in which all `assumptions` hold.
    ///
    /// # Errors
    /// [`Error::Undecided`](crate::Error::Undecided), after which the solver is still usable, or [`Error::Check`](crate::Error::Check).
    pub fn solve(&mut self, assumptions: &[Lit], deadline: Deadline) -> Result<bool> {
        while self.loaded < self.backlog.len() {
            deadline.check()?;
            let end = self.backlog.len().min(self.loaded + CLAUSES_AT_A_TIME);
            (std::mem::replace(&mut self.loaded, end)..end)
                .for_each(|index| add(&mut self.solver, &self.backlog[index]));
        }
        if self.loaded > 0 {
            (self.backlog, self.loaded) = (Lists::new(), 0);
        }
        self.added = 0;
        self.deadline.set(deadline);
        assumptions.iter().for_each(|lit| self.solver.assume(lit.to_dimacs()));
        let satisfiable = search(&mut self.solver, deadline)?;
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

    /// Ends the next search with [`Error::Undecided`](crate::Error::Undecided) after `conflicts` conflicts.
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
            audit.borrow_mut().expect(clause);
        }
        self.added += 1;
        if self.added <= CLAUSES_AT_A_TIME {
            add(&mut self.solver, clause)
        } else {
            self.backlog.push(clause.iter().copied())
        }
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

fn search(solver: &mut CaDiCal, deadline: Deadline) -> Result<bool> {
    match solver.solve() {
        Status::SATISFIABLE => Ok(true),
        Status::UNSATISFIABLE => Ok(false),
        Status::UNKNOWN => {
            deadline.check()?;
            Err(Undecided::GaveUp("the solver reached its limit of conflicts".into()).into())
        }
    }
}

fn is_true(solver: &mut CaDiCal, lit: Lit) -> bool {
    let variable = lit.var().positive().to_dimacs();
    (solver.val(variable) == variable) == lit.is_positive()
}

fn model(solver: &mut CaDiCal, variables: usize) -> Assignment {
    Var::all(variables).map(|variable| is_true(solver, variable.positive())).collect()
}

/// Passes CaDiCaL's callbacks on as [`Steps`].
struct Tracer<S> {
    steps: Rc<RefCell<S>>,
    lemma: Vec<Lit>,
    /// An eliminated clause is deleted, sooner or later, but may come back. The checker keeps it.
    eliminated: FxHashSet<i64>,
}

impl<S> Tracer<S> {
    fn new(steps: Rc<RefCell<S>>) -> Self {
        Self { steps, lemma: Vec::new(), eliminated: FxHashSet::default() }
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
        self.eliminated.insert(id);
    }

    fn delete_clause(&mut self, id: i64, _: bool, _: &[i32]) {
        if !self.eliminated.contains(&id) {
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
