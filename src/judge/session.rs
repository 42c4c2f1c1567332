//! One running program and its three pipes.
//!
//! A thread serves each pipe, so a program that never reads, or never stops writing, blocks
//! nothing. The threads are not joined: a process that left the group could hold a pipe for ever.

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::MAX_OUTPUT_BYTES;
use super::fault::QUOTED_BYTES;
use crate::process::Group;
use crate::sat::Deadline;

/// How often a silent program is checked for having ended while its children hold the pipe.
const POLL: Duration = Duration::from_millis(20);
/// How long the pipes of a killed group may take to close.
const GRACE: Duration = Duration::from_secs(1);

/// Why reading stopped.
pub enum End {
    /// A whole line has arrived.
    Line,
    Exited(ExitStatus),
    Flooded,
    OutOfTime,
}

pub struct Session {
    group: Group,
    input: Option<Sender<Vec<u8>>>,
    chunks: Receiver<Vec<u8>>,
    /// Standard output that has arrived and was not taken.
    pub output: Vec<u8>,
    stderr: Arc<Mutex<Vec<u8>>>,
    /// Disconnects when standard error closes.
    stderr_open: Receiver<()>,
}

impl Session {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = Group::spawn(command)?;
        let child = group.leader();
        let (Some(mut stdin), Some(stdout), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped")
        };
        let (input, requests) = mpsc::channel::<Vec<u8>>();
        let (send, chunks): (SyncSender<Vec<u8>>, _) = mpsc::sync_channel(4);
        let (open, stderr_open) = mpsc::channel();
        let stderr = Arc::new(Mutex::new(Vec::new()));
        let tail = Arc::clone(&stderr);
        let spawn = thread::Builder::new;
        spawn().spawn(move || requests.iter().try_for_each(|bytes| stdin.write_all(&bytes)))?;
        spawn().spawn(move || pump(stdout, |chunk| send.send(chunk.to_vec()).is_ok()))?;
        spawn().spawn(move || {
            pump(errors, |chunk| {
                let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
                tail.extend_from_slice(chunk);
                let excess = tail.len().saturating_sub(QUOTED_BYTES);
                tail.drain(..excess);
                true
            });
            drop::<Sender<()>>(open);
        })?;
        Ok(Self { group, input: Some(input), chunks, output: Vec::new(), stderr, stderr_open })
    }

    /// Queues `bytes` for standard input. A program that has closed it is free to.
    pub fn send(&self, bytes: Vec<u8>) {
        let _ = self.input.as_ref().map(|input| input.send(bytes));
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Reads until the program ends, or only for one line. Unless a line came, the group is dead.
    pub fn read(&mut self, one_line: bool, deadline: Deadline) -> io::Result<End> {
        while !deadline.passed() {
            match self.chunks.recv_timeout(POLL) {
                Ok(chunk) => {
                    self.output.extend_from_slice(&chunk);
                    if self.output.len() > MAX_OUTPUT_BYTES {
                        return self.group.wait(Some(Duration::ZERO)).map(|_| End::Flooded);
                    }
                    // Blank lines are no answer.
                    if one_line && chunk.ends_with(b"\n") {
                        if !self.output.trim_ascii().is_empty() {
                            return Ok(End::Line);
                        }
                        self.output.clear();
                    }
                }
                Err(RecvTimeoutError::Timeout) if !self.has_ended()? => {}
                Err(_) => break,
            }
        }
        let limit = if self.has_ended()? { None } else { deadline.remaining() };
        let Some(status) = self.group.wait(limit)? else { return Ok(End::OutOfTime) };
        let grace = Deadline::after(Some(GRACE));
        while self.output.len() <= MAX_OUTPUT_BYTES {
            match self.chunks.recv_timeout(grace.remaining().unwrap_or_default()) {
                Ok(chunk) => self.output.extend(chunk),
                Err(_) => return Ok(End::Exited(status)),
            }
        }
        Ok(End::Flooded)
    }

    fn has_ended(&mut self) -> io::Result<bool> {
        let leader = WaitId::Pid(Pid::from_child(self.group.leader()));
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(leader, options)?.is_some())
    }

    /// The session, unless the program has printed something that nobody asked for.
    pub fn if_quiet(self) -> Option<Self> {
        let spoke = self.chunks.try_recv().is_ok_and(|chunk| !chunk.trim_ascii().is_empty());
        (!spoke).then_some(self)
    }

    /// Closes standard input, and leaves the program a moment to end by itself.
    pub fn finish(mut self) {
        self.close_input();
        let _ = self.group.wait(Some(GRACE));
    }

    /// Kills the group, and returns the end of its standard error.
    pub fn into_stderr(self) -> Option<String> {
        drop(self.group);
        let _ = self.stderr_open.recv_timeout(GRACE);
        let tail = self.stderr.lock().unwrap_or_else(PoisonError::into_inner);
        Some(String::from_utf8_lossy(&tail).trim().to_owned()).filter(|text| !text.is_empty())
    }
}

/// Hands what arrives to `take`, until the pipe closes or `take` returns false.
fn pump(mut pipe: impl Read, mut take: impl FnMut(&[u8]) -> bool) {
    let mut buffer = [0; 1 << 16];
    while let Ok(length @ 1..) = pipe.read(&mut buffer)
        && take(&buffer[..length])
    {}
}
