//! `autodidact fit`.

use std::io;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use super::common::ClassArgs;
use super::data::DataArgs;
use super::output;
use crate::class::Class;
use crate::cli::common::{Common, Exit, unlimited};
use crate::cli::data::Shown;
use crate::cli::{data, signals};
use crate::error::Result;
use crate::formats::Input;
use crate::jobs::{FitOptions, Fitting, FoldScore, Validation};
use crate::learn::fit::Costs;
use crate::run::record::write_line;

const DEFAULT_LIMIT: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(after_help = "Example:
  autodidact fit examples/data/outings.csv --class decision-list --folds 5 --out rule.json")]
#[command(mut_arg("class", |class| class.help(crate::learn::fit::classes())))]
#[command(mut_arg("k", |k| k.help("The most literals in a term, clause or test")))]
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

pub fn run(args: Args, common: &Common) -> Result<Exit> {
    let (class, costs) = (args.class.class()?, Costs::new(args.abstain_cost, args.size_cost)?);
    let options =
        FitOptions { costs, folds: args.folds, seed: common.seed, reading: args.data.reading() };
    let rows = data::load(&args.input, &options.reading, args.out.as_deref(), common)?;
    let limit = common.timeout.unwrap_or(DEFAULT_LIMIT);
    let best = crate::fit(rows, class, &options, unlimited().each(Some(limit)))?;
    // The rule is printed even if it cannot be saved.
    let saved = args.out.map(|path| best.model().save(path)).transpose();
    let mut out = output::stdout();
    if common.json {
        write_line(&mut out, &best)?
    } else {
        print(&mut out, &best, class, limit)?
    }
    out.flush()?;
    saved.map(|_| Exit::Answered)
}

fn print(out: &mut impl Write, best: &Fitting, class: Class, limit: Duration) -> io::Result<()> {
    let Fitting { cost, lower_bound, .. } = best;
    Shown(&best.data).describe(out)?;
    Shown(&best.data).print(out, &best.rule)?;
    let bound = format!("no {class} costs less than {lower_bound}");
    match (best.is_optimal, signals::was_interrupted()) {
        (true, _) => writeln!(out, "cost {cost}: optimal for {class}")?,
        (_, true) => writeln!(out, "cost {cost}: the best found before the interrupt; {bound}")?,
        _ => writeln!(
            out,
            "cost {cost}: the best found in {limit:?}; {bound} (--timeout gives more time)"
        )?,
    }
    let Some(Validation { score, folds }) = &best.cross_validation else { return Ok(()) };
    let mut rows = vec![
        ["fold", "size", "conflicts", "abstentions", "correct", ""].map(String::from).to_vec(),
    ];
    for (&FoldScore { is_optimal, size, score }, number) in folds.iter().zip(1..) {
        let numbers = [number, size, score.conflicts, score.abstentions, score.correct];
        rows.push(
            numbers
                .iter()
                .map(usize::to_string)
                .chain([if is_optimal { "optimal" } else { "feasible" }.into()])
                .collect(),
        );
    }
    writeln!(out)?;
    output::table(out, ">>>>><", &rows)?;
    let [conflicts, abstentions, correct] = [score.conflicts, score.abstentions, score.correct]
        .map(|count| 100.0 * count as f64 / score.labelled() as f64);
    writeln!(
        out,
        "held out: {conflicts:.1}% conflicts, {abstentions:.1}% abstentions, {correct:.1}% correct"
    )
}
