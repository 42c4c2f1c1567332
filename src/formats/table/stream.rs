//! A table read for a formula, a batch at a time.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::arff::Declaration;
use super::binding::{Binding, Needs, Subject};
use super::cell::Style;
use super::cells::{Cells, MAX_SPELLINGS, Store};
use super::decode::{Level, Link, Reader};
use super::layout::{Header, listed};
use super::record::{Record, Records};
use super::rewrite::Text;
use super::{Kind, Model, Options, Target, decode, layout};
use crate::error::{Cause, ReadError};
use crate::formats::{Names, Source};
use crate::logic::{Domain, Formula, Label, Sample, Truth};
use crate::words::counted;

/// A batch ends once its text or its bits take this many bytes.
const BATCH_BYTES: usize = 1 << 22;

/// Or at this many rows, so that their spellings can always be told apart.
const BATCH_ROWS: usize = 1 << 15;

/// The most unknown values that a note names.
const NOTED_VALUES: usize = 10;

/// The rows of a table over the attributes of a formula. Memory does not grow with their number.
///
/// ```
/// use autodidact::formats::table::{Options, Stream, Subject};
/// use autodidact::formats::{Names, Source};
/// use autodidact::logic::{Formula, Var};
///
/// let formula = Formula::dnf([Var::all(2).map(Var::positive)]);
/// let names: Names = ["ripe", "sweet"].into_iter().collect();
/// let source = Source::from_text("fruit.csv", "sweet,weight,ripe\nno,81.5,?\n");
/// let subject = Subject::Written { formula: &formula, names: &names };
/// let mut stream = Stream::open(source, subject, &Options::default())?;
/// assert_eq!(stream.batch(512)?.unwrap().to_string(), "*0|*\n");
/// # Ok::<(), autodidact::formats::ReadError>(())
/// ```
pub struct Stream {
    pub(super) header: Header,
    pub(super) records: Records,
    pub(super) binding: Binding,
    columns: Vec<Incoming>,
    pub(super) target: Option<Incoming>,
    record: Record,
    /// The text of the last batch.
    pub(super) text: Text,
    /// A fault that waits until the rows before it are answered.
    fault: Option<ReadError>,
}

/// A linked column as it is read.
pub(super) struct Incoming {
    pub reader: Reader,
    /// The last batch.
    pub cells: Cells,
    pub declaration: Option<Declaration>,
    /// Why a value that it does not know ends the run, if that is so.
    hint: Option<&'static str>,
    /// The first such values, and the line of the first.
    unknown: (Vec<String>, u64),
    /// The levels that have come.
    seen: FxHashSet<usize>,
}

impl Incoming {
    fn new(link: Link, style: Style, records: &Records, hint: Option<&'static str>) -> Self {
        let declaration = records.declarations.get(link.column);
        let declared = declaration.map_or(&[][..], Declaration::values);
        let (unknown, seen) = Default::default();
        Self {
            cells: Self::cells(&link),
            reader: Reader::new(link, style, declared),
            declaration: declaration.cloned(),
            hint,
            unknown,
            seen,
        }
    }

    fn cells(link: &Link) -> Cells {
        if matches!(link.kind, Kind::Numeric { .. }) { Cells::untyped() } else { Cells::spelt() }
    }

    /// Makes room for a batch.
    fn clear(&mut self) {
        self.cells.truncate(0);
        if self.cells.spellings.len() > MAX_SPELLINGS - BATCH_ROWS {
            self.cells = Self::cells(&self.reader.link);
            self.reader.levels.clear();
        }
    }

    #[inline]
    fn push(&mut self, record: &Record, header: &Header) -> Result<(), Cause> {
        self.cells.push(&record.cells[self.reader.link.column], record.line, &self.reader.style);
        if matches!(self.reader.link.kind, Kind::Numeric { .. })
            && let Some((_, cause)) = self.cells.mixed_marks(&header.names[self.reader.link.column])
        {
            return Err(cause);
        }
        if self.cells.spellings.len() == self.reader.levels.len() {
            Ok(())
        } else {
            self.meet(header)
        }
    }

