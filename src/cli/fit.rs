//! `autodidact fit`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use autodidact::formats::Input;
use autodidact::learn::fit::{Costs, Fit, FitError, Fold, cross_validate, fit};
use autodidact::sat::Deadline;
use serde::Serialize;

use super::common::ClassArgs;
use super::data::DataArgs;
use super::{Common, Exit, output};

const DEFAULT_LIMIT: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(after_help = "Example:
  autodidact fit examples/data/outings.csv --class decision-list --folds 5 --out rule.json")]
pub struct Args {
    /// A table or other labelled rows; - is standard input
    #[arg(value_name = "DATA")]
    input: Input,
    #[command(flatten)]
    class: ClassArgs,
    /// The cost of a row on which the rule cannot tell, where a wrong row costs 1
    #[arg(long, value_name = "A", default_value_t = 0.5, allow_negative_numbers = true)]
    abstain_cost: f64,
    /// The cost of each literal in the rule
    #[arg(long, value_name = "S", default_value_t = 1.0, allow_negative_numbers = true)]
    size_cost: f64,
    /// Also cross-validate: score each of K parts of the rows by a rule fitted to the others
    #[arg(long, value_name = "K")]
    folds: Option<usize>,
    /// Save the rule with its column coding, for eval
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    data: DataArgs,
}

#[derive(Serialize)]
struct Record<H, S> {
    class: String,
    status: &'static str,
    cost: f64,
    lower_bound: f64,
    #[serde(flatten)]
    hypothesis: H,
    #[serde(flatten)]
    source: S,
    #[serde(skip_serializing_if = "Option::is_none")]
    cross_validation: Option<Validation>,
}

/// The scores on the rows that were held out: of all folds, and of each.
#[derive(Serialize)]
struct Validation {
    conflicts: usize,
    abstentions: usize,
    correct: usize,
    folds: Vec<FoldRecord>,
}

#[derive(Serialize)]
struct FoldRecord {
    status: &'static str,
    size: usize,
    conflicts: usize,
    abstentions: usize,
    correct: usize,
}

fn status(fit: &Fit) -> &'static str {
    if fit.is_optimal() { "optimal" } else { "feasible" }
}

impl Validation {
    fn new(folds: &[Fold]) -> Self {
        let record = |Fold { fit, held_out }: &Fold| FoldRecord {
            status: status(fit),
            size: fit.hypothesis.size(),
            conflicts: held_out.conflicts,
            abstentions: held_out.abstentions,
            correct: held_out.correct,
        };
        let folds: Vec<FoldRecord> = folds.iter().map(record).collect();
        let sum = |field: fn(&FoldRecord) -> usize| folds.iter().map(field).sum();
        Self {
            conflicts: sum(|fold| fold.conflicts),
            abstentions: sum(|fold| fold.abstentions),
            correct: sum(|fold| fold.correct),
            folds,
        }
    }

    fn print(&self, out: &mut impl Write) -> std::io::Result<()> {
        let mut rows = vec![
            ["fold", "size", "conflicts", "abstentions", "correct", ""].map(String::from).to_vec(),
        ];
        for (fold, number) in self.folds.iter().zip(1..) {
            let numbers = [number, fold.size, fold.conflicts, fold.abstentions, fold.correct];
            rows.push(numbers.iter().map(usize::to_string).chain([fold.status.into()]).collect());
        }
        writeln!(out)?;
        output::table(out, ">>>>><", &rows)?;
        let share = |count: usize| {
            100.0 * count as f64 / (self.conflicts + self.abstentions + self.correct) as f64
        };
        let [conflicts, abstentions, correct] =
            [self.conflicts, self.abstentions, self.correct].map(share);
        writeln!(
            out,
            "held out: {conflicts:.1}% conflicts, {abstentions:.1}% abstentions, {correct:.1}% correct"
        )
    }
}

pub fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let (class, costs) = (args.class.class()?, Costs::new(args.abstain_cost, args.size_cost)?);
    args.out.iter().try_for_each(|path| output::spare_inputs(path, [&args.input]))?;
    let data = args.data.load(&args.input)?;
    let limit = common.timeout.unwrap_or(DEFAULT_LIMIT);
    // The folds go first, so that a bad --folds is refused at once.
    let validate =
        |folds| cross_validate(class, &data.sample, costs, folds, common.seed, Some(limit));
    let fitted = args.folds.map(validate).transpose().and_then(|folds| {
        Ok((folds, fit(class, &data.sample, costs, common.seed, Deadline::after(Some(limit)))?))
    });
    let (folds, best) = match fitted {
        Err(error @ FitError::Check { .. }) => {
            output::error(error);
            return Ok(Exit::CheckFailed);
        }
        fitted => fitted?,
    };
    // The rule is printed even if it cannot be saved, and saved even if the pipe is closed.
    let saved = args.out.as_ref().map(|path| data.save(path, &best.hypothesis)).transpose();
    let (validation, mut out) = (folds.as_deref().map(Validation::new), output::stdout());
    let Fit { hypothesis, score, cost, lower_bound } = &best;
    if common.json {
        let record = Record {
            class: class.name(),
            status: status(&best),
            cost: *cost,
            lower_bound: *lower_bound,
            hypothesis: data.fields(hypothesis, score),
            source: data.source(),
            cross_validation: validation,
        };
        output::json_line(&mut out, &record)?;
    } else {
        data.describe(&mut out)?;
        data.print(&mut out, hypothesis, score)?;
        if best.is_optimal() {
            writeln!(out, "cost {cost}: optimal for {class}")?;
        } else {
            writeln!(
                out,
                "cost {cost}: the best found in {limit:?}; no {class} costs less than {lower_bound} (--timeout gives more time)"
            )?;
        }
        validation.map(|validation| validation.print(&mut out)).transpose()?;
    }
    out.flush()?;
    saved?;
    Ok(Exit::Answered)
}
