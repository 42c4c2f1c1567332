//! Predictions set against labels.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::logic::{Label, Truth};

/// How a hypothesis fares on the rows whose label is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    /// Rows on which its value is the opposite of the label.
    pub conflicts: usize,
    /// Rows on which its value is `*`.
    pub abstentions: usize,
    /// Rows on which its value is the label.
    pub correct: usize,
}

impl Score {
    /// The score of `values` against the `labels` of the same rows.
    pub fn of(values: &[Truth], labels: &[Truth]) -> Self {
        values.iter().copied().zip(labels.iter().copied()).collect()
    }

    /// The score of what [`verdicts`](super::verdicts) gives for rows with these `labels`.
    pub(crate) fn of_verdicts(verdicts: &[Truth], labels: &[Option<Label>]) -> Self {
        let labelled = verdicts.iter().zip(labels).filter(|(_, label)| label.is_some());
        labelled.map(|(&verdict, _)| (verdict, Truth::One)).collect()
    }

    /// The number of rows that were scored.
    pub fn labelled(self) -> usize {
        self.conflicts + self.abstentions + self.correct
    }
}

/// Scores pairs of a value and a label.
impl FromIterator<(Truth, Truth)> for Score {
    fn from_iter<I: IntoIterator<Item = (Truth, Truth)>>(pairs: I) -> Self {
        let mut score = Self::default();
        for (value, label) in pairs {
            let shown = label != Truth::Star;
            score.conflicts += usize::from(value.conflicts_with(label));
            score.abstentions += usize::from(shown & (value == Truth::Star));
            score.correct += usize::from(shown & (value == label));
        }
        score
    }
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        self.conflicts += other.conflicts;
        self.abstentions += other.abstentions;
        self.correct += other.correct;
    }
}
