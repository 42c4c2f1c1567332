//! What classes use to list and to count their functions.

pub mod closure;
mod size;

use std::sync::Arc;

pub use size::{Counting, Size, choose, power};

use crate::class::Class;
use crate::error::{Error, Result};
use crate::logic::{Formula, TruthTables};
use crate::run::Deadline;

/// A formula for each function of a [`Listing`], by its number.
pub type Members = Arc<dyn Fn(usize) -> Formula + Send + Sync>;

/// The truth tables of a class so far.
pub struct Listing {
    pub class: Class,
    pub attributes: usize,
    pub tables: TruthTables,
    /// The most functions that may be listed.
    pub limit: usize,
    pub deadline: Deadline,
}

impl Listing {
    /// Adds `table`, and says whether it is new.
    #[inline]
    pub fn insert(&mut self, table: &[u64]) -> Result<bool> {
        let is_new = self.tables.insert(table);
        if self.tables.len() > self.limit {
            return Err(self.too_large(Size::AtLeast(self.tables.len() as u128)));
        }
        Ok(is_new)
    }

    /// The refusal of a class that has `size` functions.
    #[cold]
    pub fn too_large(&self, size: Size) -> Error {
        let Self { class, attributes, limit, .. } = *self;
        Error::Limit {
            what: format!("{class} on {attributes} attributes has {size} functions"),
            limit,
        }
    }
}
