//! Rows a batch at a time.

use super::{Format, Words, cubes, obs, sparse};
use crate::error::{Cause, ReadError};
use crate::formats::Source;
use crate::logic::{Domain, Sample, ShapeError, Truth, Var};

/// The widths that rows may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// Only this one.
    Exactly(usize),
    /// Any one from this up. Cubes, which show no width, are cut off here.
    AtLeast(usize),
}

/// `.obs`, sparse or cube text as a series of samples. Memory does not grow with their number.
pub struct Reader {
    source: Source,
    parser: Parser,
    is_eager: bool,
    /// Lines that the last batch had no room for.
    left_over: Vec<u8>,
    /// A fault that waits until the rows before it are handed out.
    fault: Option<ReadError>,
}

struct Parser {
    format: Format,
    allowed: Width,
    width: Option<usize>,
    lines_read: u64,
    dense: Words,
    sparse: Option<Sample>,
    cubes: cubes::Parser,
    /// The contradictory cubes of this batch: the row, the line and the cause.
    contradictions: Vec<(usize, u64, Cause)>,
    plain_line: Vec<u8>,
    sparse_cells: Vec<(Var, bool)>,
}

impl Reader {
    /// A reader of `source`. Nothing is read yet.
    pub fn new(source: Source, format: Format, allowed: Width) -> Self {
        let (Width::Exactly(least) | Width::AtLeast(least)) = allowed;
        let parser = Parser {
            format,
            allowed,
            width: (format == Format::Cubes).then_some(least),
            lines_read: 0,
            dense: Words::default(),
            sparse: None,
            cubes: cubes::Parser::default(),
            contradictions: Vec::new(),
            plain_line: Vec::new(),
            sparse_cells: Vec::new(),
        };
        Self { source, parser, is_eager: false, left_over: Vec::new(), fault: None }
    }

    /// Makes a batch end with the rows that have arrived, and not wait until it is full.
    #[must_use]
    pub fn eager(self) -> Self {
        Self { is_eager: true, ..self }
    }

    /// The width of the rows, once it is known.
    pub fn width(&self) -> Option<usize> {
        self.parser.width
    }

    /// The next rows, at least one and at most `most`; `None` at the end.
    ///
    /// # Errors
    /// If a line is not a row of an allowed width. The rows before it are returned first.
    pub fn batch(&mut self, most: usize) -> Result<Option<Sample>, ReadError> {
        self.fault.take().map_or(Ok(()), Err)?;
        self.fault = self.fill(most.max(1)).err();
        let parser = &mut self.parser;
        if parser.rows() == 0 {
            return self.fault.take().map_or(Ok(None), Err);
        }
        Ok(Some(match &mut parser.sparse {
            Some(sample) => std::mem::replace(sample, sample.emptied()),
            None => std::mem::take(&mut parser.dense).into_sample(parser.width.unwrap_or(0)),
        }))
    }

    /// The rows of the last batch that stand in for a contradictory cube, and show nothing.
    pub fn contradictions(&mut self) -> impl Iterator<Item = (usize, ReadError)> {
        self.parser
            .contradictions
            .drain(..)
            .map(|(row, line, cause)| (row, self.source.error(line, cause)))
    }

    fn fill(&mut self, most: usize) -> Result<(), ReadError> {
        while self.parser.rows() < if self.is_eager { 1 } else { most } {
            let left_over = std::mem::take(&mut self.left_over);
            let block = if left_over.is_empty() { self.source.block()? } else { Some(&*left_over) };
            let Some(block) = block else { break };
            match self.parser.parse(block, most) {
                Ok(rest) => self.left_over = rest.to_vec(),
                Err(cause) => return Err(self.source.error(self.parser.lines_read, cause)),
            }
        }
        Ok(())
    }
}

impl Parser {
    fn rows(&self) -> usize {
        self.sparse.as_ref().map_or(self.dense.labels.len(), Sample::len)
    }

    /// Parses whole lines, and returns those for which there is no room.
    fn parse<'a>(&mut self, mut text: &'a [u8], most: usize) -> Result<&'a [u8], Cause> {
        while self.rows() < most {
            if let (Format::Obs, Some(width)) = (self.format, self.width) {
                let before = self.rows();
                text = &text[obs::push_plain(text, width, most, &mut self.dense)..];
                self.lines_read += (self.rows() - before) as u64;
            }
            let end = memchr::memchr2(b'\n', b'\r', text);
            let Some(end) = end.filter(|_| self.rows() < most) else { break };
            self.lines_read += 1;
            self.parse_line(&text[..end])?;
            text = text[end..].strip_prefix(b"\r\n").unwrap_or(&text[end + 1..]);
        }
        Ok(text)
    }

    fn parse_line(&mut self, line: &[u8]) -> Result<(), Cause> {
        match (self.format, &mut self.sparse) {
            (Format::Obs, _) => {
                if let Some(width) = obs::make_plain(line, &mut self.plain_line)? {
                    self.accept(width)?;
                    obs::push_plain(&self.plain_line, width, usize::MAX, &mut self.dense);
                }
            }
            (Format::Sparse, Some(sample)) => sparse::push(line, &mut self.sparse_cells, sample)?,
            (Format::Sparse, None) => {
                if let Some(width) = sparse::header(line)? {
                    self.accept(width)?;
                    self.sparse = Some(Sample::sparse(Domain::boolean(width)));
                }
            }
            (Format::Cubes, _) => {
                let Some(label) = self.cubes.parse(line)? else { return Ok(()) };
                let (lits, width) = (&self.cubes.lits, self.width.unwrap_or(0));
                let highest = lits.last().map_or(0, |lit| lit.var().number());
                if highest > width && self.allowed == Width::Exactly(width) {
                    let cause = format!("there is no variable {highest}: the last is {width}");
                    return Err(Cause::Content(cause));
                }
                match self.cubes.contradiction() {
                    None => cubes::push(lits, label, width, &mut self.dense),
                    Some(cause) => {
                        self.contradictions.push((self.dense.labels.len(), self.lines_read, cause));
                        cubes::push(&[], Truth::Star, width, &mut self.dense);
                    }
                }
            }
            _ => return Err(Cause::Content("a table cannot be read as bare rows".into())),
        }
        Ok(())
    }

    fn accept(&mut self, found: usize) -> Result<(), Cause> {
        match self.width.map_or(self.allowed, Width::Exactly) {
            Width::Exactly(expected) if found != expected => {
                Err(ShapeError::Width { found, expected }.into())
            }
            Width::AtLeast(least) if found < least => Err(Cause::Content(format!(
                "the row has {found} attributes where at least {least} are expected"
            ))),
            _ => {
                self.width = Some(found);
                Ok(())
            }
        }
    }
}
