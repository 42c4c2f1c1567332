//! The size of a class without listing it, so that a large one is refused at once.

use std::fmt;

/// A number of functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// This many.
    Exactly(u128),
    /// This many or more.
    AtLeast(u128),
}

/// Counting arguments about the terms over some attributes.
pub struct Counting {
    /// The number of attributes. From 128 on, every class has more functions than can be written.
    pub n: u128,
    /// The signs that an attribute may have.
    pub signs: u128,
    width: usize,
}

impl Counting {
    pub fn new(width: usize, monotone: bool) -> Self {
        Self { n: width.min(128) as u128, signs: if monotone { 1 } else { 2 }, width }
    }

    /// The terms of at most `widest` literals, and the constant 0.
    pub fn terms(&self, widest: usize) -> u128 {
        let of_width = |width| choose(self.n, width).saturating_mul(power(self.signs, width));
        (0..=self.n.min(widest as u128)).map(of_width).fold(1, u128::saturating_add)
    }

    /// So many terms that none is implied by the others: each set of them is another function.
    pub fn independent(&self, widest: usize) -> u128 {
        let width = self.n.min(widest as u128);
        let one_size = choose(self.n, width.min(self.n / 2));
        if self.signs == 1 { one_size } else { one_size.max(power(2, width)) }
    }

    /// At most the number of DNFs with terms of at most `widest` literals.
    pub fn normal_forms(&self, widest: usize) -> u128 {
        power(2, self.independent(widest)).max(self.terms(widest))
    }

    /// The lists that test every attribute, with alternating decisions. They are thresholds too.
    pub fn orders(&self) -> u128 {
        (1..=self.n).map(|position| position * self.signs).fold(1, u128::saturating_mul)
    }

    /// `least` functions or more, for a class that has as many as there are terms.
    pub fn at_least(&self, least: u128) -> Size {
        Size::AtLeast(least.max(self.terms(self.width)))
    }

    /// The logarithm of [`terms`](Self::terms): an attribute is absent from a term or has a sign.
    pub fn ln_terms(&self) -> f64 {
        let (n, choices) = (self.width as f64, self.signs as f64 + 1.0);
        n * choices.ln() + choices.powf(-n).ln_1p()
    }

    /// The terms of 1 to `k` literals.
    pub fn short_terms(&self, k: usize) -> f64 {
        let next = |terms: &mut f64, size: usize| {
            *terms *= self.signs as f64 * (self.width - size) as f64 / (size + 1) as f64;
            Some(*terms)
        };
        (0..k.min(self.width)).scan(1.0, next).sum()
    }
}

impl Size {
    /// The number, or the lower bound.
    pub fn least(self) -> u128 {
        let (Self::Exactly(size) | Self::AtLeast(size)) = self;
        size
    }

    /// A count past 64 bits may have been cut short by an overflow.
    pub fn exactly(size: u128) -> Self {
        if size > u64::MAX.into() { Self::AtLeast(size) } else { Self::Exactly(size) }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exactly(size) => write!(f, "{size}"),
            Self::AtLeast(size) if size > u64::MAX.into() => {
                write!(f, "at least 2^{}", size.ilog2())
            }
            Self::AtLeast(size) => write!(f, "at least {size}"),
        }
    }
}

pub fn power(base: u128, exponent: u128) -> u128 {
    base.saturating_pow(exponent.min(128) as u32)
}

/// The binomial coefficient, or a lower bound where a step overflows.
pub fn choose(n: u128, k: u128) -> u128 {
    let step = |so_far: u128, i| so_far.checked_mul(n - i).map(|top| top / (i + 1)).ok_or(so_far);
    let (Ok(value) | Err(value)) = (0..k.min(n - k)).try_fold(1, step);
    value
}
