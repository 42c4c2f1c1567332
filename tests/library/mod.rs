//! The library from within: each fast path and encoding against a slow reference.

mod claims;
#[path = "../common/mod.rs"]
mod common;
mod eval;
mod jobs;
mod judge;
mod learn;
mod query;
mod report;
mod sat;
mod tables;
mod verify;
