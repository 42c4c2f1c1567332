//! A hypothesis saved with the coding of its table.
//!
//! The file is the hypothesis in its JSON form with two more keys, `version` and `coding`.

use std::io;
use std::io::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Coding, Kind};
use crate::error::{Cause, ReadError, Result};
use crate::formats::Names;
use crate::logic::Formula;
use crate::run::record::{Head, stamped};
use crate::run::{Deadline, Stored, record};

/// A hypothesis, and what its attributes mean.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Model {
    /// The hypothesis.
    #[serde(flatten)]
    pub formula: Formula,
    /// The columns that it was learned from.
    #[serde(default, skip_serializing_if = "Coding::is_absent")]
    pub coding: Coding,
}

impl Stored for Model {
    const NAME: &str = "a saved hypothesis";
    const VERSION: u32 = 1;
}

impl From<Formula> for Model {
    fn from(formula: Formula) -> Self {
        Self { formula, coding: Coding::default() }
    }
}

impl Model {
    /// The model in `text`, the content of `file`. `None` if that is anything else, such as a
    /// formula that comes with no coding.
    ///
    /// # Errors
    /// If it is a model of a later version, or a damaged one.
    pub fn from_json(file: &str, text: &str) -> Result<Option<Self>, ReadError> {
        let refuse = |cause: String| Err(ReadError::new(file, None, Cause::Content(cause)));
        if Head::of(text.as_bytes()).is_none_or(|head| head.version.is_none()) {
            return Ok(None);
        }
        let Self { formula, coding } = record::read(text.as_bytes())
            .map_err(|(line, cause)| ReadError::new(file, Some(line), cause))?;
        if coding.is_absent() {
            return Ok(None);
        }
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
        record::write_line(out, &stamped(self))
    }

    /// Replaces the file at `path` by the model, or leaves it as it was.
    ///
    /// # Errors
    /// If writing fails.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        crate::run::output::write(path.as_ref(), Deadline::NEVER, |out| Ok(self.write(out)?))
    }

    /// The names of the attributes.
    pub fn names(&self) -> Names {
        self.coding.names()
    }
}
