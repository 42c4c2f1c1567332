//! Which rows extend to a model of a set of clauses?
//!
//! The planes take the rows 512 at a time. Those that they leave go round again with another order
//! of decisions, and a few go to a solver, whose models and clauses then settle others in the
//! planes. Effort is split by counted work and not by the clock, so that a run can be repeated.

use std::collections::VecDeque;

use itertools::Itertools;

use super::Stages;
use super::fallback::{Fallback, Finding};
use super::plane::{LANES, Plane, Planes};
use super::propagate::{Descend, Fit, Propagator, Refute};
use super::vector::dispatch;
use crate::error::Result;
use crate::logic::{Cnf, Lit, Row, Sample, Var, bits};
use crate::run::Deadline;

/// The most models that are kept, and the most literals in them.
const MAX_MODELS: usize = 1 << 12;
const MAX_MODEL_LITS: usize = 1 << 22;

/// Longer clauses from the solver seldom settle another row.
const MAX_LEARNT_LEN: usize = 4;

/// The literals that learnt clauses may add, beyond as many as the formula has.
const SPARE_LEARNT_LITS: usize = 1 << 13;

/// The guesses at a shorter clause for each row that the solver refutes.
const PROBES: usize = 2;

/// While the planes do well, a row has this many tries in them before it may go to the solver.
const LEAST_TRIES: u64 = 2;

pub(super) struct Search {
    propagator: Propagator,
    /// The most literals that the clauses may grow to.
    capacity: usize,
    variables: usize,
    /// The variables that occur in clauses, and how many of them are attributes. Those come first.
    occurring: Vec<Var>,
    attributes: usize,
    /// A literal of each variable, in the order in which they are tried.
    decisions: Vec<Lit>,
    /// Models as far as the attributes go, the most recently useful first.
    models: VecDeque<Vec<Lit>>,
    fallback: Option<Fallback>,
    solved_rows: u64,
    /// The work of the last descent.
    descent_work: u64,
}

/// The rows that were not found to extend to a model.
#[derive(Default)]
pub(super) struct Verdicts {
    pub refuted: Vec<usize>,
    pub out_of_time: Vec<usize>,
}

/// A dense sample, the attributes of it that matter, and planes to load them in.
pub(super) struct Batch<'a> {
    pub sample: &'a Sample,
    pub used: &'a [u64],
    pub planes: &'a mut Planes,
    pub stages: &'a mut Stages,
}

impl Search {
    /// A search in which the first `width` variables are attributes.
    pub fn new(cnf: &Cnf, width: usize) -> Self {
        let variables = cnf.variables().max(width);
        let mut propagator = Propagator::new(variables);
        let mut counts = vec![0_u32; 2 * variables];
        let cnf = cnf.normalised();
        for clause in cnf.clauses().iter().sorted_by_key(|clause| clause.len().min(4)) {
            if !clause.windows(2).any(|pair| pair[0] == !pair[1]) {
                clause.iter().for_each(|lit| counts[lit.code()] += 1);
                propagator.push(clause);
            }
        }
        let count = |var: Var, value| counts[var.lit(value).code()];
        let total = |var: Var| count(var, true) + count(var, false);
        let occurring = Var::all(variables).filter(|&var| total(var) > 0).collect_vec();
        let mut decisions = occurring
            .iter()
            .map(|&var| var.lit(count(var, true) > count(var, false)))
            .collect_vec();
        // Left for later, a busy variable is implied in a few lanes at a time, at full cost each time.
        decisions.sort_by_key(|lit| std::cmp::Reverse(total(lit.var())));
        Self {
            capacity: 2 * propagator.clauses.all.items().len() + SPARE_LEARNT_LITS,
            propagator,
            variables,
            attributes: occurring.partition_point(|var| var.index() < width),
            decisions,
            occurring,
            models: VecDeque::new(),
            fallback: None,
            solved_rows: 0,
            descent_work: 0,
        }
    }

