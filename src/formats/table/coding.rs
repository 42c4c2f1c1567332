//! How the columns of a table became attributes, and the way back to its own words.

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::cell;
use super::cell::Value;
use crate::formats::Names;
use crate::logic::{Domain, Formula, Hypothesis, Lit, Var};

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
    /// Whether cells were taken as they were typed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub verbatim: bool,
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// An attribute a cut, such as `age>40`. A missing cell stands for some number.
    Numeric {
        /// The cuts, in increasing order.
        cuts: Vec<f64>,
    },
}

// Cuts are finite.
impl Eq for Kind {}

/// The column of the labels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    /// Its name, or `cN` for column N.
    pub name: String,
    /// Its place in the table, counting from 1.
    pub number: usize,
    /// The value that is 1, where there are no `classes`.
    pub positive: String,
    /// The value that is 0, or a phrase for all the others.
    pub negative: String,
    /// Whether every value but the positive one is 0.
    pub others: bool,
    /// Its values by label, if it has more than two.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<String>,
}

impl Kind {
    /// The number of attributes.
    pub fn width(&self) -> usize {
        match self {
            Self::Boolean { .. } => 1,
            Self::Categorical { values } => values.len(),
            Self::Numeric { cuts } => cuts.len(),
        }
    }

    /// The words for its values in order. One of two that did not occur is made up.
    pub(super) fn values(&self) -> Vec<String> {
        let other = |known: &Option<String>, digit: &str| match known {
            Some(text) if Value::of(text).truth().is_none() => format!("not {text}"),
            known => known.as_deref().and_then(cell::opposite).unwrap_or_else(|| digit.to_owned()),
        };
        match self {
            Self::Boolean { zero, one } => vec![
                zero.clone().unwrap_or_else(|| other(one, "0")),
                one.clone().unwrap_or_else(|| other(zero, "1")),
            ],
            Self::Categorical { values } => values.clone(),
            Self::Numeric { .. } => Vec::new(),
        }
    }
}

impl Target {
    /// The word for each label.
    pub fn values(&self) -> Vec<String> {
        if self.classes.is_empty() {
            vec![self.negative.clone(), self.positive.clone()]
        } else {
            self.classes.clone()
        }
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
            Kind::Numeric { cuts } => {
                cuts.iter().map(|&cut| format!("{}>{}", self.name, numeral(cut))).collect()
            }
            Kind::Boolean { .. } => {
                let values = self.kind.values();
                let is_plain =
                    values.iter().map(|text| Value::of(text).number()).eq([Some(0.0), Some(1.0)]);
                vec![if is_plain { self.name.clone() } else { self.test(&values[1]) }]
            }
        }
    }
}

