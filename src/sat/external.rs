//! Any solver program that answers as in the SAT competition, or as MiniSat does.

use std::fs;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::{Claim, Proof, Solver};
use crate::error::{Error, Result, Undecided};
use crate::logic::{Assignment, Cnf, Lit};
use crate::run::{Child, Deadline, Event, Scratch, Until};
use crate::words::printable;

/// The most that a solver may print: several times the longest model.
const MAX_OUTPUT_BYTES: usize = 1 << 30;

const FORMULA: &str = "formula.cnf";
const PROOF: &str = "proof.lrat";
const MODEL: &str = "model.txt";

/// A program that reads a DIMACS file and prints its answer.
///
/// In its arguments `{cnf}` stands for the formula's file, which otherwise comes last, `{lrat}` for
/// a file that it writes an LRAT proof to, and `{model}` for one that it writes its answer to.
/// Without `{lrat}` its "unsatisfiable" is unproved.
#[derive(Debug)]
pub struct External {
    program: String,
    arguments: Vec<String>,
    /// Whether it has answered as MiniSat, which gives a model only to a file named after the formula.
    wants_model_file: AtomicBool,
}

/// What a solver printed.
#[derive(Default)]
struct Printed {
    satisfiable: Option<bool>,
    gave_up: bool,
    /// Whether the status stood alone on its line, as MiniSat's does.
    is_bare: bool,
    model: Option<Vec<Lit>>,
}

impl External {
    /// The solver that runs `program` with `arguments`, never through a shell.
    pub fn new(
        program: impl Into<String>,
        arguments: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let arguments = arguments.into_iter().map(Into::into).collect();
        Self { program: program.into(), arguments, wants_model_file: false.into() }
    }

    fn mentions(&self, placeholder: &str) -> bool {
        self.arguments.iter().any(|argument| argument.contains(placeholder))
    }

    fn saying(&self, what: impl std::fmt::Display) -> String {
        format!("the solver {} {}", self.program, printable(&what.to_string()))
    }

    /// Runs the program on the formula in `folder`.
    fn run(&self, folder: &Path, add_model_file: bool, deadline: Deadline) -> Result<Printed> {
        let fill = |text: &String| {
            let names = [("{cnf}", FORMULA), ("{lrat}", PROOF), ("{model}", MODEL)].into_iter();
            names.fold(text.clone(), |text, (mark, name)| {
                text.replace(mark, &folder.join(name).to_string_lossy())
            })
        };
        let mut command = Command::new(&self.program);
        command.args(self.arguments.iter().map(fill));
        command.args((!self.mentions("{cnf}")).then(|| folder.join(FORMULA)));
        command.args(add_model_file.then(|| folder.join(MODEL)));
        let mut child = Child::start(
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()),
        )
        .map_err(|error| Error::Program(self.saying(format_args!("did not start: {error}"))))?;
        let Event::Ended(exit) = child.wait(Until::End, MAX_OUTPUT_BYTES, deadline)? else {
            return Err(Error::Program(
                self.saying(format_args!("printed over {MAX_OUTPUT_BYTES} bytes")),
            ));
        };
        child.output.push(b'\n');
        child.output.extend(fs::read(folder.join(MODEL)).unwrap_or_default());
        let printed = self.read(&String::from_utf8_lossy(&child.output));
        // By convention 10 is "satisfiable" and 20 "unsatisfiable". A script may end with 0 instead.
        let fault = match (&printed, exit.code()) {
            (Ok(Printed { satisfiable: Some(true), .. }), Some(0 | 10))
            | (Ok(Printed { satisfiable: Some(false), .. }), Some(0 | 20)) => return printed,
            _ if child.ran_out_of_memory() => return Err(Undecided::OutOfMemory.into()),
            (Ok(Printed { gave_up: true, .. }), Some(_)) => {
                return Err(Undecided::GaveUp(self.saying("gave up")).into());
            }
            (Ok(Printed { satisfiable: Some(_), .. }), _) => {
                "after its answer, which therefore does not count"
            }
            (Ok(_), _) => "with no `s` line",
            (Err(_), _) => return printed,
        };
        let last = child.stderr().lines().last().map_or_default(|line| format!(": {line:.200}"));
        Err(Error::Program(self.saying(format_args!("ended ({exit}) {fault}{last}"))))
    }

    fn read(&self, output: &str) -> Result<Printed> {
        let (mut printed, mut model_follows) = (Printed::default(), false);
        for line in output.lines().map(str::trim) {
            let (mark, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            // MiniSat's file has `SAT`, and then the literals with no `v`.
            let is_model = std::mem::replace(&mut model_follows, line == "SAT")
                && (mark.parse::<i64>().is_ok());
            let status = if mark == "s" { rest.trim_start() } else { line };
            match status {
                "SATISFIABLE" | "SAT" | "UNSATISFIABLE" | "UNSAT" => {
                    let satisfiable = status.starts_with("SAT");
                    if printed.satisfiable.replace(satisfiable) == Some(!satisfiable) {
                        return Err(Error::Program(self.saying("gave both answers")));
                    }
                    printed.is_bare = mark != "s";
                }
                "UNKNOWN" | "c UNKNOWN" | "INDETERMINATE" | "INDET" => printed.gave_up = true,
                _ if is_model || mark == "v" => {
                    let (words, model) =
                        (if is_model { line } else { rest }, printed.model.get_or_insert_default());
                    for word in words.split_whitespace().filter(|&word| word != "0") {
                        let lit = word.parse().ok().and_then(Lit::from_dimacs);
                        let fault = || {
                            Error::Program(
                                self.saying(format_args!("printed {word:?} as a literal")),
                            )
                        };
                        model.push(lit.ok_or_else(fault)?);
                    }
                }
                _ => {}
            }
        }
        Ok(printed)
    }
}

impl Solver for External {
    fn name(&self) -> String {
        itertools::join(std::iter::once(&self.program).chain(&self.arguments), " ")
    }

    fn solve(&self, cnf: &Cnf, proof: &Proof, deadline: Deadline) -> Result<Claim> {
        let scratch = Scratch::new()?;
        let folder = scratch.path();
        let mut writer = BufWriter::new(deadline.guard(File::create(folder.join(FORMULA))?));
        write!(writer, "{cnf}")?;
        writer.flush()?;

        let had_model_file = self.wants_model_file.load(Relaxed);
        let mut printed = self.run(folder, had_model_file, deadline)?;
        if let Printed { satisfiable: Some(true), is_bare: true, model: None, .. } = printed
            && !(had_model_file || self.mentions("{model}"))
        {
            printed = self.run(folder, true, deadline)?;
            self.wants_model_file.store(true, Relaxed);
        }
        match (printed.satisfiable == Some(true), printed.model) {
            (true, None) if !cnf.clauses().is_empty() => Err(Undecided::GaveUp(
                self.saying("says satisfiable, and prints no model to check"),
            )
            .into()),
            (true, model) => Ok(Claim::Satisfiable(Assignment::from_lits(
                cnf.variables(),
                model.unwrap_or_default(),
            ))),
            (false, _) if self.mentions("{lrat}") => {
                // A missing proof is an empty one, which the checker rejects.
                if let Ok(lrat) = File::open(folder.join(PROOF)) {
                    proof.read_lrat(lrat, deadline)?;
                }
                Ok(Claim::Refuted)
            }
            (false, _) => Ok(Claim::Unproved),
        }
    }
}
