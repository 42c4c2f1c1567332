//! The optimal number of queries in the worst case, by depth-bounded search with a memory.
//!
//! V(T) = 0 if |T| ≤ 1, and else 1 + min over queries of max over answers of V(what is left of T).
//! The search rests on four facts:
//!
//! - V(T) ≤ |T| − 1, since any two concepts can be separated.
//! - V never grows on a subset.
//! - An adversary who keeps the most of T loses at most the sum of what the queries are sure to eliminate.
//! - A query that may eliminate only one concept c is not worth trying: learning T without c, and then
//!   separating the result from c, costs no more. So such queries come last, where |T| − 1 covers them.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::moves::Moves;
use super::{Bounds, Budget, Game, SPENT};
use crate::error::Undecided;
use crate::logic::bits;
use crate::query::Query;

/// The most words that the search's memory may take, counting a dozen for each entry's overhead.
const MAX_MEMORY: usize = 1 << 26;

/// The deepest recursion, which fits any thread's stack.
const MAX_NESTING: usize = 1500;

/// The result of the search, from which a [`strategy`](Self::strategy) can be read.
pub struct Optimal<'a> {
    /// The number of queries with which the best learner leaves one candidate, whatever the answers.
    pub queries: Bounds<usize>,
    pub(super) game: &'a Game<'a>,
    known: FxHashMap<Vec<u64>, Known>,
}

/// Bounds on V of one set.
#[derive(Clone, Copy)]
struct Known {
    lower: usize,
    upper: usize,
    /// The query that attains `upper`, unless any useful one does.
    query: Option<usize>,
}

impl Game<'_> {
    /// Searches for the best learner. It knows the class, and pays for no confirming query.
    pub fn optimal(&self) -> Optimal<'_> {
        let resisted = self.play.iter().map(|at| (at.total - 1).div_ceil(at.eliminated));
        let lower = resisted.fold(information(self.class.len(), self.branching()), usize::max);
        let mut queries = Bounds { lower, upper: self.plain_bound() };
        let Some(moves) = self.moves.as_ref().filter(|_| queries.exact().is_none()) else {
            return Optimal { queries, game: self, known: FxHashMap::default() };
        };
        let (known, budget) = (FxHashMap::default(), self.effort.budget(4));
        let mut search = Minimax { moves, branching: self.branching(), known, budget, nesting: 0 };
        let all = self.class.all();
        // Each stage keeps what it has proved when its work runs out.
        if let Ok(height) = search.greedy(&all) {
            queries.upper = Some(height);
        }
        for raising in [true, false] {
            (search.budget, search.nesting) = (self.effort.budget(8), 0);
            while let Some(upper) = queries.upper.filter(|&upper| queries.lower < upper) {
                let depth = if raising { queries.lower } else { upper - 1 };
                match search.within(&all, depth) {
                    Ok(true) => queries.upper = Some(depth),
                    Ok(false) => queries.lower = depth + 1,
                    Err(_) => break,
                }
            }
        }
        Optimal { queries, game: self, known: search.known }
    }
}

impl Optimal<'_> {
    /// The query that the search found best for `candidates`, if the choice matters.
    pub(super) fn query(&self, candidates: &[u64]) -> Option<Query<usize, usize>> {
        Some(self.game.moves.as_ref()?.queries[self.known.get(candidates)?.query?])
    }
}

/// The least depth of a tree with `leaves` leaves.
fn information(leaves: usize, branching: usize) -> usize {
    if leaves < 2 { 0 } else { (leaves - 1).ilog(branching) as usize + 1 }
}

struct Minimax<'a> {
    moves: &'a Moves,
    branching: usize,
    known: FxHashMap<Vec<u64>, Known>,
    budget: Budget,
    nesting: usize,
}

/// The queries that are useful on one set of candidates.
struct Ranking {
    /// What each of the moves' sets keeps of the candidates.
    kept: Vec<usize>,
    /// The most that each query leaves, and its index; the best first.
    queries: Vec<(usize, usize)>,
}

