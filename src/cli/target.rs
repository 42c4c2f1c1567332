//! The files that commands write, and those that they must not write over.

use std::fs::File;
use std::io::Write;
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::{fs, io};

use crate::cli::output;
use crate::error::{Result, ensure};
use crate::formats::Input;
use crate::report::Results;
use crate::run::Deadline;
use crate::run::output::{is_same_file, replaces};

/// Extensions that promise a format.
const FORMATS: &str = "arff cnf csv cubes dimacs docx eps gif htm html jpeg jpg json jsonl obs parquet pdf png ps sparse svg svgz tar tsv webp xls xlsx xml zip";

/// Refuses to write `formats` to `path` if that names another format, an input or a file of results.
pub fn check<'a>(
    path: Option<&Path>,
    formats: &[&str],
    inputs: impl IntoIterator<Item = &'a Input>,
) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    ensure!(
        path != "-" || !output::IS_JSON.load(Relaxed),
        "with --json, standard output has no room for a file; name one"
    );
    spare_inputs(path, inputs)?;
    ensure!(
        results(path).is_none(),
        "{}: the output would replace a file of results",
        Input::new(path)
    );
    check_name(path, formats)
}

/// With no `formats`, any name will do.
pub fn check_name(path: &Path, formats: &[&str]) -> Result<()> {
    let (named, extension) = (Input::new(path), crate::run::extension(path));
    let is_other =
        FORMATS.split(' ').any(|known| known == extension) && !formats.contains(&&*extension);
    ensure!(
        formats.is_empty() || !is_other,
        "{named}: the output is .{}, and cannot be written as .{extension}",
        formats[0]
    );
    Ok(())
}

pub fn spare_inputs<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a Input>) -> Result<()> {
    let Some(old) = fs::metadata(path).ok().filter(|_| replaces(path)) else { return Ok(()) };
    let is_input = inputs.into_iter().any(|input| is_read_by(input, &old));
    ensure!(!is_input, "{}: the output would replace an input", Input::new(path));
    Ok(())
}

/// Refuses to print into the file that is being read, which would never end.
pub fn spare_stream(input: &Input) -> Result<()> {
    let is_loop = metadata(io::stdout()).is_ok_and(|out| out.is_file() && is_read_by(input, &out));
    ensure!(!is_loop, "{input}: standard output leads into this input");
    Ok(())
}

fn is_read_by(input: &Input, file: &fs::Metadata) -> bool {
    let own = if input.is_stdin() { metadata(io::stdin()) } else { fs::metadata(input.path()) };
    own.is_ok_and(|own| is_same_file(&own, file))
}

fn metadata(stream: impl AsFd) -> io::Result<fs::Metadata> {
    File::from(stream.as_fd().try_clone_to_owned()?).metadata()
}

/// The file that writing to `path` would replace, if it starts with a result.
pub fn results(path: &Path) -> Option<Input> {
    let input = replaces(path).then(|| Input::new(path))?;
    let mut source = input.open().ok()?;
    loop {
        let (_, line) = source.line().ok()??;
        if !line.trim_ascii().is_empty() {
            return Results::is_result(line).then_some(input);
        }
    }
}

/// Writes to the file at `path`, which is replaced whole or not at all, or else to standard output.
pub fn write<T>(
    path: Option<&Path>,
    deadline: Deadline,
    write: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    if let Some(path) = path.filter(|&path| path != "-") {
        return crate::run::output::write(path, deadline, write);
    }
    let mut out = deadline.guard(output::stdout());
    let written = write(&mut out)?;
    out.flush()?;
    Ok(written)
}

/// Saves `text` to `path`, if one is given.
pub fn save(path: Option<&Path>, text: impl FnOnce() -> String) -> Result<()> {
    path.map_or(Ok(()), |path| {
        write(Some(path), Deadline::NEVER, |out| Ok(out.write_all(text().as_bytes())?))
    })
}
