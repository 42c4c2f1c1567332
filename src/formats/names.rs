//! The names that a file gives its attributes.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::logic::{Lit, Var};

/// Names of attributes. An attribute without one is called `xN`, counting from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names {
    by_attribute: BTreeMap<Var, String>,
    by_name: FxHashMap<String, Var>,
}

impl Names {
    /// Names `attribute`, unless it has a name or the name is taken. Returns whether it did.
    pub fn insert(&mut self, attribute: Var, name: &str) -> bool {
        let new = !self.by_attribute.contains_key(&attribute) && !self.by_name.contains_key(name);
        if new {
            self.by_attribute.insert(attribute, name.to_owned());
            self.by_name.insert(name.to_owned(), attribute);
        }
        new
    }

    /// Keeps the names of the first `width` attributes.
    pub fn truncate(&mut self, width: usize) {
        self.by_attribute.retain(|attribute, _| attribute.index() < width);
        self.by_name.retain(|_, attribute| attribute.index() < width);
    }

    /// Whether no attribute has a name.
    pub fn is_empty(&self) -> bool {
        self.by_attribute.is_empty()
    }

    /// The named attributes in order.
    pub fn iter(&self) -> impl Iterator<Item = (Var, &str)> {
        self.by_attribute.iter().map(|(&attribute, name)| (attribute, name.as_str()))
    }

    /// The name of `attribute`, or else `xN`.
    pub fn name(&self, attribute: Var) -> Cow<'_, str> {
        self.by_attribute.get(&attribute).map_or_else(|| attribute.to_string().into(), Cow::from)
    }

    /// The attribute with this name, or else attribute N for `xN`.
    pub fn find(&self, name: &str) -> Option<Var> {
        self.by_name.get(name).copied().or_else(|| {
            let digits = name
                .strip_prefix('x')
                .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
            Some(Lit::from_dimacs(digits.parse().ok()?)?.var())
        })
    }
}

/// Names the first attributes in order.
impl<S: AsRef<str>> FromIterator<S> for Names {
    fn from_iter<I: IntoIterator<Item = S>>(source: I) -> Self {
        let mut names = Self::default();
        for (index, name) in source.into_iter().enumerate() {
            names.insert(Var::from_index(index), name.as_ref());
        }
        names
    }
}
