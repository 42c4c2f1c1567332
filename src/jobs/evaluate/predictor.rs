//! The label of a row, by a formula or by a list of classes.

use super::batches::Batch;
use super::subject::Matched;
use crate::error::Result;
use crate::eval::{Evaluator, Method};
use crate::logic::{Label, Row, Truth};
use crate::run::Deadline;

pub enum Predictor<'a> {
    Formula(Box<Evaluator<'a>>),
    /// For each class, the evaluator of its indicator.
    Classes(Vec<(Label, Evaluator<'a>)>),
}

/// What a batch comes to, row by row.
pub struct Predicted {
    /// For a list of classes, 1 where it gives one. `None` where time ran out.
    pub values: Vec<Option<Truth>>,
    pub labels: Vec<Option<Label>>,
    /// For a list of classes, whether it gives the row's own.
    pub verdicts: Vec<Option<Truth>>,
}

impl<'a> Predictor<'a> {
    pub fn new(matched: &'a Matched, method: Method) -> Self {
        let evaluator = |formula| Evaluator::new(formula, &matched.domain, method);
        match &matched.indicators[..] {
            [] => Self::Formula(Box::new(evaluator(&matched.formula))),
            indicators => Self::Classes(
                indicators.iter().map(|(class, formula)| (*class, evaluator(formula))).collect(),
            ),
        }
    }

    pub fn batch(&mut self, Batch { sample, classes }: &Batch, deadline: Deadline) -> Predicted {
        let evaluators = match self {
            Self::Formula(evaluator) => {
                return Predicted {
                    values: evaluator.values(sample, deadline),
                    labels: Vec::new(),
                    verdicts: Vec::new(),
                };
            }
            Self::Classes(evaluators) => evaluators,
        };
        let rows = sample.len();
        let mut all = Predicted {
            values: vec![Some(Truth::Star); rows],
            labels: vec![None; rows],
            verdicts: vec![Some(Truth::Zero); rows],
        };
        for (class, evaluator) in evaluators {
            for (row, value) in evaluator.values(sample, deadline).into_iter().enumerate() {
                if value == Some(Truth::One) {
                    (all.values[row], all.labels[row]) = (value, Some(*class));
                } else if value.is_none() && all.labels[row].is_none() {
                    all.values[row] = None;
                }
                if classes.get(row) == Some(&Some(*class)) {
                    all.verdicts[row] = value;
                }
            }
        }
        all
    }

    /// The label that every completion of `row` gets.
    pub fn label(&mut self, row: Row<'_>, deadline: Deadline) -> Result<Option<Label>> {
        Ok(match self {
            Self::Formula(evaluator) => evaluator.value(row, deadline)?.known().map(Label::from),
            Self::Classes(_) => self
                .candidate(row, deadline)?
                .filter(|&(.., value)| value == Truth::One)
                .map(|(_, class, _)| class),
        })
    }

    /// For a list of classes: the first that some completion of `row` gets, after its place among
    /// the indicators and before the value of that.
    pub fn candidate(
        &mut self,
        row: Row<'_>,
        deadline: Deadline,
    ) -> Result<Option<(usize, Label, Truth)>> {
        let Self::Classes(evaluators) = self else { return Ok(None) };
        for (at, (class, evaluator)) in evaluators.iter_mut().enumerate() {
            if let value @ (Truth::One | Truth::Star) = evaluator.value(row, deadline)? {
                return Ok(Some((at, *class, value)));
            }
        }
        Ok(None)
    }
}
