//! Printing. Results are written with `write!`, never `println!`, which panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use autodidact::formats::{Input, replace_file};
use console::{measure_text_width, style};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

/// Buffered standard output. Flush it to learn of a full disk.
pub fn stdout() -> BufWriter<io::Stdout> {
    BufWriter::with_capacity(1 << 16, io::stdout())
}

/// Writes to the file at `path`, replacing it atomically, or else to standard output.
pub fn write_to(
    path: Option<&Path>,
    inputs: &[Input],
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<()> {
    let Some(path) = path else {
        let mut out = stdout();
        write(&mut out)?;
        return Ok(out.flush()?);
    };
    spare_inputs(path, inputs)?;
    Ok(replace_file(path, write)?)
}

/// Refuses an output file that is one of the `inputs`.
pub fn spare_inputs<'a>(
    path: &Path,
    inputs: impl IntoIterator<Item = &'a Input>,
) -> anyhow::Result<()> {
    let is_output = |input: &Input| {
        path.is_file() && input.path().canonicalize().ok() == path.canonicalize().ok()
    };
    anyhow::ensure!(
        !inputs.into_iter().any(is_output),
        "{}: the output would replace an input",
        path.display()
    );
    Ok(())
}

pub fn json_line(out: &mut impl Write, record: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, record)?;
    writeln!(out)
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

/// `1 row`, `2 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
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

pub fn note(message: impl Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn error(message: impl Display) {
    note(format_args!("{} {message}", style("error:").for_stderr().red().bold()));
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
