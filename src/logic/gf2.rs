//! Gaussian elimination over GF(2).
//!
//! An equation keeps only its non-zero words, so dense rows cost a word operation for 64 attributes
//! and the rows of a reduction cost the same however many columns there are.

use itertools::{EitherOrBoth, Itertools};

use super::Attributes;
use crate::logic::{Var, bits};

/// The exclusive or of some attributes' choices and a constant.
#[derive(Clone, Debug, Default)]
pub struct Sum {
    /// Index and content of each non-zero word of the set of attributes, in order.
    words: Vec<(usize, u64)>,
    pub constant: bool,
}

impl Sum {
    pub fn new(attributes: Attributes<'_>, constant: bool) -> Self {
        let words = match attributes {
            Attributes::Bits(words) => {
                words.iter().copied().enumerate().filter(|&(_, word)| word != 0).collect()
            }
            Attributes::List(list) => {
                let groups = list.chunk_by(|a, b| a.index() / 64 == b.index() / 64);
                groups
                    .map(|group| {
                        (group[0].index() / 64, group.iter().map(|a| 1 << (a.index() % 64)).sum())
                    })
                    .collect()
            }
        };
        Self { words, constant }
    }

    pub fn attributes(&self) -> impl Iterator<Item = Var> + '_ {
        self.words.iter().flat_map(|(index, word)| {
            bits::members(std::slice::from_ref(word))
                .map(move |bit| Var::from_index(index * 64 + bit))
        })
    }

    fn highest(&self) -> Option<usize> {
        self.words.last().map(|&(index, word)| index * 64 + word.ilog2() as usize)
    }

    fn add(&mut self, other: &Self, scratch: &mut Vec<(usize, u64)>) {
        let merged =
            self.words.iter().merge_join_by(&other.words, |a, b| a.0.cmp(&b.0)).map(|pair| {
                match pair {
                    EitherOrBoth::Both(a, b) => (a.0, a.1 ^ b.1),
                    EitherOrBoth::Left(only) | EitherOrBoth::Right(only) => *only,
                }
            });
        scratch.clear();
        scratch.extend(merged.filter(|&(_, word)| word != 0));
        std::mem::swap(&mut self.words, scratch);
        self.constant ^= other.constant;
    }
}

/// Equations `sum = 0`. Each has its highest attribute as its pivot.
pub struct System {
    equations: Vec<Sum>,
    equation_of: Vec<Option<u32>>,
    scratch: Vec<(usize, u64)>,
}

/// What one more equation is to a [`System`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Added {
    /// It is kept, under the next number.
    Independent,
    Implied,
    /// It has no solution in common with them, and is not kept.
    Contradiction,
}

impl System {
    /// No equations over `width` attributes.
    pub fn new(width: usize) -> Self {
        Self { equations: Vec::new(), equation_of: vec![None; width], scratch: Vec::new() }
    }

    /// The number of equations.
    pub fn rank(&self) -> usize {
        self.equations.len()
    }

    /// Adds `sum = 0`, and tells `used` the number of each equation that it was added to.
    pub fn add(&mut self, mut sum: Sum, mut used: impl FnMut(usize)) -> Added {
        while let Some(pivot) = sum.highest() {
            let Some(equation) = self.equation_of[pivot] else {
                self.equation_of[pivot] = Some(self.equations.len() as u32);
                self.equations.push(sum);
                return Added::Independent;
            };
            sum.add(&self.equations[equation as usize], &mut self.scratch);
            used(equation as usize);
        }
        if sum.constant { Added::Contradiction } else { Added::Implied }
    }

    /// Takes each pivot out of all other equations, as [`reduce`](Self::reduce) needs.
    pub fn simplify(&mut self) {
        for pivot in 0..self.equation_of.len() {
            if let Some(equation) = self.equation_of[pivot].map(|equation| equation as usize) {
                self.equations[equation] = self.substitute(&self.equations[equation], Some(pivot));
            }
        }
    }
    /// Whether no equation determines `attribute`.
    pub fn is_free(&self, attribute: Var) -> bool {
        self.equation_of[attribute.index()].is_none()
    }

    /// `sum` in terms of the free attributes.
    pub fn reduce(&self, sum: &Sum) -> Sum {
        self.substitute(sum, None)
    }

    fn substitute(&self, sum: &Sum, except: Option<usize>) -> Sum {
        let (mut reduced, mut scratch) = (sum.clone(), Vec::new());
        for attribute in
            sum.attributes().map(Var::index).filter(|&attribute| Some(attribute) != except)
        {
            if let Some(equation) = self.equation_of[attribute] {
                reduced.add(&self.equations[equation as usize], &mut scratch);
            }
        }
        reduced
    }

    /// The solution, as a set of attributes, that chooses the free attributes in `chosen`.
    pub fn solution(&self, chosen: impl IntoIterator<Item = Var>) -> Vec<u64> {
        let mut set = bits::collect(self.equation_of.len(), chosen.into_iter().map(Var::index));
        // In the order of the pivots, an equation's other attributes are settled before it.
        for equation in
            self.equation_of.iter().flatten().map(|&equation| &self.equations[equation as usize])
        {
            let common = equation
                .words
                .iter()
                .fold(0, |common, &(index, word)| common ^ (word & set[index]));
            if let Some(pivot) =
                equation.highest().filter(|_| (common.count_ones() % 2 == 1) != equation.constant)
            {
                bits::insert(&mut set, pivot);
            }
        }
        set
    }
}

/// The solution of dense `equations` that leaves out every free attribute.
///
/// Guessing solves thousands of small dense systems, and takes 1.45 times as long with a [`System`].
#[multiversion::multiversion(targets("x86_64+avx2+popcnt"))]
pub fn solve_dense(equations: &mut [u64], stride: usize) -> Option<Vec<Var>> {
    let pivot_of = |equation: &[u64]| bits::members(&equation[..stride]).next();
    let mut rest = &mut *equations;
    while let Some((equation, later)) = rest.split_at_mut_checked(stride + 1) {
        rest = later;
        let Some(pivot) = pivot_of(equation) else {
            if equation[stride] == 1 {
                return None;
            }
            continue;
        };
        for other in rest.chunks_exact_mut(stride + 1) {
            // A mask and not a branch, which would be mispredicted every other time.
            let has_pivot = (other[pivot / 64] >> (pivot % 64) & 1).wrapping_neg();
            bits::update(other, equation, |a, b| a ^ b & has_pivot);
        }
    }
    let mut solution = vec![0; stride];
    for equation in equations.chunks_exact(stride + 1).rev() {
        let common =
            equation.iter().zip(&solution).fold(equation[stride], |sum, (a, b)| sum ^ a & b);
        if let Some(pivot) = pivot_of(equation).filter(|_| common.count_ones() % 2 == 1) {
            bits::insert(&mut solution, pivot);
        }
    }
    Some(bits::members(&solution).map(Var::from_index).collect())
}
