//! The best rule for a table that no rule fits.
