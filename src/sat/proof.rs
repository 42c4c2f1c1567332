//! A refutation on its way from a solver or an LRAT file to the checker.

use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::rc::Rc;
use std::sync::Arc;

use super::{Checker, Deadline, ProofError};
use crate::error::{Error, Result};
use crate::logic::{Cnf, Lit};

/// Takes the steps of a refutation, checks each as it comes, and may copy it to an LRAT file.
///
/// Clones share one proof, since CaDiCaL's tracer must own its handle.
#[derive(Clone, Debug)]
pub struct Proof(Rc<RefCell<State>>);

#[derive(Debug)]
struct State {
    checker: Checker,
    copy: Option<BufWriter<File>>,
    /// A deletion line carries the number of the last clause.
    last_id: u64,
    /// The first fault. Later steps are ignored.
    fault: Option<Error>,
}

impl Proof {
    /// An empty proof about `formula`, whose steps are also written to `copy`.
    pub fn new(formula: Arc<Cnf>, copy: Option<File>) -> Self {
        let last_id = formula.clauses().len() as u64;
        let copy = copy.map(|file| BufWriter::with_capacity(1 << 16, file));
        Self(Rc::new(RefCell::new(State {
            checker: Checker::new(formula),
            copy,
            last_id,
            fault: None,
        })))
    }

    /// Adds `lemma` as clause `id`, justified by LRAT `hints`.
    pub fn derive(&self, id: u64, lemma: &[Lit], hints: &[i64]) {
        self.step(|state| {
            state.checker.derive(id, lemma, hints)?;
            state.last_id = id;
            if let Some(copy) = &mut state.copy {
                write!(copy, "{id} ")?;
                lemma.iter().try_for_each(|lit| write!(copy, "{} ", lit.to_dimacs()))?;
                copy.write_all(b"0 ")?;
                hints.iter().try_for_each(|hint| write!(copy, "{hint} "))?;
                copy.write_all(b"0\n")?;
            }
            Ok(())
        });
    }

    /// Derives the empty clause from clause `id` alone.
    pub(super) fn conclude_from(&self, id: u64) {
        let next = self.0.borrow().last_id.saturating_add(1);
        self.derive(next, &[], &[id as i64]);
    }

    /// Deletes clause `id`.
    pub fn delete(&self, id: u64) {
        self.step(|state| {
            state.checker.delete(id);
            Ok(state
                .copy
                .as_mut()
                .map_or(Ok(()), |copy| writeln!(copy, "{} d {id} 0", state.last_id))?)
        });
    }

    fn step(&self, step: impl FnOnce(&mut State) -> Result<()>) {
        let state = &mut *self.0.borrow_mut();
        if state.fault.is_none() && !state.checker.is_refuted() {
            state.fault = step(state).err();
        }
    }

    /// Adds the steps of an LRAT file, text or binary.
    ///
    /// # Errors
    /// If the file cannot be read or is not LRAT, or `deadline` passes.
    pub fn read_lrat(&self, source: impl Read, deadline: Deadline) -> Result<()> {
        let mut source = BufReader::with_capacity(1 << 16, deadline.guard(source));
        let binary = matches!(source.fill_buf()?.first(), Some(b'a' | b'd'));
        let mut scanner =
            Scanner { bytes: source.bytes(), binary, line: 1, at_line_end: false, ahead: None };
        let (mut numbers, mut lemma) = (Vec::new(), Vec::new());
        while let Some(step) = scanner.step()? {
            // One RAT step can take as long as a pass over all clauses.
            if numbers.iter().any(|&hint| hint < 0) {
                deadline.check()?;
            }
            scanner.list(&mut numbers)?;
            let Step::Add(id) = step else {
                numbers.iter().for_each(|id| self.delete(id.unsigned_abs()));
                continue;
            };
            lemma.clear();
            for &number in &numbers {
                lemma.push(
                    Lit::from_dimacs(number)
                        .ok_or_else(|| scanner.fault("a variable is past the limit"))?,
                );
            }
            scanner.list(&mut numbers)?;
            self.derive(id, &lemma, &numbers);
        }
        Ok(())
    }

    /// Confirms that every step held and that the empty clause was reached.
    ///
    /// # Errors
    /// The first faulty step, [`ProofError::Incomplete`], or a failure to write the copy.
    pub fn finish(&self) -> Result<()> {
        let state = &mut *self.0.borrow_mut();
        state.fault.take().map_or(Ok(()), Err)?;
        state.copy.as_mut().map_or(Ok(()), BufWriter::flush)?;
        if state.checker.is_refuted() { Ok(()) } else { Err(ProofError::Incomplete.into()) }
    }
}

