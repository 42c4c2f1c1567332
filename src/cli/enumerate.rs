//! `autodidact enumerate`.

use std::io::Write;

use autodidact::formats::{Names, text};
use autodidact::generate::concepts::{Concepts, MAX_FUNCTIONS};
use autodidact::logic::{Formula, bits};
use serde::Serialize;

use super::common::ClassArgs;
use super::{Common, Exit, output};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  autodidact enumerate --class decision-list --n 2
  autodidact enumerate --class monotone-function --n 5 --count")]
pub struct Args {
    #[command(flatten)]
    class: ClassArgs,
    /// The number of attributes
    #[arg(long, value_name = "N")]
    n: usize,
    /// Print only the number of functions
    #[arg(long)]
    count: bool,
    /// Print only the truth tables, as `query --concepts` reads them
    #[arg(long, conflicts_with_all = ["count", "json"])]
    tables: bool,
    /// Refuse a class with more functions than this
    #[arg(long, value_name = "N", default_value_t = MAX_FUNCTIONS)]
    limit: usize,
}

#[derive(Serialize)]
struct Count {
    class: String,
    k: Option<usize>,
    n: usize,
    functions: usize,
}

#[derive(Serialize)]
struct Function<'a> {
    table: &'a str,
    formula: &'a Formula,
}

pub fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let (class, n) = (args.class.class()?, args.n);
    let concepts = Concepts::at_most(class, n, args.limit)?;
    let mut out = output::stdout();
    let functions = concepts.len();
    if args.count && common.json {
        let count = Count { class: class.name(), k: class.family.k(), n, functions };
        output::json_line(&mut out, &count)?;
    } else if args.count {
        writeln!(out, "{functions}")?;
    } else {
        for (index, table) in concepts.tables().enumerate() {
            let digit = |example| if bits::contains(table, example) { '1' } else { '0' };
            let table: String = (0..1 << n).map(digit).collect();
            let formula = concepts.formula(index);
            if common.json {
                output::json_line(&mut out, &Function { table: &table, formula: &formula })?;
            } else if args.tables {
                writeln!(out, "{table}")?;
            } else {
                writeln!(out, "{table}  {}", text::display(&formula, &Names::default()))?;
            }
        }
    }
    out.flush()?;
    Ok(Exit::Answered)
}
