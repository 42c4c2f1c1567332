//! The set of examples that observations mask.

use std::ops::Range;

use super::{Lit, Var};

/// The attributes of a sample, and which of them encode one column.
///
/// An example sets exactly one attribute of each category. The attributes of a chain are the cuts
/// of a number, in increasing order, so an example sets some first few. All others are free.
/// Along a chain, an observation must show its ones, then its masked cuts, then its zeros.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Domain {
    width: usize,
    categories: Vec<Range<usize>>,
    chains: Vec<Range<usize>>,
}

impl Domain {
    /// `width` free attributes.
    pub fn boolean(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    /// Appends a free attribute.
    pub fn push_boolean(&mut self) {
        self.width += 1;
    }

    /// Appends a categorical column, as an attribute for each of its `values`.
    pub fn push_category(&mut self, values: usize) {
        if values > 0 {
            self.categories.push(self.width..self.width + values);
            self.width += values;
        }
    }

    /// Appends a numeric column, as an attribute for each of its `cuts`. One cut is a free attribute.
    pub fn push_chain(&mut self, cuts: usize) {
        if cuts > 1 {
            self.chains.push(self.width..self.width + cuts);
        }
        self.width += cuts;
    }

    /// The number of attributes.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The attribute indices of each categorical column, in order.
    pub fn categories(&self) -> &[Range<usize>] {
        &self.categories
    }

    /// The attribute indices of the categorical column that `attribute` belongs to.
    pub fn category_of(&self, attribute: Var) -> Option<Range<usize>> {
        around(&self.categories, attribute)
    }

    /// The attribute indices of each numeric column with several cuts, in order.
    pub fn chains(&self) -> &[Range<usize>] {
        &self.chains
    }

    /// The attribute indices of the chain that `attribute` belongs to.
    pub fn chain_of(&self, attribute: Var) -> Option<Range<usize>> {
        around(&self.chains, attribute)
    }

    /// The attribute indices of the column that `attribute` belongs to, whatever its kind.
    pub fn column_of(&self, attribute: Var) -> Range<usize> {
        let shared = self.category_of(attribute).or_else(|| self.chain_of(attribute));
        shared.unwrap_or(attribute.index()..attribute.number())
    }

    /// Whether `attribute` is in no category and no chain.
    pub(crate) fn is_free(&self, attribute: Var) -> bool {
        self.category_of(attribute).is_none() && self.chain_of(attribute).is_none()
    }

    /// Whether every attribute is free.
    pub(crate) fn is_boolean(&self) -> bool {
        self.categories.is_empty() && self.chains.is_empty()
    }

    /// The value of `lit` in every example that satisfies the literals `known`, if they fix it.
    /// They must be distinct, and some example must satisfy them.
    pub(crate) fn implied(&self, known: &[Lit], lit: Lit) -> Option<bool> {
        if let Some(same) = known.iter().find(|other| other.var() == lit.var()) {
            return Some(*same == lit);
        }
        let within = |column: Range<usize>| {
            known.iter().filter(move |other| column.contains(&other.var().index()))
        };
        if let Some(chain) = self.chain_of(lit.var()) {
            let fixing = within(chain).find(|cut| cut.is_positive() == (cut.var() > lit.var()))?;
            return Some(fixing.is_positive() == lit.is_positive());
        }
        let category = self.category_of(lit.var())?;
        if within(category.clone()).any(|other| other.is_positive()) {
            return Some(!lit.is_positive());
        }
        (within(category.clone()).count() + 1 == category.len()).then_some(lit.is_positive())
    }
}

fn around(columns: &[Range<usize>], attribute: Var) -> Option<Range<usize>> {
    let position = columns.partition_point(|column| column.end <= attribute.index());
    columns.get(position).filter(|column| column.contains(&attribute.index())).cloned()
}
