//! The formula and the rows, matched to each other.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::batches::Rows;
use super::{EvalOptions, batches};
use crate::error::{ReadError, Result, ensure};
use crate::formats::dimacs::Header;
use crate::formats::formula::FormulaFile;
use crate::formats::rows::{Reader, Width};
use crate::formats::table::Model;
use crate::formats::{Names, Source, formula, table};
use crate::jobs::Given;
use crate::logic::{Domain, Formula, Sample, ShapeError};
use crate::run::{Deadline, lock};

/// What is evaluated.
pub enum Subject {
    Saved(Box<Model>),
    File(FormulaFile),
}

impl Subject {
    pub fn read(
        formula: Given<Model>,
        format: Option<formula::Format>,
        header: Header,
        deadline: Deadline,
    ) -> Result<Self> {
        let input = match formula {
            Given::File(input) => input,
            Given::Value(Model { formula, coding }) if coding.is_absent() => {
                return Ok(Self::File(FormulaFile {
                    formula,
                    names: Names::default(),
                    declared_width: None,
                }));
            }
            Given::Value(model) => return Ok(Self::Saved(Box::new(model))),
        };
        let format = format.unwrap_or_else(|| formula::Format::of(&input));
        let mut source = input.open_until(deadline)?;
        if format == formula::Format::Json {
            let text = source.text()?;
            if let Some(model) = Model::from_json(source.name(), &text)? {
                return Ok(Self::Saved(Box::new(model)));
            }
            source = Source::from_text(&input, text);
        }
        Ok(Self::File(formula::read_source(source, format, header)?))
    }

    pub fn for_table(&self) -> table::Subject<'_> {
        match self {
            Self::Saved(model) => table::Subject::Saved(model),
            Self::File(FormulaFile { formula, names, declared_width }) => match *declared_width {
                Some(width) => table::Subject::Declared { formula, names, width },
                None => table::Subject::Written { formula, names },
            },
        }
    }

    /// The formula and its attributes, where no table gives them.
    pub fn unmatched(self) -> Matched {
        match self {
            Self::Saved(model) => {
                let domain = Some(model.coding.domain()).filter(|domain| domain.width() > 0);
                let domain = domain.unwrap_or_else(|| Domain::boolean(model.formula.width()));
                Matched { names: model.coding.names(), formula: model.formula, domain }
            }
            Self::File(FormulaFile { formula, names, declared_width }) => {
                let domain = Domain::boolean(declared_width.unwrap_or_else(|| formula.width()));
                Matched { formula, domain, names }
            }
        }
    }
}

/// A formula over the attributes of the rows.
pub struct Matched {
    pub formula: Formula,
    pub domain: Domain,
    pub names: Names,
}

/// What the reader has to say beside the rows. It may run ahead, on a thread of its own.
#[derive(Default)]
pub struct Remarks {
    /// By the index of their row.
    pub contradictions: BTreeMap<usize, ReadError>,
    pub notes: Vec<String>,
}

impl Matched {
    /// Opens `rows` for `subject`, which messages call `name`.
    pub fn open(
        subject: Subject,
        name: &str,
        rows: Given<Sample>,
        options: &EvalOptions,
        remarks: Arc<Mutex<Remarks>>,
        deadline: Deadline,
    ) -> Result<(Self, Rows)> {
        let input = match rows {
            Given::File(input) => input,
            Given::Value(sample) => return Self::in_memory(subject, sample),
        };
        let (format, source) = (options.reading.format(&input)?, input.open_until(deadline)?);
        let (matched, rows): (Self, Rows) = if format.is_table() {
            let table = table::Stream::open(source, subject.for_table(), &options.reading.table)?;
            (
                Self {
                    formula: table.formula().clone(),
                    domain: table.domain().clone(),
                    names: table.names().clone(),
                },
                table_rows(table, remarks),
            )
        } else {
            let (is_declared, is_named) = match &subject {
                Subject::Saved(model) => (false, !model.coding.names().is_empty()),
                Subject::File(file) => (file.declared_width.is_some(), !file.names.is_empty()),
            };
            ensure!(
                is_declared || !is_named,
                "{input}: these rows name no columns, and {name} uses names; give a table with a header, or write x1, x2, … in the formula"
            );
            let matched = subject.unmatched();
            let width =
                if is_declared { Width::Exactly } else { Width::AtLeast }(matched.domain.width());
            let reader = Reader::new(source, format, width);
            (matched, bare_rows(if input.is_whole() { reader } else { reader.eager() }, remarks))
        };
        let most = options.batch_rows(matched.domain.width());
        Ok((
            matched,
            if input.is_whole() { batches::filled(rows) } else { batches::read_ahead(rows, most) },
        ))
    }

    fn in_memory(subject: Subject, sample: Sample) -> Result<(Self, Rows)> {
        let mut matched = subject.unmatched();
        let (found, expected) = (sample.width(), matched.domain.width());
        if found < expected && !sample.is_empty() {
            return Err(ShapeError::Width { found, expected }.into());
        }
        if !sample.domain().categories().is_empty() {
            matched.domain = sample.domain().clone();
        }
        let mut next = 0;
        let rows = move |most: usize| {
            let part = next..sample.len().min(next + most);
            next = part.end;
            Ok((!part.is_empty()).then(|| sample.select(part)))
        };
        Ok((matched, Box::new(rows)))
    }
}

fn table_rows(mut table: table::Stream, remarks: Arc<Mutex<Remarks>>) -> Rows {
    Box::new(move |most| {
        table.batch(most).inspect(|batch| {
            if batch.is_none() {
                lock(&remarks).notes = table.notes();
            }
        })
    })
}

fn bare_rows(mut reader: Reader, remarks: Arc<Mutex<Remarks>>) -> Rows {
    let mut before = 0;
    Box::new(move |most| {
        let batch = reader.batch(most)?;
        lock(&remarks)
            .contradictions
            .extend(reader.contradictions().map(|(row, fault)| (before + row, fault)));
        before += batch.as_ref().map_or(0, Sample::len);
        Ok(batch)
    })
}
