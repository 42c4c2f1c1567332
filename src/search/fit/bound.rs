//! Branch and bound over hypotheses that grow a step at a time.
//!
//! Guesses and proof take turns. A guess is a beam search, or whatever suits the class. Turns are
//! measured in nodes and not in seconds, so a proved answer is the same on every run.

use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::proof::Proof;
use super::{Cost, Problem};
use crate::error::Undecided;
use crate::logic::{Hypothesis, SeededRng, seeded};
use crate::run::Deadline;

/// With this many nodes stored, the proof goes on depth-first below each, in constant memory.
pub const MAX_NODES: usize = 1 << 21;

/// The widest beam.
const MAX_EFFORT: usize = 1 << 14;

/// Where neither a proof nor a time limit can end the search, it ends after a guess of this effort.
const ENOUGH_EFFORT: usize = 1 << 8;

const TICKS_A_REPORT: usize = 128;

/// A step is a number that only its space understands.
pub type Step = u32;

/// A hypothesis one step longer than another.
#[derive(Clone, Copy, Debug)]
pub struct Child {
    pub step: Step,
    /// About what it costs.
    pub estimate: Cost,
    /// At most what it costs.
    pub least: Cost,
    /// At most what any longer hypothesis that starts with it costs.
    pub bound: Cost,
}

/// The hypotheses of a class, as paths of steps.
pub trait Space {
    /// Lists the steps after `path`. Those that lead to nothing under `limit` may be left out.
    /// If `ordered`, so may those that lead only to what other paths reach.
    fn expand(&mut self, path: &[Step], limit: Cost, ordered: bool, children: &mut Vec<Child>);

    /// The hypothesis at the end of `path`, and its exact cost.
    fn hypothesis(&mut self, path: &[Step]) -> (Hypothesis, Cost);

    /// If the order of steps never changes what later steps cost: what is left of `step` that can.
    fn merged(&self, _step: Step) -> Option<Step> {
        None
    }

    /// Whether the bound of `step` after `path` tells their best order, so that it can stand for all.
    fn may_merge(&self, _path: &[Step], _step: Step) -> bool {
        true
    }

    /// Whether the steps are few enough to list. If not, there are only guesses.
    fn is_provable(&self) -> bool {
        true
    }

    /// Looks for a better hypothesis, with work that grows with `effort`. Returns the number of
    /// nodes that the proof may visit before the next guess.
    fn guess(&mut self, effort: usize, best: &mut Best, _: &mut SeededRng) -> usize {
        turn(beam(self, effort, 1, best))
    }
}

/// The best hypothesis so far.
pub struct Best<'a> {
    pub hypothesis: Hypothesis,
    pub cost: Cost,
    pub lower_bound: Cost,
    pub deadline: Deadline,
    watch: Option<&'a dyn Fn(Cost, Cost)>,
    ticks: usize,
}

impl Best<'_> {
    pub fn new((hypothesis, cost): (Hypothesis, Cost), deadline: Deadline) -> Self {
        Self { hypothesis, cost, lower_bound: 0, deadline, watch: None, ticks: 0 }
    }

    pub fn offer(&mut self, (hypothesis, cost): (Hypothesis, Cost)) {
        if cost < self.cost {
            (self.hypothesis, self.cost) = (hypothesis, cost);
        }
    }

    /// Marks a piece of work: looks at the deadline, and now and then reports progress.
    pub fn tick(&mut self) -> Result<(), Undecided> {
        self.ticks += 1;
        if let Some(watch) = self.watch.filter(|_| self.ticks.is_multiple_of(TICKS_A_REPORT)) {
            watch(self.cost, self.lower_bound.min(self.cost));
        }
        self.deadline.check()
    }

    /// Tries the children of `path`, and leaves in `children` those that are worth extending.
    pub(super) fn visit(
        &mut self,
        space: &mut (impl Space + ?Sized),
        path: &[Step],
        ordered: bool,
        children: &mut Vec<Child>,
    ) -> Result<(), Undecided> {
        self.tick()?;
        children.clear();
        space.expand(path, self.cost, ordered, children);
        // A space may lay out its steps at the root, and gives that up when time runs out.
        if path.is_empty() {
            self.deadline.check()?;
        }
        // The likeliest goes first, which spares most of the others an exact evaluation.
        let likeliest = children
            .iter()
            .filter(|child| child.least < self.cost)
            .min_by_key(|child| child.estimate);
        let others = children
            .iter()
            .filter(|child| ordered && likeliest.is_some_and(|first| first.step != child.step));
        for child in likeliest.into_iter().chain(others) {
            if child.least < self.cost {
                self.offer(space.hypothesis(&[path, &[child.step]].concat()));
                self.deadline.check()?;
            }
        }
        children.retain(|child| child.bound < self.cost);
        Ok(())
    }
}

