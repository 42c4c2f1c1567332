//! The formula and the rows, matched to each other.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::batches::Rows;
use super::{EvalOptions, batches};
use crate::error::{Error, ReadError, Result, ensure};
use crate::formats::dimacs::Header;
use crate::formats::formula::FormulaFile;
use crate::formats::rows::{Reader, Width};
use crate::formats::table::{Model, Table};
use crate::formats::{Names, Source, formula, table};
use crate::jobs::Given;
use crate::logic::{Domain, Formula, Lit, Sample, ShapeError, Var};
use crate::run::{Deadline, lock};

/// What is evaluated.
pub enum Evaluated {
    Saved(Box<Model>),
    File(FormulaFile),
}

impl Evaluated {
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

    /// The formula for rows that name no columns, and the widths that those may have.
    fn by_place(self, name: &str) -> Result<(Matched, Width)> {
        let is_declared = matches!(&self, Self::File(file) if file.declared_width.is_some());
        let matched = self.unmatched();
        ensure!(
            is_declared || matched.names.is_empty(),
            "these rows name no columns, and {name} uses names; give a table with a header, or write x1, x2, … in the formula"
        );
        let width =
            if is_declared { Width::Exactly } else { Width::AtLeast }(matched.domain.width());
        Ok((matched, width))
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
        subject: Evaluated,
        name: &str,
        rows: Given<Table>,
        options: &EvalOptions,
        remarks: Arc<Mutex<Remarks>>,
        deadline: Deadline,
    ) -> Result<(Self, Rows)> {
        let input = match rows {
            Given::File(input) => input,
            Given::Value(table) => return Self::in_memory(subject, name, table),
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
            let (matched, width) = subject.by_place(name).map_err(|error| error.about(&input))?;
            let reader = Reader::new(source, format, width);
            (matched, bare_rows(if input.is_whole() { reader } else { reader.eager() }, remarks))
        };
        let most = options.batch_rows(matched.domain.width());
        Ok((
            matched,
            if input.is_whole() { batches::filled(rows) } else { batches::read_ahead(rows, most) },
        ))
    }

    fn in_memory(
        subject: Evaluated,
        name: &str,
        Table { sample, coding, .. }: Table,
    ) -> Result<(Self, Rows)> {
        let (found, domain) = (sample.width(), sample.domain().clone());
        let matched = if coding.is_absent() {
            let (matched, allowed) = subject.by_place(name)?;
            let expected = matched.domain.width();
            if !sample.is_empty()
                && (found < expected || found > expected && allowed == Width::Exactly(expected))
            {
                return Err(ShapeError::Width { found, expected }.into());
            }
            Self { domain, ..matched }
        } else {
            let (Self { formula, names: own, .. }, names) = (subject.unmatched(), coding.names());
            let place = |lit: Lit| {
                let test = own.name(lit.var());
                let attribute = names.find(&test).filter(|attribute| attribute.index() < found);
                attribute.map(|attribute| (lit.var(), attribute)).ok_or_else(|| Error::Invalid(format!("the rows have no attribute {test:?}; give their file, to have it read for {name}")))
            };
            let places: FxHashMap<Var, Var> =
                formula.literals().into_iter().map(place).collect::<Result<_>>()?;
            ensure!(
                places.values().all_unique(),
                "two names in {name} stand for one attribute of the rows"
            );
            Self {
                formula: formula.map_literals(|lit| places[&lit.var()].lit(lit.is_positive())),
                domain,
                names,
            }
        };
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
