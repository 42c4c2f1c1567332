//! The set of examples that observations mask.

use std::ops::Range;

use super::Var;

/// The attributes of a sample, and which of them encode one categorical column.
///
/// An example sets exactly one attribute of each category. All other attributes are free.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Domain {
    width: usize,
    categories: Vec<Range<usize>>,
}

impl Domain {
    /// `width` free attributes.
    pub fn boolean(width: usize) -> Self {
        Self { width, categories: Vec::new() }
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
        let position =
            self.categories.partition_point(|category| category.end <= attribute.index());
        self.categories
            .get(position)
            .filter(|category| category.contains(&attribute.index()))
            .cloned()
    }
}
