//! `autodidact recheck`.

use std::io::Write;
use std::path::PathBuf;

use console::style;

use super::output;
use crate::cli::common::{Common, Exit};
use crate::error::Result;
use crate::run::record::write_line;
use crate::verify::Verdict;
use crate::words::{counted, printable};

#[derive(clap::Args)]
#[command(after_help = "Example:
  autodidact verify instances/ --certificates proofs/ && autodidact recheck proofs/")]
pub struct Args {
    /// A folder written by `verify --certificates`, or one certificate in it
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: Args, common: &Common) -> Result<Exit> {
    let bar = output::progress(1).with_message("checking");
    let results = crate::recheck(&args.folder, common.each())?;
    bar.finish_and_clear();

    let mut out = output::stdout();
    if common.json {
        results.iter().try_for_each(|result| write_line(&mut out, result))?;
    } else {
        let lines = results.iter().map(|result| {
            let verdict = match result.verdict {
                Verdict::Agree => style("certified").green(),
                Verdict::Disagree => style("rejected").red().bold(),
                other => style(other.name()).yellow(),
            };
            vec![
                printable(&result.certificate).into(),
                result.status.name().to_owned(),
                verdict.to_string(),
            ]
        });
        output::table(&mut out, "<<<", &lines.collect::<Vec<_>>())?;
        let certified = results.iter().filter(|result| result.certified).count();
        writeln!(out, "\n{certified} of {} certified", counted(results.len(), "certificate"))?;
    }
    out.flush()?;
    for result in &results {
        result.cause.iter().for_each(|cause| {
            output::error(format_args!("{}: {cause}", printable(&result.certificate)))
        });
    }
    Ok(results.iter().map(|result| result.verdict.into()).max().unwrap_or(Exit::Answered))
}
