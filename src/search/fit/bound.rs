//! Branch and bound over hypotheses that grow a step at a time.
//!
//! Guesses and proof take turns. A guess is a beam search, or whatever suits the class. The proof
//! is a best-first search, so the bound of its next node is a lower bound on the optimum at any
//! moment. Turns are measured in nodes and not in seconds, so a proved answer is the same on every run.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use rand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Cost;
use crate::error::Undecided;
use crate::logic::{Formula, SeededRng, seeded};
use crate::run::Deadline;

/// With this many nodes stored, the proof goes on depth-first below each, in constant memory.
const MAX_NODES: usize = 1 << 21;

/// The widest beam.
const MAX_EFFORT: usize = 1 << 14;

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
    fn hypothesis(&mut self, path: &[Step]) -> (Formula, Cost);

    /// If the order of steps never changes what later steps cost: what is left of `step` that can.
    fn merged(&self, _step: Step) -> Option<Step> {
        None
    }

    /// Looks for a better hypothesis, with work that grows with `effort`. Returns that work, in nodes.
    fn guess(&mut self, effort: usize, best: &mut Best, _: &mut SeededRng) -> usize {
        [1, 2, 8].into_iter().map(|patience| beam(self, effort, patience, best)).sum()
    }
}

/// The best hypothesis so far.
pub struct Best {
    pub hypothesis: Formula,
    pub cost: Cost,
    pub deadline: Deadline,
}

impl Best {
    /// The hypothesis of no step.
    pub fn new(space: &mut (impl Space + ?Sized), deadline: Deadline) -> Self {
        let (hypothesis, cost) = space.hypothesis(&[]);
        Self { hypothesis, cost, deadline }
    }

    pub fn offer(&mut self, (hypothesis, cost): (Formula, Cost)) {
        if cost < self.cost {
            (self.hypothesis, self.cost) = (hypothesis, cost);
        }
    }

    /// Tries the children of `path`, and leaves in `children` those that are worth extending.
    fn visit(
        &mut self,
        space: &mut (impl Space + ?Sized),
        path: &[Step],
        ordered: bool,
        children: &mut Vec<Child>,
    ) -> Result<(), Undecided> {
        self.deadline.check()?;
        children.clear();
        space.expand(path, self.cost, ordered, children);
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
    pub hypothesis: Formula,
    pub cost: Cost,
    pub lower_bound: Cost,
}

pub fn minimise(mut space: impl Space, mut rng: SeededRng, deadline: Deadline) -> Found {
    let mut best = Best::new(&mut space, deadline);
    let mut proof = Proof::new();
    let mut effort = 1;
    while proof.lower_bound(&best) < best.cost && !deadline.passed() {
        let work = space.guess(effort, &mut best, &mut rng);
        let _ = proof.advance(&mut space, 4 * work + 100, &mut best);
        effort = (effort * 4).min(MAX_EFFORT);
    }
    Found { lower_bound: proof.lower_bound(&best), hypothesis: best.hypothesis, cost: best.cost }
}

/// A random number for `step`. Summed over a path it names the set of its steps.
fn fingerprint(step: Step) -> u128 {
    let mut rng = seeded(0, step.into());
    u128::from(rng.next_u64()) << 64 | u128::from(rng.next_u64())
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

/// The paths that are not yet ruled out.
struct Proof {
    /// The parent and last step of each stored path. The first is the empty path.
    nodes: Vec<(u32, Step)>,
    open: BinaryHeap<Reverse<(Cost, u32)>>,
    /// The paths below the node that was last taken from `open`, once no more are stored.
    stack: Vec<(Cost, usize, Step)>,
    path: Vec<Step>,
    /// The bound of that node.
    reached: Cost,
    /// The least bound with which each set of steps was stored, and its node.
    merged: FxHashMap<u128, (Cost, u32)>,
    superseded: FxHashSet<u32>,
    fingerprints: Vec<u128>,
}

impl Proof {
    fn new() -> Self {
        let (stack, path, merged, superseded, fingerprints) = Default::default();
        let open = BinaryHeap::from([Reverse((0, 0))]);
        Self {
            nodes: vec![(0, 0)],
            open,
            stack,
            path,
            reached: 0,
            merged,
            superseded,
            fingerprints,
        }
    }

    fn lower_bound(&self, best: &Best) -> Cost {
        let next = self.open.peek().map_or(Cost::MAX, |&Reverse((bound, _))| bound);
        if self.stack.is_empty() { next.max(self.reached) } else { self.reached }.min(best.cost)
    }

    fn advance(
        &mut self,
        space: &mut impl Space,
        work: usize,
        best: &mut Best,
    ) -> Result<(), Undecided> {
        let mut children = Vec::new();
        for _ in 0..work {
            if let Some(&(bound, depth, step)) = self.stack.last() {
                self.path.truncate(depth);
                self.path.push(step);
                children.clear();
                if bound < best.cost {
                    best.visit(space, &self.path, true, &mut children)?;
                }
                self.stack.pop();
                self.push(space, None, &children);
            } else if let Some(&Reverse((bound, node))) =
                self.open.peek().filter(|_| self.lower_bound(best) < best.cost)
            {
                self.reached = self.reached.max(bound);
                if self.superseded.remove(&node) {
                    self.open.pop();
                    continue;
                }
                let ancestors =
                    std::iter::successors(Some(node), |&node| Some(self.nodes[node as usize].0));
                self.path.clear();
                self.path.extend(
                    ancestors.take_while(|&node| node != 0).map(|node| self.nodes[node as usize].1),
                );
                self.path.reverse();
                best.visit(space, &self.path, true, &mut children)?;
                self.open.pop();
                self.push(space, (self.nodes.len() < MAX_NODES).then_some(node), &children);
            } else {
                break;
            }
        }
        Ok(())
    }

    /// Stores the children of the current path under `parent`, or else stacks them.
    fn push(&mut self, space: &impl Space, parent: Option<u32>, children: &[Child]) {
        let fingerprints = &mut self.fingerprints;
        let mut name = |step| {
            let merged = space.merged(step)?;
            fingerprints.extend((fingerprints.len() as Step..=merged).map(fingerprint));
            Some(fingerprints[merged as usize])
        };
        let set = self.path.iter().try_fold(0, |set, &step| Some(set ^ name(step)?));
        for child in children {
            let node = self.nodes.len() as u32;
            match set.zip(name(child.step)).map(|(set, step)| self.merged.entry(set ^ step)) {
                Some(Entry::Occupied(known)) if known.get().0 <= child.bound => continue,
                Some(Entry::Occupied(mut known)) if parent.is_some() => {
                    self.superseded.insert(known.insert((child.bound, node)).1);
                }
                Some(Entry::Vacant(slot)) if parent.is_some() => {
                    _ = slot.insert((child.bound, node))
                }
                _ => {}
            }
            if let Some(parent) = parent {
                self.nodes.push((parent, child.step));
                self.open.push(Reverse((child.bound, node)));
            } else {
                self.stack.push((child.bound, self.path.len(), child.step));
            }
        }
    }
}