impl Minimax<'_> {
    fn known(&self, set: &[u64], total: usize) -> Known {
        let plain =
            Known { lower: information(total, self.branching), upper: total - 1, query: None };
        if plain.lower == plain.upper {
            plain
        } else {
            self.known.get(set).copied().unwrap_or(plain)
        }
    }

    /// Opens a node of the search, which [`leave`](Self::leave) closes.
    fn enter(&mut self, set: &[u64], total: usize) -> Result<Ranking, Undecided> {
        self.budget.charge(self.moves.work() + 256)?;
        self.nesting += 1;
        if self.nesting > MAX_NESTING || self.known.len() * (set.len() + 12) > MAX_MEMORY {
            return Err(SPENT);
        }
        let kept = self.moves.sets().map(|answer| bits::count_common(answer, set)).collect_vec();
        let worst = |sets: &[u32]| sets.iter().fold(0, |most, &set| kept[set as usize].max(most));
        let queries = self.moves.answers.iter().map(worst).zip(0..);
        let mut queries = queries.filter(|&(worst, _)| worst < total).collect_vec();
        queries.sort_unstable();
        Ok(Ranking { kept, queries })
    }

    fn leave(&mut self, set: &[u64], known: Known) {
        self.nesting -= 1;
        self.known.insert(set.to_vec(), known);
    }

    /// What the answers to `query` leave of `set`, where it is more than one concept; largest first.
    fn children(
        &mut self,
        set: &[u64],
        ranking: &Ranking,
        query: usize,
    ) -> Result<Vec<Vec<u64>>, Undecided> {
        self.budget.charge(self.moves.answers[query].len() * (set.len() + 32))?;
        let kept = |answer: &u32| ranking.kept[*answer as usize];
        let answers = self.moves.answers[query].iter().copied().filter(|answer| kept(answer) > 1);
        let child = |answer| self.moves.set(answer).iter().zip(set).map(|(a, b)| a & b).collect();
        Ok(answers.sorted_unstable_by_key(|answer| Reverse(kept(answer))).map(child).collect())
    }

    /// The worst case of LEARNER1 on `set`.
    fn greedy(&mut self, set: &[u64]) -> Result<usize, Undecided> {
        let total = bits::count(set);
        let known = self.known(set, total);
        if known.query.is_some() || known.lower == known.upper {
            return Ok(known.upper);
        }
        let ranking = self.enter(set, total)?;
        let (query, mut upper) = (ranking.queries[0].1, 1);
        for child in self.children(set, &ranking, query)? {
            upper = upper.max(1 + self.greedy(&child)?);
        }
        self.leave(set, Known { upper, query: Some(query), ..known });
        Ok(upper)
    }

    /// Whether V(`set`) ≤ `depth`.
    fn within(&mut self, set: &[u64], depth: usize) -> Result<bool, Undecided> {
        let total = bits::count(set);
        let known = self.known(set, total);
        if depth < known.lower || depth >= known.upper {
            return Ok(depth >= known.upper);
        }
        let ranking = self.enter(set, total)?;
        let eliminated: usize = ranking.queries.iter().take(depth).map(|best| total - best.0).sum();
        let query = if eliminated < total - 1 { None } else { self.winner(set, &ranking, depth)? };
        self.leave(
            set,
            match query {
                Some(_) => Known { upper: depth, query, ..known },
                None => Known { lower: depth + 1, ..known },
            },
        );
        Ok(query.is_some())
    }

    /// A query after which `depth` − 1 more suffice.
    fn winner(
        &mut self,
        set: &[u64],
        ranking: &Ranking,
        depth: usize,
    ) -> Result<Option<usize>, Undecided> {
        let total = bits::count(set);
        let mut too_hard: Vec<Vec<u64>> = Vec::new();
        'queries: for &(worst, query) in &ranking.queries {
            if worst + 1 == total || information(worst, self.branching) >= depth {
                break;
            }
            let children = self.children(set, ranking, query)?;
            self.budget.charge(children.len() * too_hard.len())?;
            let includes =
                |child: &[u64], part: &[u64]| child.iter().zip(part).all(|(c, p)| p & !c == 0);
            if children.iter().any(|child| too_hard.iter().any(|part| includes(child, part))) {
                continue;
            }
            for child in children {
                if !self.within(&child, depth - 1)? {
                    // A part that resists all `depth` queries spares the search of every other query.
                    if too_hard.is_empty() && !self.within(&child, depth)? {
                        return Ok(None);
                    }
                    too_hard.push(child);
                    continue 'queries;
                }
            }
            return Ok(Some(query));
        }
        Ok(None)
    }
}
