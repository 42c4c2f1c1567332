//! Delta debugging (Zeller and Hildebrandt): cut large pieces first, and halve them down to one.

use std::hash::BuildHasher;
use std::time::Duration;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Case, Fault, Kind};
use crate::run::Deadline;

pub struct Shrunk<C> {
    pub case: C,
    pub fault: Fault,
    /// Whether every single row or clause was found to be needed.
    pub minimal: bool,
}

/// Makes `case` smaller for as long as `check` finds a fault of the same kind.
pub fn shrink<C: Case>(
    case: C,
    fault: Fault,
    budget: Duration,
    check: impl Fn(&C) -> Option<Fault>,
) -> Shrunk<C> {
    let deadline = Deadline::after(Some(budget));
    let mut search = Shrinker { case, fault, check, deadline, passed: FxHashSet::default() };
    while C::CUTS.iter().fold(false, |smaller, &cut| search.sweep(cut) | smaller) {}
    // Other cuts may have freed rows just as the time ran out. Each time-out costs too much for this.
    if search.fault.kind != Kind::Timeout {
        search.deadline = Deadline::after(Some(budget));
        while search.sweep(C::CUTS[0]) {}
    }
    let minimal = !search.deadline.passed() || search.case.places(C::CUTS[0]) == 0;
    Shrunk { case: search.case, fault: search.fault, minimal }
}

struct Shrinker<C, F> {
    case: C,
    fault: Fault,
    check: F,
    deadline: Deadline,
    /// Hashes of the cases that did not show the fault.
    passed: FxHashSet<u64>,
}

impl<C: Case, F: Fn(&C) -> Option<Fault>> Shrinker<C, F> {
    /// Tries `cut` on pieces of every size. Returns whether the case became smaller.
    fn sweep(&mut self, cut: C::Cut) -> bool {
        let before = self.case.places(cut);
        let (mut places, mut piece) = (before, before.next_power_of_two());
        while piece > 0 {
            let mut start = 0;
            while start < places && !self.deadline.passed() {
                let end = places.min(start + piece);
                if self.case.cut(cut, start..end).is_some_and(|smaller| self.adopt(smaller)) {
                    places -= end - start;
                } else {
                    start = end;
                }
            }
            piece /= 2;
        }
        places < before
    }

    fn adopt(&mut self, smaller: C) -> bool {
        let key = FxBuildHasher.hash_one((smaller.attributes(), smaller.to_string()));
        if self.passed.contains(&key) {
            return false;
        }
        let Some(fault) = (self.check)(&smaller).filter(|fault| fault.kind == self.fault.kind)
        else {
            self.passed.insert(key);
            return false;
        };
        (self.case, self.fault) = (smaller, fault);
        true
    }
}
