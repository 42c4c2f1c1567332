//! The product as a whole: its manual, its help, its layers, its limits and its report.

#[path = "../common/mod.rs"]
mod common;

mod layers;
mod limits;
mod manual;
mod report;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
