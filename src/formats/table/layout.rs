//! The top of a table: its separator, the titles above it, and the names of its columns.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::cell::Value;
use super::record::{Dialect, Lines, MAX_COLUMNS, RawRow, RawRows};
use super::{Options, cell};
use crate::error::{Cause, ReadError};
use crate::formats::Source;

/// In order of preference: a comma may be a decimal mark, and a space may be padding.
const SEPARATORS: [u8; 5] = *b"\t;,| ";

/// The look ahead ends after this many lines, or after three and this many bytes.
const SAMPLE_LINES: usize = 200;
const SAMPLE_BYTES: usize = 1 << 16;

/// The most lines above a header.
const MAX_TITLES: usize = 20;

/// The columns of a table.
#[derive(Clone, Debug)]
pub struct Header {
    /// Distinct names. Column N is `cN` if its own is blank, repeated or a cell of data.
    pub names: Vec<String>,
    /// The names as they were typed, blank where there are none.
    pub typed: Vec<String>,
    /// The line of the names, if the table has any.
    pub line: Option<u64>,
}

impl Header {
    fn new(typed: Vec<String>, line: Option<u64>) -> Self {
        let uses = typed.iter().counts();
        let mut taken: FxHashSet<String> = typed.iter().cloned().collect();
        let name = |(index, name): (usize, &String)| {
            if !name.is_empty() && uses[name] == 1 {
                return name.clone();
            }
            let stem = if Value::of(name).is_text() { format!("{name}_") } else { "c".into() };
            let mut name = format!("{stem}{}", index + 1);
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            name
        };
        let names = typed.iter().enumerate().map(name).collect();
        Self { names, typed, line }
    }

    /// The column that an option names or numbers.
    pub fn find(&self, option: &str, wanted: &str) -> Result<usize, Cause> {
        let number =
            || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < self.names.len());
        let found = self.names.iter().position(|name| name == wanted).or_else(number);
        let folded = cell::folded(wanted.trim());
        let alike =
            || self.names.iter().positions(|name| cell::folded(name) == folded).exactly_one().ok();
        found.or_else(alike).ok_or_else(|| {
            let (count, names) = (self.names.len(), listed(&self.names));
            Cause::Content(format!(
                "the option `{option}` {wanted:?} is none of the {count} columns: {names}"
            ))
        })
    }

    pub fn find_all(&self, option: &str, wanted: &[String]) -> Result<Vec<usize>, Cause> {
        wanted.iter().map(|wanted| self.find(option, wanted)).collect()
    }

    /// The first of `columns` named class, else label, else target.
    pub fn named_target(&self, columns: impl Iterator<Item = usize> + Clone) -> Option<usize> {
        let named = |name| columns.clone().find(|&at| self.typed[at].eq_ignore_ascii_case(name));
        ["class", "label", "target"].into_iter().find_map(named)
    }
}

/// The first few of `items`, for a message.
pub fn listed(items: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 25;
    let shown = items.iter().take(SHOWN).map(|item| format!("{:?}", item.as_ref())).join(", ");
    if items.len() > SHOWN { format!("{shown} and {} more", items.len() - SHOWN) } else { shown }
}

