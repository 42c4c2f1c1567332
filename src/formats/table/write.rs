//! A sample as a table, in the words of the one that it was read from.

use std::io;
use std::io::Write;

use super::cell::inert;
use super::{Coding, Kind};
use crate::logic::{Sample, Truth, Var};

/// Writes a masked table with the names and values of the one that `coding` was read from.
///
/// A hidden cell is `?`. Columns that were not read as attributes or as the target are left out.
/// Text that a spreadsheet would run gets an apostrophe first, which the reader drops again.
///
/// # Errors
/// If writing fails.
pub fn write(
    out: &mut impl Write,
    sample: &Sample,
    coding: &Coding,
    separator: u8,
) -> io::Result<()> {
    // The place in the table, the name, the first attribute (none for the target), and the values.
    let mut columns: Vec<(usize, &str, Option<usize>, &Kind)> = Vec::new();
    let mut first = 0;
    for column in &coding.columns {
        columns.push((column.number, &column.name, Some(first), &column.kind));
        first += column.kind.width();
    }
    let target = coding.target.as_ref().map(|target| {
        (
            target,
            Kind::Boolean {
                zero: Some(target.negative.clone()),
                one: Some(target.positive.clone()),
            },
        )
    });
    columns.extend(
        target.iter().map(|(target, kind)| (target.number, target.name.as_str(), None, kind)),
    );
    columns.sort_by_key(|column| column.0);

    // The writer fills a buffer, so that an error of `out`, such as a closed pipe, keeps its kind.
    let mut builder = csv::WriterBuilder::new();
    let mut writer = builder.delimiter(separator).from_writer(Vec::new());
    writer.write_record(columns.iter().map(|column| inert(column.1).into_owned()))?;
    for (row, label) in sample.iter() {
        writer.write_record(columns.iter().map(|&(_, _, first, kind)| {
            let cell =
                |offset| first.map_or(label, |first| row.get(Var::from_index(first + offset)));
            let value = match kind {
                Kind::Boolean { zero, one } => {
                    cell(0).known().and_then(|is_one| if is_one { one } else { zero }.as_ref())
                }
                Kind::Categorical { values } => {
                    (0..values.len()).find(|&at| cell(at) == Truth::One).map(|at| &values[at])
                }
                Kind::Numeric { .. } => None,
            };
            inert(value.map_or("?", String::as_str)).into_owned()
        }))?;
    }
    writer.flush()?;
    out.write_all(writer.get_ref())
}
