//! Which rows extend to a model of a set of clauses?
//!
//! The planes take the rows 512 at a time. Those that they leave go round again with another order
//! of decisions, and a few go to a solver, whose models and clauses then settle others in the
//! planes. Effort is split by counted work and not by the clock, so that a run can be repeated.

use std::collections::VecDeque;

use itertools::Itertools;

use super::fallback::{Fallback, Finding};
use super::plane::{LANES, Plane, Planes};
use super::propagate::{Clauses, Trail, descend, fitting, refute};
use super::{Limit, Stages};
use crate::logic::{Cnf, Lit, Sample, Var, bits};

/// The most literals in the models that are kept.
const MAX_MODEL_LITS: usize = 1 << 22;
const MAX_MODELS: usize = 1 << 12;

/// Longer clauses from the solver seldom settle another row.
const MAX_LEARNT_LEN: usize = 6;

/// The literals that learnt clauses may add, beyond as many as the formula has.
const SPARE_LEARNT_LITS: usize = 1 << 14;

pub(super) struct Search {
    clauses: Clauses,
    /// The most literals that `clauses` may grow to.
    capacity: usize,
    trail: Trail,
    variables: usize,
    /// The variables that occur in clauses. The attributes come first.
    occurring: Vec<Var>,
    attributes: usize,
    /// A literal of each variable, in the order in which they are tried.
    decisions: Vec<Lit>,
    /// Models, as far as the attributes go.
    models: Vec<Vec<Lit>>,
    fallback: Option<Fallback>,
    solver_calls: u64,
    /// The rows that are still open, each with the number of models that it is known not to fit.
    waiting: VecDeque<(usize, usize)>,
}

/// What became of the rows that waited.
#[derive(Default)]
pub(super) struct Verdicts {
    pub refuted: Vec<usize>,
    pub out_of_time: Vec<usize>,
}

impl Search {
    /// A search in which the first `width` variables are attributes.
    pub fn new(cnf: &Cnf, width: usize) -> Self {
        let variables = cnf.variables().max(width);
        let mut clauses = Clauses::new(variables);
        let mut occurs = bits::empty(variables);
        for clause in cnf.normalised().clauses().iter() {
            if !clause.windows(2).any(|pair| pair[0] == !pair[1]) {
                clause.iter().for_each(|lit| bits::insert(&mut occurs, lit.var().index()));
                clauses.push(clause);
            }
        }
        let occurring = bits::members(&occurs).map(Var::from_index).collect_vec();
        Self {
            capacity: 2 * clauses.all().items().len() + SPARE_LEARNT_LITS,
            clauses,
            trail: Trail::new(variables),
            variables,
            attributes: occurring.partition_point(|var| var.index() < width),
            decisions: occurring.iter().map(|var| var.lit(false)).collect(),
            occurring,
            models: Vec::new(),
            fallback: None,
            solver_calls: 0,
            waiting: VecDeque::new(),
        }
    }

    /// The first pass over the `live` lanes of `planes`, which hold `rows`. Returns the refuted
    /// lanes. The rows that it does not settle wait for [`finish`](Self::finish).
    pub fn start(
        &mut self,
        planes: &mut Planes,
        rows: &[usize],
        live: Plane,
        stages: &mut Stages,
    ) -> Plane {
        let refuted = self.refute(planes, live, stages);
        let left = self.descend(planes, live & !refuted, stages);
        self.waiting.extend(left.lanes().map(|lane| (rows[lane], 0)));
        refuted
    }

    /// Settles the waiting rows. `load` puts rows of `sample` in the planes.
    pub fn finish(
        &mut self,
        sample: &Sample,
        used: &[u64],
        planes: &mut Planes,
        limit: Limit,
        stages: &mut Stages,
    ) -> Verdicts {
        let mut verdicts = Verdicts::default();
        // The solver's share of the work grows while the planes do worse than it would.
        let mut share = 1;
        while !self.waiting.is_empty() {
            if limit.deadline().passed() {
                verdicts.out_of_time.extend(self.waiting.drain(..).map(|(row, _)| row));
                break;
            }
            let (rows, seen): (Vec<_>, Vec<_>) =
                self.waiting.drain(..self.waiting.len().min(LANES)).unzip();
            let work_before = self.trail.work;
            planes.load(sample, &rows, used);
            let refuted = self.refute(planes, Plane::first(rows.len()), stages);
            verdicts.refuted.extend(refuted.lanes().map(|lane| rows[lane]));
            let first_model = seen.into_iter().min().unwrap_or(0);
            let open = Plane::first(rows.len()) & !refuted;
            let open = self.match_models(planes, open, first_model, stages);
            let left = self.descend(planes, open, stages);
            let work = self.trail.work - work_before + 8 * self.variables as u64;

            let settled = (rows.len() - left.count()) as u64;
            let saved = settled * self.solver_work() / self.solver_calls.max(1);
            let (goal, seen) = (self.solver_work(), self.models.len());
            let goal = if saved > work {
                share = 1;
                goal + work / 4
            } else {
                share = (2 * share).min(64);
                goal + work * share / 4
            };
            for row in left.lanes().map(|lane| rows[lane]) {
                if self.solver_work() < goal {
                    self.solve(sample, row, limit, &mut verdicts, stages);
                } else {
                    self.waiting.push_back((row, seen));
                }
            }
        }
        verdicts
    }

