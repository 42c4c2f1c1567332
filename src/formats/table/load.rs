//! A whole table as a sample.
//!
//! The text is read once, into a byte a cell. Only then is it known what each column is.

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::cell::Value;
use super::column::{Fault, Reason, Values};
use super::layout::Header;
use super::meaning::{CellDecoder, Link, Meaning};
use super::record::{RawRow, RawRows};
use super::spellings::Spellings;
use super::{Coding, Column, Options, cell, layout};
use crate::error::{Cause, ReadError};
use crate::formats::Source;
use crate::logic::{Sample, Truth, bits};

/// The most rows times attributes in a table that is read whole.
pub const MAX_ATTRIBUTE_CELLS: usize = 1 << 34;

/// A table as a sample, and how it became one.
#[derive(Clone, Debug)]
pub struct Table {
    /// The rows.
    pub sample: Sample,
    /// The columns behind its attributes and labels.
    pub coding: Coding,
    /// The other columns.
    pub left_out: Vec<LeftOut>,
}

/// Rows that came from no table.
impl From<Sample> for Table {
    fn from(sample: Sample) -> Self {
        Self { sample, coding: Coding::default(), left_out: Vec::new() }
    }
}

/// A column that is neither an attribute nor the target.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LeftOut {
    /// Its name.
    pub column: String,
    /// Why it is not used.
    pub reason: Reason,
}

/// Reads a table of delimited text or ARFF.
///
/// ```
/// use autodidact::formats::{Source, table};
///
/// let text = "colour;ripe;class\nred;yes;1\ngreen;?;0\nblue;no;0\n";
/// let table = table::read(Source::from_text("fruit.csv", text), &table::Options::default())?;
/// assert_eq!(table.sample.to_string(), "0011|1\n010*|0\n1000|0\n");
/// # Ok::<(), autodidact::formats::ReadError>(())
/// ```
///
/// # Errors
/// If a row has the wrong width or is plainly no data, an option names no column, or the target
/// has more than two values and none is named as positive.
pub fn read(source: Source, options: &Options) -> Result<Table, ReadError> {
    let (header, mut records) = layout::open(source, options, |_| None)?;
    let cells = Cells::read(&mut records)?;
    let (coding, left_out) =
        code(&header, &cells, options).map_err(|(line, cause)| records.error(line, cause))?;
    if coding.domain().width().saturating_mul(cells.rows()) > MAX_ATTRIBUTE_CELLS {
        let what = "the number of rows times attributes".into();
        return Err(records.error(None, Cause::Limit { what, limit: MAX_ATTRIBUTE_CELLS }));
    }
    Ok(Table { sample: cells.encode(&coding), coding, left_out })
}

/// The cells of a table, each as the code of its spelling.
struct Cells {
    spellings: Vec<Spellings>,
    codes: Vec<u8>,
    last: RawRow,
}

impl Cells {
    fn read(records: &mut RawRows) -> Result<Self, ReadError> {
        let mut spellings = vec![Spellings::new(); records.width];
        let (mut codes, mut record, mut last) = (Vec::new(), RawRow::default(), RawRow::default());
        while records.next(&mut record, true)? {
            records.passed.clear();
            if !record.is_empty() {
                let line = record.line;
                match record.narrow_cells() {
                    Some(cells) => codes.extend(
                        cells
                            .iter()
                            .zip(&mut spellings)
                            .map(|(cell, column)| column.code_of_byte(cell[0], line)),
                    ),
                    None => codes.extend(
                        record
                            .cells()
                            .zip(&mut spellings)
                            .map(|(raw, column)| column.code(raw, line)),
                    ),
                }
                std::mem::swap(&mut record, &mut last);
            }
        }
        Ok(Self { spellings, codes, last })
    }

    fn rows(&self) -> usize {
        self.codes.len() / self.spellings.len()
    }

