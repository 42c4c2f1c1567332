//! A subject that is another program, and the two protocols that it may speak.

use std::ffi::OsString;
use std::io;
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde_json::Value;

use super::session::{End, Session};
use super::{Case, Fault, JudgeError, Kind, Learner, NoAnswer, Reducer};
use crate::formats::{Names, Source, formula, rows, text};
use crate::logic::{Cnf, Formula, Sample};
use crate::sat::Deadline;

/// The most that a program may print for one case.
pub const MAX_OUTPUT_BYTES: usize = 1 << 26;

/// A learner or a reduction that runs as a command, in a process group of its own.
///
/// A learner reads a CSV table and prints a formula or `none`. A reduction reads DIMACS and prints
/// `.obs` rows. To leave nothing behind on Ctrl-C, call
/// [`kill_groups_on_signal`](crate::process::kill_groups_on_signal) first.
pub struct Program {
    name: OsString,
    arguments: Vec<OsString>,
    timeout: Duration,
    /// With the stream protocol, the process while it is alive.
    stream: Option<Mutex<Option<Session>>>,
}

impl Program {
    /// The program `name`, started with `arguments` for each case. No shell is involved.
    pub fn new(
        name: impl Into<OsString>,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        timeout: Duration,
    ) -> Self {
        let arguments = arguments.into_iter().map(Into::into).collect();
        Self { name: name.into(), arguments, timeout, stream: None }
    }

    /// Keeps one process alive, which gets a JSON line for each case and answers with one line.
    pub fn streaming(mut self) -> Self {
        self.stream = Some(Mutex::default());
        self
    }

    /// Gives the program `case`, whose text is `plain` outside a stream, and reads its answer.
    fn ask<T>(
        &self,
        case: &impl Case,
        plain: impl FnOnce(&mut Vec<u8>) -> io::Result<()>,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, NoAnswer> {
        let fatal = |cause| {
            NoAnswer::Error(JudgeError::Program { program: self.name.display().to_string(), cause })
        };
        let mut kept =
            self.stream.as_ref().map(|kept| kept.lock().unwrap_or_else(PoisonError::into_inner));
        let mut request = Vec::new();
        if kept.is_some() {
            serde_json::to_writer(&mut request, &case.to_json()).map_err(|e| fatal(e.into()))?;
            request.push(b'\n');
        } else {
            plain(&mut request).map_err(fatal)?;
        }
        // A line that comes late would be taken for the next answer, so that process is replaced.
        let alive = kept.as_mut().and_then(|kept| kept.take());
        let mut session = match alive.and_then(Session::if_quiet) {
            Some(session) => session,
            None => {
                Session::start(Command::new(&self.name).args(&self.arguments)).map_err(fatal)?
            }
        };
        session.send(request);
        if kept.is_none() {
            session.close_input();
        }
        let end =
            session.read(kept.is_some(), Deadline::after(Some(self.timeout))).map_err(fatal)?;
        let output = std::mem::take(&mut session.output);
        let output = String::from_utf8_lossy(&output);
        let output = output.trim_start_matches('\u{feff}').trim();
        let (kind, reason) = match end {
            End::OutOfTime => (Kind::Timeout, format!("no answer within {:?}", self.timeout)),
            End::Flooded => (Kind::Unreadable, format!("it printed over {MAX_OUTPUT_BYTES} bytes")),
            End::Exited(status) if !status.success() => {
                (Kind::Crash, format!("it ended with {status}"))
            }
            End::Exited(_) if kept.is_some() => {
                (Kind::Crash, "it ended before a whole line".into())
            }
            End::Exited(_) | End::Line => match read(output) {
                Ok(answer) => {
                    if let Some(kept) = &mut kept {
                        **kept = Some(session);
                    }
                    return Ok(answer);
                }
                Err(why) => (Kind::Unreadable, why),
            },
        };
        let fault = Fault { stderr: session.into_stderr(), ..Fault::new(kind, reason) };
        Err(NoAnswer::Fault(fault.answered(output)))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        if let Some(Ok(Some(session))) = self.stream.take().map(Mutex::into_inner) {
            session.finish();
        }
    }
}

impl Learner for Program {
    fn learn(&self, sample: &Sample) -> Result<Option<Formula>, NoAnswer> {
        self.ask(sample, |csv| rows::write(csv, sample, rows::Format::Csv), read_hypothesis)
    }

    fn is_serial(&self) -> bool {
        self.stream.is_some()
    }
}

impl Reducer for Program {
    fn reduce(&self, cnf: &Cnf) -> Result<Sample, NoAnswer> {
        self.ask(cnf, |dimacs| io::Write::write_fmt(dimacs, format_args!("{cnf}")), read_rows)
    }

    fn is_serial(&self) -> bool {
        self.stream.is_some()
    }
}

/// A formula as JSON or text, `none`, or a record of `autodidact learn --json`.
fn read_hypothesis(output: &str) -> Result<Option<Formula>, String> {
    let json = serde_json::from_str::<Value>(output).ok();
    let output = json.as_ref().and_then(Value::as_str).unwrap_or(output);
    let says_none = |json: &Value| json.is_null() || json["status"] == "none";
    if output.eq_ignore_ascii_case("none") || json.as_ref().is_some_and(says_none) {
        return Ok(None);
    }
    let parsed = match output.chars().next() {
        None => return Err("it printed nothing".into()),
        Some('{') => formula::parse_json(output),
        Some(_) => text::parse(output, &Names::default()),
    };
    parsed.map(Some).map_err(|error| format!("its output is not a hypothesis: {error}"))
}

/// `.obs` rows, as lines or as a JSON list of strings.
fn read_rows(output: &str) -> Result<Sample, String> {
    let listed = serde_json::from_str::<Vec<String>>(output).map(|rows| rows.join("\n"));
    let source = Source::from_text("its output", listed.unwrap_or_else(|_| output.to_owned()));
    rows::read(source, rows::Format::Obs).map_err(|error| error.to_string())
}
