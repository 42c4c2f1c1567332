//! Rows from any file.

use std::borrow::Cow;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::error::{Result, ensure};
use crate::formats::table::{Cleaned, Coding, Frame, LeftOut, Table};
use crate::formats::{Input, rows, table};
use crate::jobs::Given;
use crate::logic::{Label, Sample};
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

    /// The same, before any cuts are chosen.
    pub(crate) fn data(&self, rows: Given<Data>, deadline: Deadline) -> Result<Data> {
        Ok(match rows {
            Given::Value(data) => data,
            Given::File(input) if self.format(&input)?.is_table() => {
                Frame::read(input.open_until(deadline)?, &self.table)?.into()
            }
            Given::File(input) => self.load(input, deadline)?.into(),
        })
    }

    /// The same without the numeric columns, whose cells cuts could not give back.
    pub(crate) fn discrete(&self, input: Input, deadline: Deadline) -> Result<Table> {
        let mut data = self.data(input.into(), deadline)?;
        data.require_two_classes()?;
        if let Data::Frame(frame) = &mut data {
            frame.drop_numeric();
        }
        let coding = data.coding().clone();
        data.into_table(coding)
    }

    /// Rows to learn from.
    pub(crate) fn labelled(&self, rows: Given<Data>, deadline: Deadline) -> Result<Data> {
        let (name, data) = (rows.to_string(), self.data(rows, deadline)?);
        let is_labelled = data.labels().iter().any(Option::is_some);
        let Data::Frame(frame) = &data else {
            ensure!(
                is_labelled || data.labels().is_empty(),
                "{name}: no row has a label; write one after each row, as in 01*|1"
            );
            return Ok(data);
        };
        let Table { coding, left_out, .. } = frame.outline();
        let target = coding.target.as_ref().map_or("", |target| &target.name);
        let cause = if frame.labels().is_empty() {
            "the table has no rows".to_owned()
        } else if !is_labelled {
            format!(
                "no row has a label in the column {target:?}; the option `target` names another"
            )
        } else if !frame.has_values() {
            let others = if left_out.is_empty() {
                String::new()
            } else {
                format!("; left out: {}", left_out.iter().join(", "))
            };
            format!("no column has values to predict {target:?} from{others}")
        } else {
            return Ok(data);
        };
        Err(frame.error(cause).into())
    }
}

/// Labelled rows in memory.
#[derive(Clone, Debug)]
pub enum Data {
    /// Typed columns. The job chooses the cuts.
    Frame(Box<Frame>),
    /// Attributes, which the job takes as they are.
    Table(Box<Table>),
}

impl From<Frame> for Data {
    fn from(frame: Frame) -> Self {
        Self::Frame(Box::new(frame))
    }
}

impl From<Table> for Data {
    fn from(table: Table) -> Self {
        Self::Table(Box::new(table))
    }
}

impl From<Sample> for Data {
    fn from(sample: Sample) -> Self {
        Table::from(sample).into()
    }
}

impl Data {
    pub(super) fn labels(&self) -> Cow<'_, [Option<Label>]> {
        match self {
            Self::Frame(frame) => frame.labels().into(),
            Self::Table(table) => table.labels().into(),
        }
    }

    pub(super) fn coding(&self) -> &Coding {
        match self {
            Self::Frame(frame) => frame.coding(),
            Self::Table(table) => &table.coding,
        }
    }

    /// The frame, if there are cuts to choose.
    pub(super) fn numeric(&self) -> Option<&Frame> {
        if let Self::Frame(frame) = self
            && frame.coding().numeric().0 > 0
        {
            Some(frame)
        } else {
            None
        }
    }

    pub(super) fn require_two_classes(&self) -> Result<()> {
        match self {
            Self::Frame(frame) => frame.require_two_classes()?,
            Self::Table(table) => {
                ensure!(table.classes.is_empty(), "the target has more than two classes")
            }
        }
        Ok(())
    }

    /// The `rows`, which are in order, over the attributes of `coding`: its own, with any cuts.
    pub(super) fn sample(&self, coding: &Coding, rows: &[usize]) -> Result<Cow<'_, Sample>> {
        Ok(match self {
            Self::Frame(frame) => Cow::Owned(frame.table(coding.clone(), rows)?.sample),
            Self::Table(table) if rows.len() == table.sample.len() => Cow::Borrowed(&table.sample),
            Self::Table(table) => Cow::Owned(table.sample.select(rows.iter().copied())),
        })
    }

    /// All the rows likewise.
    pub(crate) fn into_table(self, coding: Coding) -> Result<Table> {
        Ok(match self {
            Self::Frame(frame) => frame.table(coding, &(0..frame.labels().len()).collect_vec())?,
            Self::Table(table) => *table,
        })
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
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        classes: &'a [String],
        left_out: &'a [LeftOut],
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        cleaned: &'a [Cleaned],
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        notes: &'a [String],
    }
    let (Table { sample, left_out, cleaned, notes, .. }, target) =
        (data, data.coding.target.as_ref());
    let classes = target.map_or(&[][..], |target| &target.classes);
    let positive = target.filter(|_| classes.is_empty()).map(|target| &*target.positive);
    Summary {
        rows: sample.len(),
        target: target.map(|target| &*target.name),
        positive,
        classes,
        left_out,
        cleaned,
        notes,
    }
    .serialize(serializer)
}
