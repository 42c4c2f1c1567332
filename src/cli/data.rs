//! What the commands that take rows share: their options, and printing rows and hypotheses.

use std::io;
use std::io::Write;
use std::path::Path;

use itertools::Itertools;

use super::output;
use crate::cli::common::{Common, HeaderArgs};
use crate::cli::{signals, target};
use crate::error::{Result, ensure};
use crate::eval::Score;
use crate::formats::rows::Format;
use crate::formats::table::{Options, Table};
use crate::formats::{Input, formula, rows, text};
use crate::jobs::{Reading, Rule};
use crate::logic::{Formula, Lit, Sample};
use crate::words::{counted, printable};

/// A longer formula gets a line for each term or clause.
const LINE_WIDTH: usize = 72;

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
    /// Columns to keep although they look like identifiers or measurements
    #[arg(long, value_name = "COLUMN", value_delimiter = ',', help_heading = "Tables")]
    categorical: Vec<String>,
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
        let Self { format, target, positive, missing, ignore, categorical, header, separator } =
            self;
        Reading {
            format,
            table: Options { target, positive, missing, ignore, categorical, header, separator },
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
pub fn load(
    input: &Input,
    reading: &Reading,
    out: Option<&Path>,
    common: &Common,
) -> Result<Table> {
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

/// The rows as people are told of them.
pub struct Shown<'a>(pub &'a Table);

impl Shown<'_> {
    /// Says how the rows were read.
    pub fn describe(&self, out: &mut impl Write) -> io::Result<()> {
        let unlabelled = self.0.sample.len() - self.0.sample.labelled().count();
        write!(out, "{}", counted(self.0.sample.len(), "row"))?;
        if unlabelled > 0 {
            write!(out, " ({unlabelled} without a label)")?;
        }
        write!(out, ", {}", counted(self.0.sample.width(), "attribute"))?;
        let Some(target) = &self.0.coding.target else { return writeln!(out) };
        let categorical = self.0.sample.domain().categories().len();
        if categorical > 0 {
            write!(
                out,
                " from {} ({categorical} categorical)",
                counted(self.0.coding.columns.len(), "column")
            )?;
        }
        writeln!(
            out,
            "{}",
            if self.0.coding.header { "" } else { "; no header, so column N is cN" }
        )?;
        write!(out, "target: {}", printable(&target.name))?;
        if (target.positive.as_str(), target.negative.as_str()) != ("1", "0") {
            write!(
                out,
                " (1 is {}, 0 is {})",
                printable(&target.positive),
                printable(&target.negative)
            )?;
        }
        writeln!(out)?;
        if !self.0.left_out.is_empty() {
            let columns = self
                .0
                .left_out
                .iter()
                .map(|left| format!("{} ({})", printable(&left.column), left.reason));
            writeln!(out, "left out: {}", columns.format(", "))?;
        }
        Ok(())
    }

    /// Prints a hypothesis, in a form that reads back as a text formula, and its score.
    pub fn print(
        &self,
        out: &mut impl Write,
        Rule { hypothesis, score, .. }: &Rule,
    ) -> io::Result<()> {
        let (worded, names) = self.0.coding.worded(hypothesis);
        let text = |formula: &Formula| text::display(formula, &names).to_string();
        let term = |term: &[Lit]| text(&Formula::dnf([term.iter().copied()]));
        let clause = |clause: &[Lit]| text(&Formula::cnf([clause.iter().copied()]));
        let joined = |sign: &str, parts: Vec<String>| {
            let signs = [" "].into_iter().chain(std::iter::repeat(sign));
            parts.iter().zip(signs).map(|(part, sign)| vec![format!("{sign} ({part})")]).collect()
        };
        let whole = text(&worded);
        let is_long = whole.len() > LINE_WIDTH;
        let lines: Vec<Vec<String>> = match &worded {
            Formula::DecisionList(list) if list.rules().len() > 0 => {
                let starts = ["if"].into_iter().chain(std::iter::repeat("else if"));
                let rules = list.rules().zip(starts).map(|((test, then), start)| {
                    vec![
                        format!("{start} {} then {}", term(test), u8::from(then)),
                        self.remark(then),
                    ]
                });
                rules
                    .chain([vec![
                        format!("else {}", u8::from(list.default)),
                        self.remark(list.default),
                    ]])
                    .collect()
            }
            Formula::Dnf { terms } if is_long && terms.len() > 1 => {
                joined("|", terms.iter().map(term).collect())
            }
            Formula::Cnf { clauses } if is_long && clauses.len() > 1 => {
                joined("&", clauses.iter().map(clause).collect())
            }
            _ => vec![vec![whole]],
        };
        writeln!(out)?;
        let indented = lines.into_iter().map(|line| [vec![String::new()], line].concat());
        output::table(out, "<<<", &indented.collect_vec())?;
        writeln!(out, "\nsize {}: {}", hypothesis.size(), scored(score))
    }

    /// A comment that gives a decision in the table's words.
    fn remark(&self, decision: bool) -> String {
        let value = self
            .0
            .coding
            .target
            .as_ref()
            .map(|target| if decision { &target.positive } else { &target.negative });
        let value = value.filter(|value| **value != u8::from(decision).to_string());
        value.map(|value| format!("# {}", printable(value))).unwrap_or_default()
    }
}

/// `2 conflicts, 1 abstention, 7 correct`.
pub fn scored(score: &Score) -> String {
    let (conflicts, abstentions) =
        (counted(score.conflicts, "conflict"), counted(score.abstentions, "abstention"));
    format!("{conflicts}, {abstentions}, {} correct", score.correct)
}
