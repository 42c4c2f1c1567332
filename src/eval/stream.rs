//! Batches through all threads and out again in order, in bounded memory.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::plane::LANES;
use crate::formats::ReadError;
use crate::logic::Sample;

/// The cells in a full batch. Its bits stay in the cache between parsing and evaluation.
const BATCH_CELLS: usize = 1 << 22;

/// The most rows in a batch.
const BATCH_ROWS: usize = 1 << 15;

/// Gives between one and `most` rows, or `None` at the end.
pub type Rows = Box<dyn FnMut(usize) -> Result<Option<Sample>, ReadError> + Send>;

/// The number of rows of `width` attributes that make a full batch.
pub fn batch_rows(width: usize) -> usize {
    match BATCH_CELLS / width.max(1) {
        // Searches gather the rows that their first pass leaves, which takes several planes.
        fitting @ 64.. => fitting.next_multiple_of(LANES).clamp(8 * LANES, BATCH_ROWS),
        fitting => (64 * fitting).clamp(1, LANES),
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn append(batch: &mut Option<Sample>, more: Sample) {
    match batch {
        Some(batch) => more.iter().for_each(|(row, label)| {
            batch.push(row, label).expect("the rows of one input have one width");
        }),
        None => *batch = Some(more),
    }
}

/// Joins the rows of a file into full batches.
pub fn filled(mut rows: Rows) -> Rows {
    let mut fault = None;
    Box::new(move |most| {
        let mut batch = None;
        while let (None, room @ 1..) = (&fault, most - batch.as_ref().map_or(0, Sample::len)) {
            match rows(room) {
                Ok(Some(more)) => append(&mut batch, more),
                Ok(None) => break,
                Err(error) => fault = Some(error),
            }
        }
        batch.map_or_else(|| fault.take().map_or(Ok(None), Err), |batch| Ok(Some(batch)))
    })
}

/// Reads a pipe on a thread of its own, up to about `most` rows ahead. A batch is then whatever has
/// arrived: one row from a program that waits for its answer, and many from one that does not.
pub fn read_ahead(mut rows: Rows, most: usize) -> Rows {
    #[derive(Default)]
    struct Backlog {
        rows: Option<Sample>,
        end: Option<Result<(), ReadError>>,
    }
    let shared = Arc::new((Mutex::new(Backlog::default()), Condvar::new()));
    let producer = Arc::clone(&shared);
    std::thread::spawn(move || {
        let (backlog, changed) = &*producer;
        let is_full =
            |backlog: &mut Backlog| backlog.rows.as_ref().is_some_and(|r| r.len() >= most);
        let end = loop {
            match rows(most) {
                Ok(Some(more)) => append(&mut lock(backlog).rows, more),
                end => break end.map(drop),
            }
            changed.notify_all();
            drop(changed.wait_while(lock(backlog), is_full));
        };
        lock(backlog).end = Some(end);
        changed.notify_all();
    });
    Box::new(move |_| {
        let (backlog, changed) = &*shared;
        let is_empty = |backlog: &mut Backlog| backlog.rows.is_none() && backlog.end.is_none();
        let mut backlog =
            changed.wait_while(lock(backlog), is_empty).unwrap_or_else(PoisonError::into_inner);
        changed.notify_all();
        match backlog.rows.take() {
            Some(rows) => Ok(Some(rows)),
            None => backlog.end.replace(Ok(())).unwrap_or(Ok(())).map(|()| None),
        }
    })
}

struct Intake {
    rows: Rows,
    batches: usize,
    rows_read: usize,
    has_ended: bool,
}

struct Outlet<T, F, E> {
    emit: F,
    next: usize,
    early: BTreeMap<usize, Result<T, E>>,
    result: Result<(), E>,
}

/// Answers batches of up to `most` rows on rayon's threads, and emits the answers in order.
///
/// Each thread calls `worker` once for its own function from a batch, and the number of rows
/// before it, to an answer.
///
/// # Errors
/// The first error of `rows`, a worker or `emit`, after all that precedes it was emitted.
pub fn in_order<T: Send, E: From<ReadError> + Send, W: FnMut(&Sample, usize) -> Result<T, E>>(
    rows: Rows,
    most: usize,
    worker: impl Fn() -> W + Sync,
    emit: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    // Once glibc has freed one large block it keeps the memory of each batch for the next, where
    // it would otherwise hand it back and fault it in again.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(1 << 24)));
    let threads = rayon::current_num_threads();
    let intake = Mutex::new(Intake { rows, batches: 0, rows_read: 0, has_ended: false });
    let outlet = Mutex::new(Outlet { emit, next: 0, early: BTreeMap::new(), result: Ok(()) });
    let emitted = Condvar::new();
    let take = || {
        let mut intake = lock(&intake);
        // The first batches are small, so that a short input reaches every thread.
        let size = (intake.rows_read / threads).max(1).next_multiple_of(LANES).min(most);
        let batch = (!intake.has_ended).then(|| (intake.rows)(size).transpose()).flatten();
        let place = (intake.batches, intake.rows_read);
        intake.batches += 1;
        match &batch {
            Some(Ok(batch)) => intake.rows_read += batch.len(),
            _ => intake.has_ended = true,
        }
        Some((place, batch?))
    };
    let run = || {
        let mut work = None;
        while let Some(((index, first_row), batch)) = take() {
            let work = work.get_or_insert_with(&worker);
            let answer = batch.map_err(E::from).and_then(|batch| work(&batch, first_row));
            let mut guard = lock(&outlet);
            let outlet = &mut *guard;
            outlet.early.insert(index, answer);
            while outlet.result.is_ok()
                && let Some(answer) = outlet.early.remove(&outlet.next)
            {
                outlet.result = answer.and_then(&mut outlet.emit);
                outlet.next += 1;
            }
            emitted.notify_all();
            let guard =
                emitted.wait_while(guard, |o| o.result.is_ok() && o.early.len() > 4 * threads);
            if !guard.is_ok_and(|outlet| outlet.result.is_ok()) {
                break;
            }
        }
    };
    if threads == 1 {
        run();
    } else {
        rayon::broadcast(|_| run());
    }
    outlet.into_inner().unwrap_or_else(PoisonError::into_inner).result
}
