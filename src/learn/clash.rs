//! The rows that are to blame when no hypothesis fits.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Answer, any};
use crate::class::Class;
use crate::error::Result;
use crate::logic::Sample;
use crate::sat::Oracle;
use crate::search::shrink::shrink;

/// Rows that no hypothesis of the class fits together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clash {
    /// Their indices, counting from 0, in order.
    pub rows: Vec<usize>,
    /// Whether some hypothesis fits once any one of them is left out. Only a limit prevents that.
    pub is_minimal: bool,
}

/// A minimal set of rows of `sample` that `class` has no hypothesis for, given that it has none for all.
///
/// Each row that is left out is shown to be needless by a certified "none" for the rest. When time
/// runs out, the rows that are left are returned.
///
/// ```
/// use autodidact::learn::clash;
/// use autodidact::logic::{Class, Family};
/// use autodidact::sat::{Deadline, Oracle};
///
/// let sample = "1*|1 00|0 01|1 11|0 10|0".parse()?;
/// let found = clash(Class::of(Family::Conjunction), &sample, &Oracle::embedded(Deadline::NEVER))?;
/// assert_eq!(found.rows, [0, 2, 3]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the oracle's solver fails.
pub fn clash(class: Class, sample: &Sample, oracle: &Oracle<'_>) -> Result<Clash> {
    let labelled = || sample.labelled().map(|(index, ..)| index).collect();
    let mut rows = contradiction(sample).unwrap_or_else(labelled);
    // Rows that hide little explain the most, and make the questions easier.
    rows.sort_by_cached_key(|&row| sample.row(row).masked.len());
    let is_clash = |rows: &[usize]| {
        oracle.deadline().check()?;
        let answer = any(class, &sample.select(rows.iter().copied().sorted()), oracle)?;
        Ok(matches!(answer, Answer::None(_)))
    };
    let is_minimal = match shrink(&mut rows, is_clash) {
        Err(error) if error.is_undecided() => false,
        done => done.map(|()| true)?,
    };
    rows.sort_unstable();
    Ok(Clash { rows, is_minimal })
}

/// Two complete rows that differ only in their labels: the shortest explanation, for every class.
fn contradiction(sample: &Sample) -> Option<Vec<usize>> {
    use std::hash::{Hash, Hasher};
    let mut first_with_hash = FxHashMap::default();
    let mut complete = sample.labelled().filter(|(_, row, _)| row.masked.is_empty());
    complete.find_map(|(index, row, _)| {
        let mut hasher = rustc_hash::FxHasher::default();
        row.ones.iter().for_each(|one| one.hash(&mut hasher));
        let first = *first_with_hash.entry(hasher.finish()).or_insert(index);
        let differ = sample.labels()[first] != sample.labels()[index];
        (differ && sample.row(first).masks(row)).then(|| vec![first, index])
    })
}
