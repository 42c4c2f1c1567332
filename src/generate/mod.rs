//! Seeded instances, and the concepts of a class.

pub mod cnf;
pub mod concepts;
pub mod sample;
