//! Line and scatter charts as SVG.

mod curves;

use std::ops::Range;

pub use curves::curves;
use itertools::Itertools;
use plotters::coord::Shift;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use crate::words::printable;

const PANEL_WIDTH: u32 = 560;
/// The height of a panel without its legend.
const PANEL_HEIGHT: u32 = 380;
const LEGEND_LINE: u32 = 18;
const FONT: &str = "sans-serif";
/// Longer titles and names are cut, so that they stay within their panel.
const MAX_CHARACTERS: usize = 70;
/// Okabe and Ito's colours, which stay apart under colour blindness.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(60, 60, 60),
];

/// An axis. It spans the data, and a linear one includes 0.
#[derive(Clone, Debug)]
pub struct Axis {
    label: String,
    log: bool,
}

impl Axis {
    /// An evenly spaced axis.
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), log: false }
    }

    /// A logarithmic axis. Points at or below 0 are left out.
    pub fn log(label: impl Into<String>) -> Self {
        Self { label: label.into(), log: true }
    }

    fn shows(&self, value: f64) -> bool {
        // Far past any measurement, and leaves room for the arithmetic of ticks.
        value.abs() < 1e100 && (!self.log || value > 1e-100)
    }

    fn scale(&self, values: impl Iterator<Item = f64>) -> Scale {
        let (low, high) = values.minmax().into_option().unwrap_or((1.0, 1.0));
        let range = if self.log {
            low / 1.25..high * 1.25
        } else {
            let (low, high) = (low.min(0.0), high.max(0.0));
            low..if high - low > 1e-100 { high + (high - low) * 0.04 } else { 1.0 }
        };
        Scale { range, log: self.log }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    Line,
    Dashed,
    Scatter,
}

/// Points that share a colour. A series with an empty name is not in the legend.
#[derive(Clone, Debug)]
pub struct Series {
    name: String,
    mark: Mark,
    points: Vec<(f64, f64)>,
}

impl Series {
    /// Points joined in the order given.
    pub fn line(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { name: name.into(), mark: Mark::Line, points: points.into_iter().collect() }
    }

    /// A dashed line, for a bound or a reference.
    pub fn dashed(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { mark: Mark::Dashed, ..Self::line(name, points) }
    }

    /// Separate dots.
    pub fn scatter(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { mark: Mark::Scatter, ..Self::line(name, points) }
    }
}

/// One panel.
#[derive(Clone, Debug)]
pub struct Chart {
    title: String,
    x: Axis,
    y: Axis,
    series: Vec<Series>,
}

