//! `autodidact enumerate`.

use serde::Serialize;

use super::common::ClassArgs;
use super::output;
use crate::cli::common::{Common, Exit};
use crate::cli::target;
use crate::error::Result;
use crate::formats::{Names, text};
use crate::generate::concepts::{Concepts, MAX_FUNCTIONS};
use crate::logic::{Formula, bits};
use crate::run::record::write_line;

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
    #[arg(long, conflicts_with = "count")]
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
    #[serde(skip_serializing_if = "Option::is_none")]
    formula: Option<&'a Formula>,
}

pub fn run(args: Args, common: &Common) -> Result<Exit> {
    let (class, n) = (args.class.class()?, args.n);
    let deadline = common.deadline();
    let concepts = Concepts::at_most(class, n, args.limit, deadline)?;
    output::printed(target::write(None, deadline, |mut out| {
        let functions = concepts.len();
        if args.count && common.json {
            let count = Count { class: class.name(), k: class.family.k(), n, functions };
            write_line(&mut out, &count)?;
        } else if args.count {
            writeln!(out, "{functions}")?;
        } else {
            for (index, table) in concepts.tables().enumerate() {
                let digit = |example| if bits::contains(table, example) { '1' } else { '0' };
                let table: String = (0..1 << n).map(digit).collect();
                let formula = concepts.formula(index);
                if common.json {
                    write_line(
                        &mut out,
                        &Function { table: &table, formula: (!args.tables).then_some(&formula) },
                    )?;
                } else if args.tables {
                    writeln!(out, "{table}")?;
                } else {
                    writeln!(out, "{table}  {}", text::display(&formula, &Names::default()))?;
                }
            }
        }
        Ok(())
    }))
}
