//! The records of a table, each with the text that it came from.

use std::io;
use std::io::Read;
use std::ops::Range;

use csv::ByteRecord;

use super::arff::Declaration;
use super::cell::Style;
use super::tokens::{Token, tokens};
use super::{arff, cell};
use crate::error::{Cause, ReadError};
use crate::formats::{MAX_LINE_BYTES, Source};
use crate::words::counted;

/// The most columns that a table may have.
pub const MAX_COLUMNS: usize = 1 << 20;

/// The most lines in one record. Past it, a closing quote is taken to be lost.
const MAX_RECORD_LINES: usize = 1000;

/// The text of a source with LF line ends, kept from the start of the record that is being read.
pub struct Feed {
    source: Source,
    text: Vec<u8>,
    /// The number of bytes before `text`.
    dropped: u64,
    /// The offsets in `text` of the current record, and of what the CSV reader has yet to get.
    start: usize,
    given: usize,
    /// Whether the CSV reader was told that the text has ended.
    has_ended: bool,
    fault: Option<ReadError>,
}

impl Feed {
    pub fn new(source: Source) -> Self {
        Self {
            source,
            text: Vec::new(),
            dropped: 0,
            start: 0,
            given: 0,
            has_ended: false,
            fault: None,
        }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The whole lines that have arrived.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Waits for more lines. Returns false at the end.
    pub fn extend(&mut self) -> Result<bool, ReadError> {
        let Some(block) = self.source.block()? else { return Ok(false) };
        let mut copied = 0;
        for at in memchr::memchr_iter(b'\r', block) {
            self.text.extend_from_slice(&block[copied..at]);
            self.text.extend((block.get(at + 1) != Some(&b'\n')).then_some(b'\n'));
            copied = at + 1;
        }
        self.text.extend_from_slice(&block[copied..]);
        Ok(true)
    }
}

fn is_overlong(record: &[u8]) -> bool {
    record.len() > MAX_LINE_BYTES
        || memchr::memchr_iter(b'\n', record.trim_ascii_start()).nth(MAX_RECORD_LINES).is_some()
}

impl Read for Feed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.given == self.text.len() {
            self.text.drain(..self.start);
            (self.dropped, self.start, self.given) =
                (self.dropped + self.start as u64, 0, self.text.len());
            self.has_ended = is_overlong(&self.text)
                || !self.extend().unwrap_or_else(|fault| self.fault.replace(fault).is_some());
        }
        (&self.text[self.given..]).read(buffer).inspect(|read| self.given += read)
    }
}

/// One row of cells.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub line: u64,
    pub cells: ByteRecord,
    /// Where each cell stands in the text, unless counting separators finds it.
    pub spans: Vec<Range<usize>>,
    /// For a sparse row of ARFF, the offset of its closing brace.
    pub brace: Option<usize>,
}

impl Record {
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn texts(&self) -> Vec<String> {
        self.cells.iter().map(cell::text).collect()
    }

    /// Whether there is nothing but separators, as spreadsheets leave around a table.
    pub fn is_empty(&self) -> bool {
        self.cells.iter().all(|raw| raw.trim_ascii().is_empty())
    }

    pub fn push(&mut self, token: &Token<'_>) {
        self.cells.push_field(&token.text);
        self.spans.push(token.span.clone());
    }
}

/// The rows of a table.
pub struct Records {
    reader: csv::Reader<Feed>,
    /// The place of the current record in the feed's text, without its line end.
    current: Range<usize>,
    pub style: Style,
    /// The number of cells in a row, not counting empty ones at its end.
    pub width: usize,
    /// What an ARFF file says of each column.
    pub declarations: Vec<Declaration>,
    /// The first line on which ARFF gives a row a weight other than 1.
    pub weighted: Option<u64>,
    /// The lines of nothing but separators among the rows: their number, and the first.
    pub hollow: (usize, u64),
    /// The text that is no row, for a caller that writes the table back: titles, header, comments.
    pub passed: Vec<u8>,
}

