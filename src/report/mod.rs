//! Results as pictures and pages.

pub mod plot;
