//! Masking processes, the claims, planted samples and simulations.

mod planted;
mod registry;
mod sensors;
