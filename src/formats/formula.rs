//! A formula from a file in any of its formats: DIMACS, text or JSON.

use std::str::FromStr;

use itertools::Itertools;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::dimacs::Header;
use super::text::ParseError;
use super::{Cause, Input, Names, ReadError, Source, dimacs, text};
use crate::error::{Error, Result};
use crate::logic::{Decimal, Formula, Var};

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

impl Format {
    /// The format of the extension. Standard input and any other extension are DIMACS.
    pub fn of(input: &Input) -> Self {
        input.extension().parse().unwrap_or(Self::Dimacs)
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "dimacs" | "cnf" => Ok(Self::Dimacs),
            "text" | "txt" => Ok(Self::Text),
            "json" | "jsonl" => Ok(Self::Json),
            _ => Err(Error::unknown("formula format", name, ["dimacs", "text", "json"])),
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
/// # Errors
/// As for [`read`].
pub(crate) fn read_source(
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
pub(crate) fn parse_json(json: &str) -> Result<Formula, ParseError> {
    let envelope: Envelope = serde_json::from_str(json).map_err(located)?;
    match (envelope.r#type, envelope.hypothesis) {
        (Some(_), _) => typed_json(json),
        (None, Some(inner)) => {
            let above = &json[..inner.get().as_ptr().addr() - json.as_ptr().addr()];
            typed_json(inner.get()).map_err(|error| ParseError {
                line: error.line + above.matches('\n').count() as u64,
                ..error
            })
        }
        (None, None) => Err(unfit(
            "there is no formula here: no field `type`, and no `hypothesis` that was found",
        )),
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a field `type` or `hypothesis`")]
struct Envelope<'a> {
    r#type: Option<IgnoredAny>,
    #[serde(borrow)]
    hypothesis: Option<&'a RawValue>,
}

/// A threshold with its numbers as they were typed, so that floats are read exactly.
#[derive(Deserialize)]
struct Inequality<'a> {
    r#type: &'a str,
    weights: Vec<&'a RawValue>,
    threshold: &'a RawValue,
}

fn typed_json(json: &str) -> Result<Formula, ParseError> {
    serde_json::from_str(json).or_else(|error| {
        let Ok(Inequality { r#type: "threshold", weights, threshold }) = serde_json::from_str(json)
        else {
            return Err(located(error));
        };
        let number = |raw: &RawValue| {
            Decimal::parse(raw.get()).ok_or_else(|| {
                unfit(format!("{:.40} is not a number of at most 1,100 digits", raw.get()))
            })
        };
        let weighted = weights
            .into_iter()
            .zip(0..)
            .map(|(weight, index)| Ok((number(weight)?, Some(Var::from_index(index)))));
        let summands: Vec<_> =
            weighted.chain([number(threshold).map(|bound| (-bound, None))]).try_collect()?;
        Ok(Formula::inequality(&summands, false))
    })
}

fn located(error: serde_json::Error) -> ParseError {
    let place = format!(" at line {} column {}", error.line(), error.column());
    ParseError {
        line: error.line().max(1) as u64,
        cause: Cause::Syntax(error.to_string().replace(&place, "")),
    }
}

fn unfit(why: impl Into<String>) -> ParseError {
    ParseError { line: 1, cause: Cause::Content(why.into()) }
}
