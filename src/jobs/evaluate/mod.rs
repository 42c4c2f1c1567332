//! Evaluation from start to end: batches through all threads and out again in order, in bounded memory.

mod answers;
mod batches;
mod measure;
mod predictor;
mod rewrite;
mod subject;

use std::sync::{Arc, Mutex};

pub use answers::{EvalSummary, Evaluation, Evidence, NamedLit};
pub use measure::{Measure, Prospect};
pub use rewrite::{annotate, fill};
pub use subject::Evaluated;

use self::answers::Answerer;
use self::subject::{Matched, Remarks};
use crate::error::{Error, ReadError, Result, ensure};
use crate::eval::{LANES, Method};
use crate::formats::dimacs::Header;
use crate::formats::table::{Model, Table};
use crate::formats::{Input, formula};
use crate::jobs::evaluate::batches::Batch;
use crate::jobs::{Given, Reading};
use crate::logic::Hypothesis;
use crate::run::ordered::Pace;
use crate::run::{Deadline, lock, ordered};

/// Rows that are examined one by one go in small batches, to reach every thread.
const EXAMINED_ROWS: usize = 256;

/// The settings of [`evaluate`], [`fill`] and [`annotate`].
#[derive(Clone, Debug, Default)]
pub struct EvalOptions {
    /// How to evaluate.
    pub method: Method,
    /// Gives the cells that force a 0 or 1, and two completions that differ for a `*`.
    pub explain: bool,
    /// Gives the hidden attributes that must take one value if the formula is to hold.
    pub implied: bool,
    /// Checks a witness or a proof for every row.
    pub certify: bool,
    /// The format of the formula, where the extension does not give it.
    pub formula_format: Option<formula::Format>,
    /// Whether the counts of a DIMACS header are ignored.
    pub ignore_header: bool,
    /// How to read the rows.
    pub reading: Reading,
}

impl EvalOptions {
    pub(crate) fn examines(&self) -> bool {
        self.explain || self.implied || self.certify
    }

    fn batch_rows(&self, width: usize) -> usize {
        let is_slow = self.examines() || self.method == Method::Solver;
        batches::batch_rows(width).min(if is_slow { EXAMINED_ROWS } else { usize::MAX })
    }

    /// Reads `formula`, for rows that come from `rows`.
    fn subject(
        &self,
        formula: Given<Model<Hypothesis>>,
        rows: Option<&Input>,
        deadline: Deadline,
    ) -> Result<Evaluated> {
        let is_piped = matches!(&formula, Given::File(input) if input.is_stdin());
        ensure!(
            !(is_piped && rows.is_some_and(Input::is_stdin)),
            "the formula and the rows cannot both come from standard input"
        );
        ensure!(
            self.method != Method::Kleene || !self.examines(),
            "the option `explain`, the option `implied` and the option `certify` need an exact method"
        );
        let subject = Evaluated::read(
            formula,
            self.formula_format,
            Header::ignored_if(self.ignore_header),
            deadline,
        )?;
        ensure!(
            subject.classes.is_none() || !self.implied,
            "the option `implied` needs a formula, and this rule names many classes"
        );
        Ok(subject)
    }
}

/// The exact value of `formula` on each of the `rows`, whose columns are matched to it by name. Rows
/// that name no columns, such as a [`Sample`](crate::logic::Sample), go by place and need a formula over `x1`, `x2`, ….
///
/// Each row is an item of `deadline`, and has no value if its own time runs out.
///
/// # Errors
/// If an input cannot be read, the two do not match, or the whole of `deadline` passes.
pub fn evaluate(
    formula: impl Into<Given<Model<Hypothesis>>>,
    rows: impl Into<Given<Table>>,
    options: &EvalOptions,
    deadline: Deadline,
) -> Result<Evaluation> {
    let mut all = Evaluation::default();
    stream(
        formula.into(),
        rows.into(),
        options,
        deadline,
        |_, batch| batch,
        |batch| {
            all.values.extend(batch.values);
            all.classes.extend(batch.classes);
            all.evidence.extend(batch.evidence);
            all.faults.extend(batch.faults);
            all.summary.add(batch.summary);
            Ok(())
        },
    )?;
    Ok(all)
}

/// The same a batch at a time. `render` gets each on its own thread, with the number of rows before
/// it, and `emit` gets them in order.
pub fn stream<T: Send>(
    formula: Given<Model<Hypothesis>>,
    rows: Given<Table>,
    options: &EvalOptions,
    deadline: Deadline,
    render: impl Fn(usize, Evaluation) -> T + Sync,
    mut emit: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let (file, is_few) = match &rows {
        Given::File(input) => (Some(input), false),
        Given::Value(table) => (None, table.sample.len() <= LANES),
    };
    let (name, subject) = (formula.to_string(), options.subject(formula, file, deadline)?);
    let remarks = Arc::<Mutex<Remarks>>::default();
    let (matched, mut rows) =
        Matched::open(subject, &name, rows, options, Arc::clone(&remarks), deadline)?;
    // Once glibc has freed one large block it keeps the memory of each batch for the next, where
    // it would otherwise hand it back and fault it in again.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(1 << 24)));
    let threads = if is_few { 1 } else { rayon::current_num_threads() };
    let (most, mut read, mut has_failed) = (options.batch_rows(matched.domain.width()), 0, false);
    let batches = std::iter::from_fn(|| {
        // The first batches are small, so that a short input reaches every thread.
        let size = (read / threads).max(1).next_multiple_of(LANES).min(most);
        let (before, batch) = (read, (!has_failed).then(|| rows(size))?.transpose()?);
        (read, has_failed) = (read + batch.as_ref().map_or(0, Batch::len), batch.is_err());
        Some((before, batch))
    });
    let worker = || {
        let (mut answerer, remarks, render) =
            (Answerer::new(&matched, options, deadline), &remarks, &render);
        move |(before, batch): (usize, Result<Batch, ReadError>)| {
            let batch = batch?;
            let contradictions = lock(remarks)
                .contradictions
                .extract_if(before..before + batch.len(), |_, _| true)
                .collect();
            let found = answerer.answer(&batch, before, contradictions);
            deadline.check()?;
            Ok::<_, Error>(render(before, found))
        }
    };
    ordered::map(batches, Pace { threads, ahead: 4 * threads }, worker, |answer| emit(answer?))?;
    let summary =
        EvalSummary { notes: std::mem::take(&mut lock(&remarks).notes), ..EvalSummary::default() };
    emit(render(read, Evaluation { summary, ..Evaluation::default() }))
}
