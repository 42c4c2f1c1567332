//! Masking processes, the claims, planted samples and simulations.

#[path = "../common/mod.rs"]
mod common;
mod planted;
mod registry;
mod sensors;
mod simulate;
