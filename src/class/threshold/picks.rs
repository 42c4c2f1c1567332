//! The values that masked categories and chains take under a threshold function.
//!
//! A positive row does best with the heaviest value that it allows, and a negative row with the
//! lightest. So all rows with one label and one set of masked values can share a single choice.

use std::borrow::Cow;
use std::collections::BTreeMap;

use itertools::Itertools;

use crate::logic::{Assignment, Cnf, Lit, Sample, Var};
use crate::sat::Encoder;
use crate::search::completion::{Gaps, Group, has_tied_gaps};

pub struct Picks<'a> {
    sample: &'a Sample,
    is_needed: bool,
    /// By label and masked values: for each value, the solver's literal that picks it.
    choices: BTreeMap<(bool, Group), Vec<Lit>>,
}

impl<'a> Picks<'a> {
    pub fn new(sample: &'a Sample) -> Self {
        Self { sample, is_needed: has_tied_gaps(sample), choices: BTreeMap::new() }
    }

    pub fn is_needed(&self) -> bool {
        self.is_needed
    }

    /// Gives each choice its variables.
    pub fn encode(&mut self, cnf: &mut Cnf) {
        for (_, row, label) in self.sample.labelled().filter(|_| self.is_needed) {
            for group in Gaps::of(self.sample.domain(), row).groups {
                self.choices.entry((label, group)).or_insert_with_key(|(_, group)| {
                    let picks = (0..group.ways()).map(|_| cnf.fresh()).collect_vec();
                    cnf.exactly_one(&picks);
                    picks
                });
            }
        }
    }

    /// The sample in which each masked column has its best value according to `weight`.
    pub fn by_weight(&self, weight: impl Fn(Var) -> i64) -> Cow<'a, Sample> {
        self.fill(|label, group| {
            let sums = group.sums(|value| weight(value).into());
            if label { sums.position_max() } else { sums.position_min() }
        })
    }

    /// The sample in which each has the value that `model` picks.
    pub fn by_model(&self, model: &Assignment) -> Cow<'a, Sample> {
        self.fill(|label, group| self.picked(label, group.clone(), model).map(|(way, _)| way))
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

    fn picked(&self, label: bool, group: Group, model: &Assignment) -> Option<(usize, Lit)> {
        let picks = self.choices.get(&(label, group))?;
        picks.iter().copied().find_position(|&pick| model.satisfies(pick))
    }

    fn fill(&self, pick: impl Fn(bool, &Group) -> Option<usize>) -> Cow<'a, Sample> {
        if !self.is_needed {
            return Cow::Borrowed(self.sample);
        }
        let mut filled = self.sample.emptied();
        for (row, label) in self.sample.iter() {
            let Gaps { free, groups } = Gaps::of(self.sample.domain(), row);
            let values =
                groups.iter().filter_map(|group| Some(group.ones(pick(label.known()?, group)?)));
            filled.push_cells(row.ones.iter().chain(values.flatten().copied()), free, label);
        }
        Cow::Owned(filled)
    }
}
