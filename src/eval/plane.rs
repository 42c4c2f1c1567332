//! Rows turned on their side, so that one vector operation handles 512 of them.
//!
//! Everything here is inlined into functions that are compiled once for each instruction set.

use std::array;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use multiversion::multiversion;

use crate::logic::{Lit, Sample, Var, bits};

/// The number of rows in a plane.
pub const LANES: usize = 64 * WORDS;
const WORDS: usize = 8;

/// A set of lanes. Each lane is a row.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Plane([u64; WORDS]);

impl Plane {
    pub const NONE: Self = Self([0; WORDS]);
    pub const ALL: Self = Self([u64::MAX; WORDS]);

    /// The first `count` lanes.
    pub fn first(count: usize) -> Self {
        let word = |word: usize| u64::MAX.unbounded_shl(count.saturating_sub(64 * word) as u32);
        !Self(array::from_fn(word))
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    #[inline(always)]
    pub fn contains(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    pub fn count(&self) -> usize {
        bits::count(&self.0)
    }

    pub fn lanes(&self) -> bits::Members<'_> {
        bits::members(&self.0)
    }

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for word in 0..WORDS {
            self.0[word] = combine(self.0[word], other.0[word]);
        }
        self
    }
}

macro_rules! lanewise {
    ($($operator:ident $apply:ident $assigning:ident $assign:ident),*) => {$(
        impl $operator for Plane {
            type Output = Self;

            #[inline(always)]
            fn $apply(self, other: Self) -> Self {
                self.zip(other, u64::$apply)
            }
        }

        impl $assigning for Plane {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = self.$apply(other);
            }
        }
    )*};
}

lanewise!(
    BitAnd bitand BitAndAssign bitand_assign,
    BitOr bitor BitOrAssign bitor_assign,
    BitXor bitxor BitXorAssign bitxor_assign
);

impl Not for Plane {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

/// For each literal, the lanes in which it is true.
#[derive(Default)]
pub(super) struct Planes(Vec<Plane>);

impl Planes {
    /// Puts row `rows[i]` of a dense sample in lane `i`, as far as the attributes in `used` go.
    pub fn load(&mut self, sample: &Sample, rows: &[usize], used: &[u64]) {
        let (ones, masked) = sample.words().expect("only dense samples are sliced");
        self.0.resize(128 * used.len(), Plane::NONE);
        transpose(ones, masked, bits::words_for(sample.width()), rows, used, &mut self.0);
    }

    /// Adds variables that have no value, until there are `variables`.
    pub fn widen(&mut self, variables: usize) {
        self.0.resize(2 * variables, Plane::NONE);
    }

    /// The lanes in which `variable` has no value.
    #[inline(always)]
    pub fn masked(&self, variable: Var) -> Plane {
        !(self[variable.lit(true)] | self[variable.lit(false)])
    }
}

impl std::ops::Index<Lit> for Planes {
    type Output = Plane;

    #[inline(always)]
    fn index(&self, lit: Lit) -> &Plane {
        &self.0[lit.code()]
    }
}

impl std::ops::IndexMut<Lit> for Planes {
    #[inline(always)]
    fn index_mut(&mut self, lit: Lit) -> &mut Plane {
        &mut self.0[lit.code()]
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn transpose(
    ones: &[u64],
    masked: &[u64],
    stride: usize,
    rows: &[usize],
    used: &[u64],
    planes: &mut [Plane],
) {
    let mut matrices = [0; 128 * WORDS];
    // Eight words at a time, so that each cache line of a row is fetched once.
    for (group, blocks) in planes.as_chunks_mut::<128>().0.chunks_mut(8).enumerate() {
        let first = 8 * group;
        let used = &used[first..first + blocks.len()];
        let within_row = first.min(stride)..(first + blocks.len()).min(stride);
        if bits::is_empty(used) {
            continue;
        }
        for bit in 0..64.min(rows.len()) {
            for (word, &row) in (0..WORDS).zip(rows[bit..].iter().step_by(64)) {
                let span = row * stride + within_row.start..row * stride + within_row.end;
                let cells = ones[span.clone()].iter().zip(&masked[span]);
                for (block, (ones, masked)) in blocks.iter_mut().zip(cells) {
                    block[2 * bit].0[word] = *ones;
                    block[2 * bit + 1].0[word] = !(ones | masked);
                }
            }
        }
        for (offset, block) in blocks.iter_mut().enumerate().filter(|(at, _)| used[*at] != 0) {
            if offset >= within_row.len() {
                block.as_chunks_mut().0.fill([Plane::NONE, Plane::ALL]);
                continue;
            }
            let words = matrices.as_chunks_mut().0.iter_mut();
            words.zip(block.iter()).for_each(|(words, plane)| *words = plane.0);
            flip(&mut matrices);
            block
                .iter_mut()
                .zip(matrices.as_chunks().0)
                .for_each(|(plane, words)| plane.0 = *words);
        }
    }
}

/// [`bits::transpose`] on sixteen interleaved matrices at once.
#[inline(always)]
fn flip(matrices: &mut [u64; 128 * WORDS]) {
    // The sizes are hidden, since the compiler vectorises these loops better than their unrolling.
    for half in std::hint::black_box([32, 16, 8, 4, 2, 1]) {
        let low_bits = u64::MAX / ((1 << half) + 1);
        for square in matrices.chunks_exact_mut(4 * WORDS * half) {
            let (top, bottom) = square.split_at_mut(2 * WORDS * half);
            for (top, bottom) in top.iter_mut().zip(bottom) {
                let difference = (*top >> half ^ *bottom) & low_bits;
                *bottom ^= difference;
                *top ^= difference << half;
            }
        }
    }
}
