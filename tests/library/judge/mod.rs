//! Formulas as text, the functions of a class, and the judge.

mod concepts;
mod faults;
mod formulas;
mod learners;
mod reductions;
