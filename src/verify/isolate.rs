//! One formula in a worker process, so that a crash or a memory limit ends that formula alone.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Instant;

use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};

use super::{Limits, Report, Verdict};

/// Runs a `worker` that calls [`confine`] and prints a [`Report`] as JSON.
///
/// # Errors
/// If the worker cannot start, or was told to stop, which says nothing about the formula.
pub fn run(worker: &mut Command) -> io::Result<Report> {
    let start = Instant::now();
    let output = worker.stdin(Stdio::inherit()).output()?;
    if let Ok(report) = serde_json::from_slice(&output.stdout) {
        return Ok(report);
    }
    if [Signal::INT, Signal::TERM, Signal::HUP]
        .iter()
        .any(|signal| output.status.signal() == Some(signal.as_raw()))
    {
        return Err(io::Error::new(
            io::ErrorKind::Interrupted,
            format!("a worker was stopped ({})", output.status),
        ));
    }
    let errors = String::from_utf8_lossy(&output.stderr);
    // Rust's and C++'s last words when an allocation fails.
    let mut report = if errors.contains("memory allocation") || errors.contains("bad_alloc") {
        Report::failed(Verdict::Undecided, "out of memory")
    } else {
        let said =
            errors.split_whitespace().take(40).fold(String::new(), |said, word| said + " " + word);
        Report::failed(Verdict::Error, format!("crashed ({}){said}", output.status))
    };
    report.seconds.total = start.elapsed().as_secs_f64();
    Ok(report)
}

/// Puts this process and its children under the memory limit, and ends it if its parent ends.
///
/// # Errors
/// If the system refuses.
pub fn confine(limits: Limits) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_parent_process_death_signal(Some(Signal::TERM))?;
    // The data limit counts the memory that can be written, not address space that is only reserved.
    for (resource, wanted) in [(Resource::Data, limits.memory), (Resource::Core, Some(0))] {
        let old = getrlimit(resource);
        setrlimit(
            resource,
            Rlimit { current: old.current.into_iter().chain(wanted).min(), ..old },
        )?;
    }
    Ok(())
}
