//! Learning k-term DNF from a teacher who hides what is irrelevant (Michael, Theorem 6.1).
//!
//! The teacher shows a negative example whole, and of a positive one a prime implicant of the
//! concept. The paper takes that for one of the concept's terms, which it need not be:
//!
//! ```
//! use autodidact::learn::relevant;
//! use autodidact::logic::{Class, Family, Sample};
//! use autodidact::sat::{Deadline, Oracle};
//!
//! let sample: Sample = "11*|1 0*1|1 *11|1 000|0 010|0 100|0 101|0".parse()?;
//! let two_terms = Class::of(Family::TermDnf(2));
//! assert!(!two_terms.contains(&relevant::paper(&sample)));
//! let repaired = relevant::proper(2, &sample, &Oracle::embedded(Deadline::NEVER))?;
//! assert!(two_terms.contains(&repaired.unwrap()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::f64::consts::LN_2;

use itertools::Itertools;

use super::bounds::Guarantee;
use super::{Answer, any};
use crate::class::{Class, Family};
use crate::error::Result;
use crate::logic::{Formula, Observation, Sample};
use crate::sat::Oracle;

/// The paper's learner: a term for each distinct positive row. There can be up to 2ᵏ − 1.
pub fn paper(sample: &Sample) -> Formula {
    Formula::dnf(distinct(sample, true).into_iter().map(|index| sample.row(index).shown()))
}

/// The repaired learner: a DNF of at most `k` terms that fits, or `None` if there is none.
///
/// It splits the positive rows into `k` groups, and fits a conjunction to each group and all the
/// negative rows. The teacher has at most 2ᵏ − 1 positive rows to show, so for a fixed `k` this takes
/// polynomial time. Rows that cannot come from the teacher go to the complete learner.
///
/// # Errors
/// If the oracle's deadline passes, and as [`any`].
pub fn proper(k: usize, sample: &Sample, oracle: &Oracle<'_>) -> Result<Option<Formula>> {
    let fit = |family, rows: &Sample| any(Class::of(family), rows, oracle).map(Answer::hypothesis);
    let [negatives, positives] = [false, true].map(|label| distinct(sample, label));
    // Terms that are fitted apart could each need another completion of a masked negative row.
    if negatives.iter().any(|&index| !sample.row(index).masked.is_empty())
        || positives.len().checked_ilog2().is_some_and(|bits| bits as usize >= k)
    {
        return fit(Family::TermDnf(k), sample);
    }
    // The group of each positive row so far, with the group's term once that row had joined it.
    let mut placed: Vec<(usize, Formula)> = Vec::new();
    let mut group = 0;
    while let Some(&row) = positives.get(placed.len()) {
        oracle.deadline().check()?;
        // Empty groups are alike, so only the first is tried.
        let opened = placed.iter().map(|(group, _)| group + 1).max().unwrap_or(0);
        if group > opened || group == k {
            let Some((last, _)) = placed.pop() else { return Ok(None) };
            group = last + 1;
            continue;
        }
        let members = placed.iter().positions(|(other, _)| *other == group).map(|at| positives[at]);
        let rows = sample.select(members.chain([row]).chain(negatives.iter().copied()));
        match fit(Family::Conjunction, &rows)? {
            Some(term) => placed.push((std::mem::take(&mut group), term)),
            None => group += 1,
        }
    }
    let latest = placed.iter().rev().unique_by(|(group, _)| *group);
    Ok(Some(Formula::dnf(latest.map(|(_, term)| term.literals()).sorted())))
}

/// The paper's sample size, ⌈ln(1/δ)/ε⌉. It allows for one missed term and is too small.
///
/// # Errors
/// Unless both are in (0, 1].
pub fn paper_sample_size(epsilon: f64, delta: f64) -> Result<f64> {
    Ok(Guarantee::new(epsilon, delta, 0.0)?.occam(0.0))
}

/// The rows that suffice for [`paper`], whose output is a subset of at most 2ᵏ − 1 prime implicants.
///
/// For [`proper`] it is [`Guarantee::sample_size`] of the k-term DNFs.
pub fn improper_sample_size(k: usize, guarantee: Guarantee) -> f64 {
    guarantee.occam(((k as f64).exp2() - 1.0) * LN_2)
}

/// The first index of each distinct row with `label`.
fn distinct(sample: &Sample, label: bool) -> Vec<usize> {
    let rows = sample.labelled().filter(|&(_, _, other)| other == label);
    rows.unique_by(|&(_, row, _)| Observation::from(row)).map(|(index, ..)| index).collect()
}
