//! The goodness δ of a class: the greatest δ such that every set of two or more has a δ-good query.
//!
//! δ is the least e(T)/|T|, where e(T) is the most that one query is sure to eliminate of T. As e
//! never falls when T grows, the largest T with e(T) ≤ k is found like a largest clique, for
//! k = 1, 2, … until k/|C| is no better than the best so far.

use super::moves::Moves;
use super::{Bounds, Budget, Game};
use crate::error::Undecided;
use crate::logic::bits;
use crate::query::choose::count_ones;
use crate::query::{ConceptClass, Fraction};

/// Up to this many concepts, only a deadline keeps the goodness from being exact.
pub const EXACT_GOODNESS: usize = 20;

/// The goodness of a class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goodness {
    /// δ.
    pub delta: Bounds<Fraction>,
    /// Concepts for which no query is better than the upper bound.
    pub subset: Vec<usize>,
}

impl Goodness {
    /// Theorem 1: a class that is learned in `queries` queries has δ ≥ 1/(2·`queries`).
    pub(super) fn raise_to_theorem1(&mut self, queries: usize) {
        self.delta.lower = self.delta.lower.max(Fraction::new(1, 2 * queries));
    }
}

impl Game<'_> {
    /// Searches for the set that has no good query. A class of one concept has none.
    pub fn goodness(&self) -> Option<Goodness> {
        let len = self.class.len();
        if len < 2 {
            return None;
        }
        let played =
            self.play.iter().map(|at| (Fraction::new(at.eliminated, at.total), &at.candidates));
        let pair = bits::collect(len, [0, 1]);
        let (best, subset) =
            played.chain([(Fraction::new(1, 2), &pair)]).min_by_key(|set| set.0)?;
        let mut hardest = Hardest { best, subset: subset.clone() };
        // Every set that is harder than `hardest` has a query that eliminates this many.
        let mut eliminated = usize::from(self.plain_bound().is_some());
        if let Some(moves) = &self.moves {
            let budget = self.effort.budget(if len <= EXACT_GOODNESS { u64::MAX } else { 1 });
            let order = (0..moves.queries.len()).collect();
            let mut search = HardestSet { moves, order, budget, hardest: &mut hardest };
            let all: Vec<usize> = (0..len).collect();
            while search.grow(&mut bits::empty(len), &all, eliminated).is_ok()
                && Fraction::new(eliminated, len) < search.hardest.best
            {
                eliminated += 1;
            }
        }
        let lower = Fraction::new(eliminated, len).min(hardest.best);
        let subset = bits::members(&hardest.subset).collect();
        Some(Goodness { delta: Bounds { lower, upper: Some(hardest.best) }, subset })
    }
}

struct Hardest {
    best: Fraction,
    subset: Vec<u64>,
}

struct HardestSet<'a> {
    moves: &'a Moves,
    /// The queries, with those that were good of late in front.
    order: Vec<usize>,
    budget: Budget,
    hardest: &'a mut Hardest,
}

impl HardestSet<'_> {
    /// The least size of a set that is harder than the hardest, if a query eliminates `most` of it.
    fn needed(&self, most: usize) -> usize {
        most * self.hardest.best.denom() / self.hardest.best.numer() + 1
    }

    /// Whether no query is sure to eliminate more than `most` of `set`.
    fn resists(&mut self, set: &[u64], most: usize) -> Result<bool, Undecided> {
        self.may_resist(Range { least: set, greatest: set, size: 0 }, most)
    }

    /// Whether each query has an answer that eliminates at most `most` of some set in `range`.
    fn may_resist(&mut self, range: Range, most: usize) -> Result<bool, Undecided> {
        let (good, tried) = first_good(self.moves, &self.order, range, most);
        self.budget.charge(tried * (self.moves.stride + 1) + 8)?;
        if let Some(position) = good {
            self.order[..=position].rotate_right(1);
        }
        Ok(good.is_none())
    }

    /// Looks for a harder set that consists of `chosen` and some of `open`.
    fn grow(&mut self, chosen: &mut [u64], open: &[usize], most: usize) -> Result<(), Undecided> {
        let size = bits::count(chosen);
        if size + open.len() < self.needed(most) {
            return Ok(());
        }
        let mut whole = chosen.to_vec();
        open.iter().for_each(|&concept| bits::insert(&mut whole, concept));
        self.budget.charge(open.len() + 64)?;
        if self.resists(&whole, most)? {
            *self.hardest = Hardest { best: Fraction::new(most, size + open.len()), subset: whole };
            return Ok(());
        }
        for (position, &concept) in open.iter().enumerate() {
            let Some(slack) = (size + open.len() - position).checked_sub(self.needed(most)) else {
                break;
            };
            let range = Range { least: chosen, greatest: &whole, size: self.needed(most) };
            if !self.may_resist(range, most)? {
                break;
            }
            bits::insert(chosen, concept);
            let mut rest = Vec::new();
            for (tried, &other) in open[position + 1..].iter().enumerate() {
                if tried - rest.len() > slack {
                    break;
                }
                bits::insert(chosen, other);
                let range = Range { least: chosen, greatest: &whole, size: self.needed(most) };
                if self.may_resist(range, most)? {
                    rest.push(other);
                }
                bits::remove(chosen, other);
            }
            self.grow(chosen, &rest, most)?;
            bits::remove(chosen, concept);
            bits::remove(&mut whole, concept);
        }
        Ok(())
    }
}

/// The sets of at least `size` concepts between two sets.
#[derive(Clone, Copy)]
struct Range<'a> {
    least: &'a [u64],
    greatest: &'a [u64],
    size: usize,
}

/// The place in `order` of the first query that eliminates more than `most` of each set in `range`
/// whatever the answer, and the number of answers looked at.
#[multiversion::multiversion(targets("x86_64+popcnt"))]
fn first_good(moves: &Moves, order: &[usize], range: Range, most: usize) -> (Option<usize>, usize) {
    let mut tried = 0;
    'queries: for (position, &query) in order.iter().enumerate() {
        for &answer in &moves.answers[query] {
            tried += 1;
            let (mut lost, mut kept) = (0, 0);
            for ((least, greatest), left) in
                range.least.iter().zip(range.greatest).zip(moves.set(answer))
            {
                lost += (least & !left).count_ones() as usize;
                kept += (greatest & left).count_ones() as usize;
            }
            if lost <= most && kept + most >= range.size {
                continue 'queries;
            }
        }
        return (Some(position), tried);
    }
    (None, tried)
}

/// The point at which a hypothesis agrees with the fewest concepts of a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    /// The hypothesis's number in the class.
    pub hypothesis: usize,
    /// The point's number.
    pub point: usize,
    /// The concepts of the set that agree with the hypothesis there.
    pub agreeing: usize,
}

/// For each hypothesis of `class`, its approximate fingerprint with respect to `subset`.
///
/// If `subset` attains the goodness δ for `equ`, at most δ·|`subset`| concepts agree at each.
///
/// # Panics
/// If `subset` has a number that is no concept's.
pub fn fingerprints(class: &ConceptClass, subset: &[usize]) -> Vec<Fingerprint> {
    let set = bits::collect(class.len(), subset.iter().copied());
    let (total, ones) = (bits::count(&set), count_ones(class, &set));
    let fingerprint = |hypothesis| {
        let at = |(point, &ones): (usize, &usize)| {
            let agreeing = if class.value(hypothesis, point) { ones } else { total - ones };
            Fingerprint { hypothesis, point, agreeing }
        };
        ones.iter().enumerate().map(at).min_by_key(|found| found.agreeing)
    };
    (0..class.len()).filter_map(fingerprint).collect()
}
