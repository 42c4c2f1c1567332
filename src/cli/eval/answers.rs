//! The line for each row, and the summary.

use std::io::{self, Write};
use std::ops::AddAssign;

use autodidact::eval::{Evaluator, EvidenceError, Examiner, Explanation, Limit, Method, Score};
use autodidact::logic::{Assignment, Lit, Observation, Row, Sample, Truth, Var};
use autodidact::sat::SatError;
use itertools::Itertools;
use serde::Serialize;

use super::{Args, Job};
use crate::cli::output::{self, counted};
use crate::cli::{Common, Exit};

/// One thread's evaluator.
pub struct Answerer<'a> {
    job: &'a Job,
    args: &'a Args,
    common: &'a Common,
    evaluator: Evaluator<'a>,
    examiner: Option<Examiner<'a>>,
}

/// What there is to say of one batch.
#[derive(Default)]
pub struct Answers {
    pub text: Vec<u8>,
    pub failures: Vec<String>,
    pub totals: Totals,
}

#[derive(Default, Serialize)]
struct Line {
    row: usize,
    value: char,
    #[serde(skip_serializing_if = "Option::is_none")]
    exact: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    certified: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    because: Option<Vec<Cell>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    completions: Option<[String; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    implied: Option<Vec<Cell>>,
    /// The completions as a person reads them.
    #[serde(skip)]
    spelled: [String; 2],
}

#[derive(Serialize)]
struct Cell {
    literal: Lit,
    name: String,
}

impl<'a> Answerer<'a> {
    pub fn new(job: &'a Job, args: &'a Args, common: &'a Common) -> Self {
        let evaluator = Evaluator::new(&job.formula, &job.domain, args.method);
        Self { job, args, common, evaluator, examiner: None }
    }

    pub fn answer(&mut self, batch: &Sample, first_row: usize) -> anyhow::Result<Answers> {
        let mut values = self.evaluator.values(batch, Limit::EachRow(self.common.timeout));
        let mut answers = Answers::default();
        if self.common.json || self.args.examines() {
            for (index, value) in values.iter_mut().enumerate() {
                let exact = (self.args.method == Method::Kleene).then_some(false);
                let mut line = Line { row: first_row + index + 1, exact, ..Line::default() };
                let examined = value.map(|value| self.examine(batch.row(index), value, &mut line));
                if let Some(Err(error)) = examined {
                    (line, *value) = (Line { row: line.row, ..Line::default() }, None);
                    if !matches!(error, EvidenceError::Sat(SatError::OutOfTime)) {
                        answers
                            .failures
                            .push(format!("{}: row {}: {error}", self.args.rows, line.row));
                    }
                }
                line.value = symbol(*value).into();
                line.certified = self.args.certify.then_some(value.is_some());
                if self.common.json {
                    output::json_line(&mut answers.text, &line)?;
                } else {
                    line.write(&mut answers.text)?;
                }
            }
        } else {
            let lines: Vec<_> = values.iter().map(|&value| [symbol(value), b'\n']).collect();
            answers.text = lines.into_flattened();
        }
        answers.totals = Totals::of(&values, batch.labels());
        answers.totals.failed = answers.failures.len();
        Ok(answers)
    }

