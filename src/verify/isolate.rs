//! One formula in a worker process, so that a crash or a memory limit ends that formula alone.

use std::io;
use std::io::IsTerminal;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Instant;

use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};

use super::{Options, Report, Verdict};
use crate::error::{Error, Result, Undecided};
use crate::formats::Input;
use crate::run::{Child, Deadline, Event, Scratch, Until};

/// Runs a `worker` that calls [`confine`] and prints a [`Report`] on `input` as JSON.
///
/// # Errors
/// If the worker cannot start or was told to stop, which says nothing about the formula.
pub fn run(
    worker: &mut Command,
    input: &Input,
    options: &Options,
    deadline: Deadline,
) -> Result<Report> {
    // A process group in the background may not read the terminal.
    let typed = (input.is_stdin() && io::stdin().is_terminal())
        .then(|| io::read_to_string(io::stdin()))
        .transpose()?;
    let start = Instant::now();
    worker.stdin(if typed.is_some() { Stdio::piped() } else { Stdio::inherit() });
    let mut child = Child::start(worker.stdout(Stdio::piped()).stderr(Stdio::piped()))?;
    child.send(typed.unwrap_or_default().as_bytes());
    child.close_input();
    let ended = child.wait(Until::End, usize::MAX, deadline);
    if let Ok(report) = serde_json::from_slice(&child.output) {
        return Ok(report);
    }
    let (said, is_full) = (child.stderr(), child.ran_out_of_memory());
    drop(child);
    options
        .certificates
        .iter()
        .chain([&std::env::temp_dir()])
        .for_each(|parent| Scratch::clear_stale(parent));
    let Event::Ended(status) = ended? else { unreachable!("the output has no limit") };
    if [Signal::INT, Signal::TERM, Signal::HUP]
        .iter()
        .any(|signal| status.signal() == Some(signal.as_raw()))
    {
        return Err(Error::Program(format!("a worker was stopped ({status})")));
    }
    let mut report = if is_full {
        Report::failed(Verdict::Undecided, Undecided::OutOfMemory)
    } else {
        let said =
            said.split_whitespace().take(40).fold(String::new(), |said, word| said + " " + word);
        Report::failed(Verdict::Error, format!("crashed ({status}){said}"))
    };
    report.seconds.total = start.elapsed().as_secs_f64();
    Ok(report)
}

/// Puts this process and its children under a limit of `memory` bytes.
///
/// # Errors
/// If the system refuses.
pub fn confine(memory: Option<u64>) -> io::Result<()> {
    // The data limit counts the memory that can be written, not address space that is only reserved.
    for (resource, wanted) in [(Resource::Data, memory), (Resource::Core, Some(0))] {
        let old = getrlimit(resource);
        setrlimit(
            resource,
            Rlimit { current: old.current.into_iter().chain(wanted).min(), ..old },
        )?;
    }
    Ok(())
}
