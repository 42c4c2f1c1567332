//! `autodidact query`.

mod learn;
mod measure;

use anyhow::Context;
use autodidact::formats::Input;
use autodidact::logic::{Class, MAX_VARIABLES};
use autodidact::query::{ConceptClass, QueryError};

use super::{Common, Exit, output};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  autodidact query learn --class conjunction --n 3 --oracles mem,equ --formula 'x1 & !x3'
  autodidact query measure --class conjunction --n 2 --all")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Learn(learn::Args),
    Measure(measure::Args),
}

const ORACLES_HELP: &str = "Any of mem, equ, sup, sub, dis and exh, and of wequ, wsup, wsub, wdis and \
    wexh, which give no counterexample; with commas between them";

#[derive(clap::Args)]
#[command(next_help_heading = "The class")]
struct ClassOptions {
    /// parity, conjunction, disjunction, dnf, cnf, read-once-dnf, read-once-cnf, term-dnf, threshold,
    /// decision-list or function; monotone- before any but parity allows unnegated attributes only
    #[arg(long, value_name = "CLASS")]
    class: Option<String>,
    /// The most literals in a term, clause or test; for term-dnf, the most terms
    #[arg(long, value_name = "K", requires = "class")]
    k: Option<usize>,
    /// The number of attributes
    #[arg(long, value_name = "N", value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(..=MAX_VARIABLES as u64))]
    n: Option<usize>,
    /// A truth table a line; character i is the value where x_j is bit j-1 of i
    #[arg(long, value_name = "FILE", conflicts_with = "class")]
    concepts: Option<Input>,
}

impl ClassOptions {
    fn named(&self) -> anyhow::Result<Option<Class>> {
        Ok(self.class.as_ref().map(|name| Class::parse(name, self.k)).transpose()?)
    }

    /// Lists the class. A named one has `attributes` attributes unless `--n` says otherwise.
    fn list(&self, attributes: Option<usize>) -> anyhow::Result<ConceptClass> {
        let Some(input) = &self.concepts else {
            let class = self.named()?.context("give a class: --class with --n, or --concepts")?;
            let attributes =
                self.n.or(attributes).context("--class needs --n, the number of attributes")?;
            return Ok(ConceptClass::named(class, attributes)?);
        };
        let class = ConceptClass::read(input.open()?)?;
        if let Some(n) = self.n.filter(|&n| n != class.attributes()) {
            anyhow::bail!(
                "--n is {n}, but {input} has truth tables for n = {}",
                class.attributes()
            );
        }
        Ok(class)
    }
}

pub fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let result = match args.command {
        Command::Learn(args) => learn::run(args, common),
        Command::Measure(args) => measure::run(args, common),
    };
    result.or_else(|error| {
        let exit = match error.downcast_ref() {
            Some(QueryError::OutOfTime) => Exit::Undecided,
            Some(QueryError::Solver(_)) => Exit::CheckFailed,
            _ => return Err(error),
        };
        output::error(error);
        Ok(exit)
    })
}

/// `1 query`, `2 queries`.
fn queries(count: usize) -> String {
    format!("{count} {}", if count == 1 { "query" } else { "queries" })
}
