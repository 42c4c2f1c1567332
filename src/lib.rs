//! Certified learning and evaluation of Boolean concepts from partial (`0`, `1`, `*`) observations.
//!
//! The crate implements Michael, *Partial observability and learnability* (2010), and Hayashi,
//! Matsumoto, Shinohara and Takeda, *Uniform characterizations of polynomial-query learnabilities*.
//! A yes comes with a checked witness and a no with a checked proof.

pub mod claims;
pub mod eval;
pub mod formats;
pub mod generate;
pub mod judge;
pub mod learn;
pub mod logic;
pub mod process;
pub mod query;
pub mod reduce;
pub mod report;
pub mod sat;
pub mod sensor;
pub mod shard;
pub mod verify;
