//! Parities.

mod fit;
mod gauss;
mod search;
mod sparse;

use std::f64::consts::LN_2;

use itertools::Itertools;

use self::gauss::Elimination;
use crate::class::enumerate::closure::{Growth, Shape};
use crate::class::enumerate::{Listing, Members, Size, closure, power};
use crate::class::random::Pool;
use crate::class::{Definition, Fitter};
use crate::error::Result;
use crate::logic::{Assignment, Cnf, Columns, Formula, Lit, Sample, Var};
use crate::run::Deadline;
use crate::sat::{Encoder, Oracle};
use crate::search::completion::{Completion, all_of, has_tied_gaps};
use crate::search::fit::Problem;
use crate::search::fit::bound::{Found, minimise};
use crate::search::fit::rows::Rows;
use crate::search::template::{Template, choice};
use crate::search::{Answer, NoFit, fits, template, terms};

/// Up to this many attributes, trying every parity is quicker than anything clever.
const FEW_ATTRIBUTES: usize = 12;

/// The most sets of attributes that are tried one by one, some seconds' worth, to prove a least size.
const MAX_SETS: f64 = 1e10;

/// The most that are tried only in the hope of a shorter answer.
const QUICK_SETS: f64 = 1e5;

pub struct Parities;

impl Definition for Parities {
    fn contains(&self, formula: &Formula) -> bool {
        matches!(formula, Formula::Parity { .. })
            || formula.size() == 1 && !formula.holds(|_| false) && formula.holds(|_| true)
    }

    fn constant(&self, value: bool, _: usize) -> Option<Formula> {
        (!value).then(|| Formula::Parity { attributes: Vec::new() })
    }

    fn learn_within(&self, size: usize, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
        if sets(sample.width(), size) > MAX_SETS || has_tied_gaps(sample) {
            return Chosen::search(Some(size), sample, oracle);
        }
        Ok(answer(sparse::smallest(&terms::columns(sample)?, size, oracle.deadline())?))
    }

    fn random(&self, pool: &mut Pool<'_>) -> Formula {
        Formula::Parity { attributes: pool.attributes.iter().copied().sorted().collect() }
    }

    fn learn(&self, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
        // Ignoring the domain allows more completions, so a "none" stands.
        match ignoring_categories(sample, oracle)? {
            Answer::Hypothesis(parity)
                if has_tied_gaps(sample) && !fits(&parity, sample, oracle.deadline())? =>
            {
                Chosen::search(None, sample, oracle).map(Answer::checked)
            }
            answer => Ok(answer),
        }
    }

    fn encoding(&self, sample: &Sample, deadline: Deadline) -> Result<Option<Cnf>> {
        search::encoding(sample, deadline).map(Some)
    }

    /// Tries the parities that are so short that it takes a moment.
    fn shorten(
        &self,
        hypothesis: &mut Formula,
        sample: &Sample,
        deadline: Deadline,
    ) -> Result<bool> {
        let is_quick = |&size: &usize| sets(sample.width(), size) <= QUICK_SETS;
        if let Some(size) = (1..hypothesis.size()).take_while(is_quick).last()
            && let Ok(columns) = terms::columns(sample)
            && let Answer::Hypothesis(shorter) = answer(sparse::smallest(&columns, size, deadline)?)
            && fits(&shorter, sample, deadline)?
        {
            *hypothesis = shorter;
        }
        Ok(false)
    }

    fn allows_restriction(&self) -> bool {
        true
    }

    fn ln_size(&self, width: usize) -> f64 {
        width as f64 * LN_2
    }

    fn size(&self, width: usize) -> Size {
        Size::exactly(power(2, width as u128))
    }

    fn list(&self, listing: &mut Listing) -> Result<Members> {
        closure::list(Growth { widest: 1, ..Growth::free(Shape::Parity, true) }, listing)
    }

    fn fitter(&self) -> Option<&dyn Fitter> {
        Some(self)
    }

    fn query_learner(&self) -> Option<&'static str> {
        Some("parity")
    }

    fn has_monotone_form(&self) -> bool {
        false
    }
}

impl Fitter for Parities {
    fn fit(&self, problem: &Problem<'_>) -> Result<Found> {
        let rows = Rows::new(problem, false)?;
        Ok(minimise(fit::Parity::new(&rows, problem.deadline), rows.unavoidable(), problem))
    }
}

/// Roughly, the number of sets of at most `size` of `width` attributes.
fn sets(width: usize, size: usize) -> f64 {
    (0..size.min(width / 2)).map(|i| (width - i) as f64 / (i + 1) as f64).product()
}

fn ignoring_categories(sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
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
    search::learn(sample, oracle)
}

fn answer(attributes: Option<Vec<Var>>) -> Answer {
    let parity = |attributes| Answer::Hypothesis(Formula::Parity { attributes });
    attributes.map_or(Answer::None(NoFit::Checked), parity)
}

/// For each attribute, the solver's literal that says that the parity has it.
struct Chosen(Vec<Lit>);

impl Chosen {
    fn search(size: Option<usize>, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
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
