//! Planted concepts and their masked samples.
