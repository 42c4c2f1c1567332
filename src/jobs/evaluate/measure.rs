//! What would settle a row of a table on which the rule abstains.

use std::fmt;
use std::ops::Range;

use itertools::Itertools;
use serde::Serialize;

use super::predictor::Predictor;
use super::subject::Matched;
use crate::error::Result;
use crate::formats::text;
use crate::logic::{Assignment, Label, Lit, Observation, Row, Truth, Var};
use crate::run::Deadline;
use crate::words::printable;

/// Each outcome takes an evaluation, so a row that lacks more of the tested columns gets no advice.
const MAX_COLUMNS: usize = 64;

/// A missing cell on which a row's value depends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Measure {
    /// Its column.
    pub column: String,
    /// What measuring it alone can show.
    pub outcomes: Vec<Prospect>,
}

/// An outcome of a [`Measure`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Prospect {
    /// What the cell turns out to be, as a text formula.
    pub when: String,
    /// The row's value then, which is `*` if another cell is needed too.
    pub value: String,
}

/// As in `age: 0 if !age>40, 1 if age>40`.
impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.outcomes.len() == 1 {
            return write!(f, "{}: not enough alone", printable(&self.column));
        }
        let outcomes = self
            .outcomes
            .iter()
            .map(|Prospect { when, value }| format!("{} if {when}", printable(value)));
        write!(f, "{}: {}", printable(&self.column), outcomes.format(", "))
    }
}

/// A column that the formula tests and a row lacks. A level is the place of a value, or a number of cuts.
struct Gap {
    attributes: Range<usize>,
    is_category: bool,
}

impl Gap {
    fn levels(&self) -> Range<usize> {
        0..self.attributes.len() + usize::from(!self.is_category)
    }

    fn level(&self, example: &Assignment) -> usize {
        let cells = &example.0[self.attributes.clone()];
        if self.is_category {
            cells.iter().position(|&cell| cell).unwrap_or(0)
        } else {
            cells.iter().filter(|&&cell| cell).count()
        }
    }

    fn set(&self, row: &mut Observation, level: Option<usize>) {
        for (offset, attribute) in self.attributes.clone().enumerate() {
            let cell =
                level.map(|level| if self.is_category { offset == level } else { offset < level });
            row.set(Var::from_index(attribute), Truth::from(cell));
        }
    }

    /// Terms of which one holds at just these `levels`, which are in order.
    fn terms(&self, levels: &[usize]) -> Vec<Vec<Lit>> {
        let attribute = |offset: usize| Var::from_index(self.attributes.start + offset);
        if !self.is_category {
            let run = |run: &[usize]| {
                let above = run[0].checked_sub(1).map(|cut| attribute(cut).positive());
                above
                    .into_iter()
                    .chain(
                        run.last()
                            .filter(|&&cut| cut < self.attributes.len())
                            .map(|&cut| attribute(cut).lit(false)),
                    )
                    .collect()
            };
            return levels.chunk_by(|a, b| a + 1 == *b).map(run).collect();
        }
        let others = self
            .levels()
            .filter(|level| !levels.contains(level))
            .map(|level| attribute(level).lit(false))
            .collect_vec();
        if others.len() < levels.len() {
            vec![others]
        } else {
            levels.iter().map(|&level| vec![attribute(level).positive()]).collect()
        }
    }
}

/// For each of two completions, the missing cells that bring its value about; and what to measure.
pub type Advice = ([String; 2], Vec<Measure>);

/// The advice on `row`, to which the two `completions` give different values.
pub fn advise(
    matched: &Matched,
    predictor: &mut Predictor<'_>,
    row: Row<'_>,
    completions: &[Assignment; 2],
    deadline: Deadline,
) -> Result<Option<Advice>> {
    let Matched { formula, domain, names, words, columns: Some(columns), .. } = matched else {
        return Ok(None);
    };
    let masked = formula
        .literals()
        .into_iter()
        .map(Lit::var)
        .filter(|&cell| row.masked.contains(cell))
        .sorted();
    let gap = |cell| Gap {
        attributes: domain.column_of(cell),
        is_category: domain.category_of(cell).is_some(),
    };
    let gaps = masked
        .map(gap)
        .dedup_by(|a, b| a.attributes == b.attributes)
        .take(MAX_COLUMNS + 1)
        .collect_vec();
    if gaps.len() > MAX_COLUMNS {
        return Ok(None);
    }
    let when = |gap: &Gap, levels: &[usize]| {
        gap.terms(levels).iter().map(|term| text::term(term, names)).join(" | ")
    };

    // A column matters if a completion's value cannot do without it.
    let (mut matters, mut choices) = (vec![false; gaps.len()], [String::new(), String::new()]);
    for (example, choice) in completions.iter().zip(&mut choices) {
        let mut filled = Observation::from(row);
        gaps.iter().for_each(|gap| gap.set(&mut filled, Some(gap.level(example))));
        let mut needed = Vec::new();
        for (gap, matters) in gaps.iter().zip(&mut matters).rev() {
            gap.set(&mut filled, None);
            if predictor.label(filled.row(), deadline)?.is_none() {
                gap.set(&mut filled, Some(gap.level(example)));
                needed.push(when(gap, &[gap.level(example)]));
                *matters = true;
            }
        }
        *choice = needed.iter().rev().join(" & ");
    }

    let (mut measures, mut trial) = (Vec::new(), Observation::from(row));
    for (gap, matters) in gaps.iter().zip(matters) {
        let outcome = |level| {
            gap.set(&mut trial, Some(level));
            predictor.label(trial.row(), deadline)
        };
        let labels: Vec<Option<Label>> = gap.levels().map(outcome).try_collect()?;
        gap.set(&mut trial, None);
        let prospect = |label: &Option<Label>| Prospect {
            when: when(gap, &labels.iter().positions(|other| other == label).collect_vec()),
            value: label.map_or("*", |label| &words[usize::from(label)]).to_owned(),
        };
        if matters || labels.iter().any(Option::is_some) {
            let named = columns.iter().find(|(_, attributes)| *attributes == gap.attributes);
            let column = named.map_or_else(
                || names.name(Var::from_index(gap.attributes.start)).into(),
                |(name, _)| name.clone(),
            );
            measures
                .push(Measure { column, outcomes: labels.iter().unique().map(prospect).collect() });
        }
    }
    // A column that settles the row whatever it shows comes first.
    measures.sort_by_key(|measure| {
        measure.outcomes.iter().filter(|outcome| outcome.value == "*").count()
    });
    Ok(Some((choices, measures)))
}