pub struct Found {
    pub hypothesis: Hypothesis,
    pub cost: Cost,
    pub lower_bound: Cost,
}

/// The best hypothesis of `space`, in which the rows cost at least `unavoidable`.
pub fn minimise(mut space: impl Space, unavoidable: Cost, problem: &Problem<'_>) -> Found {
    let (mut rng, deadline) = (seeded(problem.seed, 0), problem.deadline);
    let mut best = Best::new(space.hypothesis(&[]), deadline);
    best.watch = Some(problem.watch);
    if let Some((hypothesis, cost)) = problem.start {
        best.offer((hypothesis.clone(), cost));
    }
    let floor = if problem.max_size == 0 { Cost::MAX } else { unavoidable + problem.costs.literal };
    let (mut proof, mut effort) = (Proof::new(floor), 1);
    loop {
        best.lower_bound = proof.lower_bound(&best);
        (problem.watch)(best.cost, best.lower_bound);
        if best.lower_bound >= best.cost || deadline.passed() {
            break;
        }
        let nodes = if guesses() { space.guess(effort, &mut best, &mut rng) } else { usize::MAX };
        if space.is_provable() {
            let _ = proof.advance(&mut space, nodes, &mut best);
        } else if effort >= ENOUGH_EFFORT && deadline.remaining().is_none() {
            break;
        }
        effort = (effort * 4).min(MAX_EFFORT);
    }
    Found { lower_bound: proof.lower_bound(&best), hypothesis: best.hypothesis, cost: best.cost }
}

#[cfg(test)]
thread_local! {
    /// Tests turn guesses off, since a good guess hides a proof that rules out too much.
    pub static GUESSES: std::cell::Cell<bool> = const { std::cell::Cell::new(true) };
}

fn guesses() -> bool {
    cfg_select! {
        test => GUESSES.get(),
        _ => true,
    }
}

/// The proof's turn after a guess that visited `nodes`.
pub fn turn(nodes: usize) -> usize {
    4 * nodes + 100
}

/// Keeps the `width` most promising paths of each length. With more `patience`, what a path has
/// already lost counts for more against what it may still mend. Returns the number of nodes.
pub fn beam(
    space: &mut (impl Space + ?Sized),
    width: usize,
    patience: Cost,
    best: &mut Best,
) -> usize {
    let (mut level, mut children, mut work) = (vec![Vec::new()], Vec::new(), 0);
    while !level.is_empty() {
        let mut ranked = BinaryHeap::new();
        for (parent, path) in level.iter().enumerate() {
            if best.visit(space, path, false, &mut children).is_err() {
                return work;
            }
            work += 1;
            for child in &children {
                let rank = child.estimate / patience + (child.bound - child.bound / patience);
                // Room for four times the width, since many paths are the same set of steps.
                if ranked.len() < 4 * width {
                    ranked.push((rank, parent, child.step));
                } else if let Some(mut worst) = ranked.peek_mut().filter(|worst| rank < worst.0) {
                    *worst = (rank, parent, child.step);
                }
            }
        }
        let mut seen = FxHashSet::default();
        let paths = ranked
            .into_sorted_vec()
            .into_iter()
            .map(|(_, parent, step)| [&level[parent][..], &[step]].concat());
        let is_new = |path: &Vec<Step>| {
            let mut set = path.clone();
            set.sort_unstable();
            seen.insert(set)
        };
        level = paths.filter(is_new).take(width).collect();
    }
    work
}
