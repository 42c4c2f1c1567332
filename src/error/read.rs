//! What can be wrong with an input.

use std::{fmt, io};

use crate::logic::ShapeError;
use crate::words::printable;

/// A fault in an input, and where it is. It prints as `file:line: cause`.
#[derive(Debug, thiserror::Error)]
pub struct ReadError {
    /// The name of the input.
    pub file: String,
    /// The line, counting from 1, unless the fault is in the file as a whole.
    pub line: Option<u64>,
    /// What is wrong.
    pub cause: Cause,
}

/// The kinds of fault in an input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The bytes could not be read or unpacked.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The text does not follow its format.
    #[error("{0}")]
    Syntax(String),
    /// The text is well formed, but contradicts itself or another input, or has two readings.
    #[error("{0}")]
    Content(String),
    /// Cells that do not form a row.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// A DIMACS header that disagrees with the clauses under it.
    #[error("{0}; the option `ignore_header` reads what is there")]
    Header(String),
    /// A stored format of another version than this release reads.
    #[error("it has format version {found}, and this release reads version {known}")]
    Version {
        /// The input's.
        found: u64,
        /// This release's.
        known: u64,
    },
    /// The input is past a stated limit.
    #[error("{what} is past the limit of {limit}")]
    Limit {
        /// What is too large.
        what: String,
        /// The most that is accepted.
        limit: usize,
    },
}

impl ReadError {
    /// The fault `cause` in `file`, at `line` if it has one.
    pub fn new(file: impl fmt::Display, line: Option<u64>, cause: impl Into<Cause>) -> Self {
        Self { file: file.to_string(), line, cause: cause.into() }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map_or_default(|line| format!(":{line}"));
        write!(f, "{}{line}: {}", printable(&self.file), self.cause)
    }
}
