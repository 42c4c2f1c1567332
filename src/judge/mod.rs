//! Regression tests of other people's learners and reductions.
