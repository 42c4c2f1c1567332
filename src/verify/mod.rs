//! The hardness theorems, certified on given formulas.
//!
//! For each reduction a learner gets the rows and nothing else. Its answer must match the solver's,
//! and both answers must stand on evidence that is checked here.
//! [`verify`](crate::verify()) and [`recheck`](crate::recheck()) are the way in.

pub(crate) mod certificate;
mod evidence;
pub(crate) mod isolate;
mod options;
mod outcome;
pub(crate) mod results;
pub(crate) mod sweep;
mod verifier;

pub use certificate::Rechecked;
pub use options::{Options, SolverChoice};
pub use outcome::{Learned, Report, Seconds, Status, Verdict};
pub(crate) use verifier::Verifier;
