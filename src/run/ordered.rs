//! Items through several threads, and out again in order.

use std::collections::BTreeMap;
use std::mem::DropGuard;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, PoisonError};

use rayon::prelude::*;

use super::lock;

/// How far the work may spread.
#[derive(Clone, Copy)]
pub struct Pace {
    pub threads: usize,
    /// The most answers that wait for an earlier one. If it is bounded, workers must not use rayon.
    pub ahead: usize,
}

impl Pace {
    /// Every thread, and no slow item holds up the others.
    pub fn free() -> Self {
        Self { threads: rayon::current_num_threads(), ahead: usize::MAX }
    }

    /// On the calling thread alone.
    pub const SERIAL: Self = Self { threads: 1, ahead: usize::MAX };
}

struct Outlet<T, F, B> {
    emit: F,
    next: usize,
    early: BTreeMap<usize, T>,
    flow: ControlFlow<Option<B>>,
}

/// Answers `items` on rayon's threads, and gives each answer to `emit` as soon as it is the next.
///
/// Each thread calls `worker` once for a function of its own. The first `Err` of `emit` ends the
/// run, so what is emitted does not depend on the number of threads.
pub fn map<I, T: Send, E: Send, W: FnMut(I) -> T>(
    items: impl Iterator<Item = I> + Send,
    pace: Pace,
    worker: impl Fn() -> W + Sync,
    emit: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let items = Mutex::new(items.fuse().enumerate());
    let outlet = Mutex::new(Outlet {
        emit,
        next: 0,
        early: BTreeMap::new(),
        flow: ControlFlow::Continue(()),
    });
    let emitted = Condvar::new();
    let take = || lock(&items).next();
    let run = |_| {
        // After a panic the others would wait for its answer for ever.
        let _wake = DropGuard::new((), |()| {
            if std::thread::panicking() {
                lock(&outlet).flow = ControlFlow::Break(None);
                emitted.notify_all();
            }
        });
        let mut work = None;
        while let Some((index, item)) = take() {
            let answer = work.get_or_insert_with(&worker)(item);
            let mut guard = lock(&outlet);
            let outlet = &mut *guard;
            outlet.early.insert(index, answer);
            while outlet.flow.is_continue()
                && let Some(answer) = outlet.early.remove(&outlet.next)
            {
                outlet.next += 1;
                if let Err(error) = (outlet.emit)(answer) {
                    outlet.flow = ControlFlow::Break(Some(error));
                }
            }
            emitted.notify_all();
            let guard = emitted.wait_while(guard, |outlet| {
                outlet.flow.is_continue() && outlet.early.len() > pace.ahead
            });
            if !guard.is_ok_and(|outlet| outlet.flow.is_continue()) {
                break;
            }
        }
    };
    if pace.threads == 1 {
        run(0)
    } else {
        (0..pace.threads).into_par_iter().with_max_len(1).for_each(run)
    }
    let flow = outlet.into_inner().unwrap_or_else(PoisonError::into_inner).flow;
    flow.break_value().flatten().map_or(Ok(()), Err)
}
