//! `autodidact eval`.

use std::io;
use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use crate::cli::common::{Common, Exit, unlimited};
use crate::cli::data::{DataArgs, FormulaArgs, scored};
use crate::cli::{output, target};
use crate::error::Result;
use crate::eval::Method;
use crate::formats::{Input, rows};
use crate::jobs::{EvalOptions, EvalSummary, Evaluation, Evidence, NamedLit, evaluate};
use crate::logic::Truth;
use crate::run::record::write_line;
use crate::words::{counted, printable};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  autodidact eval model.cnf rows.obs
  echo 'a 3 -7 0' | autodidact eval model.cnf - --format cubes --explain --implied
  autodidact eval rule.json new.csv --fill filled.csv
  autodidact eval rule.json new.csv --annotate reasons.csv")]
pub struct Args {
    /// A DIMACS, text or JSON formula, or a saved hypothesis
    formula: Input,
    /// Rows as .obs, sparse or cubes, or a table whose header names the variables; - is standard input
    rows: Input,
    /// auto; solver, a plain solver loop; or kleene, which is inexact: its * may hide a 0 or a 1
    #[arg(long, value_name = "METHOD", default_value = "auto")]
    method: Method,
    /// Show a minimal set of cells that forces a 0 or 1, and for a * two completions that differ and the columns to measure
    #[arg(long)]
    explain: bool,
    /// Show the hidden attributes that must take one value if the formula is to hold
    #[arg(long)]
    implied: bool,
    /// Check a witness or a proof for every row
    #[arg(long)]
    certify: bool,
    /// Write the table with its missing targets recovered [default: to standard output]
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", conflicts_with_all = ["explain", "implied", "certify"])]
    fill: Option<PathBuf>,
    /// Write the table with each row's prediction and its reason [default: to standard output]
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", conflicts_with_all = ["fill", "implied", "certify"])]
    annotate: Option<PathBuf>,
    #[command(flatten)]
    reading: FormulaArgs,
    #[command(flatten)]
    data: DataArgs,
}

pub fn run(args: Args, common: &Common) -> Result<Exit> {
    let Args { formula, rows, method, explain, implied, certify, fill, annotate, reading, data } =
        args;
    let options = EvalOptions {
        method,
        explain,
        implied,
        certify,
        formula_format: reading.formula_format,
        ignore_header: reading.header.ignore_header,
        reading: data.reading(),
    };
    if method == Method::Kleene && !options.examines() {
        output::note("note: Kleene evaluation is inexact: a * may stand for a 0 or a 1");
    }
    target::spare_stream(&rows)?;
    let mut summary = EvalSummary::default();
    let ended = if let Some(path) = fill.as_ref().or(annotate.as_ref()) {
        let own = rows.extension();
        let formats = match options.reading.format(&rows)? {
            rows::Format::Arff => ["arff", &own],
            rows::Format::Tsv => ["tsv", &own],
            _ => ["csv", &own],
        };
        target::check(Some(path), &formats, [&formula])?;
        target::write(Some(path), unlimited(), |out| {
            let write = if fill.is_some() { crate::fill } else { crate::annotate };
            write(formula, rows, out, &options, common.each())
        })
        .map(|totals| summary = totals)
    } else {
        let render = |before, batch: Evaluation| {
            (lines(&batch, before, &options, common.json), batch.faults, batch.summary)
        };
        evaluate::stream(
            formula.into(),
            rows.clone().into(),
            &options,
            common.each(),
            render,
            |(text, faults, totals)| {
                for (row, cause) in faults {
                    if totals.contradictory.binary_search(&(row - 1)).is_ok() {
                        output::error(cause)
                    } else {
                        output::error(format_args!("{rows}: row {row}: {cause}"))
                    }
                }
                summary.add(totals);
                Ok(output::Stdout.write_all(&text?)?)
            },
        )
    };
    let exit = match ended {
        Ok(()) => {
            report(&summary, certify, common.json)?;
            Exit::Answered
        }
        // Only --certify promises something of the rows that nobody waits for.
        Err(error) if output::is_called_off(&error) && !certify => Exit::Answered,
        Err(error) => output::failure(&error),
    };
    Ok(exit.max(match (summary.failed, summary.contradictory.len(), summary.out_of_time) {
        (1.., ..) => Exit::CheckFailed,
        (_, 1.., _) => Exit::BadInput,
        (.., 1..) => Exit::Undecided,
        _ => Exit::Answered,
    }))
}

