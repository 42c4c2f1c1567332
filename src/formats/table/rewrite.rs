//! A table written back as it came, with its targets filled in or with more columns.

use std::io;
use std::io::Write;
use std::ops::Range;

use itertools::Itertools;

use super::arff::Declaration;
use super::cell;
use super::cell::Value;
use super::decode::{Level, Reader};
use super::record::{Record, Records};
use super::stream::Stream;
use crate::logic::{Label, Truth};

/// The text of a batch, and the places in it that may change.
pub struct Text {
    text: Vec<u8>,
    rows: Vec<Places>,
    /// The length of what stands above the first row, until that is handed out.
    head: Option<usize>,
    /// The same while it is in `text`.
    head_here: Option<usize>,
}

struct Places {
    /// The cell of a missing target.
    gap: Option<Range<usize>>,
    /// The separators after the last cell, if any, which further cells replace.
    end: Range<usize>,
    /// Whether it is a sparse row of ARFF.
    is_sparse: bool,
}

impl Text {
    pub fn new(head: Option<usize>) -> Self {
        Self { text: Vec::new(), rows: Vec::new(), head, head_here: None }
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.rows.clear();
        self.head_here = None;
    }

    /// Takes over the lines that are no rows.
    fn take_passed(&mut self, records: &mut Records) {
        self.head_here = self.head.take().or(self.head_here);
        self.text.append(&mut records.passed);
    }

    /// Adds the row that was read last, whose target is missing if it is given as `gap`.
    pub fn push(&mut self, records: &mut Records, record: &Record, gap: Option<usize>) {
        self.take_passed(records);
        let (start, text) = (self.text.len(), records.text());
        let last = || records.span(record, records.width - 1).end;
        let end = match record.brace {
            Some(brace) => brace..brace,
            None if records.style.is_arff => last()..last(),
            None if record.len() > records.width => last()..text.len(),
            None => text.len()..text.len(),
        };
        let gap = gap.map(|column| records.span(record, column)).filter(|_| {
            record.brace.is_none() || gap.is_some_and(|at| !record.spans[at].is_empty())
        });
        let gap = gap.map(|span| {
            start + span.end - text[span.clone()].trim_ascii_start().len()..start + span.end
        });
        self.rows.push(Places {
            gap,
            end: start + end.start..start + end.end,
            is_sparse: record.brace.is_some(),
        });
        self.text.extend_from_slice(text);
        self.text.push(b'\n');
    }
}

/// What to change in a table.
pub enum Edit<'a> {
    /// Each row's label, for its target if that is missing.
    Fill(&'a [Option<Label>]),
    /// Each row's label and the reason for it, for two more columns.
    Annotate(&'a [Option<Label>], &'a [String]),
}

impl Stream {
    /// Writes the last batch as it came, except that a missing target becomes the row's entry in
    /// `values` where that is 0 or 1. A table without the target gains it as a last column.
    /// Returns the number of targets filled in.
    ///
    /// # Errors
    /// If writing fails.
    pub fn fill(&self, values: &[Truth], out: &mut (impl Write + ?Sized)) -> io::Result<usize> {
        self.rewrite(
            &Edit::Fill(&values.iter().map(|value| value.known().map(Label::from)).collect_vec()),
            out,
        )
    }

    /// Writes what follows the last row, after [`fill`](Self::fill) has written every batch.
    ///
    /// # Errors
    /// If writing fails.
    pub fn finish(&mut self, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
        self.finish_with(&Edit::Fill(&[]), out)
    }

    pub(crate) fn finish_with(
        &mut self,
        edit: &Edit<'_>,
        out: &mut (impl Write + ?Sized),
    ) -> io::Result<()> {
        self.text.clear();
        self.text.take_passed(&mut self.records);
        self.rewrite(edit, out).map(drop)
    }

    /// Writes the last batch with `edit`. Returns the number of labels that it wrote.
    pub(crate) fn rewrite(
        &self,
        edit: &Edit<'_>,
        out: &mut (impl Write + ?Sized),
    ) -> io::Result<usize> {
        let (Text { text, rows, head_here, .. }, words) = (&self.text, self.words(edit));
        let separator = char::from(self.records.style.separator);
        let mut written = 0;
        let mut replace = |place: Range<usize>, new: &str| {
            out.write_all(&text[std::mem::replace(&mut written, place.end)..place.start])?;
            out.write_all(new.as_bytes())
        };
        if let Some(end) = *head_here {
            let (at, names) = self.declare(edit, &words, &text[..end]);
            replace(at..at, &names)?;
        }

        let (Edit::Fill(labels) | Edit::Annotate(labels, _)) = *edit;
        let mut count = 0;
        for (row, Places { gap, end, is_sparse }) in rows.iter().enumerate() {
            let word =
                labels.get(row).and_then(|&label| words.get(usize::from(label?))?.as_deref());
            let cell = |offset: usize, cell: &str| match is_sparse {
                true if offset == 0 && text[..end.start].trim_ascii_end().ends_with(b"{") => {
                    format!("{} {cell}", self.records.width)
                }
                true => format!(",{} {cell}", self.records.width + offset),
                false => format!("{separator}{cell}"),
            };
            match (edit, gap, word) {
                (Edit::Annotate(_, reasons), ..) => {
                    let reason = self.quoted(reasons.get(row).map_or("", String::as_str));
                    replace(end.clone(), &(cell(0, word.unwrap_or("?")) + &cell(1, &reason)))?;
                }
                _ if !self.has_target() => replace(end.clone(), &cell(0, word.unwrap_or("?")))?,
                (_, Some(gap), Some(word)) => replace(gap.clone(), word)?,
                _ => continue,
            }
            count += usize::from(word.is_some());
        }
        replace(text.len()..text.len(), "").map(|()| count)
    }

