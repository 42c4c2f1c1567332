//! `autodidact judge`.

use std::ffi::OsString;
use std::io;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use super::common::{ClassArgs, HeaderArgs, seconds};
use super::data::DataArgs;
use super::output;
use crate::class::Class;
use crate::cli::common::{Common, Exit, unlimited};
use crate::cli::shown::Shown;
use crate::cli::target;
use crate::error::{Result, ensure};
use crate::formats::{Input, dimacs};
use crate::judge;
use crate::judge::{Case, Options, Pac, Program, Report};
use crate::run::record::write_line;
use crate::run::{Deadline, Shard};

#[derive(clap::Args)]
#[command(after_help = "Example:
  autodidact judge learner --class conjunction -- python3 examples/judge/conjunction.py")]
pub struct Args {
    #[command(subcommand)]
    subject: Judged,
}

#[derive(clap::Subcommand)]
enum Judged {
    Learner(Box<LearnerArgs>),
    Reduction(Box<ReductionArgs>),
}

/// Judge a program that reads a CSV table and prints a hypothesis or `none`
#[derive(clap::Args)]
#[command(after_help = "The table has the header x1,…,xn,label and the cells 0, 1 and *.
The hypothesis is text, such as `x1 & !x3`, or JSON. Each case has 10 s unless --timeout is given.

Example:
  autodidact judge learner --class conjunction -- python3 examples/judge/conjunction.py")]
struct LearnerArgs {
    #[command(flatten)]
    run: RunArgs,
    /// Accept hypotheses outside the class
    #[arg(long)]
    improper: bool,
    /// Leave out samples that no hypothesis fits
    #[arg(long)]
    realizable: bool,
    /// Demand only this: with probability 1 - DELTA, conflicts with at most EPS of fresh rows
    #[arg(long, num_args = 2, value_names = ["EPS", "DELTA"], conflicts_with = "data")]
    #[arg(action = clap::ArgAction::Set)]
    pac: Option<Vec<f64>>,
    /// Also run on these tables or files of rows
    #[arg(long, num_args = 1.., value_name = "FILE")]
    data: Vec<Input>,
    #[command(flatten)]
    reading: DataArgs,
}

/// Judge a program that reads DIMACS and prints .obs rows, which must fit iff it is satisfiable
#[derive(clap::Args)]
#[command(after_help = "Each case has 10 s unless --timeout is given.

Example:
  autodidact judge reduction --class parity -- autodidact reduce - --to parity")]
struct ReductionArgs {
    #[command(flatten)]
    run: RunArgs,
    /// Also run on these DIMACS files
    #[arg(long, num_args = 1.., value_name = "FILE")]
    data: Vec<Input>,
    #[command(flatten)]
    header: HeaderArgs,
}

#[derive(clap::Args)]
struct RunArgs {
    #[command(flatten)]
    class: ClassArgs,
    /// The number of generated cases
    #[arg(long, value_name = "N", default_value_t = Options::default().cases)]
    cases: usize,
    /// Run only part I of N of the cases
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Generate nothing with more attributes or variables, for a program that tries every answer
    #[arg(long, value_name = "N")]
    max_attributes: Option<NonZeroUsize>,
    /// Keep one process alive, and speak JSON Lines with it
    #[arg(long)]
    stream: bool,
    /// Time allowed for shrinking each failure [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    shrink_time: Option<Duration>,
    /// Save failures in this folder, and run those in it first
    #[arg(long, value_name = "DIR", default_value = "judge-failures")]
    failures: PathBuf,
    /// Neither save failures nor run saved ones
    #[arg(long, conflicts_with = "failures")]
    no_save: bool,
    /// Run only this saved failure
    #[arg(long, value_name = "FILE", conflicts_with_all = ["cases", "shard", "data"])]
    replay: Option<Input>,
    /// Also write the report as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// The program and its arguments. No shell is involved
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub fn run(args: Args, common: &Common) -> Result<Exit> {
    match args.subject {
        Judged::Learner(args) => {
            let LearnerArgs { run, improper, realizable, pac, data, reading } = *args;
            let pac = pac.map(|values| Pac { epsilon: values[0], delta: values[1] });
            let options = Options { improper, realizable, pac, ..run.options(common) };
            let reading = reading.reading();
            let load = |input: &Input| {
                let loaded = reading.load(input.clone(), unlimited())?;
                _ = Shown(&loaded).describe(&mut io::stderr());
                Ok(loaded.sample)
            };
            run.judge(&data, load, judge::learner, &options, common)
        }
        Judged::Reduction(args) => {
            let ReductionArgs { run, data, header } = *args;
            let load = |input: &Input| Ok(dimacs::read(input.open()?, header.header())?.cnf);
            run.judge(&data, load, judge::reduction, &run.options(common), common)
        }
    }
}

impl RunArgs {
    fn options(&self, common: &Common) -> Options {
        let default = Options::default();
        Options {
            cases: if self.replay.is_some() { 0 } else { self.cases },
            seed: common.seed,
            shard: self.shard.unwrap_or_default(),
            max_attributes: self.max_attributes.map_or(default.max_attributes, NonZeroUsize::get),
            timeout: common.timeout.unwrap_or(default.timeout),
            shrink_time: self.shrink_time.unwrap_or(default.shrink_time),
            folder: (!self.no_save && self.replay.is_none()).then(|| self.failures.clone()),
            ..default
        }
    }