    /// Takes note of a new spelling.
    #[cold]
    fn meet(&mut self, header: &Header) -> Result<(), Cause> {
        let Some((spelling, level)) = self.reader.catch_up(&self.cells).next() else {
            return Ok(());
        };
        let (text, line, number) =
            (spelling.text.clone().unwrap_or_default(), spelling.line, spelling.number);
        let name = &header.names[self.reader.link.column];
        let declaration = self.declaration.as_ref().filter(|_| level != Level::Missing);
        declaration
            .and_then(|declaration| declaration.rules_out(name, &text, number))
            .map_or(Ok(()), Err)?;
        match (level, self.hint) {
            (Level::At(at), _) => _ = self.seen.insert(at),
            (Level::Unknown, Some(hint)) => {
                let Reader { link, decoder, .. } = &self.reader;
                let expected = match &link.kind.values()[..] {
                    [zero, one] => format!(
                        "neither {:?} nor {one:?}",
                        decoder.zero.map_or(zero.clone(), |zero| zero.to_string())
                    ),
                    _ => "no number".to_owned(),
                };
                return Err(Cause::Content(format!(
                    "{text:?} in the column {name:?} is {expected}; {hint}"
                )));
            }
            (Level::Unknown, None)
                if self.unknown.0.len() < NOTED_VALUES && !self.unknown.0.contains(&text) =>
            {
                self.unknown.1 = if self.unknown.0.is_empty() { line } else { self.unknown.1 };
                self.unknown.0.push(text);
            }
            (Level::Unknown | Level::Missing, _) => {}
        }
        Ok(())
    }

    /// What a user should know of the values that came, or never came.
    fn note(&self) -> Option<String> {
        let (link, (unknown, line)) = (&self.reader.link, &self.unknown);
        if let (Some(others), false) = (link.others, link.attributes.is_empty()) {
            let tested = link.kind.values().into_iter().take(others).enumerate();
            let absent = tested
                .filter(|(at, _)| !self.seen.contains(at))
                .map(|(_, value)| value)
                .collect_vec();
            return (!absent.is_empty())
                .then(|| format!("never has {}, which the formula tests for", listed(&absent)));
        }
        let outcome = match link.kind {
            _ if link.attributes.is_empty() => "those rows are not scored",
            Kind::Categorical { .. } => "no test for another value holds there",
            Kind::Boolean { .. } | Kind::Numeric { .. } => "those cells count as missing",
        };
        let more = if unknown.len() == NOTED_VALUES { " and perhaps more" } else { "" };
        (!unknown.is_empty()).then(|| {
            format!(
                "has {}{more} (from line {line}), which the hypothesis never saw; {outcome}",
                listed(unknown)
            )
        })
    }
}

impl Stream {
    /// Reads the header and matches the columns to the attributes of `subject`.
    ///
    /// # Errors
    /// If a name on one side is unknown on the other, as [`Subject`] describes.
    pub fn open(
        source: Source,
        subject: Subject<'_>,
        options: &Options,
    ) -> Result<Self, ReadError> {
        Self::open_for(source, subject, options, &Needs::default())
    }

    pub(crate) fn open_for(
        source: Source,
        subject: Subject<'_>,
        options: &Options,
        needs: &Needs,
    ) -> Result<Self, ReadError> {
        let (header, records) = layout::open(source, options, |cells| subject.recognise(cells))?;
        let (is_saved, mut style) = match subject {
            Subject::Saved(Model { coding, .. }) => {
                (true, records.style.clone().with(&coding.missing, coding.verbatim))
            }
            Subject::Declared { .. } | Subject::Written { .. } => (false, records.style.clone()),
        };
        style.counts_truth = !is_saved;
        let line = header.line.unwrap_or(records.line());
        let binding = subject
            .bind(&header, options, &style, needs)
            .map_err(|cause| records.error(line, cause))?;

        let hint = "if it marks a missing cell, name it with the option `missing`";
        let used = |link: &Link| {
            Incoming::new(link.clone(), style.clone(), &records, (!is_saved).then_some(hint))
        };
        let spare = |link: &Link| Incoming::new(link.clone(), style.clone(), &records, None);
        let columns =
            binding.links.iter().map(used).chain(binding.spare.iter().map(spare)).collect();
        let hint = (!is_saved && binding.target.classes.is_empty())
            .then_some("name the value that is 1 with the option `positive`");
        let target = binding.target_column.map(|at| {
            Incoming::new(Link::of_target(at, &binding.target), style.for_target(), &records, hint)
        });
        let text = Text::new(header.line.map(|_| records.passed.len()));
        Ok(Self {
            header,
            records,
            binding,
            columns,
            target,
            record: Record::default(),
            text,
            fault: None,
        })
    }

