//! Conjunctions and disjunctions, by elimination, in time linear in the cells that are not 0.
//!
//! Michael's Corollary 4.8 keeps both literals of an attribute that every positive row masks, and
//! their conjunction is false. Here such attributes get signs that no negative row shows. Adding a
//! literal never makes a conflict with a negative row, so if this longest term does not fit, none does.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Form;
use crate::class::enumerate::closure::Growth;
use crate::class::enumerate::{Listing, Members, Size, closure};
use crate::class::normal_form::few_terms;
use crate::class::random::Pool;
use crate::class::{Definition, Fitter};
use crate::error::Result;
use crate::logic::{Formula, Lit, Row, Sample, Var, bits};
use crate::run::Deadline;
use crate::sat::Oracle;
use crate::search::completion::has_tied_gaps;
use crate::search::fit::Problem;
use crate::search::fit::bound::Found;
use crate::search::{Answer, NoFit, fits, terms};

#[derive(Clone, Copy)]
pub struct OneTerm(pub Form);

impl Definition for OneTerm {
    fn contains(&self, formula: &Formula) -> bool {
        self.0.reads(formula, 1, usize::MAX)
    }

    fn constant(&self, value: bool, _: usize) -> Option<Formula> {
        Some(self.0.constant(value))
    }

    fn learn_within(&self, size: usize, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
        few_terms::learn(self.0, 1, Some(size), sample, oracle)
    }

    fn random(&self, pool: &mut Pool<'_>) -> Formula {
        self.0.written([pool.literals()])
    }

    fn learn(&self, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
        // Ignoring the domain allows more completions, so a "none" stands.
        match longest(self.0, sample) {
            Answer::Hypothesis(term)
                if has_tied_gaps(sample) && !fits(&term, sample, oracle.deadline())? =>
            {
                few_terms::learn(self.0, 1, None, sample, oracle)
            }
            answer => Ok(answer),
        }
    }

    fn shorten(
        &self,
        hypothesis: &mut Formula,
        sample: &Sample,
        deadline: Deadline,
    ) -> Result<bool> {
        let (Self(form), Ok(columns)) = (*self, terms::columns(sample)) else { return Ok(false) };
        // Each row of the other label needs a literal that can be false on it.
        let negations =
            hypothesis.literals().iter().map(|lit| lit.negate_if(form.label)).collect_vec();
        let Some(needed) =
            terms::cover(&columns, negations.chunks(1), columns.labelled(!form.label), deadline)?
        else {
            return Ok(false);
        };
        let shorter = form.formula([needed.iter().map(|negation| !negation[0]).collect_vec()]);
        let is_exact = !has_tied_gaps(sample);
        if is_exact || fits(&shorter, sample, deadline)? {
            *hypothesis = shorter;
        }
        Ok(is_exact)
    }

    fn allows_restriction(&self) -> bool {
        true
    }

    fn ln_size(&self, width: usize) -> f64 {
        self.0.counting(width).ln_terms()
    }

    fn size(&self, width: usize) -> Size {
        Size::exactly(self.0.counting(width).terms(width))
    }

    fn list(&self, listing: &mut Listing) -> Result<Members> {
        closure::list(Growth { most_parts: 1, ..self.0.growth() }, listing)
    }

    fn fitter(&self) -> Option<&dyn Fitter> {
        Some(self)
    }

    fn query_learner(&self) -> Option<&'static str> {
        self.0.label.then_some("conjunction")
    }
}

impl Fitter for OneTerm {
    fn fit(&self, problem: &Problem<'_>) -> Result<Found> {
        super::normal_form::fit::fit(self.0, 1, problem)
    }
}

/// The longest term that fits, as if all attributes were free.
fn longest(form: Form, sample: &Sample) -> Answer {
    let width = sample.width();
    let rows = |label| sample.labelled().filter(move |row| row.2 == label).map(|(_, row, _)| row);
    let (mut own_rows, mut ones, mut masked) = (0, vec![0; width], vec![0; width]);
    for row in rows(form.label) {
        own_rows += 1;
        row.ones.iter().for_each(|attribute| ones[attribute.index()] += 1);
        row.masked.iter().for_each(|attribute| masked[attribute.index()] += 1);
    }
    if own_rows == 0_usize {
        return Answer::Hypothesis(form.formula([[]; 0]));
    }
    let survives = |lit: Lit| {
        let index = lit.var().index();
        form.sign().is_none_or(|sign| sign == lit.is_positive())
            && ones[index] == if lit.is_positive() { own_rows - masked[index] } else { 0 }
    };
    let (mut fixed, mut unsigned) = (Vec::new(), Vec::new());
    for attribute in Var::all(width) {
        match [false, true].map(|sign| survives(attribute.lit(sign))) {
            [true, true] => unsigned.push(attribute),
            [false, false] => {}
            [_, sign] => fixed.push(attribute.lit(sign)),
        }
    }

    let with_sign = |sign| fixed.iter().filter(move |lit| lit.is_positive() == sign);
    let [zeros, ones] =
        [false, true].map(|sign| bits::collect(width, with_sign(sign).map(|l| l.var().index())));
    let open = bits::collect(width, unsigned.iter().map(|attribute| attribute.index()));
    let all_ones = with_sign(true).count();
    let is_live = |row: &Row<'_>| {
        row.ones.count_in(&ones) == all_ones
            && row.ones.count_in(&zeros) + row.masked.count_in(&zeros) == 0
            && row.masked.count_in(&open) == 0
    };
    let pattern = |row: Row<'_>| {
        row.ones.iter().filter(|attribute| bits::contains(&open, attribute.index())).collect_vec()
    };
    let forbidden: FxHashSet<Vec<Var>> = rows(!form.label).filter(is_live).map(pattern).collect();
    // Among any r + 1 patterns, one is not among the r that are forbidden.
    let mut patterns = unsigned.iter().copied().powerset();
    let Some(allowed) = patterns.find(|ones| !forbidden.contains(ones)) else {
        return Answer::None(NoFit::Checked);
    };
    fixed.extend(unsigned.iter().map(|attribute| attribute.lit(allowed.contains(attribute))));
    Answer::Hypothesis(form.formula([fixed]))
}
