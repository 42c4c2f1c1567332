//! The states that a proof has gone on from, or has ruled out.
//!
//! Lists that leave the rows in the same state have the same future, so only the cheapest needs
//! one. Ties go to the shorter list. Every other reason to drop a list names one that is no dearer
//! and no longer whatever follows, so between them the reasons never drop all the best lists.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::search::fit::Cost;
use crate::search::fit::bound::MAX_NODES;
use crate::search::fit::rows::Rows;

/// By 128-bit fingerprint: the least cost and size.
#[derive(Default)]
pub struct States(FxHashMap<[u64; 2], (Cost, usize)>);

impl States {
    /// Whether no list before has reached `state` as cheaply. If so, this one is recorded.
    pub fn is_new(&mut self, rows: &Rows, state: &[u64], cost: Cost, size: usize) -> bool {
        // Under a limit on size, a dearer list with fewer literals may still do better.
        let room = if rows.max_size == usize::MAX { 0 } else { size as u64 };
        let has_room = self.0.len() < MAX_NODES;
        match self.0.entry(fingerprint(state, room)) {
            Entry::Occupied(known) if *known.get() <= (cost, size) => return false,
            Entry::Occupied(mut known) => _ = known.insert((cost, size)),
            Entry::Vacant(slot) if has_room => _ = slot.insert((cost, size)),
            Entry::Vacant(_) => {}
        }
        true
    }
}

/// Two independent chains of folded products, with the constants of wyhash.
fn fingerprint(words: &[u64], seed: u64) -> [u64; 2] {
    const KEYS: [u64; 2] = [0xa076_1d64_78bd_642f, 0xe703_7ed1_a0b4_28db];
    let mix = |hash: u64, key: u64| {
        let product = u128::from(hash) * u128::from(key);
        (product as u64 ^ (product >> 64) as u64).wrapping_add(key)
    };
    let start = [mix(seed ^ KEYS[1], KEYS[0]), mix(seed ^ KEYS[0], KEYS[1])];
    words.iter().fold(start, |[a, b], &word| [mix(a ^ word, KEYS[0]), mix(b ^ word, KEYS[1])])
}
