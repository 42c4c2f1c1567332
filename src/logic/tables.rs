//! A numbered set of truth tables.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::logic::bits;

#[derive(Clone, Debug)]
pub struct TruthTables {
    /// The tables end to end, `stride` words each.
    words: Vec<u64>,
    stride: usize,
    /// A one-word table is its own key. A longer one has the first free key from its hash on.
    numbers: FxHashMap<u64, u32>,
}

impl TruthTables {
    pub fn new(attributes: usize) -> Self {
        let stride = bits::words_for(1 << attributes);
        Self { words: Vec::new(), stride, numbers: FxHashMap::default() }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u64] {
        &self.words[index * self.stride..][..self.stride]
    }

    pub fn iter(&self) -> std::slice::ChunksExact<'_, u64> {
        self.words.chunks_exact(self.stride)
    }

    /// The number of `table`, or else the key to store it under.
    #[inline]
    pub fn find(&self, table: &[u64]) -> Result<usize, u64> {
        let is_own_key = table.len() == 1 && self.stride == 1;
        let mut key = if is_own_key { table[0] } else { FxBuildHasher.hash_one(table) };
        loop {
            let index = *self.numbers.get(&key).ok_or(key)? as usize;
            if is_own_key || self.get(index) == table {
                return Ok(index);
            }
            key = key.wrapping_add(1);
        }
    }

    /// Adds `table` and says whether it is new.
    #[inline]
    pub fn insert(&mut self, table: &[u64]) -> bool {
        let Err(key) = self.find(table) else { return false };
        self.numbers.insert(key, self.len() as u32);
        self.words.extend_from_slice(table);
        true
    }
}
