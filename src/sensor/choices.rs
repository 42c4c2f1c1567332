//! The random choices of a masking process. Each process is written once against [`Choices`], so
//! that drawing an observation and listing all of them cannot disagree.

use num_rational::BigRational;
use num_traits::One;
use rand::{Rng, RngExt};

use super::Probability;

pub trait Choices {
    /// True with probability `p`.
    fn coin(&mut self, p: Probability) -> bool;

    /// Each number below `count` with the same probability.
    fn uniform(&mut self, count: usize) -> usize;

    /// An index with the probability at it. The `weights` sum to 1, and none is 0.
    fn weighted(&mut self, weights: &[Probability]) -> usize;

    /// Puts `count` of `items`, in random order, at the front.
    fn shuffle<T>(&mut self, items: &mut [T], count: usize) {
        for front in 0..count {
            items.swap(front, front + self.uniform(items.len() - front));
        }
    }
}

/// One run.
pub struct Drawn<'a, R>(pub &'a mut R);

impl<R: Rng> Choices for Drawn<'_, R> {
    #[inline]
    fn coin(&mut self, p: Probability) -> bool {
        p.happens(self.0.next_u64())
    }

    fn uniform(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    fn weighted(&mut self, weights: &[Probability]) -> usize {
        let mut left: f64 = self.0.random();
        let reached = |weight: &Probability| {
            left -= weight.to_f64();
            left < 0.0
        };
        weights.iter().position(reached).unwrap_or(weights.len() - 1)
    }
}

/// Every run in turn, depth first: a run repeats the last one up to its last open choice.
pub struct Every {
    /// The option taken at each choice, and the number of options there.
    script: Vec<(usize, usize)>,
    position: usize,
    probability: BigRational,
}

impl Every {
    pub fn new() -> Self {
        Self { script: Vec::new(), position: 0, probability: BigRational::one() }
    }

    /// Ends a run. Returns its probability, and whether there is another.
    pub fn finish(&mut self) -> (BigRational, bool) {
        while self.script.pop_if(|(taken, options)| *taken + 1 == *options).is_some() {}
        let more = self.script.last_mut().map(|(taken, _)| *taken += 1).is_some();
        self.position = 0;
        (std::mem::replace(&mut self.probability, BigRational::one()), more)
    }

    fn take(&mut self, options: usize) -> usize {
        if self.position == self.script.len() {
            self.script.push((0, options));
        }
        self.position += 1;
        self.script[self.position - 1].0
    }
}

impl Choices for Every {
    fn coin(&mut self, p: Probability) -> bool {
        if p == Probability::ZERO || p == Probability::ONE {
            return p == Probability::ONE;
        }
        let heads = self.take(2) == 1;
        self.probability *= if heads { p.exact() } else { BigRational::one() - p.exact() };
        heads
    }

    fn uniform(&mut self, count: usize) -> usize {
        self.probability /= BigRational::from_integer(count.into());
        self.take(count)
    }

    fn weighted(&mut self, weights: &[Probability]) -> usize {
        let taken = self.take(weights.len());
        self.probability *= weights[taken].exact();
        taken
    }
}
