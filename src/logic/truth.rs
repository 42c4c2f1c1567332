//! Three-valued truth.

use std::fmt;
use std::ops::Not;

use serde::{Deserialize, Serialize};

/// A cell of an observation, or the value of a formula on one (Michael §2.1).
///
/// [`Truth::Star`] is "don't know". Running out of time is never a `Truth`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[repr(u8)]
pub enum Truth {
    /// `0`
    #[serde(rename = "0")]
    Zero,
    /// `1`
    #[serde(rename = "1")]
    One,
    /// `*`
    #[serde(rename = "*")]
    Star,
}

impl Truth {
    /// The three values.
    pub const ALL: [Self; 3] = [Self::Zero, Self::One, Self::Star];

    /// The value written as `0`, `1` or `*`.
    #[inline]
    pub const fn from_byte(byte: u8) -> Option<Self> {
        match byte {
            b'0' => Some(Self::Zero),
            b'1' => Some(Self::One),
            b'*' => Some(Self::Star),
            _ => None,
        }
    }

    /// `0`, `1` or `*`.
    #[inline]
    pub const fn to_byte(self) -> u8 {
        b"01*"[self as usize]
    }

    /// The Boolean, unless this is `*`.
    #[inline]
    pub const fn known(self) -> Option<bool> {
        match self {
            Self::Zero => Some(false),
            Self::One => Some(true),
            Self::Star => None,
        }
    }

    /// The value of a formula, given whether some completion gives 0 and whether some gives 1.
    #[inline]
    pub const fn from_reach(can_be_zero: bool, can_be_one: bool) -> Self {
        match (can_be_zero, can_be_one) {
            (true, true) => Self::Star,
            (_, false) => Self::Zero,
            (false, true) => Self::One,
        }
    }

    /// Whether one value is 0 and the other 1: a consistency conflict.
    #[inline]
    pub const fn conflicts_with(self, other: Self) -> bool {
        self as u8 + other as u8 == 1
    }
}

impl From<bool> for Truth {
    #[inline]
    fn from(value: bool) -> Self {
        if value { Self::One } else { Self::Zero }
    }
}

impl From<Option<bool>> for Truth {
    #[inline]
    fn from(value: Option<bool>) -> Self {
        value.map_or(Self::Star, Self::from)
    }
}

impl Not for Truth {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self.known().map(bool::not).into()
    }
}

impl fmt::Display for Truth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        char::from(self.to_byte()).fmt(f)
    }
}
