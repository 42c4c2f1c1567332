//! Littlestone's Winnow on partial rows, at a cost that follows the observed cells (Michael, §7).
//!
//! Masked cells take the label's value (Theorem 4.3). They are never visited: the sum of a positive
//! row is the total weight less that of its shown 0s, and promoting all but those 0s is the same as
//! demoting them together with the threshold.

use itertools::Itertools;

use crate::class::threshold;
use crate::error::Result;
use crate::logic::{Formula, Lists, Lit, Sample};
use crate::run::Deadline;

/// The passes over a sample after which [`learn`] gives up.
const MAX_PASSES: usize = 2000;

/// A mistake changes weights by the factor 1 + `FIRST_STEP` / √passes, so that any margin is met in the end.
const FIRST_STEP: f64 = 1.0;

/// An online learner of threshold functions whose weights are positive.
///
/// ```
/// use autodidact::learn::winnow::Winnow;
/// use autodidact::logic::Var;
///
/// // A million attributes, of which each row shows one.
/// let mut winnow = Winnow::new(1_000_000);
/// let x7 = Var::from_index(6);
/// winnow.observe(&[x7.lit(true)], false, 2.0);
/// assert!(!winnow.observe(&[x7.lit(false)], true, 2.0));
/// ```
#[derive(Clone, Debug)]
pub struct Winnow {
    weights: Vec<f64>,
    total: f64,
    /// The total when it was last summed afresh. Far below that, rounding errors would swamp it.
    summed: f64,
    threshold: f64,
}

impl Winnow {
    /// Equal weights, and a threshold of half their total.
    pub fn new(width: usize) -> Self {
        let total = width as f64;
        Self { weights: vec![1.0; width], total, summed: total, threshold: total / 2.0 }
    }

    /// Learns from the row that shows the literals `shown`, and says whether it was a conflict.
    ///
    /// A conflict changes weights by `factor`, which is above 1. Literals past the width are ignored.
    pub fn observe(&mut self, shown: &[Lit], label: bool, factor: f64) -> bool {
        let width = self.weights.len();
        let against = shown.iter().filter(|lit| lit.is_positive() != label);
        let against = against.map(|lit| lit.var().index()).filter(|&index| index < width);
        let sum: f64 = against.clone().map(|index| self.weights[index]).sum();
        if (if label { self.total - sum } else { sum } >= self.threshold) == label {
            return false;
        }
        against.for_each(|index| self.weights[index] /= factor);
        self.total -= sum - sum / factor;
        if label {
            self.threshold /= factor;
        }
        if self.total < self.summed * 1e-6 {
            let total: f64 = self.weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            self.weights.iter_mut().for_each(|weight| *weight = (*weight / total).max(1e-200));
            (self.threshold, self.total, self.summed) = (self.threshold / total, 1.0, 1.0);
        }
        true
    }

    /// The weight of each attribute, on a scale on which the threshold is 1.
    pub fn weights(&self) -> impl Iterator<Item = f64> {
        self.weights.iter().map(|weight| weight / self.threshold)
    }
}

/// Runs Winnow over `sample` until a pass has no conflict, and rounds its weights to small integers.
///
/// Unless `monotone`, each attribute gets the sign of its correlation with the label. Winnow cannot
/// show that nothing fits: `None` means only that it found nothing in 2,000 passes.
///
/// # Errors
/// If `deadline` passes.
pub fn learn(sample: &Sample, monotone: bool, deadline: Deadline) -> Result<Option<Formula>> {
    let mut signed = crate::search::terms::literals(sample.width(), Some(true));
    if !monotone {
        signed = crate::search::terms::ranked(&crate::search::terms::columns(sample)?);
        signed.sort_unstable();
    }
    let (mut rows, mut labels) = (Lists::new(), Vec::new());
    for (_, row, label) in sample.labelled() {
        let shown = row.shown().map(|lit| lit.negate_if(!signed[lit.var().index()].is_positive()));
        // Cells that agree with the label count the same as masked ones.
        rows.push(shown.filter(|lit| lit.is_positive() != label));
        labels.push(label);
    }
    let mut winnow = Winnow::new(sample.width());
    for pass in 1..=MAX_PASSES {
        deadline.check()?;
        let factor = 1.0 + FIRST_STEP / (pass as f64).sqrt();
        let observed = rows.iter().zip(&labels);
        let conflicts =
            observed.filter(|&(row, &label)| winnow.observe(row, label, factor)).count();
        if conflicts == 0 || labels.iter().all_equal() {
            let rounded = (0..52).find_map(|digits| {
                let scaled =
                    winnow.weights().map(|w| (w.min(1.0) * 2_f64.powi(digits)).round() as i64);
                threshold::separate(sample, &signed.iter().copied().zip(scaled).collect_vec())
            });
            return Ok(rounded.map(Formula::Threshold));
        }
    }
    Ok(None)
}
