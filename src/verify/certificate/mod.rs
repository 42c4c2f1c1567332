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

/// The version of the certificate format.
pub const VERSION: u32 = 1;

pub(super) const MANIFEST: &str = "certificate.json";
const FORMULA: &str = "formula.cnf";
const FORMULA_PROOF: &str = "formula.lrat";

/// The start of the name of a folder that is still being written.
const DRAFT: &str = ".draft-";

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    file: String,
    status: Status,
    reductions: Vec<Entry>,
    model: Option<Assignment>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    name: String,
    k: Option<usize>,
}
