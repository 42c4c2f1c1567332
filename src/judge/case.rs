//! The two kinds of input, samples and formulas: how each is written down and made smaller.

use std::fmt::Display;
use std::ops::Range;

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::logic::{Cnf, Domain, Lists, Lit, MAX_VARIABLES, Row, Sample, Truth, Var};

/// The input of a judged subject: a [`Sample`] for a learner, a [`Cnf`] for a reduction.
pub trait Case: Clone + Display + PartialEq + Send + Sync + 'static {
    /// What takes this input: `learner` or `reduction`.
    const SUBJECT: &str;
    /// The form in reports, saved failures and streams.
    type Json: Serialize + DeserializeOwned;
    /// A way to become smaller.
    type Cut: Copy;
    /// The ways, in the order to try them. The first drops rows or clauses.
    const CUTS: &[Self::Cut];

    /// The JSON form.
    fn to_json(&self) -> Self::Json;

    /// The case of a JSON form.
    ///
    /// # Errors
    /// The reason, if the form contradicts itself.
    fn from_json(json: Self::Json) -> Result<Self, String>;

    /// The number of attributes or variables.
    fn attributes(&self) -> usize;

    /// The number of places at which `cut` applies.
    fn places(&self, cut: Self::Cut) -> usize;

    /// The case with `cut` made at `places`, unless that leaves no fair case.
    fn cut(&self, cut: Self::Cut, places: Range<usize>) -> Option<Self>;
}

/// The sample over `width` free attributes with these rows.
pub(super) fn sample_of(
    width: usize,
    rows: impl IntoIterator<Item = (impl IntoIterator<Item = Truth>, Truth)>,
) -> Sample {
    let mut sample = Sample::dense(Domain::boolean(width));
    let mut cells = Vec::new();
    for (row, label) in rows {
        cells.clear();
        cells.extend(row);
        let with = |value| {
            let cells = Var::all(width).zip(&cells);
            cells.filter(move |&(_, &cell)| cell == value).map(|(attribute, _)| attribute)
        };
        sample.push_cells(with(Truth::One), with(Truth::Star), label);
    }
    sample
}

#[derive(Serialize, Deserialize)]
pub struct SampleJson {
    attributes: usize,
    rows: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum SampleCut {
    Rows,
    Columns,
    /// Changes cells of the first value to the second.
    Cells(Truth, Truth),
}

impl Case for Sample {
    const SUBJECT: &str = "learner";
    type Json = SampleJson;
    type Cut = SampleCut;
    const CUTS: &[SampleCut] = &[
        SampleCut::Rows,
        SampleCut::Columns,
        SampleCut::Cells(Truth::Star, Truth::Zero),
        SampleCut::Cells(Truth::Star, Truth::One),
        SampleCut::Cells(Truth::One, Truth::Zero),
    ];

    fn to_json(&self) -> SampleJson {
        let rows = self.iter().map(|(row, label)| format!("{row}|{label}")).collect();
        SampleJson { attributes: self.width(), rows }
    }

    fn from_json(SampleJson { attributes, rows }: SampleJson) -> Result<Self, String> {
        let read: Self = rows.join(" ").parse().map_err(|error| format!("{error}"))?;
        if attributes > MAX_VARIABLES || !read.is_empty() && read.width() != attributes {
            return Err(format!("the rows do not have {attributes} attributes"));
        }
        Ok(sample_of(attributes, read.iter().map(|(row, label)| (row.cells(), label))))
    }

    fn attributes(&self) -> usize {
        self.width()
    }

    fn places(&self, cut: SampleCut) -> usize {
        match cut {
            SampleCut::Rows => self.len(),
            SampleCut::Columns => self.width(),
            SampleCut::Cells(from, _) => {
                self.iter().flat_map(|(row, _)| row.cells()).filter(|&cell| cell == from).count()
            }
        }
    }

    fn cut(&self, cut: SampleCut, places: Range<usize>) -> Option<Self> {
        let outside = |count| (0..places.start).chain(places.end..count);
        match cut {
            SampleCut::Rows => Some(self.select(outside(self.len()))),
            SampleCut::Columns => {
                let kept = outside(self.width()).map(Var::from_index).collect_vec();
                let cells = |row: Row<'_>| kept.iter().map(|&kept| row.get(kept)).collect_vec();
                let rows = self.iter().map(|(row, label)| (cells(row), label));
                (!kept.is_empty()).then(|| sample_of(kept.len(), rows))
            }
            SampleCut::Cells(from, to) => {
                let mut seen = 0;
                let mut change = |cell| {
                    seen += usize::from(cell == from);
                    if cell == from && places.contains(&(seen - 1)) { to } else { cell }
                };
                let rows = self
                    .iter()
                    .map(|(row, label)| (row.cells().map(&mut change).collect_vec(), label));
                Some(sample_of(self.width(), rows))
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct CnfJson {
    variables: usize,
    clauses: Lists<Lit>,
}

#[derive(Clone, Copy)]
pub enum CnfCut {
    Clauses,
    Variables,
    Literals,
}

impl Case for Cnf {
    const SUBJECT: &str = "reduction";
    type Json = CnfJson;
    type Cut = CnfCut;
    const CUTS: &[CnfCut] = &[CnfCut::Clauses, CnfCut::Variables, CnfCut::Literals];

    fn to_json(&self) -> CnfJson {
        CnfJson { variables: self.variables(), clauses: self.clauses().clone() }
    }

    fn from_json(CnfJson { variables, clauses }: CnfJson) -> Result<Self, String> {
        if variables > MAX_VARIABLES {
            return Err(format!("{variables} variables are past the limit of {MAX_VARIABLES}"));
        }
        Ok(Self::new(variables, clauses))
    }

    fn attributes(&self) -> usize {
        self.variables()
    }

    fn places(&self, cut: CnfCut) -> usize {
        match cut {
            CnfCut::Clauses => self.clauses().len(),
            CnfCut::Variables => self.variables(),
            CnfCut::Literals => self.clauses().items().len(),
        }
    }

    fn cut(&self, cut: CnfCut, places: Range<usize>) -> Option<Self> {
        let gone = if let CnfCut::Variables = cut { places.len() } else { 0 };
        let (mut smaller, mut position) = (Self::new(self.variables() - gone, Lists::new()), 0);
        for (index, clause) in self.clauses().iter().enumerate() {
            let keep = |&lit: &Lit| {
                position += 1;
                let variable = lit.var().index();
                match cut {
                    CnfCut::Clauses => Some(lit),
                    CnfCut::Literals => (!places.contains(&(position - 1))).then_some(lit),
                    CnfCut::Variables if variable < places.start => Some(lit),
                    CnfCut::Variables => (variable >= places.end)
                        .then(|| Var::from_index(variable - gone).lit(lit.is_positive())),
                }
            };
            let kept = clause.iter().filter_map(keep).collect_vec();
            // An empty clause is an edge case of its own, and would hide the fault at hand.
            if kept.is_empty() && !clause.is_empty() {
                return None;
            }
            if !matches!(cut, CnfCut::Clauses if places.contains(&index)) {
                smaller.push(kept);
            }
        }
        (smaller.variables() > 0).then_some(smaller)
    }
}
