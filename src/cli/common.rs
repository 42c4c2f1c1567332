//! The options and exit codes that commands share.

use std::num::NonZeroUsize;
use std::time::Duration;

use crate::class::Class;
use crate::cli::signals;
use crate::error::{Error, Result, ensure};
use crate::formats::dimacs::Header;
use crate::learn::Goal;
use crate::run::Deadline;
use crate::verify::Verdict;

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
    /// Time allowed: for each file, row, case, claim or search where a command has those, else in all
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
}

impl Common {
    /// The deadline of work that starts now.
    pub fn deadline(&self) -> Deadline {
        self.each().start()
    }

    /// The deadline for reading and listing. Under the shortest limits a small input still gets a result.
    pub fn preparation(&self) -> Deadline {
        unlimited().within(self.timeout.map(|limit| limit.max(Duration::from_millis(500))))
    }

    /// The deadline of a batch, whose every item gets the time limit.
    pub fn each(&self) -> Deadline {
        unlimited().each(self.timeout)
    }

    /// Sizes rayon's pool. With `--jobs 1` the work stays on the calling thread.
    pub fn start_threads(&self) -> Result<()> {
        let Some(jobs) = self.jobs.map(NonZeroUsize::get) else { return Ok(()) };
        ensure!(jobs <= MAX_JOBS, "--jobs {jobs} is past the limit of {MAX_JOBS}");
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs);
        if jobs == 1 { pool.use_current_thread() } else { pool }
            .build_global()
            .map_err(Error::invalid)
    }
}

/// The deadline that only a signal or a closed pipe ends.
pub fn unlimited() -> Deadline {
    Deadline::NEVER.cancelled_by(&signals::CANCEL)
}

pub fn classes() -> String {
    format!("{}, which allows unnegated attributes only", Class::names(|_| true))
}

pub const K_HELP: &str =
    "The most literals in a term, clause or test; for term-dnf, the most terms";

pub fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "expected a number of seconds above 0".into())
}

#[derive(clap::Args)]
pub struct ClassArgs {
    #[arg(long, value_name = "CLASS", help = classes())]
    class: String,
    #[arg(long, value_name = "K", help = K_HELP)]
    k: Option<usize>,
}

impl ClassArgs {
    pub fn class(&self) -> Result<Class> {
        Class::parse(&self.class, self.k)
    }
}

/// The goal of `--any` or `--minimal`.
pub fn goal(any: bool, minimal: bool) -> Goal {
    match (any, minimal) {
        (true, _) => Goal::Any,
        (_, true) => Goal::Minimal,
        _ => Goal::Small,
    }
}

#[derive(clap::Args)]
pub struct HeaderArgs {
    /// Read the clauses that are there, whatever the DIMACS header declares
    #[arg(long)]
    pub ignore_header: bool,
}

impl HeaderArgs {
    pub fn header(&self) -> Header {
        Header::ignored_if(self.ignore_header)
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

impl Exit {
    pub fn code(self) -> u8 {
        match self {
            Self::Answered => 0,
            Self::CheckFailed => 1,
            Self::BadInput => 2,
            Self::Undecided => 3,
        }
    }
}
