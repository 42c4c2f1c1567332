//! Files and standard input as whole lines, unpacked and decoded.

use std::fs::File;
use std::io::{BufRead, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io, str};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::DeserializeOwned;

use super::{Cause, ReadError};
use crate::run::{Deadline, Packing, Stored, record};
use crate::words::{name_of, printable};

/// The longest line that any reader accepts.
pub const MAX_LINE_BYTES: usize = 1 << 28;

/// Small enough to stay in the second-level cache between the read and the parse.
const BLOCK_BYTES: usize = 1 << 17;

/// A file, standard input where the path is `-`, or the content of a file in memory.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Input {
    path: PathBuf,
    content: Option<Arc<[u8]>>,
}

impl Input {
    /// The input at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), content: None }
    }

    /// Text in memory. The extension of `name` picks its format.
    pub fn text(name: impl Into<PathBuf>, content: impl AsRef<[u8]>) -> Self {
        Self { path: name.into(), content: Some(content.as_ref().into()) }
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path as text, for a record. `Display` gives it for a terminal.
    pub(crate) fn name(&self) -> String {
        name_of(&self.path)
    }

    pub(crate) fn is_stdin(&self) -> bool {
        self.content.is_none() && self.path == *"-"
    }

    /// Whether all of it is there already, which is not so for a pipe.
    pub(crate) fn is_whole(&self) -> bool {
        self.content.is_some() || !self.is_stdin() && self.path.is_file()
    }

    /// The extension that picks the format, in lower case: `cnf` for `a.CNF.gz`.
    pub(crate) fn extension(&self) -> String {
        crate::run::extension(&self.path)
    }

    /// Opens the input. `.gz`, `.xz`, `.bz2` and `.zst` files are unpacked, every stream of them.
    ///
    /// # Errors
    /// If it cannot be opened.
    pub fn open(&self) -> Result<Source, ReadError> {
        self.open_until(Deadline::NEVER)
    }

    /// The same, where reading fails once `deadline` has passed.
    pub(crate) fn open_until(&self, deadline: Deadline) -> Result<Source, ReadError> {
        let fault = |error| ReadError::new(self, None, error);
        let reader: Box<dyn Read + Send> = match &self.content {
            Some(content) => Box::new(io::Cursor::new(Arc::clone(content))),
            None if self.is_stdin() => {
                // The decoder waits for three bytes, which a program that sends one short row never writes.
                let is_short = |start: &[u8]| start.len() < 3 && start.ends_with(b"\n");
                if io::stdin().lock().fill_buf().map(is_short).map_err(fault)? {
                    return Ok(Source::decoded(self, deadline.guard(io::stdin())));
                }
                Box::new(io::stdin())
            }
            None => File::open(&self.path)
                .and_then(|file| Packing::of(&self.path).unpack(file))
                .map_err(fault)?,
        };
        Ok(Source { is_whole: self.is_whole(), ..Source::new(self, deadline.guard(reader)) })
    }
}

impl<P: Into<PathBuf>> From<P> for Input {
    fn from(path: P) -> Self {
        Self::new(path)
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&printable(&self.name()))
    }
}

/// An open input, with its byte order mark applied and dropped.
pub struct Source {
    name: String,
    reader: Box<dyn Read + Send>,
    buffer: Vec<u8>,
    /// The part of `buffer` that was read and not yet handed out.
    unread: Range<usize>,
    /// Whether the last byte handed out was a CR, so that an LF after it ends no line.
    after_cr: bool,
    lines_read: u64,
    /// Whether the last line lacked its line end, and was given one.
    pub(crate) was_completed: bool,
    /// Whether reading never waits for a writer.
    pub(crate) is_whole: bool,
}

