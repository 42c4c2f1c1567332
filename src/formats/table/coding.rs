//! How the columns of a table became attributes, and the way back to its own words.

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::cell;
use super::cell::Value;
use crate::formats::Names;
use crate::logic::{Domain, Formula, Lit, Var};

/// The columns behind the attributes of a sample. The default stands for rows that came from no table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coding {
    /// Whether the table named its columns.
    pub header: bool,
    /// The number of columns that it had, used or not.
    pub width: usize,
    /// The columns that became attributes, in the order of the attributes.
    pub columns: Vec<Column>,
    /// The column of the labels.
    pub target: Option<Target>,
    /// The markers of a missing cell beyond the usual ones.
    pub missing: Vec<String>,
}

/// A column that became one attribute or several.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    /// Its name, or `cN` for column N.
    pub name: String,
    /// Its place in the table, counting from 1.
    pub number: usize,
    /// Its values.
    #[serde(flatten)]
    pub kind: Kind,
}

/// The values of a column, as they were typed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Kind {
    /// One attribute.
    Boolean {
        /// The value that is 0, if it occurred.
        zero: Option<String>,
        /// The value that is 1, if it occurred.
        one: Option<String>,
    },
    /// An attribute a value. A missing cell stands for exactly one of them.
    Categorical {
        /// The values, in the order of their attributes.
        values: Vec<String>,
    },
}

/// The column of the labels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    /// Its name, or `cN` for column N.
    pub name: String,
    /// Its place in the table, counting from 1.
    pub number: usize,
    /// The value that is 1.
    pub positive: String,
    /// The value that is 0, or a phrase for all the others.
    pub negative: String,
    /// Whether every value but the positive one is 0.
    pub others: bool,
}

impl Kind {
    /// The number of attributes.
    pub fn width(&self) -> usize {
        match self {
            Self::Boolean { .. } => 1,
            Self::Categorical { values } => values.len(),
        }
    }

    /// The words for 0 and 1, made up for a value that did not occur.
    pub(super) fn spellings(zero: &Option<String>, one: &Option<String>) -> [String; 2] {
        let other = |known: &Option<String>, digit: &str| match known {
            Some(text) if Value::of(text).truth().is_none() => format!("not {text}"),
            _ => digit.to_owned(),
        };
        [
            zero.clone().unwrap_or_else(|| other(one, "0")),
            one.clone().unwrap_or_else(|| other(zero, "1")),
        ]
    }

    pub(super) fn decoder(&self) -> Decoder {
        match self {
            Self::Boolean { zero, one } => {
                let values = Self::spellings(zero, one).map(|text| Value::of(&text));
                let by_truth = values.iter().map(Value::truth).eq([Some(false), Some(true)]);
                Decoder { values: values.into(), by_truth }
            }
            Self::Categorical { values } => Decoder {
                values: values.iter().map(|text| Value::of(text)).collect(),
                by_truth: false,
            },
        }
    }
}

impl Target {
    /// The label that a value other than a missing one stands for.
    pub(super) fn label(&self, value: &Value) -> Option<bool> {
        let [negative, positive] = [&self.negative, &self.positive].map(|text| Value::of(text));
        if self.others || *value == positive || *value == negative {
            return Some(*value == positive);
        }
        let is_boolean = cell::are_truth_values([&negative, &positive].into_iter());
        is_boolean.then_some(value.truth()? == positive.truth()?)
    }
}

/// Finds a value among those of a [`Kind`].
pub(super) struct Decoder {
    values: Vec<Value>,
    /// Whether any spelling of false and true will do.
    by_truth: bool,
}

impl Decoder {
    /// 0 or 1 for a Boolean column, and else the place among the values.
    pub fn index(&self, value: &Value) -> Option<usize> {
        if self.by_truth {
            return value.truth().map(usize::from);
        }
        self.values.iter().position(|known| known == value)
    }

    /// The place of another spelling of the same truth value. Two initials may be codes, and never match.
    pub fn synonym(&self, value: &Value) -> Option<usize> {
        let is_initial = |value: &Value| matches!(value, Value::Word(word) if word.len() == 1);
        let are_alike = |known: &Value| {
            known.truth() == value.truth()
                && !(is_initial(known) && is_initial(value))
                && known.number().zip(value.number()).is_none()
        };
        self.values.iter().position(are_alike).filter(|_| value.truth().is_some())
    }
}

impl Column {
    /// The name of the test for `value`.
    fn test(&self, value: &str) -> String {
        format!("{}={value}", self.name)
    }

    /// The name of each attribute. A column of 0s and 1s goes by its name alone.
    fn attribute_names(&self) -> Vec<String> {
        match &self.kind {
            Kind::Categorical { values } => values.iter().map(|value| self.test(value)).collect(),
            Kind::Boolean { zero, one } => match Kind::spellings(zero, one) {
                [zero, one] if zero == "0" && one == "1" => vec![self.name.clone()],
                [_, one] => vec![self.test(&one)],
            },
        }
    }
}

impl Coding {
    /// Whether the rows came from no table.
    pub(crate) fn is_absent(&self) -> bool {
        *self == Self::default()
    }
    /// Each column with the indices of its attributes.
    pub(super) fn spans(&self) -> impl Iterator<Item = (&Column, Range<usize>)> {
        self.columns.iter().scan(0, |end, column| {
            let start = std::mem::replace(end, *end + column.kind.width());
            Some((column, start..*end))
        })
    }

    /// The attributes, and which of them share a column.
    pub fn domain(&self) -> Domain {
        let mut domain = Domain::default();
        for column in &self.columns {
            match &column.kind {
                Kind::Boolean { .. } => domain.push_boolean(),
                Kind::Categorical { values } => domain.push_category(values.len()),
            }
        }
        domain
    }

    /// The names of the attributes: `smoker` for a column of 0s and 1s, and else `colour=red`.
    pub fn names(&self) -> Names {
        self.columns.iter().flat_map(Column::attribute_names).collect()
    }

    /// `formula` and names with which to print it, so that a negated test of a column with two
    /// values reads as a test for the other: `sex=female`, not `!sex=male`.
    ///
    /// The result is for printing only, since those attributes have changed their sign.
    pub fn worded(&self, formula: &Formula) -> (Formula, Names) {
        let literals: FxHashSet<Lit> = formula.literals().into_iter().collect();
        let has_tests =
            matches!(formula, Formula::Dnf { .. } | Formula::Cnf { .. } | Formula::DecisionList(_));
        let (mut names, mut turned) = (Vec::new(), FxHashSet::default());
        for (column, span) in self.spans() {
            let attribute = Var::from_index(span.start);
            names.extend(column.attribute_names());
            if let Kind::Boolean { zero: Some(zero), .. } = &column.kind
                && has_tests
                && names[span.start] != column.name
                && !literals.contains(&attribute.positive())
            {
                names[span.start] = column.test(zero);
                turned.insert(attribute);
            }
        }
        let turn = |lit: Lit| lit.negate_if(turned.contains(&lit.var()));
        (
            if has_tests { formula.map_literals(turn) } else { formula.clone() },
            names.into_iter().collect(),
        )
    }
}
