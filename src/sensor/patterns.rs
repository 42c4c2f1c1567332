//! Processes that are given by listing what they hide.

use std::collections::BTreeMap;

use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};
use serde::Deserialize;

use super::choices::Choices;
use super::{Probability, SensorError};
use crate::error::{Cause, ReadError};
use crate::formats::Source;
use crate::logic::{Row, Sample, Truth, Var};
use crate::run::Stored;

/// A set of cells to hide.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pattern {
    /// The attributes.
    pub attributes: Vec<Var>,
    /// Whether the target is hidden too.
    pub target: bool,
}

/// A distribution over sets of cells to hide.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patterns {
    patterns: Vec<Pattern>,
    weights: Vec<Probability>,
}

impl Patterns {
    /// The distribution that gives each pattern its probability.
    ///
    /// # Errors
    /// If the probabilities do not sum to 1.
    pub(crate) fn new(mut list: Vec<(Pattern, Probability)>) -> Result<Self, SensorError> {
        let sum: BigRational = list.iter().map(|(_, weight)| weight.exact()).sum();
        if !sum.is_one() {
            return Err(SensorError::Sum(sum.to_string()));
        }
        list.retain(|&(_, weight)| weight != Probability::ZERO);
        for (pattern, _) in &mut list {
            pattern.attributes.sort_unstable();
            pattern.attributes.dedup();
        }
        let (patterns, weights) = list.into_iter().unzip();
        Ok(Self { patterns, weights })
    }

    /// The patterns that can occur, each with its probability.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Pattern, Probability)> {
        self.patterns.iter().zip(self.weights.iter().copied())
    }

    pub(super) fn choose(&self, choices: &mut impl Choices) -> &Pattern {
        &self.patterns[choices.weighted(&self.weights)]
    }

    /// The greatest probability that the target is hidden, given which attributes are.
    pub(super) fn concealment_bound(&self) -> f64 {
        let mut totals = BTreeMap::<_, [BigRational; 2]>::new();
        for (pattern, weight) in self.iter() {
            let zeros = || [BigRational::zero(), BigRational::zero()];
            totals.entry(&pattern.attributes).or_insert_with(zeros)[usize::from(pattern.target)] +=
                weight.exact();
        }
        let shares = totals.values().map(|[shown, hidden]| hidden / (shown + hidden));
        shares.max().and_then(|share| share.to_f64()).unwrap_or(0.0)
    }
}

/// Any masking process, example by example. An example that is not listed is shown whole.
///
/// ```
/// use autodidact::formats::Source;
/// use autodidact::sensor::Table;
///
/// let json = r#"{"version": 1, "masks": [
///     {"example": "01|1", "observation": "0*|1", "probability": "1/3"},
///     {"example": "01|1", "observation": "01|*", "probability": "2/3"}]}"#;
/// assert_eq!(Table::read(Source::from_text("sensor.json", json))?.width(), 2);
/// # Ok::<(), autodidact::formats::ReadError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    width: usize,
    /// By the attributes that are 1 and the label.
    masks: BTreeMap<(Vec<Var>, bool), Patterns>,
}

/// A line of a [`Table`]: an example, an observation that masks it, and a probability.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "WrittenMask")]
pub struct Mask {
    example: Sample,
    pattern: Pattern,
    probability: Probability,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenMask {
    example: String,
    observation: String,
    probability: Probability,
}

impl TryFrom<WrittenMask> for Mask {
    type Error = SensorError;

    fn try_from(mask: WrittenMask) -> Result<Self, SensorError> {
        Self::new(&mask.example, &mask.observation, mask.probability)
    }
}

impl Mask {
    /// The line that shows `example`, such as `01|1`, as `observation`, such as `0*|1`.
    ///
    /// # Errors
    /// If the example is not complete, or the observation does not mask it.
    pub fn new(
        example: &str,
        observation: &str,
        probability: Probability,
    ) -> Result<Self, SensorError> {
        let row = |text: &str| {
            let sample: Sample = text.split_whitespace().collect::<String>().parse()?;
            if text.contains('|') { Ok(sample) } else { Err(SensorError::Unlabelled(text.into())) }
        };
        let (whole, shown) = (row(example)?, row(observation)?);
        let (label, shown_label) = (whole.labels()[0], shown.labels()[0]);
        if !whole.row(0).masked.is_empty() || label == Truth::Star {
            return Err(SensorError::Incomplete(example.to_owned()));
        }
        if shown.width() != whole.width() {
            return Err(SensorError::Width { found: shown.width(), expected: whole.width() });
        }
        if !shown.row(0).masks(whole.row(0)) || shown_label.conflicts_with(label) {
            let (example, observation) = (example.to_owned(), observation.to_owned());
            return Err(SensorError::Changed { example, observation });
        }
        let attributes = shown.row(0).masked.iter().collect();
        let pattern = Pattern { attributes, target: shown_label == Truth::Star };
        Ok(Self { example: whole, pattern, probability })
    }
}

impl Table {
    /// The process of `masks`.
    ///
    /// # Errors
    /// If there is none, their widths differ, or the probabilities of an example do not sum to 1.
    pub(crate) fn new(masks: Vec<Mask>) -> Result<Self, SensorError> {
        let width = masks.first().ok_or(SensorError::NoMasks)?.example.width();
        let mut lists = BTreeMap::<_, (Sample, Vec<_>)>::new();
        for Mask { example, pattern, probability } in masks {
            if example.width() != width {
                return Err(SensorError::Width { found: example.width(), expected: width });
            }
            let key = (example.row(0).ones.iter().collect(), example.labels()[0] == Truth::One);
            lists.entry(key).or_insert((example, Vec::new())).1.push((pattern, probability));
        }
        let patterns = |(key, (example, list)): (_, (Sample, _))| {
            let named = |cause| SensorError::Example {
                example: example.to_string().trim_end().to_owned(),
                cause: Box::new(cause),
            };
            Ok((key, Patterns::new(list).map_err(named)?))
        };
        Ok(Self {
            width,
            masks: lists.into_iter().map(patterns).collect::<Result<_, SensorError>>()?,
        })
    }

    /// Reads the JSON form.
    ///
    /// # Errors
    /// If it is malformed or of a later version, or its masks are no masking process.
    pub fn read(mut source: Source) -> Result<Self, ReadError> {
        #[derive(Deserialize)]
        struct SensorFile {
            masks: Vec<Mask>,
        }
        impl Stored for SensorFile {
            const NAME: &str = "a sensor";
            const VERSION: u32 = 1;
        }
        let file: SensorFile = source.record()?;
        Self::new(file.masks).map_err(|error| source.error(None, Cause::Content(error.to_string())))
    }

    /// The number of attributes, without the target.
    pub fn width(&self) -> usize {
        self.width
    }

    pub(super) fn of(&self, example: Row<'_>, label: bool) -> Option<&Patterns> {
        self.masks.get(&(example.ones.iter().collect(), label))
    }

    pub(super) fn concealment_bound(&self) -> f64 {
        self.masks.values().map(Patterns::concealment_bound).fold(0.0, f64::max)
    }
}
