//! Degrees of consistency, accuracy and concealment (Definitions 2.2 to 2.6), in exact rationals.
//!
//! A function is a truth table in one word: bit `i` is its value where x_j is bit j − 1 of `i`.

use std::collections::BTreeMap;

use num_rational::BigRational;
use num_traits::Zero;

use super::choices::Every;
use super::hide::Masker;
use super::{Sensor, SensorError};
use crate::logic::{Attributes, Cube, Domain, Formula, MAX_EXACT_WIDTH, Row, Truth};
use crate::run::Deadline;

/// A complete example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Example {
    /// The attributes: x_j is bit j − 1.
    pub point: u64,
    /// The target.
    pub label: bool,
}

impl Example {
    /// Every example of `width` attributes, with either label.
    pub fn all(width: usize) -> impl Iterator<Item = Self> + Clone {
        (0..2 << width).map(|index| Self { point: index / 2, label: index % 2 == 1 })
    }

    /// The attributes as a row.
    pub fn row(&self, width: usize) -> Row<'_> {
        let ones = Attributes::Bits(&std::slice::from_ref(&self.point)[..width.min(1)]);
        Row { width, ones, masked: Attributes::List(&[]) }
    }
}

/// An observation with its label, and how likely it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The attributes.
    pub cube: Cube,
    /// The target as it is shown.
    pub label: Truth,
    /// Above 0.
    pub probability: BigRational,
}

/// How a function fares under a distribution and a masking process.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rates {
    /// It contradicts the shown label. The degree of consistency is 1 minus this (Definition 2.2).
    pub conflict: BigRational,
    /// It contradicts the true label. The degree of accuracy is 1 minus this (Definition 2.4).
    pub error: BigRational,
    /// Its value is `*`. The degree of completeness is 1 minus this (§3.1).
    pub abstention: BigRational,
}

/// A sensor written out: the distribution of observations for every example.
///
/// ```
/// use autodidact::sensor::Process;
///
/// let process = Process::of(&"independent:1/2,1/3".parse()?, 2, None)?;
/// assert_eq!(process.concealment(0..16).to_string(), "1/3");
/// # Ok::<(), autodidact::sensor::SensorError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Process {
    outcomes: BTreeMap<Example, Vec<Outcome>>,
}

impl Process {
    /// Follows every run of `sensor`. One that depends on `concept` has only the examples that it labels.
    ///
    /// # Errors
    /// Past six attributes, and as [`Sensor::mask`].
    pub fn of(
        sensor: &Sensor,
        width: usize,
        concept: Option<&Formula>,
    ) -> Result<Self, SensorError> {
        if width > MAX_EXACT_WIDTH {
            return Err(SensorError::TooWide(width));
        }
        let domain = Domain::boolean(width);
        let masker = Masker::new(sensor, &domain, concept, Deadline::NEVER)?;
        let of_example = |example: Example| {
            let (mut runs, mut merged) = (Every::new(), BTreeMap::<_, BigRational>::new());
            loop {
                let (ones, masked) = (&mut [0][..width.min(1)], &mut [0][..width.min(1)]);
                let hidden =
                    masker.hide(example.row(width), example.label, &mut runs, ones, masked)?;
                let row =
                    Row { width, ones: Attributes::Bits(ones), masked: Attributes::Bits(masked) };
                let label = if hidden { Truth::Star } else { example.label.into() };
                let (probability, more) = runs.finish();
                *merged.entry((Cube::of(row), label)).or_default() += probability;
                if !more {
                    let outcome =
                        |((cube, label), probability)| Outcome { cube, label, probability };
                    return Ok((example, merged.into_iter().map(outcome).collect()));
                }
            }
        };
        let admitted = Example::all(width).filter(|e| masker.admits(e.row(width), e.label));
        Ok(Self { outcomes: admitted.map(of_example).collect::<Result<_, SensorError>>()? })
    }

    /// The examples on which the process is defined.
    pub fn examples(&self) -> impl Iterator<Item = Example> + Clone + '_ {
        self.outcomes.keys().copied()
    }

    /// The observations of `example`.
    pub fn outcomes(&self, example: Example) -> &[Outcome] {
        self.outcomes.get(&example).map_or(&[], Vec::as_slice)
    }

    /// The paper's mask(D): the observations of examples that are drawn from `distribution`.
    pub fn observations(
        &self,
        distribution: &[(Example, BigRational)],
    ) -> BTreeMap<(Cube, Truth), BigRational> {
        let mut merged = BTreeMap::<_, BigRational>::new();
        for (example, weight) in distribution.iter().filter(|(_, weight)| !weight.is_zero()) {
            for Outcome { cube, label, probability } in self.outcomes(*example) {
                *merged.entry((*cube, *label)).or_default() += weight * probability;
            }
        }
        merged
    }

    /// The rates of the function `table` on the observations of one example.
    pub fn rates_on(&self, table: u64, example: Example) -> Rates {
        let mut rates = Rates::default();
        for Outcome { cube, label, probability } in self.outcomes(example) {
            let value = cube.value(table);
            if value == Truth::Star {
                rates.abstention += probability;
            }
            if value.conflicts_with(example.label.into()) {
                rates.error += probability;
            }
            if value.conflicts_with(*label) {
                rates.conflict += probability;
            }
        }
        rates
    }

    /// The rates of the function `table` on examples that are drawn from `distribution`.
    pub fn rates(&self, table: u64, distribution: &[(Example, BigRational)]) -> Rates {
        let mut total = Rates::default();
        for (example, weight) in distribution {
            let rates = self.rates_on(table, *example);
            total.conflict += weight * rates.conflict;
            total.error += weight * rates.error;
            total.abstention += weight * rates.abstention;
        }
        total
    }

    /// Definition 2.5: 1 − η, the greatest share of its errors on an example that a function of
    /// `class` makes unseen. If none can err it is 0, by the paper's footnote 1.
    pub fn concealment(&self, class: impl IntoIterator<Item = u64>) -> BigRational {
        let rates = |table| self.examples().map(move |example| self.rates_on(table, example));
        let erring = class.into_iter().flat_map(rates).filter(|rates| !rates.error.is_zero());
        erring.map(|rates| (&rates.error - rates.conflict) / rates.error).max().unwrap_or_default()
    }
}
