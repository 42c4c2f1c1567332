//! Unit propagation and greedy assignment in 512 rows at once.
//!
//! Every change to the planes goes on the trail with the lanes that it touched. So a clause is
//! visited once for all the rows in which one of its literals has just become false, and a
//! decision can be undone in just the lanes where it failed.

use multiversion::multiversion;

use super::plane::{Plane, Planes};
use crate::logic::{Lists, Lit};

/// Clauses by the literal whose truth shortens them.
pub(super) struct Clauses {
    all: Lists<Lit>,
    /// The other literals of the binary clauses.
    implied: Vec<Vec<Lit>>,
    /// The indices of the longer ones.
    shortened: Vec<Vec<u32>>,
}

impl Clauses {
    pub fn new(variables: usize) -> Self {
        let literals = 2 * variables;
        Self {
            all: Lists::new(),
            implied: vec![vec![]; literals],
            shortened: vec![vec![]; literals],
        }
    }

    /// Adds a clause in which no variable occurs twice.
    pub fn push(&mut self, clause: &[Lit]) {
        match *clause {
            [] | [_] => {}
            [a, b] => {
                self.implied[(!a).code()].push(b);
                self.implied[(!b).code()].push(a);
            }
            _ => {
                let index = self.all.len() as u32;
                clause.iter().for_each(|&lit| self.shortened[(!lit).code()].push(index));
            }
        }
        self.all.push(clause.iter().copied());
    }

    pub fn all(&self) -> &Lists<Lit> {
        &self.all
    }
}

/// The literals made true since the last decision.
pub(super) struct Trail {
    lits: Vec<Lit>,
    lanes: Vec<Plane>,
    /// By literal: its place on the trail while it waits there, so that more lanes can join it.
    waiting: Vec<u32>,
    /// Plane operations so far, roughly.
    pub work: u64,
}

const NOT_WAITING: u32 = u32::MAX;

impl Trail {
    pub fn new(variables: usize) -> Self {
        let waiting = vec![NOT_WAITING; 2 * variables];
        Self { lits: Vec::new(), lanes: Vec::new(), waiting, work: 0 }
    }

    #[inline(always)]
    fn clear(&mut self) {
        self.lits.clear();
        self.lanes.clear();
    }

    /// Makes `lit` true in `lanes`, where it had no value.
    #[inline(always)]
    fn assign(&mut self, planes: &mut Planes, lit: Lit, lanes: Plane) {
        planes[lit] |= lanes;
        let place = &mut self.waiting[lit.code()];
        if let Some(waiting) = self.lanes.get_mut(*place as usize) {
            *waiting |= lanes;
        } else {
            *place = self.lits.len() as u32;
            self.lits.push(lit);
            self.lanes.push(lanes);
        }
    }

    /// Enforces `clause` in `lanes`, and returns those in which it is false.
    #[inline(always)]
    fn visit(&mut self, planes: &mut Planes, clause: &[Lit], lanes: Plane) -> Plane {
        // `safe` lanes have a true literal, or two that are not false.
        let (mut possible, mut safe) = (Plane::NONE, !lanes);
        for group in clause.chunks(4) {
            for &lit in group {
                let not_false = !planes[!lit];
                safe |= planes[lit] | possible & not_false;
                possible |= not_false;
            }
            self.work += 6;
            if !(!safe).any() {
                return Plane::NONE;
            }
        }
        for &lit in clause {
            let forced = !safe & !planes[!lit];
            if forced.any() {
                self.assign(planes, lit, forced);
            }
        }
        self.work += 2 * clause.len() as u64;
        !safe & !possible
    }

    /// Propagates the trail in the `live` lanes, and returns those with a conflict.
    #[inline(always)]
    fn propagate(&mut self, clauses: &Clauses, planes: &mut Planes, live: Plane) -> Plane {
        let mut conflicts = Plane::NONE;
        let mut next = 0;
        while let Some(&lit) = self.lits.get(next) {
            let lanes = self.lanes[next] & live & !conflicts;
            self.waiting[lit.code()] = NOT_WAITING;
            next += 1;
            if !lanes.any() {
                continue;
            }
            let implied = &clauses.implied[lit.code()];
            self.work += 8 + 2 * implied.len() as u64;
            for &other in implied {
                let missing = lanes & !planes[other];
                if missing.any() {
                    conflicts |= missing & planes[!other];
                    self.assign(planes, other, missing & !planes[!other]);
                }
            }
            for &clause in &clauses.shortened[lit.code()] {
                conflicts |= self.visit(planes, &clauses.all[clause as usize], lanes);
            }
        }
        conflicts
    }
}

/// Propagates the cells of the `live` rows, and returns the lanes with a conflict.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn refute(
    clauses: &Clauses,
    trail: &mut Trail,
    planes: &mut Planes,
    live: Plane,
) -> Plane {
    trail.clear();
    let mut conflicts = Plane::NONE;
    for clause in clauses.all.iter() {
        conflicts |= trail.visit(planes, clause, live & !conflicts);
    }
    conflicts | trail.propagate(clauses, planes, live & !conflicts)
}

/// After [`refute`], makes each of `decisions` true where it has no value, or false where that
/// fails. Returns the lanes that end in a model. Decisions that fail both ways go to `dead_ends`.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn descend(
    clauses: &Clauses,
    trail: &mut Trail,
    planes: &mut Planes,
    mut live: Plane,
    decisions: &[Lit],
    dead_ends: &mut Vec<usize>,
) -> Plane {
    for (position, &decision) in decisions.iter().enumerate() {
        let mut lanes = live & planes.masked(decision.var());
        for lit in [decision, !decision] {
            if !lanes.any() {
                break;
            }
            trail.clear();
            trail.assign(planes, lit, lanes);
            lanes = trail.propagate(clauses, planes, lanes);
            if lanes.any() {
                for (&lit, &assigned) in trail.lits.iter().zip(&trail.lanes) {
                    planes[lit] &= !(assigned & lanes);
                }
            }
        }
        if lanes.any() {
            dead_ends.push(position);
            live &= !lanes;
            if !live.any() {
                break;
            }
        }
    }
    trail.work += 2 * decisions.len() as u64;
    live
}

/// The `live` lanes in which no literal of `model` is false.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn fitting(model: &[Lit], planes: &Planes, mut live: Plane, work: &mut u64) -> Plane {
    for group in model.chunks(16) {
        for &lit in group {
            live &= !planes[!lit];
        }
        *work += 10;
        if !live.any() {
            break;
        }
    }
    live
}
