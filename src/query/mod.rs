//! Exact learning with queries.
