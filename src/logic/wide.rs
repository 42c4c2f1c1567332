//! Thresholds with decimal weights, read exactly.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_traits::Zero;
use serde::{Deserialize, Serialize};

use crate::logic::{Formula, Threshold, Var};

/// The most digits in a number, and the greatest exponent. Any float is within both.
const MAX_DIGITS: usize = 1100;

/// The number `digits × 10^exponent`.
#[derive(Clone, Debug)]
pub struct Decimal {
    pub digits: BigInt,
    pub exponent: i32,
}

impl Decimal {
    /// Reads a number as programs print them, such as `-12`, `0.25` or `1.5e-07`.
    pub fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let exponent: i32 = exponent.parse().ok()?;
        if text.len().max(exponent.unsigned_abs() as usize) > MAX_DIGITS || text.contains('_') {
            return None;
        }
        let kept = fraction.trim_end_matches('0');
        let whole = if whole.is_empty() && !fraction.is_empty() { "0" } else { whole };
        Some(Self {
            digits: format!("{whole}{kept}").parse().ok()?,
            exponent: exponent - kept.len() as i32,
        })
    }

    /// The number times `10^decimals`, which must be whole.
    pub fn scaled(&self, decimals: i32) -> BigInt {
        &self.digits * BigInt::from(10).pow((self.exponent + decimals).unsigned_abs())
    }
}

impl std::ops::Neg for Decimal {
    type Output = Self;

    fn neg(self) -> Self {
        Self { digits: -self.digits, ..self }
    }
}

/// A [`Threshold`] whose whole numbers do not fit 64 bits, as with floats of unlike size.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Written", try_from = "Written")]
pub struct WideThreshold {
    /// Those that are not 0.
    pub(crate) weights: BTreeMap<Var, BigInt>,
    pub(crate) threshold: BigInt,
}

impl Formula {
    /// The function that is 1 where a sum is at least 0, or above 0 if `strict`. A summand is a
    /// number times an attribute, or alone.
    pub(crate) fn inequality(summands: &[(Decimal, Option<Var>)], strict: bool) -> Self {
        let decimals = summands.iter().map(|(number, _)| -number.exponent).fold(0, i32::max);
        let mut wide =
            WideThreshold { weights: BTreeMap::new(), threshold: u8::from(strict).into() };
        for (number, attribute) in summands {
            match attribute {
                Some(attribute) => {
                    *wide.weights.entry(*attribute).or_default() += number.scaled(decimals)
                }
                None => wide.threshold -= number.scaled(decimals),
            }
        }
        let narrow = || {
            let mut weights = vec![0; wide.weights.keys().last().map_or(0, |last| last.number())];
            for (attribute, weight) in &wide.weights {
                weights[attribute.index()] = weight.try_into().ok()?;
            }
            Some(Self::Threshold(Threshold {
                weights,
                threshold: (&wide.threshold).try_into().ok()?,
            }))
        };
        narrow().unwrap_or_else(|| {
            wide.weights.retain(|_, weight| !weight.is_zero());
            Self::WideThreshold(wide)
        })
    }
}

impl WideThreshold {
    pub(crate) fn holds(&self, example: impl Fn(Var) -> bool) -> bool {
        let ones = self.weights.iter().filter(|&(&attribute, _)| example(attribute));
        ones.map(|(_, weight)| weight).sum::<BigInt>() >= self.threshold
    }

    /// Two thresholds with short weights: the first implies this function, which implies the second.
    pub(crate) fn bracket(&self) -> [Formula; 2] {
        let bits =
            self.weights.values().chain([&self.threshold]).map(BigInt::bits).max().unwrap_or(0);
        // A shift rounds down, so adding 1 gives a bound from above.
        let short = |number: &BigInt, up: bool| {
            i64::try_from(number >> bits.saturating_sub(30)).unwrap_or(0) + i64::from(up)
        };
        [false, true].map(|up| {
            let mut weights = vec![0; self.weights.keys().last().map_or(0, |last| last.number())];
            self.weights
                .iter()
                .for_each(|(attribute, weight)| weights[attribute.index()] = short(weight, up));
            Formula::Threshold(Threshold { weights, threshold: short(&self.threshold, !up) })
        })
    }

    pub(crate) fn weight(&self, attribute: Var) -> BigInt {
        self.weights.get(&attribute).cloned().unwrap_or_default()
    }
}

impl From<&Threshold> for WideThreshold {
    fn from(function: &Threshold) -> Self {
        let weights = function.support().map(|(attribute, weight)| (attribute, weight.into()));
        Self { weights: weights.collect(), threshold: function.threshold.into() }
    }
}

/// The JSON form. Its numbers are strings, since JSON readers round long ones.
#[derive(Serialize, Deserialize)]
struct Written {
    weights: Vec<(Var, String)>,
    threshold: String,
}

impl From<WideThreshold> for Written {
    fn from(function: WideThreshold) -> Self {
        let weights =
            function.weights.into_iter().map(|(attribute, weight)| (attribute, weight.to_string()));
        Self { weights: weights.collect(), threshold: function.threshold.to_string() }
    }
}

impl TryFrom<Written> for WideThreshold {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, &'static str> {
        let number = |text: &str| {
            let number = (text.len() <= 4 * MAX_DIGITS).then(|| text.parse::<BigInt>().ok());
            number.flatten().ok_or("a weight is not a whole number, or is too long")
        };
        let mut weights = BTreeMap::<_, BigInt>::new();
        for (attribute, weight) in &written.weights {
            *weights.entry(*attribute).or_default() += number(weight)?;
        }
        weights.retain(|_, weight| !weight.is_zero());
        Ok(Self { weights, threshold: number(&written.threshold)? })
    }
}
