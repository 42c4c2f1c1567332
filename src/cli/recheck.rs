//! `autodidact recheck`.

use std::io::Write;
use std::path::PathBuf;

use autodidact::verify::{Verdict, certificate};
use console::style;
use rayon::prelude::*;

use super::output::{self, counted};
use super::{Common, Exit};

#[derive(clap::Args)]
#[command(after_help = "Example:
  autodidact verify instances/ --certificates proofs/ && autodidact recheck proofs/")]
pub struct Args {
    /// A folder written by `verify --certificates`, or one certificate in it
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let folders = certificate::find(&args.folder)?;
    let bar = output::progress(folders.len());
    let recheck = |folder: &PathBuf| certificate::recheck(folder, common.deadline());
    let results: Vec<_> = folders.par_iter().map(recheck).inspect(|_| bar.inc(1)).collect();
    bar.finish_and_clear();

    let mut out = output::stdout();
    if common.json {
        results.iter().try_for_each(|result| output::json_line(&mut out, result))?;
    } else {
        let lines = results.iter().map(|result| {
            let verdict = match result.verdict {
                Verdict::Agree => style("certified").green(),
                Verdict::Disagree => style("rejected").red().bold(),
                other => style(other.name()).yellow(),
            };
            vec![result.certificate.clone(), result.status.name().to_owned(), verdict.to_string()]
        });
        output::table(&mut out, "<<<", &lines.collect::<Vec<_>>())?;
        let certified = results.iter().filter(|result| result.certified).count();
        writeln!(out, "\n{certified} of {} certified", counted(results.len(), "certificate"))?;
    }
    out.flush()?;
    for result in &results {
        result
            .cause
            .iter()
            .for_each(|cause| output::error(format_args!("{}: {cause}", result.certificate)));
    }
    Ok(results.iter().map(|result| result.verdict.into()).max().unwrap_or(Exit::Answered))
}
