//! `autodidact eval`.

mod answers;
mod inputs;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use autodidact::eval::{Evaluator, Limit, Method, stream};
use autodidact::formats::{Input, replace_file, table};
use autodidact::logic::{Sample, Truth};

use super::data::DataArgs;
use super::{Common, Exit, output};
use answers::{Answerer, Answers, Totals};
pub use inputs::FormulaArgs;
use inputs::{Job, Subject};

/// Rows that are examined one by one go in small batches, to reach every thread.
const EXAMINED_ROWS: usize = 256;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  autodidact eval model.cnf rows.obs
  echo 'a 3 -7 0' | autodidact eval model.cnf - --format cubes --explain --implied
  autodidact eval rule.json new.csv --fill filled.csv")]
pub struct Args {
    /// A DIMACS, text or JSON formula, or a saved hypothesis
    formula: Input,
    /// Rows as .obs, sparse or cubes, or a table whose header names the variables; - is standard input
    rows: Input,
    /// auto; solver, a plain solver loop; or kleene, which is inexact: its * may hide a 0 or a 1
    #[arg(long, value_name = "METHOD", default_value = "auto")]
    method: Method,
    /// Show a minimal set of cells that forces a 0 or 1, and two completions that differ for a *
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
    #[command(flatten)]
    reading: FormulaArgs,
    #[command(flatten)]
    data: DataArgs,
}

impl Args {
    fn examines(&self) -> bool {
        self.explain || self.implied || self.certify
    }
}

pub fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    ensure!(
        !(args.formula.is_stdin() && args.rows.is_stdin()),
        "the formula and the rows cannot both come from standard input"
    );
    if args.method == Method::Kleene {
        ensure!(!args.examines(), "--explain, --implied and --certify need an exact method");
        output::note("note: Kleene evaluation is inexact: a * may stand for a 0 or a 1");
    }
    let subject = args.reading.read(&args.formula)?;
    let totals = match &args.fill {
        Some(path) => fill(&subject, path, &args, common)?,
        None => answer(subject, &args, common)?,
    };
    totals.report(&args, common)
}

fn answer(subject: Subject, args: &Args, common: &Common) -> anyhow::Result<Totals> {
    let is_slow = args.examines() || args.method == Method::Solver;
    let (job, rows) = Job::open(subject, args, if is_slow { EXAMINED_ROWS } else { usize::MAX })?;
    let worker = || {
        let mut answerer = Answerer::new(&job, args, common);
        move |batch: &Sample, first_row| answerer.answer(batch, first_row)
    };
    let mut totals = Totals::default();
    stream::in_order(rows, job.batch_rows, worker, |answers: Answers| {
        totals += answers.totals;
        answers.failures.iter().for_each(output::error);
        Ok(io::stdout().write_all(&answers.text)?)
    })?;
    Ok(totals)
}

fn fill(subject: &Subject, path: &Path, args: &Args, common: &Common) -> anyhow::Result<Totals> {
    let Args { rows, data, method, .. } = args;
    ensure!(
        data.format(rows).is_table(),
        "{rows}: --fill takes a table; if this is one, add --format csv"
    );
    output::spare_inputs(path, [&args.formula])?;
    let to_stdout = path.as_os_str() == "-";
    ensure!(!(to_stdout && common.json), "with --json, --fill needs a file to write");
    let mut table = table::Stream::open(rows.open()?, subject.for_table(), &data.table.options())?;
    let (formula, domain) = (table.formula().clone(), table.domain().clone());
    let mut evaluator = Evaluator::new(&formula, &domain, *method);
    let mut totals = Totals::default();
    let mut write = |out: &mut dyn Write| {
        while let Some(batch) = table.batch(stream::batch_rows(domain.width()))? {
            let values = evaluator.values(&batch, Limit::EachRow(common.timeout));
            totals += Totals::of(&values, batch.labels());
            let values: Vec<_> = values.iter().map(|value| value.unwrap_or(Truth::Star)).collect();
            totals.filled += table.fill(&values, out)?;
            out.flush()?;
        }
        table.finish(out)?;
        anyhow::Ok(out.flush()?)
    };
    if to_stdout { write(&mut output::stdout()) } else { replace_file(path, write) }?;
    table.notes().iter().for_each(output::note);
    Ok(totals)
}
