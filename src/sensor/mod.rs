//! Masking processes (Michael §2.1, §3.2, §6), and the exact degrees that they give.
//!
//! ```
//! use autodidact::logic::{Sample, seeded};
//! use autodidact::sensor::Sensor;
//!
//! let sensor: Sensor = "by-value:0,1".parse()?;
//! let examples: Sample = "011|1 100|0".parse()?;
//! assert_eq!(sensor.mask(&examples, None, &mut seeded(0, 0))?.to_string(), "0**|1\n*00|0\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod choices;
mod exact;
mod hide;
mod patterns;
mod probability;
mod spec;

pub use exact::{Example, Outcome, Process, Rates};
pub(crate) use patterns::{Mask, Pattern};
pub use patterns::{Patterns, Table};
pub use probability::Probability;
pub(crate) use spec::FORMS;

use crate::error::Error;
use crate::logic::{MAX_EXACT_WIDTH, ShapeError, Var};

/// A masking process. `autodidact simulate --help` lists the text that parses to each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sensor {
    /// Hides nothing: the PAC model.
    None,
    /// Types 1 and 3: hides each cell independently.
    Independent {
        /// The probability for each attribute.
        attributes: Probability,
        /// The probability for the target.
        target: Probability,
    },
    /// Type 2: hides only the target, depending on an attribute that is shown.
    TargetIf {
        /// That attribute.
        attribute: Var,
        /// The probability where it is 0 and where it is 1.
        hide: [Probability; 2],
    },
    /// Type 3 with a probability for each attribute.
    Each {
        /// The probabilities, in order.
        attributes: Vec<Probability>,
        /// The probability for the target.
        target: Probability,
    },
    /// Type 4: hides a random set, whatever the example. A single set gives the hidden attributes of Table 3.
    Patterns(Patterns),
    /// Type 5: hides each cell depending on its own value.
    ByValue {
        /// The probability for an attribute that is 0, and for one that is 1.
        attributes: [Probability; 2],
        /// The same for the target.
        target: [Probability; 2],
    },
    /// Ben-David and Dichterman: shows this many random cells, of which the target may be one.
    Focus(usize),
    /// Valiant: hides each attribute with this probability, unless a positive row needs it.
    Valiant(Probability),
    /// Unspecified attribute values: hides each attribute with this probability, and shows the
    /// concept's value on what is left as the label.
    Unspecified(Probability),
    /// The teacher of §6.1: shows a negative example whole, and of a positive one a prime implicant.
    Relevant,
    /// Any process, example by example.
    Table(Table),
}

/// Why there is no such sensor, or it does not apply.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SensorError {
    /// The text has none of the forms.
    #[error("{0:?} is not a sensor; the forms are\n{FORMS}")]
    Unknown(String),
    /// The text is not a [`Probability`].
    #[error(
        "{0:?} is not a probability: write a number from 0 to 1 such as 0.25 or 1/4, in at most 19 digits"
    )]
    Probability(String),
    /// The probabilities of a distribution have this sum.
    #[error("the probabilities sum to {0}, not to 1")]
    Sum(String),
    /// The masks of one example are at fault.
    #[error("example {example}: {cause}")]
    Example {
        /// The example.
        example: String,
        /// The fault.
        cause: Box<SensorError>,
    },
    /// An observation contradicts its example.
    #[error(
        "the observation {observation} changes a value of the example {example}, and a mask may only hide values"
    )]
    Changed {
        /// The example.
        example: String,
        /// The observation.
        observation: String,
    },
    /// An example with a masked cell.
    #[error("{0} has a missing cell, and an example must be complete")]
    Incomplete(String),
    /// A row with no label.
    #[error("{0:?} has no label: write a row as 01*|1")]
    Unlabelled(String),
    /// A table with no line.
    #[error("there are no masks")]
    NoMasks,
    /// Text that is not a row.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// The sensor and the examples differ in width.
    #[error("the sensor has {found} attributes where the examples have {expected}")]
    Width {
        /// The sensor's.
        found: usize,
        /// The examples'.
        expected: usize,
    },
    /// The concept has an attribute that the examples lack.
    #[error("the concept uses x{0}, which is past the examples' attributes")]
    WideConcept(usize),
    /// The sensor depends on a concept, and none was given.
    #[error("this sensor depends on the concept, and there is none")]
    NeedsConcept,
    /// The sensor depends on a concept that gives an example another label.
    #[error("the concept contradicts the label of {0}")]
    Mislabelled(String),
    /// The sensor reads values, and a column has more than two.
    #[error(
        "this sensor depends on values that are 0 or 1, and a column is categorical or numeric"
    )]
    Categorical,
    /// Exact degrees were asked of too many attributes.
    #[error("{0} attributes are past the limit of {MAX_EXACT_WIDTH} for exact degrees")]
    TooWide(usize),
    /// The concept could not be evaluated.
    #[error(transparent)]
    Failed(#[from] Error),
}

impl From<SensorError> for Error {
    fn from(error: SensorError) -> Self {
        match error {
            SensorError::Failed(error) => error,
            other => Self::invalid(other),
        }
    }
}

impl Sensor {
    /// Whether it belongs to a structure-dependent class (§6.1), and so needs the concept.
    pub fn needs_concept(&self) -> bool {
        matches!(self, Self::Valiant(_) | Self::Unspecified(_) | Self::Relevant)
    }

    /// A degree of concealment (Definition 2.5) that it exceeds for no class and no width.
    ///
    /// It is the greatest probability that the target is hidden, given the example and the shown
    /// attributes. [`Process::concealment`] is exact.
    pub fn concealment_bound(&self) -> f64 {
        match self {
            Self::None | Self::Valiant(_) | Self::Relevant => 0.0,
            Self::Unspecified(p) if *p == Probability::ZERO => 0.0,
            Self::Unspecified(_) | Self::Focus(_) => 1.0,
            Self::Independent { target, .. } | Self::Each { target, .. } => target.to_f64(),
            Self::TargetIf { hide: [zero, one], .. }
            | Self::ByValue { target: [zero, one], .. } => zero.max(one).to_f64(),
            Self::Patterns(patterns) => patterns.concealment_bound(),
            Self::Table(table) => table.concealment_bound(),
        }
    }
}
