//! An outside program as the teacher: a JSON line for each query, and one back for each answer.

use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use super::Teacher;
use crate::error::Error;
use crate::query::{Answer, OracleKind, Query, QueryError};
use crate::run::record::stamped;
use crate::run::{Child, Deadline, Event, Stored, Until, record};
use crate::words::name_of;

/// The room in a reply beyond its counterexample.
const REPLY_BYTES: usize = 1 << 16;

/// A running teacher program. Dropping it ends the program and all that it started.
#[derive(Debug)]
pub struct Program {
    attributes: usize,
    child: Child,
}

#[derive(Serialize)]
struct Request<'a> {
    n: usize,
    #[serde(flatten)]
    query: &'a Query,
}

impl Stored for Request<'_> {
    const NAME: &'static str = "a query";
    const VERSION: u32 = 1;
}

#[derive(Deserialize)]
struct Reply {
    answer: bool,
    counterexample: Option<String>,
}

impl Program {
    /// Starts `command` as the teacher of a target with `attributes` attributes.
    ///
    /// # Errors
    /// If it cannot be started.
    pub fn start(command: &mut Command, attributes: usize) -> Result<Self, QueryError> {
        let started = Child::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let name = name_of(command.get_program());
        let child = started
            .map_err(|error| QueryError::Teacher(format!("{name} did not start: {error}")))?;
        Ok(Self { attributes, child })
    }
}

fn parse(line: &str, oracle: OracleKind) -> Result<Answer, String> {
    let reply: Reply = serde_json::from_str(line).map_err(|error| error.to_string())?;
    match (reply.answer, reply.counterexample, oracle) {
        (true, Some(_), _) => Err("a yes has no counterexample".into()),
        (false, Some(point), OracleKind::Strong(_)) => {
            if !point.bytes().all(|value| matches!(value, b'0' | b'1')) {
                return Err("a counterexample is a string of 0 and 1".into());
            }
            Ok(Answer::Counterexample(point.bytes().map(|value| value == b'1').collect()))
        }
        // One program may serve a strong oracle and its weak version alike.
        (answer, ..) => Ok(answer.into()),
    }
}

impl Teacher for Program {
    fn attributes(&self) -> usize {
        self.attributes
    }

    fn answer(&mut self, query: &Query, deadline: Deadline) -> Result<Answer, QueryError> {
        let mut request = Vec::new();
        record::write_line(&mut request, &stamped(&Request { n: self.attributes, query }))
            .map_err(Error::from)?;
        self.child.send(&request);
        let stopped = |how: &str| {
            Err(QueryError::Teacher(format!("{how} before it answered a {} query", query.oracle())))
        };
        let end = match self.child.wait(Until::Line, self.attributes + REPLY_BYTES, deadline)? {
            Event::Line(end) => end,
            Event::Ended(status) if self.child.output.trim_ascii().is_empty() => {
                return stopped(&format!("ended ({status})"));
            }
            Event::HungUp if self.child.output.trim_ascii().is_empty() => {
                return stopped("closed its output");
            }
            _ => self.child.output.len(),
        };
        let line = String::from_utf8_lossy_owned(self.child.output.drain(..end).collect());
        let line = line.trim_start_matches('\u{feff}').trim();
        parse(line, query.oracle()).map_err(|cause| {
            let start: String = line.chars().take(80).collect();
            QueryError::Teacher(format!(
                "answered a {} query with {start:?}: {cause}",
                query.oracle()
            ))
        })
    }
}

impl Drop for Program {
    /// Closes the program's input and lets it finish its own output.
    fn drop(&mut self) {
        self.child.finish();
    }
}
