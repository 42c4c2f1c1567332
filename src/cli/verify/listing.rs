//! The line that `verify` prints for each file, and its closing summary.

use std::io::Write;
use std::time::Instant;

use console::{StyledObject, measure_text_width, style};
use itertools::Itertools;

use crate::cli::common::{Common, Exit, unlimited};
use crate::cli::output;
use crate::error::Result;
use crate::formats::Input;
use crate::run::record::{stamped, write_line};
use crate::verify::sweep::{Finished, Sweep};
use crate::verify::{Options, Report, Status, Verdict};
use crate::words::{counted, printable};

pub fn show(
    sweep: &Sweep,
    options: &Options,
    common: &Common,
    verify: impl Fn(&Input) -> Result<Report> + Sync,
) -> Result<Exit> {
    let (mut out, start) = (output::stdout(), Instant::now());
    let name_width =
        sweep.files().map(|input| measure_text_width(&input.to_string())).fold(4, usize::max);
    let lines = Lines { name_width, reductions: &options.reductions };
    if !common.json {
        writeln!(out, "{}", style(lines.heading()).bold())?;
        out.flush()?;
    }
    let bar = output::progress(sweep.files().len());
    let mut tally = Tally::default();
    let verify = |input: &Input| {
        bar.set_message(input.to_string());
        let mut report = verify(input)?;
        report.causes.iter_mut().for_each(|cause| *cause = output::with_flags(&cause));
        bar.inc(1);
        Ok(report)
    };
    let ended = sweep.run(unlimited(), verify, |Finished { record, reused }| {
        tally.add(&record.report, reused);
        bar.inc(reused.into());
        bar.suspend(|| {
            if common.json {
                write_line(&mut out, &stamped(&record))
            } else {
                writeln!(out, "{}", lines.line(&printable(&record.file), &record.report))
            }?;
            out.flush()?;
            explain_causes(&printable(&record.file), &record.report);
            Ok(())
        })
    });
    bar.finish_and_clear();
    if let Err(error) = ended {
        return Ok(output::failure(&error).max(tally.worst().into()));
    }
    if !common.json {
        writeln!(
            out,
            "\n{} in {:.2} s: {}",
            counted(sweep.files().len(), "file"),
            start.elapsed().as_secs_f64(),
            tally.summary()
        )?;
        out.flush()?;
    }
    if tally.unproved > 0 {
        output::note(
            "note: the solver gave no proof, so \"unsat\" is not certified; {lrat} in --solver-cmd names a file for one",
        );
    }
    Ok(tally.worst().into())
}

fn explain_causes(file: &str, report: &Report) {
    for cause in &report.causes {
        let cause =
            if cause.starts_with(file) { cause.clone() } else { format!("{file}: {cause}") };
        if report.verdict == Verdict::Undecided {
            output::note(cause)
        } else {
            output::error(cause)
        }
    }
}

/// The aligned lines. Their widths are fixed beforehand, since each is printed when it is ready.
struct Lines<'a> {
    name_width: usize,
    reductions: &'a [String],
}

impl Lines<'_> {
    fn heading(&self) -> String {
        self.join(
            ["file", "variables", "clauses", "status", "seconds"],
            self.reductions.iter().map(String::as_str),
            "verdict",
        )
    }

    fn line(&self, file: &str, report: &Report) -> String {
        let [variables, clauses] = [report.variables, report.clauses]
            .map(|count| count.map_or("-".into(), |count| count.to_string()));
        let answers = (0..self.reductions.len()).map(|index| {
            match report.reductions.get(index).and_then(|learned| learned.consistent) {
                Some(true) => "fits",
                Some(false) => "none",
                None => "-",
            }
        });
        let seconds = format!("{:.3}", report.seconds.total);
        self.join(
            [file, &variables, &clauses, report.status.name(), &seconds],
            answers,
            verdict(report),
        )
    }

    fn join<'a>(
        &self,
        cells: [&str; 5],
        answers: impl Iterator<Item = &'a str>,
        verdict: impl std::fmt::Display,
    ) -> String {
        let [file, variables, clauses, status, seconds] = cells;
        let file = console::pad_str(file, self.name_width, console::Alignment::Left, None);
        let answers = answers
            .zip(self.reductions)
            .map(|(answer, name)| format!("{answer:0$}", name.len()))
            .join("  ");
        format!(
            "{file}  {variables:>9}  {clauses:>9}  {status:7}  {answers}  {seconds:>8}  {verdict}"
        )
    }
}

pub fn verdict(report: &Report) -> StyledObject<&'static str> {
    match report.verdict {
        Verdict::Agree if report.certified => style("agree, certified").green(),
        Verdict::Agree => style("agree, not certified").yellow(),
        Verdict::Undecided => style(report.verdict.name()).yellow(),
        Verdict::Error | Verdict::Disagree => style(report.verdict.name()).red().bold(),
    }
}

#[derive(Default)]
struct Tally {
    verdicts: [usize; 4],
    satisfiable: usize,
    unproved: usize,
    reused: usize,
}

impl Tally {
    fn add(&mut self, report: &Report, reused: bool) {
        let agrees = report.verdict == Verdict::Agree;
        self.verdicts[report.verdict as usize] += 1;
        self.satisfiable += usize::from(agrees && report.status == Status::Sat);
        self.unproved += usize::from(agrees && !report.certified);
        self.reused += usize::from(reused);
    }

    fn seen(&self) -> impl Iterator<Item = (Verdict, usize)> {
        Verdict::WORST_FIRST
            .into_iter()
            .map(|verdict| (verdict, self.verdicts[verdict as usize]))
            .filter(|&(_, count)| count > 0)
    }

    fn worst(&self) -> Verdict {
        self.seen().next().map_or(Verdict::Agree, |(verdict, _)| verdict)
    }

    fn summary(&self) -> String {
        let parts = self.seen().map(|(verdict, count)| match verdict {
            Verdict::Agree => {
                format!(
                    "{count} agree ({} sat, {} unsat, {} certified)",
                    self.satisfiable,
                    count - self.satisfiable,
                    count - self.unproved
                )
            }
            Verdict::Error => counted(count, "error"),
            other => format!("{count} {}", other.name()),
        });
        let reused =
            (self.reused > 0).then(|| format!("{} taken from the result file", self.reused));
        let summary = parts.chain(reused).join(", ");
        if summary.is_empty() { "this shard is empty".into() } else { summary }
    }
}