/// Reads up to the first row of data.
///
/// `recognise` spares a stream the look ahead: given the cells of a line, it says whether they are
/// the header or a first row of data, if it can tell.
pub fn open(
    source: Source,
    options: &Options,
    recognise: impl Fn(&[String]) -> Option<bool>,
) -> Result<(Header, RawRows), ReadError> {
    let dialect = Dialect { separator: b',', arff: false };
    let mut records = RawRows { lines: Lines::new(source), dialect, width: 0, passed: Vec::new() };
    // The lines that are not blank, each with the number of lines before it.
    let mut sample: Vec<(usize, Vec<u8>)> = Vec::new();
    let (mut bytes, mut recognised) = (0, None);
    for index in 0.. {
        let Some(line) = records.lines.peek(index)? else { break };
        let start = line.trim_ascii_start();
        if start.get(..9).is_some_and(|word| word.eq_ignore_ascii_case(b"@relation")) {
            return arff(records);
        }
        if start.is_empty() || sample.is_empty() && start.starts_with(b"% ") || start == b"%" {
            continue;
        }
        bytes += line.len();
        sample.push((index, line.to_vec()));
        if sample.len() <= MAX_TITLES {
            let last = &sample[sample.len() - 1..];
            records.dialect.separator = options.separator.unwrap_or_else(|| separator(last));
            recognised = recognise(&split(&last[0].1, records.dialect).texts());
        }
        // Comments may be the start of an ARFF file, however many they are.
        let is_comment = sample[0].1.starts_with(b"%");
        if !is_comment && (recognised.is_some() || sample.len() >= SAMPLE_LINES)
            || bytes > SAMPLE_BYTES && sample.len() > 3
        {
            break;
        }
    }
    if recognised.is_none() {
        records.dialect.separator = options.separator.unwrap_or_else(|| separator(&sample));
    }
    let rows = sample.iter().map(|(index, line)| (*index, split(line, records.dialect)));
    let rows: Vec<(usize, RawRow)> = rows.filter(|(_, row)| !row.is_empty()).collect();
    let Some((_, widest)) = rows.iter().max_by_key(|(_, row)| row.len()) else {
        return Err(records.error(None, Cause::Content("the table is empty".into())));
    };
    if widest.len() > MAX_COLUMNS {
        let what = "the number of columns".into();
        return Err(records.error(None, Cause::Limit { what, limit: MAX_COLUMNS }));
    }
    let cells: Vec<&RawRow> = rows.iter().map(|(_, row)| row).collect();
    let markers: Vec<Value> = options.missing.iter().map(|marker| Value::of(marker)).collect();
    let first = titles(&cells, &markers);
    let first =
        if recognised.is_some() { titles_above_last(&cells).unwrap_or(first) } else { first };
    let recognised = recognised.filter(|_| first + 1 == cells.len());
    let has_header =
        options.header.or(recognised).unwrap_or_else(|| is_header(&cells[first..], &markers));
    let mut record = RawRow::default();
    for _ in 0..rows[first].0 {
        let line = records.lines.take()?.unwrap_or_default().to_vec();
        records.pass(&line);
    }
    let mut typed = vec![String::new(); cells[first].len()];
    if has_header {
        records.next_line(&mut record)?;
        records.pass(record.text());
        typed = record.texts();
        // A separator that ends the header alone adds no column.
        let below = cells.get(first + 1).map_or(typed.len(), |row| row.len());
        while typed.len() > below && typed.last().is_some_and(String::is_empty) {
            typed.pop();
        }
    }
    records.width = typed.len();
    Ok((Header::new(typed, has_header.then_some(record.line)), records))
}

fn split(line: &[u8], dialect: Dialect) -> RawRow {
    let mut record = RawRow::default();
    record.split(line, dialect);
    record
}

/// The separator that gives most lines the same number of cells.
fn separator(sample: &[(usize, Vec<u8>)]) -> u8 {
    let sample = &sample[..sample.len().min(2 * MAX_TITLES)];
    let score = |separator| {
        let widths =
            sample.iter().map(|(_, line)| split(line, Dialect { separator, arff: false }).len());
        let agreeing = widths.filter(|&width| width > 1).counts().into_values().max().unwrap_or(0);
        // Spaces are in names and titles too, so they count only if nothing else does.
        (agreeing * 3 > sample.len(), agreeing > 0 && separator != b' ', agreeing)
    };
    let best = SEPARATORS
        .into_iter()
        .rev()
        .map(|separator| (score(separator), separator))
        .max_by_key(|&(score, _)| score);
    best.filter(|&((.., agreeing), _)| agreeing > 0).map_or(b',', |(_, separator)| separator)
}

fn filled(row: &RawRow) -> usize {
    row.cells().filter(|raw| !cell::text(raw.bytes()).is_empty()).count()
}

/// The number of rows above the last, if they all have fewer cells and so can be titles.
fn titles_above_last(rows: &[&RawRow]) -> Option<usize> {
    let (last, above) = rows.split_last()?;
    above.iter().all(|row| filled(row) < filled(last)).then_some(above.len())
}

