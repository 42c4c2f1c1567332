//! `autodidact report`.

use std::path::PathBuf;

use autodidact::formats::Input;
use autodidact::report::Results;

use super::{Common, Exit, output};

#[derive(clap::Args)]
#[command(after_help = "Example:
  autodidact verify instances/ --results results.jsonl
  autodidact report results.jsonl --out report.html")]
pub struct Args {
    /// Result files, or the --json output of verify, claims, bench and simulate
    #[arg(required = true, value_name = "RESULTS")]
    inputs: Vec<Input>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let mut results = Results::default();
    for input in &args.inputs {
        results.read(input.open()?)?;
    }
    anyhow::ensure!(
        results.merged().next().is_some(),
        "{}: no results",
        itertools::join(&args.inputs, ", ")
    );
    results
        .missing_shards()
        .iter()
        .for_each(|missing| output::note(format_args!("note: {missing}")));
    output::write_to(args.out.as_deref(), &args.inputs, |mut out| {
        if common.json {
            results.merged().try_for_each(|record| output::json_line(&mut out, &record))
        } else {
            out.write_all(results.html().as_bytes())
        }
    })?;
    Ok(Exit::Answered)
}
