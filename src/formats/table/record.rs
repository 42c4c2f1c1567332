//! Lines cut into cells. A cell keeps its padding and quotes, so a row can be written back as it came.

use std::collections::VecDeque;
use std::ops::Range;

use super::cell;
use crate::error::{Cause, ReadError};
use crate::formats::Source;

/// The most columns that a table may have.
pub const MAX_COLUMNS: usize = 1 << 20;

/// The most lines in one quoted cell. Past it, the closing quote is taken to be lost.
const MAX_CELL_LINES: usize = 1000;

/// Bytes after a record's text, so that any cell can be loaded as one word.
const PADDING: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// A space stands for any run of spaces and tabs.
    pub separator: u8,
    /// Whether single quotes, backslashes and `%` comments count.
    pub arff: bool,
}

/// One row of text.
#[derive(Clone, Debug, Default)]
pub struct RawRow {
    pub line: u64,
    padded: Vec<u8>,
    /// The offset after each of the first `len` cells. One byte lies between two cells.
    ends: Vec<u32>,
    len: usize,
    /// Whether every cell is one byte.
    narrow: bool,
}

impl RawRow {
    /// Cuts `text` into cells. Returns false if it ends inside quotes.
    pub fn split(&mut self, text: &[u8], dialect: Dialect) -> bool {
        self.padded.clear();
        self.padded.extend_from_slice(text);
        self.padded.extend_from_slice(&[0; PADDING]);
        if self.ends.len() <= text.len() {
            self.ends.resize(text.len() + 1, 0);
        }
        let was_narrow = std::mem::take(&mut self.narrow);
        let second_quote = if dialect.arff { b'\'' } else { b'"' };
        if dialect.separator == b' ' || memchr::memchr2(b'"', second_quote, text).is_some() {
            return self.split_quoted(text, dialect);
        }
        // A large table of 0s and 1s has its cells in the same places in every row.
        let (pairs, last) = text.as_chunks::<2>();
        let is_cell =
            |&[cell, after]: &[u8; 2]| (cell != dialect.separator) & (after == dialect.separator);
        self.narrow = last.len() == 1
            && last[0] != dialect.separator
            && pairs.iter().fold(true, |all, pair| all & is_cell(pair));
        if self.narrow && was_narrow && self.len == pairs.len() + 1 {
            return true;
        }
        // Cells are too short for a search or a branch a byte to pay.
        let mut count = 0;
        for (offset, &byte) in text.iter().enumerate() {
            self.ends[count] = offset as u32;
            count += usize::from(byte == dialect.separator);
        }
        self.ends[count] = text.len() as u32;
        self.len = count + 1;
        true
    }

    fn split_quoted(&mut self, text: &[u8], Dialect { separator, arff }: Dialect) -> bool {
        let (mut open, mut just_closed, mut started, mut escaped) = (None, None, false, false);
        self.len = 0;
        for (offset, &byte) in text.iter().enumerate() {
            let blank = byte == b' ' || byte == b'\t';
            if let Some(quote) = open {
                if byte == quote && !escaped {
                    just_closed = open.take();
                }
                escaped = arff && byte == b'\\' && !escaped;
            } else if just_closed.take() == Some(byte)
                || !started && (byte == b'"' || arff && byte == b'\'')
            {
                (open, started) = (Some(byte), true);
            } else if if separator == b' ' { blank && started } else { byte == separator } {
                self.ends[self.len] = offset as u32;
                self.len += 1;
                started = false;
            } else {
                started |= !blank;
            }
        }
        if started || separator != b' ' || self.len == 0 {
            self.ends[self.len] = text.len() as u32;
            self.len += 1;
        }
        open.is_none()
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn text(&self) -> &[u8] {
        &self.padded[..self.padded.len() - PADDING]
    }

    #[inline]
    pub fn span(&self, column: usize) -> Range<usize> {
        column.checked_sub(1).map_or(0, |before| self.ends[before] as usize + 1)
            ..self.ends[column] as usize
    }

    #[inline]
    pub fn cell(&self, column: usize) -> RawCell<'_> {
        let span = self.span(column);
        RawCell { onward: &self.padded[span.start..], len: span.len() }
    }

    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = RawCell<'_>> {
        let mut start = 0;
        self.ends[..self.len].iter().map(move |&end| {
            let start = std::mem::replace(&mut start, end as usize + 1);
            RawCell { onward: &self.padded[start..], len: end as usize - start }
        })
    }

    /// Each cell with the byte after it, if every cell is one byte.
    #[inline]
    pub fn narrow_cells(&self) -> Option<&[[u8; 2]]> {
        self.narrow.then(|| &self.padded.as_chunks().0[..self.len])
    }

    pub fn texts(&self) -> Vec<String> {
        self.cells().map(|raw| cell::text(raw.bytes())).collect()
    }

    /// Whether there is nothing but separators, as spreadsheets leave around a table.
    pub fn is_empty(&self) -> bool {
        self.cells().all(|raw| matches!(raw.bytes().trim_ascii(), b"" | b"\"\""))
    }
}

/// A cell with its padding and quotes.
#[derive(Clone, Copy)]
pub struct RawCell<'a> {
    /// The cell and at least [`PADDING`] bytes more.
    onward: &'a [u8],
    len: usize,
}

