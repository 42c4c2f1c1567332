//! Equal rows, counted once.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Cost, Problem};
use crate::logic::{Label, Sample, bits};

/// A row that stands for `count` equal rows with one label.
#[derive(Clone, Copy)]
pub struct Merged {
    pub row: usize,
    pub count: usize,
    /// Whether it masks nothing, and equal rows of another label weigh at least as much. Whatever a
    /// hypothesis says of those rows, it loses no less than if it got the outvoted ones wrong: the
    /// equivalent-points bound of Angelino et al., "Learning certifiably optimal rule lists".
    pub is_outvoted: bool,
}

/// By label, the rows of the dense `sample` that cost something, in an order that looks random; and
/// what every hypothesis pays for the rows that are left out.
pub fn merge(sample: &Sample, problem: &Problem<'_>) -> (Vec<Vec<Merged>>, Cost) {
    let (ones, masked) = sample.words().expect("the sample is dense");
    let (stride, stakes) = (bits::words_for(sample.width()), problem.stakes);
    let cells = |row: usize| (&ones[row * stride..][..stride], &masked[row * stride..][..stride]);
    let conflict = |label: Label| stakes[usize::from(label)].conflict;
    let keyed = problem.labels.iter().enumerate().filter_map(|(row, label)| {
        let label = label.filter(|&label| conflict(label) > 0)?;
        Some((FxBuildHasher.hash_one(cells(row)), label, row))
    });
    let mut keyed: Vec<_> = keyed.collect();
    keyed.sort_unstable();

    let (mut by_label, mut set_aside, mut votes) = (vec![Vec::new(); stakes.len()], 0, Vec::new());
    for equal in keyed.chunk_by(|a, b| a.0 == b.0 && cells(a.2) == cells(b.2)) {
        let row = equal[0].2;
        let is_complete = bits::is_empty(cells(row).1);
        votes.clear();
        votes.extend(equal.chunk_by(|a, b| a.1 == b.1).map(|same| (same[0].1, same.len())));
        // Of two equal rows with opposite labels one is wrong, or else both are abstentions.
        if let ([zero, one], [(0, zeros), (1, ones)]) = (stakes, &mut votes[..])
            && zero == one
            && (is_complete || 2 * one.abstention == one.conflict)
        {
            let pairs = (*zeros).min(*ones);
            (*zeros, *ones) = (*zeros - pairs, *ones - pairs);
            set_aside += pairs as Cost * one.conflict;
        }
        let winner = votes.iter().max_by_key(|&&(label, count)| count as Cost * conflict(label));
        for vote @ &(label, count) in votes.iter().filter(|vote| vote.1 > 0) {
            let is_outvoted = is_complete && Some(vote) != winner;
            by_label[usize::from(label)].push(Merged { row, count, is_outvoted });
        }
    }
    (by_label, set_aside)
}
