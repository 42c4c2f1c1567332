//! Many short lists in one allocation.

use std::fmt;
use std::ops::Index;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A sequence of lists, such as clauses, terms or sparse rows, stored end to end.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Lists<T> {
    items: Vec<T>,
    /// List `i` is `items[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
}

impl<T> Lists<T> {
    /// No lists.
    pub fn new() -> Self {
        Self { items: Vec::new(), bounds: vec![0] }
    }

    /// The number of lists.
    #[inline]
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Whether there are no lists.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The items of all lists, end to end.
    pub fn items(&self) -> &[T] {
        &self.items[..self.bounds[self.len()]]
    }

    /// The lists in order.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[T]> + ExactSizeIterator + Clone {
        self.bounds.windows(2).map(|bounds| &self.items[bounds[0]..bounds[1]])
    }

    /// Appends a list.
    #[inline]
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.close();
    }

    /// Adds an item to the list that the next [`close`](Self::close) appends.
    #[inline]
    pub fn push_item(&mut self, item: T) {
        self.items.push(item);
    }

    /// The items pushed since the last list was closed.
    #[inline]
    pub fn open_items(&self) -> &[T] {
        &self.items[self.bounds[self.len()]..]
    }

    /// Appends the open items as a list.
    #[inline]
    pub fn close(&mut self) {
        self.bounds.push(self.items.len());
    }

    /// Keeps the first `len` lists.
    pub fn truncate(&mut self, len: usize) {
        self.bounds.truncate(len + 1);
        self.items.truncate(self.bounds[self.len()]);
    }

    /// The same lists with every item mapped.
    pub fn map<U>(&self, f: impl FnMut(&T) -> U) -> Lists<U> {
        Lists { items: self.items().iter().map(f).collect(), bounds: self.bounds.clone() }
    }
}

impl<T: Copy> Lists<T> {
    /// Sorts `(list, item)` pairs into `len` lists, keeping their order within each.
    pub fn grouped(len: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut bounds = vec![0; len + 2];
        pairs.clone().for_each(|(list, _)| bounds[list + 2] += 1);
        for list in 2..bounds.len() {
            bounds[list] += bounds[list - 1];
        }
        let mut items =
            pairs.clone().next().map_or_else(Vec::new, |(_, any)| vec![any; bounds[len + 1]]);
        // `bounds[list + 1]` moves from the list's start to its end as it fills.
        pairs.for_each(|(list, item)| {
            items[bounds[list + 1]] = item;
            bounds[list + 1] += 1;
        });
        bounds.pop();
        Self { items, bounds }
    }
}

impl<T: Copy + Ord> Lists<T> {
    /// Appends a list, sorted and without repeats.
    #[inline]
    pub fn push_set(&mut self, list: impl IntoIterator<Item = T>) {
        let start = self.items.len();
        self.items.extend(list);
        self.items[start..].sort_unstable();
        let mut end = start;
        for next in start..self.items.len() {
            if end == start || self.items[end - 1] != self.items[next] {
                self.items[end] = self.items[next];
                end += 1;
            }
        }
        self.items.truncate(end);
        self.close();
    }

    /// The same lists, each sorted and without repeats.
    pub fn to_sets(&self) -> Self {
        let mut sets = Self::new();
        sets.items.reserve(self.items.len());
        sets.bounds.reserve(self.len());
        self.iter().for_each(|list| sets.push_set(list.iter().copied()));
        sets
    }
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.bounds[list]..self.bounds[list + 1]]
    }
}

impl<T, L: IntoIterator<Item = T>> FromIterator<L> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = L>>(source: I) -> Self {
        let mut lists = Self::new();
        source.into_iter().for_each(|list| lists.push(list));
        lists
    }
}

impl<T: fmt::Debug> fmt::Debug for Lists<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl<T: Serialize> Serialize for Lists<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Lists<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::<Vec<T>>::deserialize(deserializer)?.into_iter().collect())
    }
}
