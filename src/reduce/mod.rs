//! Reductions from satisfiability to consistency.