#[derive(Serialize)]
struct Line<'a> {
    row: usize,
    value: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    contradictory: bool,
    #[serde(skip)]
    is_class: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    exact: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    certified: Option<bool>,
    #[serde(flatten)]
    evidence: Option<&'a Evidence>,
}

/// A line for each row of a `batch` that has `before` rows before it.
fn lines(
    batch: &Evaluation,
    before: usize,
    options: &EvalOptions,
    json: bool,
) -> io::Result<Vec<u8>> {
    let symbol =
        |value: Option<Truth>| ["0", "1", "*", "?"][value.map_or(3, |value| value as usize)];
    let contradictory = &batch.summary.contradictory;
    if !json && !options.examines() && contradictory.is_empty() && batch.classes.is_empty() {
        return Ok(batch
            .values
            .iter()
            .map(|&value| [symbol(value).as_bytes()[0], b'\n'])
            .collect::<Vec<_>>()
            .into_flattened());
    }
    let mut text = Vec::new();
    for (index, &value) in batch.values.iter().enumerate() {
        let contradictory = contradictory.binary_search(&(before + index)).is_ok();
        let line = Line {
            row: before + index + 1,
            value: if contradictory {
                "!"
            } else {
                batch.classes.get(index).and_then(Option::as_deref).unwrap_or(symbol(value))
            },
            is_class: !batch.classes.is_empty(),
            contradictory,
            exact: (options.method == Method::Kleene).then_some(false),
            certified: options.certify.then_some(value.is_some()),
            evidence: batch.evidence.get(index),
        };
        if json { write_line(&mut text, &line) } else { line.write(&mut text) }?;
    }
    Ok(text)
}

impl Line<'_> {
    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        write!(
            out,
            "{}{}",
            printable(self.value),
            if self.contradictory { "\tcontradictory" } else { "" }
        )?;
        let Some(Evidence { because, implied, choices, measure, .. }) = self.evidence else {
            return writeln!(out);
        };
        match because.as_deref() {
            Some([]) if self.is_class => write!(out, "\twhatever is observed")?,
            Some([]) => write!(out, "\t{} whatever is observed", self.value == "1")?,
            Some(cells) => write!(out, "\tbecause {}", NamedLit::listed(cells))?,
            None => {}
        }
        choices
            .iter()
            .flatten()
            .try_for_each(|(value, cells)| write!(out, "\t{value} on {cells}"))?;
        measure.iter().try_for_each(|measure| write!(out, "\tmeasure {measure}"))?;
        match implied.as_deref() {
            Some([]) => writeln!(out, "\timplies nothing"),
            Some(cells) => writeln!(out, "\timplies {}", NamedLit::listed(cells)),
            None => writeln!(out),
        }
    }
}

/// Prints the summary, which for people goes to standard error to leave one line a row.
fn report(summary: &EvalSummary, certify: bool, json: bool) -> io::Result<()> {
    #[derive(Serialize)]
    struct Summary<'a> {
        kind: &'a str,
        #[serde(flatten)]
        summary: &'a EvalSummary,
    }
    let EvalSummary { rows, out_of_time, score, filled, .. } = *summary;
    summary.notes.iter().for_each(output::note);
    if json && (score.labelled() > 0 || filled.is_some()) {
        write_line(&mut output::Stdout, &Summary { kind: "summary", summary })?;
    }
    let certified = rows - out_of_time - summary.failed - summary.contradictory.len();
    let notes = [
        (score.labelled() > 0)
            .then(|| format!("{}: {}", counted(score.labelled(), "labelled row"), scored(&score))),
        filled.map(|filled| {
            format!("filled {filled} of {}", counted(summary.unlabelled, "missing target"))
        }),
        certify.then(|| format!("certified {certified} of {}", counted(rows, "row"))),
    ];
    notes.iter().flatten().filter(|_| !json).for_each(output::note);
    if out_of_time > 0 {
        output::note(format_args!("{} ran out of time", counted(out_of_time, "row")));
    }
    Ok(())
}
