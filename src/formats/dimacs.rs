//! DIMACS CNF as the public collections write it.
//!
//! A `0` ends a clause and a line break does not. `%` ends the file. A header is optional, but one
//! that is there must match the clauses: a file cut short must never read as satisfiable.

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

/// Reads a DIMACS file.
///
/// ```
/// use autodidact::formats::{Source, dimacs};
///
/// let source = Source::from_text("example", "p cnf 2 1\n1 -2 0\n%\n0\n");
/// assert_eq!(dimacs::read(source, dimacs::Header::Enforce)?.cnf.clauses().len(), 1);
/// # Ok::<(), autodidact::formats::ReadError>(())
/// ```
///
/// # Errors
/// If the text is not DIMACS, disagrees with its header, or has a variable past [`MAX_VARIABLES`].
pub fn read(mut source: Source, header: Header) -> Result<Dimacs, ReadError> {
    let mut parser = Parser {
        header,
        declared: None,
        highest: MAX_VARIABLES as u64,
        line: 1,
        clauses: Lists::new(),
        names: Names::default(),
    };
    while let Some(block) = source.block()? {
        match parser.parse(block) {
            Ok(Flow::Continue) => {}
            Ok(Flow::Stop) => break,
            Err(cause) => return Err(source.error(parser.line, cause)),
        }
    }
    let line = parser.declared.map_or(1, |declared| declared.line);
    let mut file = parser.finish().map_err(|cause| source.error(line, cause))?;
    // A comment such as `c 91 clauses` names no variable.
    file.names.truncate(file.cnf.variables());
    Ok(file)
}

#[derive(Clone, Copy)]
struct Declared {
    variables: usize,
    clauses: usize,
    line: u64,
}

enum Flow {
    Continue,
    Stop,
}

struct Parser {
    header: Header,
    declared: Option<Declared>,
    /// The highest variable number that is allowed.
    highest: u64,
    line: u64,
    clauses: Lists<Lit>,
    names: Names,
}

impl Parser {
    fn parse(&mut self, mut block: &[u8]) -> Result<Flow, Cause> {
        loop {
            block = self.parse_plain(block);
            let Some(&first) = block.first() else { return Ok(Flow::Continue) };
            let line_end = || memchr::memchr2(b'\n', b'\r', block).unwrap_or(block.len());
            let length = match first {
                b'\n' | b'\r' => {
                    self.line += 1;
                    1 + usize::from(block.starts_with(b"\r\n"))
                }
                // 0x1A is the end-of-file mark of DOS.
                b'%' | 0x1a => return Ok(Flow::Stop),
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

    /// Takes the name from `c 12 NAME`, `c 12$ NAME` or `c 12 NAME bool`.
    fn comment(&mut self, line: &str) -> Result<(), Cause> {
        let mut words = line.split_whitespace();
        match (words.next(), words.next(), words.next(), words.next(), words.next()) {
            (
                Some("c"),
                Some(number),
                Some(name),
                None | Some("bool" | "tristate" | "nonbool" | "string" | "int" | "hex"),
                None,
            ) => {
                let lit = number.trim_end_matches('$').parse().ok().and_then(Lit::from_dimacs);
                let is_name = name.contains(|symbol: char| symbol.is_alphabetic() || symbol == '_');
                if let Some(lit) = lit.filter(|lit| lit.is_positive() && is_name) {
                    self.names.insert(lit.var(), name);
                }
            }
            // A table whose first column starts with c would otherwise pass its header off as a comment.
            (Some(word), None, ..)
                if self.line == 1 && word.contains(',') && !word.ends_with(',') =>
            {
                return Err(not_dimacs(word));
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Dimacs, Cause> {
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
            return Ok(Dimacs { cnf: Cnf::new(0, self.clauses), names: self.names });
        };
        // One lone 0 after all declared clauses is padding, as in SATLIB's `pret` files.
        if found.checked_sub(1) == Some(declared.clauses) && self.clauses[found - 1].is_empty() {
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
        Ok(Dimacs { cnf, names: self.names })
    }
}

fn not_dimacs(word: &str) -> Cause {
    Cause::Syntax(format!(
        "expected a DIMACS literal such as -3, found {:?}",
        format!("{word:.40}")
    ))
}
