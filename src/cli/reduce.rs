//! `autodidact reduce`.

use std::path::PathBuf;

use autodidact::formats::rows::{self, Format};
use autodidact::formats::{Input, dimacs};
use autodidact::reduce;
use clap::builder::PossibleValuesParser;

use super::common::HeaderArgs;
use super::{Common, Exit, output};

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

pub fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    anyhow::ensure!(!common.json, "reduce writes rows and has no --json; see --format");
    reduce::check_k([args.to.as_str()], args.k)?;
    let file = dimacs::read(args.file.open()?, args.header.header())?;
    let sample = reduce::named(&args.to, args.k)?.rows(&file.cnf)?;
    let format = args
        .format
        .or(args.out.as_ref().map(|path| Format::of(&Input::new(path))))
        .unwrap_or(Format::Obs);
    let cells = sample.len().saturating_mul(sample.width());
    anyhow::ensure!(
        format == Format::Sparse || cells <= MAX_DENSE_CELLS,
        "{}: {cells} cells is past the limit of {MAX_DENSE_CELLS}; --format sparse writes only those that are not 0",
        args.file
    );
    output::write_to(args.out.as_deref(), &[args.file], |out| rows::write(out, &sample, format))?;
    Ok(Exit::Answered)
}
