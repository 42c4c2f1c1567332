//! The layers under every job: DIMACS, solvers, proofs and encodings.

mod conformance;
mod dimacs;
mod encodings;
mod incremental;
mod inputs;
mod proofs;