    /// Decides the `rows` of `batch`.
    pub fn run(&mut self, rows: &[usize], batch: &mut Batch<'_>, deadline: Deadline) -> Verdicts {
        let mut verdicts = Verdicts::default();
        let mut waiting: VecDeque<(usize, u64)> = rows.iter().map(|&row| (row, 0)).collect();
        // The solver's share of the work, in eighths, grows while the planes do worse than it would.
        let (mut share, mut allowance) = (1, self.solver_work());
        while !waiting.is_empty() {
            if deadline.passed() {
                verdicts.out_of_time.extend(waiting.drain(..).map(|(row, _)| row));
                break;
            }
            let (rows, tries): (Vec<_>, Vec<_>) = waiting.drain(..waiting.len().min(LANES)).unzip();
            let work_before = self.propagator.trail.work;
            let (refuted, left) = self.round(&rows, batch);
            verdicts.refuted.extend(refuted.lanes().map(|lane| rows[lane]));

            let work = self.propagator.trail.work - work_before + 4 * self.variables as u64;
            let solver_work = self.solver_work() + Fallback::guess(self.variables);
            let saved = (rows.len() - left.count()) as u64 * solver_work / (self.solved_rows + 1);
            share = if saved > work { 1 } else { (4 * share).min(256) };
            allowance = allowance.min(self.solver_work()) + work * share / 8;
            for (row, tries) in left.lanes().map(|lane| (rows[lane], tries[lane] + 1)) {
                if self.solver_work() >= allowance || share == 1 && tries < LEAST_TRIES {
                    waiting.push_back((row, tries));
                    continue;
                }
                let answer = self.solve(batch.sample.row(row), deadline.start());
                batch.stages.solver += usize::from(answer.is_ok());
                match answer {
                    Ok(true) => {}
                    Ok(false) => verdicts.refuted.push(row),
                    Err(_) => verdicts.out_of_time.push(row),
                }
            }
        }
        verdicts
    }

    fn solver_work(&self) -> u64 {
        self.fallback.as_ref().map_or(0, Fallback::work)
    }

    /// One try in the planes. Returns the lanes that are refuted, and those that stay open.
    fn round(&mut self, rows: &[usize], batch: &mut Batch<'_>) -> (Plane, Plane) {
        let Batch { sample, used, planes, stages } = batch;
        planes.load(sample, rows, used);
        planes.widen(self.variables);
        let live = Plane::first(rows.len());
        let refuted = dispatch(Refute { propagator: &mut self.propagator, planes, live });
        let unmatched = self.match_models(planes, live & !refuted);
        let left = self.descend(planes, unmatched);
        stages.propagation += refuted.count();
        stages.models += rows.len() - refuted.count() - unmatched.count();
        stages.search += unmatched.count() - left.count();
        (refuted, left)
    }

    /// Returns the lanes that fit none of the models tried. Each fit pays for more tries.
    fn match_models(&mut self, planes: &Planes, mut live: Plane) -> Plane {
        let work = &mut self.propagator.trail.work;
        let mut allowance = *work + self.descent_work / 4;
        for index in 0..self.models.len() {
            if *work > allowance || !live.any() {
                break;
            }
            let fitting = dispatch(Fit { model: &self.models[index], planes, live, work });
            if fitting.any() {
                live &= !fitting;
                allowance += fitting.count() as u64 * self.descent_work / 128;
                self.models.swap(index, index / 2);
            }
        }
        live
    }

    /// Returns the lanes in which no model is found. The next try starts where these got stuck.
    fn descend(&mut self, planes: &mut Planes, live: Plane) -> Plane {
        if !live.any() {
            return live;
        }
        let Self { propagator, decisions, .. } = self;
        let (work_before, dead_ends) = (propagator.trail.work, &mut Vec::new());
        let satisfied = dispatch(Descend { propagator, planes, live, decisions, dead_ends });
        self.descent_work = propagator.trail.work - work_before;
        if !dead_ends.is_empty() {
            let stuck = bits::collect(decisions.len(), dead_ends.iter().copied());
            let others = (0..decisions.len()).filter(|&at| !bits::contains(&stuck, at));
            *decisions = dead_ends.iter().copied().chain(others).map(|at| decisions[at]).collect();
        }
        live & !satisfied
    }

