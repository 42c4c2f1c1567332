//! Arguments and printing, a file a command. The logic is in the library.

mod bench;
mod claims;
mod common;
mod data;
mod enumerate;
mod eval;
mod fit;

mod generate;
mod judge;
mod learn;
mod output;
mod plant;
mod query;
mod recheck;
mod reduce;
mod report;
mod shown;
mod signals;
mod simulate;
mod target;
mod verify;

use std::io::Write;
use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;

use clap::{CommandFactory, Parser, Subcommand};
use common::{Common, Exit};

use crate::error::{Error, Result};
use crate::run::record::{stamped, write_line};

/// Certified learning and evaluation of Boolean concepts from partial (0, 1, *) observations
#[derive(Parser)]
#[command(name = "autodidact", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

const AFTER_HELP: &str = "\
Example:
  autodidact gen cnf pigeonhole --holes 5 | autodidact verify -

Exit codes:
  0  answered, and every check held    2  bad usage or input
  1  a check failed                    3  undecided within the limits";

// Only the chosen command's options are built, since start-up is most of a small run.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Certify the hardness theorems on DIMACS files
    ///
    /// For each file and reduction, a proper learner gets the reduction's rows and nothing else. Its
    /// answer must match the SAT solver's, and every model, hypothesis and proof is checked.
    Verify(verify::Args),
    /// Check saved certificates, with no solver
    Recheck(recheck::Args),
    /// Write the rows that a reduction makes of a DIMACS file
    Reduce(reduce::Args),
    /// Give the exact value of a formula on each partial row: 0, 1, or * if its completions differ
    Eval(eval::Args),
    /// Measure what evaluation costs, by method and mask rate, on one thread
    Bench(bench::Args),
    /// Find a hypothesis that conflicts with no row, or prove that the class has none
    Learn(learn::Args),
    /// Find the rule of least cost for rows that no rule fits
    ///
    /// The cost is conflicts + A × abstentions + S × size. The search stops after 5 seconds, or after
    /// --timeout, with the best rule so far and a lower bound.
    Fit(fit::Args),
    /// Write a seeded formula or sample
    Gen(generate::Args),
    /// Measure learning curves under a masking process
    ///
    /// Each trial plants a concept, learns from masked rows, and scores the hypothesis on fresh ones.
    Simulate(simulate::Args),
    /// List or count the distinct functions of a class
    Enumerate(enumerate::Args),
    /// Check the papers' claims on every small case
    ///
    /// A claim holds, has a gap (its proof or algorithm fails as written, and a repair passes) or is
    /// refuted. The exit code is 1 only if a computed verdict differs from the documented one.
    Claims(claims::Args),
    /// Test your own learner or reduction against exact answers, and shrink what it gets wrong
    Judge(judge::Args),
    /// Learn a concept exactly by asking queries, or measure what that costs
    Query(query::Args),
    /// Merge result files into one self-contained HTML page
    ///
    /// With --json, print the merged results instead of the page.
    Report(report::Args),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  autodidact completions bash > autodidact.bash")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let Cli { command, common } = Cli::try_parse().unwrap_or_else(|usage| {
        let wants_json =
            std::env::args_os().take_while(|word| word != "--").any(|word| word == "--json");
        if wants_json && usage.use_stderr() {
            let error = usage
                .to_string()
                .split("\n\n")
                .next()
                .unwrap_or_default()
                .trim_prefix("error: ")
                .to_owned();
            _ = write_line(
                &mut output::Stdout,
                &stamped(&output::Failure { error, exit: 2, file: None, line: None }),
            );
        }
        usage.exit()
    });
    output::IS_JSON.store(common.json, Relaxed);
    let ended = signals::watch()
        .map_err(Error::from)
        .and_then(|()| common.start_threads())
        .and_then(|()| run(command, &common));
    let exit = ended.unwrap_or_else(|error| output::failure(&error));
    signals::finish();
    exit.code().into()
}

fn run(command: Command, common: &Common) -> Result<Exit> {
    match command {
        Command::Verify(args) => verify::run(args, common),
        Command::Recheck(args) => recheck::run(args, common),
        Command::Reduce(args) => reduce::run(args, common),
        Command::Eval(args) => eval::run(args, common),
        Command::Bench(args) => bench::run(args, common),
        Command::Learn(args) => learn::run(args, common),
        Command::Fit(args) => fit::run(args, common),
        Command::Gen(args) => generate::run(args, common),
        Command::Simulate(args) => simulate::run(args, common),
        Command::Enumerate(args) => enumerate::run(args, common),
        Command::Claims(args) => claims::run(args, common),
        Command::Judge(args) => judge::run(args, common),
        Command::Query(args) => query::run(args, common),
        Command::Report(args) => report::run(args, common),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "autodidact", &mut script);
            if common.json {
                let script = String::from_utf8_lossy(&script);
                write_line(
                    &mut output::Stdout,
                    &serde_json::json!({"shell": shell.to_string(), "script": script}),
                )?;
            } else {
                output::Stdout.write_all(&script)?;
            }
            Ok(Exit::Answered)
        }
    }
}
