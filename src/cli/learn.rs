//! `autodidact learn`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use autodidact::eval::{self, Score};
use autodidact::formats::Input;
use autodidact::learn::bounds::{self, Guarantee};
use autodidact::learn::{self, Checked, Clash, Goal, LearnError, Learner, Outcome};
use autodidact::logic::Class;
use autodidact::sat::{Deadline, Oracle};
use itertools::Itertools;
use serde::Serialize;

use super::common::{ClassArgs, seconds};
use super::data::{Data, DataArgs};
use super::output::{self, counted};
use super::{Common, Exit};

/// The rows of a clash are shown, and not only numbered, up to this many rows and attributes.
const SHOWN: (usize, usize) = (20, 100);

#[derive(clap::Args)]
#[command(after_help = "Examples:
  autodidact learn rows.obs --class conjunction
  autodidact learn votes.csv --target party --class term-dnf --k 3 --out rule.json

For rows with noise, which no hypothesis fits, see `autodidact fit`.")]
pub struct Args {
    /// Labelled rows or a table; - is standard input
    #[arg(value_name = "DATA")]
    input: Input,
    #[command(flatten)]
    class: ClassArgs,
    /// Take the first hypothesis that fits, however large
    #[arg(long, group = "method")]
    any: bool,
    /// Prove that no smaller hypothesis fits
    #[arg(long, group = "method")]
    minimal: bool,
    /// Run one algorithm of the paper in place of the complete learner: winnow (thresholds), or
    /// relevant or relevant-proper (term-dnf, where rows hide the irrelevant attributes)
    #[arg(long, value_name = "NAME", group = "method")]
    learner: Option<Learner>,
    /// Save the hypothesis, with the table's column coding, for `autodidact eval`
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Time allowed for narrowing a "none" down to a minimal set of rows
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "30")]
    clash_time: Duration,
    /// Keep this share of the rows from the learner, and bound the conflict rate on them (Hoeffding)
    #[arg(long, value_name = "FRACTION", help_heading = "Guarantees")]
    holdout: Option<f64>,
    /// Say how many rows guarantee an error rate of at most this (Occam)
    #[arg(long, value_name = "RATE", help_heading = "Guarantees")]
    epsilon: Option<f64>,
    /// The probability that a guarantee fails
    #[arg(long, value_name = "P", default_value_t = 0.05, help_heading = "Guarantees")]
    delta: f64,
    /// The concealment of the masking process, for --epsilon
    #[arg(long, value_name = "DEGREE", default_value_t = 0.0, requires = "epsilon")]
    #[arg(help_heading = "Guarantees")]
    concealment: f64,
    #[command(flatten)]
    data: DataArgs,
}

enum Finding {
    Consistent(Checked),
    None(Clash),
    Unknown(LearnError),
}

#[derive(Serialize)]
struct Holdout {
    rows: usize,
    #[serde(flatten)]
    score: Score,
    conflict_rate_bound: f64,
}

/// Everything that the command says.
struct Report<'a> {
    args: &'a Args,
    class: Class,
    data: Data,
    finding: Finding,
    holdout: Option<Holdout>,
    sample_size: Option<f64>,
}

pub fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let class = args.class.class()?;
    args.learner.map(|learner| learner.accepts(class)).transpose()?;
    let guarantee = Guarantee::new(args.epsilon.unwrap_or(1.0), args.delta, args.concealment)?;
    args.out.as_ref().map(|path| output::spare_inputs(path, [&args.input])).transpose()?;
    let mut data = args.data.load(&args.input)?;
    anyhow::ensure!(
        data.sample.is_empty() || data.sample.labelled().next().is_some(),
        "{}: no row has a label; write one after each row, as in 01*|1",
        args.input
    );
    let hold_out = |fraction| bounds::hold_out(&mut data.sample, fraction, common.seed);
    let held_out = args.holdout.map(hold_out).transpose()?;
    let finding = match find(&args, class, &data, common.deadline()) {
        Ok(finding) => finding,
        Err(error) if error.is_undecided() => Finding::Unknown(error),
        Err(error) => {
            output::error(error);
            return Ok(Exit::CheckFailed);
        }
    };
    let mut holdout = None;
    if let (Finding::Consistent(found), Some(rows)) = (&finding, held_out) {
        let values = eval::values(&found.hypothesis, &rows, Deadline::NEVER)?;
        let score = Score::of(&values, rows.labels());
        let conflict_rate_bound = bounds::hoeffding_rate(score.conflicts, rows.len(), args.delta)?;
        holdout = Some(Holdout { rows: rows.len(), score, conflict_rate_bound });
    }
    let sample_size = args.epsilon.map(|_| guarantee.sample_size(class, data.sample.width()));
    let report = Report { args: &args, class, data, finding, holdout, sample_size };

    // The file is saved even if nobody reads the output, and the rule shown even if saving fails.
    let saved = report.save();
    let mut out = output::stdout();
    let shown = if common.json { report.json(&mut out) } else { report.text(&mut out) };
    let shown = shown.and_then(|()| out.flush());
    saved?;
    shown?;
    Ok(match report.finding {
        Finding::Consistent(found) if args.minimal && !found.is_minimal => Exit::Undecided,
        Finding::Unknown(_) => Exit::Undecided,
        _ => Exit::Answered,
    })
}

