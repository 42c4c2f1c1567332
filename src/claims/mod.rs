//! The papers' claims, checked on every small case.
//!
//! A finite run can find a counterexample, and can show that a construction is right on a range.
//! It cannot prove a statement about all sizes: each claim says what rests on argument.

mod finding;
mod hayashi;
mod michael;
pub mod randomised;

use std::time::Instant;

use finding::Finding;
pub(crate) use finding::{Counterexample, Verdict};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, ensure};
use crate::run::{Deadline, Shard, Stored};

/// The size of a default run.
pub(crate) const DEFAULT_SIZE: usize = 2;
/// The widest range.
pub(crate) const MAX_SIZE: usize = 3;

/// A statement of a paper, and the program that checks it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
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
    check: fn(&Context) -> Result<Finding>,
}

/// The settings of a run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Context {
    /// How wide a range to cover, from 1 to [`MAX_SIZE`].
    pub size: usize,
    /// The seed of the cases that are drawn and not enumerated.
    pub seed: u64,
    /// When to give up.
    pub deadline: Deadline,
}

/// Every claim, in the order of the papers.
pub(crate) fn all() -> impl Iterator<Item = &'static Claim> + Clone {
    michael::CLAIMS.iter().chain(hayashi::CLAIMS)
}

/// The claims that `ids` name, or all if there is none. `michael/cor-4.8` names those under it too.
///
/// # Errors
/// If an id names no claim.
pub(crate) fn select(ids: &[impl AsRef<str>]) -> Result<Vec<&'static Claim>> {
    let names = |id: &str, claim: &Claim| {
        let rest = claim.id.strip_prefix(id.trim_end_matches('/'));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    let ids = || ids.iter().map(AsRef::as_ref);
    if let Some(unknown) = ids().find(|id| !all().any(|claim| names(id, claim))) {
        return Err(Error::unknown("claim", unknown, all().map(|claim| claim.id)));
    }
    Ok(all().filter(|claim| ids().len() == 0 || ids().any(|id| names(id, claim))).collect())
}

/// A line of `claims --json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ClaimResult {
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

impl Stored for ClaimResult {
    const NAME: &str = "a result of claims";
    const VERSION: u32 = 1;
    const KIND: Option<&str> = Some("claim");
}

impl ClaimResult {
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
    pub fn run(&self, context: &Context) -> Result<ClaimResult> {
        ensure!(
            (1..=MAX_SIZE).contains(&context.size),
            "the option `size` is {}, not from 1 to {MAX_SIZE}: the ranges grow doubly exponentially, and a wider one cannot finish",
            context.size
        );
        let start = Instant::now();
        let (verdict, finding) =
            match context.deadline.check().map_err(Error::from).and_then(|()| {
                (self.check)(&Context { size: context.size.min(self.max_size), ..*context })
            }) {
                Ok(finding) => (Some(finding.verdict()), finding),
                Err(Error::Undecided(why)) => (None, Finding::new(format!("none: {why}"), 0)),
                // The checks use their parts within the limits, so an error is a fault in a part.
                Err(error) => return Err(Error::mismatch(format_args!("{}: {error}", self.id))),
            };
        let mut counterexamples = finding.refutations.into_iter().chain(finding.gaps);
        Ok(ClaimResult {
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
