//! Random concepts, and samples that they label.

use rand::Rng;
use rand::seq::index;

use crate::class::Class;
use crate::class::random::Pool;
use crate::error::{Error, Result};
use crate::logic::{Domain, Formula, MAX_VARIABLES, Sample, SeededRng, Truth, Var, bits};
use crate::run::Deadline;
use crate::sensor::{Probability, Sensor, SensorError};

/// The most cells in a sample, with each row rounded up to 64. They take 1 GB.
pub(crate) const MAX_CELLS: usize = 1 << 32;

/// The cells that are drawn at a time.
const BATCH_CELLS: usize = 1 << 20;

/// How many attributes a random concept uses, unless the caller says.
pub(crate) const DEFAULT_RELEVANT: usize = 5;

/// A random formula of `class` over at most `relevant` of the first `width` attributes.
///
/// The draw is not uniform over the class. Its numbers of terms and rules are chosen so that both
/// labels are common on uniform examples, where the class allows that.
pub fn concept(class: Class, width: usize, relevant: usize, rng: &mut impl Rng) -> Formula {
    let pool = index::sample(rng, width, relevant.min(width));
    let attributes = pool.into_iter().map(Var::from_index).collect();
    class.definition().random(&mut Pool { attributes, width, monotone: class.monotone, rng })
}

/// Complete examples that `concept` labels. Each attribute is 1 with probability `density`.
///
/// # Errors
/// Past [`MAX_CELLS`], or if the concept has an attribute past `width`.
pub(crate) fn examples(
    concept: &Formula,
    width: usize,
    rows: usize,
    density: Probability,
    rng: &mut impl Rng,
) -> Result<Sample> {
    check_size(width, rows)?;
    if concept.width() > width {
        return Err(SensorError::WideConcept(concept.width()).into());
    }
    let (full, fair) = (bits::full(width), density == Probability::HALF);
    let (mut ones, mut labels) = (Vec::with_capacity(rows * full.len()), Vec::with_capacity(rows));
    for row in 0..rows {
        ones.extend(full.iter().map(|&cells| {
            let cell = |word, bit| word | u64::from(density.happens(rng.next_u64())) << bit;
            if fair { rng.next_u64() & cells } else { (0..cells.count_ones()).fold(0, cell) }
        }));
        let example = &ones[row * full.len()..];
        labels.push(Truth::from(concept.holds(|x| bits::contains(example, x.index()))));
    }
    let masked = vec![0; ones.len()];
    Ok(Sample::from_words(Domain::boolean(width), ones, masked, labels))
}

/// A concept, and the source of the rows that it labels.
#[derive(Clone, Copy)]
pub(crate) struct Planted<'a> {
    pub concept: &'a Formula,
    pub width: usize,
    pub density: Probability,
    pub sensor: &'a Sensor,
}

impl Planted<'_> {
    /// Gives `take` what the sensor shows of `rows` [`examples`], with their true labels, in batches
    /// of bounded size. The rows do not depend on that size.
    pub fn draw(
        self,
        rows: usize,
        rng: &mut SeededRng,
        deadline: Deadline,
        mut take: impl FnMut(Sample, &[Truth]) -> Result<()>,
    ) -> Result<()> {
        let Self { concept, width, density, sensor } = self;
        check_size(width, rows)?;
        let most = (BATCH_CELLS / width.max(64)).max(1);
        let batches = (0..rows.max(1)).step_by(most).map(|start| most.min(rows - start));
        // All examples come before all masks in the stream of a seed, so the masks' copy skips ahead.
        let mut for_examples = rng.clone();
        let draws = if density == Probability::HALF { bits::words_for(width) } else { width };
        for size in batches.clone() {
            deadline.check()?;
            (0..size * draws).for_each(|_| _ = rng.next_u64());
        }
        for size in batches {
            deadline.check()?;
            let examples = examples(concept, width, size, density, &mut for_examples)?;
            take(sensor.mask_until(&examples, Some(concept), rng, deadline)?, examples.labels())?;
        }
        Ok(())
    }
}

/// What `sensor` shows of uniform examples that `concept` labels.
///
/// # Errors
/// Past 2³² cells, and as [`Sensor::mask`].
pub fn masked(
    concept: &Formula,
    width: usize,
    rows: usize,
    sensor: &Sensor,
    rng: &mut impl Rng,
) -> Result<Sample> {
    let examples = examples(concept, width, rows, Probability::HALF, rng)?;
    Ok(sensor.mask(&examples, Some(concept), rng)?)
}

/// Refuses a sample before any work is done on it.
///
/// # Errors
/// Past [`MAX_CELLS`] or [`MAX_VARIABLES`].
pub(crate) fn check_size(width: usize, rows: usize) -> Result<()> {
    Error::past(width, MAX_VARIABLES, format_args!("the sample has {width} attributes"))?;
    let cells = rows.saturating_mul(width.max(1).next_multiple_of(64));
    Error::past(
        cells,
        MAX_CELLS,
        format_args!("{rows} rows of {width} attributes take {cells} cells"),
    )
}
