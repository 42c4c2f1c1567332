//! The hardness theorems, certified on given formulas.
//!
//! For each reduction a learner gets the rows and nothing else. Its answer must match the solver's,
//! and both answers must stand on evidence that is checked here.
//!
//! ```
//! use autodidact::generate::cnf::pigeonhole;
//! use autodidact::sat::Deadline;
//! use autodidact::verify::{Status, Verdict, Verifier};
//!
//! let report = Verifier::default().verify(&pigeonhole(4, 3)?, Deadline::NEVER);
//! assert_eq!((report.status, report.verdict, report.certified), (Status::Unsat, Verdict::Agree, true));
//! # Ok::<(), autodidact::generate::cnf::FamilyError>(())
//! ```

pub mod certificate;
mod evidence;
pub mod isolate;
mod options;
mod outcome;
pub mod results;
pub mod sweep;
mod verifier;

pub use options::{Limits, Options, SolverChoice};
pub use outcome::{Learned, Report, Seconds, Status, Verdict};
pub use verifier::{Learner, Verifier};
