//! Learners of decision lists.

pub mod directions;
mod order;
pub mod search;
