//! The hardness theorems on small formulas, and checks that can fail.

mod faults;
mod theorems;

use super::common::formulas::{SAT, UNSAT};
use crate::verify::{Options, Verifier};

fn verifier() -> Verifier {
    Options::default().verifier().unwrap()
}
