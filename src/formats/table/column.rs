//! What a column is, by its declaration or else by the values in it.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::arff::Declaration;
use super::cell;
use super::cell::{Style, Value};
use super::cells::{Cells, MAX_SPELLINGS, MAX_VALUES, Store};
use super::coding::{Kind, Target};
use super::decode::Decoder;
use super::layout::listed;
use crate::error::Cause;

/// The most whole numbers that are taken for codes, such as months, rather than for a measurement.
const MAX_CODES: usize = 12;

/// Fewer values than this can all differ by chance.
pub const MIN_IDENTIFIERS: usize = 6;

/// A cause, and its line if it has one.
pub type Fault = (Option<u64>, Cause);

/// Why a column is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// It tells the rows apart.
    Identifier,
    /// It holds measurements, where the job has no use for cuts.
    Continuous,
    /// It holds measurements, and text that is no marker of a missing cell.
    Mixed,
    /// It has more than 255 values.
    TooManyValues,
    /// The options say so.
    Ignored,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Identifier => f.write_str("identifier"),
            Self::Continuous => f.write_str("continuous"),
            Self::Mixed => f.write_str("numbers and text"),
            Self::TooManyValues => write!(f, "over {MAX_VALUES} values"),
            Self::Ignored => f.write_str("ignored"),
        }
    }
}

/// A value, as it was first typed and on which line.
pub struct Entry {
    pub value: Value,
    pub text: String,
    pub number: Option<f64>,
    pub line: u64,
}

/// The distinct values of a column.
pub struct Values<'a> {
    cells: &'a Cells,
    declaration: Option<&'a Declaration>,
    style: &'a Style,
    /// In increasing order. Where the cells are kept as numbers, only the first of those are here.
    pub entries: Vec<Entry>,
    /// The spellings of each value that has several.
    pub merged: Vec<Vec<String>>,
}

impl<'a> Values<'a> {
    pub fn new(cells: &'a Cells, declaration: Option<&'a Declaration>, style: &'a Style) -> Self {
        let typed = cells
            .spellings
            .iter()
            .filter_map(|spelling| Some((spelling.text.as_ref()?, spelling.number, spelling.line)));
        let declared = declaration
            .iter()
            .flat_map(|declared| declared.values())
            .map(|text| (text, style.number(text), u64::MAX));
        let entry = |(text, number, line): (&String, _, _)| {
            Some(Entry { value: style.value(text)?, text: text.clone(), number, line })
        };
        let mut all =
            typed.chain(declared).unique_by(|&(text, ..)| text).filter_map(entry).collect_vec();
        // The same declarations give the same order, whichever rows follow.
        all.sort_by(|a, b| {
            a.value.order(&b.value).then_with(|| {
                if style.is_exact() { a.text.cmp(&b.text) } else { a.line.cmp(&b.line) }
            })
        });

        let is_exact = style.is_exact() && declaration != Some(&Declaration::Numeric);
        let are_alike = |a: &Entry, b: &Entry| !is_exact && a.value == b.value;
        let spellings =
            |alike: &[Entry]| alike.iter().map(|entry| entry.text.clone()).collect_vec();
        let mut merged = all.chunk_by(are_alike).map(spellings).collect_vec();
        if !is_exact && cell::are_truth_values(all.iter().map(|entry| &entry.value)) {
            let meaning =
                |truth| all.iter().filter(move |entry| entry.value.truth() == Some(truth));
            merged = [false, true]
                .map(|truth| meaning(truth).map(|entry| entry.text.clone()).collect())
                .into();
        }
        // Among very many numbers, `2.5` beside `2.50` is no pair of codes.
        let is_measurement =
            matches!(cells.store, Store::Numbers(_)) || declaration == Some(&Declaration::Numeric);
        merged.retain(|spellings| spellings.len() > 1 && !is_measurement);
        all.dedup_by(|a, b| are_alike(a, b));
        Self { cells, declaration, style, entries: all, merged }
    }

