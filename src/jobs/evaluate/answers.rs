//! The values of a batch, and the evidence for each.

use itertools::{Itertools, izip};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::EvalOptions;
use super::subject::Matched;
use crate::error::{ReadError, Result};
use crate::eval;
use crate::eval::{Examiner, Explanation, Score};
use crate::jobs::evaluate::batches::Batch;
use crate::jobs::evaluate::measure::{Measure, advise};
use crate::jobs::evaluate::predictor::{Predicted, Predictor};
use crate::logic::{Assignment, Label, Lit, Observation, Row, Truth, point_text};
use crate::run::Deadline;
use crate::words::printable;

/// What [`evaluate`](crate::evaluate) found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The value on each row. It has none if it ran out of time or is among the `faults`.
    ///
    /// For a rule with many classes it is 1 where the rule gives one, and else `*`.
    pub values: Vec<Option<Truth>>,
    /// For such a rule, the class of each row.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<Option<String>>,
    /// The same as labels.
    #[serde(skip)]
    pub(super) labels: Vec<Option<Label>>,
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
    /// For a `*`: a completion that gives 0, and one that gives 1; or two that give different classes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub completions: Option<[String; 2]>,
    /// The hidden cells that must take one value if the formula is to hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub implied: Option<Vec<NamedLit>>,
    /// For a `*` in a table: the missing cells to measure, and what each outcome would give.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub measure: Vec<Measure>,
    /// The value of each completion, and the cells that give it, in words.
    #[serde(skip)]
    pub(crate) choices: Option<[(String, String); 2]>,
}

impl Evidence {
    /// The cells that force the value, or else those to measure.
    pub(super) fn reason(&self) -> String {
        match (&self.because, &self.choices) {
            (Some(cells), _) if cells.is_empty() => "always".into(),
            (Some(cells), _) => NamedLit::listed(cells),
            _ if !self.measure.is_empty() => {
                format!("measure {}", self.measure.iter().format("; "))
            }
            (_, Some(choices)) => {
                choices.iter().map(|(value, cells)| format!("{value} on {cells}")).join("; ")
            }
            (None, None) => "out of time".into(),
        }
    }
}

impl NamedLit {
    /// The conjunction of `cells`.
    pub(crate) fn listed(cells: &[Self]) -> String {
        cells
            .iter()
            .map(|Self { literal, name }| {
                format!("{}{}", if literal.is_positive() { "" } else { "!" }, printable(name))
            })
            .join(" & ")
    }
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

/// The most cells of the rows whose evidence a thread remembers.
const MEMO_CELLS: usize = 1 << 20;

/// One thread's evaluator.
pub struct Answerer<'a> {
    matched: &'a Matched,
    options: &'a EvalOptions,
    deadline: Deadline,
    predictor: Predictor<'a>,
    /// By the place of their formula among the indicators.
    examiners: FxHashMap<usize, Examiner<'a>>,
    /// The rows of a table repeat themselves in the few columns that a rule tests.
    memo: FxHashMap<Observation, Evidence>,
}

impl<'a> Answerer<'a> {
    pub fn new(matched: &'a Matched, options: &'a EvalOptions, deadline: Deadline) -> Self {
        let (examiners, memo) = Default::default();
        Self {
            matched,
            options,
            deadline,
            predictor: Predictor::new(matched, options.method),
            examiners,
            memo,
        }
    }

