//! Certified learning and evaluation of Boolean concepts from partial (`0`, `1`, `*`) observations.
//!
//! The crate implements Michael, *Partial observability and learnability* (2010), and Hayashi,
//! Matsumoto, Shinohara and Takeda, *Uniform characterizations of polynomial-query learnabilities*.
//! A yes comes with a checked witness and a no with a checked proof.
//!
//! Each job is one call. Its input is a path, text in memory or a value (see [`Given`]), a
//! [`Deadline`](sat::Deadline) can stop it, and its result is owned and serialisable.
//!
//! [`verify()`] certifies the hardness theorems on a formula:
//!
//! ```
//! use autodidact::sat::Deadline;
//!
//! let report = autodidact::verify("instances/tiny.cnf", &Default::default(), Deadline::NEVER)?;
//! assert!(report.certified);
//! # Ok::<(), autodidact::Error>(())
//! ```
//!
//! [`learn()`] finds a hypothesis that conflicts with no row, or rows that none fits. [`fit()`] finds
//! the one of least cost. [`evaluate`] gives exact values on partial rows:
//!
//! ```
//! use autodidact::formats::Input;
//! use autodidact::logic::{Class, Family, Truth};
//! use autodidact::sat::Deadline;
//!
//! let class = Class::of(Family::Conjunction);
//! let fruit = Input::text("fruit.csv", "ripe,sour,label\n1,0,1\n?,0,1\n1,1,0\n0,0,0\n");
//! let learned = autodidact::learn(fruit, class, &Default::default(), Deadline::NEVER)?;
//! assert_eq!(learned.rule.as_ref().unwrap().text, "ripe & !sour");
//!
//! let new = Input::text("new.csv", "sour,ripe\n1,?\n0,?\n");
//! let found = autodidact::evaluate(learned.model().unwrap(), new, &Default::default(), Deadline::NEVER)?;
//! assert_eq!(found.values, [Some(Truth::Zero), Some(Truth::Star)]);
//!
//! let best = autodidact::fit("examples/data/outings.csv", class, &Default::default(), Deadline::NEVER)?;
//! assert!(best.is_optimal);
//! # Ok::<(), autodidact::Error>(())
//! ```
//!
//! [`judge()`] tests your own learner against exact answers, and shrinks what it gets wrong:
//!
//! ```
//! use autodidact::logic::{Class, Family, Formula, Sample};
//!
//! let hasty = |_: &Sample| Some(Formula::constant(false));
//! let report = autodidact::judge(Class::of(Family::Conjunction), &hasty, &[], &Default::default())?;
//! assert_eq!(report.failures[0].case.to_string(), "0|1\n");
//! # Ok::<(), autodidact::Error>(())
//! ```
//!
//! The feature `cli`, which is on by default, builds the command line. A library user can turn it off.

// Some of the crate's parts serve only a command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod check;
pub mod claims;
mod class;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod error;
pub mod eval;
pub mod formats;
pub mod generate;
mod jobs;
pub mod judge;
pub mod learn;
pub mod logic;
pub mod query;
pub mod reduce;
#[cfg(feature = "cli")]
mod report;
mod run;
pub mod sat;
mod search;
pub mod sensor;
#[cfg(feature = "cli")]
mod simulate;
pub mod verify;
mod words;

pub use error::{Error, FailedCheck, Result, Undecided};
pub use jobs::*;
pub use run::Shard;

// The tests that need private items. Those that run the binary are programs of their own.
#[cfg(test)]
extern crate self as autodidact;
#[cfg(all(test, feature = "cli"))]
#[path = "../tests/library/mod.rs"]
mod tests;
