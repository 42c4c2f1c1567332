//! A formula from a file in any of its formats: DIMACS, text or JSON.

use std::str::FromStr;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::dimacs::{self, Header};
use super::text::{self, ParseError};
use super::{Cause, Input, Names, ReadError, Source};
use crate::logic::Formula;

/// The formats of a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `.cnf`, `.dimacs`
    Dimacs,
    /// `.txt`
    Text,
    /// `.json`, `.jsonl`
    Json,
}

/// A name that no format of formulas has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown formula format {0:?}; the formats are dimacs, text and json")]
pub struct UnknownFormat(String);

impl Format {
    /// The format of the extension. Standard input and any other extension are DIMACS.
    pub fn of(input: &Input) -> Self {
        input.extension().parse().unwrap_or(Self::Dimacs)
    }
}

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Self, UnknownFormat> {
        match name {
            "dimacs" | "cnf" => Ok(Self::Dimacs),
            "text" | "txt" => Ok(Self::Text),
            "json" | "jsonl" => Ok(Self::Json),
            _ => Err(UnknownFormat(name.to_owned())),
        }
    }
}

/// A formula, and what its file says of the attributes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormulaFile {
    /// The formula.
    pub formula: Formula,
    /// The names in DIMACS comments, or those that a text uses.
    ///
    /// A text gives its names no column numbers: match them to the columns by name.
    pub names: Names,
    /// The number of variables of a DIMACS file. Text and JSON declare none.
    pub declared_width: Option<usize>,
}

/// Reads the formula in `input`, in `format` or else in the format of its extension.
///
/// # Errors
/// If the input cannot be read or does not hold one formula.
pub fn read(
    input: &Input,
    format: Option<Format>,
    header: Header,
) -> Result<FormulaFile, ReadError> {
    read_source(input.open()?, format.unwrap_or_else(|| Format::of(input)), header)
}

/// Reads the formula in an open input.
///
/// ```
/// use autodidact::formats::formula::{Format, read_source};
/// use autodidact::formats::{Source, dimacs::Header};
///
/// let source = Source::from_text("example", "2*x1 - x3 >= 1");
/// assert_eq!(read_source(source, Format::Text, Header::Enforce)?.formula.width(), 3);
/// # Ok::<(), autodidact::formats::ReadError>(())
/// ```
///
/// # Errors
/// As for [`read`].
pub fn read_source(
    mut source: Source,
    format: Format,
    header: Header,
) -> Result<FormulaFile, ReadError> {
    let parsed = match format {
        Format::Dimacs => {
            let dimacs::Dimacs { cnf, names } = dimacs::read(source, header)?;
            let declared_width = Some(cnf.variables());
            let formula = Formula::Cnf { clauses: cnf.into_clauses() };
            return Ok(FormulaFile { formula, names, declared_width });
        }
        Format::Text => text::parse_with_new_names(&source.text()?),
        Format::Json => parse_json(&source.text()?).map(|formula| (formula, Names::default())),
    };
    let (formula, names) = parsed.map_err(|error| error.in_file(source.name()))?;
    Ok(FormulaFile { formula, names, declared_width: None })
}

/// Reads a formula's JSON form, or a record that has one in its field `hypothesis`.
///
/// # Errors
/// If the text is neither, or the record's hypothesis is null.
pub fn parse_json(json: &str) -> Result<Formula, ParseError> {
    #[derive(Deserialize)]
    #[serde(expecting = "an object with a field `type` or `hypothesis`")]
    struct Record {
        r#type: Option<IgnoredAny>,
        hypothesis: Option<Formula>,
    }
    let located = |error: serde_json::Error| {
        let place = format!(" at line {} column {}", error.line(), error.column());
        let cause = Cause::Syntax(error.to_string().replace(&place, ""));
        ParseError { line: error.line().max(1) as u64, cause }
    };
    let record: Record = serde_json::from_str(json).map_err(located)?;
    if record.r#type.is_some() {
        return serde_json::from_str(json).map_err(located);
    }
    let why = "there is no formula here: no field `type`, and no `hypothesis` that was found";
    record.hypothesis.ok_or(ParseError { line: 1, cause: Cause::Content(why.into()) })
}
