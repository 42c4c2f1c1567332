//! Rivest's algorithm with the widest rule first, for tests of any length.
//!
//! On partial rows it gives every row the benefit of the doubt at every rule. So rows on which it
//! gets stuck have no list, while a list that it finishes may have assumed two values for one cell.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::error::Result;
use crate::logic::{Cnf, Columns, DecisionList, Formula, Lit, Sample, bits};
use crate::run::Deadline;
use crate::sat::{Encoder, Oracle};
use crate::search::completion::Completions;
use crate::search::shrink::shrink;
use crate::search::terms::ByLabel;
use crate::search::{Answer, completion, terms};

/// The tests that a list may use.
pub struct Tests {
    literals: Vec<Lit>,
    k: usize,
    deadline: Deadline,
}

impl Tests {
    pub fn new(width: usize, k: usize, monotone: bool, deadline: Deadline) -> Self {
        Self { literals: terms::literals(width, monotone.then_some(true)), k, deadline }
    }

    /// A list for the rows `left`, which fits if they are complete, or else rows on which no rule can come first.
    pub fn order(
        &self,
        columns: &Columns,
        mut left: ByLabel,
    ) -> Result<Result<DecisionList, ByLabel>> {
        let mut used = vec![false; columns.width()];
        let mut list = DecisionList::default();
        while !left.iter().any(|rows| bits::is_empty(rows)) {
            self.deadline.check()?;
            let Some((test, decision)) = self.widest(columns, &left, &used)? else {
                return Ok(Err(left));
            };
            let own = &mut left[usize::from(decision)];
            let settled = terms::possible(columns, &test, own);
            bits::update(own, &settled, |a, b| a & !b);
            test.iter().for_each(|lit| used[lit.var().index()] = true);
            list.push(test, decision);
        }
        list.default = !bits::is_empty(&left[1]);
        Ok(Ok(list))
    }

    /// A lower bound on the size of a list: the number of attributes without which there is none.
    pub fn indispensable(&self, columns: &Columns) -> Result<usize> {
        let Ok(list) = self.order(columns, terms::labelled(columns))? else {
            return Ok(usize::MAX);
        };
        let mut count = 0;
        for attribute in list.rules().flat_map(|(test, _)| test).map(|lit| lit.var()).unique() {
            let literals = self.literals.iter().copied().filter(|lit| lit.var() != attribute);
            let without = Self { literals: literals.collect(), ..*self };
            count += usize::from(without.order(columns, terms::labelled(columns))?.is_err());
        }
        Ok(count)
    }

    fn widest(
        &self,
        columns: &Columns,
        left: &ByLabel,
        used: &[bool],
    ) -> Result<Option<(Vec<Lit>, bool)>> {
        let count = |(_, word): (usize, u64)| word.count_ones();
        let mut best = None;
        terms::each_term(columns, &self.literals, self.k, left, self.deadline, |test, reach| {
            let mut promising = false;
            for decision in [false, true] {
                if !reach.may_predict(decision) {
                    promising |= test.len() < self.k && reach.possible(decision).next().is_some();
                    continue;
                }
                // A second test of one attribute alone can only settle rows that mask it, wrongly.
                let is_new = self.k > 1 || !used[test[0].var().index()];
                let sure: u32 = reach.sure(decision).map(count).sum();
                let possible: u32 = reach.possible(decision).map(count).sum();
                let merit = (is_new, sure, Reverse(test.len()), possible, test[0].is_positive());
                if best.as_ref().is_none_or(|(most, _)| merit >= *most) {
                    best = Some((merit, (test.to_vec(), decision)));
                }
            }
            Ok(promising)
        })?;
        Ok(best.map(|(_, rule)| rule))
    }

    /// The complete learner for any length of test and any categories: the solver completes the rows.
    pub fn search(
        &self,
        sample: &Sample,
        partial: &Columns,
        oracle: &Oracle<'_>,
    ) -> Result<Answer> {
        completion::search(sample, false, oracle, |completed, completions, lemmas| {
            let columns = terms::columns(completed)?;
            match self.order(&columns, terms::labelled(&columns))? {
                Ok(list) => Ok(Some(Formula::DecisionList(list))),
                Err(stuck) => {
                    let core = self.core(&columns, &stuck)?;
                    self.unstick(partial, &core, completions, lemmas).map(|()| None)
                }
            }
        })
    }

    /// A minimal part of the `stuck` rows that has no list. Its lemma is far stronger than the whole's.
    fn core(&self, columns: &Columns, stuck: &ByLabel) -> Result<ByLabel> {
        let by_label = |rows: &[usize]| {
            let rows = bits::collect(columns.rows(), rows.iter().copied());
            stuck.each_ref().map(|stuck| stuck.iter().zip(&rows).map(|(a, b)| a & b).collect())
        };
        let mut rows = bits::members(&stuck[0]).interleave(bits::members(&stuck[1])).collect();
        shrink(&mut rows, |rows| Ok(self.order(columns, by_label(rows))?.is_err()))?;
        Ok(by_label(&rows))
    }

    /// Requires a test that holds on some of the `stuck` rows, all of one label: the first to fire is one.
    fn unstick(
        &self,
        partial: &Columns,
        stuck: &ByLabel,
        completions: &mut Completions<'_>,
        cnf: &mut Cnf,
    ) -> Result<()> {
        let mut rules = Vec::new();
        terms::each_term(partial, &self.literals, self.k, stuck, self.deadline, |test, reach| {
            for decision in [false, true].into_iter().filter(|&label| reach.may_predict(label)) {
                let [others, own] = [!decision, decision].map(|label| {
                    let rows = terms::possible(partial, test, &stuck[usize::from(label)]);
                    let fires = |row| completions.open(row, cnf).satisfy(test);
                    bits::members(&rows).filter_map(fires).collect_vec()
                });
                let usable = cnf.fresh();
                for conditions in others {
                    cnf.push(conditions.into_iter().map(|lit| !lit).chain([!usable]));
                }
                if !own.iter().any(Vec::is_empty) {
                    let fires = own.into_iter().map(|conditions| cnf.and(conditions)).collect_vec();
                    cnf.push(fires.into_iter().chain([!usable]));
                }
                rules.push(usable);
            }
            Ok([false, true].iter().any(|&label| reach.possible(label).next().is_some()))
        })?;
        cnf.push(rules);
        Ok(())
    }
}
