//! DNFs of at most k terms.

use super::Form;
use super::function::Functions;
use super::one_term::OneTerm;
use crate::class::enumerate::closure::Growth;
use crate::class::enumerate::{Listing, Members, Size, choose, closure};
use crate::class::normal_form::{few_terms, greedy};
use crate::class::random::Pool;
use crate::class::{Definition, Fitter};
use crate::error::Result;
use crate::logic::{Formula, Sample};
use crate::run::Deadline;
use crate::sat::Oracle;
use crate::search::fit::Problem;
use crate::search::fit::bound::Found;
use crate::search::{Answer, NoFit};

pub struct TermDnf {
    pub form: Form,
    pub k: usize,
}

impl Definition for TermDnf {
    fn contains(&self, formula: &Formula) -> bool {
        self.form.reads(formula, self.k, usize::MAX)
    }

    fn constant(&self, value: bool, _: usize) -> Option<Formula> {
        Some(self.form.constant(value))
    }

    fn learn_within(&self, size: usize, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
        few_terms::learn(self.form, self.k.min(size), Some(size), sample, oracle)
    }

    fn random(&self, pool: &mut Pool<'_>) -> Formula {
        Formula::dnf(pool.balanced_terms(self.k.min(pool.attributes.len().saturating_pow(2))))
    }

    fn learn(&self, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
        match self.k {
            0 => return Ok(Answer::None(NoFit::Checked)),
            1 => return OneTerm(self.form).learn(sample, oracle),
            _ => {}
        }
        let most_terms = self.k.saturating_mul(4).saturating_add(greedy::SETBACKS);
        if let Some(found) =
            greedy::guess(self, self.form, [most_terms, usize::MAX], sample, oracle.deadline())?
        {
            return Ok(Answer::Hypothesis(found));
        }
        // Where nothing fits, the learner without a bound on the terms says so much sooner.
        match Functions(self.form).search(sample, oracle)? {
            Answer::Hypothesis(found) if !self.contains(&found) => {
                few_terms::learn(self.form, self.k, None, sample, oracle)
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
        Ok(self.k == 1 && OneTerm(self.form).shorten(hypothesis, sample, deadline)?)
    }

    fn allows_restriction(&self) -> bool {
        true
    }

    fn ln_size(&self, width: usize) -> f64 {
        self.k as f64 * self.form.counting(width).ln_terms()
    }

    fn size(&self, width: usize) -> Size {
        let counting = self.form.counting(width);
        let terms = counting.independent(width);
        counting.at_least(choose(terms, (terms / 2).min(self.k as u128)))
    }

    fn list(&self, listing: &mut Listing) -> Result<Members> {
        closure::list(Growth { most_parts: self.k, ..self.form.growth() }, listing)
    }

    fn fitter(&self) -> Option<&dyn Fitter> {
        Some(self)
    }

    fn query_learner(&self) -> Option<&'static str> {
        self.form.query_learner()
    }
}

impl Fitter for TermDnf {
    fn fit(&self, problem: &Problem<'_>) -> Result<Found> {
        super::normal_form::fit::fit(self.form, self.k, problem)
    }
}
