//! A whole table as typed columns, from which samples are made.

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::cell::Style;
use super::cells::{Cells, Store};
use super::coding::{Coding, Kind};
use super::column::Reason;
use super::cuts::{Cuts, DEFAULT_CUTS};
use super::decode::{Link, Reader};
use super::layout::listed;
use super::record::Record;
use super::{Options, cuts, decode, layout, typing};
use crate::error::{Cause, ReadError};
use crate::formats::Source;
use crate::logic::{Label, Sample, Truth};

/// The most rows times attributes in a sample that is made from a table.
const MAX_ATTRIBUTE_CELLS: usize = 1 << 34;

/// A table as a sample, and how it became one.
#[derive(Clone, Debug)]
pub struct Table {
    /// The rows. Where the target has more than two classes, they have no labels.
    pub sample: Sample,
    /// The columns behind its attributes and labels.
    pub coding: Coding,
    /// The other columns.
    pub left_out: Vec<LeftOut>,
    /// The columns in which a cell was not taken at its word.
    pub cleaned: Vec<Cleaned>,
    /// The class of each row, where the target has more than two.
    pub classes: Vec<Option<Label>>,
    /// What else the reader has to say.
    pub notes: Vec<String>,
}

/// Rows that came from no table.
impl From<Sample> for Table {
    fn from(sample: Sample) -> Self {
        let (coding, left_out, cleaned, classes, notes) = Default::default();
        Self { sample, coding, left_out, cleaned, classes, notes }
    }
}

impl Table {
    /// The label of each row, however many classes there are.
    pub fn labels(&self) -> Vec<Option<Label>> {
        if self.classes.is_empty() { self.sample.classes() } else { self.classes.clone() }
    }
}

/// A column that is neither an attribute nor the target.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LeftOut {
    /// Its name.
    pub column: String,
    /// Why it is not used.
    pub reason: Reason,
    /// For numbers with text among them: the first such text, and its line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<(String, u64)>,
}

impl std::fmt::Display for LeftOut {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({}", self.column, self.reason)?;
        self.text
            .iter()
            .try_for_each(|(text, line)| write!(f, ", such as {text:?} on line {line}"))?;
        f.write_str(")")
    }
}

/// What the reader made of the cells of a column.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Cleaned {
    /// Its name.
    pub column: String,
    /// The number of its missing cells.
    pub missing: usize,
    /// The spellings of those, other than `?` and an empty cell.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub markers: Vec<String>,
    /// Each group of spellings that count as one value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub merged: Vec<Vec<String>>,
}

/// A table in Boolean, categorical and numeric columns. The jobs choose the cuts that they need.
#[derive(Clone, Debug)]
pub struct Frame {
    pub(super) file: String,
    pub(super) style: Style,
    /// The cells of each column of the coding.
    pub(super) cells: Vec<Cells>,
    pub(super) labels: Vec<Option<Label>>,
    /// The table with no rows and no cuts.
    pub(super) outline: Table,
    /// The line on which the target takes a third value.
    pub(super) third_class: Option<u64>,
}

/// Reads a table of delimited text or ARFF. A numeric column gets up to 32 cuts.
///
/// ```
/// use autodidact::formats::{Source, table};
///
/// let text = "colour;ripe;class\nred;yes;1\ngreen;?;0\nblue;no;0\n";
/// let table = table::read(Source::from_text("fruit.csv", text), &table::Options::default())?;
/// assert_eq!(table.sample.to_string(), "0011|1\n010*|0\n1000|0\n");
/// # Ok::<(), autodidact::formats::ReadError>(())
/// ```
///
/// # Errors
/// As for [`Frame::read`], and if the target has more than two values and none is named as positive.
pub fn read(source: Source, options: &Options) -> Result<Table, ReadError> {
    let frame = Frame::read(source, options)?;
    frame.require_two_classes()?;
    let rows = (0..frame.labels.len()).collect_vec();
    frame.table(frame.coding_for(&rows, Cuts::Best(DEFAULT_CUTS)), &rows)
}

impl Frame {
    /// Reads a table of delimited text or ARFF, and decides what each column is.
    ///
    /// # Errors
    /// If a row has the wrong width or is plainly no data, or an option names no column.
    pub fn read(source: Source, options: &Options) -> Result<Self, ReadError> {
        let (header, mut records) = layout::open(source, options, |_| None)?;
        let located = |cause| records.error(header.line, cause);
        let categorical = header.find_all("categorical", &options.categorical).map_err(located)?;
        let is_spelt = |at| {
            categorical.contains(&at)
                || records
                    .declarations
                    .get(at)
                    .is_some_and(|declared| !declared.values().is_empty())
        };
        let mut cells = (0..records.width)
            .map(|at| if is_spelt(at) { Cells::spelt() } else { Cells::untyped() })
            .collect_vec();

        let (mut record, mut last, mut rows) = (Record::default(), Record::default(), 0);
        while records.next(&mut record, true)? {
            records.passed.clear();
            for (raw, column) in record.cells.iter().zip(&mut cells) {
                column.push(raw, record.line, &records.style);
            }
            std::mem::swap(&mut record, &mut last);
            rows += 1;
        }
        let raw =
            typing::Untyped { header: &header, records: &records, last: &last, rows, options };
        raw.frame(cells).map_err(|(line, cause)| records.error(line, cause))
    }

