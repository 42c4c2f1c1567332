//! `autodidact bench`.

use std::io;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::output;
use crate::cli::common::{Common, Exit, unlimited};
use crate::cli::data::FormulaArgs;
use crate::cli::target;
use crate::error::{Result, ensure};
use crate::eval::Stages;
use crate::eval::cost::{Measurement, Workload};
use crate::formats::Input;
use crate::jobs::evaluate::Evaluated;
use crate::logic::seeded;
use crate::report::{cost, plot};
use crate::run::record::{stamped, write_line};
use crate::words::{counted, printable};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  autodidact bench model.cnf --mask-rates 0.5,0.9 --plot cost.svg"
)]
pub struct Args {
    /// DIMACS, text or JSON formulas
    #[arg(required = true, value_name = "FORMULA")]
    formulas: Vec<Input>,
    /// The probabilities that a cell is masked
    #[arg(long, value_name = "RATES", value_delimiter = ',', default_value = "0.1,0.3,0.5,0.7,0.9,0.99", value_parser = rate)]
    mask_rates: Vec<f64>,
    /// Rows at each rate; the solver loop is timed on the first 256
    #[arg(long, value_name = "N", default_value = "8192")]
    rows: NonZeroUsize,
    /// Draw the results as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    reading: FormulaArgs,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|rate| (0.0..=1.0).contains(rate))
        .ok_or("expected a number from 0 to 1")
}

pub fn run(args: Args, common: &Common) -> Result<Exit> {
    target::check(args.plot.as_deref(), &["svg"], &args.formulas)?;
    let (mut out, mut all, mut exit) = (output::stdout(), Vec::new(), Exit::Answered);
    let mut is_whole = true;
    for input in &args.formulas {
        let measured = match measure(input, &args, common) {
            Ok(measured) => measured,
            Err(error) => {
                is_whole &= !output::is_called_off(&error);
                exit = exit.max(output::failure(&error));
                continue;
            }
        };
        if common.json {
            measured.iter().flatten().try_for_each(|line| write_line(&mut out, &stamped(line)))?;
        } else {
            write!(out, "{}", if all.is_empty() { "" } else { "\n" })?;
            print(&mut out, &measured)?;
        }
        out.flush()?;
        all.extend(measured.into_flattened());
    }
    for line in &all {
        let place =
            format!("{}: {} at mask rate {}", line.file, line.method.name(), line.mask_rate);
        if line.disagreements > 0 {
            output::error(format_args!(
                "{place} contradicts auto on {}",
                counted(line.disagreements, "row")
            ));
            exit = Exit::CheckFailed;
        }
        if line.out_of_time > 0 {
            output::note(format_args!(
                "{place} ran out of time on {}",
                counted(line.out_of_time, "row")
            ));
            exit = exit.max(Exit::Undecided);
        }
    }
    let plot = args.plot.as_deref().filter(|_| !all.is_empty() && is_whole);
    if let Err(error) = target::save(plot, || plot::svg(&cost::charts(&all))) {
        exit = exit.max(output::failure(&error));
    }
    Ok(exit)
}

fn measure(input: &Input, args: &Args, common: &Common) -> Result<Vec<[Measurement; 3]>> {
    let subject = Evaluated::read(
        input.clone().into(),
        args.reading.formula_format,
        args.reading.header.header(),
        common.deadline(),
    )?
    .unmatched();
    ensure!(
        subject.indicators.is_empty(),
        "bench times formulas, and this rule names many classes"
    );
    let (file, rng) = (input.name(), &mut seeded(common.seed, 0));
    let workload = Workload::new(
        &subject.formula,
        subject.domain.width(),
        args.rows.get(),
        rng,
        common.deadline(),
    )
    .map_err(|error| error.about(input))?;
    let bar = output::progress(args.mask_rates.len()).with_message(input.to_string());
    let rates = bar.wrap_iter(args.mask_rates.iter());
    let measured = rates.map(|&rate| workload.measure(&file, rate, rng, common.each())).collect();
    bar.finish_and_clear();
    unlimited().check()?;
    Ok(measured)
}

fn print(out: &mut impl Write, measured: &[[Measurement; 3]]) -> io::Result<()> {
    let Some([first, ..]) = measured.first() else { return Ok(()) };
    let (variables, size) = (counted(first.variables, "variable"), counted(first.size, "literal"));
    writeln!(
        out,
        "{}: {variables}, {size}, {} at each rate",
        printable(&first.file),
        counted(first.rows, "row")
    )?;
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    let heading = ["masked", "auto µs", "solver µs", "kleene µs", "speed-up"].into_iter();
    let stages = Stages::default().shares().map(|(name, _)| name);
    let mut rows = vec![heading.chain(stages).chain(["false *"]).map(String::from).collect()];
    for methods @ [auto, solver, kleene] in measured {
        let mut row = vec![auto.mask_rate.to_string()];
        row.extend(methods.iter().map(|line| format!("{:.3}", 1e6 * line.seconds_per_row)));
        row.push(format!("{:.1}x", solver.seconds_per_row / auto.seconds_per_row));
        row.extend(auto.stages.shares().map(|(_, share)| percent(share)));
        row.push(percent(kleene.false_star_rate()));
        rows.push(row);
    }
    output::table(out, ">>>>>>>>>>>", &rows)?;
    writeln!(
        out,
        "Times are for one row. direct to solver: the share that each stage of auto settled."
    )?;
    writeln!(out, "false *: the rows on which kleene says * and the value is 0 or 1.")
}