    fn examine(
        &mut self,
        row: Row<'_>,
        value: Truth,
        line: &mut Line,
    ) -> Result<(), EvidenceError> {
        let Self { job, args, .. } = *self;
        if !args.examines() {
            return Ok(());
        }
        let deadline = self.common.deadline();
        let start = || {
            let start = if args.certify { Examiner::certified } else { Examiner::new };
            start(&job.formula, &job.domain)
        };
        let cells = |lits: Vec<Lit>| {
            let cell = |literal: Lit| Cell { literal, name: job.names.name(literal.var()).into() };
            Some(lits.into_iter().map(cell).collect())
        };
        if args.certify {
            self.examiner.get_or_insert_with(start).confirm(row, value, deadline)?;
        }
        if args.implied && value != Truth::Zero {
            let implied = self.examiner.get_or_insert_with(start).implied(row, deadline)?;
            line.implied = cells(implied.ok_or(EvidenceError::Wrong(value))?);
        }
        if args.explain {
            // A fresh solver, so that the explanation depends on neither row order nor threads.
            match start().explain(row, value, deadline)? {
                Explanation::Forced(lits) => line.because = cells(lits),
                Explanation::Open(pair) => {
                    line.spelled = pair.each_ref().map(|example| spell(job, row, example));
                    line.completions =
                        Some(pair.map(|example| Observation::from(&example).to_string()));
                }
            }
        }
        Ok(())
    }
}

#[inline]
fn symbol(value: Option<Truth>) -> u8 {
    b"01*?"[value.map_or(3, |value| value as usize)]
}

/// A completion as a row or, where attributes have names, as the values of the hidden ones.
fn spell(job: &Job, row: Row<'_>, example: &Assignment) -> String {
    if job.names.is_empty() {
        return Observation::from(example).to_string();
    }
    let is_told = |cell: &Var| example[*cell] || job.domain.category_of(*cell).is_none();
    let cell = |var: Var| Cell { literal: var.lit(example[var]), name: job.names.name(var).into() };
    listed(&row.masked.iter().filter(is_told).map(cell).collect_vec())
}

fn listed(cells: &[Cell]) -> String {
    let spell = |Cell { literal, name }: &Cell| {
        let name = if name.contains(char::is_control) { format!("{name:?}") } else { name.clone() };
        if literal.is_positive() { name } else { format!("!{name}") }
    };
    cells.iter().map(spell).join(" & ")
}

impl Line {
    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{}", self.value)?;
        match (self.because.as_deref(), &self.spelled) {
            (Some([]), _) => write!(out, "\t{} whatever is observed", self.value == '1')?,
            (Some(cells), _) => write!(out, "\tbecause {}", listed(cells))?,
            (None, [zero, one]) if self.completions.is_some() => {
                write!(out, "\t0 on {zero}\t1 on {one}")?;
            }
            _ => {}
        }
        match self.implied.as_deref() {
            Some([]) => writeln!(out, "\timplies nothing"),
            Some(cells) => writeln!(out, "\timplies {}", listed(cells)),
            None => writeln!(out),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Totals {
    rows: usize,
    unlabelled: usize,
    unanswered: usize,
    failed: usize,
    pub filled: usize,
    score: Score,
}

#[derive(Serialize)]
struct Summary {
    kind: &'static str,
    rows: usize,
    out_of_time: usize,
    #[serde(flatten)]
    score: Score,
    #[serde(skip_serializing_if = "Option::is_none")]
    filled: Option<usize>,
}

impl Totals {
    pub fn of(values: &[Option<Truth>], labels: &[Truth]) -> Self {
        let unlabelled = labels.iter().filter(|&&label| label == Truth::Star).count();
        let unanswered = values.iter().filter(|value| value.is_none()).count();
        let mut totals = Self { rows: values.len(), unlabelled, unanswered, ..Self::default() };
        if unlabelled < labels.len() {
            let pairs = values.iter().zip(labels);
            totals.score = pairs.filter_map(|(&value, &label)| Some((value?, label))).collect();
        }
        totals
    }

    /// Prints the summary, which for people goes to standard error to leave one line a row.
    pub fn report(self, args: &Args, common: &Common) -> anyhow::Result<Exit> {
        let Self { rows, score, .. } = self;
        let out_of_time = self.unanswered - self.failed;
        let filled = args.fill.as_ref().map(|_| self.filled);
        if common.json {
            if score.labelled() > 0 || filled.is_some() {
                let summary = Summary { kind: "summary", rows, out_of_time, score, filled };
                output::json_line(&mut io::stdout(), &summary)?;
            }
        } else {
            if score.labelled() > 0 {
                let labelled = counted(score.labelled(), "labelled row");
                output::note(format_args!("{labelled}: {}", crate::cli::data::scored(&score)));
            }
            if let Some(filled) = filled {
                let missing = counted(self.unlabelled, "missing target");
                output::note(format_args!("filled {filled} of {missing}"));
            }
            if args.certify {
                output::note(format_args!(
                    "certified {} of {}",
                    rows - self.unanswered,
                    counted(rows, "row")
                ));
            }
        }
        if out_of_time > 0 {
            output::note(format_args!("{} ran out of time", counted(out_of_time, "row")));
        }
        Ok(match (self.failed, out_of_time) {
            (1.., _) => Exit::CheckFailed,
            (0, 1..) => Exit::Undecided,
            (0, 0) => Exit::Answered,
        })
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.rows += other.rows;
        self.unlabelled += other.unlabelled;
        self.unanswered += other.unanswered;
        self.failed += other.failed;
        self.filled += other.filled;
        self.score += other.score;
    }
}
