//! Exact checks of both answers of the linear program: weights, and Farkas multipliers.

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::Signed;
use rustc_hash::FxHashMap;

use super::simplex::Number;
use crate::logic::{Lit, Row, Sample, Threshold, Var};

/// Rows with multipliers.
pub type Ray<N> = Vec<(usize, N)>;

pub enum Verdict {
    /// It separates the rows, in exact arithmetic. It is their fit if no masked attribute had both signs.
    Separated(Threshold),
    /// No weights separate these `rows`, as they are completed, without one of the `helpers`.
    Blocked { rows: Vec<usize>, helpers: Vec<Lit> },
}

/// What a unit of weight on `lit` adds to the sum of the completion of `row` that favours `label`.
#[inline]
pub fn input(row: Row<'_>, lit: Lit, label: bool) -> i8 {
    let filled = row.masked.contains(lit.var()) & (lit.is_positive() == label);
    i8::from(row.ones.contains(lit.var()) | filled) * if lit.is_positive() { 1 } else { -1 }
}

/// Checks, without the simplex method, that `ray` rules out all weights on `permitted` literals.
pub fn blocked(
    sample: &Sample,
    ray: &Ray<BigInt>,
    permitted: &dyn Fn(Lit) -> bool,
) -> Option<Verdict> {
    let [negative, positive] = [false, true].map(|label| {
        let steps = ray.iter().filter(|(row, _)| sample.labels()[*row].known() == Some(label));
        steps.map(|(_, step)| step).sum::<BigInt>()
    });
    let helpers = helpers(sample, ray);
    let is_proof = positive == negative
        && positive.is_positive()
        && ray.iter().all(|(_, step)| !step.is_negative())
        && !helpers.iter().any(|&lit| permitted(lit));
    is_proof.then(|| Verdict::Blocked { rows: ray.iter().map(|&(row, _)| row).collect(), helpers })
}

/// The literals whose weight raises the `ray`'s mixture of positive rows above that of negative rows.
///
/// If the two mixtures have the same mass, any function that separates the rows has one of them.
pub fn helpers<N: Number>(sample: &Sample, ray: &[(usize, N)]) -> Vec<Lit> {
    let mut gains: FxHashMap<Lit, N> = FxHashMap::default();
    for (index, multiplier) in ray {
        let (row, label) = (sample.row(*index), sample.labels()[*index].known() == Some(true));
        let side = if label { 1 } else { -1 };
        for attribute in row.ones.iter().chain(row.masked.iter()) {
            for lit in [attribute.lit(true), attribute.lit(false)] {
                let gain = gains.entry(lit).or_insert_with(N::zero);
                gain.add_signed(multiplier, side * input(row, lit, label));
            }
        }
    }
    gains.into_iter().filter(|(_, gain)| gain.sign().is_gt()).map(|(lit, _)| lit).sorted().collect()
}

/// The function with these weights on literals, if some threshold separates the rows.
pub fn separate(sample: &Sample, weights: &[(Lit, i64)]) -> Option<Threshold> {
    let used = weights.iter().copied().filter(|&(_, weight)| weight > 0).collect_vec();
    // By attribute: what a 1 adds to the sum, and what a masked cell adds for each label.
    let mut adds = vec![(0, [0; 2]); sample.width()];
    for &(lit, weight) in &used {
        let signed = i128::from(if lit.is_positive() { weight } else { -weight });
        let (one, masked) = &mut adds[lit.var().index()];
        *one += signed;
        masked[usize::from(lit.is_positive())] += signed;
    }
    let (mut highest_negative, mut lowest_positive) = (None, None::<i128>);
    for (_, row, label) in sample.labelled() {
        let sum: i128 = if sample.words().is_some() {
            used.iter().map(|&(lit, w)| i128::from(w) * i128::from(input(row, lit, label))).sum()
        } else {
            let masked = |attribute: Var| adds[attribute.index()].1[usize::from(label)];
            row.ones
                .iter()
                .map(|one| adds[one.index()].0)
                .chain(row.masked.iter().map(masked))
                .sum()
        };
        if label {
            lowest_positive = Some(lowest_positive.map_or(sum, |lowest| lowest.min(sum)));
        } else {
            highest_negative = highest_negative.max(Some(sum));
        }
        if lowest_positive.is_some() && highest_negative >= lowest_positive {
            return None;
        }
    }
    let threshold = match (highest_negative, lowest_positive) {
        (Some(low), Some(high)) => (low + 1 + high).div_euclid(2),
        (Some(low), None) => low + 1,
        (None, high) => high.unwrap_or(1),
    };
    let weights = adds.iter().map(|&(weight, _)| weight.try_into().ok()).collect::<Option<_>>()?;
    Some(Threshold { weights, threshold: threshold.try_into().ok()? })
}
