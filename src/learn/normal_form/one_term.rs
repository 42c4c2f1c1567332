//! Conjunctions and disjunctions, by elimination, in time linear in the cells that are not 0.
//!
//! Michael's Corollary 4.8 keeps both literals of an attribute that every positive row masks, and
//! their conjunction is false. Here such attributes get signs that no negative row shows. Adding a
//! literal never makes a conflict with a negative row, so if this longest term does not fit, none does.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Form;
use crate::learn::{Answer, NoFit};
use crate::logic::{Lit, Row, Sample, Var, bits};

/// The longest term that fits, as if there were no categories.
pub fn longest(form: Form, sample: &Sample) -> Answer {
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