fn find(args: &Args, class: Class, data: &Data, deadline: Deadline) -> Result<Finding, LearnError> {
    let (sample, oracle) = (&data.sample, Oracle::embedded(deadline));
    let goal = match (args.any, args.minimal) {
        (true, _) => Goal::Any,
        (_, true) => Goal::Minimal,
        _ => Goal::Small,
    };
    let outcome = match args.learner {
        Some(learner) => learner.run(class, sample, &oracle)?,
        None => learn::learn(class, sample, goal, &oracle)?,
    };
    Ok(match outcome {
        Outcome::Fits(found) => Finding::Consistent(found),
        Outcome::None(_) => {
            let limit = deadline.remaining().unwrap_or(Duration::MAX).min(args.clash_time);
            let oracle = Oracle::embedded(Deadline::after(Some(limit)));
            Finding::None(learn::clash(class, sample, &oracle)?)
        }
    })
}

/// The fields that scripts expect of a hypothesis, where there is none.
#[derive(Default, Serialize)]
struct NoHypothesis {
    hypothesis: (),
    size: (),
    conflicts: (),
    abstentions: (),
    correct: (),
}

#[derive(Serialize)]
struct Record<'a, Source, Hypothesis> {
    status: &'static str,
    class: String,
    k: Option<usize>,
    #[serde(flatten)]
    found: Option<Hypothesis>,
    #[serde(flatten)]
    absent: Option<NoHypothesis>,
    clash: Option<Vec<usize>>,
    /// Of the hypothesis or of the clash.
    minimal: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    proper: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    holdout: Option<&'a Holdout>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sample_size: Option<f64>,
    #[serde(flatten)]
    source: Source,
}

impl Report<'_> {
    fn save(&self) -> anyhow::Result<()> {
        let Some(path) = &self.args.out else { return Ok(()) };
        let Finding::Consistent(found) = &self.finding else {
            output::note(format_args!("{} is not written: there is no hypothesis", path.display()));
            return Ok(());
        };
        let saved = self.data.save(path, &found.hypothesis);
        saved.with_context(|| format!("cannot write {}", path.display()))
    }

    fn json(&self, out: &mut impl Write) -> std::io::Result<()> {
        let mut record = Record {
            status: "unknown",
            class: self.class.name(),
            k: self.class.family.k(),
            found: None,
            absent: Some(NoHypothesis::default()),
            clash: None,
            minimal: false,
            proper: None,
            reason: None,
            holdout: self.holdout.as_ref(),
            sample_size: self.sample_size,
            source: self.data.source(),
        };
        match &self.finding {
            Finding::Consistent(found) => {
                (record.status, record.minimal) = ("consistent", found.is_minimal);
                record.found = Some(self.data.fields(&found.hypothesis, &found.score));
                record.proper = Some(self.class.contains(&found.hypothesis));
                record.absent = None;
            }
            Finding::None(clash) => {
                (record.status, record.minimal) = ("none", clash.is_minimal);
                record.clash = Some(clash.rows.iter().map(|index| index + 1).collect());
            }
            Finding::Unknown(reason) => record.reason = Some(reason.to_string()),
        }
        output::json_line(out, &record)
    }

    fn text(&self, out: &mut impl Write) -> std::io::Result<()> {
        let (class, confidence) = (self.class, 1.0 - self.args.delta);
        self.data.describe(out)?;
        match &self.finding {
            Finding::Consistent(found) => {
                self.data.print(out, &found.hypothesis, &found.score)?;
                if !class.contains(&found.hypothesis) {
                    writeln!(out, "improper: this is not in the class {class}")?;
                } else if self.args.minimal && found.is_minimal {
                    writeln!(out, "no smaller {class} fits")?;
                } else if self.args.minimal {
                    writeln!(out, "undecided: a smaller {class} may fit")?;
                }
            }
            Finding::None(clash) => self.clash(out, clash)?,
            Finding::Unknown(reason) => writeln!(out, "\nunknown: {reason}")?,
        }
        if let Some(Holdout { rows, score, conflict_rate_bound: bound }) = &self.holdout {
            let (rows, conflicts) = (counted(*rows, "row"), counted(score.conflicts, "conflict"));
            writeln!(out, "held out: {conflicts} and {} correct in {rows}", score.correct)?;
            writeln!(
                out,
                "with probability {confidence}, the conflict rate is at most {bound:.4}"
            )?;
        }
        if let (Some(rows), Some(epsilon)) = (self.sample_size, self.args.epsilon) {
            let rows = if rows < 1e15 { rows.to_string() } else { format!("{rows:.2e}") };
            let promise = format_args!("an error rate of at most {epsilon}");
            writeln!(out, "with probability {confidence}, {rows} rows give {promise}")?;
        }
        Ok(())
    }

    fn clash(&self, out: &mut impl Write, clash: &Clash) -> std::io::Result<()> {
        let (sample, rows) = (&self.data.sample, counted(clash.rows.len(), "row"));
        let remark = if clash.is_minimal { "each is needed" } else { "fewer may do" };
        writeln!(out, "\nnone: no {} fits the {rows} below ({remark})\n", self.class)?;
        if clash.rows.len() <= SHOWN.0 && sample.width() <= SHOWN.1 {
            let line = |&index: &usize| {
                let row = format!("{}|{}", sample.row(index), sample.labels()[index]);
                vec!["  row".to_owned(), (index + 1).to_string(), row]
            };
            output::table(out, "<><", &clash.rows.iter().map(line).collect_vec())?;
        } else {
            for line in clash.rows.chunks(12) {
                writeln!(out, "  {}", line.iter().map(|index| index + 1).format(" "))?;
            }
        }
        Ok(())
    }
}
