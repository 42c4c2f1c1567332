//! Learners of parities.

mod gauss;
pub mod search;
