//! The size of a class without listing it, so that a large one is refused at once.

use std::fmt;

use crate::logic::{Class, Family};

/// A number of functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// This many.
    Exactly(u128),
    /// This many or more.
    AtLeast(u128),
}

impl Size {
    /// What counting arguments say of `class` on `attributes` attributes.
    pub fn of(class: Class, attributes: usize) -> Self {
        // From here on every class has more functions than can be written.
        let n = attributes.min(128) as u128;
        let signs = if class.monotone { 1 } else { 2 };
        let terms = |widest: usize| {
            let of_width = |width| choose(n, width).saturating_mul(power(signs, width));
            (0..=n.min(widest as u128)).map(of_width).fold(1, u128::saturating_add)
        };
        let all_terms = terms(attributes);
        // No term of these is implied by the others, so each set of them is another function.
        let independent = |widest: usize| match (widest as u128).min(n) {
            width if class.monotone => choose(n, width.min(n / 2)),
            width => choose(n, width.min(n / 2)).max(power(2, width)),
        };
        let normal_forms = |widest| power(2, independent(widest)).max(terms(widest));
        // Lists that test every attribute, with alternating decisions. They are thresholds too.
        let orders = (1..=n).map(|position| position * signs).fold(1, u128::saturating_mul);
        let least = match class.family {
            Family::Parity => return Self::exactly(power(2, n)),
            Family::Conjunction | Family::Disjunction => return Self::exactly(all_terms),
            Family::Function if !class.monotone => return Self::exactly(power(2, power(2, n))),
            Family::Function => normal_forms(attributes),
            Family::Dnf(k) | Family::Cnf(k) => normal_forms(k),
            Family::ReadOnceDnf(k) | Family::ReadOnceCnf(k) => read_once(n, k as u128, signs),
            Family::TermDnf(k) => {
                let terms = independent(attributes);
                choose(terms, (terms / 2).min(k as u128))
            }
            Family::DecisionList(k) => normal_forms(k).max(orders),
            Family::Threshold => orders,
        };
        Self::AtLeast(least.max(all_terms))
    }

    /// The number, or the lower bound.
    pub fn least(self) -> u128 {
        let (Self::Exactly(size) | Self::AtLeast(size)) = self;
        size
    }

    /// A count past 64 bits may have been cut short by an overflow.
    fn exactly(size: u128) -> Self {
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

fn power(base: u128, exponent: u128) -> u128 {
    base.saturating_pow(exponent.min(128) as u32)
}

/// The binomial coefficient, or a lower bound where a step overflows.
fn choose(n: u128, k: u128) -> u128 {
    let step = |so_far: u128, i| so_far.checked_mul(n - i).map(|top| top / (i + 1)).ok_or(so_far);
    let (Ok(value) | Err(value)) = (0..k.min(n - k)).try_fold(1, step);
    value
}

/// Sets of disjoint terms: the last attribute is unused, or in a term with `others` more.
fn read_once(n: u128, widest: u128, signs: u128) -> u128 {
    let mut counts = vec![1u128];
    for before in 0..n {
        let with = |others: u128| {
            let terms = choose(before, others).saturating_mul(power(signs, others + 1));
            terms.saturating_mul(counts[(before - others) as usize])
        };
        let unused = counts[before as usize];
        counts.push((0..widest.min(before + 1)).map(with).fold(unused, u128::saturating_add));
    }
    counts[n as usize]
}
