//! A table read for a formula, a batch at a time, and written back with its targets filled in.

use std::io;
use std::io::Write;
use std::ops::Range;

use super::binding::Binding;
use super::cell::Value;
use super::layout::Header;
use super::meaning::{Meaning, Memo, Reader};
use super::record::{RawRow, RawRows};
use super::{Options, Subject, cell, layout};
use crate::error::{Cause, ReadError};
use crate::formats::{Names, Source};
use crate::logic::{Domain, Formula, Sample, Truth, bits};

/// A batch ends once its text or its bits take this many bytes.
const BATCH_BYTES: usize = 1 << 22;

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
    header: Header,
    records: RawRows,
    binding: Binding,
    markers: Vec<Value>,
    columns: Vec<Reader>,
    labels: Memo,
    /// The first cell that spells the label 0, and the label 1.
    spelt: [Option<Vec<u8>>; 2],
    /// The attributes that no column gives.
    unlinked: Vec<u64>,
    record: RawRow,
    /// The text of the last batch, and for each row without a label, its index and the place for one.
    text: Vec<u8>,
    gaps: Vec<(usize, Range<usize>)>,
    /// The offset in `text` at which the header ends, while it is in there.
    header_end: Option<usize>,
    /// A fault that waits until the rows before it are answered.
    fault: Option<ReadError>,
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
        let (header, records) = layout::open(source, options, |cells| subject.recognise(cells))?;
        let line = header.line.unwrap_or(records.lines.number + 1);
        let binding = subject.bind(&header, options).map_err(|cause| records.error(line, cause))?;
        let mut markers = cell::markers(&options.missing);
        if let Subject::Saved(model) = subject {
            markers.extend(cell::markers(&model.coding.missing));
        }
        let mut unlinked = bits::full(binding.domain.width());
        for attribute in binding.links.iter().flat_map(|link| link.attributes.clone()) {
            bits::remove(&mut unlinked, attribute);
        }
        Ok(Self {
            columns: binding.links.iter().map(Reader::new).collect(),
            header_end: header.line.map(|_| records.passed.len() - 1),
            header,
            records,
            binding,
            markers,
            labels: Memo::new(),
            spelt: Default::default(),
            unlinked,
            record: RawRow::default(),
            text: Vec::new(),
            gaps: Vec::new(),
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

    /// The next rows, at most `most` and at least one; `None` at the end. Once it has a row, it
    /// does not wait for more.
    ///
    /// # Errors
    /// If a row has the wrong width, or a value that its column cannot have. The rows before it
    /// are returned first.
    pub fn batch(&mut self, most: usize) -> Result<Option<Sample>, ReadError> {
        self.fault.take().map_or(Ok(()), Err)?;
        self.text.clear();
        self.gaps.clear();
        let (mut ones, mut masked, mut labels) = (Vec::new(), Vec::new(), Vec::new());
        while labels.len() < most.max(1) && self.text.len().max(8 * ones.len()) < BATCH_BYTES {
            let start = ones.len();
            ones.resize(start + self.unlinked.len(), 0);
            masked.extend_from_slice(&self.unlinked);
            let label = self.records.next(&mut self.record, labels.is_empty()).and_then(|more| {
                more.then(|| self.decode(&mut ones[start..], &mut masked[start..])).transpose()
            });
            let Ok(Some(label)) = label else {
                self.fault = label.err();
                ones.truncate(start);
                masked.truncate(start);
                break;
            };
            self.keep_text(labels.len(), label);
            labels.push(label);
        }
        if labels.is_empty() {
            return self.fault.take().map_or(Ok(None), Err);
        }
        Ok(Some(Sample::from_words(self.domain().clone(), ones, masked, labels)))
    }

    fn decode(&mut self, ones: &mut [u64], masked: &mut [u64]) -> Result<Truth, ReadError> {
        let line = self.record.line;
        let refuse = |column: usize, [zero, one]: [String; 2], hint: &str| {
            let (text, name) =
                (cell::text(self.record.cell(column).bytes()), &self.header.names[column]);
            let cause =
                format!("{text:?} in the column {name:?} is neither {zero:?} nor {one:?}; {hint}");
            self.records.error(line, Cause::Content(cause))
        };
        for (link, reader) in self.binding.links.iter().zip(&mut self.columns) {
            match reader.read(link, self.record.cell(link.column), line, &self.markers) {
                Meaning::Missing => {
                    link.attributes.clone().for_each(|attribute| bits::insert(masked, attribute))
                }
                Meaning::Zeros => {}
                Meaning::One(attribute) => bits::insert(ones, attribute),
                Meaning::Unknown => {
                    if let Some(expected) = reader.spellings(link) {
                        return Err(refuse(
                            link.column,
                            expected,
                            "if it marks a missing cell, name it with the option `missing`",
                        ));
                    }
                }
            }
        }
        let (Some(column), target) = (self.binding.target_column, &self.binding.target) else {
            return Ok(Truth::Star);
        };
        let raw = self.record.cell(column);
        let Some(label) =
            self.labels.get(raw, line, |text| Meaning::of_label(target, text)).label()
        else {
            let expected = [target.negative.clone(), target.positive.clone()];
            return Err(refuse(
                column,
                expected,
                "name the value that is 1 with the option `positive`",
            ));
        };
        // Where 0 stands for all the other values, none of them spells it.
        if let Some(spelt @ None) = self.spelt.get_mut(label as usize)
            && (label == Truth::One || !target.others)
        {
            *spelt = Some(raw.bytes().trim_ascii().to_vec());
        }
        Ok(label)
    }

    fn keep_text(&mut self, row: usize, label: Truth) {
        self.keep_passed();
        let start = self.text.len();
        self.text.extend_from_slice(self.record.text());
        let gap = match self.binding.target_column {
            Some(column) => {
                let (span, raw) = (self.record.span(column), self.record.cell(column).bytes());
                start + span.end - raw.trim_ascii_start().len()..start + span.end
            }
            None => {
                self.text.truncate(start + self.record.span(self.records.width - 1).end);
                self.text.extend([self.records.dialect.separator, b'?']);
                self.text.len() - 1..self.text.len()
            }
        };
        if label == Truth::Star {
            self.gaps.push((row, gap));
        }
        self.text.push(b'\n');
    }

    /// Takes over the lines that are no rows, and adds the target to a header that lacks it.
    fn keep_passed(&mut self) {
        if let Some(end) = self.header_end.take().filter(|_| !self.has_target()) {
            let name = self.quoted(&self.binding.target.name);
            let (at, addition) = if self.records.dialect.arff {
                let values = [&self.binding.target.negative, &self.binding.target.positive]
                    .map(|text| self.quoted(text));
                let line =
                    memchr::memrchr(b'\n', &self.records.passed[..end]).map_or(0, |at| at + 1);
                (line, format!("@attribute {name} {{{}}}\n", values.join(",")))
            } else {
                (end, format!("{}{name}", char::from(self.records.dialect.separator)))
            };
            self.records.passed.splice(at..at, addition.into_bytes());
        }
        self.text.append(&mut self.records.passed);
    }

    /// `text` as a cell of this table.
    fn quoted(&self, text: &str) -> String {
        let dialect = self.records.dialect;
        let text =
            if dialect.arff || cell::is_signed_word(text) { text } else { &cell::inert(text) };
        let special = [dialect.separator.into(), '"', '\n', if dialect.arff { ' ' } else { '\r' }];
        match (
            text.contains(special) || dialect.arff && text.contains(['\'', '%', '{']),
            dialect.arff,
        ) {
            (false, _) => text.to_owned(),
            (true, true) => format!("'{}'", text.replace('\'', "\\'")),
            (true, false) => format!("\"{}\"", text.replace('"', "\"\"")),
        }
    }

    /// Writes the last batch as it came, except that a missing target becomes the row's entry in
    /// `values` where that is 0 or 1. A table without the target gains it as a last column.
    /// Returns the number of targets filled in.
    ///
    /// # Errors
    /// If writing fails.
    pub fn fill(&self, values: &[Truth], out: &mut (impl Write + ?Sized)) -> io::Result<usize> {
        let target = &self.binding.target;
        let words = [&target.negative, &target.positive].map(|text| self.quoted(text));
        let (mut written, mut filled) = (0, 0);
        for (row, gap) in &self.gaps {
            if let Some(value) = values.get(*row).and_then(|value| value.known()) {
                out.write_all(&self.text[written..gap.start])?;
                let at = usize::from(value);
                out.write_all(self.spelt[at].as_deref().unwrap_or(words[at].as_bytes()))?;
                (written, filled) = (gap.end, filled + 1);
            }
        }
        out.write_all(&self.text[written..])?;
        Ok(filled)
    }

    /// Writes what follows the last row, after [`fill`](Self::fill) has written every batch.
    ///
    /// # Errors
    /// If writing fails.
    pub fn finish(&mut self, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
        self.text.clear();
        self.keep_passed();
        out.write_all(&self.text)
    }

    /// A line for each column that has held a value which the hypothesis never saw, or never a
    /// value that the formula tests for.
    pub fn notes(&self) -> Vec<String> {
        let file = self.records.lines.source.name();
        let columns = self.binding.links.iter().zip(&self.columns);
        let notes = columns.filter_map(|(link, reader)| {
            Some((&self.header.names[link.column], reader.note(link)?))
        });
        notes.map(|(name, note)| format!("{file}: the column {name:?} {note}")).collect()
    }
}
