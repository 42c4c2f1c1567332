//! The decision tree of the best learner found.

use rustc_hash::FxHashMap;

use super::Optimal;
use crate::logic::bits;
use crate::query::{Answer, OracleKind, Query, QueryError, choose};

/// The most branches in a [`Strategy`].
pub const MAX_STRATEGY: usize = 200_000;

/// A decision tree in which equal subtrees are stored once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strategy {
    /// Where the learner starts.
    pub root: Next,
    /// The inner nodes, breadth first.
    pub decisions: Vec<Decision>,
}

/// A query, and what to do after each answer that some candidate can give.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    /// The number of candidates before the query.
    pub candidates: usize,
    /// The query.
    pub query: Query<usize, usize>,
    /// The answers.
    pub branches: Vec<(Answer<usize>, Next)>,
}

/// Where an answer leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// The target is the concept with this number.
    Concept(usize),
    /// The learner goes on with the decision at this index.
    Decision(usize),
}

/// The sets of candidates met so far, in order.
#[derive(Default)]
struct Positions {
    sets: Vec<Vec<u64>>,
    indices: FxHashMap<Vec<u64>, usize>,
}

impl Positions {
    fn next(&mut self, set: Vec<u64>) -> Option<Next> {
        if bits::count(&set) < 2 {
            return bits::members(&set).next().map(Next::Concept);
        }
        Some(Next::Decision(*self.indices.entry(set).or_insert_with_key(|set| {
            self.sets.push(set.clone());
            self.sets.len() - 1
        })))
    }
}

impl Optimal<'_> {
    /// A strategy that never asks more queries than the upper bound.
    ///
    /// # Errors
    /// If the class was too large to search, the tree is past [`MAX_STRATEGY`], or time is up.
    pub fn strategy(&self) -> Result<Strategy, QueryError> {
        let (class, oracles, deadline) =
            (self.game.class, self.game.oracles, self.game.effort.deadline);
        deadline.check()?;
        if self.game.moves.is_none() {
            return Err(QueryError::Invalid(
                "the class is too large to search for a strategy".into(),
            ));
        }
        let mut positions = Positions::default();
        let root = positions.next(class.all()).expect("a class is never empty");
        let (mut decisions, mut size) = (Vec::new(), 0);
        while let Some(set) = positions.sets.get_mut(decisions.len()).map(std::mem::take) {
            let query = match self.query(&set) {
                Some(query) => query,
                None => choose::best(class, oracles, &set, None, deadline)?.query,
            };
            let noes = match query.oracle() {
                OracleKind::Strong(_) => (0..class.points()).map(Answer::Counterexample).collect(),
                _ => vec![Answer::No],
            };
            let branch =
                |answer| Some((answer, positions.next(class.consistent(&set, query, answer))?));
            let branches: Vec<_> =
                [Answer::Yes].into_iter().chain(noes).filter_map(branch).collect();
            size += branches.len();
            if size > MAX_STRATEGY {
                return Err(QueryError::Invalid(format!(
                    "the strategy is past the limit of {MAX_STRATEGY} branches"
                )));
            }
            decisions.push(Decision { candidates: bits::count(&set), query, branches });
        }
        Ok(Strategy { root, decisions })
    }
}
