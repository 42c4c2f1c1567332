//! Rows in batches of the right size, from a file or from a pipe.

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use crate::error::ReadError;
use crate::eval::LANES;
use crate::logic::{Label, Sample};
use crate::run::lock;

/// The cells in a full batch. Its bits stay in the cache between parsing and evaluation.
const BATCH_CELLS: usize = 1 << 22;

/// The most rows in a batch.
const BATCH_ROWS: usize = 1 << 15;

/// Rows, and their labels if there are more than two classes.
pub struct Batch {
    pub sample: Sample,
    pub classes: Vec<Option<Label>>,
}

impl Batch {
    pub fn len(&self) -> usize {
        self.sample.len()
    }
}

/// Gives between one and `most` rows, or `None` at the end.
pub type Rows = Box<dyn FnMut(usize) -> Result<Option<Batch>, ReadError> + Send>;

/// The number of rows of `width` attributes that make a full batch.
pub fn batch_rows(width: usize) -> usize {
    match BATCH_CELLS / width.max(1) {
        // Searches gather the rows that their first pass leaves, which takes several planes.
        fitting @ 64.. => fitting.next_multiple_of(LANES).clamp(8 * LANES, BATCH_ROWS),
        fitting => (64 * fitting).clamp(1, LANES),
    }
}

fn append(batch: &mut Option<Batch>, more: Batch) {
    match batch {
        Some(batch) => {
            batch.sample.append(more.sample);
            batch.classes.extend(more.classes);
        }
        None => *batch = Some(more),
    }
}

/// Joins the rows of a file into full batches.
pub fn filled(mut rows: Rows) -> Rows {
    let mut fault = None;
    Box::new(move |most| {
        let mut batch = None;
        while let (None, room @ 1..) = (&fault, most - batch.as_ref().map_or(0, Batch::len)) {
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
        rows: Option<Batch>,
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
