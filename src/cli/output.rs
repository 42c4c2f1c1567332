//! Printing. Results are written with `write!`, never `println!`, which panics on a closed pipe.

use std::fmt::Display;
use std::io;
use std::io::{BufWriter, ErrorKind, Write};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use console::{measure_text_width, style};
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use serde::Serialize;

use crate::cli::common::Exit;
use crate::cli::signals;
use crate::error::{Error, Result, Undecided, at};
use crate::run::Stored;
use crate::run::record::{stamped, write_line};
use crate::words::printable;

static IS_UNREAD: AtomicBool = AtomicBool::new(false);
static IS_MID_LINE: AtomicBool = AtomicBool::new(false);
/// Whether the command prints JSON, so that an error needs a line too.
pub static IS_JSON: AtomicBool = AtomicBool::new(false);

/// Standard output. Once its reader has gone it discards everything, and cancels the work that is
/// left. So a command runs to its end and gives its exit code, whoever is listening.
pub struct Stdout;

impl Stdout {
    fn attempt(act: impl FnOnce(io::Stdout) -> io::Result<()>) -> io::Result<()> {
        match (!IS_UNREAD.load(Relaxed)).then(|| act(io::stdout())) {
            Some(Err(error)) if error.kind() == ErrorKind::BrokenPipe => {
                IS_UNREAD.store(true, Relaxed);
                signals::CANCEL.store(true, Relaxed);
                Ok(())
            }
            result => result.unwrap_or(Ok(())).map_err(at(Path::new("standard output"))),
        }
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        bytes.last().inspect(|&&last| IS_MID_LINE.store(last != b'\n', Relaxed));
        Self::attempt(|mut out| out.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Self::attempt(|mut out| out.flush())
    }
}

/// Buffered standard output. Flush it to learn of a full disk.
pub fn stdout() -> BufWriter<Stdout> {
    BufWriter::with_capacity(1 << 16, Stdout)
}

/// Writes aligned columns. `alignment` has a `<` or a `>` for each.
pub fn table(out: &mut impl Write, alignment: &str, rows: &[Vec<String>]) -> io::Result<()> {
    let width = |column| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell: &String| measure_text_width(cell))
            .max()
    };
    let widths: Vec<usize> =
        (0..alignment.len()).map(|column| width(column).unwrap_or(0)).collect();
    for row in rows {
        let cells = row.iter().zip(&widths).zip(alignment.chars()).map(|((cell, &width), side)| {
            let side =
                if side == '>' { console::Alignment::Right } else { console::Alignment::Left };
            console::pad_str(cell, width, side, None)
        });
        writeln!(out, "{}", itertools::join(cells, "  ").trim_end())?;
    }
    Ok(())
}

/// A bar on standard error, drawn only on a terminal and cleared when it is dropped.
pub fn progress(steps: usize) -> ProgressBar {
    let look = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {wide_msg}");
    let bar = ProgressBar::new(steps as u64).with_style(look.expect("the template is valid"));
    if !bar.is_hidden() {
        bar.enable_steady_tick(std::time::Duration::from_millis(200));
    }
    bar
}

/// A message of the library with each of its options as a flag: `--format csv`.
pub fn with_flags(message: impl Display) -> String {
    let message = message.to_string();
    let mut parts = message.split("the option `");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| {
        let (option, rest) = part.split_once('`').unwrap_or((part, ""));
        format!("{text}--{}{rest}", option.replace('_', "-").replace(':', ""))
    })
}

fn tell(lead: impl Display, message: impl Display) {
    let message = with_flags(message);
    // With standard error closed there is nobody left to tell.
    _ = writeln!(io::stderr(), "{lead}{}", message.split('\n').map(printable).format("\n"));
}

pub fn note(message: impl Display) {
    if !IS_UNREAD.load(Relaxed) {
        tell("", message);
    }
}

pub fn error(message: impl Display) {
    tell(style("error: ").for_stderr().red().bold(), message);
}

/// The line of JSON for an error.
#[derive(Serialize)]
pub struct Failure<'a> {
    pub error: String,
    pub exit: u8,
    pub file: Option<&'a str>,
    pub line: Option<u64>,
}

impl Stored for Failure<'_> {
    const NAME: &'static str = "an error";
    const VERSION: u32 = 1;
    const KIND: Option<&'static str> = Some("error");
}

/// Reports `failure`, and gives the exit code that it calls for.
pub fn failure(failure: &Error) -> Exit {
    if is_called_off(failure) {
        return Exit::Undecided;
    }
    let exit = Exit::from(crate::verify::Verdict::from(failure));
    if IS_JSON.load(Relaxed) {
        let (file, line) = if let Error::Read(fault) = failure {
            (Some(&*fault.file), fault.line)
        } else {
            (None, None)
        };
        _ = Stdout.write_all(if IS_MID_LINE.load(Relaxed) { b"\n" } else { b"" });
        _ = write_line(
            &mut Stdout,
            &stamped(&Failure { error: with_flags(failure), exit: exit.code(), file, line }),
        );
    }
    error(failure);
    exit
}

/// Whether work stopped because its reader or its user has gone.
pub fn is_called_off(error: &Error) -> bool {
    match error {
        Error::Io(error) => error.kind() == ErrorKind::BrokenPipe,
        other => matches!(other, Error::Undecided(Undecided::Cancelled)),
    }
}

/// The end of a command that only prints, and so owes nothing to a reader that has had enough.
pub fn printed(result: Result<()>) -> Result<Exit> {
    match result {
        Err(error) if !is_called_off(&error) => Err(error),
        _ => Ok(Exit::Answered),
    }
}
