//! DIMACS CNF as the public collections write it.
//!
//! A `0` ends a clause and a line break does not. `%` ends the clauses. A header is optional, but one
//! that is there must match the clauses: a file cut short must never read as satisfiable.

use itertools::Itertools;

use super::name_comments::NameComments;
use super::{Cause, Names, ReadError, Source};
use crate::logic::{Cnf, Lists, Lit, MAX_VARIABLES};

/// A formula with the names that `c 12 NAME` comments give its variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dimacs {
    /// The clauses, as they stand in the file.
    pub cnf: Cnf,
    /// The variables' names.
    pub names: Names,
}

/// What to do with the counts in a `p cnf` line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    /// Refuse a file that does not match them.
    #[default]
    Enforce,
    /// Read the clauses that are there.
    Ignore,
}

impl Header {
    pub(crate) fn ignored_if(ignore: bool) -> Self {
        if ignore { Self::Ignore } else { Self::Enforce }
    }
}

/// Reads a DIMACS file.
///
/// # Errors
/// If the text is not DIMACS, disagrees with its header, or has a variable past 2²⁵.
pub fn read(mut source: Source, header: Header) -> Result<Dimacs, ReadError> {
    let mut parser = Parser {
        header,
        declared: None,
        highest: MAX_VARIABLES as u64,
        line: 1,
        clauses: Lists::new(),
        comments: NameComments::default(),
        ended: None,
    };
    while let Some(block) = source.block()? {
        let before = parser.clauses.open_items().len() + parser.clauses.items().len();
        parser.parse(block).map_err(|cause| source.error(parser.line, cause))?;
        let open = parser.clauses.open_items().len();
        // What is left of `-12 0` may be `-1`, and the count of clauses would not show it.
        if source.was_completed && open > 0 && open + parser.clauses.items().len() > before {
            let cause = "the file is cut short: its last clause has neither its 0 nor a line end";
            return Err(source.error(parser.line - 1, Cause::Content(cause.into())));
        }
    }
    let line = parser.declared.map_or(1, |declared| declared.line);
    let comments = std::mem::take(&mut parser.comments);
    let cnf = parser.finish().map_err(|cause| source.error(line, cause))?;
    Ok(Dimacs { names: comments.names(&cnf), cnf })
}

#[derive(Clone, Copy)]
struct Declared {
    variables: usize,
    clauses: usize,
    line: u64,
}

struct Parser {
    header: Header,
    declared: Option<Declared>,
    /// The highest variable number that is allowed.
    highest: u64,
    line: u64,
    clauses: Lists<Lit>,
    comments: NameComments,
    /// The line of the mark that ends the clauses, once it has come.
    ended: Option<u64>,
}

impl Parser {
    fn parse(&mut self, mut block: &[u8]) -> Result<(), Cause> {
        loop {
            if self.ended.is_none() {
                block = self.parse_plain(block);
            }
            let Some(&first) = block.first() else { return Ok(()) };
            let line_end = || memchr::memchr2(b'\n', b'\r', block).unwrap_or(block.len());
            let length = match first {
                b'\n' | b'\r' => {
                    self.line += 1;
                    1 + usize::from(block.starts_with(b"\r\n"))
                }
                // 0x1A is the end-of-file mark of DOS.
                b'%' | 0x1a => {
                    self.ended.get_or_insert(self.line);
                    let rest = String::from_utf8_lossy(&block[1..line_end()]);
                    let is_remark = rest.split_whitespace().next_back() != Some("0");
                    if first == b'%' && is_remark { line_end() } else { 1 }
                }
                _ if let Some(mark) = self.ended => {
                    let text = String::from_utf8_lossy(&block[..line_end()]);
                    // SATLIB's files have a lone 0 here.
                    if text
                        .split_whitespace()
                        .find(|&word| word != "0")
                        .is_some_and(|word| word.parse::<i64>().is_ok())
                    {
                        return Err(Cause::Content(format!(
                            "this clause follows the end mark on line {mark}; a comment starts with c, not %"
                        )));
                    }
                    line_end()
                }
                b'c' | b'p' => {
                    let text = String::from_utf8_lossy(&block[..line_end()]);
                    if first == b'p' {
                        self.declare(&text)?
                    } else {
                        self.comment(&text)?
                    };
                    line_end()
                }
                _ if first.is_ascii_whitespace() => 1,
                _ => {
                    let length =
                        block.iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
                    self.literal(&String::from_utf8_lossy(&block[..length]))?;
                    length
                }
            };
            block = &block[length..];
        }
    }

