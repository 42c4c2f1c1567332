//! The distinct functions of a class, as truth tables, by brute force.
//!
//! This is the reference that the learners are tested against, so it shares no code with them.
//! Bit `i` of a table is the value on the example whose attribute `j` is bit `j - 1` of `i`.
//! Tables are [`bits`] sets of `2^n` members.

mod closure;
mod size;
mod tables;
mod thresholds;

use crate::logic::{Class, Family, Formula, Threshold, bits};
use closure::Derivations;
pub use size::Size;
use tables::Tables;

/// The most functions that [`Concepts::of`] lists.
pub const MAX_FUNCTIONS: usize = 1_000_000;

/// The most memory that the truth tables of a class may take.
pub const MAX_TABLE_BYTES: usize = 1 << 30;

/// A class with more functions than may be listed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{class} on {attributes} attributes has {size} functions, past the limit of {limit}")]
pub struct TooLarge {
    /// The class.
    pub class: Class,
    /// The number of attributes.
    pub attributes: usize,
    /// The number of its functions.
    pub size: Size,
    /// The most functions of this many attributes that were allowed.
    pub limit: usize,
}

/// Every function of a class, once each, with a formula of the class.
///
/// Functions with fewer terms, clauses or rules come first, and thresholds with smaller weights.
///
/// ```
/// use autodidact::generate::concepts::Concepts;
/// use autodidact::logic::{Class, Family};
///
/// let parities = Concepts::of(Class::of(Family::Parity), 2)?;
/// assert_eq!(parities.tables().collect::<Vec<_>>(), [[0b0000], [0b1010], [0b1100], [0b0110]]);
/// assert_eq!(parities.formula(3).size(), 2);
/// # Ok::<(), autodidact::generate::concepts::TooLarge>(())
/// ```
#[derive(Clone, Debug)]
pub struct Concepts {
    attributes: usize,
    tables: Tables,
    formulas: Formulas,
}

#[derive(Clone, Debug)]
enum Formulas {
    Derived(Derivations),
    Thresholds(Vec<Threshold>),
}

impl Concepts {
    /// The functions of `class` on `attributes` attributes, relevant or not.
    ///
    /// # Errors
    /// Past [`MAX_FUNCTIONS`] or [`MAX_TABLE_BYTES`].
    pub fn of(class: Class, attributes: usize) -> Result<Self, TooLarge> {
        Self::at_most(class, attributes, MAX_FUNCTIONS)
    }

    /// The same with the caller's `limit` on their number. The work stops when it is passed.
    ///
    /// # Errors
    /// Past `limit` or [`MAX_TABLE_BYTES`].
    pub fn at_most(class: Class, attributes: usize, limit: usize) -> Result<Self, TooLarge> {
        let known = Size::of(class, attributes);
        let in_memory = (MAX_TABLE_BYTES / 8) >> attributes.saturating_sub(6).min(63);
        // The error names the memory's limit only where the caller's is not passed too.
        let limit = if known.least() > limit as u128 { limit } else { limit.min(in_memory) };
        let too_large = |size| TooLarge { class, attributes, size, limit };
        if known.least() > limit as u128 {
            return Err(too_large(known));
        }
        let mut tables = Tables::new(attributes, limit);
        let formulas = if class.family == Family::Threshold {
            thresholds::list(attributes, class.monotone, &mut tables).map(Formulas::Thresholds)
        } else {
            closure::list(class, attributes, &mut tables).map(Formulas::Derived)
        };
        Ok(Self { attributes, formulas: formulas.map_err(too_large)?, tables })
    }

    /// The number of attributes.
    pub fn attributes(&self) -> usize {
        self.attributes
    }

    /// The number of functions.
    #[expect(clippy::len_without_is_empty, reason = "no class is empty")]
    pub fn len(&self) -> usize {
        self.tables.len()
    }

    /// The truth table of function `index`. Up to six attributes it is one word.
    pub fn table(&self, index: usize) -> &[u64] {
        self.tables.get(index)
    }

    /// The truth tables in order.
    pub fn tables(&self) -> std::slice::ChunksExact<'_, u64> {
        self.tables.iter()
    }

    /// The index of the function with this truth table.
    pub fn position(&self, table: &[u64]) -> Option<usize> {
        self.tables.find(table).ok()
    }

    /// A formula of the class for function `index`.
    pub fn formula(&self, index: usize) -> Formula {
        match &self.formulas {
            Formulas::Derived(derivations) => derivations.formula(index),
            Formulas::Thresholds(functions) => Formula::Threshold(functions[index].clone()),
        }
    }
}

/// The truth table of `formula` on the first `attributes` attributes, example by example.
pub fn truth_table(formula: &Formula, attributes: usize) -> Vec<u64> {
    let holds = |&example: &usize| {
        formula.holds(|attribute| bits::contains(&[example as u64], attribute.index()))
    };
    bits::collect(1 << attributes, (0..1 << attributes).filter(holds))
}
