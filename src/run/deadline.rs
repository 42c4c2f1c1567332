//! The moment at which work gives up.

use std::io;
use std::io::{Read, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::error::Undecided;

/// When to stop: at a moment, after some time for each item of a batch, or once a flag is set.
///
/// ```
/// use std::sync::atomic::{AtomicBool, Ordering};
/// use std::time::Duration;
///
/// use autodidact::Undecided;
/// use autodidact::sat::Deadline;
///
/// static STOP: AtomicBool = AtomicBool::new(false);
/// let deadline = Deadline::after(Some(Duration::from_hours(1))).cancelled_by(&STOP);
/// assert_eq!(deadline.check(), Ok(()));
/// STOP.store(true, Ordering::Relaxed);
/// assert_eq!(deadline.check(), Err(Undecided::Cancelled));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Deadline {
    end: Option<Instant>,
    each: Option<Duration>,
    cancel: Option<&'static AtomicBool>,
}

impl Deadline {
    /// No limit.
    pub const NEVER: Self = Self { end: None, each: None, cancel: None };

    /// The moment `limit` from now, if there is a limit.
    pub fn after(limit: Option<Duration>) -> Self {
        Self::NEVER.within(limit)
    }

    /// This deadline, or `limit` from now if that is sooner.
    #[must_use]
    pub fn within(self, limit: Option<Duration>) -> Self {
        let end = limit.and_then(|limit| Instant::now().checked_add(limit));
        Self { end: self.end.into_iter().chain(end).min(), ..self }
    }

    /// Also gives each file, row, trial or search of a job at most `limit`.
    #[must_use]
    pub fn each(self, limit: Option<Duration>) -> Self {
        Self { each: self.each.into_iter().chain(limit).min(), ..self }
    }

    /// Also stops once `flag` is set, from any thread or from a signal handler.
    #[must_use]
    pub fn cancelled_by(self, flag: &'static AtomicBool) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// The deadline of an item that starts now: see [`each`](Self::each).
    #[must_use]
    #[inline]
    pub fn start(self) -> Self {
        if self.each.is_some() { Self { each: None, ..self }.within(self.each) } else { self }
    }

    /// Lets a loop leave with `?`.
    ///
    /// # Errors
    /// Once the time is up or the flag is set.
    #[inline]
    pub fn check(self) -> Result<(), Undecided> {
        if self.cancel.is_some_and(|flag| flag.load(Relaxed)) {
            return Err(Undecided::Cancelled);
        }
        self.end.is_none_or(|end| Instant::now() < end).ok_or(Undecided::OutOfTime)
    }

    /// Whether it is time to stop.
    #[inline]
    pub fn passed(self) -> bool {
        self.check().is_err()
    }

    /// The time that is left, if there is a limit.
    pub fn remaining(self) -> Option<Duration> {
        self.end.map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// `stream`, which fails once this deadline has passed.
    pub(crate) fn guard<S>(self, stream: S) -> Guarded<S> {
        Guarded(stream, self)
    }
}

pub struct Guarded<S>(S, Deadline);

impl<S: Read> Read for Guarded<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.check().map_err(io::Error::other)?;
        self.0.read(buffer)
    }
}

impl<S: Write> Write for Guarded<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.check().map_err(io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
