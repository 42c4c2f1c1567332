//! Evaluation, the row formats, `eval` and `bench`.

#[path = "../common/mod.rs"]
mod common;

mod cli;
mod draw;
mod evidence;
mod exact;
mod rows;
