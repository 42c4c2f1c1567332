//! Variables, literals and total assignments.

use std::fmt;
use std::ops::{Index, Not};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The highest variable number that a formula may use. A solver allocates for every number below.
pub const MAX_VARIABLES: usize = 1 << 25;

/// A variable of a formula, or an attribute of an observation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(u32);

impl Var {
    /// The variable with this index, counting from 0.
    #[inline]
    pub const fn from_index(index: usize) -> Self {
        debug_assert!(index < i32::MAX as usize);
        Self(index as u32)
    }

    /// The first `count` variables.
    pub fn all(count: usize) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        (0..count).map(Self::from_index)
    }

    /// The index, counting from 0.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The number that users see, counting from 1.
    #[inline]
    pub const fn number(self) -> usize {
        self.index() + 1
    }

    /// The literal that is true when the variable has `value`.
    #[inline]
    pub const fn lit(self, value: bool) -> Lit {
        Lit(self.0 << 1 | !value as u32)
    }

    /// The unnegated literal.
    #[inline]
    pub const fn positive(self) -> Lit {
        self.lit(true)
    }
}

/// A variable or its negation. Literals sort as `x1 !x1 x2 !x2 …`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(u32);

impl Lit {
    /// The literal of a signed DIMACS number; `None` for 0 and past 2²⁵.
    #[inline]
    pub fn from_dimacs(number: i64) -> Option<Self> {
        let index = number.unsigned_abs().wrapping_sub(1);
        (index < MAX_VARIABLES as u64).then(|| Var::from_index(index as usize).lit(number > 0))
    }

    /// The signed DIMACS number.
    #[inline]
    pub const fn to_dimacs(self) -> i32 {
        let number = self.var().number() as i32;
        if self.is_positive() { number } else { -number }
    }

    /// The literal at this position of `x1 !x1 x2 !x2 …`.
    #[inline]
    pub const fn from_code(code: usize) -> Self {
        Self(code as u32)
    }

    /// The position in `x1 !x1 x2 !x2 …`, for tables with an entry a literal.
    #[inline]
    pub const fn code(self) -> usize {
        self.0 as usize
    }

    /// The variable.
    #[inline]
    pub const fn var(self) -> Var {
        Var(self.0 >> 1)
    }

    /// Whether the literal is unnegated, which is also the value that makes it true.
    #[inline]
    pub const fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// The negation if `negate`, else the literal itself.
    #[inline]
    pub const fn negate_if(self, negate: bool) -> Self {
        Self(self.0 ^ negate as u32)
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self.negate_if(true)
    }
}

impl fmt::Display for Var {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "x{}", self.number())
    }
}

impl fmt::Display for Lit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_positive() { "" } else { "!" }, self.var())
    }
}

impl Serialize for Lit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_i32(self.to_dimacs())
    }
}

impl<'de> Deserialize<'de> for Lit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = i64::deserialize(deserializer)?;
        Self::from_dimacs(number).ok_or_else(|| {
            de::Error::custom(format!(
                "{number} names no attribute: they run from 1 to {MAX_VARIABLES}"
            ))
        })
    }
}

impl Serialize for Var {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.positive().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Var {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let lit = Lit::deserialize(deserializer)?;
        if !lit.is_positive() {
            return Err(de::Error::custom(format!(
                "{} is negated, and an attribute cannot be",
                lit.to_dimacs()
            )));
        }
        Ok(lit.var())
    }
}

/// A value for every variable: a model of a formula, or one of the paper's examples.
///
/// Variables past the end are false. In JSON it is the list of true literals.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Assignment(pub Vec<bool>);

impl Assignment {
    /// The assignment to `variables` variables that makes `lits` true and the rest false.
    ///
    /// Literals of later variables are ignored.
    pub fn from_lits(variables: usize, lits: impl IntoIterator<Item = Lit>) -> Self {
        let mut values = vec![false; variables];
        for lit in lits {
            if let Some(value) = values.get_mut(lit.var().index()) {
                *value = lit.is_positive();
            }
        }
        Self(values)
    }

    /// Whether `lit` is true.
    #[inline]
    pub fn satisfies(&self, lit: Lit) -> bool {
        self[lit.var()] == lit.is_positive()
    }

    /// The true literal of each variable, in order.
    pub fn lits(&self) -> impl Iterator<Item = Lit> + '_ {
        Var::all(self.0.len()).map(|var| var.lit(self[var]))
    }
}

impl Index<Var> for Assignment {
    type Output = bool;

    #[inline]
    fn index(&self, var: Var) -> &bool {
        self.0.get(var.index()).unwrap_or(&false)
    }
}

impl FromIterator<bool> for Assignment {
    fn from_iter<I: IntoIterator<Item = bool>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

impl Serialize for Assignment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.lits())
    }
}

impl<'de> Deserialize<'de> for Assignment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let lits = Vec::<Lit>::deserialize(deserializer)?;
        let variables = lits.iter().map(|lit| lit.var().number()).max();
        Ok(Self::from_lits(variables.unwrap_or(0), lits))
    }
}
