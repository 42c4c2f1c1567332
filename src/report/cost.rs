//! The cost of evaluation as charts.

use std::path::Path;

use itertools::Itertools;

use super::plot::{Axis, Chart, Series};
use crate::eval::cost::Measurement;
use crate::eval::{Method, Stages};

/// Two charts for each formula: time by method, and the share of rows that each stage settled.
pub fn charts(measurements: &[Measurement]) -> Vec<Chart> {
    let files = measurements.iter().map(|line| line.file.as_str()).unique();
    files.flat_map(|file| charts_of(file, measurements)).collect()
}

fn charts_of(file: &str, measurements: &[Measurement]) -> [Chart; 2] {
    let points = |method, height: &dyn Fn(&Measurement) -> f64| {
        let lines = measurements.iter().filter(|line| line.file == file && line.method == method);
        lines.map(|line| (line.mask_rate, height(line))).sorted_by(|a, b| a.0.total_cmp(&b.0))
    };
    let name = Path::new(file).file_name().map_or(file.into(), |name| name.to_string_lossy());
    let chart = |topic, y| Chart::new(format!("{name}: {topic}"), Axis::linear("mask rate"), y);

    let mut time = chart("time", Axis::log("microseconds a row"));
    for method in Method::ALL {
        let points = points(method, &|line| 1e6 * line.seconds_per_row);
        time = time.with(match method {
            Method::Kleene => Series::dashed("kleene (inexact)", points),
            _ => Series::line(method.name(), points),
        });
    }
    let mut stages = chart("stages", Axis::linear("% of rows"));
    for (index, (stage, _)) in Stages::default().shares().into_iter().enumerate() {
        let share = |line: &Measurement| 100.0 * line.stages.shares()[index].1;
        stages = stages.with(Series::line(stage, points(Method::Auto, &share)));
    }
    let wrong = points(Method::Kleene, &|line| 100.0 * line.false_star_rate());
    [time, stages.with(Series::dashed("kleene's false *", wrong))]
}
