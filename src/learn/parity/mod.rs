//! Learners of parities.

pub mod search;
