//! One run: saved failures, generated cases and the user's own, then shrinking.
//!
//! Threads take cases in order, and what comes after the case that ends the run is dropped.
//! So the report does not depend on the number of threads.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::fault::Stop;
use super::shrink::{Shrunk, shrink};
use super::{Case, FAILURES_OF_A_KIND, Failure, Fault, JudgeError, Kind, Options, Report, saved};
use crate::logic::Class;

/// The group of the saved failures.
pub const SAVED: &str = "saved";

/// A subject together with its cases and the way to check them.
pub trait Examiner: Sync {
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

#[derive(Clone, Copy)]
enum Item<'a, C> {
    Generated(usize),
    Given(&'a str, &'a C),
}

enum Event<C> {
    Failed(C, Fault),
    Undecided,
    Skipped,
    Error(JudgeError),
}

pub fn run<E: Examiner>(
    class: Class,
    examiner: &E,
    data: &[(String, E::Case)],
    options: &Options,
) -> Result<Report<E::Case>, JudgeError> {
    let folder = options.folder.as_ref().map(|root| saved::folder::<E::Case>(root, class));
    let mut earlier = folder.as_deref().map_or(Ok(Vec::new()), saved::load_all::<E::Case>)?;
    earlier.retain(|case| case.attributes() <= options.max_attributes);
    // Each of the three lists is sharded alone, so that a newly saved failure moves no other case.
    let items = || {
        let ours = |index: &usize| options.shard.contains(*index);
        let earlier = (0..earlier.len()).filter(ours).map(|i| Item::Given(SAVED, &earlier[i]));
        let data = (0..data.len()).filter(ours).map(|i| Item::Given(&data[i].0, &data[i].1));
        earlier.chain((0..options.cases).filter(ours).map(Item::Generated)).chain(data).enumerate()
    };
    let (mut events, end) = attempt_all(examiner, items(), options);

    let (mut report, mut failed) = (Report::new(class, options), Vec::new());
    for (position, item) in items().take(end) {
        let group = match item {
            Item::Generated(index) => examiner.group(index),
            Item::Given(name, _) => name,
        };
        match events.remove(&position) {
            None => report.tally(group).passed += 1,
            Some(Event::Skipped) => report.tally(group).skipped += 1,
            Some(Event::Undecided) => report.tally(group).undecided += 1,
            Some(Event::Error(error)) => return Err(error),
            Some(Event::Failed(case, fault)) => {
                report.tally(group).failed += 1;
                // Shrinking a time-out waits for many more of them, so once is enough.
                let hangs = |(_, _, fault): &(_, _, Fault)| fault.kind == Kind::Timeout;
                if fault.kind != Kind::Timeout || !failed.iter().any(hangs) {
                    failed.push((group, case, fault));
                }
            }
        }
    }
    report.stopped = items().nth(end).is_some();

    let explain = |(group, case, fault): (&str, E::Case, Fault)| {
        let check = |case: &E::Case| match examiner.check(case) {
            Err(Stop::Fault(fault)) => Some(fault),
            _ => None,
        };
        let Shrunk { case, fault, minimal } = shrink(case, fault, options.shrink_time, check);
        let right_answer = examiner.right_answer(&case);
        Failure {
            group: group.to_owned(),
            case,
            fault,
            minimal,
            right_answer,
            saved: None,
            replay: None,
        }
    };
    let failures: Vec<_> = if examiner.is_serial() {
        failed.into_iter().map(explain).collect()
    } else {
        failed.into_par_iter().map(explain).collect()
    };
    for mut failure in failures {
        if report.failures.iter().all(|known| known.case != failure.case) {
            match folder.as_ref().map(|folder| saved::save(folder, &failure.case)).transpose() {
                Ok(path) => failure.saved = path,
                Err(error) => report.not_saved = Some(error),
            }
            report.failures.push(failure);
        }
    }
    Ok(report)
}

/// The cases that did not pass, by position, and the position at which the run ends.
fn attempt_all<'a, E: Examiner>(
    examiner: &E,
    items: impl Iterator<Item = (usize, Item<'a, E::Case>)> + Send,
    options: &Options,
) -> (BTreeMap<usize, Event<E::Case>>, usize) {
    let (items, end) = (Mutex::new(items), AtomicUsize::new(usize::MAX));
    let events = Mutex::new(BTreeMap::new());
    let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = |_| {
        while let Some((position, item)) = next().filter(|&(at, _)| at < end.load(Relaxed)) {
            if let Some(event) = attempt(examiner, item) {
                let mut events = events.lock().unwrap_or_else(PoisonError::into_inner);
                let may_end = matches!(event, Event::Failed(..) | Event::Error(_));
                events.insert(position, event);
                if let Some(last) = may_end.then(|| last_position(&events)).flatten() {
                    end.store(last + 1, Relaxed);
                }
            }
            options.progress.fetch_add(1, Relaxed);
        }
    };
    let workers = if examiner.is_serial() { 1 } else { rayon::current_num_threads() };
    (0..workers).into_par_iter().for_each(work);
    (events.into_inner().unwrap_or_else(PoisonError::into_inner), end.into_inner())
}

fn attempt<E: Examiner>(examiner: &E, item: Item<'_, E::Case>) -> Option<Event<E::Case>> {
    let (case, stop) = match item {
        Item::Given(_, case) => {
            examiner.check(case).err().map(|stop| (Some(case.clone()), stop))?
        }
        Item::Generated(index) => match examiner.trial(index) {
            Ok((case, outcome)) => (Some(case), outcome.err()?),
            Err(stop) => (None, stop),
        },
    };
    Some(match stop {
        Stop::Fault(fault) => Event::Failed(case?, fault),
        Stop::Undecided => Event::Undecided,
        Stop::Skipped => Event::Skipped,
        Stop::Error(error) => Event::Error(error),
    })
}

/// The position of the first error, or of the failure that is one too many of its kind.
fn last_position<C>(events: &BTreeMap<usize, Event<C>>) -> Option<usize> {
    let mut counts = BTreeMap::new();
    let ends = |(_, event): &(_, &Event<C>)| match event {
        Event::Failed(_, fault) => {
            *counts.entry(fault.kind).and_modify(|count| *count += 1).or_insert(1)
                == FAILURES_OF_A_KIND
        }
        Event::Error(_) => true,
        Event::Undecided | Event::Skipped => false,
    };
    events.iter().find(ends).map(|(&position, _)| position)
}
