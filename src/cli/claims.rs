//! `autodidact claims`.

use std::io;
use std::io::Write;
use std::time::Duration;

use console::{StyledObject, style};

use super::output;
use crate::claims;
use crate::claims::{Claim, ClaimResult, Context, Counterexample, Verdict};
use crate::cli::common::{Common, Exit};
use crate::error::Result;
use crate::formats::{Names, text};
use crate::run::Shard;
use crate::run::record::{stamped, write_line};
use crate::words::counted;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  autodidact claims\n  autodidact claims michael/thm-6.1")]
pub struct Args {
    /// Claims to show in detail; michael/cor-4.8 or hayashi names all under it [default: a table of all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// The range to cover: 1 takes seconds, and 3 is the widest
    #[arg(long, value_name = "N", default_value_t = claims::DEFAULT_SIZE)]
    size: usize,
    /// Check only part I of N of the claims
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Go on after a claim runs out of time, and give each of the rest its own --timeout
    #[arg(long)]
    keep_going: bool,
    /// Print the ids and statements, and check nothing
    #[arg(long)]
    list: bool,
}

pub fn run(args: Args, common: &Common) -> Result<Exit> {
    let in_shard = |&(index, _): &(usize, _)| args.shard.unwrap_or_default().contains(index);
    let selected = claims::select(&args.ids)?.into_iter().enumerate().filter(in_shard);
    let selected: Vec<&Claim> = selected.map(|(_, claim)| claim).collect();
    let mut out = output::stdout();
    if args.list {
        list(&mut out, &selected, common.json)?;
        return Ok(Exit::Answered);
    }
    let bar = output::progress(selected.len());
    let mut records = Vec::new();
    for claim in selected {
        bar.set_message(claim.id);
        let is_late =
            !args.keep_going && records.iter().any(|record: &ClaimResult| record.verdict.is_none());
        let deadline = common.deadline().within(is_late.then_some(Duration::ZERO));
        let context = Context { size: args.size, seed: common.seed, deadline };
        let record = ClaimResult {
            shard: args.shard,
            ..claim.run(&context).inspect_err(|_| bar.finish_and_clear())?
        };
        bar.suspend(|| {
            if common.json {
                write_line(&mut out, &stamped(&record))?;
            } else if !args.ids.is_empty() {
                write!(out, "{}", if records.is_empty() { "" } else { "\n" })?;
                detail(&mut out, &record)?;
            }
            out.flush()
        })?;
        bar.inc(1);
        records.push(record);
    }
    bar.finish_and_clear();
    if !common.json && args.ids.is_empty() {
        summary(&mut out, &records)?;
    }
    out.flush()?;
    let exit = |record: &ClaimResult| match record.verdict {
        None => Exit::Undecided,
        Some(_) if record.differs() => Exit::CheckFailed,
        Some(_) => Exit::Answered,
    };
    Ok(records.iter().map(exit).max().unwrap_or(Exit::Answered))
}

fn list(out: &mut impl Write, claims: &[&Claim], json: bool) -> io::Result<()> {
    if json {
        for Claim { id, statement, documented, .. } in claims {
            let line =
                serde_json::json!({"id": id, "statement": statement, "documented": documented});
            write_line(out, &line)?;
        }
    } else {
        let row = |claim: &&Claim| vec![claim.id.to_owned(), claim.statement.to_owned()];
        output::table(out, "<<", &claims.iter().map(row).collect::<Vec<_>>())?;
    }
    out.flush()
}

fn verdict(record: &ClaimResult) -> StyledObject<String> {
    match record.verdict {
        None => style("out of time".to_owned()).dim(),
        Some(verdict) if record.differs() => {
            style(format!("{verdict}, BUT DOCUMENTED AS {}", record.documented)).red().bold()
        }
        Some(verdict @ Verdict::Holds) => style(verdict.to_string()).green(),
        Some(verdict @ Verdict::Gap) => style(verdict.to_string()).yellow(),
        Some(verdict @ Verdict::Refuted) => style(verdict.to_string()).magenta(),
    }
}

fn summary(out: &mut impl Write, records: &[ClaimResult]) -> io::Result<()> {
    let mut rows = vec![["claim", "verdict", "cases", "statement"].map(str::to_owned).to_vec()];
    rows.extend(records.iter().map(|record| {
        let ClaimResult { id, cases, statement, .. } = record;
        vec![id.clone(), verdict(record).to_string(), cases.to_string(), statement.clone()]
    }));
    output::table(out, "<<><", &rows)?;
    let with = |verdict| records.iter().filter(|record| record.verdict == verdict).count();
    writeln!(
        out,
        "\n{} on {} cases: {} hold, {} with a gap, {} refuted, {} out of time; {} not as documented.",
        counted(records.len(), "claim"),
        records.iter().map(|record| record.cases).sum::<u64>(),
        with(Some(Verdict::Holds)),
        with(Some(Verdict::Gap)),
        with(Some(Verdict::Refuted)),
        with(None),
        records.iter().filter(|record| record.differs()).count(),
    )?;
    writeln!(
        out,
        "A finite run finds counterexamples and checks constructions; it proves nothing of larger sizes."
    )?;
    writeln!(
        out,
        "`autodidact claims ID` shows a claim's range, its counterexample and what rests on argument."
    )
}

fn detail(out: &mut impl Write, record: &ClaimResult) -> io::Result<()> {
    writeln!(out, "{}: {}", style(&record.id).bold(), verdict(record))?;
    field(out, "claim", &record.statement)?;
    field(out, "range", &record.range)?;
    field(out, "cases", &record.cases.to_string())?;
    record.notes.iter().try_for_each(|note| field(out, "found", note))?;
    field(out, "by argument", &record.argument)?;
    let mut cases = record.counterexample.iter().chain(&record.more_counterexamples);
    cases.try_for_each(|case| counterexample(out, case))
}

fn counterexample(out: &mut impl Write, case: &Counterexample) -> io::Result<()> {
    field(out, "counterexample", &case.description)?;
    field(out, "  cnf", &case.cnf.as_deref().unwrap_or("").trim_end().replace('\n', " / "))?;
    field(out, "  rows", &case.rows.join(" "))?;
    if let Some(formula) = &case.formula {
        field(out, "  formula", &text::display(formula, &Names::default()).to_string())?;
    }
    field(out, "  concepts", &case.concepts.join(" "))?;
    field(out, "  replay", case.replay.as_deref().unwrap_or(""))
}

fn field(out: &mut impl Write, name: &str, value: &str) -> io::Result<()> {
    if value.is_empty() { Ok(()) } else { writeln!(out, "  {name:<15} {value}") }
}
