//! What each sensor hides of an example.

use std::ops::Range;

use itertools::Itertools;
use rand::Rng;

use super::choices::{Choices, Drawn};
use super::{Pattern, Probability, Sensor, SensorError};
use crate::error::Error;
use crate::eval;
use crate::logic::{Attributes, Domain, Formula, Lit, Row, Sample, Truth, Var, bits};
use crate::run::Deadline;

impl Sensor {
    /// An observation of each of the complete `examples`.
    ///
    /// A category or a chain is hidden as a whole, and counts as one attribute in a sensor's numbers.
    ///
    /// # Errors
    /// If an example is not complete, or the sensor does not suit their columns or lacks its `concept`.
    pub fn mask(
        &self,
        examples: &Sample,
        concept: Option<&Formula>,
        rng: &mut impl Rng,
    ) -> Result<Sample, SensorError> {
        self.mask_until(examples, concept, rng, Deadline::NEVER)
    }

    pub(crate) fn mask_until(
        &self,
        examples: &Sample,
        concept: Option<&Formula>,
        rng: &mut impl Rng,
        deadline: Deadline,
    ) -> Result<Sample, SensorError> {
        let masker = Masker::new(self, examples.domain(), concept, deadline)?;
        let stride = bits::words_for(examples.width());
        let (mut ones, mut masked) =
            (vec![0; stride * examples.len()], vec![0; stride * examples.len()]);
        let mut labels = Vec::with_capacity(examples.len());
        for (index, (example, label)) in examples.iter().enumerate() {
            if index.is_multiple_of(64) {
                deadline.check().map_err(Error::from)?;
            }
            let label = label.known().filter(|_| example.masked.is_empty());
            let label =
                label.ok_or_else(|| SensorError::Incomplete(format!("row {}", index + 1)))?;
            let words = index * stride..(index + 1) * stride;
            let (ones, masked) = (&mut ones[words.clone()], &mut masked[words]);
            let hidden = masker.hide(example, label, &mut Drawn(rng), ones, masked)?;
            labels.push(if hidden { Truth::Star } else { label.into() });
        }
        Ok(Sample::from_words(examples.domain().clone(), ones, masked, labels))
    }
}

/// A sensor that has been checked against a domain and a concept.
pub struct Masker<'a> {
    sensor: &'a Sensor,
    domain: &'a Domain,
    /// The attributes of each column.
    columns: Vec<Range<usize>>,
    concept: Option<&'a Formula>,
    /// The concept's attributes, in order.
    support: Vec<Var>,
    deadline: Deadline,
}

impl<'a> Masker<'a> {
    pub fn new(
        sensor: &'a Sensor,
        domain: &'a Domain,
        concept: Option<&'a Formula>,
        deadline: Deadline,
    ) -> Result<Self, SensorError> {
        let columns = Var::all(domain.width()).map(|x| domain.column_of(x)).dedup().collect_vec();
        let expected = columns.len();
        let (found, reads_values) = match sensor {
            Sensor::Each { attributes, .. } => (attributes.len(), false),
            Sensor::Table(table) => (table.width(), true),
            Sensor::TargetIf { attribute, .. } => {
                let categorical = columns.get(attribute.index()).is_some_and(|c| c.len() > 1);
                (attribute.number().max(expected), categorical)
            }
            Sensor::Patterns(patterns) => {
                let last = patterns.iter().filter_map(|(pattern, _)| pattern.attributes.last());
                (last.map(|attribute| attribute.number()).fold(expected, usize::max), false)
            }
            Sensor::Focus(count) => (count.saturating_sub(1).max(expected), false),
            Sensor::None | Sensor::Independent { .. } => (expected, false),
            _ => (expected, true),
        };
        if reads_values && !domain.is_boolean() {
            return Err(SensorError::Categorical);
        }
        if found != expected {
            return Err(SensorError::Width { found, expected });
        }
        let concept = sensor.needs_concept().then(|| concept.ok_or(SensorError::NeedsConcept));
        let concept = concept.transpose()?;
        let literals = concept.map(Formula::literals).unwrap_or_default();
        let support = literals.into_iter().map(Lit::var).sorted().dedup().collect_vec();
        if let Some(last) = support.last().filter(|last| last.number() > domain.width()) {
            return Err(SensorError::WideConcept(last.number()));
        }
        Ok(Self { sensor, domain, columns, concept, support, deadline })
    }

    /// Whether the process is defined on the example: a concept that it depends on gives this label.
    pub fn admits(&self, example: Row<'_>, label: bool) -> bool {
        self.concept.is_none_or(|concept| concept.holds(|x| example.ones.contains(x)) == label)
    }

