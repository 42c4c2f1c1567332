//! Hypotheses about a target with any number of values.

use std::collections::BTreeMap;

use super::tally::candidates;
use super::values;
use crate::error::Result;
use crate::logic::{ClassList, Domain, Hypothesis, Label, Lit, Row, Sample, Truth};
use crate::run::Deadline;

/// The label that `hypothesis` gives all completions of each row of `sample`; `None` where they differ.
///
/// # Errors
/// [`Error::Undecided`](crate::Error::Undecided) if a search passes `deadline`.
pub fn predictions(
    hypothesis: &Hypothesis,
    sample: &Sample,
    deadline: Deadline,
) -> Result<Vec<Option<Label>>> {
    let list = match hypothesis {
        Hypothesis::Classes(list) => list,
        Hypothesis::Formula(formula) => {
            let values = values(formula, sample, deadline)?;
            return Ok(values.iter().map(|value| value.known().map(Label::from)).collect());
        }
    };
    // Only the class of one completion can be the class of all.
    let class = |(row, _)| Some(class_of_one(list, row, sample.domain()));
    let classes: Vec<_> = sample.iter().map(class).collect();
    let verdicts = verdicts(hypothesis, sample, &classes, deadline)?;
    let sure = |(class, verdict): (Option<Label>, _)| class.filter(|_| verdict == Truth::One);
    Ok(classes.into_iter().zip(verdicts).map(sure).collect())
}

/// For each row, 1 if `hypothesis` gives its label to all completions, 0 if to none, and `*` if to
/// some or if it has no label. So a row whose completions get two wrong classes is a conflict.
///
/// # Errors
/// [`Error::Undecided`](crate::Error::Undecided) if a search passes `deadline`.
pub(crate) fn verdicts(
    hypothesis: &Hypothesis,
    sample: &Sample,
    labels: &[Option<Label>],
    deadline: Deadline,
) -> Result<Vec<Truth>> {
    let list = match hypothesis {
        Hypothesis::Classes(list) => list,
        Hypothesis::Formula(formula) => {
            let verdict = |(value, label): (Truth, &Option<Label>)| match label {
                None => Truth::Star,
                Some(0) => !value,
                Some(1) => value,
                Some(_) => Truth::Zero,
            };
            return Ok(values(formula, sample, deadline)?
                .into_iter()
                .zip(labels)
                .map(verdict)
                .collect());
        }
    };
    let mut by_label = BTreeMap::<Label, Vec<usize>>::new();
    for (row, label) in labels.iter().enumerate() {
        label.iter().for_each(|&label| by_label.entry(label).or_default().push(row));
    }
    let mut verdicts = vec![Truth::Star; sample.len()];
    for (label, rows) in by_label {
        let values = values(&list.gives(label), &sample.select(rows.iter().copied()), deadline)?;
        rows.into_iter().zip(values).for_each(|(row, value)| verdicts[row] = value);
    }
    Ok(verdicts)
}

/// The class of the completion that sets no masked cell but the first value of each category.
fn class_of_one(list: &ClassList, row: Row<'_>, domain: &Domain) -> Label {
    let holds = |lit: &Lit| {
        let is_first = |category| candidates(row, category).next() == Some(lit.var());
        let filled = || domain.category_of(lit.var()).is_some_and(is_first);
        row.get(lit.var()).known().unwrap_or_else(filled) == lit.is_positive()
    };
    let first = list.rules.iter().find(|rule| rule.test.iter().all(holds));
    first.map_or(list.default, |rule| rule.then)
}
