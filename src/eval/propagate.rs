//! Unit propagation and greedy assignment in 512 rows at once.
//!
//! Every change to the planes goes on the trail with the lanes that it touched. So a clause is
//! visited once for all the rows in which one of its literals has just become false, and a
//! decision can be undone in just the lanes where it failed.

use super::plane::{Plane, Planes};
use super::vector::{Kernel, Vector};
use crate::logic::{Lists, Lit};

const NOT_WAITING: u32 = u32::MAX;

/// A set of clauses, and planes to propagate them in.
pub(super) struct Propagator {
    pub clauses: Clauses,
    pub trail: Trail,
}

pub(super) struct Clauses {
    pub all: Lists<Lit>,
    /// By literal: the clauses that contain its negation.
    shortened: Vec<Shortened>,
}

/// Three lists in one allocation, since propagation mostly waits for memory.
#[derive(Clone, Default)]
struct Shortened {
    /// The other literal of each binary clause, the other two of each ternary one, and the index
    /// of each longer one.
    codes: Vec<u32>,
    units_end: u32,
    pairs_end: u32,
}

/// The literals made true since the last decision.
pub(super) struct Trail {
    lits: Vec<Lit>,
    lanes: Vec<Plane>,
    /// By literal: its place on the trail while it waits there, so that more lanes can join it.
    waiting: Vec<u32>,
    /// The long clauses to visit once the short ones are done, and a flag for each clause.
    due: Vec<u32>,
    is_due: Vec<bool>,
    /// Plane operations so far, roughly.
    pub work: u64,
}

impl Propagator {
    pub fn new(variables: usize) -> Self {
        let shortened = vec![Shortened::default(); 2 * variables];
        let waiting = vec![NOT_WAITING; 2 * variables];
        let (lits, lanes, due, is_due, work) = Default::default();
        let trail = Trail { lits, lanes, waiting, due, is_due, work };
        Self { clauses: Clauses { all: Lists::new(), shortened }, trail }
    }

    /// Adds a clause in which no variable occurs twice. Short clauses are best added first.
    pub fn push(&mut self, clause: &[Lit]) {
        let Clauses { all, shortened } = &mut self.clauses;
        for (at, &lit) in clause.iter().enumerate() {
            let shortened = &mut shortened[(!lit).code()];
            let others = [1, 2].map(|step| clause[(at + step) % clause.len()].code() as u32);
            let Shortened { codes, units_end, pairs_end } = shortened;
            match clause.len() {
                1 => {}
                2 => {
                    codes.insert(*units_end as usize, others[0]);
                    (*units_end, *pairs_end) = (*units_end + 1, *pairs_end + 1);
                }
                3 => {
                    others.into_iter().for_each(|other| codes.insert(*pairs_end as usize, other));
                    *pairs_end += 2;
                }
                _ => codes.push(all.len() as u32),
            }
        }
        all.push(clause.iter().copied());
        self.trail.is_due.push(false);
    }
}

#[inline(always)]
fn holds<V: Vector>(planes: &Planes, lit: Lit) -> V {
    V::of(planes[lit])
}

impl Trail {
    #[inline(always)]
    fn clear(&mut self) {
        self.lits.clear();
        self.lanes.clear();
    }

    /// Makes `lit` true in those of `lanes` where it has no value. Returns those where it is false.
    #[inline(always)]
    fn force<V: Vector>(&mut self, planes: &mut Planes, lit: Lit, lanes: V) -> V {
        let (is_true, is_false) = (holds::<V>(planes, lit), holds::<V>(planes, !lit));
        let new = lanes & !(is_true | is_false);
        if new.any() {
            planes[lit] = (is_true | new).plane();
            let place = &mut self.waiting[lit.code()];
            if let Some(waiting) = self.lanes.get_mut(*place as usize) {
                *waiting = (V::of(*waiting) | new).plane();
            } else {
                *place = self.lits.len() as u32;
                self.lits.push(lit);
                self.lanes.push(new.plane());
            }
            self.work += 8;
        }
        lanes & is_false
    }

    /// Enforces `clause` in `lanes`, and returns those in which it is false.
    #[inline(always)]
    fn visit<V: Vector>(&mut self, planes: &mut Planes, clause: &[Lit], lanes: V) -> V {
        // `tight` lanes have no true literal so far, and at most one that is not false.
        let (mut all_false, mut tight) = (lanes, lanes);
        for group in clause.chunks(8) {
            for &lit in group {
                let is_false = holds::<V>(planes, !lit);
                tight = tight & !holds::<V>(planes, lit) & (all_false | is_false);
                all_false = all_false & is_false;
            }
            self.work += 4 + group.len() as u64;
            if !tight.any() {
                return tight;
            }
        }
        for &lit in clause {
            self.force(planes, lit, tight);
        }
        self.work += clause.len() as u64;
        all_false
    }

