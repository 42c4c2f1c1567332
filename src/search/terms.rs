//! Terms on sets of rows, 64 rows at a time: what the greedy and the enumerating learners share.
//!
//! A term *surely* holds on a row that shows all its literals as true, and *possibly* holds on a row
//! that shows none as false. Categories are ignored here, so "surely" can miss a row and "possibly"
//! can include one too many. Both err on the side that keeps a pruning step sound.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use crate::error::{Result, Undecided};
use crate::logic::{Columns, Lit, Sample, Var, bits};
use crate::run::Deadline;

/// The most cells of a sparse sample that are turned into columns, at three bits each.
const MAX_CELLS: usize = 1 << 32;

/// A set of rows for each label.
pub type ByLabel = [Vec<u64>; 2];

/// The columns of `sample`, unless it is sparse and they would be out of proportion to it.
pub fn columns(sample: &Sample) -> Result<Columns> {
    if sample.words().is_none() && sample.len().saturating_mul(sample.width()) > MAX_CELLS {
        return Err(Undecided::TooLarge { what: "cells", limit: MAX_CELLS }.into());
    }
    Ok(Columns::new(sample))
}

pub fn labelled(columns: &Columns) -> ByLabel {
    [false, true].map(|label| columns.labelled(label).to_vec())
}

/// The literals of `width` attributes in order: those of one `sign`, or all.
pub fn literals(width: usize, sign: Option<bool>) -> Vec<Lit> {
    let all = (0..2 * width).map(Lit::from_code);
    all.filter(|lit| sign.is_none_or(|sign| lit.is_positive() == sign)).collect()
}

/// Those of `rows` on which `term` surely holds.
pub fn sure(columns: &Columns, term: &[Lit], rows: &[u64]) -> Vec<u64> {
    let mut rows = rows.to_vec();
    term.iter().for_each(|&lit| bits::update(&mut rows, columns.shown(lit), |a, b| a & b));
    rows
}

/// Those of `rows` on which `term` possibly holds.
pub fn possible(columns: &Columns, term: &[Lit], rows: &[u64]) -> Vec<u64> {
    let mut rows = rows.to_vec();
    term.iter().for_each(|&lit| bits::update(&mut rows, columns.shown(!lit), |a, b| a & !b));
    rows
}

/// Each attribute with the sign that goes with the label 1, the most strongly correlated first.
pub fn ranked(columns: &Columns) -> Vec<Lit> {
    let score = |attribute: Var| {
        let [[a, b], [c, d]] = [true, false].map(|label| {
            let shown = |value| columns.shown(attribute.lit(value));
            [true, false].map(|v| bits::count_common(shown(v), columns.labelled(label)) as f64)
        });
        // The root of the χ² statistic of the shown cells.
        let spread = ((a + b) * (c + d) * (a + c) * (b + d)).max(1.0);
        let association = (a * d - b * c) * ((a + b + c + d) / spread).sqrt();
        (association.abs(), attribute.lit(association >= 0.0))
    };
    let mut scored: Vec<_> = Var::all(columns.width()).map(score).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().map(|(_, lit)| lit).collect()
}

