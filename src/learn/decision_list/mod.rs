//! Learners of decision lists.

mod components;
mod order;
mod rivest;
pub mod search;

use self::components::Components;
use self::rivest::Tests;
use super::completion::has_masked_category;
use super::slots::FewRules;
use super::{Answer, LearnError, NoFit, fits, template, terms};
use crate::logic::{Columns, Formula, Sample};
use crate::sat::Oracle;

/// The widest rule is looked for among all columns at each step, which is too slow for a sparse
/// sample with more cells than this.
const GREEDY_CELLS: usize = 1 << 26;

pub fn learn(
    k: usize,
    monotone: bool,
    sample: &Sample,
    oracle: &Oracle<'_>,
) -> Result<Answer, LearnError> {
    if k > 1 || has_masked_category(sample) {
        let tests = Tests::new(sample.width(), k, monotone, oracle.deadline());
        let columns = terms::columns(sample)?;
        let answer = greedy(&tests, &columns, sample, oracle)?;
        return answer.map_or_else(|| tests.search(sample, &columns, oracle), Ok);
    }
    let is_dense = sample.words().is_some();
    if !is_dense && !order_matters(sample) {
        return Ok(search::learn(sample, monotone, oracle)?);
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
    Ok(search::learn(sample, monotone, oracle)?)
}

/// The complete learner of the lists with at most `size` literals.
pub fn learn_within(
    k: usize,
    monotone: bool,
    size: usize,
    sample: &Sample,
    oracle: &Oracle<'_>,
) -> Result<Answer, LearnError> {
    let tests = Tests::new(sample.width(), k, monotone, oracle.deadline());
    if tests.indispensable(&terms::columns(sample)?)? > size {
        return Ok(Answer::None(NoFit::Checked));
    }
    let literals = terms::literals(sample.width(), monotone.then_some(true));
    let (rules, encoding) = FewRules::new(size, k, &literals)?;
    // With one literal a test, the number of rules is the bound.
    template::search(rules, encoding, (k > 1).then_some(size), sample, oracle)
}

/// The answer, where Rivest's algorithm settles it.
fn greedy(
    tests: &Tests,
    columns: &Columns,
    sample: &Sample,
    oracle: &Oracle<'_>,
) -> Result<Option<Answer>, LearnError> {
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