    fn judge<C: Case>(
        &self,
        files: &[Input],
        load: impl Fn(&Input) -> Result<C>,
        judge: impl FnOnce(Class, &Program, &[(String, C)], &Options) -> Result<Report<C>>,
        options: &Options,
        common: &Common,
    ) -> Result<Exit> {
        let class = self.class.class()?;
        let scripts: Vec<Input> =
            self.command.iter().filter(|&word| word != "-").map(Input::new).collect();
        target::check(
            self.junit.as_deref(),
            &["xml"],
            files.iter().chain(&self.replay).chain(&scripts),
        )?;
        let (mut data, mut exit) = (Vec::new(), Exit::Answered);
        if let Some(input) = &self.replay {
            data.push((input.name(), judge::load(input)?));
        }
        for input in files {
            match load(input) {
                Ok(case) => data.push((input.name(), case)),
                Err(error) => {
                    output::error(error);
                    exit = Exit::BadInput;
                }
            }
        }
        let program = Program::new(&self.command[0], &self.command[1..], options.timeout);
        let program = if self.stream { program.streaming() } else { program };
        let steps = options.cases.saturating_add(data.len()) / options.shard.siblings().count();
        let mut report = with_progress(steps, options, || judge(class, &program, &data, options))?;
        ensure!(self.shard.is_some() || report.cases() > 0, "there was no case to run");

        for failure in &mut report.failures {
            failure.replay = Some(self.replay_command::<C>(class, options, failure.saved.as_ref()));
        }
        if let Some(error) = &report.not_saved {
            output::note(format_args!("cannot save to {}: {error}", Input::new(&self.failures)));
        }
        if !report.failures.is_empty() {
            exit = Exit::CheckFailed;
        } else if report.is_undecided {
            exit = exit.max(Exit::Undecided);
        }
        if let Some(path) = &self.junit
            && let Err(error) =
                target::write(Some(path), Deadline::NEVER, |file| Ok(report.write_junit(file)?))
        {
            output::error(error);
            exit = exit.max(Exit::BadInput);
        }
        Ok(print(&report, common)
            .map_or_else(|error| exit.max(output::failure(&error.into())), |()| exit))
    }

    /// The command that runs a `saved` failure alone, or else this whole run again.
    fn replay_command<C: Case>(
        &self,
        class: Class,
        options: &Options,
        saved: Option<&PathBuf>,
    ) -> String {
        let quoted = |word: &OsString| {
            shlex::try_quote(&word.to_string_lossy()).unwrap_or_default().into_owned()
        };
        let own: Vec<String> = std::env::args_os().map(|word| quoted(&word)).collect();
        let Some(saved) = saved else { return own.join(" ") };
        let mut words = vec![format!("{} judge {} --class {}", own[0], C::SUBJECT, class.name())];
        words.extend(class.family.k().map(|k| format!("--k {k}")));
        let flags = [
            (options.improper, "--improper"),
            (options.realizable, "--realizable"),
            (self.stream, "--stream"),
        ];
        words.extend(flags.iter().filter(|(given, _)| *given).map(|(_, flag)| flag.to_string()));
        words.extend(options.pac.map(|Pac { epsilon, delta }| format!("--pac {epsilon} {delta}")));
        if options.timeout != Options::default().timeout {
            words.push(format!("--timeout {}", options.timeout.as_secs_f64()));
        }
        words.push(format!("--replay {} --", quoted(&saved.into())));
        words.extend(self.command.iter().map(quoted));
        words.join(" ")
    }
}

fn with_progress<T>(steps: usize, options: &Options, work: impl FnOnce() -> T) -> T {
    let bar = output::progress(steps);
    let (_working, done) = mpsc::channel::<()>();
    let count = options.progress.clone();
    let shown = bar.downgrade();
    std::thread::spawn(move || {
        while done.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
            shown.upgrade().inspect(|bar| bar.set_position(count.load(Relaxed) as u64));
        }
    });
    let result = work();
    bar.finish_and_clear();
    result
}

fn print<C: Case>(report: &Report<C>, common: &Common) -> std::io::Result<()> {
    let mut out = output::stdout();
    if common.json {
        write_line(&mut out, report)?;
    } else {
        write!(out, "{report}")?;
    }
    out.flush()
}
