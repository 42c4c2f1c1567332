//! What a check found, and the verdict that follows from it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::logic::{Cnf, Formula, Sample};

/// How a claim stands, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// No case speaks against it.
    Holds,
    /// The proof or algorithm fails as written, and the repaired one passes every case.
    Gap,
    /// A case contradicts it.
    Refuted,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Holds => "holds",
            Self::Gap => "gap",
            Self::Refuted => "refuted",
        })
    }
}

/// A case against a claim or its proof.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Counterexample {
    /// What goes wrong.
    pub description: String,
    /// The sample, as `.obs` lines.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<String>,
    /// The concept or hypothesis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formula: Option<Formula>,
    /// The formula that a reduction started from, in DIMACS.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cnf: Option<String>,
    /// The concept class, as truth tables.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub concepts: Vec<String>,
    /// A shell command that shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
}

impl Counterexample {
    /// A case that has only its `description` so far.
    pub fn new(description: impl Into<String>) -> Self {
        Self { description: description.into(), ..Self::default() }
    }

    /// Adds the sample.
    #[must_use]
    pub fn rows(self, sample: &Sample) -> Self {
        Self { rows: sample.to_string().lines().map(str::to_owned).collect(), ..self }
    }

    /// Adds the concept or hypothesis.
    #[must_use]
    pub fn formula(self, formula: Formula) -> Self {
        Self { formula: Some(formula), ..self }
    }

    /// Adds the formula that a reduction started from.
    #[must_use]
    pub fn cnf(self, cnf: &Cnf) -> Self {
        Self { cnf: Some(cnf.to_string()), ..self }
    }

    /// Adds the concept class.
    #[must_use]
    pub fn concepts(self, concepts: Vec<String>) -> Self {
        Self { concepts, ..self }
    }

    /// Adds the command that shows it.
    #[must_use]
    pub fn replay(self, command: impl Into<String>) -> Self {
        Self { replay: Some(command.into()), ..self }
    }
}

/// The result of a check. It has no verdict field: the verdict follows from the cases found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The cases that were covered, in words.
    pub range: String,
    /// How many hypotheses, masks or formulas were checked against a sample or a claim.
    pub cases: u64,
    /// Cases that contradict the claim.
    pub refutations: Vec<Counterexample>,
    /// Cases on which the proof or algorithm fails as written.
    pub gaps: Vec<Counterexample>,
    /// Other facts that the run computed.
    pub notes: Vec<String>,
}

impl Finding {
    /// A run over `range` that has found nothing so far.
    pub fn new(range: impl Into<String>, cases: u64) -> Self {
        Self { range: range.into(), cases, refutations: vec![], gaps: vec![], notes: vec![] }
    }

    /// Adds the `cases`, if any, that contradict the claim.
    #[must_use]
    pub fn refuted_by(mut self, cases: impl IntoIterator<Item = Counterexample>) -> Self {
        self.refutations.extend(cases);
        self
    }

    /// Adds the `cases`, if any, on which the proof fails.
    #[must_use]
    pub fn gap_shown_by(mut self, cases: impl IntoIterator<Item = Counterexample>) -> Self {
        self.gaps.extend(cases);
        self
    }

    /// Adds a computed fact.
    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// The worst that the cases show.
    pub fn verdict(&self) -> Verdict {
        match (self.refutations.is_empty(), self.gaps.is_empty()) {
            (false, _) => Verdict::Refuted,
            (true, false) => Verdict::Gap,
            (true, true) => Verdict::Holds,
        }
    }
}
