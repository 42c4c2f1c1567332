//! The formula and the rows, matched to each other.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::batches::Rows;
use super::{EvalOptions, batches};
use crate::error::{Error, ReadError, Result, ensure};
use crate::formats::dimacs::Header;
use crate::formats::formula::FormulaFile;
use crate::formats::rows::{Reader, Width};
use crate::formats::table::{Model, Needs, Table};
use crate::formats::{Names, Source, formula, table, text};
use crate::jobs::Given;
use crate::jobs::evaluate::batches::Batch;
use crate::logic::{
    ClassList, Domain, Formula, Hypothesis, Label, Lit, Sample, ShapeError, Truth, Var,
};
use crate::run::{Deadline, lock};

/// What is evaluated.
pub struct Evaluated {
    /// For a list of classes, a formula with the same tests.
    written: Written,
    pub classes: Option<(ClassList, Vec<String>)>,
    /// A lone `x1>0.5` as a cut. On 0s and 1s it is the same, and a table may have other numbers.
    cut: Option<FormulaFile>,
}

enum Written {
    Saved(Box<Model>),
    File(FormulaFile),
}

impl From<FormulaFile> for Evaluated {
    fn from(file: FormulaFile) -> Self {
        Self { written: Written::File(file), classes: None, cut: None }
    }
}

impl From<Model<Hypothesis>> for Evaluated {
    fn from(Model { formula, coding }: Model<Hypothesis>) -> Self {
        let (formula, classes) = match formula {
            Hypothesis::Formula(formula) if coding.is_absent() => {
                return FormulaFile { formula, names: Names::default(), declared_width: None }
                    .into();
            }
            Hypothesis::Formula(formula) => (formula, None),
            Hypothesis::Classes(list) => (list.gives(0), Some((list, coding.words()))),
        };
        Self { written: Written::Saved(Box::new(Model { formula, coding })), classes, cut: None }
    }
}

impl Evaluated {
    pub fn read(
        formula: Given<Model<Hypothesis>>,
        format: Option<formula::Format>,
        header: Header,
        deadline: Deadline,
    ) -> Result<Self> {
        let input = match formula {
            Given::File(input) => input,
            Given::Value(model)
                if model.coding.is_absent() && model.formula.formula().is_some() =>
            {
                return Ok(model.into());
            }
            Given::Value(model) => {
                return model.damage().map_or(Ok(model.into()), |cause| Err(Error::Invalid(cause)));
            }
        };
        let format = format.unwrap_or_else(|| formula::Format::of(&input));
        let mut source = input.open_until(deadline)?;
        let mut bracketed = None;
        if format != formula::Format::Dimacs {
            let text = source.text()?;
            if format == formula::Format::Json {
                if let Some(model) = Model::read(source.name(), &text)? {
                    return Ok(model.into());
                }
            } else if let Some((list, classes, names)) =
                text::parse_class_list(&text).map_err(|error| error.in_file(&input))?
            {
                let file = FormulaFile { formula: list.gives(0), names, declared_width: None };
                return Ok(Self { classes: Some((list, classes)), ..file.into() });
            }
            bracketed = (format == formula::Format::Text).then(|| format!("({text}\n)"));
            source = Source::from_text(&input, text);
        }
        let file = formula::read_source(source, format, header)?;
        let cut = bracketed
            .filter(|_| matches!(file.formula, Formula::Threshold(_)) && file.names.is_empty())
            .and_then(|text| text::parse_with_new_names(&text).ok());
        Ok(Self {
            cut: cut.map(|(formula, names)| FormulaFile { formula, names, declared_width: None }),
            ..file.into()
        })
    }

    /// Opens a table for this formula.
    pub fn stream(
        &self,
        source: Source,
        options: &EvalOptions,
    ) -> Result<(Matched, table::Stream)> {
        let classes = self.classes.as_ref().filter(|_| matches!(self.written, Written::File(_)));
        let needs = Needs {
            every_column: options.explain,
            classes: classes.map(|(_, names)| names.clone()).unwrap_or_default(),
        };
        let table =
            table::Stream::open_for(source, self.for_table(), &options.reading.table, &needs)?;
        let matched = Matched::new(
            table.formula().clone(),
            table.domain().clone(),
            table.names().clone(),
            self.classes.clone(),
        );
        Ok((Matched { columns: Some(table.columns()), ..matched }, table))
    }