    /// The columns, with no cuts.
    pub fn coding(&self) -> &Coding {
        &self.outline.coding
    }

    /// The label of each row.
    pub fn labels(&self) -> &[Option<Label>] {
        &self.labels
    }

    pub(crate) fn labels_mut(&mut self) -> &mut [Option<Label>] {
        &mut self.labels
    }

    pub(crate) fn outline(&self) -> &Table {
        &self.outline
    }

    pub(crate) fn error(&self, cause: String) -> ReadError {
        ReadError::new(&self.file, None, Cause::Content(cause))
    }

    pub(crate) fn require_two_classes(&self) -> Result<(), ReadError> {
        let Some(target) =
            self.coding().target.as_ref().filter(|target| !target.classes.is_empty())
        else {
            return Ok(());
        };
        let cause = format!(
            "the target {:?} has {} values: {}; name the one to predict with the option `positive`, or another column with the option `target`, or fit a decision-list",
            target.name,
            target.classes.len(),
            listed(&target.classes)
        );
        Err(ReadError { line: self.third_class, ..self.error(cause) })
    }

    /// Whether some column shows a value in some row.
    pub(crate) fn has_values(&self) -> bool {
        let blank =
            self.outline.cleaned.iter().filter(|column| column.missing == self.labels.len());
        blank.count() < self.cells.len()
    }

    /// Leaves the numeric columns out.
    pub(crate) fn drop_numeric(&mut self) {
        let Table { coding, left_out, .. } = &mut self.outline;
        let numeric =
            coding.columns.extract_if(.., |column| matches!(column.kind, Kind::Numeric { .. }));
        left_out.extend(numeric.map(|column| LeftOut {
            column: column.name,
            reason: Reason::Continuous,
            text: None,
        }));
        self.cells.retain(|cells| !matches!(cells.store, Store::Numbers(_)));
    }

    /// For each column, its cells in those of the `rows` that have a label, if it is numeric.
    fn measurements(
        &self,
        rows: &[usize],
    ) -> impl IndexedParallelIterator<Item = Option<impl Iterator<Item = (f64, Label)>>> {
        self.cells.par_iter().with_min_len((1 << 14) / rows.len().max(1)).map(move |cells| {
            let Store::Numbers(numbers) = &cells.store else { return None };
            Some(rows.iter().filter_map(|&row| Some((numbers[row], self.labels[row]?))))
        })
    }

    /// The columns, with the `cuts` that these `rows` call for.
    pub(crate) fn coding_for(&self, rows: &[usize], cuts: Cuts) -> Coding {
        let mut coding = self.coding().clone();
        if coding.numeric().0 > 0 {
            self.measurements(rows).zip(&mut coding.columns).for_each(|(cells, column)| {
                cells.into_iter().for_each(|cells| {
                    column.kind = Kind::Numeric { cuts: cuts.choose(cells.collect()) }
                });
            });
        }
        coding
    }

    /// The number of cuts that these `rows` tell apart.
    pub(crate) fn possible_cuts(&self, rows: &[usize]) -> usize {
        self.measurements(rows)
            .flatten()
            .map(|cells| cuts::possible(cells.map(|cell| cell.0).collect()))
            .sum()
    }

    /// These `rows` over the attributes of `coding`, which is the frame's own with any cuts.
    pub(crate) fn table(&self, coding: Coding, rows: &[usize]) -> Result<Table, ReadError> {
        let domain = coding.domain();
        if domain.width().saturating_mul(rows.len()) > MAX_ATTRIBUTE_CELLS {
            let what = "the number of rows times attributes".into();
            return Err(ReadError::new(
                &self.file,
                None,
                Cause::Limit { what, limit: MAX_ATTRIBUTE_CELLS },
            ));
        }
        let reader = |((column, span), cells): ((&super::Column, _), &Cells)| {
            let mut reader = Reader::new(
                Link::new(column.number - 1, column.kind.clone(), span),
                self.style.clone(),
                &[],
            );
            if !matches!(cells.store, Store::Numbers(_)) {
                _ = reader.catch_up(cells);
            }
            reader
        };
        let readers = coding.spans().zip(&self.cells).map(reader).collect_vec();
        let labels = rows.iter().map(|&row| self.labels[row]);
        let (truths, classes) =
            match coding.target.as_ref().is_some_and(|target| target.classes.is_empty()) {
                true => (labels.map(decode::truth).collect(), Vec::new()),
                false => (vec![Truth::Star; rows.len()], labels.collect()),
            };
        let sample =
            decode::encode(domain, &readers.iter().zip(&self.cells).collect_vec(), rows, truths);
        Ok(Table { sample, coding, classes, ..self.outline.clone() })
    }
}
