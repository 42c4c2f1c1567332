//! The part of the page on `verify`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::html::{Cell, Page, Tone};
use super::plot;
use super::plot::{Axis, Chart, Series};
use crate::verify::results::FileResult;
use crate::verify::{Options, Verdict};

/// Shorter times are drawn as this, since a logarithmic axis has no 0.
const LEAST_SECONDS: f64 = 1e-5;

pub fn write(page: &mut Page, records: &[&FileResult]) {
    page.heading("Verification");
    let count = |verdict| records.iter().filter(|record| record.report.verdict == verdict).count();
    let verdicts =
        Verdict::WORST_FIRST.map(|verdict| (count(verdict), verdict.name(), tone(verdict)));
    let certified = records.iter().filter(|record| record.report.certified).count();
    page.counts(verdicts.into_iter().chain([(certified, "certified", Tone::Good)]));

    let mut runs: BTreeMap<&Options, Vec<&FileResult>> = BTreeMap::new();
    records.iter().for_each(|record| runs.entry(&record.options).or_default().push(record));
    let number = |record: &FileResult| {
        runs.keys().position(|&options| *options == record.options).map(|index| index + 1)
    };

    let worst_first = records.iter().sorted_by_key(|record| Reverse(record.report.verdict));
    let headings = [
        "file",
        "verdict",
        "status",
        "certified",
        "variables",
        "clauses",
        "seconds",
        "solver s",
        "learners s",
        "run",
        "cause",
    ];
    page.table(
        &headings,
        worst_first.map(|record| {
            let report = &record.report;
            vec![
                Cell::text(&record.file),
                Cell::verdict(report.verdict.name(), tone(report.verdict)),
                Cell::text(report.status.name()),
                Cell::text(if report.certified { "yes" } else { "no" }),
                Cell::count(report.variables),
                Cell::count(report.clauses),
                Cell::number(report.seconds.total, 3),
                Cell::number(report.seconds.solver, 3),
                Cell::number(report.seconds.learners, 3),
                Cell::count(number(record)),
                Cell::text(report.causes.join("; ")),
            ]
        }),
    );
    page.table(
        &["run", "solver", "reductions", "files", "decided", "PAR-2 (s)"],
        runs.values().map(|run| {
            vec![
                Cell::count(number(run[0])),
                Cell::text(&run[0].solver),
                Cell::text(run[0].options.reductions.join(", ")),
                Cell::count(run.len()),
                Cell::count(decided(run).count()),
                Cell::number(par2(run), 3),
            ]
        }),
    );
    page.paragraph(
        "PAR-2 is the mean time, with an undecided file counted as twice its time limit. \
         A learner whose clauses are the formula's own reuses the solver's answer, which its time leaves out.",
    );

    let mut cactus =
        Chart::new("Cactus plot", Axis::linear("files decided"), Axis::log("seconds for each"));
    let mut times = Chart::new(
        "Learner time against solver time",
        Axis::log("solver seconds"),
        Axis::log("learner seconds"),
    );
    for (index, run) in runs.values().enumerate() {
        let name = format!("run {}: {}", index + 1, run[0].solver);
        let seconds = || decided(run).map(|record| record.report.seconds);
        let sorted =
            seconds().map(|seconds| seconds.total.max(LEAST_SECONDS)).sorted_by(f64::total_cmp);
        cactus = cactus.with(Series::line(&name, (1..).map(f64::from).zip(sorted)));
        let points = seconds().map(|seconds| {
            (seconds.solver.max(LEAST_SECONDS), seconds.learners.max(LEAST_SECONDS))
        });
        times = times.with(Series::scatter(name, points));
    }
    let longest =
        decided(records).map(|record| record.report.seconds.total).fold(LEAST_SECONDS, f64::max);
    let times = times.with(Series::dashed(
        "equal time",
        [LEAST_SECONDS, longest].map(|seconds| (seconds, seconds)),
    ));
    page.figure(&plot::svg(&[cactus, times]));
}

fn tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Agree => Tone::Good,
        Verdict::Undecided => Tone::Open,
        Verdict::Error | Verdict::Disagree => Tone::Bad,
    }
}

fn decided<'a>(run: &'a [&FileResult]) -> impl Iterator<Item = &'a FileResult> {
    run.iter().copied().filter(|record| record.report.verdict == Verdict::Agree)
}

/// The penalised average runtime. It has no value if a file ran out of memory with no time limit.
fn par2(run: &[&FileResult]) -> Option<f64> {
    let undecided = run.iter().filter(|record| record.report.verdict == Verdict::Undecided);
    let penalties = undecided.map(|record| Some(2.0 * record.limits.timeout?));
    let times: Vec<f64> = decided(run)
        .map(|record| Some(record.report.seconds.total))
        .chain(penalties)
        .collect::<Option<_>>()?;
    (!times.is_empty()).then(|| times.iter().sum::<f64>() / times.len() as f64)
}