    /// Whether `row` extends to a model, by the solver.
    fn solve(&mut self, row: Row<'_>, deadline: Deadline) -> Result<bool> {
        let attributes = self.occurring[..self.attributes].iter();
        let cells =
            attributes.filter_map(|&var| Some(var.lit(row.get(var).known()?))).collect_vec();
        let clauses = &self.propagator.clauses.all;
        let fallback = self.fallback.get_or_insert_with(|| Fallback::new(self.variables, clauses));
        self.solved_rows += 1;
        let extends = match fallback.solve(&cells, clauses, &self.occurring, deadline)? {
            Finding::Model(model) => {
                self.adopt(model);
                true
            }
            Finding::Clause(clause) => {
                let clause = self.shorten(clause, deadline);
                self.learn(&clause);
                false
            }
        };
        let learnt = self.fallback.as_mut().map(Fallback::take_learnt).unwrap_or_default();
        learnt.iter().for_each(|clause| self.learn(clause));
        Ok(extends)
    }

    /// A solver's clause is seldom minimal. A few of its literals that cover every known model are
    /// likely a consequence too; if they are not, the attempt yields a model unlike the others.
    fn shorten(&mut self, clause: Vec<Lit>, deadline: Deadline) -> Vec<Lit> {
        for _ in 0..PROBES {
            let guess = self.cover(&clause).filter(|guess| guess.len() < clause.len());
            let Some((guess, fallback)) = guess.zip(self.fallback.as_mut()) else { break };
            let cells = guess.iter().map(|&lit| !lit).collect_vec();
            match fallback.probe(&cells, &self.occurring, deadline) {
                Some(Finding::Model(model)) => self.adopt(model),
                Some(Finding::Clause(shorter)) => return shorter,
                None => break,
            }
        }
        clause
    }

    /// Few literals of `clause`, one of which is true in each of the first 64 models.
    fn cover(&self, clause: &[Lit]) -> Option<Vec<Lit>> {
        let models = self.models.iter().take(64);
        let covered = |&lit: &Lit| {
            let at = self.occurring.partition_point(|&var| var < lit.var());
            (lit, models.clone().fold(0_u64, |set, model| set << 1 | u64::from(model[at] == lit)))
        };
        let options = clause.iter().map(covered).collect_vec();
        let (mut cover, mut rest) = (Vec::new(), !u64::MAX.unbounded_shl(models.len() as u32));
        while rest != 0 {
            let (lit, set) = options.iter().max_by_key(|(_, set)| (set & rest).count_ones())?;
            if cover.len() == MAX_LEARNT_LEN || set & rest == 0 {
                return None;
            }
            cover.push(*lit);
            rest &= !set;
        }
        Some(cover)
    }

    fn learn(&mut self, clause: &[Lit]) {
        let has_room = self.propagator.clauses.all.items().len() < self.capacity;
        if clause.len() <= 1 || has_room && clause.len() <= MAX_LEARNT_LEN {
            self.propagator.push(clause);
        }
    }

    /// Keeps `model` for later rows, and lets decisions lean towards it.
    fn adopt(&mut self, mut model: Vec<Lit>) {
        let ones = model.iter().filter(|lit| lit.is_positive()).map(|lit| lit.var().index());
        let ones = bits::collect(self.variables, ones);
        for lit in &mut self.decisions {
            *lit = lit.var().lit(bits::contains(&ones, lit.var().index()));
        }
        model.truncate(self.attributes);
        self.models.push_front(model);
        self.models.truncate(MAX_MODELS.min(MAX_MODEL_LITS / self.attributes.max(1)));
    }
}
