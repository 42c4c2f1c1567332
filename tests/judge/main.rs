//! Formulas as text, the functions of a class, and the judge.

#[path = "../common/mod.rs"]
mod common;
mod concepts;
mod faults;
mod formulas;
mod learners;
mod programs;
mod reductions;
