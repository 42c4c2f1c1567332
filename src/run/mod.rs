//! What every job needs in order to run, once each.

mod child;
mod deadline;
pub mod leftovers;
pub mod ordered;
pub mod output;
mod packing;
pub mod record;
mod scratch;
mod shard;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use child::{Child, Event, Until};
pub use deadline::Deadline;
pub use packing::{Packing, extension};
pub use record::Stored;
pub use scratch::Scratch;
pub use shard::Shard;

/// Locks `mutex`. A panic under a lock is passed on by its own thread, so poison adds nothing.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
