//! Sets as slices of machine words: member `i` is bit `i % 64` of word `i / 64`.
//!
//! `bitvec`'s bulk operators are 9 to 40 times slower than loops over its raw words.

/// The number of words that hold `len` bits.
#[inline]
pub const fn words_for(len: usize) -> usize {
    len.div_ceil(64)
}

/// The empty set with room for `len` members.
pub fn empty(len: usize) -> Vec<u64> {
    vec![0; words_for(len)]
}

/// The set of all numbers below `len`.
pub fn full(len: usize) -> Vec<u64> {
    let mut set = vec![u64::MAX; len / 64];
    if !len.is_multiple_of(64) {
        set.push((1 << (len % 64)) - 1);
    }
    set
}

/// The set of `members`, which are all below `len`.
pub fn collect(len: usize, members: impl IntoIterator<Item = usize>) -> Vec<u64> {
    let mut set = empty(len);
    members.into_iter().for_each(|member| insert(&mut set, member));
    set
}

/// Whether `member` is in the set. Numbers past its end are not.
#[inline]
pub fn contains(set: &[u64], member: usize) -> bool {
    set.get(member / 64).is_some_and(|word| word >> (member % 64) & 1 == 1)
}

/// Adds `member`.
#[inline]
pub fn insert(set: &mut [u64], member: usize) {
    set[member / 64] |= 1 << (member % 64);
}

/// Takes `member` out.
#[inline]
pub fn remove(set: &mut [u64], member: usize) {
    set[member / 64] &= !(1 << (member % 64));
}

/// Whether the set has no member.
#[inline]
pub fn is_empty(set: &[u64]) -> bool {
    set.iter().all(|&word| word == 0)
}

/// Whether the sets share a member.
#[inline]
pub fn intersects(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).any(|(a, b)| a & b != 0)
}

/// The number of members.
#[inline]
pub fn count(set: &[u64]) -> usize {
    count_common(set, set)
}

/// The number of members that the sets share.
#[multiversion::multiversion(targets("x86_64+avx2+popcnt", "x86_64+popcnt"))]
pub fn count_common(a: &[u64], b: &[u64]) -> usize {
    a.iter().zip(b).map(|(a, b)| (a & b).count_ones() as usize).sum()
}

/// Replaces each word of `set` by `combine` of it and the matching word of `other`.
#[inline]
pub fn update(set: &mut [u64], other: &[u64], combine: impl Fn(u64, u64) -> u64) {
    set.iter_mut().zip(other).for_each(|(a, &b)| *a = combine(*a, b));
}

/// The members in increasing order.
#[inline]
pub fn members(set: &[u64]) -> Members<'_> {
    Members { set, next_word: 0, pending: 0 }
}

/// The iterator of [`members`].
#[derive(Clone, Debug)]
pub struct Members<'a> {
    set: &'a [u64],
    next_word: usize,
    pending: u64,
}

impl Iterator for Members<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.pending == 0 {
            self.pending = *self.set.get(self.next_word)?;
            self.next_word += 1;
        }
        let bit = self.pending.trailing_zeros() as usize;
        self.pending &= self.pending - 1;
        Some((self.next_word - 1) * 64 + bit)
    }
}

/// Transposes a 64 × 64 bit matrix: bit `j` of word `i` changes places with bit `i` of word `j`.
#[inline(always)]
pub fn transpose(block: &mut [u64; 64]) {
    /// Swaps the off-diagonal quarters of each square of side `2 * HALF`.
    #[inline(always)]
    fn swap<const HALF: usize>(block: &mut [u64; 64]) {
        let low_bits = u64::MAX / ((1 << HALF) + 1);
        for square in block.chunks_exact_mut(2 * HALF) {
            let (top, bottom) = square.split_at_mut(HALF);
            for (top, bottom) in top.iter_mut().zip(bottom) {
                let difference = (*top >> HALF ^ *bottom) & low_bits;
                *bottom ^= difference;
                *top ^= difference << HALF;
            }
        }
    }
    swap::<32>(block);
    swap::<16>(block);
    swap::<8>(block);
    swap::<4>(block);
    swap::<2>(block);
    swap::<1>(block);
}
