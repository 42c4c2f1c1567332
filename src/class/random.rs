//! The parts of a random concept.

use itertools::Itertools;
use rand::seq::index;
use rand::{Rng, RngExt};

use crate::logic::{Lit, Var};

/// The attributes that a random concept may use, and the source of its choices.
pub struct Pool<'a> {
    pub attributes: Vec<Var>,
    /// The number of all attributes.
    pub width: usize,
    pub monotone: bool,
    pub rng: &'a mut dyn Rng,
}

impl Pool<'_> {
    /// The attributes in groups of `size`, each in order and with random signs.
    pub fn groups(&mut self, size: usize) -> Vec<Vec<Lit>> {
        self.attributes.clone().chunks(size.max(1)).map(|group| self.signed(group)).collect()
    }

    /// All the attributes in order, with random signs.
    pub fn literals(&mut self) -> Vec<Lit> {
        self.signed(&self.attributes.clone())
    }

    /// Up to `count` distinct random terms of `size` literals.
    pub fn terms(&mut self, count: usize, size: usize) -> Vec<Vec<Lit>> {
        let term = |_| {
            let chosen =
                index::sample(self.rng, self.attributes.len(), size.min(self.attributes.len()));
            self.signed(&chosen.into_iter().map(|position| self.attributes[position]).collect_vec())
        };
        (0..count).map(term).unique().collect()
    }

    /// Up to `count` terms, each so long that together they cover about half the examples.
    pub fn balanced_terms(&mut self, count: usize) -> Vec<Vec<Lit>> {
        self.terms(count, count.max(1).ilog2() as usize + 1)
    }

    fn signed(&mut self, attributes: &[Var]) -> Vec<Lit> {
        attributes.iter().sorted().map(|x| x.lit(self.monotone || self.rng.random())).collect()
    }
}
