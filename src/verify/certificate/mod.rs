//! Certificates on disk, and their check with no solver.
//!
//! A certificate is a folder:
//!
//! | File | Content |
//! |---|---|
//! | `certificate.json` | The format version, the reductions, and the model if there is one |
//! | `formula.cnf` | The formula |
//! | `formula.lrat` | Its refutation, if it has no model |
//! | `NAME.sparse` | The rows of reduction `NAME` |
//! | `NAME.json` | The learner's hypothesis, if the formula has a model |
//! | `NAME.cnf` | Otherwise the learner's encoding of the rows |
//! | `NAME.lrat` | The encoding's refutation, unless its clauses are the formula's own |

mod check;
mod save;

pub use check::{Rechecked, find, recheck};
pub(super) use save::Draft;
use serde::{Deserialize, Serialize};

use super::Status;
use crate::logic::Assignment;
use crate::run::Stored;

pub(super) const MANIFEST: &str = "certificate.json";
const FORMULA: &str = "formula.cnf";
const FORMULA_PROOF: &str = "formula.lrat";

#[derive(Serialize, Deserialize)]
struct Manifest {
    file: String,
    status: Status,
    reductions: Vec<Entry>,
    model: Option<Assignment>,
}

impl Stored for Manifest {
    const NAME: &str = "a certificate";
    const VERSION: u32 = 1;
}

#[derive(Serialize, Deserialize)]
struct Entry {
    name: String,
    k: Option<usize>,
}
