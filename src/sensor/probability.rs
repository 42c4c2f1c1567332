//! Exact probabilities.

use std::fmt;
use std::str::FromStr;

use num_rational::{BigRational, Ratio};
use serde::{Deserialize, Deserializer, de};

use super::SensorError;
use crate::logic::Decimal;

/// A rational number from 0 to 1, written `0.25` or `1/4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Probability(Ratio<u64>);

impl Probability {
    /// Never.
    pub const ZERO: Self = Self(Ratio::new_raw(0, 1));
    /// A fair coin.
    pub const HALF: Self = Self(Ratio::new_raw(1, 2));
    /// Always.
    pub const ONE: Self = Self(Ratio::new_raw(1, 1));

    /// `numerator / denominator`, if that is a probability.
    pub fn new(numerator: u64, denominator: u64) -> Option<Self> {
        (denominator > 0 && numerator <= denominator)
            .then(|| Self(Ratio::new(numerator, denominator)))
    }

    /// The number, for exact arithmetic.
    pub fn exact(self) -> BigRational {
        BigRational::new_raw((*self.0.numer()).into(), (*self.0.denom()).into())
    }

    /// The number, rounded.
    pub fn to_f64(self) -> f64 {
        *self.0.numer() as f64 / *self.0.denom() as f64
    }

    /// The outcome of a coin with this probability, given a uniformly random `word`.
    #[inline]
    pub(crate) fn happens(self, word: u64) -> bool {
        (((u128::from(word) * u128::from(*self.0.denom())) >> 64) as u64) < *self.0.numer()
    }
}

impl FromStr for Probability {
    type Err = SensorError;

    fn from_str(text: &str) -> Result<Self, SensorError> {
        let parse = |text: &str| match text.split_once('/') {
            Some((above, below)) => {
                Self::new(above.trim().parse().ok()?, below.trim().parse().ok()?)
            }
            None => {
                let number = Decimal::parse(text)?;
                let decimals = 0.max(-number.exponent);
                Self::new(
                    number.scaled(decimals).try_into().ok()?,
                    10u64.checked_pow(decimals.unsigned_abs())?,
                )
            }
        };
        parse(text.trim()).ok_or_else(|| SensorError::Probability(text.to_owned()))
    }
}

/// A decimal if there is a short exact one, and otherwise a fraction.
impl fmt::Display for Probability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if 1_000_000_000u64.is_multiple_of(*self.0.denom()) {
            self.to_f64().fmt(f)
        } else {
            self.0.fmt(f)
        }
    }
}

/// A JSON number is read as the decimal that was typed, so 0.1, 0.2 and 0.7 sum to 1.
impl<'de> Deserialize<'de> for Probability {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::String(text) => text,
            other => other.as_f64().map_or_else(|| other.to_string(), |number| number.to_string()),
        };
        text.parse().map_err(de::Error::custom)
    }
}
