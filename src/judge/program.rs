//! A subject that is another program, and the two protocols that it may speak.

use std::ffi::OsString;
use std::io;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use serde_json::Value;

use super::{Case, Fault, Kind, Learner, NoAnswer, Reducer};
use crate::error::Error;
use crate::formats::{Names, Source, formula, rows, text};
use crate::logic::{Cnf, Formula, Sample};
use crate::run::{Child, Deadline, Event, Until, lock, record};
use crate::words::name_of;

/// The most that a program may print for one case.
pub const MAX_OUTPUT_BYTES: usize = 1 << 26;

/// A learner or a reduction that runs as a command, in a process group of its own.
///
/// A learner reads a CSV table and prints a formula or `none`. A reduction reads DIMACS and prints
/// `.obs` rows. It ends when this process does, however that happens.
pub struct Program {
    name: OsString,
    arguments: Vec<OsString>,
    timeout: Duration,
    /// With the stream protocol, the process while it is alive.
    stream: Option<Mutex<Option<Child>>>,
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

    fn start(&self) -> io::Result<Child> {
        let mut command = Command::new(&self.name);
        Child::start(
            command
                .args(&self.arguments)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped()),
        )
    }

    /// Gives the program `case`, whose text is `plain` outside a stream, and reads its answer.
    fn ask<T>(
        &self,
        case: &impl Case,
        plain: impl FnOnce(&mut Vec<u8>) -> io::Result<()>,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, NoAnswer> {
        let fatal = |cause: Error| {
            NoAnswer::Error(Error::Program(format!("cannot run {}: {cause}", name_of(&self.name))))
        };
        let mut kept = self.stream.as_ref().map(lock);
        let mut request = Vec::new();
        if kept.is_some() {
            record::write_line(&mut request, &case.to_json())
        } else {
            plain(&mut request)
        }
        .map_err(|error| fatal(error.into()))?;
        // A line that comes late would be taken for the next answer, so that process is replaced.
        let alive = kept.as_mut().and_then(|kept| kept.take());
        let mut child = match alive.and_then(|mut child| child.is_quiet().then_some(child)) {
            Some(child) => child,
            None => self.start().map_err(|error| fatal(error.into()))?,
        };
        child.send(&request);
        if kept.is_none() {
            child.close_input();
        }
        let until = if kept.is_some() { Until::Line } else { Until::End };
        let event = child.wait(until, MAX_OUTPUT_BYTES, Deadline::after(Some(self.timeout)));
        let output = String::from_utf8_lossy_owned(std::mem::take(&mut child.output));
        let output = output.trim_start_matches('\u{feff}').trim();
        let (kind, reason) = match event {
            Err(Error::Undecided(_)) => {
                (Kind::Timeout, format!("no answer within {:?}", self.timeout))
            }
            Err(error) => return Err(fatal(error)),
            Ok(Event::Flooded) => {
                (Kind::Unreadable, format!("it printed over {MAX_OUTPUT_BYTES} bytes"))
            }
            Ok(Event::HungUp) => (Kind::Crash, "it closed its output before a whole line".into()),
            Ok(Event::Ended(status)) if !status.success() => {
                (Kind::Crash, format!("it ended with {status}"))
            }
            Ok(Event::Ended(_)) if kept.is_some() => {
                (Kind::Crash, "it ended before a whole line".into())
            }
            Ok(Event::Ended(_) | Event::Line(_)) => match read(output) {
                Ok(answer) => {
                    if let Some(kept) = &mut kept {
                        **kept = Some(child);
                    }
                    return Ok(answer);
                }
                Err(why) => (Kind::Unreadable, why),
            },
        };
        let fault = Fault {
            stderr: Some(child.stderr()).filter(|said| !said.is_empty()),
            ..Fault::new(kind, reason)
        };
        Err(NoAnswer::Fault(fault.answered(output)))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        if let Some(Ok(Some(mut child))) = self.stream.take().map(Mutex::into_inner) {
            child.finish();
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
