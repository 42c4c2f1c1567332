//! The values that masked categories take under a threshold function.
//!
//! A positive row does best with the heaviest value that it allows, and a negative row with the
//! lightest. So all rows with one label and one set of masked values can share a single choice.

use std::borrow::Cow;
use std::collections::BTreeMap;

use itertools::Itertools;

use crate::logic::{Assignment, Cnf, Lit, Sample, Var};
use crate::sat::Encoder;
use crate::search::completion::{Gaps, has_masked_category};

pub struct Picks<'a> {
    sample: &'a Sample,
    is_needed: bool,
    /// By label and masked values: for each value, the solver's literal that picks it.
    choices: BTreeMap<(bool, Vec<Var>), Vec<Lit>>,
}

impl<'a> Picks<'a> {
    pub fn new(sample: &'a Sample) -> Self {
        Self { sample, is_needed: has_masked_category(sample), choices: BTreeMap::new() }
    }

    pub fn is_needed(&self) -> bool {
        self.is_needed
    }

    /// Gives each choice its variables.
    pub fn encode(&mut self, cnf: &mut Cnf) {
        for (_, row, label) in self.sample.labelled().filter(|_| self.is_needed) {
            for group in Gaps::of(self.sample.domain(), row).groups {
                self.choices.entry((label, group)).or_insert_with_key(|(_, group)| {
                    let picks = group.iter().map(|_| cnf.fresh()).collect_vec();
                    cnf.exactly_one(&picks);
                    picks
                });
            }
        }
    }

    /// The sample in which each masked category has its best value according to `weight`.
    pub fn by_weight(&self, weight: impl Fn(Var) -> i64) -> Cow<'a, Sample> {
        self.fill(|label, group| {
            let values = group.into_iter();
            if label {
                values.max_by_key(|&v| weight(v))
            } else {
                values.min_by_key(|&v| weight(v))
            }
        })
    }

    /// The sample in which each has the value that `model` picks.
    pub fn by_model(&self, model: &Assignment) -> Cow<'a, Sample> {
        self.fill(|label, group| self.picked(label, group, model).map(|(value, _)| value))
    }

    /// The true literals of `model` on which the completions of `rows` depend.
    pub fn behind(&self, rows: &[usize], model: &Assignment) -> Vec<Lit> {
        let mut picks = Vec::new();
        for (_, row, label) in self.sample.select(rows.iter().copied()).labelled() {
            for group in Gaps::of(self.sample.domain(), row).groups {
                picks.extend(self.picked(label, group, model).map(|(_, pick)| pick));
            }
        }
        picks
    }

    fn picked(&self, label: bool, group: Vec<Var>, model: &Assignment) -> Option<(Var, Lit)> {
        let ((_, values), picks) = self.choices.get_key_value(&(label, group))?;
        values.iter().copied().zip(picks.iter().copied()).find(|&(_, pick)| model.satisfies(pick))
    }

    fn fill(&self, pick: impl Fn(bool, Vec<Var>) -> Option<Var>) -> Cow<'a, Sample> {
        if !self.is_needed {
            return Cow::Borrowed(self.sample);
        }
        let mut filled = self.sample.emptied();
        for (row, label) in self.sample.iter() {
            let Gaps { free, groups } = Gaps::of(self.sample.domain(), row);
            let values = groups.into_iter().filter_map(|group| pick(label.known()?, group));
            filled.push_cells(row.ones.iter().chain(values), free, label);
        }
        Cow::Owned(filled)
    }
}