    /// Propagates the trail in the `live` lanes, and returns those with a conflict.
    #[inline(always)]
    fn propagate<V: Vector>(&mut self, clauses: &Clauses, planes: &mut Planes, live: V) -> V {
        let mut conflicts = V::of(Plane::NONE);
        let mut next = 0;
        while next < self.lits.len() {
            let mut touched = V::of(Plane::NONE);
            while let Some(&lit) = self.lits.get(next) {
                let lanes = V::of(self.lanes[next]) & live & !conflicts;
                self.waiting[lit.code()] = NOT_WAITING;
                next += 1;
                if lanes.any() {
                    touched = touched | lanes;
                    conflicts =
                        conflicts | self.shorten(&clauses.shortened[lit.code()], planes, lanes);
                }
            }
            while let Some(clause) = self.due.pop() {
                self.is_due[clause as usize] = false;
                let clause = &clauses.all[clause as usize];
                conflicts = conflicts | self.visit(planes, clause, touched & !conflicts);
            }
        }
        conflicts
    }

    /// Enforces the short `clauses` in `lanes`, and makes the long ones due. Returns the conflicts.
    #[inline(always)]
    fn shorten<V: Vector>(&mut self, clauses: &Shortened, planes: &mut Planes, lanes: V) -> V {
        let mut conflicts = V::of(Plane::NONE);
        let (short, long) = clauses.codes.split_at(clauses.pairs_end as usize);
        let (units, pairs) = short.split_at(clauses.units_end as usize);
        let lit = |code: u32| Lit::from_code(code as usize);
        for &unit in units {
            conflicts = conflicts | self.force(planes, lit(unit), lanes);
        }
        for &[a, b] in pairs.as_chunks().0 {
            let (a, b) = (lit(a), lit(b));
            let (not_a, not_b) = (holds::<V>(planes, !a), holds::<V>(planes, !b));
            let satisfied = holds::<V>(planes, a) | holds::<V>(planes, b);
            if (lanes & (not_a | not_b) & !satisfied).any() {
                conflicts = conflicts | self.force(planes, a, lanes & not_b);
                self.force(planes, b, lanes & not_a);
            }
        }
        for &clause in long {
            if !std::mem::replace(&mut self.is_due[clause as usize], true) {
                self.due.push(clause);
            }
        }
        self.work += 8 + clauses.codes.len() as u64;
        conflicts
    }
}

/// Propagates the cells of the `live` rows, and gives the lanes with a conflict.
pub(super) struct Refute<'a> {
    pub propagator: &'a mut Propagator,
    pub planes: &'a mut Planes,
    pub live: Plane,
}

impl Kernel for Refute<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) -> Plane {
        let Self { propagator: Propagator { clauses, trail }, planes, live } = self;
        let mut open = V::of(live);
        trail.clear();
        for clause in clauses.all.iter() {
            open = open & !trail.visit(planes, clause, open);
        }
        (V::of(live) & !open | trail.propagate(clauses, planes, open)).plane()
    }
}

/// After [`Refute`], makes each of `decisions` true where it has no value, or false where that
/// fails, and gives the lanes that end in a model.
pub(super) struct Descend<'a> {
    pub propagator: &'a mut Propagator,
    pub planes: &'a mut Planes,
    pub live: Plane,
    pub decisions: &'a [Lit],
    /// Gets the position of each decision that fails both ways in some lane.
    pub dead_ends: &'a mut Vec<usize>,
}

impl Kernel for Descend<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) -> Plane {
        let Self { propagator: Propagator { clauses, trail }, planes, decisions, .. } = self;
        let mut live = V::of(self.live);
        trail.work += 2 * decisions.len() as u64;
        'decisions: for (position, &decision) in decisions.iter().enumerate() {
            let mut lanes = live & !(holds::<V>(planes, decision) | holds::<V>(planes, !decision));
            for lit in [decision, !decision] {
                trail.clear();
                trail.force(planes, lit, lanes);
                lanes = trail.propagate(clauses, planes, lanes);
                if !lanes.any() {
                    continue 'decisions;
                }
                for (&lit, &assigned) in trail.lits.iter().zip(&trail.lanes) {
                    planes[lit] = (holds::<V>(planes, lit) & !(V::of(assigned) & lanes)).plane();
                }
            }
            self.dead_ends.push(position);
            live = live & !lanes;
            if !live.any() {
                break;
            }
        }
        live.plane()
    }
}

/// Gives the `live` lanes in which no literal of `model` is false.
pub(super) struct Fit<'a> {
    pub model: &'a [Lit],
    pub planes: &'a Planes,
    pub live: Plane,
    pub work: &'a mut u64,
}

impl Kernel for Fit<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) -> Plane {
        let mut live = V::of(self.live);
        for group in self.model.chunks(16) {
            for &lit in group {
                live = live & !holds::<V>(self.planes, !lit);
            }
            *self.work += 6;
            if !live.any() {
                break;
            }
        }
        live.plane()
    }
}
