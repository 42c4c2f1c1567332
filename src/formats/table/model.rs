//! A hypothesis saved with the coding of its table.
//!
//! The file is the hypothesis in its JSON form with two more keys, `version` and `coding`.

use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Coding, Kind};
use crate::formats::{Cause, Names, ReadError, replace_file};
use crate::logic::Formula;

const VERSION: u64 = 1;

/// A hypothesis, and what its attributes mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model {
    /// The hypothesis.
    pub formula: Formula,
    /// The columns that it was learned from.
    pub coding: Coding,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u64,
    #[serde(flatten)]
    formula: Formula,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    coding: Option<Coding>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

impl Model {
    /// The model in `text`, the content of `file`. `None` if that is anything else, such as a
    /// formula that comes with no coding.
    ///
    /// # Errors
    /// If it is a model of a later version, or a damaged one.
    pub fn from_json(file: &str, text: &str) -> Result<Option<Self>, ReadError> {
        let refuse = |cause: String| Err(ReadError::new(file, None, Cause::Content(cause)));
        match serde_json::from_str(text) {
            Ok(Versioned { version: VERSION }) => {}
            Ok(Versioned { version }) => {
                return refuse(format!(
                    "the hypothesis has format version {version}, and this program reads version {VERSION}"
                ));
            }
            Err(_) => return Ok(None),
        }
        let Saved { formula, coding, .. } = serde_json::from_str(text).map_err(|error| {
            ReadError::new(file, Some(error.line() as u64), Cause::Syntax(error.to_string()))
        })?;
        let Some(coding) = coding else { return Ok(None) };
        let (used, known) = (formula.width(), coding.domain().width());
        if used > known {
            return refuse(format!(
                "the hypothesis uses attribute {used}, and its coding has {known}"
            ));
        }
        let numbers = coding.columns.iter().map(|column| column.number);
        let is_hollow = |kind: &Kind| kind.width() == 0;
        if numbers
            .chain(coding.target.iter().map(|target| target.number))
            .any(|number| !(1..=coding.width).contains(&number))
            || coding.columns.iter().any(|column| is_hollow(&column.kind))
        {
            return refuse(
                "the coding has a column outside its table, or one with no values".into(),
            );
        }
        Ok(Some(Self { formula, coding }))
    }

    /// Writes the model as JSON.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let coding = (self.coding != Coding::default()).then(|| self.coding.clone());
        serde_json::to_writer(
            &mut *out,
            &Saved { version: VERSION, formula: self.formula.clone(), coding },
        )?;
        writeln!(out)
    }

    /// Replaces the file at `path` by the model, or leaves it as it was.
    ///
    /// # Errors
    /// If writing fails.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        replace_file(path, |out| self.write(out))
    }

    /// The names of the attributes.
    pub fn names(&self) -> Names {
        self.coding.names()
    }
}
