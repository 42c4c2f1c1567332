//! The formula and the rows, matched to each other.

use anyhow::ensure;
use autodidact::eval::stream::{self, Rows};
use autodidact::formats::formula::{self, FormulaFile};
use autodidact::formats::rows::{Reader, Width};
use autodidact::formats::table::{self, Model};
use autodidact::formats::{Input, Names, ReadError, Source};
use autodidact::logic::{Domain, Formula};

use super::Args;
use crate::cli::common::HeaderArgs;
use crate::cli::data::TableArgs;
use crate::cli::output;

#[derive(clap::Args)]
pub struct FormulaArgs {
    /// The format of the formula: dimacs, text or json [default: by extension]
    #[arg(long, value_name = "FORMAT")]
    formula_format: Option<formula::Format>,
    #[command(flatten)]
    header: HeaderArgs,
}

pub enum Subject {
    Saved(Box<Model>),
    File(FormulaFile),
}

impl FormulaArgs {
    pub fn read(&self, input: &Input) -> Result<Subject, ReadError> {
        let format = self.formula_format.unwrap_or_else(|| formula::Format::of(input));
        let mut source = input.open()?;
        if format == formula::Format::Json {
            let text = source.text()?;
            if let Some(model) = Model::from_json(source.name(), &text)? {
                return Ok(Subject::Saved(Box::new(model)));
            }
            source = Source::from_text(input, text);
        }
        formula::read_source(source, format, self.header.header()).map(Subject::File)
    }
}

impl Subject {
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
    pub fn into_parts(self) -> (Formula, Domain, Names) {
        match self {
            Self::Saved(model) => {
                let domain = Some(model.coding.domain()).filter(|domain| domain.width() > 0);
                let domain = domain.unwrap_or_else(|| Domain::boolean(model.formula.width()));
                let names = model.names();
                (model.formula, domain, names)
            }
            Self::File(FormulaFile { formula, names, declared_width }) => {
                let domain = Domain::boolean(declared_width.unwrap_or_else(|| formula.width()));
                (formula, domain, names)
            }
        }
    }
}

/// What every thread needs to know.
pub struct Job {
    pub formula: Formula,
    pub domain: Domain,
    pub names: Names,
    pub batch_rows: usize,
}

impl Job {
    /// Opens the rows, to be read in batches of at most `most`.
    pub fn open(subject: Subject, args: &Args, most: usize) -> anyhow::Result<(Self, Rows)> {
        let Args { rows: input, data, .. } = args;
        let format = data.format(input);
        let is_file = !input.is_stdin() && input.path().is_file();
        let job = |(formula, domain, names): (Formula, Domain, Names)| Self {
            batch_rows: stream::batch_rows(domain.width()).min(most),
            formula,
            domain,
            names,
        };
        let (job, rows): (Self, Rows) = if format.is_table() {
            let table =
                table::Stream::open(input.open()?, subject.for_table(), &data.table.options())?;
            let parts = (table.formula().clone(), table.domain().clone(), table.names().clone());
            (job(parts), table_rows(table))
        } else {
            ensure!(
                data.table == TableArgs::default(),
                "{input}: options such as --target are for tables; if this is one, add --format csv"
            );
            let (is_declared, is_named) = match &subject {
                Subject::Saved(model) => (false, !model.names().is_empty()),
                Subject::File(file) => (file.declared_width.is_some(), !file.names.is_empty()),
            };
            ensure!(
                is_declared || !is_named,
                "{input}: these rows name no columns, and {} uses names; give a table with a header, or write x1, x2, … in the formula",
                args.formula
            );
            let job = job(subject.into_parts());
            let width =
                if is_declared { Width::Exactly } else { Width::AtLeast }(job.domain.width());
            let reader = Reader::new(input.open()?, format, width);
            let mut reader = if is_file { reader } else { reader.eager() };
            (job, Box::new(move |most| reader.batch(most)))
        };
        let rows =
            if is_file { stream::filled(rows) } else { stream::read_ahead(rows, job.batch_rows) };
        Ok((job, rows))
    }
}

/// The rows of `table`, with its notes printed once at the end.
fn table_rows(table: table::Stream) -> Rows {
    let mut unfinished = Some(table);
    Box::new(move |most| {
        let Some(table) = &mut unfinished else { return Ok(None) };
        let batch = table.batch(most)?;
        if batch.is_none() {
            table.notes().iter().for_each(output::note);
            unfinished = None;
        }
        Ok(batch)
    })
}