    /// Whether [`kind`](Self::kind) is Boolean. Many values are not even looked at.
    fn is_boolean(&self) -> bool {
        (self.entries.len() <= 2 || self.entries.iter().all(|entry| entry.value.truth().is_some()))
            && matches!(self.kind(), Kind::Boolean { .. })
    }

    fn has_numbers_only(&self) -> bool {
        self.entries.iter().all(|entry| entry.number.is_some())
    }

    /// Whether the entries are not all of the values.
    fn is_cut_short(&self) -> bool {
        matches!(self.cells.store, Store::Numbers(_) | Store::Overflowed(_))
    }

    /// The least of the numbers, if they are whole, all different and leave no gap.
    fn counts_from(&self) -> Option<f64> {
        let numbers = match &self.cells.store {
            Store::Numbers(numbers) => numbers.clone(),
            _ => self.entries.iter().map(|entry| entry.number).collect::<Option<_>>()?,
        };
        let (least, most) = numbers.iter().copied().minmax().into_option()?;
        let is_run =
            numbers.len() == self.cells.len() && most - least == (numbers.len() - 1) as f64;
        (is_run
            && numbers.iter().all(|number| number.fract() == 0.0)
            && numbers.iter().map(|number| number.to_bits()).all_unique())
        .then_some(least)
    }

    fn are_distinct(&self) -> bool {
        self.entries.len() * 10 >= self.cells.len() * 9
    }

    /// Whether most values are numbers, of a kind that is measured and not a code.
    pub fn is_measured(&self) -> bool {
        let (count, numbers) = (
            self.entries.len(),
            self.entries.iter().filter_map(|entry| entry.number).collect_vec(),
        );
        let span = numbers.iter().minmax().into_option().map_or(0.0, |(least, most)| most - least);
        let is_scattered = numbers.len() == count
            && match (count > 3, self.are_distinct()) {
                (true, true) => span >= count as f64,
                (false, false) => false,
                _ => span > 2.0 * MAX_CODES as f64,
            };
        match self.declaration {
            Some(Declaration::Numeric) => {
                self.is_cut_short() || numbers.iter().any(|number| ![0.0, 1.0].contains(number))
            }
            Some(_) => false,
            None if self.is_boolean() => false,
            // Taken verbatim, `1.1` and `1.10` are two codes.
            None if !self.is_cut_short()
                && self
                    .entries
                    .array_windows()
                    .any(|[a, b]| a.number.is_some() && a.value == b.value) =>
            {
                false
            }
            None => {
                2 * numbers.len() > count
                    && (count > MAX_CODES
                        || is_scattered
                        || numbers.iter().any(|number| number.fract() != 0.0))
            }
        }
    }

    /// Whether a column called `name` tells the rows apart. `is_first` is about its place.
    pub fn is_identifier(&self, name: &str, is_first: bool) -> bool {
        let (count, name) = (self.entries.len(), cell::folded(name));
        let word = name.rsplit([' ', '_', '-', '.']).next().unwrap_or_default();
        if self.is_boolean() {
            return count == self.cells.len() && name == "id";
        }
        let is_index = ["name", "index", "row"].contains(&name.as_str());
        let is_serial =
            is_index || ["", "serial", "no", "nr", "number", "#", "case"].contains(&word);
        let is_many = count >= MIN_IDENTIFIERS || is_index;
        match self.declaration {
            _ if word == "id" => true,
            Some(Declaration::Nominal(_)) => {
                self.are_distinct() && count > 2 * MAX_CODES && !self.has_numbers_only()
            }
            // Ages and years count up too, though seldom from 1 and in the first column.
            _ if self.has_numbers_only() => {
                is_many
                    && (is_serial || is_first)
                    && self.counts_from().is_some_and(|least| is_serial || least <= 1.0)
            }
            _ => is_many && self.are_distinct() && !self.is_measured(),
        }
    }

    /// The first text in the column that is no number.
    pub fn first_word(&self) -> Option<&Entry> {
        self.entries.iter().filter(|entry| entry.number.is_none()).min_by_key(|entry| entry.line)
    }

