//! One search on some rows: their cuts, their weights and what a literal costs there.

use std::time::Duration;

use itertools::Itertools;
use rand::seq::index;

use super::{ClassWeights, FitOptions};
use crate::class::Class;
use crate::error::{Error, Result};
use crate::eval::Score;
use crate::formats::table::{Coding, Cuts};
use crate::jobs::Data;
use crate::learn::fit::{Costs, Solution, Task};
use crate::logic::{Hypothesis, Label, seeded};
use crate::run::Deadline;
use crate::search::fit::MAX_WEIGHT;

/// The default cost of a literal over the root of the number of rows, chosen with `benches/accuracy.py`.
const SIZE_COST: f64 = 0.15;

/// Past this many rows times attributes, the cuts that matter are found on a sample of the rows.
const MAX_CELLS: usize = 1 << 25;

/// That sample has at least this many rows.
const LEAST_SAMPLE: usize = 10_000;

/// The time for the search on that sample, where the whole has no limit.
const SCOUTING: Duration = Duration::from_secs(5);

pub struct Search<'a> {
    pub data: &'a Data,
    pub labels: &'a [Option<Label>],
    pub class: Class,
    pub options: &'a FitOptions,
}

pub struct Fitted {
    /// It has the cuts that the hypothesis tests.
    pub coding: Coding,
    pub hypothesis: Hypothesis,
    pub score: Score,
    pub cost: f64,
    pub lower_bound: f64,
    pub size_cost: f64,
    /// The number of cuts that were searched.
    pub cuts: usize,
}

impl Search<'_> {
    /// Fits the `rows`, which are in order.
    pub fn run(
        &self,
        rows: &[usize],
        watch: &(dyn Fn(f64, f64) + Sync),
        deadline: Deadline,
    ) -> Result<Fitted> {
        let Self {
            data,
            class,
            options: &FitOptions { abstain_cost, max_size, seed, cuts, .. },
            ..
        } = *self;
        let counts = self.counts(rows);
        let weights = self.weights(&counts)?;
        let size_cost =
            self.options.size_cost.unwrap_or_else(|| default_size_cost(&counts, &weights));
        // `share` is that of the rows which the search sees.
        let solve =
            |coding: &Coding, rows: &[usize], share: f64, start: Option<&Hypothesis>, deadline| {
                let (sample, labels) = (
                    data.sample(coding, rows)?,
                    rows.iter().map(|&row| self.labels[row]).collect_vec(),
                );
                let (costs, watch) =
                    (Costs::new(abstain_cost, size_cost * share)?, &|cost: f64, bound: f64| {
                        watch(cost / share, bound / share)
                    });
                let found = Task {
                    class,
                    sample: &sample,
                    labels: &labels,
                    weights: &weights,
                    costs,
                    max_size,
                    start,
                    seed,
                    watch,
                }
                .solve(deadline)?;
                let Solution { hypothesis, verdicts, cost, lower_bound } = found;
                let cuts = coding.numeric().1;
                let (coding, hypothesis) = if data.numeric().is_some() {
                    coding.trimmed(&hypothesis)
                } else {
                    (coding.clone(), hypothesis)
                };
                Ok::<_, Error>(Fitted {
                    coding,
                    hypothesis,
                    score: Score::of_verdicts(&verdicts, &labels),
                    cost,
                    lower_bound,
                    size_cost,
                    cuts,
                })
            };
        let Some(frame) = data.numeric() else {
            return solve(data.coding(), rows, 1.0, None, deadline);
        };

        let labelled = rows.iter().copied().filter(|&row| self.labels[row].is_some()).collect_vec();
        let width =
            frame.coding().domain().width().saturating_add(
                frame.coding().numeric().0.saturating_mul(cuts.min(labelled.len())),
            );
        let enough = (MAX_CELLS / width.max(1)).max(LEAST_SAMPLE);
        if labelled.len() <= 2 * enough {
            return solve(
                &frame.coding_for(&labelled, Cuts::Best(cuts)),
                &labelled,
                1.0,
                None,
                deadline,
            );
        }
        let some = index::sample(&mut seeded(seed, 2), labelled.len(), enough)
            .into_iter()
            .sorted()
            .map(|at| labelled[at])
            .collect_vec();
        // Without a limit this search would have to end in a proof, which nothing needs.
        let half = deadline.within(Some(deadline.remaining().map_or(SCOUTING, |left| left / 2)));
        let rough = solve(
            &frame.coding_for(&some, Cuts::Best(cuts)),
            &some,
            enough as f64 / labelled.len() as f64,
            None,
            half,
        )?;
        let coding =
            rough.coding.widened(&frame.coding_for(&some, Cuts::Best(cuts.saturating_mul(4))), 2);
        solve(
            &coding,
            &labelled,
            1.0,
            Some(&rough.coding.carry(&rough.hypothesis, &coding)),
            deadline,
        )
    }

    /// The number of `rows` in each class.
    pub fn counts(&self, rows: &[usize]) -> Vec<usize> {
        let mut counts = vec![0; self.data.coding().words().len()];
        rows.iter()
            .filter_map(|&row| self.labels[row])
            .for_each(|label| counts[usize::from(label)] += 1);
        counts
    }

    fn weights(&self, counts: &[usize]) -> Result<Vec<f64>> {
        let mut weights = vec![1.0; counts.len()];
        match &self.options.class_weight {
            ClassWeights::Equal => {}
            ClassWeights::Balanced => {
                let even = counts.iter().sum::<usize>() as f64
                    / counts.iter().filter(|&&count| count > 0).count() as f64;
                weights = counts
                    .iter()
                    .map(|&count| {
                        if count == 0 {
                            1.0
                        } else {
                            (1000.0 * even / count as f64).round() / 1000.0
                        }
                    })
                    .collect();
            }
            ClassWeights::Given(pairs) => {
                let words = self.data.coding().words();
                for (class, weight) in pairs {
                    // The default size cost follows from the weights, so they are checked before it.
                    Costs::default().stakes(*weight)?;
                    let alike = || {
                        words
                            .iter()
                            .positions(|word| word.to_lowercase() == class.to_lowercase())
                            .exactly_one()
                            .ok()
                    };
                    let digit = || {
                        ["0", "1"]
                            .iter()
                            .position(|digit| digit == class)
                            .filter(|_| words.len() == 2)
                    };
                    let label =
                        words.iter().position(|word| word == class).or_else(alike).or_else(digit);
                    weights[label
                        .ok_or_else(|| Error::unknown("value of the target", class, &words))?] =
                        *weight;
                }
            }
        }
        Ok(weights)
    }
}

/// A test can mend about the root of the number of rows by chance, and must save some share of that.
/// Those are twice the rows outside the largest class, since a rare class has only so many to mend.
fn default_size_cost(counts: &[usize], weights: &[f64]) -> f64 {
    let squares = counts
        .iter()
        .zip(weights)
        .map(|(&count, weight)| count as f64 * weight * weight)
        .collect_vec();
    let others = squares.iter().sum::<f64>() - squares.iter().copied().fold(0.0, f64::max);
    let least = weights.iter().copied().filter(|&weight| weight > 0.0).fold(1.0, f64::min);
    ((10.0 * SIZE_COST * (2.0 * others).sqrt()).round() / 10.0).clamp(least, MAX_WEIGHT)
}
