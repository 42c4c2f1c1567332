//! A list of labelled observations, stored densely or sparsely.

use std::fmt;
use std::str::FromStr;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::{Attributes, Domain, Lists, Observation, Row, Truth, Var, bits};
use crate::logic::Label;

/// Why cells do not form a row of a sample.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShapeError {
    /// A symbol other than `0`, `1` and `*`.
    #[error("{0:?} is not a cell: cells are 0, 1 and *")]
    Cell(char),
    /// A label that is not one cell.
    #[error("{0:?} is not a label: a label is 0, 1 or *")]
    Label(String),
    /// Text or a size that no truth table has.
    #[error("{0}")]
    Table(String),
    /// A row that is wider or narrower than it must be.
    #[error("the row has {found} attributes where {expected} are expected")]
    Width {
        /// The width of the row.
        found: usize,
        /// The width that it must have.
        expected: usize,
    },
}

/// A set of attributes for each row.
#[derive(Clone, Debug)]
enum Sets {
    /// Every row starts at a word boundary, so that callers can work on whole words.
    Dense {
        stride: usize,
        bits: Vec<u64>,
    },
    Sparse(Lists<Var>),
}

impl Sets {
    #[inline]
    fn get(&self, row: usize) -> Attributes<'_> {
        match self {
            Self::Dense { stride, bits } => Attributes::Bits(&bits[row * stride..][..*stride]),
            Self::Sparse(lists) => Attributes::List(&lists[row]),
        }
    }

    #[inline]
    fn push(&mut self, set: Attributes<'_>) {
        match (self, set) {
            (Self::Dense { bits, .. }, Attributes::Bits(words)) => bits.extend_from_slice(words),
            (sets, set) => sets.push_members(set.iter()),
        }
    }

    #[inline]
    fn push_members(&mut self, members: impl IntoIterator<Item = Var>) {
        match self {
            Self::Dense { stride, bits } => {
                let start = bits.len();
                bits.resize(start + *stride, 0);
                let words = &mut bits[start..];
                members.into_iter().for_each(|member| bits::insert(words, member.index()));
            }
            Self::Sparse(lists) => lists.push_set(members),
        }
    }
}

/// Observations over one [`Domain`], each with the observed value of the target attribute.
///
/// Short samples can be written out, with white space between the rows:
///
/// ```
/// use autodidact::logic::{Sample, Truth};
///
/// let sample: Sample = "01*|1 110|0 ***".parse()?;
/// assert_eq!(sample.labels(), [Truth::One, Truth::Zero, Truth::Star]);
/// # Ok::<(), autodidact::logic::ShapeError>(())
/// ```
#[derive(Clone)]
pub struct Sample {
    domain: Domain,
    ones: Sets,
    masked: Sets,
    labels: Vec<Truth>,
}

impl Sample {
    /// An empty sample that takes two bits a cell.
    pub fn dense(domain: Domain) -> Self {
        let sets = Sets::Dense { stride: bits::words_for(domain.width()), bits: Vec::new() };
        Self { domain, ones: sets.clone(), masked: sets, labels: Vec::new() }
    }

    /// An empty sample that takes space only for the cells that are not 0.
    pub fn sparse(domain: Domain) -> Self {
        let sets = Sets::Sparse(Lists::new());
        Self { domain, ones: sets.clone(), masked: sets, labels: Vec::new() }
    }

    /// A dense sample from whole words, `width.div_ceil(64)` a row, one row a label.
    ///
    /// No attribute is in both `ones` and `masked`, and the bits past the width are 0.
    ///
    /// # Panics
    /// If the number of words does not match the number of labels.
    pub(crate) fn from_words(
        domain: Domain,
        ones: Vec<u64>,
        masked: Vec<u64>,
        labels: Vec<Truth>,
    ) -> Self {
        let stride = bits::words_for(domain.width());
        let sets = |words: Vec<u64>| {
            assert_eq!(words.len(), stride * labels.len());
            Sets::Dense { stride, bits: words }
        };
        Self { domain, ones: sets(ones), masked: sets(masked), labels }
    }

    /// The words of a dense sample, as [`from_words`](Self::from_words) takes them.
    pub(crate) fn words(&self) -> Option<(&[u64], &[u64])> {
        match (&self.ones, &self.masked) {
            (Sets::Dense { bits: ones, .. }, Sets::Dense { bits: masked, .. }) => {
                Some((ones, masked))
            }
            _ => None,
        }
    }

    /// An empty sample with the same domain and storage.
    pub fn emptied(&self) -> Self {
        match self.ones {
            Sets::Dense { .. } => Self::dense(self.domain.clone()),
            Sets::Sparse(_) => Self::sparse(self.domain.clone()),
        }
    }

