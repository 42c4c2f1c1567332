//! Decision lists.

mod components;
mod few_rules;
mod fit;
mod order;
mod rivest;
mod search;

use std::f64::consts::LN_2;

use itertools::Itertools;
use rand::RngExt;

use self::components::Components;
use self::few_rules::FewRules;
use self::rivest::Tests;
use crate::class::enumerate::closure::{Growth, Shape};
use crate::class::enumerate::{Counting, Listing, Members, Size, closure};
use crate::class::random::Pool;
use crate::class::{Definition, Fitter};
use crate::error::Result;
use crate::logic::{Cnf, Columns, DecisionList, Formula, Sample};
use crate::run::Deadline;
use crate::sat::Oracle;
use crate::search::completion::has_tied_gaps;
use crate::search::fit::Problem;
use crate::search::fit::bound::Found;
use crate::search::{Answer, NoFit, fits, template, terms};

/// The widest rule is looked for among all columns at each step, which is too slow for a sparse
/// sample with more cells than this.
const GREEDY_CELLS: usize = 1 << 26;

pub struct DecisionLists {
    pub k: usize,
    pub monotone: bool,
}

impl Definition for DecisionLists {
    fn contains(&self, formula: &Formula) -> bool {
        matches!(formula, Formula::DecisionList(list) if list.rules().all(|(test, _)| test.len() <= self.k))
    }

    fn constant(&self, value: bool, _: usize) -> Option<Formula> {
        Some(Formula::DecisionList(DecisionList::constant(value)))
    }

    fn learn_within(&self, size: usize, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
        let tests = Tests::new(sample.width(), self.k, self.monotone, oracle.deadline());
        if tests.indispensable(&terms::columns(sample)?)? > size {
            return Ok(Answer::None(NoFit::Checked));
        }
        let literals = terms::literals(sample.width(), self.monotone.then_some(true));
        let (rules, encoding) = FewRules::new(size, self.k, &literals)?;
        // With one literal a test, the number of rules is the bound.
        template::search(rules, encoding, (self.k > 1).then_some(size), sample, oracle)
    }

    fn random(&self, pool: &mut Pool<'_>) -> Formula {
        let tests =
            if self.k == 1 { pool.groups(1) } else { pool.terms(pool.attributes.len(), self.k) };
        let rules = tests.into_iter().map(|test| (test, pool.rng.random())).collect_vec();
        // A default that repeats the last decision would make that rule idle.
        let default = rules.last().is_some_and(|&(_, decision): &(_, bool)| !decision);
        Formula::DecisionList(DecisionList::new(rules, default))
    }

    fn learn(&self, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
        if self.k == 0 {
            Ok(Answer::None(NoFit::Checked))
        } else {
            learn(self.k, self.monotone, sample, oracle)
        }
    }

    fn encoding(&self, sample: &Sample, _: Deadline) -> Result<Option<Cnf>> {
        Ok((self.k == 1).then(|| search::encoding(sample, self.monotone)))
    }

    fn allows_restriction(&self) -> bool {
        true
    }

    /// A test is absent, or has a decision and a position.
    fn ln_size(&self, width: usize) -> f64 {
        let tests = Counting::new(width, self.monotone).short_terms(self.k);
        tests * (2.0 * tests + 1.0).ln() + LN_2
    }

    fn size(&self, width: usize) -> Size {
        let counting = Counting::new(width, self.monotone);
        counting.at_least(counting.normal_forms(self.k).max(counting.orders()))
    }

    fn list(&self, listing: &mut Listing) -> Result<Members> {
        closure::list(
            Growth { widest: self.k, ..Growth::free(Shape::DecisionList, self.monotone) },
            listing,
        )
    }

    fn fitter(&self) -> Option<&dyn Fitter> {
        Some(self)
    }

    fn default_k(&self) -> Option<usize> {
        Some(1)
    }
}

impl Fitter for DecisionLists {
    fn fit(&self, problem: &Problem<'_>) -> Result<Found> {
        fit::fit(self.k, self.monotone.then_some(true), problem)
    }

    fn takes_many_classes(&self) -> bool {
        true
    }
}

fn learn(k: usize, monotone: bool, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
    if k > 1 || has_tied_gaps(sample) {
        let tests = Tests::new(sample.width(), k, monotone, oracle.deadline());
        let columns = terms::columns(sample)?;
        let answer = greedy(&tests, &columns, sample, oracle)?;
        return answer.map_or_else(|| tests.search(sample, &columns, oracle), Ok);
    }
    let is_dense = sample.words().is_some();
    if !is_dense && !order_matters(sample) {
        return search::learn(sample, monotone, oracle);
    }
    if is_dense || sample.len().saturating_mul(sample.width()) <= GREEDY_CELLS {
        let tests = Tests::new(sample.width(), 1, monotone, oracle.deadline());
        if let Some(answer) = greedy(&tests, &Columns::new(sample), sample, oracle)? {
            return Ok(answer);
        }
    }
    if let Some(components) = Components::split(sample) {
        match components.join(|part| learn(1, true, part, oracle))? {
            Some(list) => return Ok(Answer::Hypothesis(Formula::DecisionList(list))),
            None if monotone => return Ok(Answer::None(NoFit::Checked)),
            None => {}
        }
    }
    search::learn(sample, monotone, oracle)
}

/// The answer, where Rivest's algorithm settles it.
fn greedy(
    tests: &Tests,
    columns: &Columns,
    sample: &Sample,
    oracle: &Oracle<'_>,
) -> Result<Option<Answer>> {
    let Ok(list) = tests.order(columns, terms::labelled(columns))? else {
        return Ok(Some(Answer::None(NoFit::Checked)));
    };
    let list = Formula::DecisionList(list);
    Ok(fits(&list, sample, oracle.deadline())?.then_some(Answer::Hypothesis(list)))
}

/// Whether rows of both labels show a 1. If not, the rules of one decision can all come first, and
/// only their choice is hard.
fn order_matters(sample: &Sample) -> bool {
    let shows_one = |label| sample.labelled().any(|row| row.2 == label && !row.1.ones.is_empty());
    shows_one(false) && shows_one(true)
}
