//! The options and exit codes that commands share.

use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::Duration;

use autodidact::formats::dimacs::Header;
use autodidact::logic::{Class, ClassError};
use autodidact::sat::Deadline;
use autodidact::verify::Verdict;

/// More threads than any one machine has cores.
const MAX_JOBS: usize = 4096;

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Common {
    /// Print JSON Lines
    #[arg(long, global = true)]
    pub json: bool,
    /// Threads to use [default: all cores]
    #[arg(long, short, global = true, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Seed of every random choice
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Time allowed for each file, row or case
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
}

impl Common {
    /// The deadline of work that starts now.
    pub fn deadline(&self) -> Deadline {
        Deadline::after(self.timeout)
    }

    /// Sizes rayon's pool. With `--jobs 1` the work stays on the calling thread.
    pub fn start_threads(&self) -> anyhow::Result<()> {
        let Some(jobs) = self.jobs.map(NonZeroUsize::get) else { return Ok(()) };
        anyhow::ensure!(jobs <= MAX_JOBS, "--jobs {jobs} is past the limit of {MAX_JOBS}");
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs);
        Ok(if jobs == 1 { pool.use_current_thread() } else { pool }.build_global()?)
    }
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "expected a number of seconds above 0".into())
}

#[derive(clap::Args)]
pub struct ClassArgs {
    /// parity, conjunction, disjunction, dnf, cnf, read-once-dnf, read-once-cnf, term-dnf, threshold,
    /// decision-list or function; monotone- before any but parity allows unnegated attributes only
    #[arg(long, value_name = "CLASS")]
    class: String,
    /// The most literals in a term, clause or test; for term-dnf, the most terms
    #[arg(long, value_name = "K")]
    k: Option<usize>,
}

impl ClassArgs {
    pub fn class(&self) -> Result<Class, ClassError> {
        Class::parse(&self.class, self.k)
    }
}

#[derive(clap::Args)]
pub struct HeaderArgs {
    /// Read the clauses that are there, whatever the DIMACS header declares
    #[arg(long)]
    ignore_header: bool,
}

impl HeaderArgs {
    pub fn header(&self) -> Header {
        if self.ignore_header { Header::Ignore } else { Header::Enforce }
    }
}

/// How a command ended, from best to worst: a batch ends with the greatest of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Answered,
    Undecided,
    BadInput,
    CheckFailed,
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Agree => Self::Answered,
            Verdict::Undecided => Self::Undecided,
            Verdict::Error => Self::BadInput,
            Verdict::Disagree => Self::CheckFailed,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Answered => 0,
            Exit::CheckFailed => 1,
            Exit::BadInput => 2,
            Exit::Undecided => 3,
        })
    }
}
