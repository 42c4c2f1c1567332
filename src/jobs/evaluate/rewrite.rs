//! A table written back with what a rule says of its rows.

use std::io::Write;

use itertools::Itertools;

use super::answers::Answerer;
use super::subject::next_batch;
use super::{EvalOptions, EvalSummary, batches};
use crate::error::{Error, Result, ensure};
use crate::formats::Input;
use crate::formats::table::{Edit, Model};
use crate::jobs::Given;
use crate::logic::{Hypothesis, Label, Truth};
use crate::run::Deadline;

/// Writes `table` to `out` as it came, but with the missing targets that `formula` determines.
///
/// # Errors
/// As for [`evaluate`](crate::evaluate), and if writing fails.
pub fn fill(
    formula: impl Into<Given<Model<Hypothesis>>>,
    table: impl Into<Input>,
    out: &mut dyn Write,
    options: &EvalOptions,
    deadline: Deadline,
) -> Result<EvalSummary> {
    ensure!(!options.examines(), "a filled table has no place for evidence");
    rewrite(formula.into(), &table.into(), out, options, deadline)
}

/// Writes `table` to `out` with two more columns: the prediction of `formula`, and its reason. Where
/// there is no prediction, that names the columns to measure.
///
/// # Errors
/// As for [`fill`].
pub fn annotate(
    formula: impl Into<Given<Model<Hypothesis>>>,
    table: impl Into<Input>,
    out: &mut dyn Write,
    options: &EvalOptions,
    deadline: Deadline,
) -> Result<EvalSummary> {
    ensure!(!options.implied, "an annotated table has no place for implied cells");
    rewrite(
        formula.into(),
        &table.into(),
        out,
        &EvalOptions { explain: true, ..options.clone() },
        deadline,
    )
}

/// Annotates if the `options` explain, and else fills.
fn rewrite(
    formula: Given<Model<Hypothesis>>,
    input: &Input,
    out: &mut dyn Write,
    options: &EvalOptions,
    deadline: Deadline,
) -> Result<EvalSummary> {
    ensure!(
        options.reading.format(input)?.is_table(),
        "{input}: only a table can be written back; if this is one, add the option `format: csv`"
    );
    let subject = options.subject(formula, Some(input), deadline)?;
    // A reason needs no column but those that are tested.
    let (mut matched, mut table) = subject
        .stream(input.open_until(deadline)?, &EvalOptions { explain: false, ..options.clone() })?;
    matched.words = table.target().values();
    let mut answerer = Answerer::new(&matched, options, deadline);
    let (mut summary, mut filled) = (EvalSummary::default(), 0);
    while let Some(batch) = next_batch(&mut table, batches::batch_rows(matched.domain.width()))? {
        let mut found = answerer.answer(&batch, summary.rows, Vec::new());
        if matched.indicators.is_empty() {
            found.labels = found
                .values
                .iter()
                .map(|value| value.and_then(Truth::known).map(Label::from))
                .collect();
        }
        deadline.check()?;
        if let Some((row, cause)) = found.faults.first() {
            return Err(Error::mismatch(format_args!("row {row}: {cause}")));
        }
        let reasons = found.evidence.iter().map(|evidence| evidence.reason()).collect_vec();
        filled += table.rewrite(&edit(options, &found.labels, &reasons), out)?;
        summary.add(found.summary);
        out.flush()?;
    }
    table.finish_with(&edit(options, &[], &[]), out)?;
    out.flush()?;
    Ok(EvalSummary {
        filled: (!options.explain).then_some(filled),
        notes: table.notes(),
        ..summary
    })
}

fn edit<'a>(options: &EvalOptions, labels: &'a [Option<Label>], reasons: &'a [String]) -> Edit<'a> {
    if options.explain { Edit::Annotate(labels, reasons) } else { Edit::Fill(labels) }
}
