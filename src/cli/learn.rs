//! `autodidact learn`.

use std::io;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;

use super::common::{ClassArgs, seconds};
use super::data::DataArgs;
use super::output;
use crate::class::Class;
use crate::cli::common::{Common, Exit, goal};
use crate::cli::data;
use crate::cli::shown::Shown;
use crate::error::Result;
use crate::formats::Input;
use crate::formats::table::Table;
use crate::jobs::{Holdout, LearnOptions, Learning};
use crate::learn::{Algorithm, Goal};
use crate::run::record::write_line;
use crate::words::counted;

/// The rows of a clash are shown, and not only numbered, up to this many rows and attributes.
const SHOWN: (usize, usize) = (20, 100);

#[derive(clap::Args)]
#[command(after_help = "Examples:
  autodidact learn rows.obs --class conjunction
  autodidact learn votes.csv --target party --class term-dnf --k 3 --out rule.json

For rows with noise, which no hypothesis fits, see `autodidact fit`.")]
pub struct Args {
    /// Labelled rows or a table; - is standard input
    #[arg(value_name = "DATA")]
    input: Input,
    #[command(flatten)]
    class: ClassArgs,
    /// Take the first hypothesis that fits, however large
    #[arg(long, group = "method")]
    any: bool,
    /// Prove that no smaller hypothesis fits
    #[arg(long, group = "method")]
    minimal: bool,
    /// Run one algorithm of the paper in place of the complete learner: winnow (thresholds), or
    /// relevant or relevant-proper (term-dnf, where rows hide the irrelevant attributes)
    #[arg(long, value_name = "NAME", group = "method")]
    learner: Option<Algorithm>,
    /// Save the hypothesis, with the table's column coding, for `autodidact eval`
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Time allowed for narrowing a "none" down to a minimal set of rows
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "30")]
    clash_time: Duration,
    /// Keep this share of the rows from the learner, and bound the conflict rate on them (Hoeffding)
    #[arg(long, value_name = "FRACTION", help_heading = "Guarantees")]
    holdout: Option<f64>,
    /// Say how many rows guarantee an error rate of at most this (Occam)
    #[arg(long, value_name = "RATE", help_heading = "Guarantees")]
    epsilon: Option<f64>,
    /// The probability that a guarantee fails
    #[arg(long, value_name = "P", default_value_t = 0.05, help_heading = "Guarantees")]
    delta: f64,
    /// The concealment of the masking process, for --epsilon
    #[arg(long, value_name = "DEGREE", default_value_t = 0.0, requires = "epsilon")]
    #[arg(help_heading = "Guarantees")]
    concealment: f64,
    #[command(flatten)]
    data: DataArgs,
}

pub fn run(args: Args, common: &Common) -> Result<Exit> {
    let Args { learner, clash_time, holdout, epsilon, delta, concealment, .. } = args;
    let (class, deadline, goal) =
        (args.class.class()?, common.deadline(), goal(args.any, args.minimal));
    let options = LearnOptions {
        goal,
        learner,
        clash_time,
        holdout,
        epsilon,
        delta,
        concealment,
        seed: common.seed,
        reading: args.data.reading(),
    };
    let rows = data::load(&args.input, &options.reading, args.out.as_deref(), common)?;
    let found = crate::learn(rows, class, &options, deadline)?;
    // The rule is printed even if it cannot be saved.
    let saved = match (&args.out, found.model()) {
        (Some(path), Some(model)) => model.save(path).map_err(|error| error.about("cannot write")),
        (Some(path), None) => {
            output::note(format_args!(
                "{} is not written: there is no hypothesis",
                Input::new(path)
            ));
            Ok(())
        }
        (None, _) => Ok(()),
    };
    let mut out = output::stdout();
    if common.json {
        write_line(&mut out, &found)?
    } else {
        print(&mut out, &found, class, &options)?
    }
    out.flush()?;
    let is_open = found.reason.is_some() || found.rule.is_some() && args.minimal && !found.minimal;
    saved.map(|()| if is_open { Exit::Undecided } else { Exit::Answered })
}

fn print(
    out: &mut impl Write,
    found: &Learning,
    class: Class,
    options: &LearnOptions,
) -> io::Result<()> {
    Shown(&found.data).describe(out)?;
    if let Some(rule) = &found.rule {
        Shown(&found.data).print(out, rule, &[])?;
        match (found.proper, options.goal, found.minimal) {
            (Some(false), ..) => writeln!(out, "improper: this is not in the class {class}")?,
            (_, Goal::Minimal, true) => writeln!(out, "no smaller {class} fits")?,
            (_, Goal::Minimal, false) => writeln!(out, "undecided: a smaller {class} may fit")?,
            _ => {}
        }
    }
    if let Some(rows) = &found.clash {
        let remark = if found.minimal { "each is needed" } else { "fewer may do" };
        writeln!(
            out,
            "\nnone: no {class} fits the {} below ({remark})\n",
            counted(rows.len(), "row")
        )?;
        print_rows(out, rows, &found.data)?;
    }
    if let Some(reason) = &found.reason {
        writeln!(out, "\nunknown: {reason}")?;
    }
    let confidence = 1.0 - options.delta;
    if let Some(Holdout { rows, score, conflict_rate_bound: bound }) = &found.holdout {
        let (rows, conflicts) = (counted(*rows, "row"), counted(score.conflicts, "conflict"));
        writeln!(out, "held out: {conflicts} and {} correct in {rows}", score.correct)?;
        writeln!(out, "with probability {confidence}, the conflict rate is at most {bound:.4}")?;
    }
    if let (Some(rows), Some(epsilon)) = (found.sample_size, options.epsilon) {
        let rows = if rows < 1e15 { rows.to_string() } else { format!("{rows:.2e}") };
        let promise = format_args!("an error rate of at most {epsilon}");
        writeln!(out, "with probability {confidence}, {rows} rows give {promise}")?;
    }
    Ok(())
}

fn print_rows(
    out: &mut impl Write,
    numbers: &[usize],
    Table { sample, coding, .. }: &Table,
) -> io::Result<()> {
    // Without the cuts, the attributes would not show why the rows clash.
    if numbers.len() > SHOWN.0 || sample.width() > SHOWN.1 || coding.numeric().0 > 0 {
        return numbers.chunks(12).try_for_each(|line| {
            writeln!(
                out,
                "  {}{}",
                if coding.is_absent() { "" } else { "rows " },
                line.iter().format(" ")
            )
        });
    }
    let line = |&number: &usize| {
        vec![
            "  row".to_owned(),
            number.to_string(),
            format!("{}|{}", sample.row(number - 1), sample.labels()[number - 1]),
        ]
    };
    output::table(out, "<><", &numbers.iter().map(line).collect_vec())
}