impl Chart {
    /// A panel with no data yet.
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), x, y, series: Vec::new() }
    }

    /// Adds `series`, without the points that the axes cannot show.
    #[must_use]
    pub fn with(mut self, mut series: Series) -> Self {
        series.points.retain(|&(x, y)| self.x.shows(x) && self.y.shows(y));
        self.series.push(series);
        self
    }

    fn legend(&self) -> impl Iterator<Item = (&Series, RGBColor)> {
        self.coloured().filter(|(series, _)| !series.name.is_empty())
    }

    fn coloured(&self) -> impl Iterator<Item = (&Series, RGBColor)> {
        self.series.iter().zip(COLOURS.into_iter().cycle())
    }

    fn draw(&self, panel: &Panel<'_>) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let (top, legend) = panel.split_vertically(PANEL_HEIGHT);
        let points = || self.series.iter().flat_map(|series| &series.points);
        let mut chart = ChartBuilder::on(&top)
            .caption(text(&self.title), (FONT, 18))
            .margin(14)
            .x_label_area_size(42)
            .y_label_area_size(62)
            .build_cartesian_2d(
                self.x.scale(points().map(|point| point.0)),
                self.y.scale(points().map(|point| point.1)),
            )?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style((FONT, 14))
            .x_desc(text(&self.x.label))
            .y_desc(text(&self.y.label))
            .x_label_formatter(&tick)
            .y_label_formatter(&tick)
            .draw()?;
        for (series, colour) in self.coloured() {
            let (points, stroke) = (series.points.iter().copied(), colour.stroke_width(2));
            let dots = points.clone().map(|point| Circle::new(point, 3, colour.mix(0.8).filled()));
            match series.mark {
                Mark::Dashed => chart.draw_series(DashedLineSeries::new(points, 6, 4, stroke))?,
                Mark::Scatter => chart.draw_series(dots)?,
                Mark::Line => {
                    // Dots would hide a dense line, and a single point has nothing else to show.
                    if series.points.len() <= 30 {
                        chart.draw_series(dots)?;
                    }
                    chart.draw_series(LineSeries::new(points, stroke))?
                }
            };
        }
        // The legend stands under the chart, where it cannot cover data.
        for ((series, colour), y) in self.legend().zip((4..).step_by(LEGEND_LINE as usize)) {
            let stroke = |from, to| PathElement::new([(from, y), (to, y)], colour.stroke_width(2));
            match series.mark {
                Mark::Line => legend.draw(&stroke(76, 98))?,
                Mark::Dashed => legend.draw(&stroke(76, 85)).and(legend.draw(&stroke(89, 98)))?,
                Mark::Scatter => legend.draw(&Circle::new((87, y), 3, colour.filled()))?,
            }
            legend.draw(&Text::new(text(&series.name), (106, y - 5), (FONT, 15)))?;
        }
        Ok(())
    }
}

type Panel<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// One picture of `charts`, two to a row. It can stand in a file or inside an HTML page.
pub fn svg(charts: &[Chart]) -> String {
    let (rows, columns) = (charts.len().div_ceil(2).max(1), charts.len().clamp(1, 2));
    let legend = charts.iter().map(|chart| chart.legend().count()).max().unwrap_or(0) as u32;
    let height = PANEL_HEIGHT + LEGEND_LINE * legend + 6;
    let mut picture = String::new();
    let size = (PANEL_WIDTH * columns as u32, height * rows as u32);
    let root = SVGBackend::with_string(&mut picture, size).into_drawing_area();
    let panels = root.split_evenly((rows, columns));
    root.fill(&WHITE)
        .and_then(|()| charts.iter().zip(&panels).try_for_each(|(chart, panel)| chart.draw(panel)))
        .and_then(|()| root.present())
        .expect("drawing to a string cannot fail");
    drop((panels, root));
    picture
}

/// plotters escapes markup, but passes on the characters that XML forbids.
fn text(raw: &str) -> String {
    let whole = printable(raw);
    let mut characters = whole.chars();
    let kept: String = characters.by_ref().take(MAX_CHARACTERS).collect();
    if characters.next().is_some() { kept + "…" } else { kept }
}

fn tick(value: &f64) -> String {
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(*value);
    if rounded == 0.0 || (1e-3..1e6).contains(&rounded.abs()) {
        format!("{}", rounded + 0.0)
    } else {
        format!("{rounded:e}")
    }
}

/// One coordinate type for both kinds of axis, where plotters has one each.
struct Scale {
    range: Range<f64>,
    log: bool,
}

impl Ranged for Scale {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        let place = |value: f64| if self.log { value.ln() } else { value };
        RangedCoordf64::from(place(self.range.start)..place(self.range.end))
            .map(&place(*value), pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        let Range { start, end } = self.range;
        if !self.log || end / start < 5.0 {
            return RangedCoordf64::from(start..end).key_points(8);
        }
        let decades = (end / start).log10();
        let multiples: &[f64] = if decades < 3.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        (start.log10().floor() as i32..=end.log10().ceil() as i32)
            .step_by((decades / 8.0).ceil() as usize)
            .flat_map(|power| multiples.iter().map(move |multiple| multiple * 10f64.powi(power)))
            .filter(|value| self.range.contains(value))
            .collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}
