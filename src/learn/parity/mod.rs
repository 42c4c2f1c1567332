//! Learners of parities.

mod gauss;
pub mod search;
mod sparse;

use itertools::Itertools;

use self::gauss::Elimination;
use super::completion::{Completion, all_of, has_masked_category};
use super::template::{self, Template, choice};
use super::{Answer, LearnError, NoFit, fits, terms};
use crate::logic::{Assignment, Cnf, Columns, Formula, Lit, Sample, Var};
use crate::sat::{Deadline, Encoder, Oracle};

/// Up to this many attributes, trying every parity is quicker than anything clever.
const FEW_ATTRIBUTES: usize = 12;

/// The most sets of attributes that are tried one by one, some seconds' worth, to prove a least size.
const MAX_SETS: f64 = 1e10;

/// The most that are tried only in the hope of a shorter answer.
const QUICK_SETS: f64 = 1e5;

pub fn learn(sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer, LearnError> {
    // Ignoring the categories allows more completions, so a "none" stands.
    match ignoring_categories(sample, oracle)? {
        Answer::Hypothesis(parity)
            if has_masked_category(sample) && !fits(&parity, sample, oracle.deadline())? =>
        {
            Chosen::search(None, sample, oracle).map(Answer::checked)
        }
        answer => Ok(answer),
    }
}

/// The complete learner of the parities of at most `size` attributes.
pub fn learn_within(
    size: usize,
    sample: &Sample,
    oracle: &Oracle<'_>,
) -> Result<Answer, LearnError> {
    if sets(sample.width(), size) > MAX_SETS || has_masked_category(sample) {
        return Chosen::search(Some(size), sample, oracle);
    }
    Ok(answer(sparse::smallest(&terms::columns(sample)?, size, oracle.deadline())?))
}

/// A parity of fewer than `size` attributes, if one is so short that it takes a moment to find.
pub fn shorten(
    size: usize,
    sample: &Sample,
    deadline: Deadline,
) -> Result<Option<Formula>, LearnError> {
    let is_quick = |&size: &usize| sets(sample.width(), size) <= QUICK_SETS;
    let Some(size) = (1..size).take_while(is_quick).last() else { return Ok(None) };
    let Ok(columns) = terms::columns(sample) else { return Ok(None) };
    let Some(attributes) = sparse::smallest(&columns, size, deadline)? else { return Ok(None) };
    let parity = Formula::Parity { attributes };
    Ok(fits(&parity, sample, deadline)?.then_some(parity))
}

/// Roughly, the number of sets of at most `size` of `width` attributes.
fn sets(width: usize, size: usize) -> f64 {
    (0..size.min(width / 2)).map(|i| (width - i) as f64 / (i + 1) as f64).product()
}

fn ignoring_categories(sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer, LearnError> {
    let deadline = oracle.deadline();
    if sample.words().is_some() {
        let columns = Columns::new(sample);
        if sample.width() <= FEW_ATTRIBUTES {
            return Ok(answer(sparse::smallest(&columns, FEW_ATTRIBUTES, deadline)?));
        }
        // Guessing would be slow to give up where the complete rows already contradict each other.
        let complete = sample.labelled().filter(|row| row.1.masked.is_empty());
        let some = sample.select(complete.map(|row| row.0).take(sample.width() + 64));
        if matches!(gauss::eliminate(&some, deadline)?, Elimination::Solved(_))
            && let Some(attributes) = sparse::guess(sample, &columns, deadline)?
        {
            return Ok(answer(Some(attributes)));
        }
    }
    Ok(search::learn(sample, oracle)?)
}

fn answer(attributes: Option<Vec<Var>>) -> Answer {
    let parity = |attributes| Answer::Hypothesis(Formula::Parity { attributes });
    attributes.map_or(Answer::None(NoFit::Checked), parity)
}

/// For each attribute, the solver's literal that says that the parity has it.
struct Chosen(Vec<Lit>);

impl Chosen {
    fn search(
        size: Option<usize>,
        sample: &Sample,
        oracle: &Oracle<'_>,
    ) -> Result<Answer, LearnError> {
        let mut encoding = Cnf::default();
        let chosen = Self((0..sample.width()).map(|_| choice(&mut encoding)).collect());
        template::search(chosen, encoding, size, sample, oracle)
    }
}

impl Template for Chosen {
    fn is_monotone(&self) -> bool {
        false
    }

    fn require(&mut self, example: &Completion<'_>, label: bool, cnf: &mut Cnf) {
        let summand = |attribute: Var| {
            let is_one = all_of([example.value(attribute.positive())])?;
            Some(cnf.and(is_one.into_iter().chain([self.0[attribute.index()]])))
        };
        let summands = example.support().filter_map(summand).collect_vec();
        let is_odd = cnf.xor(summands);
        cnf.push([is_odd.negate_if(!label)]);
    }

    fn occurrences(&self) -> Vec<Lit> {
        self.0.clone()
    }

    fn decode(&self, model: &Assignment) -> Formula {
        let chosen = Var::all(self.0.len()).filter(|var| model.satisfies(self.0[var.index()]));
        Formula::Parity { attributes: chosen.collect() }
    }
}
