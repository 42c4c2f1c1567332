//! `autodidact query`.

mod learn;
mod measure;

use crate::class::Class;
use crate::cli::common::{Common, Exit, K_HELP, classes};
use crate::error::{Error, Result, ensure};
use crate::formats::Input;
use crate::logic::MAX_VARIABLES;
use crate::query::ConceptClass;
use crate::run::Deadline;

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
    #[arg(long, value_name = "CLASS", help = classes())]
    class: Option<String>,
    #[arg(long, value_name = "K", help = K_HELP, requires = "class")]
    k: Option<usize>,
    /// The number of attributes
    #[arg(long, value_name = "N", value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(..=MAX_VARIABLES as u64))]
    n: Option<usize>,
    /// A truth table a line; character i is the value where x_j is bit j-1 of i
    #[arg(long, value_name = "FILE", conflicts_with = "class")]
    concepts: Option<Input>,
}

impl ClassOptions {
    fn named(&self) -> Result<Option<Class>> {
        self.class.as_ref().map(|name| Class::parse(name, self.k)).transpose()
    }

    /// Lists the class. A named one has `attributes` attributes unless `--n` says otherwise.
    fn list(&self, attributes: Option<usize>, deadline: Deadline) -> Result<ConceptClass> {
        let Some(input) = &self.concepts else {
            let class = self
                .named()?
                .ok_or_else(|| Error::invalid("give a class: --class with --n, or --concepts"))?;
            let attributes = self
                .n
                .or(attributes)
                .ok_or_else(|| Error::invalid("--class needs --n, the number of attributes"))?;
            return Ok(ConceptClass::named(class, attributes, deadline)?);
        };
        let class = ConceptClass::read(input.open_until(deadline)?)?;
        let (n, own) = (self.n.unwrap_or(class.attributes()), class.attributes());
        ensure!(n == own, "--n is {n}, but {input} has truth tables for n = {own}");
        Ok(class)
    }
}

pub fn run(args: Args, common: &Common) -> Result<Exit> {
    match args.command {
        Command::Learn(args) => learn::run(args, common),
        Command::Measure(args) => measure::run(args, common),
    }
}

/// `1 query`, `2 queries`.
fn queries(count: usize) -> String {
    format!("{count} {}", if count == 1 { "query" } else { "queries" })
}
