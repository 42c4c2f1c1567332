//! `autodidact verify`.

mod explain;
mod listing;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Command;

use anyhow::Context;
use autodidact::formats::Input;
use autodidact::formats::dimacs::{self, Header};
use autodidact::shard::Shard;
use autodidact::verify::sweep::Sweep;
use autodidact::verify::{Limits, Options, SolverChoice, Verifier, isolate};
use autodidact::{process, reduce};
use clap::builder::PossibleValuesParser;
use itertools::Itertools;

use super::common::HeaderArgs;
use super::{Common, Exit, output};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  autodidact verify instances/
  autodidact verify instances/tiny.cnf --explain
  autodidact verify satlib/ --timeout 60 --results results.jsonl --certificates proofs/")]
pub struct Args {
    /// DIMACS files, folders of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The reductions to check; repeat the option for several
    #[arg(long = "reduction", value_name = "NAME", value_delimiter = ',', default_values = &reduce::NAMES[..2],
        value_parser = PossibleValuesParser::new(reduce::NAMES))]
    reductions: Vec<String>,
    /// The most literals in a term or clause of the read-once reductions [default: 2]
    #[arg(long, value_name = "K")]
    k: Option<usize>,
    /// The embedded solver
    #[arg(long, value_name = "NAME", default_value = "cadical")]
    solver: Embedded,
    /// A competition-format solver instead; {cnf} is the formula's file and {lrat} the proof's
    #[arg(long, value_name = "COMMAND", conflicts_with = "solver", value_parser = command)]
    solver_cmd: Option<SolverChoice>,
    /// A second solver that must give each formula the same answer
    #[arg(long, value_name = "NAME")]
    cross_check: Option<Embedded>,
    /// Save a certificate for each certified file, for `recheck`
    #[arg(long, value_name = "DIR")]
    certificates: Option<PathBuf>,
    /// Walk through each file: the rows, the hypothesis, the assignment
    #[arg(long, conflicts_with_all = ["json", "results", "memory"])]
    explain: bool,
    #[command(flatten)]
    header: HeaderArgs,
    /// Append a JSON line a file, and skip the files that are done
    #[arg(long, value_name = "FILE", help_heading = "Sweeps")]
    results: Option<PathBuf>,
    /// Memory allowed for each file, such as 500M or 4G; a plain number counts M
    #[arg(long, value_name = "SIZE", value_parser = bytes, help_heading = "Sweeps")]
    memory: Option<u64>,
    /// Take only part I of N of the files, counting from 1
    #[arg(long, value_name = "I/N", default_value_t, help_heading = "Sweeps")]
    shard: Shard,
    /// Verify one file for a parent process, with these settings as JSON
    #[arg(long, hide = true)]
    worker: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Embedded {
    Cadical,
    Varisat,
}

impl From<Embedded> for SolverChoice {
    fn from(solver: Embedded) -> Self {
        match solver {
            Embedded::Cadical => Self::Cadical,
            Embedded::Varisat => Self::Varisat,
        }
    }
}

fn command(text: &str) -> Result<SolverChoice, &'static str> {
    let words = shlex::split(text).ok_or("a quote is not closed")?;
    let (program, arguments) = words.split_first().ok_or("the command is empty")?;
    Ok(SolverChoice::Command(program.clone(), arguments.to_vec()))
}

fn bytes(text: &str) -> Result<u64, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let megabytes = match unit.to_ascii_uppercase().as_str() {
        "" | "M" | "MB" | "MIB" => Some(1.0),
        "G" | "GB" | "GIB" => Some(1024.0),
        _ => None,
    };
    let megabytes =
        number.trim().parse::<f64>().ok().zip(megabytes).map(|(number, unit)| number * unit);
    let megabytes =
        megabytes.filter(|&size| size >= 1.0).ok_or("expected a size such as 500M or 4G")?;
    Ok((megabytes * f64::from(1 << 20)) as u64)
}

pub fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    if let Some(settings) = &args.worker {
        return work(settings, &Input::new(&args.paths[0]));
    }
    reduce::check_k(args.reductions.iter().map(String::as_str), args.k)?;
    let options = Options {
        reductions: args.reductions.into_iter().unique().collect(),
        k: args.k,
        solver: args.solver_cmd.unwrap_or(args.solver.into()),
        cross_check: args.cross_check.map(Into::into),
        ignore_header: args.header.header() == Header::Ignore,
        certificates: args.certificates,
    };
    let limits =
        Limits { timeout: common.timeout.map(|limit| limit.as_secs_f64()), memory: args.memory };
    let verifier = options.verifier()?;
    let mut sweep = Sweep::new(&args.paths, args.shard, options.clone(), limits);
    if let Some(path) = &args.results {
        sweep = sweep.resume(path)?;
    }
    if args.results.is_some() || args.memory.is_some() {
        let (program, settings) =
            (std::env::current_exe()?, serde_json::to_string(&(&options, limits))?);
        return listing::show(&sweep, &options, common, |input| {
            isolate::run(
                Command::new(&program)
                    .args(["verify", "--worker", &settings, "--"])
                    .arg(input.path()),
            )
        });
    }
    guard_children(&options)?;
    if args.explain {
        return walk_through(&sweep, &verifier, limits);
    }
    listing::show(&sweep, &options, common, |input| {
        Ok(verifier.verify_file(input, limits.deadline()))
    })
}

fn guard_children(options: &Options) -> io::Result<()> {
    if matches!(options.solver, SolverChoice::Command(..)) {
        process::kill_groups_on_signal()
    } else {
        Ok(())
    }
}

fn work(settings: &str, input: &Input) -> anyhow::Result<Exit> {
    let (options, limits): (Options, Limits) =
        serde_json::from_str(settings).context("--worker")?;
    guard_children(&options)?;
    isolate::confine(limits)?;
    let mut out = output::stdout();
    output::json_line(&mut out, &options.verifier()?.verify_file(input, limits.deadline()))?;
    out.flush()?;
    Ok(Exit::Answered)
}

fn walk_through(sweep: &Sweep, verifier: &Verifier, limits: Limits) -> anyhow::Result<Exit> {
    let (mut out, mut exit) = (output::stdout(), Exit::Answered);
    for input in sweep.files() {
        match input.open().and_then(|source| dimacs::read(source, verifier.header)) {
            Ok(file) => {
                let report =
                    verifier.verify_named(&input.to_string(), &file.cnf, limits.deadline());
                explain::write(&mut out, input, &file.cnf, verifier, &report)?;
                out.flush()?;
                exit = exit.max(report.verdict.into());
            }
            Err(error) => {
                output::error(error);
                exit = exit.max(Exit::BadInput);
            }
        }
    }
    Ok(exit)
}
