//! An outside program as the teacher: a JSON line for each query, and one back for each answer.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Teacher;
use crate::process::Group;
use crate::query::{Answer, Oracle, Query, QueryError};
use crate::sat::Deadline;

/// The `version` of each request.
pub const PROTOCOL_VERSION: u32 = 1;

/// The room in a reply beyond its counterexample.
const REPLY_BYTES: usize = 1 << 16;

/// How long a program may take to end once its input is closed.
const GRACE: Duration = Duration::from_millis(500);

/// A running teacher program. Dropping it ends the program and all that it started.
#[derive(Debug)]
pub struct Program {
    attributes: usize,
    group: Group,
    /// A thread does the blocking input and output, so that a deadline holds for both.
    requests: Option<Sender<String>>,
    replies: Receiver<io::Result<Vec<u8>>>,
}

#[derive(Serialize)]
struct Request<'a> {
    version: u32,
    n: usize,
    #[serde(flatten)]
    query: &'a Query,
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
        let name = command.get_program().display().to_string();
        let mut group = Group::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()))
            .map_err(|error| QueryError::Teacher(format!("{name} did not start: {error}")))?;
        let mut input = group.leader().stdin.take().expect("the input is piped");
        let mut output = BufReader::new(group.leader().stdout.take().expect("the output is piped"));
        let (requests, pending) = mpsc::channel::<String>();
        let (answered, replies) = mpsc::channel();
        std::thread::spawn(move || {
            let limit = attributes + REPLY_BYTES;
            let mut reply = |request: String| exchange(&mut input, &mut output, &request, limit);
            pending.iter().try_for_each(|request| answered.send(reply(request)))
        });
        Ok(Self { attributes, group, requests: Some(requests), replies })
    }

    fn stopped(&mut self, oracle: Oracle) -> QueryError {
        let status = self.group.wait(Some(GRACE)).ok().flatten();
        let how = status.map_or("closed its output".into(), |status| format!("ended ({status})"));
        QueryError::Teacher(format!("{how} before it answered a {oracle} query"))
    }
}

/// The next line that is not blank, or nothing at the end of the output.
fn exchange(
    input: &mut ChildStdin,
    output: &mut BufReader<ChildStdout>,
    request: &str,
    limit: usize,
) -> io::Result<Vec<u8>> {
    // A program that has stopped reading may still have answers in the pipe. If not, the read says so.
    let _ = input.write_all(request.as_bytes());
    let (mut output, mut line) = (output.take(limit as u64), Vec::new());
    while line.trim_ascii().is_empty() && output.read_until(b'\n', &mut line)? > 0 {}
    Ok(line)
}

fn parse(line: &str, oracle: Oracle) -> Result<Answer, String> {
    let reply: Reply = serde_json::from_str(line).map_err(|error| error.to_string())?;
    match (reply.answer, reply.counterexample, oracle) {
        (true, Some(_), _) => Err("a yes has no counterexample".into()),
        (false, Some(point), Oracle::Strong(_)) => {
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
        let request = Request { version: PROTOCOL_VERSION, n: self.attributes, query };
        let request = serde_json::to_string(&request).expect("a query serialises") + "\n";
        // If the thread is gone, so is its sender, and the wait below ends at once.
        let _ = self.requests.as_ref().map(|requests| requests.send(request));
        let line = match self.replies.recv_timeout(deadline.remaining().unwrap_or(Duration::MAX)) {
            Ok(Ok(line)) if !line.trim_ascii().is_empty() => line,
            Err(RecvTimeoutError::Timeout) => return Err(QueryError::OutOfTime),
            _ => return Err(self.stopped(query.oracle())),
        };
        let line = String::from_utf8_lossy(&line);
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
        self.requests = None;
        let _ = self.group.wait(Some(GRACE));
    }
}
