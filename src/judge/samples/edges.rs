//! Samples of unusual shape: empty, repetitive, masked throughout, tall or wide.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::{SliceRandom, index};

use super::{noise, pick};
use crate::class::Class;
use crate::judge::case::sample_of;
use crate::logic::Truth::{One, Star, Zero};
use crate::logic::{Sample, SeededRng, Truth};

const EDGES: [&str; 20] = [
    "0|1",
    "1|1",
    "0|0",
    "1|0",
    "",
    "*|1",
    "*|0",
    "0|*",
    "1|* 1|1",
    "0|* 0|1",
    "1|* 1|0",
    "1|1 1|1",
    "1|1 1|0",
    "*|1 *|0",
    "0|0 1|1",
    "0|1 1|0",
    "0|0 1|0",
    "0|1 1|1",
    "0|0 1|0 *|1",
    "0|1 1|1 *|0",
];

fn rows_of(sample: &Sample) -> Vec<(Vec<Truth>, Truth)> {
    sample.iter().map(|(row, label)| (row.cells().collect(), label)).collect()
}

/// The listed samples of one attribute, and after them wider ones with at most one label.
pub fn edge(index: usize, most: usize, rng: &mut SeededRng) -> Sample {
    if let Some(Ok(listed)) = EDGES.get(index).map(|rows| rows.parse()) {
        return sample_of(1, rows_of(&listed));
    }
    let rows = if index % 5 == 4 { 0 } else { rng.random_range(1..=4) };
    let mut sample = noise(most.min(3), rows, rng);
    sample.labels_mut().fill(Truth::ALL[index % 3]);
    sample
}

/// Adds rows with a masked label, repeated rows, a fully masked row or a constant column.
pub fn disturb(sample: &Sample, rng: &mut SeededRng) -> Sample {
    let (mut rows, width) = (rows_of(sample), sample.width());
    match rng.random_range(0..5) {
        0 => rows.extend(rows_of(&noise(width, 3, rng)).into_iter().map(|(row, _)| (row, Star))),
        1 => rows.extend_from_within(..rows.len().div_ceil(2)),
        2 => rows.push((vec![Star; width], pick(&Truth::ALL, rng))),
        _ => {
            let (column, cell) = (rng.random_range(0..width), pick(&[Star, Star, Zero, One], rng));
            rows.iter_mut().for_each(|(row, _)| row[column] = cell);
        }
    }
    rows.shuffle(rng);
    sample_of(width, rows)
}

/// The rows of `small`, of which the last come only after many copies of the others.
pub fn tall(small: &Sample, rng: &mut SeededRng) -> Sample {
    if small.len() < 2 {
        return small.clone();
    }
    let (copies, early) = (pick(&[32, 64, 64, 64, 128, 128, 256, 1024], rng), small.len() / 2);
    small.select((0..early).cycle().take(copies).chain(early..small.len()))
}

/// Widths around the ends of machine words. Classes with many terms stay at the first word's end.
pub fn wide_width(class: Class, index: usize) -> usize {
    const WIDTHS: [usize; 11] = [65, 64, 63, 66, 65, 33, 12, 129, 128, 70, 257];
    let usable = if class.family.k().is_some_and(|k| k > 1) { 7 } else { WIDTHS.len() };
    WIDTHS[index % usable]
}

/// The columns of `small` among `width`, one of them last. The others are `random` or constant.
pub fn wide(small: &Sample, width: usize, random: bool, rng: &mut SeededRng) -> Sample {
    let mut places = index::sample(rng, width - 1, small.width() - 1).into_vec();
    // A shift that wraps around takes these two columns for one.
    if let (Some(twin), [other]) = (width.checked_sub(65), &mut places[..]) {
        *other = twin;
    }
    places.push(width - 1);
    places.shuffle(rng);
    let density = if random { 0.5 } else { pick(&[0.0, 0.0, 0.5, 1.0], rng) };
    let mut filler = || (0..width).map(|_| Truth::from(rng.random_bool(density))).collect_vec();
    let constant = filler();
    let widen = |(row, label): (Vec<Truth>, Truth)| {
        let mut cells = if random { filler() } else { constant.clone() };
        places.iter().zip(row).for_each(|(&place, cell)| cells[place] = cell);
        (cells, label)
    };
    sample_of(width, rows_of(small).into_iter().map(widen))
}