impl Source {
    /// The text of `reader`, called `name` in errors.
    pub fn new(name: impl fmt::Display, reader: impl Read + Send + 'static) -> Self {
        Self::decoded(
            name,
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader),
        )
    }

    /// Text that is already in memory.
    pub fn from_text(name: impl fmt::Display, text: impl Into<Vec<u8>>) -> Self {
        Self { is_whole: true, ..Self::new(name, io::Cursor::new(text.into())) }
    }

    fn decoded(name: impl fmt::Display, reader: impl Read + Send + 'static) -> Self {
        let (name, reader) = (name.to_string(), Box::new(reader));
        Self {
            name,
            reader,
            buffer: Vec::new(),
            unread: 0..0,
            after_cr: false,
            lines_read: 0,
            was_completed: false,
            is_whole: false,
        }
    }

    /// The name in errors.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The error `cause` at `line` of this input.
    pub(crate) fn error(&self, line: impl Into<Option<u64>>, cause: impl Into<Cause>) -> ReadError {
        ReadError::new(&self.name, line.into(), cause)
    }

    /// The whole lines that have arrived, at least one; `None` at the end.
    ///
    /// It never waits for more than one line. The block ends in LF or CR, which is added to a last
    /// line that has none, and never starts with the LF of a CRLF.
    ///
    /// # Errors
    /// If reading fails or a line is longer than [`MAX_LINE_BYTES`].
    pub(crate) fn block(&mut self) -> Result<Option<&[u8]>, ReadError> {
        let block = self.take_through(|bytes| memchr::memrchr2(b'\n', b'\r', bytes))?;
        Ok(block.map(|block| &self.buffer[block]))
    }

    /// The next line's number and its text without the LF, CRLF or CR; `None` at the end.
    ///
    /// # Errors
    /// As for [`block`](Self::block).
    pub(crate) fn line(&mut self) -> Result<Option<(u64, &[u8])>, ReadError> {
        let line = self.take_through(|bytes| memchr::memchr2(b'\n', b'\r', bytes))?;
        self.lines_read += 1;
        Ok(line.map(|line| (self.lines_read, &self.buffer[line.start..line.end - 1])))
    }

    /// All of the text. Bytes that are not UTF-8 become U+FFFD.
    ///
    /// # Errors
    /// If reading fails or the text is longer than [`MAX_LINE_BYTES`].
    pub(crate) fn text(&mut self) -> Result<String, ReadError> {
        let mut bytes = Vec::new();
        match self.take(MAX_LINE_BYTES as u64 + 1).read_to_end(&mut bytes) {
            Ok(0..=MAX_LINE_BYTES) => Ok(String::from_utf8_lossy_owned(bytes)),
            Ok(_) => Err(self.error(
                None,
                Cause::Limit { what: "the size in bytes".into(), limit: MAX_LINE_BYTES },
            )),
            Err(error) => Err(self.error(None, error)),
        }
    }

    /// All of the text as one stored record.
    pub(crate) fn record<T: Stored + DeserializeOwned>(&mut self) -> Result<T, ReadError> {
        record::read(self.text()?.as_bytes()).map_err(|(line, cause)| self.error(line, cause))
    }

    /// Hands out the bytes up to and including the line end that `find` picks.
    fn take_through(
        &mut self,
        find: impl Fn(&[u8]) -> Option<usize>,
    ) -> Result<Option<Range<usize>>, ReadError> {
        let mut searched = 0;
        loop {
            if !self.unread.is_empty()
                && std::mem::take(&mut self.after_cr)
                && self.buffer[self.unread.start] == b'\n'
            {
                self.unread.start += 1;
            }
            let start = self.unread.start;
            if let Some(offset) = find(&self.buffer[start + searched..self.unread.end]) {
                self.unread.start += searched + offset + 1;
                self.after_cr = self.buffer[self.unread.start - 1] == b'\r';
                return Ok(Some(start..self.unread.start));
            }
            searched = self.unread.len();
            if searched > MAX_LINE_BYTES {
                let what = "the length of a line in bytes".into();
                return Err(self.error(None, Cause::Limit { what, limit: MAX_LINE_BYTES }));
            }
            if !self.refill().map_err(|error| self.error(None, error))? {
                return Ok(None);
            }
        }
    }

    /// Reads once. Returns whether there are more unread bytes than before.
    fn refill(&mut self) -> io::Result<bool> {
        let kept = self.unread.len();
        if self.unread.start > 0 {
            self.buffer.copy_within(self.unread.clone(), 0);
        }
        // The buffer starts small, since most inputs of a test or a judge are a few lines.
        let wanted = kept + (2 * self.buffer.len()).clamp(1 << 12, BLOCK_BYTES);
        self.buffer.resize(self.buffer.len().max(wanted), 0);
        let mut read = self.reader.read(&mut self.buffer[kept..])?;
        if read == 0 && kept > 0 {
            self.buffer[kept] = b'\n';
            (read, self.was_completed) = (1, true);
        }
        self.unread = 0..kept + read;
        Ok(read > 0)
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer)
    }
}
