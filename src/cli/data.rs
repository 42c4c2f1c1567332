//! What the commands that take rows share: the table options, loading, and printing a hypothesis.

use std::io::{self, Write};
use std::path::Path;

use autodidact::eval::Score;
use autodidact::formats::rows::{self, Format};
use autodidact::formats::table::{self, Coding, LeftOut, Model, Options};
use autodidact::formats::{Input, text};
use autodidact::logic::{Formula, Lit, Sample};
use itertools::Itertools;
use serde::Serialize;

use super::output::{self, counted};

/// A longer formula gets a line for each term or clause.
const LINE_WIDTH: usize = 72;

#[derive(clap::Args)]
pub struct DataArgs {
    /// The format of the rows: obs, sparse, cubes, csv, tsv or arff [default: by extension]
    #[arg(long, value_name = "FORMAT")]
    format: Option<Format>,
    #[command(flatten)]
    pub table: TableArgs,
}

#[derive(clap::Args, Default, PartialEq)]
pub struct TableArgs {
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

impl TableArgs {
    pub fn options(&self) -> Options {
        Options {
            target: self.target.clone(),
            positive: self.positive.clone(),
            missing: self.missing.clone(),
            ignore: self.ignore.clone(),
            categorical: self.categorical.clone(),
            header: self.header,
            separator: self.separator,
        }
    }
}

impl DataArgs {
    /// The format of `input`.
    pub fn format(&self, input: &Input) -> Format {
        // Public data sets come in pairs of tables with these extensions.
        let is_split = ["train", "test"].contains(&input.extension().as_str());
        self.format.unwrap_or_else(|| if is_split { Format::Csv } else { Format::of(input) })
    }

    /// Reads all the rows of `input`.
    pub fn load(&self, input: &Input) -> anyhow::Result<Data> {
        let format = self.format(input);
        if format.is_table() {
            let table::Table { sample, coding, left_out } =
                table::read(input.open()?, &self.table.options())?;
            return Ok(Data { sample, coding, left_out });
        }
        anyhow::ensure!(
            self.table == TableArgs::default(),
            "{input}: options such as --target are for tables; if this is one, add --format csv"
        );
        let sample = rows::read(input.open()?, format)?;
        Ok(Data { sample, coding: Coding::default(), left_out: Vec::new() })
    }
}

/// Rows from any file.
pub struct Data {
    pub sample: Sample,
    pub coding: Coding,
    left_out: Vec<LeftOut>,
}

#[derive(Serialize)]
struct SourceFields<'a> {
    rows: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    positive: Option<&'a str>,
    left_out: &'a [LeftOut],
}

#[derive(Serialize)]
struct HypothesisFields<'a> {
    hypothesis: &'a Formula,
    text: String,
    size: usize,
    conflicts: usize,
    abstentions: usize,
    correct: usize,
}

impl Data {
    /// The JSON fields that say how the rows were read.
    pub fn source(&self) -> impl Serialize {
        let target = self.coding.target.as_ref();
        SourceFields {
            rows: self.sample.len(),
            target: target.map(|target| target.name.as_str()),
            positive: target.map(|target| target.positive.as_str()),
            left_out: &self.left_out,
        }
    }

    /// The JSON fields of a hypothesis.
    pub fn fields<'a>(&self, hypothesis: &'a Formula, score: &Score) -> impl Serialize + use<'a> {
        let (worded, names) = self.coding.worded(hypothesis);
        HypothesisFields {
            hypothesis,
            text: text::display(&worded, &names).to_string(),
            size: hypothesis.size(),
            conflicts: score.conflicts,
            abstentions: score.abstentions,
            correct: score.correct,
        }
    }

    /// Says how the rows were read.
    pub fn describe(&self, out: &mut impl Write) -> io::Result<()> {
        let unlabelled = self.sample.len() - self.sample.labelled().count();
        write!(out, "{}", counted(self.sample.len(), "row"))?;
        if unlabelled > 0 {
            write!(out, " ({unlabelled} without a label)")?;
        }
        write!(out, ", {}", counted(self.sample.width(), "attribute"))?;
        let Some(target) = &self.coding.target else { return writeln!(out) };
        let categorical = self.sample.domain().categories().len();
        if categorical > 0 {
            write!(
                out,
                " from {} ({categorical} categorical)",
                counted(self.coding.columns.len(), "column")
            )?;
        }
        writeln!(
            out,
            "{}",
            if self.coding.header { "" } else { "; no header, so column N is cN" }
        )?;
        write!(out, "target: {}", shown(&target.name))?;
        if (target.positive.as_str(), target.negative.as_str()) != ("1", "0") {
            write!(out, " (1 is {}, 0 is {})", shown(&target.positive), shown(&target.negative))?;
        }
        writeln!(out)?;
        if !self.left_out.is_empty() {
            let columns = self
                .left_out
                .iter()
                .map(|left| format!("{} ({})", shown(&left.column), left.reason));
            writeln!(out, "left out: {}", columns.format(", "))?;
        }
        Ok(())
    }

    /// Prints a hypothesis, in a form that reads back as a text formula, and its score.
    pub fn print(
        &self,
        out: &mut impl Write,
        hypothesis: &Formula,
        score: &Score,
    ) -> io::Result<()> {
        let (worded, names) = self.coding.worded(hypothesis);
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
            .coding
            .target
            .as_ref()
            .map(|target| if decision { &target.positive } else { &target.negative });
        let value = value.filter(|value| **value != u8::from(decision).to_string());
        value.map(|value| format!("# {}", shown(value))).unwrap_or_default()
    }

    /// Saves a hypothesis with the coding of these rows.
    pub fn save(&self, path: &Path, hypothesis: &Formula) -> io::Result<()> {
        Model { formula: hypothesis.clone(), coding: self.coding.clone() }.save(path)
    }
}

/// `2 conflicts, 1 abstention, 7 correct`.
pub fn scored(score: &Score) -> String {
    let (conflicts, abstentions) =
        (counted(score.conflicts, "conflict"), counted(score.abstentions, "abstention"));
    format!("{conflicts}, {abstentions}, {} correct", score.correct)
}

/// A table's text, in quotes if it could break the line or steer the terminal.
fn shown(text: &str) -> String {
    if text.contains(char::is_control) { format!("{text:?}") } else { text.to_owned() }
}
