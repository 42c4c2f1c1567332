//! Learners of k-term DNF from a teacher who hides the irrelevant attributes (Theorem 6.1).
