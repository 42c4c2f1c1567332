//! `autodidact bench`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use autodidact::eval::Stages;
use autodidact::eval::cost::{CostError, Measurement, Workload};
use autodidact::formats::{Input, replace_file};
use autodidact::logic::seeded;
use autodidact::report::{cost, plot};

use super::eval::FormulaArgs;
use super::output::{self, counted};
use super::{Common, Exit};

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

pub fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    args.plot.iter().try_for_each(|path| output::spare_inputs(path, &args.formulas))?;
    let (mut out, mut all, mut exit) = (output::stdout(), Vec::new(), Exit::Answered);
    for input in &args.formulas {
        let measured = match measure(input, &args, common) {
            Ok(measured) => measured,
            Err(error) => {
                output::error(format_args!("{error:#}"));
                let is_late = matches!(error.downcast_ref(), Some(CostError::Sat(_)));
                exit = exit.max(if is_late { Exit::Undecided } else { Exit::BadInput });
                continue;
            }
        };
        if common.json {
            measured.iter().flatten().try_for_each(|line| output::json_line(&mut out, line))?;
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
    if let Some(path) = args.plot.filter(|_| !all.is_empty()) {
        replace_file(&path, |file| file.write_all(plot::svg(&cost::charts(&all)).as_bytes()))?;
    }
    Ok(exit)
}

fn measure(input: &Input, args: &Args, common: &Common) -> anyhow::Result<Vec<[Measurement; 3]>> {
    let (formula, domain, _) = args.reading.read(input)?.into_parts();
    let (file, rng) = (input.to_string(), &mut seeded(common.seed, 0));
    let workload = Workload::new(&formula, domain.width(), args.rows.get(), rng, common.deadline())
        .map_err(|error| anyhow::Error::new(error).context(file.clone()))?;
    let bar = output::progress(args.mask_rates.len()).with_message(file.clone());
    let rates = bar.wrap_iter(args.mask_rates.iter());
    let measured = rates.map(|&rate| workload.measure(&file, rate, rng, common.timeout)).collect();
    bar.finish_and_clear();
    Ok(measured)
}

fn print(out: &mut impl Write, measured: &[[Measurement; 3]]) -> io::Result<()> {
    let Some([first, ..]) = measured.first() else { return Ok(()) };
    let (variables, size) = (counted(first.variables, "variable"), counted(first.size, "literal"));
    writeln!(
        out,
        "{}: {variables}, {size}, {} at each rate",
        first.file,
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