    /// The attributes.
    pub fn domain(&self) -> &Domain {
        &self.domain
    }

    /// The number of attributes, without the target.
    pub fn width(&self) -> usize {
        self.domain.width()
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.labels.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.labels.is_empty()
    }

    /// The row at `index`, counting from 0.
    #[inline]
    pub fn row(&self, index: usize) -> Row<'_> {
        Row { width: self.width(), ones: self.ones.get(index), masked: self.masked.get(index) }
    }

    /// The label of each row.
    pub fn labels(&self) -> &[Truth] {
        &self.labels
    }

    /// The label of each row as a class: 0, 1 or none.
    pub(crate) fn classes(&self) -> Vec<Option<Label>> {
        self.labels.iter().map(|label| label.known().map(Label::from)).collect()
    }

    /// The label of each row, to change.
    pub fn labels_mut(&mut self) -> &mut [Truth] {
        &mut self.labels
    }

    /// Every row with its label.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Row<'_>, Truth)> + Clone {
        self.labels.iter().enumerate().map(|(index, &label)| (self.row(index), label))
    }

    /// Index, row and label of the rows whose label is shown. The others fit every hypothesis.
    pub fn labelled(&self) -> impl Iterator<Item = (usize, Row<'_>, bool)> + Clone {
        self.iter()
            .enumerate()
            .filter_map(|(index, (row, label))| Some((index, row, label.known()?)))
    }

    /// Appends a row.
    ///
    /// # Errors
    /// If its width is not the sample's.
    #[inline]
    pub fn push(&mut self, row: Row<'_>, label: Truth) -> Result<(), ShapeError> {
        if row.width != self.width() {
            return Err(ShapeError::Width { found: row.width, expected: self.width() });
        }
        self.push_unchecked(row, label);
        Ok(())
    }

    #[inline]
    fn push_unchecked(&mut self, row: Row<'_>, label: Truth) {
        self.ones.push(row.ones);
        self.masked.push(row.masked);
        self.labels.push(label);
    }

    /// Appends the rows of a sample over the same attributes.
    pub(crate) fn append(&mut self, more: Self) {
        if self.is_empty() {
            *self = more
        } else {
            more.iter().for_each(|(row, label)| self.push_unchecked(row, label))
        }
    }

    /// Appends the row that is 0 except for `ones` and `masked`: disjoint, and within the width.
    #[inline]
    pub fn push_cells(
        &mut self,
        ones: impl IntoIterator<Item = Var>,
        masked: impl IntoIterator<Item = Var>,
        label: Truth,
    ) {
        self.ones.push_members(ones);
        self.masked.push_members(masked);
        self.labels.push(label);
    }

    /// The sample of the rows at `indices`, in that order.
    pub fn select(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        let mut selected = self.emptied();
        indices
            .into_iter()
            .for_each(|index| selected.push_unchecked(self.row(index), self.labels[index]));
        selected
    }
}

impl PartialEq for Sample {
    fn eq(&self, other: &Self) -> bool {
        let same = |a: Row<'_>, b: Row<'_>| {
            a.ones.iter().eq(b.ones.iter()) && a.masked.iter().eq(b.masked.iter())
        };
        self.domain == other.domain
            && self.labels == other.labels
            && (0..self.len()).all(|index| same(self.row(index), other.row(index)))
    }
}

impl Eq for Sample {}

impl FromStr for Sample {
    type Err = ShapeError;

    fn from_str(text: &str) -> Result<Self, ShapeError> {
        let rows = text.split_whitespace().map(|row| row.split_once('|').unwrap_or((row, "*")));
        let width = rows.clone().next().map_or(0, |(cells, _)| cells.len());
        let mut sample = Self::dense(Domain::boolean(width));
        for (cells, label) in rows {
            let truth = match label.as_bytes() {
                &[byte] => Truth::from_byte(byte),
                _ => None,
            };
            let truth = truth.ok_or_else(|| ShapeError::Label(label.to_owned()))?;
            sample.push(cells.parse::<Observation>()?.row(), truth)?;
        }
        Ok(sample)
    }
}

/// The rows as `.obs` lines.
impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|(row, label)| writeln!(f, "{row}|{label}"))
    }
}

/// As in `{"attributes":3,"rows":["01*|1"]}`.
impl Serialize for Sample {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Sample", 2)?;
        fields.serialize_field("attributes", &self.width())?;
        fields.serialize_field("rows", &self.to_string().lines().collect::<Vec<_>>())?;
        fields.end()
    }
}

impl fmt::Debug for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}\n{self}", self.domain)
    }
}