impl Coding {
    /// Whether the rows came from no table.
    pub(crate) fn is_absent(&self) -> bool {
        *self == Self::default()
    }
    /// Each column with the indices of its attributes.
    pub(crate) fn spans(&self) -> impl Iterator<Item = (&Column, Range<usize>)> {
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
                Kind::Numeric { cuts } => domain.push_chain(cuts.len()),
            }
        }
        domain
    }

    /// The names of the attributes: `smoker` for a column of 0s and 1s, and else `colour=red` or `age>40`.
    pub fn names(&self) -> Names {
        self.attribute_names().into_iter().collect()
    }

    fn attribute_names(&self) -> Vec<String> {
        let taken: FxHashSet<&str> = self.columns.iter().map(|column| &*column.name).collect();
        let names = self.columns.iter().flat_map(|column| {
            column.attribute_names().into_iter().map(move |name| (column, name))
        });
        // Beside a column that is called `age>40`, the cut is `age>40e0`.
        let distinct = |(column, name): (&Column, String)| match column.kind {
            Kind::Numeric { .. } if taken.contains(&*name) => name + "e0",
            _ => name,
        };
        names.map(distinct).collect()
    }

    /// The same columns with only the cuts that `hypothesis` tests, and `hypothesis` over those.
    pub(crate) fn trimmed(&self, hypothesis: &Hypothesis) -> (Self, Hypothesis) {
        let used: FxHashSet<usize> =
            hypothesis.literals().iter().map(|lit| lit.var().index()).collect();
        let mut fewer = self.clone();
        for (column, (_, mut span)) in fewer.columns.iter_mut().zip(self.spans()) {
            if let Kind::Numeric { cuts } = &mut column.kind {
                cuts.retain(|_| span.next().is_some_and(|attribute| used.contains(&attribute)));
            }
        }
        let hypothesis = self.carry(hypothesis, &fewer);
        (fewer, hypothesis)
    }

    /// The same columns, where each cut has `reach` of those in `finer` on either side.
    pub(crate) fn widened(&self, finer: &Self, reach: usize) -> Self {
        let mut wider = self.clone();
        for (column, finer) in wider.columns.iter_mut().zip(&finer.columns) {
            let (Kind::Numeric { cuts }, Kind::Numeric { cuts: finer }) =
                (&mut column.kind, &finer.kind)
            else {
                continue;
            };
            for cut in cuts.clone() {
                let (below, above) = finer.split_at(finer.partition_point(|&other| other < cut));
                cuts.extend(
                    below
                        .iter()
                        .rev()
                        .take(reach)
                        .chain(above.iter().filter(|&&other| other > cut).take(reach)),
                );
            }
            cuts.sort_by(f64::total_cmp);
            cuts.dedup();
        }
        wider
    }

    /// `hypothesis` over the attributes of `other`: the same columns, with each cut that it tests.
    pub(crate) fn carry(&self, hypothesis: &Hypothesis, other: &Self) -> Hypothesis {
        if self == other {
            return hypothesis.clone();
        }
        let pairs: Vec<_> = self.spans().zip(other.spans()).collect();
        hypothesis.map_literals(|lit| {
            let index = lit.var().index();
            let ((from, span), (to, new)) =
                &pairs[pairs.partition_point(|((_, span), _)| span.end <= index)];
            let offset = match (&from.kind, &to.kind) {
                (Kind::Numeric { cuts: old }, Kind::Numeric { cuts }) => {
                    cuts.partition_point(|&cut| cut < old[index - span.start])
                }
                _ => index - span.start,
            };
            Var::from_index(new.start + offset).lit(lit.is_positive())
        })
    }

    /// The word for each label.
    pub(crate) fn words(&self) -> Vec<String> {
        self.target.as_ref().map_or_else(|| vec!["0".into(), "1".into()], Target::values)
    }

    /// The number of numeric columns, and of their cuts.
    pub(crate) fn numeric(&self) -> (usize, usize) {
        let numeric =
            self.columns.iter().filter(|column| matches!(column.kind, Kind::Numeric { .. }));
        (numeric.clone().count(), numeric.map(|column| column.kind.width()).sum())
    }

    /// `formula` and names with which to print it, so that a negated test of a column with two
    /// values reads as a test for the other: `sex=female`, not `!sex=male`.
    ///
    /// The result is for printing only, since those attributes have changed their sign.
    pub fn worded(&self, formula: &Formula) -> (Formula, Names) {
        let literals: FxHashSet<Lit> = formula.literals().into_iter().collect();
        let has_tests =
            matches!(formula, Formula::Dnf { .. } | Formula::Cnf { .. } | Formula::DecisionList(_));
        let (mut names, mut turned) = (self.attribute_names(), FxHashSet::default());
        for (column, span) in self.spans() {
            let attribute = Var::from_index(span.start);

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

/// `number` in the fewest characters that read back as it.
pub(super) fn numeral(number: f64) -> String {
    if number == 0.0 || (1e-6..1e16).contains(&number.abs()) {
        number.to_string()
    } else {
        format!("{number:e}")
    }
}
