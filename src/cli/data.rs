//! What the commands that take rows share: their options, and printing rows.

use std::io;
use std::io::Write;
use std::path::Path;

use crate::cli::common::{Common, HeaderArgs};
use crate::cli::{signals, target};
use crate::error::{Result, ensure};
use crate::eval::Score;
use crate::formats::rows::Format;
use crate::formats::table::Options;
use crate::formats::{Input, formula, rows};
use crate::jobs::{Data, Reading};
use crate::logic::Sample;
use crate::words::counted;

#[derive(clap::Args)]
pub struct DataArgs {
    /// The format of the rows: obs, sparse, cubes, csv, tsv or arff [default: by extension]
    #[arg(long, value_name = "FORMAT")]
    format: Option<Format>,

    /// The column to predict, by name or number [default: class, label or target, else the last]
    #[arg(long, value_name = "COLUMN", help_heading = "Tables")]
    target: Option<String>,
    /// The value of the target that counts as 1
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true, help_heading = "Tables")]
    positive: Option<String>,
    /// Markers of a missing cell beside ?, *, NA, NaN and an empty one; they spare the target
    #[arg(
        long,
        value_name = "MARKER",
        value_delimiter = ',',
        allow_hyphen_values = true,
        help_heading = "Tables"
    )]
    missing: Vec<String>,
    /// Columns to leave out
    #[arg(long, value_name = "COLUMN", value_delimiter = ',', help_heading = "Tables")]
    ignore: Vec<String>,
    /// Columns to test by value, although they look like identifiers or measurements
    #[arg(long, value_name = "COLUMN", value_delimiter = ',', help_heading = "Tables")]
    categorical: Vec<String>,
    /// Columns to test by cuts such as age>40, although they look like identifiers or codes
    #[arg(long, value_name = "COLUMN", value_delimiter = ',', help_heading = "Tables")]
    numeric: Vec<String>,
    /// Take cells as typed: merge no spellings, and let only ?, an empty cell and --missing be missing
    #[arg(long, help_heading = "Tables")]
    verbatim: bool,
    /// Whether the first row names the columns [default: by its cells]
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true, help_heading = "Tables")]
    header: Option<bool>,
    /// The character between cells, or tab or space [default: by the first rows]
    #[arg(long, value_name = "CHARACTER", value_parser = separator, help_heading = "Tables")]
    separator: Option<u8>,
}

fn separator(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("expected one ASCII character other than a quote, or tab or space"),
    }
}

impl DataArgs {
    pub fn reading(self) -> Reading {
        let Self {
            format,
            target,
            positive,
            missing,
            ignore,
            categorical,
            numeric,
            verbatim,
            header,
            separator,
        } = self;
        Reading {
            format,
            table: Options {
                target,
                positive,
                missing,
                ignore,
                categorical,
                numeric,
                verbatim,
                header,
                separator,
            },
        }
    }
}

#[derive(clap::Args)]
pub struct FormulaArgs {
    /// The format of the formula: dimacs, text or json [default: by extension]
    #[arg(long, value_name = "FORMAT")]
    pub formula_format: Option<formula::Format>,
    #[command(flatten)]
    pub header: HeaderArgs,
}

/// Reads the rows for a search that is to be saved to `out`. After that a signal lets the search wind down.
pub fn load(input: &Input, reading: &Reading, out: Option<&Path>, common: &Common) -> Result<Data> {
    target::check(out, &["json", "jsonl"], [input])?;
    // `eval` would take the JSON for a text formula.
    ensure!(
        out.is_none_or(|path| crate::run::extension(path) != "txt"),
        "a saved rule is .json, and cannot be written as .txt"
    );

    reading.labelled(input.clone().into(), common.preparation()).inspect(|_| signals::wind_down())
}

/// Prints rows batch by batch, in a format or else as one line of JSON.
pub struct RowPrinter<'a> {
    out: &'a mut dyn Write,
    format: Option<Format>,
    is_first: bool,
}

impl<'a> RowPrinter<'a> {
    pub fn start(out: &'a mut dyn Write, width: usize, format: Option<Format>) -> io::Result<Self> {
        match format {
            Some(format) => rows::write_header(out, width, format)?,
            None => write!(out, r#"{{"attributes":{width},"rows":["#)?,
        }
        Ok(Self { out, format, is_first: true })
    }

    pub fn print(&mut self, sample: &Sample) -> io::Result<()> {
        if let Some(format) = self.format {
            return rows::write_rows(self.out, sample, format);
        }
        sample.iter().try_for_each(|(row, label)| {
            let comma = if std::mem::take(&mut self.is_first) { "" } else { "," };
            self.out.write_all(format!(r#"{comma}"{row}|{label}""#).as_bytes())
        })
    }

    pub fn finish(self) -> io::Result<()> {
        if self.format.is_none() { writeln!(self.out, "]}}") } else { Ok(()) }
    }

    /// Prints all of `sample`.
    pub fn whole(out: &'a mut dyn Write, sample: &Sample, format: Option<Format>) -> Result<()> {
        let mut printer = Self::start(out, sample.width(), format)?;
        printer.print(sample)?;
        Ok(printer.finish()?)
    }
}

/// `2 conflicts, 1 abstention, 7 correct`.
pub fn scored(score: &Score) -> String {
    let (conflicts, abstentions) =
        (counted(score.conflicts, "conflict"), counted(score.abstentions, "abstention"));
    format!("{conflicts}, {abstentions}, {} correct", score.correct)
}
