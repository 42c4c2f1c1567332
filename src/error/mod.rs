//! The one error type.

mod read;

use std::fmt::Display;
use std::io;
use std::path::Path;

use itertools::Itertools;
pub use read::{Cause, ReadError};

use crate::check::ProofError;
use crate::logic::ShapeError;
use crate::words::{name_of, printable};

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call has no answer.
///
/// A message that points to a setting calls it "the option `name`", after its field, or
/// "the option `name: value`".
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The work stopped at a limit. This says nothing about the answer.
    #[error(transparent)]
    Undecided(#[from] Undecided),
    /// An answer failed its check, so a solver, a learner or this crate is at fault.
    #[error(transparent)]
    Check(#[from] FailedCheck),
    /// An input cannot be read.
    #[error(transparent)]
    Read(ReadError),
    /// A file cannot be written.
    #[error(transparent)]
    Io(io::Error),
    /// A class, format or the like has no such name.
    #[error("unknown {what} {name:?}; choose from {known}")]
    Unknown {
        /// What was to be named.
        what: &'static str,
        /// The name.
        name: String,
        /// The names that there are.
        known: String,
    },
    /// A number is out of range.
    #[error("{what} is {value}, and must be {range}")]
    Range {
        /// What it stands for.
        what: &'static str,
        /// The number.
        value: f64,
        /// What it may be.
        range: String,
    },
    /// The request is past a stated limit, and was refused.
    #[error("{what}, past the limit of {limit}")]
    Limit {
        /// How large it is.
        what: String,
        /// The most that is accepted.
        limit: usize,
    },
    /// The arguments do not go together.
    #[error("{0}")]
    Invalid(String),
    /// A solver or another program did not start, crashed or broke its protocol.
    #[error("{0}")]
    Program(String),
}

/// Why work stopped short of an answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Undecided {
    /// The deadline passed.
    #[error("out of time")]
    OutOfTime,
    /// The deadline was cancelled.
    #[error("cancelled")]
    Cancelled,
    /// A process ran out of memory.
    #[error("out of memory")]
    OutOfMemory,
    /// The search would not fit in memory, or its answer in a formula.
    #[error("the search needs more than {limit} {what}, which is the limit")]
    TooLarge {
        /// What there are too many of.
        what: &'static str,
        /// How many there may be.
        limit: usize,
    },
    /// A solver or a learner that is not complete gave up, in these words.
    #[error("{0}")]
    GaveUp(String),
}

/// The check that an answer failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FailedCheck {
    /// A solver's model leaves this clause false, counting from 1.
    #[error("the solver's model leaves clause {0} false")]
    Model(usize),
    /// A proof is wrong.
    #[error("the proof is rejected: {0}")]
    Proof(ProofError),
    /// A hypothesis conflicts with this row, counting from 1.
    #[error("the hypothesis conflicts with row {0}")]
    Conflict(usize),
    /// A hypothesis is not written in the class of this name.
    #[error("the hypothesis is not in the class {0}")]
    Improper(String),
    /// Two computations that must agree do not.
    #[error("{0}")]
    Mismatch(String),
}

impl Error {
    /// Whether the work stopped at a limit.
    pub fn is_undecided(&self) -> bool {
        matches!(self, Self::Undecided(_))
    }

    pub(crate) fn unknown(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item: Display>,
    ) -> Self {
        Self::Unknown { what, name: name.to_owned(), known: known.into_iter().join(", ") }
    }

    pub(crate) fn range(what: &'static str, value: f64, range: impl Display) -> Self {
        Self::Range { what, value, range: range.to_string() }
    }

    pub(crate) fn invalid(cause: impl Display) -> Self {
        Self::Invalid(cause.to_string())
    }

    pub(crate) fn mismatch(cause: impl Display) -> Self {
        FailedCheck::Mismatch(cause.to_string()).into()
    }

    /// Puts `subject` before a message that names no place of its own.
    pub(crate) fn about(self, subject: impl Display) -> Self {
        match self {
            Self::Undecided(_) | Self::Check(_) | Self::Read(_) => self,
            other => Self::Invalid(format!("{subject}: {other}")),
        }
    }

    /// Refuses a `size` past `limit`. `what` says how large it is.
    pub(crate) fn past(size: usize, limit: usize, what: impl Display) -> Result<()> {
        (size <= limit).ok_or_else(|| Self::Limit { what: what.to_string(), limit })
    }
}

/// Puts `path` before the message of a failure of the file system.
pub fn at(path: &Path) -> impl Fn(io::Error) -> io::Error + Copy {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", printable(&name_of(path))))
}

/// Returns [`Error::Invalid`] with a formatted message unless a condition holds.
macro_rules! ensure {
    ($holds:expr, $($message:tt)+) => {
        if !$holds {
            return Err($crate::error::Error::Invalid(format!($($message)+)).into());
        }
    };
}
pub(crate) use ensure;

/// A stream under a deadline ends with an [`Undecided`] inside an [`io::Error`].
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error.downcast().map_or_else(Self::Io, Self::Undecided)
    }
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        match error.cause {
            Cause::Io(cause) if cause.get_ref().is_some_and(|inner| inner.is::<Undecided>()) => {
                cause.into()
            }
            _ => Self::Read(error),
        }
    }
}

impl From<ProofError> for Error {
    fn from(error: ProofError) -> Self {
        FailedCheck::Proof(error).into()
    }
}

impl From<ShapeError> for Error {
    fn from(error: ShapeError) -> Self {
        Self::invalid(error)
    }
}
