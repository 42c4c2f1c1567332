//! From the names in a formula to the columns of a table.

use rustc_hash::FxHashMap;

use crate::formats::table::cell;

/// The columns by name: exact, or else in any letter case where that is unambiguous.
pub struct Index<'a> {
    exact: FxHashMap<&'a str, usize>,
    folded: FxHashMap<String, Option<usize>>,
}

impl<'a> Index<'a> {
    pub fn new(names: &'a [String]) -> Self {
        let mut folded = FxHashMap::default();
        for (at, name) in names.iter().enumerate() {
            folded.entry(cell::folded(name)).and_modify(|known| *known = None).or_insert(Some(at));
        }
        Self { exact: names.iter().map(String::as_str).zip(0..).collect(), folded }
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.exact.get(name).copied().or_else(|| *self.folded.get(&cell::folded(name))?)
    }

    /// The column and value of a test such as `colour=red`.
    pub fn test<'n>(&self, name: &'n str) -> Option<(usize, &'n str)> {
        name.match_indices('=').find_map(|(at, _)| Some((self.get(&name[..at])?, &name[at + 1..])))
    }

    /// The column and cut of a test such as `age>40`. No number lies between `>=` and the cut before.
    pub fn cut(&self, name: &str) -> Option<(usize, f64)> {
        let (column, bound) = name.rsplit_once('>')?;
        let number = cell::plain_number(bound.trim_prefix('=').as_bytes())?;
        Some((self.get(column)?, if bound.starts_with('=') { number.next_down() } else { number }))
    }

    /// Whether `name` is a column or a test of one.
    pub fn knows(&self, name: &str) -> bool {
        self.get(name).is_some() || self.test(name).is_some() || self.cut(name).is_some()
    }
}
