//! The class of all functions, or of all monotone ones.
//!
//! Complete rows have a fit iff no positive row equals a negative one (monotone: lies below one).
//! So the solver only chooses completions, and learns of a pair of rows when they coincide.

use itertools::Itertools;

use super::Form;
use crate::class::Definition;
use crate::class::enumerate::{Listing, Members, Size, closure, power};
use crate::class::normal_form::{few_terms, greedy};
use crate::class::random::Pool;
use crate::error::Result;
use crate::logic::{Cnf, Columns, Formula, Sample, Var, bits};
use crate::sat::{Encoder, Oracle};
use crate::search::completion::{Completions, all_of};
use crate::search::{Answer, completion, terms};

/// The coinciding pairs that one round separates.
const PAIRS_A_ROUND: usize = 1024;

pub struct Functions(pub Form);

impl Definition for Functions {
    fn contains(&self, formula: &Formula) -> bool {
        !self.0.monotone
            || self.0.reads(formula, usize::MAX, usize::MAX)
            || matches!(
                formula,
                Formula::Cnf { .. } | Formula::Threshold(_) | Formula::WideThreshold(_)
            )
    }

    fn constant(&self, value: bool, _: usize) -> Option<Formula> {
        Some(self.0.constant(value))
    }

    /// The size of a function is that of a DNF.
    fn learn_within(&self, size: usize, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
        few_terms::learn(self.0, size, Some(size), sample, oracle)
    }

    fn random(&self, pool: &mut Pool<'_>) -> Formula {
        Formula::dnf(pool.balanced_terms(pool.attributes.len()))
    }

    fn learn(&self, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
        let guess = greedy::guess(self, self.0, [usize::MAX; 2], sample, oracle.deadline())?;
        guess.map_or_else(|| self.search(sample, oracle), |found| Ok(Answer::Hypothesis(found)))
    }

    fn allows_restriction(&self) -> bool {
        true
    }

    fn size(&self, width: usize) -> Size {
        let counting = self.0.counting(width);
        if self.0.monotone {
            counting.at_least(counting.normal_forms(width))
        } else {
            Size::exactly(power(2, power(2, counting.n)))
        }
    }

    fn list(&self, listing: &mut Listing) -> Result<Members> {
        closure::list(self.0.growth(), listing)
    }

    fn query_learner(&self) -> Option<&'static str> {
        self.0.query_learner()
    }
}

impl Functions {
    /// The complete learner, with no guess before it.
    pub fn search(&self, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
        let form = self.0;

        completion::search(sample, form.monotone, oracle, |completed, completions, lemmas| {
            let columns = terms::columns(completed)?;
            let mut pairs = 0;
            for positive in bits::members(columns.labelled(true)) {
                oracle.deadline().check()?;
                if let Some(negative) = twin(form, &columns, positive) {
                    separate(form, [positive, negative], completions, lemmas);
                    pairs += 1;
                }
                if pairs == PAIRS_A_ROUND {
                    break;
                }
            }
            if pairs > 0 { Ok(None) } else { greedy::separate(form, &columns, oracle.deadline()) }
        })
    }
}

/// A negative row that no function of the class tells from the row `positive`.
fn twin(form: Form, columns: &Columns, positive: usize) -> Option<usize> {
    let mut twins = columns.labelled(false).to_vec();
    for attribute in Var::all(columns.width()) {
        let value = bits::contains(columns.shown(attribute.positive()), positive);
        if value || !form.monotone {
            bits::update(&mut twins, columns.shown(attribute.lit(value)), |a, b| a & b);
            if bits::is_empty(&twins) {
                break;
            }
        }
    }
    bits::members(&twins).next()
}

/// Requires a literal that is true in the first row's completion and false in the second's.
fn separate(form: Form, rows: [usize; 2], completions: &mut Completions<'_>, cnf: &mut Cnf) {
    for row in rows {
        completions.open(row, cnf);
    }
    let [positive, negative] = rows.map(|row| completions.get(row));
    let attributes = positive.support().merge(negative.support()).dedup();
    let literals = attributes.flat_map(|attribute| [attribute.lit(true), attribute.lit(false)]);
    let ways = literals
        .filter(|lit| lit.is_positive() || !form.monotone)
        .filter_map(|lit| all_of([positive.value(lit), negative.value(!lit)]))
        .map(|conditions| cnf.and(conditions))
        .collect_vec();
    cnf.push(ways);
}
