//! The papers' claims, checked on every small case.
//!
//! A finite run can find a counterexample, and can show that a construction is right on a range.
//! It cannot prove a statement about all sizes: each [`Claim`] says what rests on argument.

mod finding;
mod hayashi;
mod michael;
pub mod randomised;
pub mod simulate;

use std::fmt;
use std::time::Instant;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use finding::{Counterexample, Finding, Verdict};

use crate::generate::concepts::TooLarge;
use crate::learn::LearnError;
use crate::learn::bounds::BoundError;
use crate::learn::reduction::ReductionError;
use crate::reduce::ReduceError;
use crate::sat::{Deadline, SatError};
use crate::sensor::SensorError;
use crate::shard::Shard;

/// The version of the [`Record`] format.
pub const FORMAT_VERSION: u32 = 1;
/// The size of a default run.
pub const DEFAULT_SIZE: usize = 2;
/// The widest range.
pub const MAX_SIZE: usize = 3;

/// A statement of a paper, and the program that checks it.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    /// The paper and the place in it, such as `michael/thm-5.2`.
    pub id: &'static str,
    /// The claim in a sentence.
    pub statement: &'static str,
    /// The verdict in the manual. The check never sees it.
    pub documented: Verdict,
    /// What no finite run shows.
    pub argument: &'static str,
    /// The size past which the range grows no more.
    pub max_size: usize,
    check: fn(&Context) -> Result<Finding, ClaimError>,
}

/// The settings of a run.
#[derive(Clone, Copy, Debug)]
pub struct Context {
    /// How wide a range to cover, from 1 to [`MAX_SIZE`].
    pub size: usize,
    /// The seed of the cases that are drawn and not enumerated.
    pub seed: u64,
    /// When to give up.
    pub deadline: Deadline,
}

/// Why a claim has no verdict.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ClaimError {
    /// No claim has this id, or an id under it.
    #[error("unknown claim {0:?}; the claims are {ids}", ids = all().map(|claim| claim.id).join(", "))]
    Unknown(String),
    /// The size is 0, or its range is too wide.
    #[error(
        "the size {0} is not from 1 to {MAX_SIZE}: the ranges grow doubly exponentially, and a wider one cannot finish"
    )]
    Size(usize),
    /// The deadline passed.
    #[error("out of time")]
    OutOfTime,
    /// A part that the check relies on failed.
    #[error("{0}")]
    Failed(String),
}

impl ClaimError {
    fn failed(cause: impl fmt::Display) -> Self {
        Self::Failed(cause.to_string())
    }
}

impl From<SatError> for ClaimError {
    fn from(error: SatError) -> Self {
        if matches!(error, SatError::OutOfTime) { Self::OutOfTime } else { Self::failed(error) }
    }
}

impl From<LearnError> for ClaimError {
    fn from(error: LearnError) -> Self {
        if let LearnError::Sat(error) = error { error.into() } else { Self::failed(error) }
    }
}

/// The checks use these parts only within their limits, so an error is a fault in the part.
macro_rules! failures {
    ($($error:ty),*) => {$(
        impl From<$error> for ClaimError {
            fn from(error: $error) -> Self {
                Self::failed(error)
            }
        }
    )*};
}

failures!(BoundError, ReduceError, ReductionError, SensorError, TooLarge);

/// Every claim, in the order of the papers.
pub fn all() -> impl Iterator<Item = &'static Claim> + Clone {
    michael::CLAIMS.iter().chain(hayashi::CLAIMS)
}

/// The claims that `ids` name, or all if there is none. `michael/cor-4.8` names those under it too.
///
/// # Errors
/// If an id names no claim.
pub fn select(ids: &[impl AsRef<str>]) -> Result<Vec<&'static Claim>, ClaimError> {
    let names = |id: &str, claim: &Claim| {
        let rest = claim.id.strip_prefix(id.trim_end_matches('/'));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    let ids = || ids.iter().map(AsRef::as_ref);
    if let Some(unknown) = ids().find(|id| !all().any(|claim| names(id, claim))) {
        return Err(ClaimError::Unknown(unknown.to_owned()));
    }
    Ok(all().filter(|claim| ids().len() == 0 || ids().any(|id| names(id, claim))).collect())
}

/// The `kind` field of a [`Record`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// `claim`
    Claim,
}

/// A line of `claims --json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// What sort of line this is.
    pub kind: Kind,
    /// The [`FORMAT_VERSION`] that wrote it.
    pub version: u32,
    /// The part of the run that it comes from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The claim's id.
    pub id: String,
    /// The claim in a sentence.
    pub statement: String,
    /// The computed verdict, or none if time ran out.
    pub verdict: Option<Verdict>,
    /// The verdict in the manual.
    pub documented: Verdict,
    /// The size that was asked for.
    pub size: usize,
    /// The seed.
    pub seed: u64,
    /// The cases that were covered, in words.
    pub range: String,
    /// Their number.
    pub cases: u64,
    /// The case that decides the verdict, unless the claim holds.
    pub counterexample: Option<Counterexample>,
    /// Further cases against it.
    pub more_counterexamples: Vec<Counterexample>,
    /// Other facts that the run computed.
    pub notes: Vec<String>,
    /// What no finite run shows.
    pub argument: String,
    /// The time that the check took.
    pub seconds: f64,
}

impl Record {
    /// Whether a verdict was computed and is not the documented one.
    pub fn differs(&self) -> bool {
        self.verdict.is_some_and(|verdict| verdict != self.documented)
    }
}

impl Claim {
    /// Checks the claim on all threads of the current pool. Out of time gives a record with no verdict.
    ///
    /// # Errors
    /// If the size is out of range, or a solver or learner that the check relies on fails.
    pub fn run(&self, context: &Context) -> Result<Record, ClaimError> {
        if !(1..=MAX_SIZE).contains(&context.size) {
            return Err(ClaimError::Size(context.size));
        }
        let start = Instant::now();
        let (verdict, finding) =
            match (self.check)(&Context { size: context.size.min(self.max_size), ..*context }) {
                Ok(finding) => (Some(finding.verdict()), finding),
                Err(ClaimError::OutOfTime) => (None, Finding::new("none: out of time", 0)),
                Err(error) => return Err(error),
            };
        let mut counterexamples = finding.refutations.into_iter().chain(finding.gaps);
        Ok(Record {
            kind: Kind::Claim,
            version: FORMAT_VERSION,
            shard: None,
            id: self.id.to_owned(),
            statement: self.statement.to_owned(),
            verdict,
            documented: self.documented,
            size: context.size,
            seed: context.seed,
            range: finding.range,
            cases: finding.cases,
            counterexample: counterexamples.next(),
            more_counterexamples: counterexamples.collect(),
            notes: finding.notes,
            argument: self.argument.to_owned(),
            seconds: start.elapsed().as_secs_f64(),
        })
    }
}