    /// Answers a `batch` that has `before` rows before it, and these `contradictions`.
    pub fn answer(
        &mut self,
        batch: &Batch,
        before: usize,
        contradictions: Vec<(usize, ReadError)>,
    ) -> Evaluation {
        let Predicted { values, labels, verdicts } = self.predictor.batch(batch, self.deadline);
        let mut found = Evaluation { values, labels, ..Evaluation::default() };
        for (row, fault) in &contradictions {
            found.values[row - before] = None;
            found.faults.push((row + 1, fault.to_string()));
        }
        for (index, value) in
            found.values.iter_mut().enumerate().take_while(|_| self.options.examines())
        {
            let examined =
                value.map(|value| self.recall(batch.sample.row(index), value)).transpose();
            if let Err(error) = &examined {
                *value = None;
                found.faults.extend(
                    (!error.is_undecided()).then(|| (before + index + 1, error.to_string())),
                );
            }
            found.evidence.push(examined.ok().flatten().unwrap_or_default());
        }
        found.summary = EvalSummary::of(&found.values, batch.sample.labels());
        if !self.matched.indicators.is_empty() {
            found
                .labels
                .iter_mut()
                .zip(&found.values)
                .for_each(|(label, value)| *label = value.and(*label));
            found.classes = found
                .labels
                .iter()
                .map(|&label| Some(self.matched.words[usize::from(label?)].clone()))
                .collect();
            let scored = izip!(&batch.classes, &found.values, verdicts)
                .filter_map(|(class, value, verdict)| class.and(*value).and(verdict));
            found.summary.score = scored.map(|verdict| (verdict, Truth::One)).collect();
            found.summary.unlabelled -= batch.classes.iter().flatten().count();
        }
        found.summary.out_of_time -= found.faults.len();
        found.summary.failed = found.faults.len() - contradictions.len();
        found.summary.contradictory = contradictions.into_iter().map(|(row, _)| row).collect();
        found
    }

    fn recall(&mut self, row: Row<'_>, value: Truth) -> Result<Evidence> {
        if self.matched.columns.is_none() {
            return self.examine(row, value);
        }
        let key = Observation::from(row);
        if let Some(known) = self.memo.get(&key) {
            return Ok(known.clone());
        }
        if self.memo.len() * row.width.max(64) > MEMO_CELLS {
            self.memo.clear();
        }
        self.examine(row, value).inspect(|evidence| _ = self.memo.insert(key, evidence.clone()))
    }

    fn examine(&mut self, row: Row<'_>, value: Truth) -> Result<Evidence> {
        let Self { matched: matched @ Matched { domain, names, words, .. }, options, .. } = *self;
        let (deadline, mut evidence) = (self.deadline.start(), Evidence::default());
        // A list of classes has its value just where the indicator of its first candidate has.
        let place = self.predictor.candidate(row, deadline)?.map(|(place, ..)| place);
        let formula = place.map_or(&matched.formula, |place| &matched.indicators[place].1);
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
            self.examiners
                .entry(place.unwrap_or(0))
                .or_insert_with(start)
                .confirm(row, value, deadline)?;
        }
        if options.implied && value != Truth::Zero {
            let implied = self
                .examiners
                .entry(place.unwrap_or(0))
                .or_insert_with(start)
                .implied(row, deadline)?;
            evidence.implied = Some(named(implied.ok_or_else(|| eval::wrong(value))?));
        }
        if options.explain {
            // A fresh solver, so that the explanation depends on neither row order nor threads.
            match start().explain(row, value, deadline)? {
                Explanation::Forced(lits) => evidence.because = Some(named(lits)),
                Explanation::Open(pair) => {
                    let spelled = |example: &Assignment| {
                        let told = row
                            .masked
                            .iter()
                            .filter(|&cell| example[cell] || domain.category_of(cell).is_none());
                        let cells: Vec<_> =
                            named(told.map(|cell| cell.lit(example[cell])).collect());
                        if names.is_empty() {
                            point_text(example)
                        } else {
                            NamedLit::listed(&cells)
                        }
                    };
                    let advice = advise(matched, &mut self.predictor, row, &pair, deadline)?;
                    let (cells, measure) =
                        advice.unwrap_or_else(|| (pair.each_ref().map(spelled), Vec::new()));
                    let mut choices = cells.map(|cells| (String::new(), cells));
                    for (side, (example, (word, _))) in pair.iter().zip(&mut choices).enumerate() {
                        let class =
                            self.predictor.candidate(Observation::from(example).row(), deadline)?;
                        *word = printable(&words[class.map_or(side, |(_, class, _)| class.into())])
                            .into_owned();
                    }
                    (evidence.choices, evidence.measure) = (Some(choices), measure);
                    evidence.completions = Some(pair.map(|example| point_text(&example)));
                }
            }
        }
        Ok(evidence)
    }
}
