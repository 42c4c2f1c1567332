//! What verifying one formula found.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Undecided};
use crate::logic::{Assignment, Formula, Lit};

/// What the solver found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The formula has a model, which was checked.
    Sat,
    /// It has none.
    Unsat,
    /// The solver gave no answer that held.
    #[default]
    Unknown,
    /// The formula could not be read or solved.
    Error,
}

/// Whether the learners and the solver agree, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// They do, and every check held.
    #[default]
    Agree,
    /// Time or memory ran out.
    Undecided,
    /// Bad input, or a solver that failed to run.
    Error,
    /// A check failed.
    Disagree,
}

/// The result for one formula. It serialises to the fields of `verify --json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The number of variables, if the formula was read.
    pub variables: Option<usize>,
    /// The number of clauses, if the formula was read.
    pub clauses: Option<usize>,
    /// What the solver found.
    pub status: Status,
    /// The worst that any check found.
    pub verdict: Verdict,
    /// Whether all agree and every answer has a checked witness or proof.
    pub certified: bool,
    /// What the learner found, for each reduction.
    pub reductions: Vec<Learned>,
    /// The causes of any verdict but `agree`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<String>,
    /// The folder of the saved certificate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub certificate: Option<String>,
    /// Where the time went.
    pub seconds: Seconds,
    /// The solver's model, of the formula as the reductions got it.
    #[serde(skip)]
    pub(crate) model: Option<Assignment>,
}

/// What a learner found on the rows of one reduction.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Learned {
    /// The reduction, named after its class.
    pub name: String,
    /// Whether some hypothesis fits the rows, if that was decided.
    pub consistent: Option<bool>,
    /// The assignment that the hypothesis lifts to, as its true literals. If the formula declares far
    /// more variables than it uses, the idle ones are left out.
    pub assignment: Option<Vec<Lit>>,
    /// The hypothesis.
    #[serde(skip)]
    pub(crate) hypothesis: Option<Formula>,
}

/// Wall-clock times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seconds {
    /// Everything, reading included.
    pub total: f64,
    /// Solving the formula and checking its model or proof.
    pub solver: f64,
    /// All learners. One whose clauses are the formula's own reuses the solver's answer for free.
    pub learners: f64,
}

/// A reason why a formula does not end in `agree`.
#[derive(Debug)]
pub(super) struct Problem {
    pub verdict: Verdict,
    pub cause: String,
}

impl Report {
    /// The report on a formula that ended in `verdict` before it had an answer.
    pub(crate) fn failed(verdict: Verdict, cause: impl Display) -> Self {
        let status = if verdict == Verdict::Error { Status::Error } else { Status::Unknown };
        Self { status, verdict, causes: vec![cause.to_string()], ..Self::default() }
    }

    /// The report on a formula that `error` kept from being read.
    pub(crate) fn unread(error: impl Into<Error>) -> Self {
        let Problem { verdict, cause } = error.into().into();
        Self::failed(verdict, cause)
    }

    pub(super) fn note(&mut self, problem: Problem) {
        self.verdict = self.verdict.max(problem.verdict);
        self.certified = false;
        self.causes.push(problem.cause);
    }
}

impl Problem {
    pub fn disagreement(cause: impl Display) -> Self {
        Self { verdict: Verdict::Disagree, cause: cause.to_string() }
    }

    pub fn about(self, subject: &str) -> Self {
        Self { cause: format!("{subject}: {}", self.cause), ..self }
    }

    pub fn error(cause: impl Display) -> Self {
        Self { verdict: Verdict::Error, cause: cause.to_string() }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self { verdict: Verdict::from(&error), cause: error.to_string() }
    }
}

impl From<Undecided> for Problem {
    fn from(undecided: Undecided) -> Self {
        Error::from(undecided).into()
    }
}

impl From<&Error> for Verdict {
    fn from(error: &Error) -> Self {
        match error {
            Error::Undecided(_) => Self::Undecided,
            Error::Check(_) => Self::Disagree,
            _ => Self::Error,
        }
    }
}

impl Status {
    /// The word in JSON.
    pub fn name(self) -> &'static str {
        ["sat", "unsat", "unknown", "error"][self as usize]
    }
}

impl Verdict {
    /// Every verdict, the worst first.
    pub const WORST_FIRST: [Self; 4] = [Self::Disagree, Self::Error, Self::Undecided, Self::Agree];

    /// The word in JSON.
    pub fn name(self) -> &'static str {
        ["agree", "undecided", "error", "disagree"][self as usize]
    }
}
