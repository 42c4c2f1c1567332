//! Search with the hypothesis as variables of the solver, encoding only the rows that turn out to matter.

use itertools::Itertools;

use super::completion::Completion;
use super::{Answer, conflicts, refine};
use crate::error::{FailedCheck, Result};
use crate::logic::{Assignment, Cnf, Formula, Lit, Sample};
use crate::sat::{Encoder, Oracle};

/// The conflicting rows that one round encodes.
const ROWS_A_ROUND: usize = 16;

/// The most choices that a template may offer the solver.
pub const MAX_CHOICES: usize = 1 << 22;

/// The hypotheses of a class, one for each model of some clauses.
pub trait Template {
    /// Whether each hypothesis is a monotone function.
    fn is_monotone(&self) -> bool;

    /// Adds the clauses that say that the hypothesis has the value `label` on `example`.
    fn require(&mut self, example: &Completion<'_>, label: bool, cnf: &mut Cnf);

    /// As many of these are true as the hypothesis has literals.
    fn occurrences(&self) -> Vec<Lit>;

    fn decode(&self, model: &Assignment) -> Formula;
}

/// A new variable that the solver first tries to leave false, which keeps hypotheses small.
pub fn choice(cnf: &mut Cnf) -> Lit {
    !cnf.fresh()
}

/// Requires that at most `most` of `lits` are true.
pub fn at_most(lits: &[Lit], most: usize, cnf: &mut Cnf) {
    if most < lits.len() {
        let too_many = cnf.count(lits, most + 1)[most];
        cnf.push([!too_many]);
    }
}

/// Adds the clauses that say that the hypothesis fits the labelled row at `index`.
pub fn require(template: &mut impl Template, sample: &Sample, index: usize, cnf: &mut Cnf) {
    let label = sample.labels()[index].known() == Some(true);
    let fill_in = template.is_monotone().then_some(label);
    template.require(
        &Completion::new(sample.domain(), sample.row(index), fill_in, cnf),
        label,
        cnf,
    );
}

/// A hypothesis of `template`, whose own clauses are `encoding`, with at most `size` literals.
pub fn search(
    mut template: impl Template,
    mut encoding: Cnf,
    size: Option<usize>,
    sample: &Sample,
    oracle: &Oracle<'_>,
) -> Result<Answer> {
    if let Some(size) = size {
        at_most(&template.occurrences(), size, &mut encoding);
    }
    let mut encoded = vec![false; sample.len()];
    refine::search(&encoding, oracle, |model, more| {
        let hypothesis = template.decode(model);
        let mut wrong = conflicts(&hypothesis, sample, oracle.deadline())?;
        if let Some(&row) = wrong.iter().find(|&&row| encoded[row]) {
            return Err(FailedCheck::Conflict(row + 1).into());
        }
        // Rows from all over the sample, since tables are often sorted; those that hide least say most.
        let step = wrong.len().div_ceil(8 * ROWS_A_ROUND).max(1);
        wrong = wrong.into_iter().step_by(step).collect_vec();
        wrong.sort_by_cached_key(|&row| sample.row(row).masked.len());
        for &row in wrong.iter().take(ROWS_A_ROUND) {
            encoded[row] = true;
            require(&mut template, sample, row, more);
        }
        Ok(wrong.is_empty().then_some(hypothesis))
    })
}