/// Checks that `lrat` refutes `formula`.
///
/// # Errors
/// [`Error::Check`](crate::Error::Check) if it does not.
pub fn check_lrat(formula: Arc<Cnf>, lrat: impl Read, deadline: Deadline) -> Result<()> {
    let proof = Proof::new(formula, None);
    proof.read_lrat(lrat, deadline)?;
    proof.finish()
}

enum Step {
    Add(u64),
    Delete,
}

/// Splits LRAT into numbers.
struct Scanner<R> {
    bytes: io::Bytes<R>,
    binary: bool,
    line: u64,
    at_line_end: bool,
    /// In text, the number that had to be read to tell an addition from a deletion.
    ahead: Option<i64>,
}

enum Word {
    Number(i64),
    Delete,
    End,
}

impl<R: BufRead> Scanner<R> {
    fn fault(&self, cause: &'static str) -> Error {
        ProofError::Syntax { line: self.line, cause }.into()
    }

    fn step(&mut self) -> Result<Option<Step>> {
        let id = if self.binary {
            self.line += u64::from(std::mem::replace(&mut self.at_line_end, true));
            match self.bytes.next().transpose()? {
                None => return Ok(None),
                Some(b'd') => return Ok(Some(Step::Delete)),
                Some(b'a') => self.number()?,
                Some(_) => return Err(self.fault("a step of binary LRAT starts with a or d")),
            }
        } else {
            let id = match self.word()? {
                Word::End => return Ok(None),
                Word::Delete => {
                    return Err(self.fault("a step starts with its number; this may be DRAT"));
                }
                Word::Number(id) => id,
            };
            match self.word()? {
                Word::End => return Err(self.fault("the proof ends inside a step")),
                Word::Delete => return Ok(Some(Step::Delete)),
                Word::Number(first) => self.ahead = Some(first),
            }
            id
        };
        let id = u64::try_from(id)
            .map_err(|_| self.fault("a step's number is negative; this may be DRAT"))?;
        Ok(Some(Step::Add(id)))
    }

    /// Reads the numbers up to a closing 0.
    fn list(&mut self, numbers: &mut Vec<i64>) -> Result<()> {
        numbers.clear();
        loop {
            match self.number()? {
                0 => return Ok(()),
                number => numbers.push(number),
            }
        }
    }

    fn number(&mut self) -> Result<i64> {
        if self.binary {
            return self.varint();
        }
        match self.ahead.take().map_or_else(|| self.word(), |number| Ok(Word::Number(number)))? {
            Word::Number(number) => Ok(number),
            Word::Delete => Err(self.fault("a d stands inside a step")),
            Word::End => Err(self.fault("the proof ends inside a step")),
        }
    }

    /// Seven bits a byte, lowest first, with the sign in bit 0.
    fn varint(&mut self) -> Result<i64> {
        let mut code = 0;
        for shift in (0..63).step_by(7) {
            let byte = self
                .bytes
                .next()
                .transpose()?
                .ok_or_else(|| self.fault("the proof ends inside a step"))?;
            code |= i64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(if code & 1 == 0 { code >> 1 } else { -(code >> 1) });
            }
        }
        Err(self.fault("a number is too large"))
    }

    fn word(&mut self) -> Result<Word> {
        let (mut sign, mut value, mut in_comment) = (1, None, false);
        loop {
            let byte = self.bytes.next().transpose()?;
            self.line += u64::from(std::mem::replace(&mut self.at_line_end, byte == Some(b'\n')));
            match (byte, value) {
                (None, None) if sign == 1 => return Ok(Word::End),
                (Some(byte), _) if in_comment => in_comment = byte != b'\n',
                (Some(digit @ b'0'..=b'9'), _) => {
                    let next = value
                        .unwrap_or(0i64)
                        .checked_mul(10)
                        .and_then(|v| v.checked_add((digit - b'0').into()));
                    value = Some(next.ok_or_else(|| self.fault("a number is too large"))?);
                }
                (None | Some(b' ' | b'\t' | b'\r' | b'\n'), Some(value)) => {
                    return Ok(Word::Number(sign * value));
                }
                (Some(b' ' | b'\t' | b'\r' | b'\n'), None) if sign == 1 => {}
                (Some(b'-'), None) if sign == 1 => sign = -1,
                (Some(b'd'), None) if sign == 1 => return Ok(Word::Delete),
                (Some(b'c'), None) if sign == 1 => in_comment = true,
                _ => return Err(self.fault("expected a number")),
            }
        }
    }
}
