//! Where to cut a numeric column.
//!
//! Rows tell two cuts apart only if a value lies between them, so a cut stands for its whole gap.

use itertools::Itertools;

use crate::logic::Label;

/// Which cuts a column gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cuts {
    /// At most so many: half where they part the classes best, and the rest evenly among the rows.
    Best(usize),
    /// One in each gap between values.
    Every,
    /// Also beyond both ends and, if a cell is missing, twice in each of those places. A missing
    /// number may lie between two cuts where no row does.
    Exhaustive,
}

/// The most cuts of a column, unless an option says otherwise.
pub const DEFAULT_CUTS: usize = 32;

impl Cuts {
    /// The cuts for these labelled cells, in increasing order. A missing cell is NaN.
    pub(super) fn choose(self, mut cells: Vec<(f64, Label)>) -> Vec<f64> {
        let rows = cells.len();
        cells.retain(|cell| !cell.0.is_nan());
        cells.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        // A gap goes by the number of cells below it.
        let gaps = (1..cells.len()).filter(|&gap| cells[gap - 1].0 < cells[gap].0).collect_vec();
        let cut = |&gap: &usize| between(cells[gap - 1].0, cells[gap].0);
        match self {
            Self::Best(most) if gaps.len() > most => {
                best(&cells, &gaps, most).iter().map(cut).collect()
            }
            Self::Best(_) | Self::Every => gaps.iter().map(cut).collect(),
            Self::Exhaustive => {
                let (least, most) =
                    cells.first().zip(cells.last()).map_or((0.0, 0.0), |(a, b)| (a.0, b.0));
                let beyond = |end: f64, sign: f64| {
                    (end + sign * end.abs().max(4.0)).clamp(f64::MIN, f64::MAX)
                };
                let ends = [beyond(least, -1.0)]
                    .into_iter()
                    .chain(cells.iter().map(|cell| cell.0))
                    .chain([beyond(most, 1.0)]);
                let places = ends.dedup().tuple_windows().flat_map(|(low, high)| {
                    let first = between(low, high);
                    [Some(first), (cells.len() < rows).then(|| between(first.midpoint(high), high))]
                });
                places.flatten().filter(|cut| cut.is_finite()).dedup().collect()
            }
        }
    }
}

/// The number of gaps between `numbers`.
pub(super) fn possible(mut numbers: Vec<f64>) -> usize {
    numbers.retain(|number| !number.is_nan());
    numbers.sort_unstable_by(f64::total_cmp);
    numbers.iter().dedup().count().saturating_sub(1)
}

/// A number that is short to write, near the middle of the gap: at least `low`, and below `high`.
fn between(low: f64, high: f64) -> f64 {
    // Counts read best as `children>2`.
    if high - low == 1.0 && low.fract() == 0.0 {
        return low;
    }
    let (middle, reach) = (low.midpoint(high), (high / 4.0 - low / 4.0).abs());
    let rounded = (0..17).filter_map(|digits| format!("{middle:.digits$e}").parse::<f64>().ok());
    let mut short = [0.0].into_iter().chain(rounded).filter(|cut| (cut - middle).abs() <= reach);
    short.find(|cut| (low..high).contains(cut)).unwrap_or(low) + 0.0
}

/// `most` of the `gaps` among the sorted `cells`, in order.
fn best(cells: &[(f64, Label)], gaps: &[usize], most: usize) -> Vec<usize> {
    // Within a run of one class, a cut does no better than one at an end of the run.
    let edges = [0].into_iter().chain(gaps.iter().copied()).chain([cells.len()]);
    let is_border = |&(before, gap, after): &(usize, usize, usize)| {
        ![before, gap - 1, gap, after - 1].map(|at| cells[at].1).iter().all_equal()
    };
    let borders = edges.tuple_windows().filter(is_border).map(|(_, gap, _)| gap).collect_vec();
    if borders.len() <= most {
        return borders;
    }

    let classes = cells.iter().map(|cell| usize::from(cell.1) + 1).max().unwrap_or(0);
    let split = |start: usize, end: usize| {
        let inside = &borders[borders.partition_point(|&gap| gap <= start)
            ..borders.partition_point(|&gap| gap < end)];
        let (gain, gap) =
            purest(&cells[start..end], inside.iter().map(|gap| gap - start), classes)?;
        Some((gain, start, start + gap, end))
    };
    let (mut chosen, mut parts) = (Vec::new(), Vec::from_iter(split(0, cells.len())));
    while chosen.len() < most.div_ceil(2)
        && let Some(at) = parts.iter().position_max_by(|a, b| a.0.total_cmp(&b.0))
    {
        let (_, start, gap, end) = parts.swap_remove(at);
        chosen.push(gap);
        parts.extend(split(start, gap).into_iter().chain(split(gap, end)));
    }
    // Later rules see other rows than the first, so the rest goes where it favours none.
    let even = most - chosen.len();
    let at_rank =
        |rank: usize| borders[borders.partition_point(|&gap| gap < rank).min(borders.len() - 1)];
    chosen.extend((1..=even).map(|part| at_rank(part * cells.len() / (even + 1))));
    chosen.into_iter().sorted().dedup().collect()
}

/// The one of `gaps` that lowers Gini's impurity of `cells` the most, and by how much.
fn purest(
    cells: &[(f64, Label)],
    gaps: impl Iterator<Item = usize>,
    classes: usize,
) -> Option<(f64, usize)> {
    let (mut below, mut above) = (vec![0.0; classes], vec![0.0; classes]);
    cells.iter().for_each(|cell| above[usize::from(cell.1)] += 1.0);
    let mut squares = [0.0, above.iter().map(|count| count * count).sum::<f64>()];
    let (whole, mut moved) = (squares[1] / cells.len() as f64, 0);
    let gains = gaps.map(|gap| {
        for class in
            cells[std::mem::replace(&mut moved, gap)..gap].iter().map(|cell| usize::from(cell.1))
        {
            squares =
                [squares[0] + 2.0 * below[class] + 1.0, squares[1] - 2.0 * above[class] + 1.0];
            (below[class], above[class]) = (below[class] + 1.0, above[class] - 1.0);
        }
        (squares[0] / gap as f64 + squares[1] / (cells.len() - gap) as f64 - whole, gap)
    });
    gains.max_by(|a, b| a.0.total_cmp(&b.0))
}