    fn for_table(&self) -> table::Subject<'_> {
        if let Some(FormulaFile { formula, names, .. }) = &self.cut {
            return table::Subject::Written { formula, names };
        }
        match &self.written {
            Written::Saved(model) => table::Subject::Saved(model),
            Written::File(FormulaFile { formula, names, declared_width }) => {
                match *declared_width {
                    Some(width) => table::Subject::Declared { formula, names, width },
                    None => table::Subject::Written { formula, names },
                }
            }
        }
    }

    /// The formula for rows that name no columns, and the widths that those may have.
    fn by_place(self, name: &str) -> Result<(Matched, Width)> {
        let is_declared =
            matches!(&self.written, Written::File(file) if file.declared_width.is_some());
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
        match self.written {
            Written::Saved(model) => {
                let domain = Some(model.coding.domain()).filter(|domain| domain.width() > 0);
                let domain = domain.unwrap_or_else(|| Domain::boolean(model.formula.width()));
                Matched::new(model.formula, domain, model.coding.names(), self.classes)
            }
            Written::File(FormulaFile { formula, names, declared_width }) => {
                let domain = Domain::boolean(declared_width.unwrap_or_else(|| formula.width()));
                Matched::new(formula, domain, names, self.classes)
            }
        }
    }
}

/// A formula over the attributes of the rows.
pub struct Matched {
    pub formula: Formula,
    pub domain: Domain,
    pub names: Names,
    /// For a list of classes: each that it names, with the formula that is 1 where it gives that one.
    pub indicators: Vec<(Label, Formula)>,
    /// What is printed for each label.
    pub words: Vec<String>,
    /// For a table: the name and attributes of the columns that the formula tests.
    pub columns: Option<Vec<(String, Range<usize>)>>,
}

/// What the reader has to say beside the rows. It may run ahead, on a thread of its own.
#[derive(Default)]
pub struct Remarks {
    /// By the index of their row.
    pub contradictions: BTreeMap<usize, ReadError>,
    pub notes: Vec<String>,
}

impl Matched {
    /// The list of `classes` takes its tests from `formula`, in which they may have been renumbered.
    fn new(
        formula: Formula,
        domain: Domain,
        names: Names,
        classes: Option<(ClassList, Vec<String>)>,
    ) -> Self {
        let (mut indicators, mut words) = (Vec::new(), vec!["0".into(), "1".into()]);
        if let (Some((mut list, classes)), Formula::DecisionList(tests)) = (classes, &formula) {
            list.rules
                .iter_mut()
                .zip(tests.rules())
                .for_each(|(rule, (test, _))| rule.test = test.to_vec());
            (indicators, words) = (
                list.classes().into_iter().map(|class| (class, list.gives(class))).collect(),
                classes,
            );
        }
        Self { formula, domain, names, indicators, words, columns: None }
    }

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
            let (matched, table) = subject.stream(source, options)?;
            (matched, table_rows(table, remarks))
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

    fn in_memory(subject: Evaluated, name: &str, table: Table) -> Result<(Self, Rows)> {
        let known = subject.classes.clone();
        let classes =
            known.as_ref().map(|(_, words)| relabelled(&table, words)).unwrap_or_default();
        let Table { mut sample, coding, .. } = table;
        if known.is_some() {
            sample.labels_mut().fill(Truth::Star);
        }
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
            let formula = formula.map_literals(|lit| places[&lit.var()].lit(lit.is_positive()));
            let columns =
                coding.spans().map(|(column, span)| (column.name.clone(), span)).collect();
            Self { columns: Some(columns), ..Self::new(formula, domain, names, known) }
        };
        let mut next = 0;
        let rows = move |most: usize| {
            let part = next..sample.len().min(next + most);
            next = part.end;
            let classes = classes.get(part.clone()).unwrap_or_default().to_vec();
            Ok((!part.is_empty()).then(|| Batch { sample: sample.select(part), classes }))
        };
        Ok((matched, Box::new(rows)))
    }
}

/// The labels of `table` as places among `words`. A class that is not there is past the last.
fn relabelled(table: &Table, words: &[String]) -> Vec<Option<Label>> {
    let place = |class: &String| words.iter().position(|word| word == class).unwrap_or(words.len());
    let places = table.coding.words().iter().map(place).collect_vec();
    table.labels().into_iter().map(|label| Some(places[usize::from(label?)] as Label)).collect()
}

fn table_rows(mut table: table::Stream, remarks: Arc<Mutex<Remarks>>) -> Rows {
    Box::new(move |most| {
        let batch = next_batch(&mut table, most)?;
        if batch.is_none() {
            lock(&remarks).notes = table.notes();
        }
        Ok(batch)
    })
}

pub fn next_batch(table: &mut table::Stream, most: usize) -> Result<Option<Batch>, ReadError> {
    let batch = table.batch(most)?;
    Ok(batch.map(|sample| Batch {
        sample,
        classes: if table.target().classes.is_empty() { Vec::new() } else { table.labels() },
    }))
}

fn bare_rows(mut reader: Reader, remarks: Arc<Mutex<Remarks>>) -> Rows {
    let mut before = 0;
    Box::new(move |most| {
        let batch = reader.batch(most)?;
        lock(&remarks)
            .contradictions
            .extend(reader.contradictions().map(|(row, fault)| (before + row, fault)));
        before += batch.as_ref().map_or(0, Sample::len);
        Ok(batch.map(|sample| Batch { sample, classes: Vec::new() }))
    })
}
