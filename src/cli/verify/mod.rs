//! `autodidact verify`.

mod explain;
mod listing;

use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use itertools::Itertools;
use serde::Serialize;

use super::common::HeaderArgs;
use super::output;
use crate::cli::common::{Common, Exit, unlimited};
use crate::error::{Error, Result};
use crate::formats::Input;
use crate::reduce;
use crate::run::record::{stamped, write_line};
use crate::run::{Deadline, Shard};
use crate::verify::results::Limits;
use crate::verify::sweep::Sweep;
use crate::verify::{Options, SolverChoice, Verifier, isolate};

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
    /// A competition-format solver instead; {cnf} is the formula's file and {lrat} the proof's, {model} the answer's
    #[arg(long, value_name = "COMMAND", conflicts_with = "solver", value_parser = command)]
    solver_cmd: Option<SolverChoice>,
    /// A second solver that must give each formula the same answer
    #[arg(long, value_name = "NAME")]
    cross_check: Option<Embedded>,
    /// Save a certificate for each certified file, for `recheck`
    #[arg(long, value_name = "DIR")]
    certificates: Option<String>,
    /// Walk through each file: the rows, the hypothesis, the assignment
    #[arg(long, conflicts_with_all = ["results", "memory"])]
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

pub fn run(args: Args, common: &Common) -> Result<Exit> {
    if let Some(settings) = &args.worker {
        return work(settings, &Input::new(&args.paths[0]));
    }

    let options = Options {
        reductions: args.reductions.into_iter().unique().collect(),
        k: args.k,
        solver: args.solver_cmd.unwrap_or(args.solver.into()),
        cross_check: args.cross_check.map(Into::into),
        ignore_header: args.header.ignore_header,
        certificates: args.certificates.map(PathBuf::from),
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
            (std::env::current_exe()?, serde_json::json!([&options, limits]).to_string());
        return listing::show(&sweep, &options, common, |input| {
            isolate::run(
                Command::new(&program)
                    .args(["verify", "--worker", &settings, "--"])
                    .arg(input.path()),
                input,
                &options,
                unlimited(),
            )
        });
    }
    if args.explain {
        return walk_through(&sweep, &verifier, common);
    }
    listing::show(&sweep, &options, common, |input| {
        Ok(verifier.verify_file(input, common.deadline()))
    })
}

fn work(settings: &str, input: &Input) -> Result<Exit> {
    let (options, limits): (Options, Limits) =
        serde_json::from_str(settings).map_err(Error::invalid)?;
    isolate::confine(limits.memory)?;
    let deadline = Deadline::after(
        limits.timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
    );
    let mut out = output::stdout();
    write_line(&mut out, &options.verifier()?.verify_file(input, deadline))?;
    out.flush()?;
    Ok(Exit::Answered)
}

fn walk_through(sweep: &Sweep, verifier: &Verifier, common: &Common) -> Result<Exit> {
    #[derive(Serialize)]
    struct Explained<R> {
        #[serde(flatten)]
        result: R,
        explanation: String,
    }
    if common.json {
        console::set_colors_enabled(false);
    }
    let (mut out, mut exit) = (output::stdout(), Exit::Answered);
    for input in sweep.files() {
        let deadline = common.deadline();
        let cnf = match verifier.read(input, deadline) {
            Ok(cnf) => cnf,
            Err(error) => {
                exit = exit.max(output::failure(&error));
                continue;
            }
        };
        let (report, mut text) = (verifier.verify(&input.name(), &cnf, deadline), Vec::new());
        exit = exit.max(report.verdict.into());
        explain::write(&mut text, input, &cnf, verifier, &report)?;
        if common.json {
            let result = sweep.record(input, report, None);
            write_line(
                &mut out,
                &Explained {
                    result: stamped(&result),
                    explanation: String::from_utf8_lossy_owned(text),
                },
            )?;
        } else {
            out.write_all(&text)?;
        }
        out.flush()?;
    }
    Ok(exit)
}
