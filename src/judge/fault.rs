//! The ways in which a case can go wrong.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Serialize;

use crate::error::{Error, Undecided};
use crate::formats::{Names, text};
use crate::logic::Formula;

/// The most bytes of a program's own words that a report repeats.
pub(super) const QUOTED_BYTES: usize = 2000;

/// A kind of failure. Shrinking keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// Every completion of some row gives the hypothesis the other value than the label.
    Conflict,
    /// The learner said `none`, and a hypothesis fits.
    WrongNone,
    /// No formula of the class has the hypothesis's function.
    OutsideClass,
    /// Hypotheses conflict with fresh rows more often than ε and δ allow.
    Inaccurate,
    /// The formula is satisfiable, and no hypothesis fits its rows.
    LostSolution,
    /// The formula is unsatisfiable, and a hypothesis fits its rows.
    FalseSolution,
    /// The output does not follow the protocol.
    Unreadable,
    /// The program ended with an error or a signal, or the closure panicked.
    Crash,
    /// The program did not answer in time.
    Timeout,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Conflict => "conflict",
            Self::WrongNone => "wrong-none",
            Self::OutsideClass => "outside-class",
            Self::Inaccurate => "inaccurate",
            Self::LostSolution => "lost-solution",
            Self::FalseSolution => "false-solution",
            Self::Unreadable => "unreadable",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
        })
    }
}

impl Serialize for Kind {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// What the subject did wrong on one case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fault {
    /// The kind.
    pub kind: Kind,
    /// One sentence on what is wrong.
    pub reason: String,
    /// The start of the subject's answer.
    pub answer: Option<String>,
    /// The end of the program's standard error.
    pub stderr: Option<String>,
    /// The row that the answer gets wrong, counting from 1.
    pub row: Option<usize>,
}

impl Fault {
    /// A fault with no answer to show.
    pub fn new(kind: Kind, reason: impl Into<String>) -> Self {
        Self { kind, reason: reason.into(), answer: None, stderr: None, row: None }
    }

    pub(super) fn answered(self, answer: impl fmt::Display) -> Self {
        let whole = answer.to_string();
        let whole = whole.trim();
        let start = &whole[..whole.floor_char_boundary(QUOTED_BYTES)];
        let ellipsis = if start.len() < whole.len() { "…" } else { "" };
        Self { answer: (!whole.is_empty()).then(|| format!("{start}{ellipsis}")), ..self }
    }
}

/// Why a subject gave no answer.
#[derive(Debug)]
pub enum NoAnswer {
    /// It failed on this case.
    Fault(Fault),
    /// It cannot be judged at all.
    Error(Error),
}

/// Calls a subject in this process. A panic is its crash.
pub(super) fn guarded<T>(call: impl FnOnce() -> Result<T, NoAnswer>) -> Result<T, Stop> {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(answer)) => Ok(answer),
        Ok(Err(NoAnswer::Fault(fault))) => Err(Stop::Fault(fault)),
        Ok(Err(NoAnswer::Error(error))) => Err(Stop::Error(error)),
        Err(panic) => {
            let message = panic.downcast_ref::<String>().map(String::as_str);
            let message = message.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
            Err(Stop::Fault(Fault::new(Kind::Crash, format!("it panicked: {message}"))))
        }
    }
}

/// How a case ends if it does not pass.
#[derive(Debug)]
pub(super) enum Stop {
    Fault(Fault),
    /// The judge ran out of time.
    Undecided,
    /// The options leave this case out.
    Skipped,
    Error(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        if error.is_undecided() { Self::Undecided } else { Self::Error(error) }
    }
}

impl From<Undecided> for Stop {
    fn from(_: Undecided) -> Self {
        Self::Undecided
    }
}

/// A learner's answer as it would print it.
pub(super) fn as_text(hypothesis: Option<&Formula>) -> String {
    let text = |formula| text::display(formula, &Names::default()).to_string();
    hypothesis.map_or_else(|| "none".into(), text)
}
