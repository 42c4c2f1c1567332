//! `autodidact simulate`.

use std::io;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use super::common::ClassArgs;
use super::output;
use crate::cli::common::{Common, Exit, goal, seconds, unlimited};
use crate::cli::plant::{PlantArgs, with_sensors};
use crate::cli::target;
use crate::error::Result;
use crate::generate::sample;
use crate::report::plot;
use crate::run::Shard;
use crate::run::record::{stamped, write_line};
use crate::simulate::{CurvePoint, Setting, Simulation};
use crate::words::counted;

#[derive(clap::Args)]
#[command(after_help = with_sensors(
    "Example:\n  autodidact simulate --class conjunction --n 20 --sensor bernoulli:0.3 --plot curves.svg"
))]
pub struct Args {
    #[command(flatten)]
    class: ClassArgs,
    #[command(flatten)]
    plant: PlantArgs,

    /// The sample sizes
    #[arg(
        long,
        value_name = "M",
        value_delimiter = ',',
        default_value = "10,20,50,100,200,500,1000"
    )]
    rows: Vec<usize>,
    /// Runs at each size
    #[arg(long, value_name = "N", default_value_t = 20)]
    trials: usize,
    /// Fresh rows on which each run is scored
    #[arg(long, value_name = "N", default_value_t = 2000)]
    test_rows: usize,
    /// The rate that the Occam sample size is for
    #[arg(long, value_name = "RATE", default_value_t = 0.1)]
    epsilon: f64,
    /// The probability with which the bounds may fail
    #[arg(long, value_name = "P", default_value_t = 0.05)]
    delta: f64,
    /// Take the first hypothesis that fits, and not a small one
    #[arg(long, conflicts_with = "minimal")]
    any: bool,
    /// Take a smallest hypothesis
    #[arg(long)]
    minimal: bool,
    /// Time allowed for each trial; --timeout is for the whole run
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    trial_timeout: Option<Duration>,
    /// Also draw the curves
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Run only part I of N of the sample sizes
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

pub fn run(args: Args, common: &Common) -> Result<Exit> {
    target::check(args.plot.as_deref(), &["svg"], args.plant.inputs())?;
    let (concept, attributes) = args.plant.concept()?;
    let simulation = Simulation {
        class: args.class.class()?,
        attributes,
        relevant: args.plant.relevant,
        concept,
        density: args.plant.density,
        sensor: args.plant.sensor()?,
        goal: goal(args.any, args.minimal),
        trials: args.trials,
        test_rows: args.test_rows,
        epsilon: args.epsilon,
        delta: args.delta,
        seed: common.seed,
        deadline: common.deadline().each(args.trial_timeout),
    };
    let setting = simulation.setting()?;
    args.rows.iter().try_for_each(|&rows| sample::check_size(attributes, rows))?;
    let sizes = args
        .rows
        .iter()
        .enumerate()
        .filter(|&(index, _)| args.shard.unwrap_or_default().contains(index));
    let (mut out, bar) = (output::stdout(), output::progress(sizes.clone().count()));
    let mut records = Vec::new();
    for (_, &rows) in sizes {
        let record = CurvePoint { shard: args.shard, ..simulation.point(rows)? };
        unlimited().check()?;
        if common.json {
            bar.suspend(|| write_line(&mut out, &stamped(&record)).and_then(|()| out.flush()))?;
        }
        bar.inc(1);
        records.push(record);
    }
    bar.finish_and_clear();
    // Each is tried even if the other fails, so that the results are not lost.
    let drawn = target::save(args.plot.as_deref(), || plot::curves(&records));
    let printed = if common.json { Ok(()) } else { print(&mut out, &setting, &records) };
    drawn?;
    printed?;
    Ok(if records.iter().any(|record| record.undecided > 0) {
        Exit::Undecided
    } else {
        Exit::Answered
    })
}

fn print(out: &mut impl Write, setting: &Setting, records: &[CurvePoint]) -> io::Result<()> {
    let Setting { class, attributes, sensor, trials, epsilon, delta, concealment, .. } = setting;
    let [attributes, trials] =
        [(attributes, "attribute"), (trials, "trial")].map(|(&count, noun)| counted(count, noun));
    writeln!(out, "{class} on {attributes}, sensor {sensor}, {trials} a size")?;
    match &setting.exact_concealment {
        Some(exact) => writeln!(out, "concealment: exactly {exact}")?,
        None => writeln!(out, "concealment: at most {concealment}")?,
    }
    let size = |rows: Option<f64>| match rows {
        Some(rows) if rows < 1e12 => format!("{rows} rows"),
        Some(rows) => format!("{rows:.2e} rows"),
        None => "no bound".to_owned(),
    };
    let [conflicts, errors] = [setting.occam_sample_size, setting.accurate_sample_size].map(size);
    writeln!(
        out,
        "Occam sample size for ε = {epsilon}, δ = {delta}: {conflicts} for conflicts, {errors} for errors\n"
    )?;
    let header =
        ["rows", "conflict", "Occam bound", "error", "Thm 2.2 bound", "abstention", "undecided"];
    let mut table = vec![header.map(str::to_owned).to_vec()];
    for &CurvePoint { rows, rates, occam_bound, error_bound, undecided, .. } in records {
        let shares = [
            rates.map(|rates| rates.conflict),
            Some(occam_bound),
            rates.map(|rates| rates.error),
            error_bound,
            rates.map(|rates| rates.abstention),
        ];
        let shares =
            shares.map(|share| share.map_or("-".to_owned(), |share| format!("{share:.4}")));
        table.push([&[rows.to_string()][..], &shares, &[undecided.to_string()]].concat());
    }
    output::table(out, ">>>>>>>", &table)?;
    out.flush()
}