    /// The fast path: numbers of up to eight characters, each followed by one space or LF.
    ///
    /// Returns the text from the first thing that is anything else.
    #[inline(never)] // Inlined, the loop spills its registers.
    fn parse_plain<'a>(&mut self, mut text: &'a [u8]) -> &'a [u8] {
        const EACH_BYTE: u64 = u64::MAX / 255;
        const HIGH_BITS: u64 = EACH_BYTE * 0x80;
        while let Some((bytes, [_, ..])) = text.split_first_chunk() {
            let word = u64::from_le_bytes(*bytes);
            // Only `end` leads to the next number, so the processor overlaps the rest of the work.
            let blanks = word.wrapping_sub(EACH_BYTE * 0x21) & !word & HIGH_BITS;
            let end = blanks.trailing_zeros() as usize / 8;
            let (negative, next) = (word as u8 == b'-', text[end]);
            let length = end - usize::from(negative);
            if length == 0 || (next != b' ' && next != b'\n') {
                break;
            }
            let digits = (word ^ (EACH_BYTE * u64::from(b'0'))) >> (8 * u32::from(negative));
            let digits = digits << (64 - 8 * length);
            if (digits.wrapping_add(EACH_BYTE * (0x80 - 10)) | digits) & HIGH_BITS != 0 {
                break;
            }
            // Three multiplications join the digits in pairs, then fours, then all eight.
            let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
            let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
            let number = fours.wrapping_mul(10_000 << 32 | 1) >> 32;
            if number.wrapping_sub(1) < self.highest {
                self.clauses
                    .push_item(Lit::from_code(2 * (number as usize - 1) + usize::from(negative)));
            } else if number == 0 && !negative {
                self.clauses.close();
            } else {
                break;
            }
            self.line += u64::from(next == b'\n');
            text = &text[end + 1..];
        }
        text
    }

    fn literal(&mut self, word: &str) -> Result<(), Cause> {
        let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
        if digits.is_empty() || word == "-0" || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(not_dimacs(word));
        }
        let number: i64 = word.parse().unwrap_or(i64::MAX);
        match Lit::from_dimacs(number) {
            None if number == 0 => self.clauses.close(),
            None => {
                return Err(Cause::Limit {
                    what: format!("variable {digits:.30}"),
                    limit: MAX_VARIABLES,
                });
            }
            Some(lit) if number.unsigned_abs() <= self.highest => self.clauses.push_item(lit),
            Some(_) => {
                return Err(Cause::Header(format!(
                    "variable {digits} is past the header's {} variables",
                    self.highest
                )));
            }
        }
        Ok(())
    }

    fn declare(&mut self, line: &str) -> Result<(), Cause> {
        let words: Vec<&str> = line.split_whitespace().take(5).collect();
        let counts = match words[..] {
            ["p", "cnf", variables, clauses] => variables.parse().ok().zip(clauses.parse().ok()),
            _ => None,
        };
        let (variables, clauses) = counts.ok_or_else(|| {
            Cause::Syntax(format!(
                "expected the header `p cnf VARIABLES CLAUSES`, found {:?}",
                format!("{line:.40}")
            ))
        })?;
        if self.header == Header::Enforce {
            if variables > MAX_VARIABLES {
                return Err(Cause::Limit {
                    what: format!("the header's count of {variables} variables"),
                    limit: MAX_VARIABLES,
                });
            }
            if let Some(first) = self
                .declared
                .filter(|first| (first.variables, first.clauses) != (variables, clauses))
            {
                return Err(Cause::Header(format!(
                    "this header differs from the one on line {}",
                    first.line
                )));
            }
            self.highest = variables as u64;
        }
        self.declared.get_or_insert(Declared { variables, clauses, line: self.line });
        Ok(())
    }

    fn comment(&mut self, line: &str) -> Result<(), Cause> {
        // A table whose first column starts with c would otherwise pass its header off as a comment.
        if let Ok(word) = line.split_whitespace().exactly_one()
            && self.line == 1
            && word.contains(',')
            && !word.ends_with(',')
        {
            return Err(not_dimacs(word));
        }
        self.comments.read(line);
        Ok(())
    }

    fn finish(mut self) -> Result<Cnf, Cause> {
        if !self.clauses.open_items().is_empty() {
            self.clauses.close();
        }
        let found = self.clauses.len();
        let Some(declared) = self.declared else {
            if found == 0 {
                return Err(Cause::Syntax(
                    "no header and no clause: the file is empty or is not DIMACS".into(),
                ));
            }
            return Ok(Cnf::new(0, self.clauses));
        };
        // One lone 0 after all declared clauses is padding, as in SATLIB's `pret` files.
        if self.header == Header::Enforce
            && found.checked_sub(1) == Some(declared.clauses)
            && self.clauses[found - 1].is_empty()
        {
            self.clauses.truncate(declared.clauses);
        }
        let variables = if declared.variables <= MAX_VARIABLES { declared.variables } else { 0 };
        let cnf = Cnf::new(variables, self.clauses);
        if self.header == Header::Enforce && cnf.clauses().len() != declared.clauses {
            let hint = if found < declared.clauses {
                ", so it is cut short or lines lack their 0"
            } else {
                ""
            };
            return Err(Cause::Header(format!(
                "the header declares {} clauses and the file has {found}{hint}",
                declared.clauses
            )));
        }
        if self.header == Header::Enforce && cnf.variables() > variables {
            return Err(Cause::Header(format!(
                "variable {} is past the header's {variables} variables",
                cnf.variables()
            )));
        }
        Ok(cnf)
    }
}

fn not_dimacs(word: &str) -> Cause {
    Cause::Syntax(format!(
        "expected a DIMACS literal such as -3, found {:?}",
        format!("{word:.40}")
    ))
}