    /// Writes an observation of `example` to the empty sets `ones` and `masked`. Returns whether the
    /// target is hidden.
    pub fn hide<C: Choices>(
        &self,
        example: Row<'_>,
        label: bool,
        choices: &mut C,
        ones: &mut [u64],
        masked: &mut [u64],
    ) -> Result<bool, SensorError> {
        if !self.admits(example, label) {
            return Err(SensorError::Mislabelled(format!("{example}|{}", u8::from(label))));
        }
        match example.ones {
            Attributes::Bits(words) => ones.copy_from_slice(words),
            list => list.iter().for_each(|one| bits::insert(ones, one.index())),
        }
        let value = |column: usize| usize::from(bits::contains(ones, self.columns[column].start));
        let hidden = match self.sensor {
            Sensor::None => false,
            Sensor::Independent { attributes, target } => {
                self.scatter(masked, choices, |_| *attributes);
                choices.coin(*target)
            }
            Sensor::TargetIf { attribute, hide } => choices.coin(hide[value(attribute.index())]),
            Sensor::Each { attributes, target } => {
                self.scatter(masked, choices, |column| attributes[column]);
                choices.coin(*target)
            }
            Sensor::ByValue { attributes, target } => {
                self.scatter(masked, choices, |column| attributes[value(column)]);
                choices.coin(target[usize::from(label)])
            }
            Sensor::Patterns(patterns) => self.stamp(masked, patterns.choose(choices)),
            Sensor::Table(table) => table
                .of(example, label)
                .is_some_and(|patterns| self.stamp(masked, patterns.choose(choices))),
            Sensor::Focus(count) => {
                let mut cells = (0..self.columns.len()).map(Some).chain([None]).collect_vec();
                choices.shuffle(&mut cells, *count);
                cells[*count..]
                    .iter()
                    .flatten()
                    .for_each(|&column| self.cover(masked, column, true));
                cells[*count..].contains(&None)
            }
            Sensor::Unspecified(p) => {
                self.scatter(masked, choices, |_| *p);
                self.concept_value(ones, masked)? == Truth::Star
            }
            Sensor::Valiant(p) => {
                self.scatter(masked, choices, |_| *p);
                if label {
                    self.keep_essential(ones, masked, choices)?;
                }
                false
            }
            Sensor::Relevant => {
                if label {
                    self.scatter(masked, choices, |_| Probability::ONE);
                    self.keep_essential(ones, masked, choices)?;
                }
                false
            }
        };
        bits::update(ones, masked, |ones, masked| ones & !masked);
        Ok(hidden)
    }

    /// Takes no branch on `hide`, which is a coin and so cannot be predicted.
    #[inline]
    fn cover(&self, masked: &mut [u64], column: usize, hide: bool) {
        for index in self.columns[column].clone() {
            masked[index / 64] |= u64::from(hide) << (index % 64);
        }
    }

    #[inline]
    fn scatter(
        &self,
        masked: &mut [u64],
        choices: &mut impl Choices,
        p: impl Fn(usize) -> Probability,
    ) {
        (0..self.columns.len())
            .for_each(|column| self.cover(masked, column, choices.coin(p(column))));
    }

    fn stamp(&self, masked: &mut [u64], pattern: &Pattern) -> bool {
        pattern.attributes.iter().for_each(|column| self.cover(masked, column.index(), true));
        pattern.target
    }

    /// Shows the concept's attributes again, and hides in random order those that it is 1 without.
    ///
    /// One pass leaves a maximal set hidden: an attribute that is needed stays so as more are hidden.
    fn keep_essential(
        &self,
        ones: &[u64],
        masked: &mut [u64],
        choices: &mut impl Choices,
    ) -> Result<(), SensorError> {
        let mut order = self.support.iter().map(|x| x.index()).collect_vec();
        order.retain(|&index| bits::contains(masked, index));
        order.iter().for_each(|&index| bits::remove(masked, index));
        let count = order.len();
        choices.shuffle(&mut order, count);
        for index in order {
            self.deadline.check().map_err(Error::from)?;
            bits::insert(masked, index);
            if self.concept_value(ones, masked)? != Truth::One {
                bits::remove(masked, index);
            }
        }
        Ok(())
    }

    fn concept_value(&self, ones: &[u64], masked: &[u64]) -> Result<Truth, SensorError> {
        let shown = ones.iter().zip(masked).map(|(ones, masked)| ones & !masked).collect_vec();
        let (ones, masked) = (Attributes::Bits(&shown), Attributes::Bits(masked));
        let row = Row { width: self.domain.width(), ones, masked };
        let concept = self.concept.ok_or(SensorError::NeedsConcept)?;
        Ok(eval::value(concept, row, self.domain, self.deadline)?)
    }
}