    /// The text of `column` in each row.
    fn column(&self, column: usize) -> impl Iterator<Item = Option<&str>> {
        let text = move |row: &[u8]| self.spellings[column].texts.get(usize::from(row[column]));
        self.codes
            .chunks_exact(self.spellings.len())
            .map(move |row| text(row).map(|(text, _)| text.as_str()))
    }

    /// The row in which `column` has `text`, if there is just one.
    fn only_row(&self, column: usize, text: &str) -> Option<usize> {
        self.column(column).positions(|cell| cell == Some(text)).exactly_one().ok()
    }

    fn encode(&self, coding: &Coding) -> Sample {
        let markers = cell::markers(&coding.missing);
        let target = coding.target.as_ref().expect("a table that is read whole has a target");
        let label = |(text, _): &(String, u64)| {
            Meaning::of_label(target, text).label().unwrap_or(Truth::Star)
        };
        let by_code: Vec<Truth> =
            self.spellings[target.number - 1].texts.iter().map(label).collect();
        let rows = self.codes.chunks_exact(self.spellings.len());
        let labels = rows.map(|row| by_code[usize::from(row[target.number - 1])]).collect();

        // For each word of a row: the columns that reach into it, with the bits that each code sets.
        let domain = coding.domain();
        let stride = bits::words_for(domain.width());
        let mut parts: Vec<Vec<(usize, Vec<[u64; 2]>)>> = vec![Vec::new(); stride];
        for (column, span) in coding.spans() {
            let link = Link {
                column: column.number - 1,
                kind: column.kind.clone(),
                attributes: span.clone(),
                open: false,
            };
            let (mut decoder, texts) =
                (CellDecoder::new(&link), self.spellings[link.column].texts.iter());
            let meanings =
                texts.map(|(text, _)| decoder.meaning(&link, text, &markers)).collect_vec();
            let words = span.start / 64..span.end.div_ceil(64);
            for (word, part) in words.clone().zip(&mut parts[words]) {
                let bit = |attribute: usize| u64::from(attribute / 64 == word) << (attribute % 64);
                let all = span.clone().map(bit).sum();
                let set = |meaning: &Meaning| match *meaning {
                    Meaning::Missing | Meaning::Unknown => [0, all],
                    Meaning::Zeros => [0, 0],
                    Meaning::One(attribute) => [bit(attribute), 0],
                };
                part.push((link.column, meanings.iter().map(set).collect()));
            }
        }
        let (mut ones, mut masked) = (vec![0; stride * self.rows()], vec![0; stride * self.rows()]);
        let encode_row = |((row, ones), masked): ((&[u8], &mut [u64]), &mut [u64])| {
            for ((part, ones), masked) in parts.iter().zip(ones).zip(masked) {
                let sets = part.iter().map(|(column, by_code)| by_code[usize::from(row[*column])]);
                [*ones, *masked] = sets.fold([0, 0], |a, b| [a[0] | b[0], a[1] | b[1]]);
            }
        };
        self.codes
            .par_chunks_exact(self.spellings.len())
            .zip(ones.par_chunks_exact_mut(stride.max(1)))
            .zip(masked.par_chunks_exact_mut(stride.max(1)))
            .with_min_len(1 << 14)
            .for_each(encode_row);
        Sample::from_words(domain, ones, masked, labels)
    }
}