impl<'a> RawCell<'a> {
    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        &self.onward[..self.len]
    }

    /// The bytes as a number below 2⁵⁶, if there are at most seven.
    #[inline]
    pub fn packed(self) -> Option<u64> {
        let word = u64::from_le_bytes(*self.onward.first_chunk()?);
        (self.len < 8).then(|| word & ((1 << (8 * self.len)) - 1))
    }
}

/// The lines of a source, with a look ahead.
pub struct Lines {
    pub source: Source,
    block: Vec<u8>,
    offset: usize,
    /// Lines that were looked at and not yet taken.
    ahead: VecDeque<Vec<u8>>,
    current: Vec<u8>,
    /// The number of the last line taken.
    pub number: u64,
}

impl Lines {
    pub fn new(source: Source) -> Self {
        let (block, ahead, current) = Default::default();
        Self { source, block, offset: 0, ahead, current, number: 0 }
    }

    /// The line that comes after `skipped` more.
    pub fn peek(&mut self, skipped: usize) -> Result<Option<&[u8]>, ReadError> {
        while self.ahead.len() <= skipped {
            let Some(line) = self.read()? else { return Ok(None) };
            self.ahead.push_back(self.block[line].to_vec());
        }
        Ok(Some(&self.ahead[skipped]))
    }

    pub fn take(&mut self) -> Result<Option<&[u8]>, ReadError> {
        self.number += 1;
        if let Some(line) = self.ahead.pop_front() {
            self.current = line;
            return Ok(Some(&self.current));
        }
        Ok(self.read()?.map(|line| &self.block[line]))
    }

    /// Whether a line can be taken without waiting for the source.
    fn is_ready(&self) -> bool {
        !self.ahead.is_empty() || self.offset < self.block.len()
    }

    fn read(&mut self) -> Result<Option<Range<usize>>, ReadError> {
        if self.offset == self.block.len() {
            let Some(block) = self.source.block()? else { return Ok(None) };
            block.clone_into(&mut self.block);
            self.offset = 0;
        }
        let (start, rest) = (self.offset, &self.block[self.offset..]);
        let len = memchr::memchr2(b'\n', b'\r', rest).expect("a block ends with a line end");
        self.offset += len + 1 + usize::from(rest[len..].starts_with(b"\r\n"));
        Ok(Some(start..start + len))
    }
}

/// The rows of a table.
pub struct RawRows {
    pub lines: Lines,
    pub dialect: Dialect,
    /// The number of cells in a row, not counting empty ones at its end.
    pub width: usize,
    /// The text that is no row, for a caller that writes the table back: titles, header, comments.
    pub passed: Vec<u8>,
}

impl RawRows {
    /// Reads the next row into `record`. Returns false at the end, or if `wait` is off and no
    /// further row has arrived.
    pub fn next(&mut self, record: &mut RawRow, wait: bool) -> Result<bool, ReadError> {
        while (wait || self.lines.is_ready()) && self.next_line(record)? {
            let start = record.text().trim_ascii_start();
            let is_comment = self.dialect.arff && start.starts_with(b"%");
            let fits = record.len == self.width;
            if is_comment || record.len == 1 && start.is_empty() || !fits && record.is_empty() {
                self.pass(record.text());
                continue;
            }
            if self.dialect.arff && start.starts_with(b"{") {
                let cause = "sparse ARFF rows are not read; save the table with every cell";
                return Err(self.error(record.line, Cause::Syntax(cause.into())));
            }
            if !fits
                && (record.len < self.width
                    || record.texts()[self.width..].iter().any(|text| !text.is_empty()))
            {
                let (found, width) = (record.len, self.width);
                let start: String = cell::text(record.text()).chars().take(30).collect();
                let cells = if found == 1 { "cell" } else { "cells" };
                let cause = format!(
                    "the row {start:?} has {found} {cells} where the table has {width} columns"
                );
                return Err(self.error(record.line, Cause::Syntax(cause)));
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// Reads a line, and the lines after it while a quote is open.
    pub fn next_line(&mut self, record: &mut RawRow) -> Result<bool, ReadError> {
        record.line = self.lines.number + 1;
        let Some(line) = self.lines.take()? else { return Ok(false) };
        if record.split(line, self.dialect)
            || self.dialect.arff && line.trim_ascii_start().starts_with(b"%")
        {
            return Ok(true);
        }
        let mut text = line.to_vec();
        for _ in 0..MAX_CELL_LINES {
            let Some(line) = self.lines.take()? else { break };
            text.push(b'\n');
            text.extend_from_slice(line);
            if text.len() > crate::formats::MAX_LINE_BYTES {
                break;
            }
            if line.iter().any(|byte| b"\"'".contains(byte)) && record.split(&text, self.dialect) {
                return Ok(true);
            }
        }
        Err(self.error(record.line, Cause::Syntax("a quote opens here and is never closed".into())))
    }

    pub fn pass(&mut self, line: &[u8]) {
        self.passed.extend_from_slice(line);
        self.passed.push(b'\n');
    }

    pub fn error(&self, line: impl Into<Option<u64>>, cause: impl Into<Cause>) -> ReadError {
        self.lines.source.error(line, cause)
    }
}