    /// The formula over the attributes of the batches. Tests such as `colour=red` are renumbered.
    pub fn formula(&self) -> &Formula {
        &self.binding.formula
    }

    /// The attributes of the batches.
    pub fn domain(&self) -> &Domain {
        &self.binding.domain
    }

    /// Their names.
    pub fn names(&self) -> &Names {
        &self.binding.names
    }

    /// Whether the table has a column of labels.
    pub fn has_target(&self) -> bool {
        self.binding.target_column.is_some()
    }

    /// The name and attributes of each column that is read for the formula, if that has names.
    pub(crate) fn columns(&self) -> Vec<(String, Range<usize>)> {
        let named = self.binding.links.iter().filter(|_| !self.names().is_empty());
        named
            .map(|link| (self.header.names[link.column].clone(), link.attributes.clone()))
            .collect()
    }

    /// The column of the labels, whether or not the table has it.
    pub fn target(&self) -> &Target {
        &self.binding.target
    }

    /// The labels of the last batch, however many classes there are. Empty if there is no target.
    pub fn labels(&self) -> Vec<Option<Label>> {
        self.target.as_ref().map(|target| target.reader.labels(&target.cells)).unwrap_or_default()
    }

    /// The next rows, at most `most` and at least one; `None` at the end. Once it has a row, it
    /// does not wait for more.
    ///
    /// # Errors
    /// If a row has the wrong width, or a value that its column cannot have. The rows before it
    /// are returned first.
    pub fn batch(&mut self, most: usize) -> Result<Option<Sample>, ReadError> {
        self.fault.take().map_or(Ok(()), Err)?;
        self.text.clear();
        self.columns.iter_mut().chain(&mut self.target).for_each(Incoming::clear);
        let most = most.min(BATCH_ROWS).min(4 * BATCH_BYTES / self.domain().width().max(1)).max(1);
        let mut rows = 0;
        while rows < most && self.text.len() < BATCH_BYTES {
            match self.read_row(rows == 0) {
                Ok(true) => rows += 1,
                ended => {
                    self.fault = ended.err();
                    break;
                }
            }
        }
        self.columns
            .iter_mut()
            .chain(&mut self.target)
            .for_each(|column| column.cells.truncate(rows));
        if rows == 0 {
            return self.fault.take().map_or(Ok(None), Err);
        }

        for Incoming { cells, reader, .. } in
            self.columns.iter_mut().filter(|column| matches!(column.cells.store, Store::Numbers(_)))
        {
            cells.measure(&reader.style);
        }
        let mut labels = self
            .labels()
            .into_iter()
            .filter(|_| self.target().classes.is_empty())
            .map(decode::truth)
            .collect_vec();
        labels.resize(rows, Truth::Star);
        let columns =
            self.columns.iter().map(|column| (&column.reader, &column.cells)).collect_vec();
        Ok(Some(decode::encode(self.domain().clone(), &columns, &(0..rows).collect_vec(), labels)))
    }

    fn read_row(&mut self, wait: bool) -> Result<bool, ReadError> {
        if !self.records.next(&mut self.record, wait)? {
            return Ok(false);
        }
        for column in self.columns.iter_mut().chain(&mut self.target) {
            column
                .push(&self.record, &self.header)
                .map_err(|cause| self.records.error(self.record.line, cause))?;
        }
        let is_missing = |Incoming { reader, cells, .. }: &&Incoming| {
            cells.codes().next_back().is_some_and(|code| reader.levels[code] == Level::Missing)
        };
        let gap = self.target.as_ref().filter(is_missing).map(|target| target.reader.link.column);
        self.text.push(&mut self.records, &self.record, gap);
        Ok(true)
    }

    /// A line for each column that has held a value which the hypothesis never saw, or never a
    /// value that the formula tests for.
    pub fn notes(&self) -> Vec<String> {
        let columns = self.columns[..self.binding.links.len()].iter().chain(&self.target);
        let notes = columns.filter_map(|column| {
            Some((&self.header.names[column.reader.link.column], column.note()?))
        });
        let (count, line) = self.records.hollow;
        let hollow = (count > 0).then(|| format!("passed over {} of only separators (from line {line}); a row with no values needs a ? in it", counted(count, "line")));
        let notes = notes.map(|(name, note)| format!("the column {name:?} {note}")).chain(hollow);
        notes.map(|note| format!("{}: {note}", self.records.name())).collect()
    }
}
