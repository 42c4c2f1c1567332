//! The layers under every job: DIMACS, solvers, proofs and encodings.

#[path = "../common/mod.rs"]
mod common;

mod conformance;
mod dimacs;
mod encodings;
mod incremental;
mod inputs;
mod proofs;
