//! Rows from any file, and hypotheses in their words.

use serde::{Serialize, Serializer};

use crate::error::{Result, ensure};
use crate::eval::Score;
use crate::formats::table::{Coding, LeftOut, Model, Table};
use crate::formats::{Input, rows, table, text};
use crate::jobs::Given;
use crate::logic::Formula;
use crate::run::Deadline;

/// How to read rows.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// The format, where the extension does not give it.
    pub format: Option<rows::Format>,
    /// What the reader of a table should not work out for itself.
    pub table: table::Options,
}

impl Reading {
    pub(crate) fn format(&self, input: &Input) -> Result<rows::Format> {
        // Public data sets come in pairs of tables with these extensions.
        let is_split = ["train", "test"].contains(&input.extension().as_str());
        let format = self
            .format
            .unwrap_or_else(|| if is_split { rows::Format::Csv } else { rows::Format::of(input) });
        ensure!(
            format.is_table() || self.table == table::Options::default(),
            "{input}: options such as the option `target` are for tables; if this is one, add the option `format: csv`"
        );
        Ok(format)
    }

    /// All the rows. Those that are no table have an empty coding.
    ///
    /// # Errors
    /// If they cannot be read, or `deadline` passes.
    pub fn load(&self, rows: impl Into<Given<Table>>, deadline: Deadline) -> Result<Table> {
        let input = match rows.into() {
            Given::File(input) => input,
            Given::Value(table) => return Ok(table),
        };
        let (format, source) = (self.format(&input)?, input.open_until(deadline)?);
        Ok(if format.is_table() {
            table::read(source, &self.table)?
        } else {
            rows::read(source, format)?.into()
        })
    }

    /// Rows to learn from.
    pub(crate) fn labelled(&self, rows: Given<Table>, deadline: Deadline) -> Result<Table> {
        let (name, data) = (rows.to_string(), self.load(rows, deadline)?);
        ensure!(
            data.sample.is_empty() || data.sample.labelled().next().is_some(),
            "{name}: no row has a label; write one after each row, as in 01*|1"
        );
        Ok(data)
    }
}

/// A hypothesis, and how it fares on the rows that it was learned from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Rule {
    /// The formula, over the attributes of the sample.
    pub hypothesis: Formula,
    /// The same in the table's words. It reads back as a text formula.
    pub text: String,
    /// The number of literals, or of weights that are not 0.
    pub size: usize,
    /// Its conflicts, abstentions and correct rows.
    #[serde(flatten)]
    pub score: Score,
}

impl Rule {
    pub(super) fn new(hypothesis: Formula, score: Score, coding: &Coding) -> Self {
        let (worded, names) = coding.worded(&hypothesis);
        let text = text::display(&worded, &names).to_string();
        Self { text, size: hypothesis.size(), hypothesis, score }
    }

    pub(super) fn model(&self, data: &Table) -> Model {
        Model { formula: self.hypothesis.clone(), coding: data.coding.clone() }
    }
}

/// Serialises how `data` was read, and not its rows.
pub(super) fn summary<S: Serializer>(data: &Table, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Summary<'a> {
        rows: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        target: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        positive: Option<&'a str>,
        left_out: &'a [LeftOut],
    }
    let (target, positive) =
        data.coding.target.as_ref().map(|target| (&*target.name, &*target.positive)).unzip();
    Summary { rows: data.sample.len(), target, positive, left_out: &data.left_out }
        .serialize(serializer)
}
