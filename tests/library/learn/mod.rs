//! The learners, against brute force and on planted concepts.

mod bounds;
mod brute_force;
mod planted;
mod reductions;

use crate::sat::{Deadline, Oracle};

fn oracle() -> Oracle<'static> {
    Oracle::embedded(Deadline::NEVER)
}
