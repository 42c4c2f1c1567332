//! Any solver program that speaks the SAT competition's format.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::process::{Command, Stdio};

use super::{Claim, Deadline, Proof, SatError, Solver};
use crate::logic::{Assignment, Cnf, Lit};
use crate::process::Group;

/// A program that reads a DIMACS file and prints an `s` line and `v` lines.
///
/// In its arguments `{cnf}` stands for the formula's file, which otherwise comes last, and `{lrat}`
/// for a file that it writes an LRAT proof to. Without `{lrat}` its "unsatisfiable" is unproved.
#[derive(Clone, Debug)]
pub struct External {
    program: String,
    arguments: Vec<String>,
}

impl External {
    /// The solver that runs `program` with `arguments`, never through a shell.
    pub fn new(
        program: impl Into<String>,
        arguments: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self { program: program.into(), arguments: arguments.into_iter().map(Into::into).collect() }
    }

    fn mentions(&self, placeholder: &str) -> bool {
        self.arguments.iter().any(|argument| argument.contains(placeholder))
    }

    fn fault(&self, cause: impl std::fmt::Display) -> SatError {
        SatError::Solver(format!("the solver {} {cause}", self.program))
    }

    /// The word after `s`, and the literals after each `v`.
    fn read_answer(&self, output: impl BufRead) -> Result<(String, Vec<Lit>), SatError> {
        let (mut status, mut model) = (String::new(), Vec::new());
        for line in output.split(b'\n') {
            let line = line?;
            let line = String::from_utf8_lossy(&line);
            let mut words = line.split_whitespace();
            match words.next() {
                Some("s") => status = words.collect(),
                Some("v") => {
                    for word in words.filter(|&word| word != "0") {
                        let lit = word.parse().ok().and_then(Lit::from_dimacs);
                        model.push(
                            lit.ok_or_else(|| {
                                self.fault(format!("printed {word:?} as a literal"))
                            })?,
                        );
                    }
                }
                _ => {}
            }
        }
        Ok((status, model))
    }
}

impl Solver for External {
    fn name(&self) -> String {
        itertools::join(std::iter::once(&self.program).chain(&self.arguments), " ")
    }

    fn solve(&self, cnf: &Cnf, proof: &Proof, deadline: Deadline) -> Result<Claim, SatError> {
        let scratch = tempfile::tempdir()?;
        let [formula, lrat, output, errors] =
            ["formula.cnf", "proof.lrat", "out", "err"].map(|name| scratch.path().join(name));
        let mut writer = BufWriter::new(File::create(&formula)?);
        write!(writer, "{cnf}")?;
        writer.flush()?;

        let mut command = Command::new(&self.program);
        let fill = |text: &String| {
            text.replace("{cnf}", &formula.to_string_lossy())
                .replace("{lrat}", &lrat.to_string_lossy())
        };
        command
            .args(self.arguments.iter().map(fill))
            .args((!self.mentions("{cnf}")).then_some(&formula));
        command.stdin(Stdio::null()).stdout(File::create(&output)?).stderr(File::create(&errors)?);
        let mut group = Group::spawn(&mut command)
            .map_err(|error| self.fault(format!("did not start: {error}")))?;
        let exit = group.wait(deadline.remaining())?.ok_or(SatError::OutOfTime)?;

        let (status, model) = self.read_answer(BufReader::new(File::open(&output)?))?;
        match status.as_str() {
            "SATISFIABLE" => Ok(Claim::Satisfiable(Assignment::from_lits(cnf.variables(), model))),
            "UNSATISFIABLE" if self.mentions("{lrat}") => {
                // A missing proof is an empty one, which the checker rejects.
                if lrat.exists() {
                    proof.read_lrat(BufReader::new(File::open(&lrat)?), deadline)?;
                }
                Ok(Claim::Refuted)
            }
            "UNSATISFIABLE" => Ok(Claim::Unproved),
            "UNKNOWN" => Err(SatError::OutOfTime),
            _ => {
                let errors = fs::read(&errors)?;
                let errors = String::from_utf8_lossy(&errors);
                let last =
                    errors.lines().last().map_or_else(String::new, |line| format!(": {line:.200}"));
                Err(self.fault(format!("ended ({exit}) with no `s` line{last}")))
            }
        }
    }
}
