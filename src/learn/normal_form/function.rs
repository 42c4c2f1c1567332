//! The class of all functions, or of all monotone ones.
//!
//! Complete rows have a fit iff no positive row equals a negative one (monotone: lies below one).
//! So the solver only chooses completions, and learns of a pair of rows when they coincide.

use itertools::Itertools;

use super::{Form, greedy};
use crate::learn::completion::{self, Completions, all_of};
use crate::learn::{Answer, LearnError, terms};
use crate::logic::{Cnf, Columns, Sample, Var, bits};
use crate::sat::{Encoder, Oracle};

/// The coinciding pairs that one round separates.
const PAIRS_A_ROUND: usize = 1024;

pub fn learn(form: Form, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer, LearnError> {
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