    /// The first cell that the column's declaration rules out.
    pub fn undeclared(&self, name: &str) -> Option<Fault> {
        let declaration = self.declaration?;
        let is_complete = !declaration.values().is_empty()
            && self.entries.len()
                == declaration
                    .values()
                    .iter()
                    .filter(|text| self.style.value(text).is_some())
                    .count();
        let typed = self.entries.iter().filter(|_| !is_complete).sorted_by_key(|entry| entry.line);
        typed.into_iter().find_map(|entry| {
            Some((Some(entry.line), declaration.rules_out(name, &entry.text, entry.number)?))
        })
    }

    /// Whether [`kind`](Self::kind) would have too many attributes.
    pub fn has_too_many(&self) -> bool {
        self.is_cut_short() || self.entries.len() > MAX_VALUES
    }

    /// The column with an attribute for each value, or one for two.
    pub fn kind(&self) -> Kind {
        let text = |entry: &Entry| entry.text.clone();
        let truths = self.entries.iter().map(|entry| entry.value.truth());
        if cell::are_truth_values(self.entries.iter().map(|entry| &entry.value))
            && (!self.style.is_exact() || truths.clone().all_unique())
        {
            let spelling = |truth| {
                let entries =
                    self.entries.iter().filter(|entry| entry.value.truth() == Some(truth));
                entries.min_by_key(|entry| entry.line).map(text)
            };
            return Kind::Boolean { zero: spelling(false), one: spelling(true) };
        }
        match self.entries.as_slice() {
            [only] => Kind::Boolean { zero: None, one: Some(text(only)) },
            [lesser, greater] => {
                Kind::Boolean { zero: Some(text(lesser)), one: Some(text(greater)) }
            }
            entries => Kind::Categorical { values: entries.iter().map(text).collect() },
        }
    }

    /// The only text among numbers or truth values, if there is just one.
    pub fn stray(&self) -> Option<&Entry> {
        let texts =
            self.entries.iter().filter(|entry| entry.value.is_text() && entry.number.is_none());
        texts.exactly_one().ok().filter(|_| self.entries.len() > 2)
    }

    /// The column as the target. Unless `is_categorical`, fractions are not taken for classes.
    pub fn target(
        &self,
        name: &str,
        number: usize,
        positive: Option<&str>,
        is_categorical: bool,
    ) -> Result<Target, Cause> {
        let target = |positive, negative, others| Target {
            name: name.to_owned(),
            number,
            positive,
            negative,
            others,
            classes: Vec::new(),
        };
        if self.is_cut_short() {
            let what = format!(
                "the number of values of the target {name:?} (the option `target` names another)"
            );
            return Err(Cause::Limit { what, limit: MAX_SPELLINGS });
        }
        let (kind, texts) =
            (self.kind(), || listed(&self.entries.iter().map(|entry| &entry.text).collect_vec()));
        let find = |wanted: &str| {
            let absent = || {
                format!(
                    "the option `positive` {wanted:?} is no value of the target {name:?}, which has {}",
                    texts()
                )
            };
            Decoder::new(&kind, &[])
                .find(wanted, &Style::default())
                .ok_or_else(|| Cause::Content(absent()))
        };
        let has_fractions = self
            .entries
            .iter()
            .filter_map(|entry| entry.number)
            .any(|number| number.fract() != 0.0);
        Ok(match (kind.values(), positive.map(find).transpose()?) {
            (values, index) if values.len() == 2 => {
                let index = index.unwrap_or(1);
                target(values[index].clone(), values[1 - index].clone(), false)
            }
            (values, Some(index)) => {
                target(values[index].clone(), format!("not {}", values[index]), true)
            }
            (values, None)
                if has_fractions
                    && values.len() > MAX_CODES
                    && self.is_measured()
                    && !is_categorical =>
            {
                return Err(Cause::Content(format!(
                    "the target {name:?} holds measurements, such as {}; name another column with the option `target`, or take its {} values for classes with the option `categorical`",
                    values[0],
                    values.len()
                )));
            }
            (classes, None) => Target { classes, ..target(String::new(), String::new(), false) },
        })
    }
}
