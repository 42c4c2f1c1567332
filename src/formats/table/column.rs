//! What a column is, judged by the values in it.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::cell::Value;
use super::layout::listed;
use super::spellings::{MAX_VALUES, Spellings};
use super::{Kind, Target, cell};
use crate::error::Cause;

/// The most whole numbers that are taken for codes, such as months, rather than for a measurement.
const MAX_CODES: usize = 12;

/// Fewer values than this can all differ by chance.
const MIN_IDENTIFIERS: usize = 6;

/// A cause, and its line if it has one.
pub type Fault = (Option<u64>, Cause);

/// Why a column is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// It tells the rows apart.
    Identifier,
    /// It holds measurements.
    Continuous,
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
            Self::TooManyValues => write!(f, "over {MAX_VALUES} values"),
            Self::Ignored => f.write_str("ignored"),
        }
    }
}

/// A value, as it was first typed and on which line.
pub struct Entry {
    pub value: Value,
    pub text: String,
    pub line: u64,
}

/// The distinct values of a column, in increasing order.
pub struct Values {
    pub entries: Vec<Entry>,
    overflowed: bool,
}

impl Values {
    pub fn new(spellings: &Spellings, markers: &[Value]) -> Self {
        let entry = |(text, line): &(String, u64)| Entry {
            value: Value::unless_marker(text, markers),
            text: text.clone(),
            line: *line,
        };
        let entries =
            spellings.texts.iter().map(entry).filter(|entry| entry.value != Value::Missing);
        let sorted = entries.sorted_by(|a, b| a.value.order(&b.value));
        Self {
            entries: sorted.dedup_by(|a, b| a.value == b.value).collect(),
            overflowed: spellings.overflowed,
        }
    }

    fn values(&self) -> impl Iterator<Item = &Value> + Clone {
        self.entries.iter().map(|entry| &entry.value)
    }

    /// Why a column called `name`, in a table of `rows` rows, is no attribute.
    pub fn unusable(&self, name: &str, rows: usize) -> Option<Reason> {
        let count = self.entries.len();
        if matches!(self.kind(), Kind::Boolean { .. }) && !self.overflowed {
            return (count == rows && name.eq_ignore_ascii_case("id"))
                .then_some(Reason::Identifier);
        }
        let numbers: Vec<f64> = self.values().filter_map(Value::number).collect();
        let whole = numbers.iter().all(|number| number.fract() == 0.0);
        // Digits in groups, as in 1,234.5, are a number in any locale, though not the same one.
        let is_grouped = |entry: &&Entry| {
            entry.value.is_text()
                && entry
                    .text
                    .chars()
                    .all(|c| c.is_ascii_digit() || c.is_whitespace() || ",.'".contains(c))
        };
        let numeric = (numbers.len() + self.entries.iter().filter(is_grouped).count()) * 2 > count;
        let counts_up = whole
            && numbers.len() == count
            && numbers[count - 1] - numbers[0] == (count - 1) as f64;
        // An overflowed column is judged by how soon its values ran past the limit.
        let lines = self.entries.iter().map(|entry| entry.line).minmax().into_option();
        let rows = lines
            .filter(|_| self.overflowed)
            .map_or(rows, |(first, last)| (last - first + 1) as usize);
        let distinct = count * 10 >= rows * 9;
        let name = cell::folded(name);
        let named_id = name.rsplit([' ', '_', '-', '.']).next() == Some("id");
        let may_be_id =
            count >= MIN_IDENTIFIERS || ["name", "index", "row"].contains(&name.as_str());
        if named_id || distinct && may_be_id && (!numeric || counts_up) {
            Some(Reason::Identifier)
        } else if numeric && (!whole || count > MAX_CODES || distinct && count > 3 && !counts_up) {
            Some(Reason::Continuous)
        } else {
            self.overflowed.then_some(Reason::TooManyValues)
        }
    }

    pub fn kind(&self) -> Kind {
        let text = |entry: &Entry| entry.text.clone();
        if cell::are_truth_values(self.values()) {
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
        let texts = self.entries.iter().filter(|entry| entry.value.is_text());
        texts.exactly_one().ok().filter(|_| self.entries.len() > 2)
    }

    /// The column as the target. An error comes with the line of the value that is one too many.
    pub fn target(
        &self,
        name: &str,
        number: usize,
        positive: Option<&str>,
    ) -> Result<Target, Fault> {
        let target = |positive, negative, others| Target {
            name: name.to_owned(),
            number,
            positive,
            negative,
            others,
        };
        let texts = listed(&self.entries.iter().map(|entry| &entry.text).collect_vec());
        if self.overflowed {
            let what = format!(
                "the number of values of the target {name:?} (the option `target` names another)"
            );
            return Err((None, Cause::Limit { what, limit: MAX_VALUES }));
        }
        let (kind, wanted) = (self.kind(), positive.map(Value::of));
        let absent = || {
            let positive = positive.unwrap_or_default();
            (
                None,
                Cause::Content(format!(
                    "the option `positive` {positive:?} is no value of the target {name:?}, which has {texts}"
                )),
            )
        };
        match (&kind, wanted) {
            (Kind::Boolean { zero, one }, wanted) => {
                let index = wanted
                    .map_or(Some(1), |wanted| kind.decoder().index(&wanted))
                    .ok_or_else(absent)?;
                let [zero, one] = Kind::spellings(zero, one);
                let (positive, negative) = if index == 1 { (one, zero) } else { (zero, one) };
                Ok(target(positive, negative, false))
            }
            (Kind::Categorical { values }, Some(wanted)) => {
                let positive = &values[kind.decoder().index(&wanted).ok_or_else(absent)?];
                Ok(target(positive.clone(), format!("not {positive}"), true))
            }
            (Kind::Categorical { values }, None) => {
                let third = self.entries.iter().map(|entry| entry.line).sorted().nth(2);
                let cause = format!(
                    "the target {name:?} has {} values: {texts}; name the one to predict with the option `positive`, or another column with the option `target`",
                    values.len()
                );
                Err((third, Cause::Content(cause)))
            }
        }
    }
}
