//! Random concepts, and samples that they label.
//!
//! ```
//! use autodidact::generate::sample;
//! use autodidact::logic::{Class, Family, seeded};
//!
//! let mut rng = seeded(7, 0);
//! let concept = sample::concept(Class::of(Family::Dnf(2)), 20, 5, &mut rng);
//! let rows = sample::masked(&concept, 20, 100, &"independent:0.3".parse()?, &mut rng)?;
//! assert_eq!((rows.len(), rows.width()), (100, 20));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use itertools::Itertools;
use rand::seq::index;
use rand::{Rng, RngExt};

use crate::logic::{
    Class, DecisionList, Domain, Family, Formula, Lit, MAX_VARIABLES, Sample, Threshold, Truth,
    Var, bits,
};
use crate::sensor::{Probability, Sensor, SensorError};

/// The most cells in a sample, with each row rounded up to 64. They take 1 GB.
pub const MAX_CELLS: usize = 1 << 32;

/// How many attributes a random concept uses, unless the caller says.
pub const DEFAULT_RELEVANT: usize = 5;

/// Why there is no sample.
#[derive(Debug, thiserror::Error)]
pub enum SampleError {
    /// It would not fit in memory.
    #[error(
        "{rows} rows of {width} attributes are past the limit of {MAX_CELLS} cells, or of {MAX_VARIABLES} attributes"
    )]
    TooLarge {
        /// The number of rows.
        rows: usize,
        /// The number of attributes.
        width: usize,
    },
    /// The sensor or the concept does not suit the examples.
    #[error(transparent)]
    Sensor(#[from] SensorError),
}

/// A random formula of `class` over at most `relevant` of the first `width` attributes.
///
/// The draw is not uniform over the class. Its numbers of terms and rules are chosen so that both
/// labels are common on uniform examples, where the class allows that.
pub fn concept(class: Class, width: usize, relevant: usize, rng: &mut impl Rng) -> Formula {
    let pool = index::sample(rng, width, relevant.min(width));
    let pool = pool.into_iter().map(Var::from_index).collect_vec();
    let signed = |attributes: &[Var], rng: &mut dyn Rng| -> Vec<Lit> {
        attributes.iter().sorted().map(|x| x.lit(class.monotone || rng.random())).collect()
    };
    let lists = |count: usize, size: usize, rng: &mut dyn Rng| {
        let list = |_| {
            let chosen = index::sample(rng, pool.len(), size.min(pool.len()));
            signed(&chosen.into_iter().map(|position| pool[position]).collect_vec(), rng)
        };
        (0..count).map(list).unique().collect_vec()
    };
    // About ln 2 · 2ᵏ terms of k literals cover half the examples.
    let half_cover = |k: usize| (7 << k.min(pool.len()).min(8)) / 10 + usize::from(k == 1);
    let size_for = |terms: usize| terms.max(1).ilog2() as usize + 1;
    match class.family {
        Family::Parity => Formula::Parity { attributes: pool.iter().copied().sorted().collect() },
        Family::Conjunction => Formula::dnf([signed(&pool, rng)]),
        Family::Disjunction => Formula::cnf([signed(&pool, rng)]),
        Family::Dnf(k) => Formula::dnf(lists(half_cover(k), k, rng)),
        Family::Cnf(k) => Formula::cnf(lists(half_cover(k), k, rng)),
        Family::ReadOnceDnf(k) => Formula::dnf(pool.chunks(k.max(1)).map(|term| signed(term, rng))),
        Family::ReadOnceCnf(k) => Formula::cnf(pool.chunks(k.max(1)).map(|part| signed(part, rng))),
        Family::TermDnf(k) => {
            let terms = k.min(pool.len().saturating_mul(pool.len()));
            Formula::dnf(lists(terms, size_for(terms), rng))
        }
        Family::Function => Formula::dnf(lists(pool.len(), size_for(pool.len()), rng)),
        Family::Threshold => {
            let mut weights = vec![0; width];
            for lit in signed(&pool, rng) {
                let weight = rng.random_range(1..=5);
                weights[lit.var().index()] = if lit.is_positive() { weight } else { -weight };
            }
            let threshold = weights.iter().sum::<i64>().div_euclid(2) + 1;
            Formula::Threshold(Threshold { weights, threshold })
        }
        Family::DecisionList(k) => {
            let tests = if k == 1 {
                pool.chunks(1).map(|test| signed(test, rng)).collect()
            } else {
                lists(pool.len(), k, rng)
            };
            let rules = tests.into_iter().map(|test| (test, rng.random())).collect_vec();
            // A default that repeats the last decision would make that rule idle.
            let default = rules.last().is_some_and(|&(_, decision): &(_, bool)| !decision);
            Formula::DecisionList(DecisionList::new(rules, default))
        }
    }
}

/// Complete examples that `concept` labels. Each attribute is 1 with probability `density`.
///
/// # Errors
/// Past [`MAX_CELLS`], or if the concept has an attribute past `width`.
pub fn examples(
    concept: &Formula,
    width: usize,
    rows: usize,
    density: Probability,
    rng: &mut impl Rng,
) -> Result<Sample, SampleError> {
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

/// What `sensor` shows of uniform [`examples`].
///
/// # Errors
/// As [`examples`] and [`Sensor::mask`].
pub fn masked(
    concept: &Formula,
    width: usize,
    rows: usize,
    sensor: &Sensor,
    rng: &mut impl Rng,
) -> Result<Sample, SampleError> {
    let examples = examples(concept, width, rows, Probability::HALF, rng)?;
    Ok(sensor.mask(&examples, Some(concept), rng)?)
}

/// Refuses a sample before any work is done on it.
///
/// # Errors
/// Past [`MAX_CELLS`] or [`MAX_VARIABLES`].
pub fn check_size(width: usize, rows: usize) -> Result<(), SampleError> {
    let fits = width <= MAX_VARIABLES && rows <= MAX_CELLS / width.max(1).next_multiple_of(64);
    if fits { Ok(()) } else { Err(SampleError::TooLarge { rows, width }) }
}
