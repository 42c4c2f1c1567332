//! Cubes: `a -1 2 0` is the row in which x1 is 0, x2 is 1 and the rest are masked.

use super::{Words, excerpt, number, split_label, tokens};
use crate::error::{Cause, ReadError};
use crate::formats::Source;
use crate::logic::{Lists, Lit, MAX_VARIABLES, Sample, Truth, bits};

/// The most rows times attributes that [`read`](super::read) makes of cubes. Streams have no limit.
pub const MAX_CUBE_CELLS: usize = 1 << 33;

/// The widest of those samples, as for a table. A learner pays for every masked cell.
const MAX_CUBE_WIDTH: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Parser {
    /// The literals of the last cube, in order.
    pub lits: Vec<Lit>,
    /// Under `p inccnf`, a line without `a` is a clause.
    is_icnf: bool,
}

impl Parser {
    /// Parses a line into `lits` and returns its label; `None` if it has no cube.
    pub fn parse(&mut self, line: &[u8]) -> Result<Option<Truth>, Cause> {
        let line = line.trim_ascii();
        self.is_icnf |= tokens(line).eq([&b"p"[..], b"inccnf"]);
        if line.starts_with(b"c") || self.is_icnf && line.starts_with(b"p") {
            return Ok(None);
        }
        let Some((text, label)) = split_label(line)? else { return Ok(None) };
        if self.is_icnf && !text.starts_with(b"a") {
            let cause = "this is a clause; put the clauses in a DIMACS file and keep the `a` lines";
            return Err(Cause::Content(cause.into()));
        }
        self.lits.clear();
        let mut tokens = tokens(text.strip_prefix(b"a").unwrap_or(text));
        for token in tokens.by_ref().take_while(|&token| token != b"0") {
            let (sign, digits) = match token {
                [b'-', digits @ ..] => (-1, digits),
                [b'+', digits @ ..] | digits => (1, digits),
            };
            let lit = number(digits).and_then(|number| Lit::from_dimacs(sign * number));
            self.lits.push(lit.ok_or_else(|| {
                let token = excerpt(token);
                Cause::Syntax(format!("{token:?} is not a literal from ±1 to ±{MAX_VARIABLES}"))
            })?);
        }
        if tokens.next().is_some() {
            return Err(Cause::Syntax("text follows the 0 that ends the cube".into()));
        }
        self.lits.sort_unstable();
        Ok(Some(label))
    }

    /// What is wrong with the last cube if it gives a variable both values, so that it masks no example.
    pub fn contradiction(&self) -> Option<Cause> {
        let number = self.lits.array_windows().find(|&&[a, b]| a == !b)?[0].var().number();
        Some(Cause::Content(format!(
            "the cube is contradictory: it has both {number} and -{number}"
        )))
    }
}

/// Appends the row that shows those of `lits` that are within `width`.
pub(super) fn push(lits: &[Lit], label: Truth, width: usize, rows: &mut Words) {
    let start = rows.ones.len();
    rows.ones.resize(start + bits::words_for(width), 0);
    rows.masked.extend(bits::full(width));
    for lit in lits.iter().filter(|lit| lit.var().index() < width) {
        bits::remove(&mut rows.masked[start..], lit.var().index());
        if lit.is_positive() {
            bits::insert(&mut rows.ones[start..], lit.var().index());
        }
    }
    rows.labels.push(label);
}

/// Reads all cubes before it makes rows of them, since the last may be the widest.
pub(super) fn read(mut source: Source) -> Result<Sample, ReadError> {
    let (mut parser, mut cubes, mut labels) = (Parser::default(), Lists::new(), Vec::new());
    let mut width = 0;
    while let Some((number, line)) = source.line()? {
        let Some(label) = parser.parse(line).map_err(|cause| source.error(number, cause))? else {
            continue;
        };
        parser.contradiction().map_or(Ok(()), |cause| Err(source.error(number, cause)))?;
        width = parser.lits.last().map_or(0, |lit| lit.var().number()).max(width);
        cubes.push(parser.lits.iter().copied());
        labels.push(label);
        for (what, size, limit) in [
            ("the highest variable", width, MAX_CUBE_WIDTH),
            ("the number of cells", width * labels.len(), MAX_CUBE_CELLS),
        ] {
            if size > limit {
                return Err(source.error(number, Cause::Limit { what: what.into(), limit }));
            }
        }
    }
    let mut rows = Words::default();
    cubes.iter().zip(labels).for_each(|(cube, label)| push(cube, label, width, &mut rows));
    Ok(rows.into_sample(width))
}
