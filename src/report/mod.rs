//! Results as pictures and pages.

pub mod cost;
pub mod plot;
