//! The parts of the page on `claims`, `bench` and `simulate`.

use itertools::Itertools;

use super::html::{Cell, Page, Tone};
use super::{cost, plot};
use crate::claims::{ClaimResult, Verdict};
use crate::eval::cost::Measurement;
use crate::simulate;

pub fn claims(page: &mut Page, records: &[&ClaimResult]) {
    page.heading("Claims");
    let count = |verdict| records.iter().filter(|record| record.verdict == verdict).count();
    page.counts([
        (records.iter().filter(|record| record.differs()).count(), "not as documented", Tone::Bad),
        (count(None), "undecided", Tone::Open),
        (count(Some(Verdict::Refuted)), "refuted", Tone::Open),
        (count(Some(Verdict::Gap)), "with a gap", Tone::Open),
        (count(Some(Verdict::Holds)), "hold", Tone::Good),
    ]);
    let rows = records.iter().sorted_by_key(|record| !record.differs()).map(|record| {
        let verdict = match record.verdict {
            None => Cell::verdict("undecided", Tone::Open),
            Some(found) if record.differs() => {
                Cell::verdict(format!("{found}, documented as {}", record.documented), Tone::Bad)
            }
            Some(found) => {
                Cell::verdict(found, if found == Verdict::Holds { Tone::Good } else { Tone::Open })
            }
        };
        vec![
            Cell::text(&record.id),
            verdict,
            Cell::number(record.cases as f64, 0),
            Cell::text(&record.statement),
            Cell::text(&record.range),
            Cell::text(
                record
                    .counterexample
                    .as_ref()
                    .map_or("", |counterexample| &counterexample.description),
            ),
        ]
    });
    page.table(&["claim", "verdict", "cases", "statement", "range", "counterexample"], rows);
}

pub fn costs(page: &mut Page, measurements: &[Measurement]) {
    page.heading("Cost of evaluation");
    let rows =
        measurements.iter().sorted_by_key(|measured| measured.disagreements == 0).map(|measured| {
            vec![
                Cell::text(&measured.file),
                Cell::number(measured.mask_rate, 2),
                Cell::text(measured.method.name()),
                Cell::count(measured.rows),
                Cell::number(measured.seconds_per_row * 1e6, 3),
                Cell::count(measured.false_stars),
                Cell::count(measured.disagreements),
                Cell::count(measured.out_of_time),
            ]
        });
    page.table(
        &[
            "formula",
            "mask rate",
            "method",
            "rows",
            "µs a row",
            "wrong to say *",
            "disagreements",
            "out of time",
        ],
        rows,
    );
    page.figure(&plot::svg(&cost::charts(measurements)));
}

pub fn curves(page: &mut Page, points: &[simulate::CurvePoint]) {
    page.heading("Learning curves");
    let rows = points.iter().map(|point| {
        let rates = point.rates.as_ref();
        vec![
            Cell::text(&point.setting.class),
            Cell::count(point.setting.attributes),
            Cell::text(&point.setting.sensor),
            Cell::count(point.rows),
            Cell::number(rates.map(|rates| rates.conflict), 4),
            Cell::number(rates.map(|rates| rates.error), 4),
            Cell::number(rates.map(|rates| rates.abstention), 4),
            Cell::number(point.occam_bound, 4),
            Cell::count(point.undecided),
        ]
    });
    page.table(
        &[
            "class",
            "attributes",
            "masking",
            "rows",
            "conflicts",
            "errors",
            "abstentions",
            "Occam bound",
            "undecided trials",
        ],
        rows,
    );
    page.figure(&plot::curves(points));
}
