//! How each test splits a set of complete rows.

use itertools::{Itertools, izip};

use super::Steps;
use crate::logic::bits;
use crate::search::fit::Cost;
use crate::search::fit::matrix::Tally;

/// What the rows on each side of a test weigh.
#[derive(Clone, Copy)]
pub struct Split {
    /// All that it holds on.
    pub held: Cost,
    /// The heaviest class among them.
    pub right: Cost,
    /// The heaviest class among the others.
    pub default: Cost,
}

impl Split {
    /// What a rule with this test loses.
    pub fn conflicts(self) -> Cost {
        self.held - self.right
    }
}

#[derive(Default)]
pub struct Splits {
    /// What the set weighs.
    pub total: Cost,
    /// The classes that it has, and a tally for each.
    classes: Vec<usize>,
    tallies: Vec<Tally>,
    /// By plane: the weight on it, and that of the heaviest class on it and off it.
    weights: [Vec<Cost>; 3],
}

impl Splits {
    pub fn count(&mut self, Steps { rows, matrix, .. }: Steps<'_>, set: &[u64]) {
        self.total = 0;
        self.classes.clear();
        self.classes
            .extend(rows.classes.iter().positions(|c| !bits::is_empty(&set[c.words.clone()])));
        self.tallies.resize_with(rows.classes.len(), Tally::default);
        for weights in &mut self.weights {
            weights.clear();
            weights.resize(matrix.planes(), 0);
        }
        for (&class, tally) in self.classes.iter().zip(&mut self.tallies) {
            matrix.tally(rows, set, class, 0, tally);
            let each = rows.classes[class].stakes.conflict;
            self.total += tally.total * each;
            add(&mut self.weights, tally, each);
        }
    }

    #[inline]
    pub fn of(&self, steps: Steps<'_>, test: usize) -> Split {
        let (plane, is_negated) = steps.matrix.plane(test);
        let [held, on, off] = self.weights.each_ref().map(|weights| weights[plane]);
        if is_negated {
            Split { held: self.total - held, right: off, default: on }
        } else {
            Split { held, right: on, default: off }
        }
    }

    /// The least that one rule and a default lose.
    pub fn least_loss(&self, steps: Steps<'_>) -> Cost {
        let [_, on, off] = &self.weights;
        let least = self.total - on.iter().zip(off).map(|(on, off)| on + off).max().unwrap_or(0);
        if steps.rows.complete {
            return least;
        }
        // A test splits the rows that mask it as one completion does. If that is wrong, they may only abstain.
        let masked = (0..steps.matrix.tests.len())
            .filter(|&test| !steps.is_plain(test))
            .map(|test| self.of(steps, test));
        let loss = masked
            .map(|split| self.total - split.right - split.default)
            .min()
            .unwrap_or(self.total);
        let shares = steps
            .rows
            .classes
            .iter()
            .map(|class| class.stakes)
            .filter(|stakes| stakes.conflict > 0);
        shares
            .map(|stakes| {
                (u128::from(loss) * u128::from(stakes.spoilt()) / u128::from(stakes.conflict))
                    as Cost
            })
            .fold(least, Cost::min)
    }

    /// The heaviest class among the rows that `test` holds on.
    pub fn class(&self, Steps { rows, matrix, .. }: Steps<'_>, test: usize) -> usize {
        let weight = |&(&class, tally): &(&usize, &Tally)| {
            matrix.read(test, &tally.counts, tally.total).0 * rows.classes[class].stakes.conflict
        };
        self.classes.iter().zip(&self.tallies).max_by_key(weight).map_or(0, |(&class, _)| class)
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn add(weights: &mut [Vec<Cost>; 3], tally: &Tally, each: Cost) {
    let ([held, on, off], total) = (weights, tally.total * each);
    for (held, on, off, count) in izip!(held, on, off, &tally.counts) {
        let weight = count * each;
        (*held, *on, *off) = (*held + weight, weight.max(*on), (total - weight).max(*off));
    }
}
