//! Rivest's greedy ordering of rules, on partial rows, once each attribute has a direction.
//!
//! A rule is usable if it surely fires on no remaining row of the other label, and it removes the
//! rows of its own label on which it may fire. Removing rows never makes a rule unusable, so the
//! order of usable rules does not matter. The time is linear in the cells that are not 0.

use crate::logic::{Assignment, DecisionList, Lists, Lit, Sample, Truth, Var};

/// The rows of a sample by attribute.
pub struct Rules<'a> {
    sample: &'a Sample,
    monotone: bool,
    /// By attribute and then label: the rows in which it is 1 or masked.
    occurrences: Lists<u32>,
    /// By attribute and label: the number of rows in which it is 1.
    ones: Vec<[u32; 2]>,
}

/// The rows that no rule has removed yet. Arrays are indexed by label.
struct Remaining {
    is_left: Vec<bool>,
    count: [u32; 2],
    /// The remaining rows, and perhaps some removed ones.
    rows: [Vec<u32>; 2],
    /// By attribute: the remaining rows in which it is 1.
    ones: Vec<[u32; 2]>,
    /// By attribute: the remaining rows in which it is 1 or masked.
    not_zero: Vec<[u32; 2]>,
}

impl<'a> Rules<'a> {
    pub fn new(sample: &'a Sample, monotone: bool) -> Self {
        let cells = sample.labelled().flat_map(|(index, row, label)| {
            let attributes = row.ones.iter().chain(row.masked.iter());
            attributes
                .map(move |attribute| (2 * attribute.index() + usize::from(label), index as u32))
        });
        let mut ones = vec![[0; 2]; sample.width()];
        for (_, row, label) in sample.labelled() {
            row.ones.iter().for_each(|attribute| ones[attribute.index()][usize::from(label)] += 1);
        }
        Self { sample, monotone, occurrences: Lists::grouped(2 * sample.width(), cells), ones }
    }

    /// A list that fits the sample and rises in exactly the attributes that `rises` sets.
    ///
    /// If there is none, returns directions of which every list that fits has at least one.
    pub fn order(&self, rises: &Assignment) -> Result<DecisionList, Vec<Lit>> {
        let mut left = self.all_rows();
        let mut list = DecisionList::default();
        let mut candidates: Vec<Lit> =
            Var::all(self.sample.width()).rev().map(Var::positive).collect();
        let decision = |test: Lit| rises.satisfies(test);
        while left.count[0] > 0 && left.count[1] > 0 {
            let usable = |&test: &Lit| left.is_usable(test, decision(test));
            let next = std::iter::from_fn(|| candidates.pop()).find(usable);
            let Some(test) = next.or_else(|| self.negated_tests(&left).find(usable)) else {
                return Err(self.ways_on(&left));
            };
            self.apply(test, decision(test), &mut left, &mut candidates);
            list.push([test], decision(test));
        }
        list.default = left.count[1] > 0;
        Ok(list)
    }

    fn all_rows(&self) -> Remaining {
        let rows = [Truth::Zero, Truth::One].map(|wanted| {
            (0..)
                .zip(self.sample.labels())
                .filter_map(|(index, &label)| (label == wanted).then_some(index))
                .collect::<Vec<u32>>()
        });
        let not_zero = (0..self.sample.width())
            .map(|index| [0, 1].map(|label| self.occurrences[2 * index + label].len() as u32));
        Remaining {
            is_left: vec![true; self.sample.len()],
            count: [0, 1].map(|label| rows[label].len() as u32),
            rows,
            ones: self.ones.clone(),
            not_zero: not_zero.collect(),
        }
    }

    /// A usable negated test is 0 in no remaining row of one label, so any one such row lists them all.
    fn negated_tests(&self, left: &Remaining) -> impl Iterator<Item = Lit> {
        let rows = left.rows.iter().filter(|_| !self.monotone).filter_map(|rows| rows.last());
        let rows = rows.map(|&index| self.sample.row(index as usize));
        rows.flat_map(|row| row.ones.iter().chain(row.masked.iter()))
            .map(|attribute| attribute.lit(false))
    }

    /// Removes the rows that a rule settles, and notes the tests that this may have made usable.
    fn apply(&self, test: Lit, decision: bool, left: &mut Remaining, candidates: &mut Vec<Lit>) {
        let label = usize::from(decision);
        let settled: Vec<u32>;
        let settled = if test.is_positive() {
            &self.occurrences[2 * test.var().index() + label]
        } else {
            let may_fire =
                |index: &mut u32| !self.sample.row(*index as usize).ones.contains(test.var());
            settled = left.rows[label].extract_if(.., may_fire).collect();
            &settled
        };
        for index in settled.iter().map(|&index| index as usize) {
            if !std::mem::take(&mut left.is_left[index]) {
                continue;
            }
            let row = self.sample.row(index);
            left.count[label] -= 1;
            row.ones
                .iter()
                .chain(row.masked.iter())
                .for_each(|attribute| left.not_zero[attribute.index()][label] -= 1);
            for attribute in row.ones.iter() {
                left.ones[attribute.index()][label] -= 1;
                if left.ones[attribute.index()][label] == 0 {
                    candidates.push(attribute.positive());
                }
            }
        }
        while left.rows[label].pop_if(|index| !left.is_left[*index as usize]).is_some() {}
    }

    /// The directions that would make some rule usable. The first rule to fire on these rows is one.
    fn ways_on(&self, left: &Remaining) -> Vec<Lit> {
        let tests = (0..2 * self.sample.width())
            .map(Lit::from_code)
            .filter(|test| test.is_positive() || !self.monotone);
        let rules = tests.flat_map(|test| [(test, false), (test, true)]);
        rules
            .filter(|&(test, decision)| left.is_usable(test, decision))
            .map(|(test, decision)| test.negate_if(!decision))
            .collect()
    }
}

impl Remaining {
    fn is_usable(&self, test: Lit, decision: bool) -> bool {
        let (own, other) = (usize::from(decision), usize::from(!decision));
        let (ones, not_zero) = (self.ones[test.var().index()], self.not_zero[test.var().index()]);
        if test.is_positive() {
            ones[other] == 0 && not_zero[own] > 0
        } else {
            not_zero[other] == self.count[other] && ones[own] < self.count[own]
        }
    }
}
