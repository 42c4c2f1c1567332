//! The picture of a simulation.

use itertools::Itertools;

use super::{Axis, Chart, Series, svg};
use crate::simulate::CurvePoint;

/// The learning curves of `records`: two panels for each setting, in the order of first appearance.
pub fn curves(records: &[CurvePoint]) -> String {
    let is_first = |&(index, record): &(usize, &CurvePoint)| {
        !records[..index].iter().rev().any(|earlier| earlier.setting == record.setting)
    };
    let panels =
        records.iter().enumerate().filter(is_first).flat_map(|(_, CurvePoint { setting, .. })| {
            let curve = records.iter().filter(|record| record.setting == *setting);
            let curve = curve.sorted_by_key(|record| record.rows).collect_vec();
            let points = |rate: fn(&CurvePoint) -> Option<f64>| {
                curve.iter().filter_map(move |record| Some((record.rows as f64, rate(record)?)))
            };
            let chart = |title: String, y| Chart::new(title, Axis::log("training rows"), y);
            let confidence = 1.0 - setting.delta;
            let conflicts = chart(
                format!("{}, n = {}", setting.class, setting.attributes),
                Axis::log("conflict rate (0 is not drawn)"),
            )
            .with(Series::line("conflicts, mean", points(|r| Some(r.rates?.conflict))))
            .with(Series::line(
                format!("conflicts, {confidence:.2} quantile"),
                points(|r| Some(r.quantiles?.conflict)),
            ))
            .with(Series::dashed(
                format!("Occam bound, δ = {}", setting.delta),
                points(|r| Some(r.occam_bound)),
            ));
            let errors =
                chart(format!("sensor {}", setting.sensor), Axis::linear("share of test rows"))
                    .with(Series::line("errors, mean", points(|r| Some(r.rates?.error))))
                    .with(Series::line("abstentions, mean", points(|r| Some(r.rates?.abstention))));
            let eta = 1.0 - setting.concealment;
            let bound = Series::dashed(
                format!("Theorem 2.2: conflicts / η, η = {eta:.3}"),
                points(|r| r.error_bound),
            );
            [conflicts, if eta > 0.0 { errors.with(bound) } else { errors }]
        });
    svg(&panels.collect_vec())
}
