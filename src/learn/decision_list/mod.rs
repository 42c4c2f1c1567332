//! Learners of decision lists.

pub mod search;
