//! Each command as a user runs it.

mod certificates;
mod claims;
#[path = "../common/mod.rs"]
mod common;
mod dimacs;
mod eval;
mod files;
mod generate;
mod judge;
mod learn;
mod query;
mod runs;
mod simulate;
mod solvers;
mod sweeps;
mod tables;
mod verify;

use common::formulas::{SAT, UNSAT};

/// A folder with `sat.cnf` and `unsat.cnf`.
fn folder() -> common::Folder {
    let folder = common::Folder::new();
    folder.write("sat.cnf", SAT).write("unsat.cnf", UNSAT);
    folder
}

fn pigeons(holes: usize) -> String {
    common::formulas::pigeonhole(holes + 1, holes).unwrap().to_string()
}
