//! The learners, against brute force and on planted concepts.

#[path = "../common/mod.rs"]
mod common;

mod bounds;
mod brute_force;
mod command;
mod planted;
mod reductions;

use autodidact::sat::{Deadline, Oracle};

fn oracle() -> Oracle<'static> {
    Oracle::embedded(Deadline::NEVER)
}
