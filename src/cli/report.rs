//! `autodidact report`.

use std::path::PathBuf;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::output;
use crate::cli::common::{Common, Exit};
use crate::cli::target;
use crate::error::{Result, ensure};
use crate::formats::{Input, Source};
use crate::report::Results;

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

pub fn run(args: Args, common: &Common) -> Result<Exit> {
    let (mut results, deadline) = (Results::default(), common.deadline());
    for input in &args.inputs {
        results.read(input.open_until(deadline)?)?;
    }
    ensure!(
        results.merged().next().is_some(),
        "{}: no results",
        itertools::join(&args.inputs, ", ")
    );
    results
        .missing_shards()
        .iter()
        .for_each(|missing| output::note(format_args!("note: {missing}")));
    match args.out.as_deref() {
        Some(path) if common.json => {
            target::spare_inputs(path, &args.inputs)?;
            target::check_name(path, &["jsonl", "json"])?;
            ensure!(
                target::results(path).is_none_or(|old| supersede(&results, &old)),
                "{}: the output would replace results that the inputs lack",
                Input::new(path)
            );
        }
        path => target::check(path, &["html", "htm"], &args.inputs)?,
    }
    output::printed(target::write(args.out.as_deref(), deadline, |out| {
        Ok(if common.json {
            results.merged().try_for_each(|line| writeln!(out, "{line}"))
        } else {
            out.write_all(results.html().as_bytes())
        }?)
    }))
}

/// Whether the file `old` would add nothing to `results`, as when it is an earlier merge of the same runs.
fn supersede(results: &Results, old: &Input) -> bool {
    let (mut both, kept) = (Results::default(), results.merged().collect::<FxHashSet<_>>());
    let new = Source::from_text("", results.merged().join("\n"));
    old.open().and_then(|old| both.read(old)).and_then(|()| both.read(new)).is_ok()
        && both.merged().all(|line| kept.contains(&line))
}
