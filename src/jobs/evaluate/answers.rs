//! The values of a batch, and the evidence for each.

use serde::Serialize;

use super::EvalOptions;
use super::subject::Matched;
use crate::error::{ReadError, Result};
use crate::eval;
use crate::eval::{Evaluator, Examiner, Explanation, Score};
use crate::logic::{Assignment, Lit, Row, Sample, Truth, point_text};
use crate::run::Deadline;

/// What [`evaluate`](crate::evaluate) found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The value on each row. It has none if it ran out of time or is among the `faults`.
    pub values: Vec<Option<Truth>>,
    /// The evidence for each row, if the options ask for any.
    pub evidence: Vec<Evidence>,
    /// The rows that are contradictory or failed a check, counting from 1, and why.
    pub faults: Vec<(usize, String)>,
    /// The totals.
    pub summary: EvalSummary,
}

/// Why a row has its value, and what follows from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Evidence {
    /// A minimal set of observed cells that forces the 0 or 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub because: Option<Vec<NamedLit>>,
    /// For a `*`: a completion that gives 0, and one that gives 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub completions: Option<[String; 2]>,
    /// The hidden cells that must take one value if the formula is to hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub implied: Option<Vec<NamedLit>>,
    /// What the completions put in the hidden cells, where attributes have names.
    #[serde(skip)]
    pub(crate) choices: Option<[Vec<NamedLit>; 2]>,
}

/// A cell with its value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct NamedLit {
    /// The literal that is true.
    pub literal: Lit,
    /// The name of its attribute.
    pub name: String,
}

/// The totals of an evaluation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EvalSummary {
    /// The number of rows.
    pub rows: usize,
    /// Those that ran out of time.
    pub out_of_time: usize,
    /// The values against the labels.
    #[serde(flatten)]
    pub score: Score,
    /// The labels that [`fill`](crate::fill) recovered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filled: Option<usize>,
    /// The rows with no label.
    #[serde(skip)]
    pub unlabelled: usize,
    /// The rows whose value failed a check.
    #[serde(skip)]
    pub failed: usize,
    /// The indices of the cubes that give a variable both values.
    #[serde(skip)]
    pub contradictory: Vec<usize>,
    /// What the reader of a table noticed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl EvalSummary {
    pub(super) fn of(values: &[Option<Truth>], labels: &[Truth]) -> Self {
        let unlabelled = labels.iter().filter(|&&label| label == Truth::Star).count();
        let out_of_time = values.iter().filter(|value| value.is_none()).count();
        let mut summary = Self { rows: values.len(), unlabelled, out_of_time, ..Self::default() };
        if unlabelled < labels.len() {
            summary.score = values
                .iter()
                .zip(labels)
                .filter_map(|(&value, &label)| Some((value?, label)))
                .collect();
        }
        summary
    }

    pub(crate) fn add(&mut self, more: Self) {
        self.rows += more.rows;
        self.out_of_time += more.out_of_time;
        self.score += more.score;
        self.unlabelled += more.unlabelled;
        self.failed += more.failed;
        self.contradictory.extend(more.contradictory);
        self.notes.extend(more.notes);
    }
}

/// One thread's evaluator.
pub struct Answerer<'a> {
    matched: &'a Matched,
    options: &'a EvalOptions,
    deadline: Deadline,
    evaluator: Evaluator<'a>,
    examiner: Option<Examiner<'a>>,
}

impl<'a> Answerer<'a> {
    pub fn new(matched: &'a Matched, options: &'a EvalOptions, deadline: Deadline) -> Self {
        let evaluator = Evaluator::new(&matched.formula, &matched.domain, options.method);
        Self { matched, options, deadline, evaluator, examiner: None }
    }

    /// Answers a `batch` that has `before` rows before it, and these `contradictions`.
    pub fn answer(
        &mut self,
        batch: &Sample,
        before: usize,
        contradictions: Vec<(usize, ReadError)>,
    ) -> Evaluation {
        let mut found = Evaluation {
            values: self.evaluator.values(batch, self.deadline),
            ..Evaluation::default()
        };
        for (row, fault) in &contradictions {
            found.values[row - before] = None;
            found.faults.push((row + 1, fault.to_string()));
        }
        for (index, value) in
            found.values.iter_mut().enumerate().take_while(|_| self.options.examines())
        {
            let examined = value.map(|value| self.examine(batch.row(index), value)).transpose();
            if let Err(error) = &examined {
                *value = None;
                found.faults.extend(
                    (!error.is_undecided()).then(|| (before + index + 1, error.to_string())),
                );
            }
            found.evidence.push(examined.ok().flatten().unwrap_or_default());
        }
        found.summary = EvalSummary::of(&found.values, batch.labels());
        found.summary.out_of_time -= found.faults.len();
        found.summary.failed = found.faults.len() - contradictions.len();
        found.summary.contradictory = contradictions.into_iter().map(|(row, _)| row).collect();
        found
    }

    fn examine(&mut self, row: Row<'_>, value: Truth) -> Result<Evidence> {
        let Self { matched: Matched { formula, domain, names }, options, .. } = *self;
        let (deadline, mut evidence) = (self.deadline.start(), Evidence::default());
        let start = || {
            if options.certify {
                Examiner::certified(formula, domain)
            } else {
                Examiner::new(formula, domain)
            }
        };
        let named = |lits: Vec<Lit>| {
            lits.into_iter()
                .map(|literal| NamedLit { literal, name: names.name(literal.var()).into() })
                .collect()
        };
        if options.certify {
            self.examiner.get_or_insert_with(start).confirm(row, value, deadline)?;
        }
        if options.implied && value != Truth::Zero {
            let implied = self.examiner.get_or_insert_with(start).implied(row, deadline)?;
            evidence.implied = Some(named(implied.ok_or_else(|| eval::wrong(value))?));
        }
        if options.explain {
            // A fresh solver, so that the explanation depends on neither row order nor threads.
            match start().explain(row, value, deadline)? {
                Explanation::Forced(lits) => evidence.because = Some(named(lits)),
                Explanation::Open(pair) => {
                    let choices = |example: &Assignment| {
                        let told = row
                            .masked
                            .iter()
                            .filter(|&cell| example[cell] || domain.category_of(cell).is_none());
                        named(told.map(|cell| cell.lit(example[cell])).collect())
                    };
                    evidence.choices = (!names.is_empty()).then(|| pair.each_ref().map(choices));
                    evidence.completions = Some(pair.map(|example| point_text(&example)));
                }
            }
        }
        Ok(evidence)
    }
}
