//! One run: saved failures, generated cases and the user's own, then shrinking.
//!
//! Outcomes are counted in the order of the cases, and what comes after the case that ends the run is dropped.
//! So the report does not depend on the number of threads.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;

use super::fault::Stop;
use super::shrink::{Shrunk, shrink};
use super::{Case, FAILURES_OF_A_KIND, Failure, Fault, Kind, Options, Report, saved};
use crate::class::Class;
use crate::error::{Error, Result};
use crate::run::ordered;
use crate::run::ordered::Pace;

/// The group of the saved failures.
pub const SAVED: &str = "saved";

/// A subject together with its cases and the way to check them.
pub trait CaseRunner: Sync {
    type Case: Case;

    /// Whether the subject takes one case at a time, in order.
    fn is_serial(&self) -> bool;

    /// The name of the group of generated case `index`.
    fn group(&self, index: usize) -> &'static str;

    /// Makes case `index`, and runs it.
    fn trial(&self, index: usize) -> Result<(Self::Case, Result<(), Stop>), Stop>;

    /// Runs the subject on `case`.
    fn check(&self, case: &Self::Case) -> Result<(), Stop>;

    /// What the subject could have answered.
    fn right_answer(&self, case: &Self::Case) -> Option<String>;
}

enum Item<'a, C> {
    Generated(usize),
    Given(&'a str, &'a C),
}

impl<C> Clone for Item<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C> Copy for Item<'_, C> {}

/// How often a fault must show again before it is taken for the case's doing.
const RERUNS: usize = 2;

pub fn run<E: CaseRunner>(
    class: Class,
    runner: &E,
    data: &[(String, E::Case)],
    options: &Options,
) -> Result<Report<E::Case>> {
    let folder = options.folder.as_ref().map(|root| saved::folder::<E::Case>(root, class));
    let mut earlier = folder.as_deref().map_or(Ok(Vec::new()), saved::load_all::<E::Case>)?;
    earlier.retain(|case| case.attributes() <= options.max_attributes);
    // Each of the three lists is sharded alone, so that a newly saved failure moves no other case.
    let items = || {
        let ours = |index: &usize| options.shard.contains(*index);
        let earlier = (0..earlier.len()).filter(ours).map(|i| Item::Given(SAVED, &earlier[i]));
        let data = (0..data.len()).filter(ours).map(|i| Item::Given(&data[i].0, &data[i].1));
        earlier.chain((0..options.cases).filter(ours).map(Item::Generated)).chain(data)
    };
    let (mut report, mut failed) = (Report::new(class, options), Vec::new());
    let (mut counts, mut done) = (BTreeMap::new(), 0);
    let attempt = |item| {
        let outcome = attempt(runner, item);
        options.progress.fetch_add(1, Relaxed);
        (item, outcome)
    };
    let pace = if runner.is_serial() { Pace::SERIAL } else { Pace::free() };
    // `Err(None)` ends the run with a verdict.
    let ended = ordered::map(
        items(),
        pace,
        || &attempt,
        |(item, outcome)| {
            options.deadline.check().map_err(Error::from)?;
            let group = match item {
                Item::Generated(index) => runner.group(index),
                Item::Given(name, _) => name,
            };
            done += 1;
            match outcome {
                Ok(None) => report.tally(group).passed += 1,
                Ok(Some((case, fault))) => {
                    report.tally(group).failed += 1;
                    let count =
                        *counts.entry(fault.kind).and_modify(|count| *count += 1).or_insert(1);
                    // Shrinking a time-out waits for many more of them, so once is enough.
                    if fault.kind != Kind::Timeout || count == 1 {
                        failed.push((group, case, fault));
                    }
                    if count == FAILURES_OF_A_KIND {
                        return Err(None);
                    }
                }
                Err(Stop::Skipped) => report.tally(group).skipped += 1,
                Err(Stop::Error(error)) => return Err(Some(error)),
                Err(Stop::Undecided | Stop::Fault(_)) => {
                    report.tally(group).undecided += 1;
                    report.is_undecided |= matches!(item, Item::Given(name, _) if name != SAVED);
                }
            }
            Ok(())
        },
    );
    if let Err(Some(error)) = ended {
        return Err(error);
    }
    report.stopped = items().nth(done).is_some();
    report.is_undecided |= report.undecided() > 0 && report.undecided() == report.cases();
    let explain = |(group, case, fault)| explain(runner, group, case, fault, options);
    ordered::map(
        failed.into_iter(),
        pace,
        || &explain,
        |mut failure: Failure<E::Case>| {
            if report.failures.iter().all(|known| known.case != failure.case) {
                let folder = folder.as_ref().filter(|_| !failure.flaky);
                match folder.map(|folder| saved::save(folder, &failure.case)).transpose() {
                    Ok(path) => failure.saved = path,
                    Err(error) => report.not_saved = Some(error),
                }
                report.failures.push(failure);
            }
            Ok::<_, Error>(())
        },
    )?;
    Ok(report)
}

/// The case and its fault, if it has one.
fn attempt<E: CaseRunner>(
    runner: &E,
    item: Item<'_, E::Case>,
) -> Result<Option<(E::Case, Fault)>, Stop> {
    let (case, outcome) = match item {
        Item::Given(_, case) => (Cow::Borrowed(case), runner.check(case)),
        Item::Generated(index) => {
            runner.trial(index).map(|(case, outcome)| (Cow::Owned(case), outcome))?
        }
    };
    match outcome {
        Err(Stop::Fault(fault)) => Ok(Some((case.into_owned(), fault))),
        other => other.map(|()| None),
    }
}

/// Shrinks a failure, unless it is flaky: then any smaller case that fails would do so by chance.
fn explain<E: CaseRunner>(
    runner: &E,
    group: &str,
    case: E::Case,
    fault: Fault,
    options: &Options,
) -> Failure<E::Case> {
    let check = |case: &E::Case| match runner.check(case) {
        Err(Stop::Fault(fault)) => Some(fault),
        _ => None,
    };
    let is_timeout = fault.kind == Kind::Timeout;
    let recurs = |case: &E::Case| {
        (0..if is_timeout { 1 } else { RERUNS })
            .all(|_| check(case).is_some_and(|again| again.kind == fault.kind))
    };
    let budget = options
        .deadline
        .remaining()
        .map_or(options.shrink_time, |left| left.min(options.shrink_time));
    let shrunk = recurs(&case)
        .then(|| shrink(case.clone(), fault.clone(), budget, check))
        .filter(|shrunk| is_timeout || recurs(&shrunk.case));
    let flaky = shrunk.is_none();
    let Shrunk { case, fault, minimal } = shrunk.unwrap_or(Shrunk { case, fault, minimal: false });
    let right_answer = runner.right_answer(&case);
    Failure {
        group: group.to_owned(),
        case,
        fault,
        minimal,
        flaky,
        right_answer,
        saved: None,
        replay: None,
    }
}
