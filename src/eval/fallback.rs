//! The solvers behind the planes: a light one for the many easy rows, CaDiCaL for the hard ones.

use batsat::{Callbacks, ClauseKind, SolverInterface, SolverOpts, lbool};

use crate::error::Result;
use crate::logic::{Lists, Lit, Var};
use crate::run::Deadline;
use crate::sat::{Encoder, Incremental};

/// A row that takes the light solver more conflicts than this goes to CaDiCaL.
const LIGHT_CONFLICTS: u32 = 20_000;

const PROBE_CONFLICTS: u32 = 500;

/// The plane operations that take as long as one of the light solver's propagations.
const WORK_PER_PROPAGATION: u64 = 40;

/// What a solver found for one row.
pub(super) enum Finding {
    /// A model: the true literal of each variable asked for.
    Model(Vec<Lit>),
    /// A consequence of the formula that the row makes false.
    Clause(Vec<Lit>),
}

pub(super) struct Fallback {
    light: batsat::Solver<Watch>,
    heavy: Option<Incremental>,
    variables: usize,
    calls: u64,
}

#[derive(Default)]
struct Watch {
    deadline: Deadline,
    conflicts_left: u32,
    /// The units and binary clauses learnt since they were last taken.
    learnt: Lists<Lit>,
}

impl Callbacks for Watch {
    fn on_new_clause(&mut self, clause: &[batsat::Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.conflicts_left =
                if self.deadline.passed() { 0 } else { self.conflicts_left.saturating_sub(1) };
            if clause.len() <= 2 {
                self.learnt.push(clause.iter().copied().map(ours));
            }
        }
    }

    fn stop(&self) -> bool {
        self.conflicts_left == 0
    }
}

fn theirs(lit: Lit) -> batsat::Lit {
    batsat::Lit::new(batsat::Var::unsafe_from_idx(lit.var().index() as u32), lit.is_positive())
}

fn ours(lit: batsat::Lit) -> Lit {
    Var::from_index(lit.var().idx() as usize).lit(lit.sign())
}

impl Fallback {
    pub fn new(variables: usize, clauses: &Lists<Lit>) -> Self {
        let mut light = batsat::Solver::new(SolverOpts::default(), Watch::default());
        (0..variables).for_each(|_| _ = light.new_var_default());
        let mut buffer = Vec::new();
        for clause in clauses.iter() {
            buffer.clear();
            buffer.extend(clause.iter().copied().map(theirs));
            light.add_clause_reuse(&mut buffer);
        }
        Self { light, heavy: None, variables, calls: 0 }
    }

    /// The work so far, in plane operations.
    pub fn work(&self) -> u64 {
        (self.light.num_propagations() + self.calls * self.variables as u64 / 4)
            * WORK_PER_PROPAGATION
    }

    /// The work that one row is likely to take.
    pub fn guess(variables: usize) -> u64 {
        variables as u64 * WORK_PER_PROPAGATION
    }

    /// The short clauses learnt since the last call.
    pub fn take_learnt(&mut self) -> Lists<Lit> {
        std::mem::take(&mut self.light.cb_mut().learnt)
    }

    /// Decides whether `cells` extend to a model. `clauses` are equivalent to those of `new`.
    pub fn solve(
        &mut self,
        cells: &[Lit],
        clauses: &Lists<Lit>,
        wanted: &[Var],
        deadline: Deadline,
    ) -> Result<Finding> {
        deadline.check()?;
        if let Some(finding) = self.light(cells, wanted, LIGHT_CONFLICTS, deadline) {
            return Ok(finding);
        }
        deadline.check()?;
        let heavy = self.heavy.get_or_insert_with(|| {
            let mut heavy = Incremental::new(self.variables);
            clauses.iter().for_each(|clause| heavy.add(clause));
            heavy
        });
        Ok(if heavy.solve(cells, deadline)? {
            Finding::Model(wanted.iter().map(|var| var.lit(heavy.value(var.positive()))).collect())
        } else {
            Finding::Clause(
                cells.iter().filter(|&&lit| heavy.failed(lit)).map(|&lit| !lit).collect(),
            )
        })
    }

    /// Like [`solve`](Self::solve), for a question that is worth only a little effort.
    pub fn probe(&mut self, cells: &[Lit], wanted: &[Var], deadline: Deadline) -> Option<Finding> {
        self.light(cells, wanted, PROBE_CONFLICTS, deadline)
    }

    fn light(
        &mut self,
        cells: &[Lit],
        wanted: &[Var],
        conflicts: u32,
        deadline: Deadline,
    ) -> Option<Finding> {
        self.calls += 1;
        let watch = self.light.cb_mut();
        (watch.deadline, watch.conflicts_left) = (deadline, conflicts);
        let assumptions: Vec<_> = cells.iter().copied().map(theirs).collect();
        let answer = self.light.solve_limited(&assumptions);
        if answer == lbool::TRUE {
            let model = self.light.get_model();
            let value = |var: &Var| var.lit(model[var.index()] == lbool::TRUE);
            return Some(Finding::Model(wanted.iter().map(value).collect()));
        }
        let core = || Finding::Clause(self.light.unsat_core().iter().copied().map(ours).collect());
        (answer == lbool::FALSE).then(core)
    }
}