/// A few of `terms`, none redundant, of which one possibly holds on each of `rows`.
///
/// The term that surely holds on the most uncovered rows comes first, so that abstaining is a last resort.
pub fn cover<'a>(
    columns: &Columns,
    terms: impl IntoIterator<Item = &'a [Lit]>,
    rows: &[u64],
    deadline: Deadline,
) -> Result<Option<Vec<&'a [Lit]>>> {
    let mut left = rows.to_vec();
    let entry = |term: &'a [Lit], left: &[u64]| {
        let gains = [sure, possible].map(|holds| bits::count(&holds(columns, term, left)));
        (gains, Reverse((term.len(), term)))
    };
    let mut queue: BinaryHeap<_> = terms
        .into_iter()
        .map(|term| deadline.check().map(|()| entry(term, &left)))
        .try_collect()?;
    let mut chosen = Vec::new();
    while !bits::is_empty(&left) {
        // Gains only fall, so an entry that is still ahead after an update is the best.
        let Some((_, Reverse((_, term)))) = queue.pop() else { return Ok(None) };
        deadline.check()?;
        let fresh = entry(term, &left);
        if fresh.0[1] == 0 {
            continue;
        }
        if queue.peek().is_some_and(|next| *next > fresh) {
            queue.push(fresh);
            continue;
        }
        let gained = possible(columns, term, &left);
        bits::update(&mut left, &gained, |a, b| a & !b);
        chosen.push((term, nonzero(&gained)));
    }
    let mut covered_later = vec![0; rows.len()];
    let mut kept = Vec::new();
    for (term, gained) in chosen.into_iter().rev() {
        if gained.iter().any(|&(index, word)| word & !covered_later[index] != 0) {
            bits::update(&mut covered_later, &possible(columns, term, rows), |a, b| a | b);
            kept.push(term);
        }
    }
    kept.reverse();
    Ok(Some(kept))
}

/// The non-zero words of a set of rows, each with its index.
type Words = Vec<(usize, u64)>;

fn nonzero(rows: &[u64]) -> Words {
    rows.iter().copied().enumerate().filter(|&(_, word)| word != 0).collect()
}

/// The rows on which a term holds, worked out only as far as they are read.
pub struct Reach<'a> {
    columns: &'a Columns,
    last: Lit,
    /// The rows of the term without its last literal: sure and then possible, by label.
    before: &'a [[Words; 2]; 2],
}

impl Reach<'_> {
    /// The non-zero words of the rows with `label` on which the term surely holds.
    pub fn sure(&self, label: bool) -> impl Iterator<Item = (usize, u64)> {
        narrow(&self.before[0][usize::from(label)], self.columns.shown(self.last), 0)
    }

    /// The same where it possibly holds.
    pub fn possible(&self, label: bool) -> impl Iterator<Item = (usize, u64)> {
        narrow(&self.before[1][usize::from(label)], self.columns.shown(!self.last), u64::MAX)
    }

    /// Whether some completions let the term hold on a row with `label` and on no other.
    pub fn may_predict(&self, label: bool) -> bool {
        self.sure(!label).next().is_none() && self.possible(label).next().is_some()
    }
}

fn narrow(rows: &Words, column: &[u64], flip: u64) -> impl Iterator<Item = (usize, u64)> {
    let words = rows.iter().map(move |&(index, word)| (index, word & (column[index] ^ flip)));
    words.filter(|&(_, word)| word != 0)
}

/// Visits the terms of 1 to `k` of the sorted `literals`, each after those that it contains.
///
/// `visit` says whether the term's extensions are worth a visit.
pub fn each_term(
    columns: &Columns,
    literals: &[Lit],
    k: usize,
    rows: &ByLabel,
    deadline: Deadline,
    mut visit: impl FnMut(&[Lit], &Reach<'_>) -> Result<bool>,
) -> Result<()> {
    let all = [nonzero(&rows[0]), nonzero(&rows[1])];
    // A frame has the rows of a prefix of `term`, and the literals that may still follow it.
    let mut stack = vec![([all.clone(), all], 0..literals.len())];
    let mut term: Vec<Lit> = Vec::new();
    while let Some((before, untried)) = stack.last_mut() {
        let Some(position) = untried.next_back() else {
            stack.pop();
            term.pop();
            continue;
        };
        let last = literals[position];
        if term.last() == Some(&!last) {
            continue;
        }
        term.push(last);
        let reach = Reach { columns, last, before };
        if visit(&term, &reach)? && term.len() < k {
            deadline.check()?;
            let sure = [false, true].map(|label| reach.sure(label).collect());
            let possible = [false, true].map(|label| reach.possible(label).collect());
            stack.push(([sure, possible], position + 1..literals.len()));
        } else {
            term.pop();
        }
    }
    Ok(())
}
