//! `autodidact fit`.

use std::io;
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::ProgressStyle;
use itertools::Itertools;

use super::common::ClassArgs;
use super::data::DataArgs;
use super::output;
use crate::class::Class;
use crate::cli::common::{Common, Exit, unlimited};
use crate::cli::shown::{Shown, percent};
use crate::cli::{data, signals};
use crate::error::{Error, Result};
use crate::formats::Input;
use crate::jobs::{
    ClassWeights, CutsSearched, FitOptions, Fitting, FoldScore, Validation, fitting,
};
use crate::learn::fit::Costs;
use crate::run::record::write_line;
use crate::words::printable;

const DEFAULT_LIMIT: Duration = Duration::from_secs(5);

/// The most classes in a confusion matrix that is printed.
const MAX_MATRIX: usize = 30;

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
    /// The cost of each literal in the rule [default: from 1, growing with the root of the number of rows]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    size_cost: Option<f64>,
    /// The most literals in the rule
    #[arg(long, value_name = "N")]
    max_size: Option<usize>,
    /// How many times a row of each class counts, as in sick=10,well=1; or balanced
    #[arg(long, value_name = "WEIGHTS", allow_hyphen_values = true)]
    class_weight: Vec<ClassWeights>,
    /// The most cuts of a numeric column to search
    #[arg(long, value_name = "N", default_value_t = FitOptions::default().cuts)]
    cuts: usize,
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
    let (Args { abstain_cost, size_cost, max_size, cuts, folds, .. }, class) =
        (&args, args.class.class()?);
    Costs::new(*abstain_cost, size_cost.unwrap_or(0.0))?;
    let options = FitOptions {
        abstain_cost: *abstain_cost,
        size_cost: *size_cost,
        max_size: *max_size,
        cuts: *cuts,
        folds: *folds,
        class_weight: args.class_weight.into_iter().try_fold(ClassWeights::Equal, joined)?,
        seed: common.seed,
        reading: args.data.reading(),
    };
    let rows = data::load(&args.input, &options.reading, args.out.as_deref(), common)?;
    let limit = common.timeout.unwrap_or(DEFAULT_LIMIT);
    let (bar, start) = (output::progress(100), Instant::now());
    bar.set_style(
        ProgressStyle::with_template("{bar:30} {elapsed} {wide_msg}")
            .expect("the template is valid"),
    );
    let watch = |cost: f64, bound: f64| {
        bar.set_position((100.0 * start.elapsed().div_duration_f64(limit)) as u64);
        bar.set_message(format!("best cost {cost:.1}, bound {bound:.1}"));
    };
    let best =
        fitting::watched(rows.into(), class, &options, &watch, unlimited().each(Some(limit)));
    bar.finish_and_clear();
    let best = best?;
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

/// The weights of one more `--class-weight`.
fn joined(known: ClassWeights, more: ClassWeights) -> Result<ClassWeights> {
    match (known, more) {
        (ClassWeights::Equal, more) => Ok(more),
        (ClassWeights::Given(known), ClassWeights::Given(more)) => {
            Ok(ClassWeights::Given([known, more].concat()))
        }
        _ => Err(Error::invalid("--class-weight balanced stands alone")),
    }
}

fn print(out: &mut impl Write, best: &Fitting, class: Class, limit: Duration) -> io::Result<()> {
    let Fitting { cost, lower_bound, size_cost, .. } = best;
    Shown(&best.data).describe(out)?;
    Shown(&best.data).print(out, &best.rule, &best.rules)?;
    let size = best.max_size.map(|size| format!(" up to size {size}"));
    let cuts = best.cuts.map(|CutsSearched { searched, possible }| match searched < possible {
        true => format!(" over {searched} of the {possible} cuts"),
        false => " over the cuts between values".to_owned(),
    });
    let among = format!("{class}{}{}", size.unwrap_or_default(), cuts.unwrap_or_default());
    let bound = format!("no {among} costs less than {lower_bound}");
    write!(out, "cost {cost}")?;
    if *size_cost != 1.0 {
        write!(out, ", at {size_cost} a literal")?;
    }
    match (best.is_optimal, signals::was_interrupted()) {
        (true, _) => writeln!(out, ": optimal for {among}")?,
        (_, true) => writeln!(out, ": the best found before the interrupt; {bound}")?,
        _ => writeln!(out, ": the best found in {limit:?}; {bound} (--timeout gives more time)")?,
    }
    best.cross_validation
        .iter()
        .try_for_each(|folds| print_folds(out, folds, &best.data.coding.words()))
}

fn print_folds(
    out: &mut impl Write,
    Validation { score, folds, majority, confusion }: &Validation,
    words: &[String],
) -> io::Result<()> {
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
    let [conflicts, abstentions, correct, majority] =
        [score.conflicts, score.abstentions, score.correct, *majority]
            .map(|count| percent(count, score.labelled()));
    writeln!(out, "held out: {conflicts} conflicts, {abstentions} abstentions, {correct} correct")?;
    writeln!(out, "baseline: {majority} correct, by always giving the commonest class\n")?;

    let present =
        confusion.iter().positions(|given| given.iter().any(|&count| count > 0)).collect_vec();
    // A matrix of many classes would not fit a screen. JSON has it.
    let given = if present.len() <= MAX_MATRIX { &present[..] } else { &[] };
    let word = |&label: &usize| printable(&words[label]).into_owned();
    let mut rows = vec![
        ["label \\ given".into()]
            .into_iter()
            .chain(given.iter().map(word))
            .chain(["*", "rows", "found"].map(String::from))
            .collect_vec(),
    ];
    for label in &present {
        let (counts, total) = (&confusion[*label], confusion[*label].iter().sum());
        let counts = given
            .iter()
            .copied()
            .chain([words.len()])
            .map(|other| counts[other])
            .chain([total])
            .map(|count| count.to_string());
        rows.push(
            [word(label)]
                .into_iter()
                .chain(counts)
                .chain([percent(confusion[*label][*label], total)])
                .collect(),
        );
    }
    output::table(out, &format!("<{}", ">".repeat(given.len() + 3)), &rows)
}
