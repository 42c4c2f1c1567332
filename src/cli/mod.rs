//! Arguments and printing, a file a command. The logic is in the library.

mod bench;
mod claims;
mod common;
mod data;
mod enumerate;
mod eval;
mod fit;
mod gen_sample;
mod generate;
mod judge;
mod learn;
mod output;
mod query;
mod recheck;
mod reduce;
mod report;
mod simulate;
mod verify;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use common::{Common, Exit};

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

#[derive(Subcommand)]
enum Command {
    Verify(verify::Args),
    Recheck(recheck::Args),
    Reduce(reduce::Args),
    Eval(eval::Args),
    Bench(bench::Args),
    Learn(learn::Args),
    Fit(fit::Args),
    Gen(generate::Args),
    Simulate(simulate::Args),
    Enumerate(enumerate::Args),
    Claims(claims::Args),
    Judge(judge::Args),
    Query(query::Args),
    Report(report::Args),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  autodidact completions bash > autodidact.bash")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    let Cli { command, common } = Cli::parse();
    match common.start_threads().and_then(|()| run(command, &common)) {
        Ok(exit) => exit.into(),
        Err(error) if output::is_closed_pipe(&error) => Exit::Answered.into(),
        Err(error) => {
            output::error(format_args!("{error:#}"));
            Exit::BadInput.into()
        }
    }
}

fn run(command: Command, common: &Common) -> anyhow::Result<Exit> {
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
            io::Write::write_all(&mut io::stdout(), &script)?;
            Ok(Exit::Answered)
        }
    }
}
