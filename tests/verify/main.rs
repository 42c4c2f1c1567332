//! `verify` and the commands around it: `reduce`, `recheck`, `gen cnf` and sweeps.

#[path = "../common/mod.rs"]
mod common;

mod certificates;
mod command;
mod faults;
mod sweeps;
mod theorems;

const SAT: &str = "p cnf 3 3\n1 -2 0\n2 3 0\n-1 -3 0\n";
const UNSAT: &str = "p cnf 2 4\n1 2 0\n1 -2 0\n-1 2 0\n-1 -2 0\n";

/// A folder with `sat.cnf` and `unsat.cnf`.
fn folder() -> common::Folder {
    let folder = common::Folder::new();
    folder.write("sat.cnf", SAT).write("unsat.cnf", UNSAT);
    folder
}

fn pigeons(holes: usize) -> String {
    autodidact::generate::cnf::pigeonhole(holes + 1, holes).unwrap().to_string()
}
