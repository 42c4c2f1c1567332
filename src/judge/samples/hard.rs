//! Samples that few hypotheses fit, where a learner that cuts a corner has nowhere to hide.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::pick;
use crate::class::{Class, Family};
use crate::judge::case::sample_of;
use crate::judge::fault::Stop;
use crate::judge::formulas::critical;
use crate::judge::truth::GroundTruth;
use crate::logic::{Domain, Observation, Sample, SeededRng, Truth};
use crate::run::Deadline;
use crate::{eval, reduce};

/// A sample on the border: some hypothesis `fits` it or none does, and one row decides which.
///
/// An adversary labels rows against the current hypothesis for as long as another one fits.
/// If it runs out of rows first, the sample fits whatever was asked.
pub fn border(
    truth: &GroundTruth,
    width: usize,
    fits: bool,
    rng: &mut SeededRng,
) -> Result<Sample, Stop> {
    let fit = |sample: &Sample| truth.fit_by(sample, Deadline::NEVER);
    let densities = [(); 2].map(|()| pick(&[0.5, 0.5, 0.5, 0.25, 0.75], rng));
    let hidden = pick(&[0.0, 0.1, 0.2, 0.3, 0.4, 0.5], rng);
    let mut sample = Sample::dense(Domain::boolean(width));
    let (mut hypothesis, mut forced) = (fit(&sample)?.expect("no row, no conflict"), Vec::new());
    let enough = if fits { rng.random_range(1..=width) } else { 1 };
    for _ in 0..12 * width {
        let label: bool = rng.random();
        let density = densities[usize::from(label)];
        let cell = |_| (!rng.random_bool(hidden)).then(|| rng.random_bool(density)).into();
        let row: Observation = (0..width).map(cell).collect();
        let value = eval::reference(&hypothesis, row.row(), sample.domain());
        let is_news = value.conflicts_with(label.into());
        if !is_news && rng.random_bool(0.75) {
            continue;
        }
        sample.push(row.row(), label.into()).expect("the widths agree");
        if is_news {
            if let Some(next) = fit(&sample)? {
                hypothesis = next;
            } else if !fits {
                break;
            } else {
                forced.push(sample.len() - 1);
                sample.labels_mut()[forced[forced.len() - 1]] = value;
            }
        }
        if forced.len() == enough {
            break;
        }
    }
    let mut rows = (0..sample.len()).collect_vec();
    if fits && rng.random() {
        // These follow from the others, and would only be hints.
        rows.retain(|row| !forced.contains(row));
    } else if !fits && rng.random() {
        // With no row to spare, overlooking any one of them shows.
        for position in (0..rows.len()).rev() {
            let row = rows.remove(position);
            if fit(&sample.select(rows.iter().copied()))?.is_some() {
                rows.insert(position, row);
            }
        }
    }
    if rng.random_bool(0.75) {
        rows.shuffle(rng);
    }
    Ok(sample.select(rows))
}

/// The rows of an NP-hardness proof on at most `width` attributes, of the class's own if it has one.
pub fn construction(class: Class, width: usize, rng: &mut SeededRng) -> Sample {
    let own = reduce::named(class.family.name(), class.family.k().map(|k| k.min(3)));
    let reduction = match own {
        Ok(own) if !class.monotone && rng.random_bool(0.75) => Ok(own),
        _ => reduce::named(pick(&reduce::NAMES, rng), None),
    };
    let is_colouring = matches!(class.family, Family::TermDnf(_)) && rng.random_bool(0.75);
    let satisfiable = rng.random_bool(0.7);
    let rows =
        |variables| reduction.as_ref().ok()?.rows(&critical(variables, satisfiable, rng)).ok();
    match (1..=width / 2).rev().filter_map(rows).find(|rows| rows.width() <= width) {
        Some(rows) if !is_colouring => {
            sample_of(rows.width(), rows.iter().map(|(row, label)| (row.cells(), label)))
        }
        _ => colouring(width, class.family.k().unwrap_or(2), rng),
    }
}

/// Pitt and Valiant's rows, which k terms fit iff a random graph can be coloured with k colours.
fn colouring(vertices: usize, colours: usize, rng: &mut SeededRng) -> Sample {
    let colour = (0..vertices).map(|_| rng.random_range(0..colours)).collect_vec();
    let stray = pick(&[0.0, 0.0, 0.2], rng);
    let pairs = (0..vertices).flat_map(|a| (0..a).map(move |b| (a, b)));
    let edges =
        pairs.filter(|&(a, b)| rng.random_bool(if colour[a] == colour[b] { stray } else { 0.6 }));
    let row =
        |(a, b)| ((0..vertices).map(move |i| Truth::from(i != a && i != b)), Truth::from(a == b));
    sample_of(vertices, (0..vertices).map(|vertex| (vertex, vertex)).chain(edges).map(row))
}
