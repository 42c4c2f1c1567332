//! Tables, saved hypotheses and `fit`.

#[path = "../common/mod.rs"]
mod common;

mod applying;
mod command;
mod optimum;
mod reading;