/// Decides what each column is.
fn code(
    header: &Header,
    cells: &Cells,
    options: &Options,
) -> Result<(Coding, Vec<LeftOut>), Fault> {
    let located = |cause| (header.line, cause);
    let ignored = header.find_all("ignore", &options.ignore).map_err(located)?;
    let kept = header.find_all("categorical", &options.categorical).map_err(located)?;
    let markers = cell::markers(&options.missing);
    let values = cells.spellings.iter().map(|column| Values::new(column, &markers)).collect_vec();

    // A separator at the end of each row leaves a column with no name and no text.
    let is_padding = |at: usize| {
        header.typed[at].is_empty()
            && cells.spellings[at].texts.iter().all(|(text, _)| text.is_empty())
    };
    let width = (1..=values.len()).rfind(|&width| !is_padding(width - 1)).unwrap_or(1);
    let reason = |at: usize| match (ignored.contains(&at), kept.contains(&at)) {
        (true, _) => Some(Reason::Ignored),
        (_, true) => cells.spellings[at].overflowed.then_some(Reason::TooManyValues),
        _ => values[at].unusable(&header.typed[at], cells.rows()),
    };
    let reasons = (0..width).map(reason).collect_vec();
    let candidates =
        (0..width).filter(|&at| !matches!(reasons[at], Some(Reason::Identifier | Reason::Ignored)));
    let target = match &options.target {
        Some(wanted) => header.find("target", wanted).map_err(located)?,
        None => header
            .named_target(candidates.clone())
            .or(candidates.clone().next_back())
            .ok_or_else(|| {
                located(Cause::Content(
                    "every column is an identifier or ignored; name the target with the option `target`"
                        .into(),
                ))
            })?,
    };
    refuse_totals(&values, cells)?;
    refuse_remarks(&values, cells, target, &kept)?;
    let (mut columns, mut left_out) = (Vec::new(), Vec::new());
    for at in (0..width).filter(|&at| at != target) {
        let name = header.names[at].clone();
        match reasons[at] {
            Some(reason) => left_out.push(LeftOut { column: name, reason }),
            None => columns.push(Column { name, number: at + 1, kind: values[at].kind() }),
        }
    }
    let labels = Values::new(&cells.spellings[target], &[]);
    let target =
        Some(labels.target(&header.names[target], target + 1, options.positive.as_deref())?);
    let (header, missing) = (header.line.is_some(), options.missing.clone());
    Ok((Coding { header, width, columns, target, missing }, left_out))
}

/// Refuses a last row of totals, which would change what its columns are.
fn refuse_totals(values: &[Values], cells: &Cells) -> Result<(), Fault> {
    let line = cells.last.line;
    if let Some((at, text)) = cells.last.texts().into_iter().find_position(|text| !text.is_empty())
        && ["total", "totals", "grand total", "sum"]
            .contains(&cell::folded(&text).trim_end_matches(':'))
        && !values[at].entries.iter().any(|entry| entry.text == text && entry.line < line)
    {
        return Err((
            Some(line),
            Cause::Content(format!("the row {text:?} holds totals, not data; remove it")),
        ));
    }
    Ok(())
}

/// Refuses a row of units or of names: one with no usual label, and with the only text in several
/// columns of numbers or truth values.
fn refuse_remarks(
    values: &[Values],
    cells: &Cells,
    target: usize,
    kept: &[usize],
) -> Result<(), Fault> {
    let strays = values.iter().enumerate().filter(|(at, _)| !kept.contains(at));
    let strays = strays.filter_map(|(at, column)| Some((at, column.stray()?)));
    let by_line = strays.into_group_map_by(|(_, entry)| entry.line).into_iter();
    for (line, found) in
        by_line.filter(|(_, found)| found.len() > 1).sorted_by_key(|&(line, _)| line)
    {
        let rows = found.iter().map(|(at, entry)| cells.only_row(*at, &entry.text));
        let Some(rows) = rows.collect::<Option<Vec<usize>>>() else { continue };
        let label = cells.column(target).nth(rows[0]).flatten().unwrap_or_default();
        let is_odd = values[target].entries.len() > 2 && cells.only_row(target, label).is_some();
        if is_odd || Value::of(label) == Value::Missing {
            let texts = layout::listed(&found.iter().map(|(_, entry)| &entry.text).collect_vec());
            let cause = format!(
                "the row has {texts} where the others have numbers or truth values; remove it if it holds \
                 units or names, or else use the option `missing` or the option `categorical`"
            );
            return Err((Some(line), Cause::Content(cause)));
        }
    }
    Ok(())
}
