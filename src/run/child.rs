//! A child process, which ends together with everything that it started.
//!
//! One thread polls all its pipes, so a program that never reads, or never stops writing, blocks nothing.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::process::{Command, ExitStatus};
use std::time::Duration;
use std::{io, process};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::Pid;

use super::{Deadline, leftovers};
use crate::error::Result;

/// The shortest and the longest pause between looks at the deadline and at the process.
const PAUSES: [Duration; 2] = [Duration::from_micros(50), Duration::from_millis(20)];

/// How long a program may take to end once it, or we, have hung up.
const GRACE: Duration = Duration::from_secs(1);

/// How much of the end of standard error is kept.
const STDERR_BYTES: usize = 2000;

/// What allocators and solvers say last when memory runs out, in lower case.
const OUT_OF_MEMORY: [&str; 7] = [
    "memory allocation",
    "bad_alloc",
    "out of memory",
    "out-of-memory",
    "memoryerror",
    "cannot allocate",
    "memory exhausted",
];

/// A running program in a process group of its own. Dropping it kills the group.
#[derive(Debug)]
pub struct Child {
    process: process::Child,
    /// Standard input, output and error, where they are piped and still open.
    pipes: [Option<File>; 3],
    unsent: VecDeque<u8>,
    is_closing: bool,
    /// Standard output that has arrived and was not taken.
    pub output: Vec<u8>,
    stderr: Vec<u8>,
    status: Option<ExitStatus>,
}

/// What to wait for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    /// A whole line that is not blank, or else the end.
    Line,
    End,
}

/// What happened.
#[derive(Debug)]
pub enum Event {
    /// The output has a whole line, which ends before this offset.
    Line(usize),
    Ended(ExitStatus),
    /// It closed its output while a line was due, and runs on.
    HungUp,
    /// It printed more than was allowed.
    Flooded,
}

impl Child {
    /// Starts `command`, and serves those of its streams that are piped.
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let mut process = leftovers::list().spawn(command)?;
        let pipes = [
            process.stdin.take().map(OwnedFd::from),
            process.stdout.take().map(OwnedFd::from),
            process.stderr.take().map(OwnedFd::from),
        ];
        let (unsent, is_closing, output, stderr, status) = Default::default();
        let pipes = pipes.map(|pipe| pipe.map(File::from));
        let child = Self { process, pipes, unsent, is_closing, output, stderr, status };
        child.pipes.iter().flatten().try_for_each(|pipe| rustix::io::ioctl_fionbio(pipe, true))?;
        Ok(child)
    }

    /// Queues `bytes` for standard input. A program is free not to read them.
    pub fn send(&mut self, bytes: &[u8]) {
        self.unsent.extend(bytes);
    }

    /// Closes standard input after what is queued.
    pub fn close_input(&mut self) {
        self.is_closing = true;
    }

    /// Serves the pipes until something happens. At most `most` bytes of output may wait.
    pub fn wait(&mut self, until: Until, most: usize, deadline: Deadline) -> Result<Event> {
        let (mut pause, mut searched, mut grace) = (PAUSES[0], 0, None);
        let mut grace_is_over =
            || grace.get_or_insert_with(|| Deadline::after(Some(GRACE))).passed();
        loop {
            if until == Until::Line {
                searched = searched.max(self.output.len() - self.output.trim_ascii_start().len());
                if let Some(offset) = memchr::memchr(b'\n', &self.output[searched..]) {
                    return Ok(Event::Line(searched + offset + 1));
                }
                searched = self.output.len();
            }
            if self.output.len() > most {
                return Ok(Event::Flooded);
            }
            if let Some(status) = self.status {
                // What it wrote is in the pipes by now. A process that left the group may write on.
                if !self.transfer(Duration::ZERO)? || grace_is_over() {
                    return Ok(Event::Ended(status));
                }
            } else if leftovers::has_ended(Pid::from_child(&self.process)) {
                self.status = Some(self.kill()?);
            } else {
                deadline.check()?;
                if until == Until::Line && self.pipes[1].is_none() && grace_is_over() {
                    return Ok(Event::HungUp);
                }
                pause = if self.transfer(pause)? { PAUSES[0] } else { PAUSES[1].min(2 * pause) };
            }
        }
    }

    /// Moves the bytes that are ready within `pause`. Says whether any pipe was.
    fn transfer(&mut self, pause: Duration) -> io::Result<bool> {
        let [input, output, errors] = &mut self.pipes;
        input.take_if(|_| self.is_closing && self.unsent.is_empty());
        let writable = input
            .iter()
            .filter(|_| !self.unsent.is_empty())
            .map(|pipe| PollFd::new(pipe, PollFlags::OUT));
        let readable = output.iter().chain(&*errors).map(|pipe| PollFd::new(pipe, PollFlags::IN));
        let (mut polled, pause): (Vec<_>, _) =
            (writable.chain(readable).collect(), pause.try_into().ok());
        if rustix::io::retry_on_intr(|| poll(&mut polled, pause.as_ref()))? == 0 {
            return Ok(false);
        }
        if let Some(pipe) = input {
            match pipe.write(self.unsent.as_slices().0) {
                Ok(sent) => drop(self.unsent.drain(..sent)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(_) => *input = None,
            }
        }
        let mut chunk = [0; 1 << 14];
        for (pipe, bytes) in [(output, &mut self.output), (errors, &mut self.stderr)] {
            match pipe.as_mut().map(|pipe| pipe.read(&mut chunk)) {
                Some(Ok(length @ 1..)) => bytes.extend_from_slice(&chunk[..length]),
                Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => {}
                _ => *pipe = None,
            }
        }
        self.stderr.drain(..self.stderr.len().saturating_sub(STDERR_BYTES));
        Ok(true)
    }

    /// Whether it has printed nothing since its output was last taken.
    pub fn is_quiet(&mut self) -> bool {
        self.transfer(Duration::ZERO).is_ok() && self.output.trim_ascii().is_empty()
    }

    /// The end of its standard error.
    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&self.stderr).trim().to_owned()
    }

    /// Whether its last words say that memory ran out.
    pub fn ran_out_of_memory(&self) -> bool {
        let said = self.stderr().to_lowercase();
        OUT_OF_MEMORY.iter().any(|words| said.contains(words))
    }

    /// Closes standard input, and leaves the program a moment to end by itself.
    pub fn finish(&mut self) {
        self.close_input();
        _ = self.wait(Until::End, 1 << 20, Deadline::after(Some(GRACE)));
    }

    fn kill(&mut self) -> io::Result<ExitStatus> {
        leftovers::list().kill(&mut self.process);
        self.process.wait()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if self.status.is_none() {
            _ = self.kill();
        }
    }
}