impl Records {
    /// A space as the separator of `style` stands for any run of spaces and tabs.
    pub fn new(feed: Feed, style: Style) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).terminator(csv::Terminator::Any(b'\n'));
        // ARFF and aligned columns are not CSV, so there the reader only finds the lines.
        let is_csv = !style.is_arff && style.separator != b' ';
        builder.quoting(is_csv).delimiter(if is_csv { style.separator } else { 0 });
        let (current, width, declarations, weighted, hollow, passed) = Default::default();
        Self {
            reader: builder.from_reader(feed),
            current,
            style,
            width,
            declarations,
            weighted,
            hollow,
            passed,
        }
    }

    /// The text of the record that was read last.
    pub fn text(&self) -> &[u8] {
        &self.reader.get_ref().text[self.current.clone()]
    }

    /// The place in that text of a cell of `record`, with its padding and quotes.
    pub fn span(&self, record: &Record, column: usize) -> Range<usize> {
        let counted = || {
            let inside = |cell| memchr::memchr_iter(self.style.separator, cell).count();
            let before = column + record.cells.iter().take(column).map(inside).sum::<usize>();
            let nth = |count| memchr::memchr_iter(self.style.separator, self.text()).nth(count);
            let start = before.checked_sub(1).and_then(nth).map_or(0, |at| at + 1);
            start..nth(before + inside(&record.cells[column])).unwrap_or(self.text().len())
        };
        record.spans.get(column).cloned().unwrap_or_else(counted)
    }

    /// The number of the next line.
    pub fn line(&self) -> u64 {
        self.reader.position().line()
    }

    /// The offset in the feed's text up to which records have been read.
    fn offset(&self) -> usize {
        (self.reader.position().byte() - self.reader.get_ref().dropped) as usize
    }

    /// Reads the next row into `record`. Returns false at the end, or if `wait` is off and no
    /// further row has arrived.
    pub fn next(&mut self, record: &mut Record, wait: bool) -> Result<bool, ReadError> {
        let is_ready = |this: &Self| {
            this.reader.get_ref().text[this.offset()..].iter().any(|&byte| byte != b'\n')
        };
        while (wait || is_ready(self)) && self.next_line(record)? {
            if self.style.is_arff {
                let weight = arff::row(self.text(), &self.declarations, record)
                    .map_err(|cause| self.error(record.line, cause))?;
                self.weighted = self.weighted.or((weight != 1.0).then_some(record.line));
            }
            // A table of one column has no other way to write an empty cell than in quotes.
            if record.is_empty()
                && !(self.width == 1 && record.len() == 1 && !self.text().trim_ascii().is_empty())
            {
                if record.len() > 1 {
                    self.hollow = (
                        self.hollow.0 + 1,
                        if self.hollow.0 == 0 { record.line } else { self.hollow.1 },
                    );
                }
                self.pass();
                continue;
            }
            if record.len() < self.width
                || record
                    .cells
                    .iter()
                    .skip(self.width)
                    .any(|raw| self.style.is_arff || !cell::text(raw).is_empty())
            {
                let start: String = cell::text(self.text()).chars().take(30).collect();
                let (found, width) = (counted(record.len(), "cell"), counted(self.width, "column"));
                let cause = format!("the row {start:?} has {found} where the table has {width}");
                return Err(self.error(record.line, Cause::Syntax(cause)));
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// Reads any record, whether or not it is a row. For ARFF it leaves the cells to the caller.
    pub fn next_line(&mut self, record: &mut Record) -> Result<bool, ReadError> {
        let line = self.line();
        self.reader.get_mut().start = self.offset();
        let is_found = self
            .reader
            .read_byte_record(&mut record.cells)
            .map_err(|error| self.error(line, io::Error::from(error)))?;
        self.reader.get_mut().fault.take().map_or(Ok(()), Err)?;

        let blanks = self.find_current(is_found);
        self.passed.extend(std::iter::repeat_n(b'\n', blanks));
        (record.line, record.brace) = (line + blanks as u64, None);
        record.spans.clear();
        if !is_found || self.style.is_arff {
            return Ok(is_found);
        }
        // The text ends with a line end, so only an open quote makes the reader ask for more.
        if self.reader.get_ref().has_ended
            || self.line() - record.line > MAX_RECORD_LINES as u64 + 1
        {
            return Err(self.error(record.line, super::tokens::unclosed()));
        }
        // CSV has no quotes after padding, as in `"a", "b"`, though people write them.
        let is_padded =
            |raw: &[u8]| raw.starts_with(b" ") && raw.trim_ascii_start().starts_with(b"\"");
        if self.style.separator == b' '
            || memchr::memchr(b'"', self.text()).is_some() && record.cells.iter().any(is_padded)
        {
            self.tokenize(record)?;
        }
        Ok(true)
    }

    /// Cuts the current record into cells again, with the lines after it while a quote is open.
    fn tokenize(&mut self, record: &mut Record) -> Result<(), ReadError> {
        loop {
            record.cells.clear();
            record.spans.clear();
            let Err(cause) = tokens(self.text(), self.style.separator, false)
                .try_for_each(|token| token.map(|token| record.push(&token)))
            else {
                return Ok(());
            };
            let has_more = !is_overlong(self.text())
                && self.reader.read_byte_record(&mut record.cells).unwrap_or(false);
            self.reader.get_mut().fault.take().map_or(Ok(()), Err)?;
            if !has_more || self.reader.get_ref().has_ended {
                return Err(self.error(record.line, cause));
            }
            self.find_current(true);
        }
    }

    /// Sets `current` after a read, and returns the number of empty lines before it.
    fn find_current(&mut self, is_found: bool) -> usize {
        let (feed, end) = (self.reader.get_ref(), self.offset());
        let blanks = feed.text[feed.start..end].iter().take_while(|&&byte| byte == b'\n').count();
        self.current = feed.start + blanks..end - usize::from(is_found);
        blanks
    }

    /// Waits for a line that is not empty, and gives the text from the end of the last record on.
    pub fn peek(&mut self) -> Result<&[u8], ReadError> {
        let (offset, feed) = (self.offset(), self.reader.get_mut());
        while feed.text[offset..].iter().all(|&byte| byte == b'\n') && feed.extend()? {}
        Ok(&feed.text[offset..])
    }

    /// Keeps the record that was read last as text that is no row.
    pub fn pass(&mut self) {
        self.passed.extend_from_slice(&self.reader.get_ref().text[self.current.clone()]);
        self.passed.push(b'\n');
    }

    pub fn name(&self) -> &str {
        self.reader.get_ref().source.name()
    }

    pub fn error(&self, line: impl Into<Option<u64>>, cause: impl Into<Cause>) -> ReadError {
        self.reader.get_ref().source.error(line, cause)
    }
}
