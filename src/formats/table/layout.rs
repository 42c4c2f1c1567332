//! The top of a table: its separator, the titles above it, and the names of its columns.

use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::cell::{Style, Value};
use super::column::MIN_IDENTIFIERS;
use super::record::{Feed, MAX_COLUMNS, Record, Records};
use super::{Options, arff, cell};
use crate::error::{Cause, ReadError};
use crate::formats::Source;

/// In order of preference: a comma may be a decimal mark, and a space may be padding.
const SEPARATORS: [u8; 5] = *b"\t;,| ";

/// The look ahead ends after this many lines, or after three and this many bytes.
const SAMPLE_ROWS: usize = 200;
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
    pub fn new(typed: Vec<String>, line: Option<u64>) -> Self {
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

    /// Whether the first column has no name where others have, as R and pandas save the names of rows.
    pub fn has_row_names(&self) -> bool {
        self.typed.len() > 2
            && self.typed[0].is_empty()
            && !self.typed[1..].contains(&String::new())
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
/// Given the cells of a record, `recognise` says whether they are the header or a first row of
/// data, if it can tell. That also spares a pipe the wait for more rows.
pub fn open(
    source: Source,
    options: &Options,
    recognise: impl Fn(&[String]) -> Option<bool>,
) -> Result<(Header, Records), ReadError> {
    let mut feed = Feed::new(source);
    let styled = |style: Style| style.with(&options.missing, options.verbatim);
    let sampled = |feed: &Feed| {
        let separator = options.separator.unwrap_or_else(|| separator(feed.text()));
        (separator, sample(feed.text(), separator, SAMPLE_ROWS))
    };
    let mut has_more = true;
    while has_more {
        // Each look starts from the top, so a file is looked at only once it has doubled.
        let wanted = if feed.source().is_whole { 2 * feed.text().len() } else { 0 };
        has_more = feed.extend()?;
        while has_more && feed.text().len() < wanted {
            has_more = feed.extend()?;
        }
        // Comments may be the start of an ARFF file, however many they are.
        let lines = feed.text().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_start);
        let lines = lines.filter(|line| !line.is_empty()).skip_while(|line| line.starts_with(b"%"));
        if lines.clone().take(MAX_TITLES).any(|line| arff::starts_with(line, "@relation")) {
            let mut records = Records::new(feed, styled(Style::new(true, b',')));
            return Ok((arff::header(&mut records)?, records));
        }

        let count = lines.take(SAMPLE_ROWS).count();
        let is_known = || {
            sampled(&feed)
                .1
                .iter()
                .take(MAX_TITLES + 1)
                .any(|row| recognise(&row.texts()).is_some())
        };
        if count == SAMPLE_ROWS
            || count > 3 && feed.text().len() > SAMPLE_BYTES
            || count > 0 && !feed.source().is_whole && is_known()
        {
            break;
        }
    }

    let (separator, rows) = sampled(&feed);
    let mut records = Records::new(feed, styled(Style::new(false, separator)));
    let mut record = Record::default();
    if rows.is_empty() {
        // An open quote may be the cause, which this reports.
        records.next(&mut record, true)?;
        return Err(records.error(None, Cause::Content("the table is empty".into())));
    }
    if rows.iter().any(|row| row.len() > MAX_COLUMNS) {
        let what = "the number of columns".into();
        return Err(records.error(None, Cause::Limit { what, limit: MAX_COLUMNS }));
    }
    let style = &records.style;
    let first = titles(&rows, style);
    let is_named = |&at: &usize| {
        recognise(&rows[at].texts()) == Some(true) && are_titles(&rows[first..at], &rows[at])
    };
    let first = (first..rows.len().min(MAX_TITLES + 1)).find(is_named).unwrap_or(first);
    let rows = &rows[first..];
    let lacks_corner = lacks_corner(rows);
    let told =
        options.header.or(lacks_corner.then_some(true)).or_else(|| recognise(&rows[0].texts()));
    let has_header = told.unwrap_or_else(|| is_header(rows, style));

    while records.line() <= rows[0].line {
        let blanks = records.peek()?.iter().take_while(|&&byte| byte == b'\n').count();
        if !has_header && records.line() + blanks as u64 == rows[0].line
            || !records.next_line(&mut record)?
        {
            break;
        }
        records.pass();
    }
    let mut typed = vec![String::new(); rows[0].len()];
    if has_header {
        typed = lacks_corner.then(String::new).into_iter().chain(rows[0].texts()).collect();
        // A separator that ends the header alone adds no column.
        let below = rows.get(1).map_or(typed.len(), Record::len);
        while typed.len() > below && typed.pop_if(|name| name.is_empty()).is_some() {}
    }
    records.width = typed.len();
    Ok((Header::new(typed, has_header.then_some(rows[0].line)), records))
}

/// The first records of `text` that are not empty, up to a fault.
fn sample(text: &[u8], separator: u8, most: usize) -> Vec<Record> {
    let mut records =
        Records::new(Feed::new(Source::from_text("", text)), Style::new(false, separator));
    let next = || {
        let mut record = Record::default();
        records.next_line(&mut record).ok()?.then_some(record)
    };
    std::iter::from_fn(next).filter(|record| !record.is_empty()).take(most).collect()
}

/// The separator that gives most records the same number of cells.
fn separator(text: &[u8]) -> u8 {
    let score = |&separator: &u8| {
        let rows = sample(text, separator, 2 * MAX_TITLES);
        // A wrong separator cuts through quoted cells.
        let is_whole = |raw: &[u8]| raw.iter().filter(|&&byte| byte == b'"').count() % 2 == 0;
        let split = rows.iter().filter(|row| row.len() > 1);
        let agreeing = |widths: HashMap<usize, usize>| widths.into_values().max().unwrap_or(0);
        let share = |count: usize| 1000 * count / rows.len().max(1);
        let all = share(agreeing(split.clone().counts_by(Record::len)));
        let whole = share(agreeing(
            split.filter(|row| row.cells.iter().all(is_whole)).counts_by(Record::len),
        ));
        // Spaces are in names and titles too, so they count only if nothing else does.
        (all > 333, all > 0 && separator != b' ', all + whole)
    };
    let scored = SEPARATORS
        .iter()
        .rev()
        .filter(|&separator| text.contains(separator))
        .map(|separator| (score(separator), *separator));
    scored
        .filter(|&((.., share), _)| share > 0)
        .max_by_key(|&(score, _)| score)
        .map_or(b',', |(_, separator)| separator)
}

fn filled(row: &Record) -> usize {
    row.cells.iter().filter(|raw| !cell::text(raw).is_empty()).count()
}

/// Whether the rows `above` all have fewer cells than `header`, and so can be titles.
fn are_titles(above: &[Record], header: &Record) -> bool {
    above.iter().all(|row| filled(row) < filled(header))
}

/// Whether the first of `rows` names every column but that of the rows' own names, as R writes it.
fn lacks_corner(rows: &[Record]) -> bool {
    let (top, below) = (&rows[0], &rows[1..]);
    let names = below.iter().map(|row| cell::text(&row.cells[0])).collect_vec();
    let counts_up = names.iter().zip(1..).all(|(name, number)| name.parse() == Ok(number));
    let are_numbers = names.iter().all(|name| name.parse::<u64>().is_ok());
    let are_words = names.iter().all(|name| Value::of(name).is_text());
    top.len() > 1
        && below.iter().all(|row| row.len() == top.len() + 1)
        && below.iter().any(|row| !row.cells[top.len()].trim_ascii().is_empty())
        && top.texts().iter().any(|name| Value::of(name).is_text())
        && names.iter().all_unique()
        && (names.len() > 1 && (counts_up || are_words)
            || are_numbers && names.len() >= MIN_IDENTIFIERS)
}

/// The number of rows above the table.
fn titles(rows: &[Record], style: &Style) -> usize {
    let widths = rows.iter().counts_by(Record::len);
    let width =
        widths.into_iter().map(|(width, uses)| (uses, width)).max().map_or(0, |(_, width)| width);
    let has_text =
        |row: &Record| row.cells[0].is_empty() || Value::of(&cell::text(&row.cells[0])).is_text();
    let is_comment =
        |row: &Record| row.cells[0].starts_with(b"#") || row.cells[0].starts_with(b"%");
    let is_plain_header = |at: usize| {
        rows[at].len() == width
            && rows[at].texts().iter().filter(|name| Value::of(name).is_text()).count() * 4
                >= width * 3
            && header_votes(&rows[at..], style).is_some_and(|votes| votes > 0)
    };
    let comments = rows.iter().take_while(|row| is_comment(row)).count();
    // A name may start like a comment, as in `% off`. It is one if the header follows.
    let is_followed = (1..rows.len()).contains(&comments) && is_plain_header(comments);
    let is_remark = |row: &&Record| match is_comment(row) {
        true => is_followed || row.len() != width,
        false => row.len() != width && filled(row) == 1 && has_text(row),
    };
    let remarks = rows.iter().take_while(is_remark).count().min(rows.len() - 1);
    // Anything else is a title only above a fuller row that is plainly a header.
    let is_under_titles = |&at: &usize| {
        let above = &rows[remarks..at];
        above.iter().all(|row| has_text(row) || row.len() == 1)
            && are_titles(above, &rows[at])
            && is_plain_header(at)
    };
    (remarks + 1..rows.len().min(MAX_TITLES + 1)).find(is_under_titles).unwrap_or(remarks)
}

/// Whether the first of `rows` names the columns.
fn is_header(rows: &[Record], style: &Style) -> bool {
    let names = rows[0].texts();
    // These are the names that pandas makes up, perhaps after its index and before a label.
    let counts_from = |start| {
        let names = &names[usize::from(names[0].is_empty())..];
        names.len() > 3
            && names
                .iter()
                .zip(start..)
                .all(|(name, number): (_, usize)| *name == number.to_string())
    };
    let by_default =
        || names.iter().any(|name| shown(name, style).is_some_and(|value| value.is_text()));
    counts_from(0)
        || counts_from(1)
        || header_votes(rows, style).map_or_else(by_default, |votes| votes > 0)
}

/// The value of a cell that is not missing in any style.
fn shown(text: &str, style: &Style) -> Option<Value> {
    let value = style.number(text).map_or_else(|| Value::of(text), Value::Number);
    (value != Value::Missing && !style.is_marker(text, &value)).then_some(value)
}

/// By how many columns the first row is unlike the rest, rather than like it; `None` for a tie.
fn header_votes(rows: &[Record], style: &Style) -> Option<isize> {
    let value = |raw| shown(&cell::text(raw), style);
    // Files that were joined end to end repeat their header.
    let others = rows[1..].iter().filter(|row| row.cells != rows[0].cells).collect_vec();
    let mut votes = 0;
    for (column, top) in rows[0].cells.iter().enumerate() {
        let Some(top) = value(top) else { continue };
        if !top.is_text() {
            votes -= 1;
            continue;
        }
        let spellings: FxHashSet<&[u8]> =
            others.iter().filter_map(|row| row.cells.get(column)).collect();
        let values: Vec<Value> = spellings.iter().filter_map(|raw| value(raw)).collect();
        if values.contains(&top) {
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
