//! Cross-validation. Each fold chooses its own cuts, so no held-out row has a say in them.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::search::Search;
use super::status;
use crate::error::Result;
use crate::eval;
use crate::eval::Score;
use crate::run::Deadline;

/// With more classes there is no confusion matrix, which grows with their square.
const MAX_CONFUSED: usize = 1000;

/// Each part of the rows, scored by a rule that was fitted to the others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Validation {
    /// The sum over the folds.
    #[serde(flatten)]
    pub score: Score,
    /// Each fold.
    pub folds: Vec<FoldScore>,
    /// The rows that the commonest class of the other folds gets right.
    pub majority: usize,
    /// By label: the rows that were given each label, and last those that were given none.
    pub confusion: Vec<Vec<usize>>,
}

/// One round of a [`Validation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct FoldScore {
    /// Whether its rule is proved to cost the least.
    #[serde(rename = "status", serialize_with = "status")]
    pub is_optimal: bool,
    /// The size of that rule.
    pub size: usize,
    /// Its score on the rows that were held out.
    #[serde(flatten)]
    pub score: Score,
}

impl Validation {
    /// Runs `search` for each of the `folds`, whose rows are in order, as an item of `deadline`.
    pub(super) fn new(
        search: &Search<'_>,
        folds: &[Vec<usize>],
        deadline: Deadline,
    ) -> Result<Self> {
        let round = |fold: usize| {
            let held_out = &folds[fold];
            let others = folds
                .iter()
                .enumerate()
                .filter(|&(other, _)| other != fold)
                .flat_map(|(_, rows)| rows)
                .copied()
                .sorted()
                .collect_vec();
            let fitted = search.run(&others, &|_, _| (), deadline.start())?;
            let (sample, labels) = (
                search.data.sample(&fitted.coding, held_out)?,
                held_out.iter().map(|&row| search.labels[row]).collect_vec(),
            );
            let score = Score::of_verdicts(
                &eval::verdicts(&fitted.hypothesis, &sample, &labels, Deadline::NEVER)?,
                &labels,
            );
            let predictions = eval::predictions(&fitted.hypothesis, &sample, Deadline::NEVER)?;
            let commonest =
                search.counts(&others).into_iter().map(Reverse).position_min().unwrap_or(0);
            let scored = FoldScore {
                is_optimal: fitted.lower_bound >= fitted.cost,
                size: fitted.hypothesis.size(),
                score,
            };
            Ok((
                scored,
                search.counts(held_out)[commonest],
                labels.into_iter().flatten().zip(predictions).collect_vec(),
            ))
        };
        let rounds: Vec<_> = (0..folds.len()).into_par_iter().map(round).collect::<Result<_>>()?;

        let classes =
            Some(search.counts(&[]).len()).filter(|&classes| classes <= MAX_CONFUSED).unwrap_or(0);
        let mut all = Self {
            score: Score::default(),
            folds: Vec::new(),
            majority: 0,
            confusion: vec![vec![0; classes + 1]; classes],
        };
        for (fold, majority, pairs) in rounds {
            all.score += fold.score;
            all.folds.push(fold);
            all.majority += majority;
            for (label, prediction) in pairs.into_iter().filter(|_| classes > 0) {
                all.confusion[usize::from(label)][prediction.map_or(classes, usize::from)] += 1;
            }
        }
        Ok(all)
    }
}