    /// Stops waiting for the rows that `is_settled` accepts.
    pub fn forget(&mut self, is_settled: impl Fn(usize) -> bool) {
        self.waiting.retain(|&(row, _)| !is_settled(row));
    }

    fn solver_work(&self) -> u64 {
        let calls = self.solver_calls * 4 * self.variables as u64;
        self.fallback.as_ref().map_or(0, Fallback::work) + calls
    }

    fn refute(&mut self, planes: &mut Planes, live: Plane, stages: &mut Stages) -> Plane {
        planes.widen(self.variables);
        let refuted = refute(&self.clauses, &mut self.trail, planes, live);
        stages.propagation += refuted.count();
        refuted
    }

    /// Returns the lanes that fit no model from `first` on.
    fn match_models(
        &mut self,
        planes: &Planes,
        mut live: Plane,
        first: usize,
        stages: &mut Stages,
    ) -> Plane {
        stages.models += live.count();
        for model in &self.models[first..] {
            live &= !fitting(model, planes, live, &mut self.trail.work);
            if !live.any() {
                break;
            }
        }
        stages.models -= live.count();
        live
    }

    /// Returns the lanes in which no model is found. The next try starts where these got stuck.
    fn descend(&mut self, planes: &mut Planes, live: Plane, stages: &mut Stages) -> Plane {
        if !live.any() {
            return live;
        }
        let mut dead_ends = Vec::new();
        let (clauses, trail) = (&self.clauses, &mut self.trail);
        let satisfied = descend(clauses, trail, planes, live, &self.decisions, &mut dead_ends);
        stages.search += satisfied.count();
        if !dead_ends.is_empty() {
            let stuck = bits::collect(self.decisions.len(), dead_ends.iter().copied());
            let others =
                self.decisions.iter().enumerate().filter(|(at, _)| !bits::contains(&stuck, *at));
            let first = dead_ends.iter().map(|&position| self.decisions[position]);
            self.decisions = first.chain(others.map(|(_, &lit)| lit)).collect();
        }
        live & !satisfied
    }

    fn solve(
        &mut self,
        sample: &Sample,
        row: usize,
        limit: Limit,
        verdicts: &mut Verdicts,
        stages: &mut Stages,
    ) {
        let attributes = self.occurring[..self.attributes].iter();
        let cells = sample.row(row);
        let cells =
            attributes.filter_map(|&var| Some(var.lit(cells.get(var).known()?))).collect_vec();
        let clauses = self.clauses.all();
        let fallback = self.fallback.get_or_insert_with(|| Fallback::new(self.variables, clauses));
        let finding = fallback.solve(&cells, clauses, &self.occurring, limit.deadline());
        fallback.take_learnt().iter().for_each(|clause| self.learn(clause));
        self.solver_calls += 1;
        stages.solver += usize::from(finding.is_ok());
        match finding {
            Ok(Finding::Model(model)) => self.adopt(model),
            Ok(Finding::Clause(clause)) => {
                self.learn(&clause);
                verdicts.refuted.push(row);
            }
            Err(_) => verdicts.out_of_time.push(row),
        }
    }

    fn learn(&mut self, clause: &[Lit]) {
        let has_room = clause.len() <= 1 || self.clauses.all().items().len() < self.capacity;
        if has_room && clause.len() <= MAX_LEARNT_LEN {
            self.clauses.push(clause);
        }
    }

    /// Keeps `model` for later rows, and lets decisions lean towards it.
    fn adopt(&mut self, mut model: Vec<Lit>) {
        let ones = model.iter().filter(|lit| lit.is_positive()).map(|lit| lit.var().index());
        let ones = bits::collect(self.variables, ones);
        for lit in &mut self.decisions {
            *lit = lit.var().lit(bits::contains(&ones, lit.var().index()));
        }
        if self.models.len() < MAX_MODELS.min(MAX_MODEL_LITS / self.attributes.max(1)) {
            model.truncate(self.attributes);
            self.models.push(model);
        }
    }
}