    /// The text that names the columns which `edit` adds, and its place in the `head` of the table.
    fn declare(&self, edit: &Edit<'_>, words: &[Option<String>], head: &[u8]) -> (usize, String) {
        let classes = format!("{{{}}}", words.iter().flatten().join(","));
        let unused = |name: &str| {
            let names =
                [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}_{number}")));
            names.into_iter().find(|name| !self.header.names.contains(name)).unwrap_or_default()
        };
        let added = match edit {
            Edit::Annotate(..) => {
                vec![(unused("prediction"), classes), (unused("reason"), "string".into())]
            }
            Edit::Fill(_) if self.has_target() => Vec::new(),
            Edit::Fill(_) => vec![(self.target().name.clone(), classes)],
        };
        let added = added.into_iter().map(|(name, kind)| (self.quoted(&name), kind));
        if self.records.style.is_arff {
            return (
                head.len(),
                added.map(|(name, kind)| format!("@attribute {name} {kind}\n")).collect(),
            );
        }
        let separator = self.records.style.separator;
        // A separator that ends the header alone is no column, so the names go before it.
        let spare = if self.header.typed.last().is_some_and(String::is_empty) {
            0
        } else {
            head.iter().rev().skip(1).take_while(|&&byte| byte == separator).count()
        };
        (
            head.len() - 1 - spare,
            added.map(|(name, _)| format!("{}{name}", char::from(separator))).collect(),
        )
    }

    /// The cell for each label, in the table's own spelling if it has one. `None` if its
    /// declaration has no such value.
    fn words(&self, edit: &Edit<'_>) -> Vec<Option<String>> {
        let values = self.target().values();
        // Delimited text has no way to write a class that looks like a missing cell.
        let own =
            |text: &String| self.records.style.text(text.as_bytes()).map(|_| self.quoted(text));
        let (Some(column), Edit::Fill(_)) = (&self.target, edit) else {
            return values.iter().map(own).collect();
        };
        let declared = column.declaration.as_ref().map_or(&[][..], Declaration::values);
        let seen = column.cells.spellings.iter().filter_map(|spelling| spelling.text.clone());
        let opposites =
            seen.clone().filter_map(|text| cell::opposite(&text)).filter(|_| declared.is_empty());

        let mut reader =
            Reader::new(column.reader.link.clone(), column.reader.style.clone(), declared);
        let mut spellings = vec![Vec::new(); values.len()];
        for text in declared.iter().cloned().chain(seen).chain(opposites).unique() {
            if let Level::At(label) = reader.level(&text, None)
                && label < values.len()
            {
                spellings[label].push(text);
            }
        }
        let word =
            |(label, (value, spellings)): (usize, (&String, &Vec<String>))| match &spellings[..] {
                [only] if !declared.is_empty() => Some(self.quoted(only)),
                // Where 0 stands for all the other values, none of them spells it.
                [first, ..] if reader.link.others != Some(label) => Some(self.quoted(first)),
                _ if column.declaration == Some(Declaration::Numeric)
                    && cell::plain_number(value.as_bytes()).is_none() =>
                {
                    Value::of(value).truth().map(|truth| u8::from(truth).to_string())
                }
                _ => own(value).filter(|_| declared.is_empty()),
            };
        values.iter().zip(&spellings).enumerate().map(word).collect()
    }

    /// `text` as a cell of this table.
    fn quoted(&self, text: &str) -> String {
        let style = &self.records.style;
        if style.is_arff {
            let is_plain = !["", "?"].contains(&text)
                && !text.contains(|symbol: char| symbol <= ' ' || ",'\"%{}\\".contains(symbol));
            let escaped = || {
                text.replace('\\', r"\\")
                    .replace('\'', r"\'")
                    .replace('\n', r"\n")
                    .replace('\r', r"\r")
            };
            return if is_plain { text.to_owned() } else { format!("'{}'", escaped()) };
        }
        let text = if cell::is_signed_word(text) { text } else { &cell::inert(text) };
        let is_plain = !text.contains([style.separator.into(), '"', '\n', '\r', '\t'])
            && !(text.is_empty() && style.separator == b' ');
        if is_plain { text.to_owned() } else { format!("\"{}\"", text.replace('"', "\"\"")) }
    }
}
