//! Best-first search, so that the bound of the next node is a lower bound on the optimum at any moment.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use rand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Cost;
use super::bound::{Best, Child, MAX_NODES, Space, Step};
use crate::error::Undecided;
use crate::logic::seeded;

/// A random number for `step`. Summed over a path it names the set of its steps.
fn fingerprint(step: Step) -> u128 {
    let mut rng = seeded(0, step.into());
    u128::from(rng.next_u64()) << 64 | u128::from(rng.next_u64())
}

/// The paths that are not yet ruled out.
pub struct Proof {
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
    /// No hypothesis of one step or more costs less than `floor`.
    pub fn new(floor: Cost) -> Self {
        let (stack, path, merged, superseded, fingerprints) = Default::default();
        let open = BinaryHeap::from([Reverse((0, 0))]);
        Self {
            nodes: vec![(0, 0)],
            open,
            stack,
            path,
            reached: floor,
            merged,
            superseded,
            fingerprints,
        }
    }

    pub fn lower_bound(&self, best: &Best) -> Cost {
        let next = self.open.peek().map_or(Cost::MAX, |&Reverse((bound, _))| bound);
        if self.stack.is_empty() { next.max(self.reached) } else { self.reached }.min(best.cost)
    }

    pub fn advance(
        &mut self,
        space: &mut impl Space,
        work: usize,
        best: &mut Best,
    ) -> Result<(), Undecided> {
        let mut children = Vec::new();
        for _ in 0..work {
            best.lower_bound = self.lower_bound(best);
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
            let set = set.filter(|_| space.may_merge(&self.path, child.step));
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
