//! How many rows a learner needs (Occam), and what a measured conflict rate shows (Hoeffding).
//!
//! A masking process with concealment ω lets a hypothesis err 1/(1 − ω) times as often as it
//! conflicts (Michael, Theorem 2.2), so every bound on errors is a bound on conflicts divided by 1 − ω.

use std::f64::consts::LN_2;

use rand::seq::SliceRandom;

use crate::class::Class;
use crate::error::{Error, Result};
use crate::logic::seeded;

/// What a learner is to achieve: with probability 1 − δ, an error rate of at most ε.
///
/// ```
/// use autodidact::learn::bounds::Guarantee;
/// use autodidact::logic::{Class, Family};
///
/// let conjunctions = Class::monotone(Family::Conjunction);
/// assert_eq!(Guarantee::new(0.1, 0.05, 0.0)?.sample_size(conjunctions, 20), 169.0);
/// assert_eq!(Guarantee::new(0.1, 0.05, 0.5)?.sample_size(conjunctions, 20), 338.0);
/// # Ok::<(), autodidact::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guarantee {
    epsilon: f64,
    delta: f64,
    concealment: f64,
}

impl Guarantee {
    /// With `concealment` 0, `epsilon` bounds the conflict rate under any masking process.
    ///
    /// # Errors
    /// Unless `epsilon` and `delta` are in (0, 1] and `concealment` is in [0, 1).
    pub fn new(epsilon: f64, delta: f64, concealment: f64) -> Result<Self> {
        if !(0.0..1.0).contains(&concealment) {
            return Err(Error::range("the concealment", concealment, "at least 0 and below 1"));
        }
        Ok(Self { epsilon: rate("epsilon", epsilon)?, delta: rate("delta", delta)?, concealment })
    }

    /// The rows that suffice for any consistent learner of `class` over `width` attributes.
    ///
    /// It is a whole number, but can be past every integer type.
    pub fn sample_size(self, class: Class, width: usize) -> f64 {
        self.occam(ln_size(class, width))
    }

    /// The same for any set of hypotheses, given the natural logarithm of their number.
    pub fn occam(self, ln_hypotheses: f64) -> f64 {
        ((ln_hypotheses - self.delta.ln()) / (self.epsilon * (1.0 - self.concealment))).ceil()
    }
}

/// An upper bound on the natural logarithm of the number of functions in `class`.
pub(crate) fn ln_size(class: Class, width: usize) -> f64 {
    class.definition().ln_size(width).min((width as f64).exp2() * LN_2)
}

/// Theorem 2.3: the probability that a rate measured on `rows` fresh rows is over `margin` too low.
pub(crate) fn hoeffding_failure(rows: usize, margin: f64) -> f64 {
    (-2.0 * rows as f64 * margin * margin).exp()
}

/// With probability 1 − `delta`, the true conflict rate is at most this.
///
/// The hypothesis must have been chosen without looking at the `rows` that show the `conflicts`.
///
/// # Errors
/// Unless `delta` is in (0, 1].
pub fn hoeffding_rate(conflicts: usize, rows: usize, delta: f64) -> Result<f64> {
    let margin = (-rate("delta", delta)?.ln() / (2.0 * rows as f64)).sqrt();
    // With no rows the sum is not a number, and `min` gives 1.
    Ok((conflicts as f64 / rows as f64 + margin).min(1.0))
}

/// The rows that measure a conflict rate to within `margin` with probability 1 − `delta`.
///
/// # Errors
/// Unless both are in (0, 1].
pub fn hoeffding_rows(margin: f64, delta: f64) -> Result<f64> {
    Ok((-rate("delta", delta)?.ln() / (2.0 * rate("the margin", margin)?.powi(2))).ceil())
}

/// A random `fraction` of the `rows`, to keep from a learner.
///
/// # Errors
/// Unless `fraction` is in (0, 1].
pub(crate) fn held_out(mut rows: Vec<usize>, fraction: f64, seed: u64) -> Result<Vec<usize>> {
    rows.shuffle(&mut seeded(seed, 0));
    rows.truncate((rate("the share held out", fraction)? * rows.len() as f64).round() as usize);
    Ok(rows)
}

fn rate(name: &'static str, value: f64) -> Result<f64> {
    let valid = value > 0.0 && value <= 1.0;
    valid.then_some(value).ok_or_else(|| Error::range(name, value, "above 0 and at most 1"))
}
