//! The distinct functions of a class, as truth tables, by brute force.
//!
//! This is the reference that the learners are tested against, so it shares no code with them.
//! Bit `i` of a table is the value on the example whose attribute `j` is bit `j - 1` of `i`.
//! A table has 64 bits to a word.

use std::fmt;

use crate::class::Class;
use crate::class::enumerate::{Listing, Members};
use crate::error::Result;
use crate::logic::{Formula, TruthTable, TruthTables};
use crate::run::Deadline;

/// The most functions that [`Concepts::of`] lists.
pub(crate) const MAX_FUNCTIONS: usize = 1_000_000;

/// The most memory that the truth tables of a class may take.
const MAX_TABLE_BYTES: usize = 1 << 30;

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
/// # Ok::<(), autodidact::Error>(())
/// ```
#[derive(Clone)]
pub struct Concepts {
    attributes: usize,
    tables: TruthTables,
    formulas: Members,
}

impl fmt::Debug for Concepts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} concepts on {} attributes", self.len(), self.attributes)
    }
}

impl Concepts {
    /// The functions of `class` on `attributes` attributes, relevant or not.
    ///
    /// # Errors
    /// Past a million functions, or 1 GiB of tables.
    pub fn of(class: Class, attributes: usize) -> Result<Self> {
        Self::at_most(class, attributes, MAX_FUNCTIONS, Deadline::NEVER)
    }

    /// The same with the caller's `limit` on their number. The work stops when it is passed.
    ///
    /// # Errors
    /// Past `limit` or 1 GiB of tables, or if `deadline` passes.
    pub fn at_most(
        class: Class,
        attributes: usize,
        limit: usize,
        deadline: Deadline,
    ) -> Result<Self> {
        let definition = class.definition();
        let known = definition.size(attributes);
        let in_memory = (MAX_TABLE_BYTES / 8) >> attributes.saturating_sub(6).min(63);
        // The error names the memory's limit only where the caller's is not passed too.
        let limit = if known.least() > limit as u128 { limit } else { limit.min(in_memory) };
        let mut listing =
            Listing { class, attributes, tables: TruthTables::new(0), limit, deadline };
        if known.least() > limit as u128 {
            return Err(listing.too_large(known));
        }
        listing.tables = TruthTables::new(attributes);
        let formulas = definition.list(&mut listing)?;
        Ok(Self { attributes, formulas, tables: listing.tables })
    }

    /// The functions of `tables`, which all have `attributes` attributes, in order and without repeats.
    pub(crate) fn listed(attributes: usize, mut tables: Vec<TruthTable>) -> Self {
        let mut set = TruthTables::new(attributes);
        tables.retain(|table| set.insert(table.ones()));
        Self {
            attributes,
            tables: set,
            formulas: std::sync::Arc::new(move |index| tables[index].formula()),
        }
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
        (self.formulas)(index)
    }
}
