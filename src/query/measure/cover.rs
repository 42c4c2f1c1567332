//! Set cover in the form that specifying takes: a few filters that together let one concept through.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Budget, SPENT};
use crate::error::Undecided;
use crate::logic::bits;
use crate::query::class::keep;

/// The deepest recursion, which fits any thread's stack.
const MAX_FILTERS: usize = 2048;

/// Lets through the concepts whose bit in `set` is `value`.
#[derive(Clone, Copy)]
pub struct Filter<'a> {
    /// What the caller knows it by.
    pub number: usize,
    pub set: &'a [u64],
    pub value: bool,
}

impl Filter<'_> {
    fn stops(&self, concept: usize) -> bool {
        bits::contains(self.set, concept) != self.value
    }
}

/// The numbers of at most `limit` of `filters` that together leave at most one of `left`.
pub fn isolate(
    filters: &[Filter],
    left: &[u64],
    limit: usize,
    budget: &mut Budget,
) -> Result<Option<Vec<usize>>, Undecided> {
    let total = bits::count(left);
    if total < 2 {
        return Ok(Some(Vec::new()));
    }
    if limit > MAX_FILTERS {
        return Err(SPENT);
    }
    budget.charge(filters.len() * (2 * left.len() + 16) + 256)?;
    let with_gain = |filter: &Filter<'_>| {
        let inside = bits::count_common(filter.set, left);
        if filter.value { total - inside } else { inside }
    };
    let ranked = filters.iter().map(|filter| (with_gain(filter), *filter)).filter(|f| f.0 > 0);
    let (gains, mut filters): (Vec<usize>, Vec<Filter>) =
        ranked.sorted_by_key(|f| Reverse(f.0)).unzip();
    if gains.iter().take(limit).sum::<usize>() < total - 1 {
        return Ok(None);
    }
    // One of any two concepts must be stopped. A filter that has failed is not tried again below.
    let pair = hardest_pair(&filters, left);
    while let Some(position) = filters.iter().position(|f| pair.iter().any(|&c| f.stops(c))) {
        let filter = filters.remove(position);
        let mut rest = left.to_vec();
        bits::update(&mut rest, filter.set, |left, set| left & keep(set, filter.value));
        if let Some(mut found) = isolate(&filters, &rest, limit - 1, budget)? {
            found.push(filter.number);
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// The two of `left` that the fewest filters stop, counting up to a few.
fn hardest_pair(filters: &[Filter], left: &[u64]) -> Vec<usize> {
    const LEVELS: usize = 4;
    // Plane i has the concepts that more than i filters stop.
    let mut planes = vec![[0; LEVELS]; left.len()];
    for filter in filters {
        for (planes, &set) in planes.iter_mut().zip(filter.set) {
            let mut carry = keep(set, !filter.value);
            for plane in planes {
                (*plane, carry) = (*plane | carry, *plane & carry);
            }
        }
    }
    let count =
        |&c: &usize| planes[c / 64].iter().filter(|&&plane| plane >> (c % 64) & 1 == 1).count();
    bits::members(left).k_smallest_by_key(2, count).collect()
}
