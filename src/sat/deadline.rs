//! The moment at which a search gives up.

use std::time::{Duration, Instant};

use super::SatError;

/// A time limit, or none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Deadline(Option<Instant>);

impl Deadline {
    /// No limit.
    pub const NEVER: Self = Self(None);

    /// The moment `limit` from now, if there is a limit.
    pub fn after(limit: Option<Duration>) -> Self {
        Self(limit.and_then(|limit| Instant::now().checked_add(limit)))
    }

    /// Whether the time is up.
    #[inline]
    pub fn passed(self) -> bool {
        self.0.is_some_and(|end| Instant::now() >= end)
    }

    /// The time that is left, if there is a limit.
    pub fn remaining(self) -> Option<Duration> {
        self.0.map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// Lets a loop leave with `?`.
    ///
    /// # Errors
    /// [`SatError::OutOfTime`] once the time is up.
    #[inline]
    pub fn check(self) -> Result<(), SatError> {
        if self.passed() { Err(SatError::OutOfTime) } else { Ok(()) }
    }
}