/// The number of rows above the table.
fn titles(rows: &[&RawRow], markers: &[Value]) -> usize {
    let widths = rows.iter().map(|row| row.len()).counts();
    let width =
        widths.into_iter().map(|(width, uses)| (uses, width)).max().map_or(0, |(_, width)| width);
    let has_text = |row: &RawRow| {
        Value::of(&cell::text(row.cell(0).bytes())).is_text() || row.cell(0).bytes().is_empty()
    };
    let is_remark = |row: &RawRow| {
        row.len() != width && (row.text().starts_with(b"#") || filled(row) == 1 && has_text(row))
    };
    let remarks = rows.iter().take_while(|row| is_remark(row)).count().min(rows.len() - 1);
    // Anything else is a title only above a fuller row that is plainly a header.
    let is_plain_header = |&at: &usize| {
        let names = rows[at].texts();
        rows[at].len() == width
            && names.iter().filter(|name| Value::of(name).is_text()).count() * 4 >= width * 3
            && titles_above_last(&rows[remarks..=at]).is_some()
            && rows[remarks..at].iter().all(|row| has_text(row))
            && header_votes(&rows[at..], markers).is_some_and(|votes| votes > 0)
    };
    (remarks + 1..rows.len().min(MAX_TITLES + 1)).find(is_plain_header).unwrap_or(remarks)
}

/// Whether the first of `rows` names the columns.
fn is_header(rows: &[&RawRow], markers: &[Value]) -> bool {
    let names = rows[0].texts();
    let counts_from = |start| {
        names.len() > 3
            && names
                .iter()
                .zip(start..)
                .all(|(name, number): (_, usize)| *name == number.to_string())
    };
    let by_default = || names.iter().any(|name| Value::unless_marker(name, markers).is_text());
    counts_from(0)
        || counts_from(1)
        || header_votes(rows, markers).map_or_else(by_default, |votes| votes > 0)
}

/// By how many columns the first row is unlike the rest, rather than like it; `None` for a tie.
fn header_votes(rows: &[&RawRow], markers: &[Value]) -> Option<isize> {
    let value = |raw| Value::unless_marker(&cell::text(raw), markers);
    // Files that were joined end to end repeat their header.
    let others = rows[1..].iter().filter(|row| row.text() != rows[0].text()).collect_vec();
    let mut votes = 0;
    for (column, top) in rows[0].cells().map(|raw| value(raw.bytes())).enumerate() {
        let below =
            others.iter().filter(|row| row.len() > column).map(|row| row.cell(column).bytes());
        let spellings: FxHashSet<&[u8]> = below.collect();
        let values: Vec<Value> = spellings
            .iter()
            .map(|raw| value(raw))
            .filter(|value| *value != Value::Missing)
            .collect();
        if top == Value::Missing {
            continue;
        } else if values.contains(&top) || !top.is_text() {
            votes -= 1;
        } else if !values.is_empty() && !values.iter().any(Value::is_text) {
            // Text above numbers or truth values settles it, whatever the other names are.
            return Some(isize::MAX);
        } else if spellings.len() * 2 < rows.len() {
            votes += 1;
        }
    }
    (votes != 0).then_some(votes)
}

/// Reads the declarations of an ARFF file. Only the names count, so the file gives the same
/// result as its rows under a header.
fn arff(mut records: RawRows) -> Result<(Header, RawRows), ReadError> {
    let words = Dialect { separator: b' ', arff: true };
    let (mut typed, mut first) = (Vec::new(), None);
    loop {
        let Some(line) = records.lines.take()?.map(<[u8]>::to_vec) else {
            return Err(
                records.error(None, Cause::Syntax("the ARFF file has no @data line".into()))
            );
        };
        records.pass(&line);
        match split(&line, words).texts().as_slice() {
            [keyword, name, ..] if keyword.eq_ignore_ascii_case("@attribute") => {
                typed.push(name.split_once('{').map_or(name.as_str(), |(name, _)| name).to_owned());
                first.get_or_insert(records.lines.number);
            }
            [keyword, ..] if keyword.eq_ignore_ascii_case("@data") => break,
            _ => {}
        }
    }
    if typed.is_empty() {
        return Err(
            records.error(None, Cause::Syntax("the ARFF file has no @attribute line".into()))
        );
    }
    (records.dialect, records.width) = (Dialect { separator: b',', arff: true }, typed.len());
    Ok((Header::new(typed, first), records))
}
