//! `autodidact reduce`.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;

use super::common::HeaderArgs;
use super::output;
use crate::cli::common::{Common, Exit};
use crate::cli::data::RowPrinter;
use crate::cli::target;
use crate::error::{Result, ensure};
use crate::formats::Input;
use crate::formats::rows::Format;
use crate::jobs::ReduceOptions;
use crate::reduce;
use crate::run::record::write_line;
use crate::words::name_of;

/// Rows with every cell written out are quadratic in the formula, and past this would fill a disk.
const MAX_DENSE_CELLS: usize = 1 << 33;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  autodidact reduce instances/tiny.cnf --to parity
  autodidact reduce large.cnf --to monotone-decision-list --out rows.sparse")]
pub struct Args {
    /// A DIMACS file, or - for standard input
    file: Input,
    /// The reduction
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(reduce::NAMES))]
    to: String,
    /// The most literals in a term or clause of the read-once reductions [default: 2]
    #[arg(long, value_name = "K")]
    k: Option<usize>,
    /// obs, csv or sparse [default: the extension of --out, else obs]
    #[arg(long, value_name = "FORMAT")]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    header: HeaderArgs,
}

pub fn run(args: Args, common: &Common) -> Result<Exit> {
    let (path, deadline) = (args.out.as_deref().filter(|&path| path != "-"), common.deadline());
    let is_json = common.json && path.is_none();
    ensure!(
        !is_json || args.format.is_none(),
        "--json and --format each choose the format; give one, or add --out"
    );
    let named = ["obs", "sparse", "cubes", "csv", "tsv", "arff"];
    target::check(path, if args.format.is_some() { &[] } else { &named }, [&args.file])?;
    let options = ReduceOptions { k: args.k, ignore_header: args.header.ignore_header };
    let sample = crate::reduce(args.file.clone(), &args.to, &options, deadline)?;
    let format = args.format.or(path.map(|path| Format::of(&path.into()))).unwrap_or(Format::Obs);
    let cells = sample.len().saturating_mul(sample.width());
    ensure!(
        format == Format::Sparse || cells <= MAX_DENSE_CELLS,
        "{}: {cells} cells is past the limit of {MAX_DENSE_CELLS}; --format sparse writes only those that are not 0",
        args.file
    );
    output::printed(target::write(path, deadline, |out| {
        RowPrinter::whole(out, &sample, (!is_json).then_some(format))
    }))?;
    if let Some(path) = path.filter(|_| common.json) {
        write_line(
            &mut output::Stdout,
            &serde_json::json!({"file": name_of(path), "attributes": sample.width(), "written": sample.len()}),
        )?;
    }
    Ok(Exit::Answered)
}
