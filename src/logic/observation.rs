//! One partial observation, owned or borrowed.

use std::fmt;
use std::fmt::Write;
use std::str::FromStr;

use bitvec::vec::BitVec;
use itertools::Either;

use super::{Assignment, Lit, ShapeError, Truth, Var, bits};

/// A set of attributes, in the form that its sample stores.
#[derive(Clone, Copy, Debug)]
pub enum Attributes<'a> {
    /// A bit an attribute; the bits past the width are 0.
    Bits(&'a [u64]),
    /// The members in increasing order.
    List(&'a [Var]),
}

impl<'a> Attributes<'a> {
    /// Whether `attribute` is in the set.
    #[inline]
    pub fn contains(self, attribute: Var) -> bool {
        match self {
            Self::Bits(words) => bits::contains(words, attribute.index()),
            Self::List(list) => list.binary_search(&attribute).is_ok(),
        }
    }

    /// The members in increasing order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Var> + Clone + 'a {
        match self {
            Self::Bits(words) => Either::Left(bits::members(words).map(Var::from_index)),
            Self::List(list) => Either::Right(list.iter().copied()),
        }
    }

    /// The number of members.
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Bits(words) => bits::count(words),
            Self::List(list) => list.len(),
        }
    }

    /// The number of members that are also in `set`, a [`bits`] set of attribute indices.
    #[inline]
    pub(crate) fn count_in(self, set: &[u64]) -> usize {
        match self {
            Self::Bits(words) => bits::count_common(words, set),
            Self::List(list) => {
                list.iter().filter(|member| bits::contains(set, member.index())).count()
            }
        }
    }

    /// Whether there is no member.
    #[inline]
    pub fn is_empty(self) -> bool {
        match self {
            Self::Bits(words) => bits::is_empty(words),
            Self::List(list) => list.is_empty(),
        }
    }
}

/// A borrowed observation, without its label. Attributes in neither set are 0.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// The number of attributes.
    pub width: usize,
    /// The attributes shown as 1.
    pub ones: Attributes<'a>,
    /// The attributes shown as `*`.
    pub masked: Attributes<'a>,
}

impl<'a> Row<'a> {
    /// The cell of `attribute`.
    #[inline]
    pub fn get(self, attribute: Var) -> Truth {
        if self.masked.contains(attribute) {
            Truth::Star
        } else {
            self.ones.contains(attribute).into()
        }
    }

    /// The value of a literal.
    #[inline]
    pub fn value(self, lit: Lit) -> Truth {
        let cell = self.get(lit.var());
        if lit.is_positive() { cell } else { !cell }
    }

    /// All cells in order.
    pub fn cells(self) -> impl Iterator<Item = Truth> + 'a {
        Var::all(self.width).map(move |attribute| self.get(attribute))
    }

    /// The true literal of each cell that is not masked.
    pub fn shown(self) -> impl Iterator<Item = Lit> + 'a {
        Var::all(self.width)
            .filter_map(move |attribute| Some(attribute.lit(self.get(attribute).known()?)))
    }

    /// Whether this observation masks the complete `example`: every shown cell agrees with it.
    pub fn masks(self, example: Row<'_>) -> bool {
        example.masked.is_empty()
            && self.ones.iter().all(|attribute| example.ones.contains(attribute))
            && example.ones.iter().all(|attribute| self.get(attribute) != Truth::Zero)
    }
}

impl fmt::Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cells().try_for_each(|cell| f.write_char(cell.to_byte().into()))
    }
}

/// An owned observation: a vector over `0`, `1` and `*`.
///
/// ```
/// use autodidact::logic::{Observation, Truth, Var};
///
/// let observation: Observation = "01*".parse()?;
/// assert_eq!(observation.row().get(Var::from_index(2)), Truth::Star);
/// # Ok::<(), autodidact::logic::ShapeError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Observation {
    ones: BitVec<u64>,
    masked: BitVec<u64>,
}

impl Observation {
    /// The observation that shows nothing of `width` attributes.
    pub fn hidden(width: usize) -> Self {
        std::iter::repeat_n(Truth::Star, width).collect()
    }

    /// The borrowed form, which evaluators and learners take.
    pub fn row(&self) -> Row<'_> {
        Row {
            width: self.ones.len(),
            ones: Attributes::Bits(self.ones.as_raw_slice()),
            masked: Attributes::Bits(self.masked.as_raw_slice()),
        }
    }

    /// Changes a cell.
    ///
    /// # Panics
    /// If `attribute` is past the width.
    pub fn set(&mut self, attribute: Var, cell: Truth) {
        self.ones.set(attribute.index(), cell == Truth::One);
        self.masked.set(attribute.index(), cell == Truth::Star);
    }
}

impl FromIterator<Truth> for Observation {
    fn from_iter<I: IntoIterator<Item = Truth>>(cells: I) -> Self {
        let mut observation = Self::default();
        for cell in cells {
            observation.ones.push(cell == Truth::One);
            observation.masked.push(cell == Truth::Star);
        }
        observation.ones.set_uninitialized(false);
        observation.masked.set_uninitialized(false);
        observation
    }
}

impl From<Row<'_>> for Observation {
    fn from(row: Row<'_>) -> Self {
        row.cells().collect()
    }
}

impl From<&Assignment> for Observation {
    fn from(example: &Assignment) -> Self {
        example.0.iter().map(|&value| Truth::from(value)).collect()
    }
}

impl FromStr for Observation {
    type Err = ShapeError;

    fn from_str(text: &str) -> Result<Self, ShapeError> {
        let cell = |symbol| {
            u8::try_from(symbol).ok().and_then(Truth::from_byte).ok_or(ShapeError::Cell(symbol))
        };
        text.chars().map(cell).collect()
    }
}

impl fmt::Display for Observation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.row().fmt(f)
    }
}
